#include "widgets/packs/pack_lanes.h"

#include "widgets/colours.h"
#include "widgets/packs/pack_bar.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_text.h"

#include <QPainter>
#include <QWheelEvent>

#include <algorithm>
#include <cmath>

namespace tilewright {
namespace {

constexpr double kMargin = 8;
constexpr double kFewestTokens = 16;
constexpr double kZoomStep = 1.4;

} // namespace

PackLanes::PackLanes(Selection& selection) : m_selection(selection) {
    setFrameShape(QFrame::StyledPanel);
    setBackgroundRole(QPalette::Base);
    setAutoFillBackground(true);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 120);
    setAccessibleName(tr("Attention, position ids and loss weights of the selected pack"));
    connect(&selection, &Selection::changed, this, qOverload<>(&QWidget::update));
}

void PackLanes::setTokens(std::shared_ptr<const PackTokens> pack, const QString& message) {
    m_pack = std::move(pack);
    m_message = message;
    update();
    if (!m_pack) return;
    setShown(0, std::numeric_limits<double>::max());
    const std::vector<std::int64_t>& rows = m_pack->contents.rows;
    const auto selected =
        static_cast<std::size_t>(std::ranges::find(rows, m_selection.row().value_or(-1)) - rows.begin());
    moveCursor(static_cast<double>(m_pack->spans[selected % rows.size()].end - 1));
}

QRectF PackLanes::lanes() const {
    const int titles = std::max(fontMetrics().horizontalAdvance(tr("Position ids")),
                                fontMetrics().horizontalAdvance(tr("Loss weights")));
    const double line = fontMetrics().lineSpacing();
    return QRectF(contentsRect()).adjusted(titles + 2 * kMargin, line + kMargin, -kMargin, -line - 2);
}

double PackLanes::tokenAt(double x) const {
    return m_first + (x - lanes().left()) / lanes().width() * m_count;
}

QString PackLanes::describeCursor() const {
    const PackToken& token = m_pack->tokens[m_cursor];
    const QString row = (m_cursor >= m_pack->spans[token.sample].rejectedBegin ? tr("row %1, rejected") : tr("row %1"))
                            .arg(m_pack->contents.rows[token.sample]);
    return tr("Token %1 · %2 · position %3 · weight %4 · “%5”")
        .arg(countText(m_cursor), row, countText(token.position), weightText(token.weight),
             readableToken(m_pack->corpus->encoder().tokenizer().bytesOf(token.id)));
}

void PackLanes::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    QPainter painter(this);
    const QRectF inside = QRectF(contentsRect()).adjusted(kMargin, kMargin / 2, -kMargin, 0);
    if (!m_pack) {
        painter.setPen(mutedText(palette()));
        painter.drawText(inside, Qt::AlignCenter | Qt::TextWordWrap, m_message);
        return;
    }
    painter.drawText(inside, Qt::AlignTop,
                     fontMetrics().elidedText(describeCursor(), Qt::ElideRight, qRound(inside.width())));

    const std::vector<PackToken>& tokens = m_pack->tokens;
    const double lastPosition = std::ranges::max(tokens, {}, &PackToken::position).position;
    const double mostWeight = std::ranges::max(tokens, {}, &PackToken::weight).weight;
    std::vector<QColor> colours;
    colours.reserve(m_pack->spans.size());
    for (int sample = 0; sample < std::ssize(m_pack->spans); ++sample)
        colours.push_back(sampleColour(m_pack->contents, sample, palette()));
    const QRectF area = lanes();
    const double low = fontMetrics().height();
    const double high = std::max(low, (area.height() - 2 * low - 3 * kMargin) / 2);
    QRectF lane(area.left(), area.top() - kMargin, area.width(), 0);
    const auto nextLane = [&lane](double height) {
        return lane = QRectF(lane.left(), lane.bottom() + kMargin, lane.width(), height);
    };
    paintLane(painter, nextLane(low), tr("Samples"), [&](std::int64_t index) {
        const PackToken& token = tokens[index];
        const bool isSelected = m_pack->contents.rows[token.sample] == m_selection.row();
        return std::pair(token.isImage ? 0.5 : 1.0, isSelected ? mutedText(palette()) : colours[token.sample]);
    });
    paintLane(painter, nextLane(low), tr("Attends to"),
              [&, colour = colourOf(Hue::Purple, palette())](std::int64_t key) {
                  return std::pair(m_pack->attends(m_cursor, key) ? 1.0 : 0.0, colour);
              });
    paintLane(painter, nextLane(high), tr("Position ids") + '\n' + tr("0 to %1").arg(countText(qRound(lastPosition))),
              [&](std::int64_t index) {
                  return std::pair(tokens[index].position / lastPosition, colours[tokens[index].sample]);
              });
    paintLane(painter, nextLane(high), tr("Loss weights") + '\n' + tr("0 to %1").arg(weightText(mostWeight)),
              [&, colour = colourOf(Hue::Green, palette())](std::int64_t index) {
                  return std::pair(tokens[index].weight / mostWeight, colour);
              });

    const QRectF scale(area.left(), lane.bottom() + 1, area.width(), low);
    painter.drawText(scale, Qt::AlignLeft, countText(std::llround(m_first)));
    painter.drawText(scale, Qt::AlignHCenter, tr("tokens of the pack"));
    painter.drawText(scale, Qt::AlignRight, countText(std::llround(m_first + m_count)));
    const double x = area.left() + (static_cast<double>(m_cursor) + 0.5 - m_first) / m_count * area.width();
    painter.setPen(palette().color(QPalette::Text));
    if (x >= area.left() && x <= area.right()) painter.drawLine(QLineF(x, area.top() - 2, x, lane.bottom()));
}

