#pragma once

#include <QProgressBar>

#include <algorithm>

namespace tilewright {

/// A `total` of 0 gives a busy bar.
inline void setProgress(QProgressBar& bar, qint64 done, qint64 total) {
    constexpr int kNotches = 1000; // byte counts overflow the bar's int
    bar.setMaximum(total > 0 ? kNotches : 0);
    if (total > 0) bar.setValue(static_cast<int>(kNotches * std::min(done, total) / total));
}

} // namespace tilewright
