#include "app/window/step_bar.h"

#include "widgets/colours.h"

#include <QPainter>

namespace tilewright {
namespace {

constexpr int kPadding = 10;
constexpr int kArrowWidth = 26;
constexpr int kBadgeGap = 7;

QFont bold(QFont font) {
    font.setBold(true);
    return font;
}

} // namespace

StepBar::StepBar() {
    setAccessibleName(tr("Steps of the work"));
    setDrawBase(false);
    setExpanding(false);
    setUsesScrollButtons(false);
    setAttribute(Qt::WA_Hover);
    setMouseTracking(true);
}

void StepBar::addStep(const QString& title, const QStringList& pages) {
    Place place{.step = m_places.empty() ? 0 : m_places.back().step + 1, .title = title, .isWholeStep = pages.empty()};
    for (const QString& page : pages.empty() ? QStringList{title} : pages) {
        m_places.push_back(place);
        place.title.clear();
        addTab(page);
    }
}

int StepBar::titleWidth(const Place& place) const {
    if (place.title.isEmpty()) return 0;
    return (place.step > 0 ? kArrowWidth : 0) + (2 * kPadding) + fontMetrics().height() + 2 + kBadgeGap +
           QFontMetrics(bold(font())).horizontalAdvance(place.title);
}

QSize StepBar::tabSizeHint(int tab) const {
    const Place& place = m_places.at(tab);
    const int name = place.isWholeStep ? 0 : fontMetrics().horizontalAdvance(tabText(tab)) + (2 * kPadding);
    return {titleWidth(place) + name, fontMetrics().height() + 22};
}

void StepBar::paintTitle(QPainter& painter, const Place& place, QRect room) const {
    const bool isCurrent = m_places.at(currentIndex()).step == place.step;
    const int side = fontMetrics().height() + 2;
    const QRectF badge(room.left() + kPadding, room.top() + ((room.height() - side) / 2.0), side, side);
    painter.setPen(isCurrent ? QPen(Qt::NoPen) : QPen(mutedText(palette()), 1));
    painter.setBrush(isCurrent ? palette().highlight() : QBrush());
    painter.drawEllipse(badge);
    painter.setFont(bold(font()));
    painter.setPen(isCurrent ? palette().color(QPalette::HighlightedText) : mutedText(palette()));
    painter.drawText(badge, Qt::AlignCenter, QString::number(place.step + 1));
    painter.setPen(palette().color(QPalette::Text));
    painter.drawText(room.adjusted(kPadding + side + kBadgeGap, 0, 0, 0), Qt::AlignVCenter, place.title);
}

void StepBar::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const int pointed = underMouse() ? tabAt(mapFromGlobal(QCursor::pos())) : -1;
    for (int tab = 0; tab < count(); ++tab) {
        const Place& place = m_places.at(tab);
        QRect room = tabRect(tab).adjusted(0, 5, 0, -5);
        const QRect name = room.adjusted(titleWidth(place), 0, 0, 0);
        if (!place.title.isEmpty() && place.step > 0) {
            const QPointF tip(room.left() + (kArrowWidth / 2.0) + 2, QRectF(room).center().y());
            painter.setPen(QPen(tintOf(Hue::Grey, palette(), 0.8F), 1.5, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
            painter.drawPolyline(QPolygonF({tip + QPointF(-4, -5), tip, tip + QPointF(-4, 5)}));
            room.setLeft(room.left() + kArrowWidth);
        }
        const bool isCurrent = tab == currentIndex();
        if (isCurrent || tab == pointed) {
            const bool showsFocus = isCurrent && hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
            painter.setPen(showsFocus ? QPen(palette().highlight(), 1.5) : QPen(Qt::NoPen));
            painter.setBrush(isCurrent ? tintOf(Hue::Blue, palette(), 0.22F) : tintOf(Hue::Grey, palette(), 0.14F));
            painter.drawRoundedRect(QRectF(place.isWholeStep ? room : name).adjusted(1, 0, -1, 0), 6, 6);
        }
        if (!place.title.isEmpty()) paintTitle(painter, place, room);
        if (place.isWholeStep) continue;
        painter.setFont(font());
        painter.setPen(isCurrent ? palette().color(QPalette::Text) : mutedText(palette()));
        painter.drawText(name, Qt::AlignCenter, tabText(tab));
    }
}

} // namespace tilewright
