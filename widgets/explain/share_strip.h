#pragma once

#include "widgets/explain/step_rows.h"

#include <QWidget>

namespace tilewright {

/// A step's packs side by side, and in each its rows: as wide as their share of the loss, and coloured by their own.
class ShareStrip : public QWidget {
    Q_OBJECT
public:
    ShareStrip();

    /// Hidden unless they are those of one step.
    void setRows(const StepRows& step);
    /// An index into the rows, or -1.
    void mark(int index);

Q_SIGNALS:
    void chosen(int index);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;

private:
    struct Segment {
        int index = 0;
        int pack = 0;
        std::int64_t row = 0;
        double loss = 0;
        double share = 0;
        double from = 0; ///< these two from 0 to 1 along the strip
        double to = 0;
    };

    [[nodiscard]] QRectF boxOf(const Segment& segment) const;
    [[nodiscard]] const Segment* segmentAt(QPoint point) const;

    std::vector<Segment> m_segments;
    int m_marked = -1;
};

} // namespace tilewright
