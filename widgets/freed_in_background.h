#pragma once

#include <QThreadPool>

#include <memory>

namespace tilewright {

/// The same object. Whoever lets go of it last does not wait while millions of rows are freed.
template <class T>
[[nodiscard]] std::shared_ptr<T> freedInBackground(std::shared_ptr<T> object) {
    if (!object) return nullptr;
    T* const pointer = object.get();
    return {pointer, [owner = std::move(object)](T*) mutable {
                if (QThreadPool* pool = QThreadPool::globalInstance()) pool->start([last = std::move(owner)] {});
            }};
}

} // namespace tilewright