void PackLanes::paintLane(QPainter& painter, const QRectF& lane, const QString& title,
                          const std::function<std::pair<double, QColor>(std::int64_t)>& heightOf) const {
    painter.setPen(mutedText(palette()));
    painter.drawText(QRectF(0, lane.top(), lane.left() - kMargin, lane.height()), Qt::AlignRight | Qt::AlignVCenter,
                     lane.height() < 2 * fontMetrics().height() ? title.section('\n', 0, 0) : title);
    painter.fillRect(lane, tintOf(Hue::Grey, palette(), 0.1F));
    const auto last = std::ssize(m_pack->tokens) - 1;
    for (int x = qRound(lane.left()); x < qRound(lane.right()); ++x) {
        auto index = std::clamp(static_cast<std::int64_t>(tokenAt(x)), std::int64_t{0}, last);
        const auto end = std::min(last + 1, static_cast<std::int64_t>(tokenAt(x + 1)));
        std::pair<double, QColor> highest = heightOf(index);
        while (++index < end)
            if (const auto other = heightOf(index); other.first > highest.first) highest = other;
        if (!(highest.first > 0)) continue;
        const double height = std::max(1.0, highest.first * lane.height());
        painter.fillRect(QRectF(x, lane.bottom() - height, 1, height), highest.second);
    }
}

void PackLanes::setShown(double first, double count) {
    const auto all = static_cast<double>(m_pack->tokens.size());
    m_count = std::min(all, std::max(count, kFewestTokens));
    m_first = std::clamp(first, 0.0, all - m_count);
    update();
}

void PackLanes::moveCursor(double token) {
    m_cursor = std::clamp<std::int64_t>(static_cast<std::int64_t>(token), 0, std::ssize(m_pack->tokens) - 1);
    setAccessibleDescription(describeCursor());
    update();
}

void PackLanes::wheelEvent(QWheelEvent* event) {
    if (!m_pack) return;
    const double anchor = tokenAt(event->position().x());
    const double before = m_count;
    const double share = (anchor - m_first) / before;
    setShown(m_first,
             before * std::pow(kZoomStep, -event->angleDelta().y() / double{QWheelEvent::DefaultDeltasPerStep}));
    setShown(anchor - share * m_count, m_count);
}

void PackLanes::mousePressEvent(QMouseEvent* event) {
    if (!m_pack) return;
    m_grabbed = tokenAt(event->position().x());
    moveCursor(m_grabbed);
    m_selection.setRow(m_pack->contents.rows[m_pack->tokens[m_cursor].sample]);
}

void PackLanes::mouseMoveEvent(QMouseEvent* event) {
    if (!m_pack) return;
    if (event->buttons() != Qt::NoButton) setShown(m_first + m_grabbed - tokenAt(event->position().x()), m_count);
    moveCursor(tokenAt(std::max(lanes().left(), event->position().x())));
}

void PackLanes::mouseDoubleClickEvent(QMouseEvent* /*event*/) {
    if (m_pack) setShown(0, std::numeric_limits<double>::max());
}

void PackLanes::keyPressEvent(QKeyEvent* event) {
    if (!m_pack) return QFrame::keyPressEvent(event);
    const auto cursor = static_cast<double>(m_cursor);
    const SampleSpan& span = m_pack->spans[m_pack->tokens[m_cursor].sample];
    const auto zoom = [&](double factor) { setShown(cursor - (cursor - m_first) / factor, m_count / factor); };
    switch (event->key()) {
    case Qt::Key_Left: moveCursor(cursor - 1); break;
    case Qt::Key_Right: moveCursor(cursor + 1); break;
    case Qt::Key_PageUp: moveCursor(static_cast<double>(span.begin - 1)); break;
    case Qt::Key_PageDown: moveCursor(static_cast<double>(span.end)); break;
    case Qt::Key_Plus:
    case Qt::Key_Equal: zoom(kZoomStep); break;
    case Qt::Key_Minus: zoom(1 / kZoomStep); break;
    case Qt::Key_Escape: setShown(0, std::numeric_limits<double>::max()); break;
    case Qt::Key_Return:
    case Qt::Key_Enter: m_selection.setRow(m_pack->contents.rows[m_pack->tokens[m_cursor].sample]); break;
    default: return QFrame::keyPressEvent(event);
    }
    const auto moved = static_cast<double>(m_cursor);
    if (moved < m_first || moved >= m_first + m_count) setShown(moved - m_count / 2, m_count);
}

} // namespace tilewright
