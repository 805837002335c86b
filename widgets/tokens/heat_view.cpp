#include "widgets/tokens/heat_view.h"

#include "widgets/colours.h"
#include "widgets/tokens/token_view.h"

#include <QBoxLayout>
#include <QLocale>
#include <QPainter>

namespace tilewright {
namespace {

constexpr int kGap = 6;

class HeatLegend : public QWidget {
public:
    HeatLegend() {
        setAccessibleName(HeatView::tr("Legend: the stronger the colour, the higher the loss"));
        setFont(idFont(font()));
        setFixedHeight(fontMetrics().height() + kGap);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        int left = 0;
        const auto add = [&](const QString& text, int padding, const QColor& fill, const QColor& pen) {
            const QRect box(left, 0, fontMetrics().horizontalAdvance(text) + padding, height());
            painter.fillRect(box, fill);
            painter.setPen(pen);
            painter.drawText(box, Qt::AlignCenter, text);
            left += box.width();
        };
        const QColor text = palette().color(QPalette::Text);
        add(HeatView::tr("Loss"), 2 * kGap, Qt::transparent, text);
        for (const double loss : {0.0, 0.1, 0.5, 1.0, 2.0, 4.0, kHottestLoss})
            add(QLocale().toString(loss) + (loss == kHottestLoss ? "+" : ""), 4 * kGap, heatColour(loss, palette()),
                text);
        left += 2 * kGap;
        add(HeatView::tr("not scored"), 2 * kGap, palette().color(QPalette::Base), mutedText(palette()));
    }
};

} // namespace

/// A heading, and a bar for each alternative. The true token is bold, and comes last if it is none of them.
class AlternativeBars : public QFrame {
public:
    explicit AlternativeBars(int alternatives) : m_mostBars(alternatives + 1) {
        setAccessibleName(HeatView::tr("Alternatives"));
        setFrameShape(QFrame::StyledPanel);
        setBackgroundRole(QPalette::Base);
        setAutoFillBackground(true);
        setFixedHeight(((m_mostBars + 1) * lineHeight()) + (2 * kGap));
    }

    void present(const TokenText& text, int position) {
        const auto nameOf = [&text](TokenId id) { return readableToken(text.tokenizer.bytesOf(id)); };
        const TokenId truth = text.ids[position];
        const auto& [loss, alternatives] = text.heat.at(position);
        m_heading =
            HeatView::tr("“%1” at position %2: %3").arg(nameOf(truth), QString::number(position), describeLoss(loss));
        m_bars.clear();
        for (const auto& [id, probability] : alternatives)
            if (std::ssize(m_bars) + 1 < m_mostBars) m_bars.push_back({nameOf(id), probability, id == truth});
        if (std::ranges::none_of(m_bars, &Bar::isTrue)) m_bars.push_back({nameOf(truth), std::exp(-loss), true});
        QStringList lines{m_heading};
        for (const Bar& bar : m_bars) lines << bar.token + u' ' + probabilityText(bar.probability);
        setAccessibleDescription(lines.join(u'\n'));
        update();
    }

protected:
    void paintEvent(QPaintEvent* event) override {
        QFrame::paintEvent(event);
        QPainter painter(this);
        QRect line(2 * kGap, kGap, width() - (4 * kGap), lineHeight());
        painter.drawText(line, Qt::AlignVCenter, fontMetrics().elidedText(m_heading, Qt::ElideMiddle, line.width()));
        const int tokenWidth = std::min(line.width() / 3, 22 * fontMetrics().horizontalAdvance('x'));
        const int numberWidth = fontMetrics().horizontalAdvance(probabilityText(0)) + (2 * kGap);
        for (const Bar& bar : m_bars) {
            line.translate(0, lineHeight());
            QFont face = tokenFont(font());
            face.setBold(bar.isTrue);
            painter.setFont(face);
            painter.drawText(
                line, Qt::AlignVCenter,
                painter.fontMetrics().elidedText((bar.isTrue ? "✓ " : "  ") + bar.token, Qt::ElideRight, tokenWidth));
            painter.setFont(font());
            painter.drawText(QRect(line.left() + tokenWidth, line.top(), numberWidth, line.height()),
                             Qt::AlignVCenter | Qt::AlignRight, probabilityText(bar.probability));
            QRectF track = line.adjusted(tokenWidth + numberWidth + kGap, 4, 0, -4);
            painter.fillRect(track, tintOf(Hue::Grey, palette(), 0.12F));
            track.setWidth(std::max(1.0, track.width() * bar.probability));
            painter.fillRect(track, bar.isTrue ? colourOf(Hue::Blue, palette()) : tintOf(Hue::Grey, palette(), 0.7F));
        }
    }

private:
    struct Bar {
        QString token;
        double probability;
        bool isTrue;
    };

    [[nodiscard]] int lineHeight() const { return fontMetrics().height() + 4; }

    int m_mostBars;
    QString m_heading;
    std::vector<Bar> m_bars;
};

HeatView::HeatView(int alternatives) : m_tokens(new TokenView), m_alternatives(new AlternativeBars(alternatives)) {
    m_tokens->setAccessibleName(tr("Loss by token"));
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(m_tokens, 1);
    layout->addWidget(new HeatLegend);
    layout->addWidget(m_alternatives);
    connect(m_tokens, &TokenView::tokensPointedAt, this, &HeatView::showAlternatives);
    connect(m_tokens, &TokenView::tokenChosen, this, [this](int position) {
        if (!m_tokens->text().heat.worstOf(position, 1)) return;
        m_marked = position;
        m_tokens->mark(position);
    });
}

void HeatView::setText(TokenText text) {
    if (text.ids != m_tokens->text().ids || !text.heat.worstOf(m_marked, 1))
        m_marked = text.heat.worstOf(0, static_cast<int>(text.ids.size())).value_or(0);
    m_tokens->setText(std::move(text));
    m_tokens->mark(m_marked);
    showAlternatives(m_marked, 1);
}

void HeatView::showAlternatives(int first, int count) {
    const TokenText& text = m_tokens->text();
    std::optional<int> position = text.heat.worstOf(first, count);
    if (!position) position = text.heat.worstOf(m_marked, 1);
    if (position) m_alternatives->present(text, *position);
}

} // namespace tilewright
