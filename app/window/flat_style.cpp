#include "app/window/flat_style.h"

#include "widgets/colours.h"

#include <QApplication>
#include <QIconEngine>
#include <QPainter>
#include <QStyleOption>

namespace tilewright {
namespace {

/// Strokes on a square of 16.
class LineIcon : public QIconEngine {
public:
    explicit LineIcon(QList<QPolygonF> strokes) : m_strokes(std::move(strokes)) {}

    [[nodiscard]] QIconEngine* clone() const override { return new LineIcon(m_strokes); }

    void paint(QPainter* painter, const QRect& room, QIcon::Mode mode, QIcon::State /*state*/) override {
        const QPalette palette = QApplication::palette();
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->translate(room.topLeft());
        painter->scale(room.width() / 16.0, room.height() / 16.0);
        painter->setPen(QPen(mode == QIcon::Disabled ? palette.color(QPalette::Mid) : mutedText(palette), 1.4,
                             Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        for (const QPolygonF& stroke : m_strokes) painter->drawPolyline(stroke);
        painter->restore();
    }

    QPixmap pixmap(const QSize& size, QIcon::Mode mode, QIcon::State state) override {
        QPixmap pixmap(size);
        pixmap.fill(Qt::transparent);
        QPainter painter(&pixmap);
        paint(&painter, pixmap.rect(), mode, state);
        return pixmap;
    }

private:
    QList<QPolygonF> m_strokes;
};

QIcon iconOf(std::initializer_list<std::initializer_list<QPointF>> strokes) {
    QList<QPolygonF> lines;
    for (const auto& stroke : strokes) lines << QPolygonF(QList(stroke));
    return QIcon(new LineIcon(lines));
}

} // namespace

QIcon FlatStyle::standardIcon(StandardPixmap icon, const QStyleOption* option, const QWidget* widget) const {
    switch (icon) {
    case SP_TitleBarCloseButton:
    case SP_DockWidgetCloseButton: return iconOf({{{3, 3}, {13, 13}}, {{13, 3}, {3, 13}}});
    case SP_TitleBarNormalButton:
        return iconOf({{{2, 6}, {10, 6}, {10, 14}, {2, 14}, {2, 6}}, {{6, 2}, {14, 2}, {14, 10}}});
    case SP_ToolBarHorizontalExtensionButton: return iconOf({{{3, 4}, {7, 8}, {3, 12}}, {{9, 4}, {13, 8}, {9, 12}}});
    case SP_DirOpenIcon:
        return iconOf({{{1.5, 3.5}, {6, 3.5}, {7.5, 5.5}, {14.5, 5.5}, {14.5, 13.5}, {1.5, 13.5}, {1.5, 3.5}}});
    default: return QProxyStyle::standardIcon(icon, option, widget);
    }
}

int FlatStyle::styleHint(StyleHint hint, const QStyleOption* option, const QWidget* widget,
                         QStyleHintReturn* data) const {
    if (hint == SH_DialogButtonBox_ButtonsHaveIcons || hint == SH_EtchDisabledText) return 0;
    return QProxyStyle::styleHint(hint, option, widget, data);
}

void FlatStyle::drawPrimitive(PrimitiveElement element, const QStyleOption* option, QPainter* painter,
                              const QWidget* widget) const {
    const auto outline = [&](const QColor& line, const QBrush& fill, double radius) {
        painter->save();
        painter->setRenderHint(QPainter::Antialiasing);
        painter->setPen(line);
        painter->setBrush(fill);
        painter->drawRoundedRect(QRectF(option->rect).adjusted(0.5, 0.5, -0.5, -0.5), radius, radius);
        painter->restore();
    };
    const QPalette& palette = option->palette;
    if (element == PE_PanelButtonTool && option->state.testFlag(State_On))
        return outline(tintOf(Hue::Blue, palette, option->state.testFlag(State_HasFocus) ? 1 : 0.55F),
                       tintOf(Hue::Blue, palette, 0.22F), 3);
    QProxyStyle::drawPrimitive(element, option, painter, widget);
    const bool isBox = element == PE_IndicatorCheckBox || element == PE_IndicatorItemViewItemCheck;
    if (isBox && isDark(palette) && option->state.testFlag(State_Enabled)) outline(mutedText(palette), {}, 1);
}

void FlatStyle::drawControl(ControlElement element, const QStyleOption* option, QPainter* painter,
                            const QWidget* widget) const {
    if (element != CE_DockWidgetTitle) return QProxyStyle::drawControl(element, option, painter, widget);
    painter->save();
    QFont bold = painter->font();
    bold.setBold(true);
    painter->setFont(bold);
    QProxyStyle::drawControl(element, option, painter, widget);
    painter->restore();
}

} // namespace tilewright
