#include "widgets/curves/plot_axes.h"

#include "widgets/curves/curve_scene.h"
#include "widgets/plain_text.h"

#include <qcustomplot.h>

#include <cmath>

namespace tilewright {
namespace {

/// Ticks at whole steps only, however far the user zooms in.
class StepTicker : public QCPAxisTicker {
protected:
    double getTickStep(const QCPRange& range) override {
        return std::max(1.0, std::floor(QCPAxisTicker::getTickStep(range)));
    }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return countText(std::llround(tick));
    }
};

/// Ticks that are round in the unit of their labels. On a logarithmic axis they are powers of ten, with more where the
/// range holds too few of those to read values from.
class ValueTicker : public QCPAxisTickerLog {
public:
    ValueTicker(Quantity quantity, bool isLogarithmic) : m_quantity(quantity), m_isLogarithmic(isLogarithmic) {}

protected:
    double getTickStep(const QCPRange& range) override {
        const double unit = m_quantity == Quantity::Memory ? 1 << 30 : 1;
        return unit * QCPAxisTickerLog::getTickStep(range / unit);
    }
    QVector<double> createTickVector(double step, const QCPRange& range) override {
        if (!m_isLogarithmic || range.upper < 10 * range.lower)
            return QCPAxisTicker::createTickVector(step, range); // NOLINT(bugprone-parent-virtual-call)
        QVector<double> ticks;
        for (const double decade : QCPAxisTickerLog::createTickVector(step, range)) {
            ticks << decade;
            if (3 * std::log10(range.upper / range.lower) < 1.6 * tickCount()) ticks << 2 * decade << 5 * decade;
        }
        return ticks;
    }
    QString getTickLabel(double tick, const QLocale& /*locale*/, QChar /*format*/, int /*precision*/) override {
        return CurveScene::valueText(m_quantity, tick, 6);
    }

private:
    Quantity m_quantity;
    bool m_isLogarithmic;
};

void style(QCPAxis& axis, const QSharedPointer<QCPAxisTicker>& ticker, int tickCount) {
    const QWidget& plot = *axis.parentPlot();
    ticker->setTickCount(std::max(2, tickCount));
    axis.setTicker(ticker);
    axis.setBasePen({tintOf(Hue::Grey, plot.palette(), 0.6F), 0});
    axis.setTickPen(Qt::NoPen);
    axis.setSubTicks(false);
    axis.setTickLabelColor(mutedText(plot.palette()));
    QFont small = plot.font();
    small.setPointSizeF(0.9 * small.pointSizeF());
    axis.setTickLabelFont(small);
    axis.grid()->setPen({tintOf(Hue::Grey, plot.palette(), 0.16F), 0});
    axis.grid()->setZeroLinePen(axis.grid()->pen());
}

} // namespace

void setUpStepAxis(QCPAxis& axis) {
    constexpr int kPixelsPerTick = 110;
    style(axis, QSharedPointer<StepTicker>::create(), axis.axisRect()->width() / kPixelsPerTick);
}

void setUpValueAxis(QCPAxis& axis, Quantity quantity, const Summary& values, bool isLogarithmic) {
    constexpr int kPixelsPerTick = 45;
    style(axis, QSharedPointer<ValueTicker>::create(quantity, isLogarithmic),
          axis.axisRect()->height() / kPixelsPerTick);
    axis.setScaleType(isLogarithmic ? QCPAxis::stLogarithmic : QCPAxis::stLinear);
    if (isLogarithmic) {
        const bool hasValues = values.highest > 0;
        const double margin = hasValues ? std::max(1.02, std::pow(values.highest / values.lowestPositive, 0.07)) : 1;
        axis.setRange(hasValues ? QCPRange(values.lowestPositive / margin, values.highest * margin) : QCPRange(1, 10));
        return;
    }
    if (values.count == 0) {
        axis.setRange(0, 1);
        return;
    }
    // What a machine does is judged against nothing at all; a loss, against itself.
    const double lowest = quantity >= Quantity::LearningRate ? 0 : values.lowest;
    const double span = std::max(values.highest - lowest, 0.01 * std::abs(values.highest));
    const double margin = span > 0 ? 0.07 * span : 1;
    axis.setRange(lowest - (lowest == 0 ? 0.2 * margin : margin), values.highest + margin);
}

} // namespace tilewright
