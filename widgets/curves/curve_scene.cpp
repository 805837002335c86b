#include "widgets/curves/curve_scene.h"

#include "widgets/plain_text.h"

#include <QLocale>

#include <algorithm>
#include <array>
#include <cmath>

namespace tilewright {
namespace {

constexpr QStringView kSeparator = u" · ";

Qt::PenStyle lineStyle(std::size_t index) {
    constexpr std::array kStyles{Qt::SolidLine, Qt::DashLine, Qt::DotLine, Qt::DashDotLine};
    return kStyles.at(index % kStyles.size());
}

bool isShown(const CurveScene& scene, const CurveKey& key) {
    if (key.quantity == Quantity::DatasetLoss) return !scene.hiddenDatasets.contains(key.part);
    return key.part.empty() || scene.runs.size() == 1;
}

/// Colour tells a curve's parts apart, else the runs, else the stages.
void dress(Trace& trace, const CurveScene& scene, const StageSpan& stage, const std::vector<std::string>& parts) {
    const CurveKey& key = trace.curve->key;
    if (!key.part.empty()) {
        const auto index = static_cast<int>(std::ranges::find(parts, key.part) - parts.begin());
        trace.label = toQString(key.part);
        trace.hue = seriesHue(index);
        trace.style = lineStyle(scene.runs.size() > 1 ? trace.run : static_cast<std::size_t>(index / kSeriesHues));
    } else if (scene.runs.size() > 1) {
        if (key.quantity == Quantity::Loss) trace.label = toQString(runName(scene.runs, trace.run));
        trace.hue = seriesHue(static_cast<int>(trace.run));
        trace.style = lineStyle(trace.run / kSeriesHues);
    } else if (!parts.empty()) {
        trace.label = CurveScene::tr("all");
        trace.hue = Hue::Grey;
    } else {
        if (key.quantity == Quantity::Loss) trace.label = CurveScene::tr("Stage %1").arg(toQString(stage.name));
        trace.hue = seriesHue(stage.index);
    }
}

QString markText(const RunMark& mark) {
    switch (mark.kind) {
    case MarkKind::Checkpoint: return CurveScene::tr("Checkpoint");
    case MarkKind::BestCheckpoint: return CurveScene::tr("Best checkpoint");
    case MarkKind::Change: return toQString(mark.text);
    }
    return {};
}

} // namespace

std::vector<Quantity> CurveScene::plots() const {
    std::set<Quantity> found{Quantity::Loss};
    for (const auto& run : runs)
        for (const Curve& curve : run->curves.curves())
            if (quantities.contains(curve.key.quantity)) found.insert(curve.key.quantity);
    if (partsOf(Quantity::DatasetLoss).size() < 2) found.erase(Quantity::DatasetLoss); // it would repeat the loss
    return {found.begin(), found.end()};
}

std::vector<Trace> CurveScene::tracesOf(Quantity quantity) const {
    const std::vector<std::string> parts = partsOf(quantity);
    std::vector<Trace> traces;
    for (std::size_t run = 0; run < runs.size(); ++run)
        for (const Curve& curve : runs[run]->curves.curves()) {
            if (curve.key.quantity != quantity || !isShown(*this, curve.key)) continue;
            for (const StageSpan& stage : runs[run]->curves.stages()) {
                Trace trace{.curve = &curve, .run = run, .positions = stage.positions.within(shownPositions(run))};
                dress(trace, *this, stage, parts);
                if (trace.positions.size() > 0) traces.push_back(std::move(trace));
            }
        }
    return traces;
}

std::vector<std::string> CurveScene::partsOf(Quantity quantity) const {
    std::vector<std::string> parts;
    for (const auto& run : runs)
        for (const Curve& curve : run->curves.curves())
            if (curve.key.quantity == quantity && !curve.key.part.empty() &&
                std::ranges::find(parts, curve.key.part) == parts.end())
                parts.push_back(curve.key.part);
    return parts;
}

PositionRange CurveScene::shownPositions(std::size_t run) const {
    PositionRange positions = runs[run]->curves.positions();
    const std::optional<Fork>& fork = runs[run]->fork;
    const auto isParent = [&fork](const auto& other) { return isSameRun(other->folder, fork->parent); };
    if (fork && std::ranges::any_of(runs, isParent)) positions.first = std::max(positions.first, fork->position + 1);
    return positions;
}

Position CurveScene::lastPosition() const {
    Position last = 0;
    for (const auto& run : runs) last = std::max(last, run->curves.positions().last);
    return last;
}

QString CurveScene::describe(ScenePoint point) const {
    const RunHistory& run = *runs.at(point.run);
    const StageSpan* stage = run.curves.stageAt(point.position);
    if (stage == nullptr) return {};
    QStringList facts;
    if (runs.size() > 1) facts << toQString(runName(runs, point.run));
    facts << tr("Stage %1, step %2").arg(toQString(stage->name), countText(point.position - stage->offset));
    for (const Curve& curve : run.curves.curves()) {
        if (curve.key.quantity != Quantity::Loss) continue;
        if (const auto value = curve.series.valueAt(point.position))
            facts << (curve.key.isValidation ? tr("validation %1") : tr("loss %1"))
                         .arg(valueText(Quantity::Loss, *value, 6));
    }
    if (run.curves.spikes().valueAt(point.position)) facts << tr("Spike");
    if (run.curves.notFinite().valueAt(point.position)) facts << tr("Not finite");
    for (const RunMark& mark : run.marks)
        if (mark.position == point.position) facts << markText(mark);
    return facts.join(kSeparator);
}

QStringList CurveScene::describe(Quantity quantity, Position position) const {
    QStringList lines;
    for (const Trace& trace : tracesOf(quantity)) {
        const auto value = trace.curve->series.valueAt(position);
        if (!value || !trace.positions.contains(position)) continue;
        const CurveKey& key = trace.curve->key;
        QStringList name{key.part.empty() ? titleOf(quantity) : toQString(key.part)};
        if (runs.size() > 1) name << toQString(runName(runs, trace.run));
        if (key.isValidation) name << tr("Validation");
        lines << tr("%1: %2").arg(name.join(kSeparator), valueText(quantity, *value, 6));
    }
    return lines;
}

QString CurveScene::titleOf(Quantity quantity) {
    switch (quantity) {
    case Quantity::Loss: return tr("Loss");
    case Quantity::DatasetLoss: return tr("Loss by dataset");
    case Quantity::Margin: return tr("Margin");
    case Quantity::Accuracy: return tr("Accuracy");
    case Quantity::GradientNorm: return tr("Gradient norm");
    case Quantity::LearningRate: return tr("Learning rate");
    case Quantity::TokensPerSecond: return tr("Tokens per second");
    case Quantity::PeakShare: return tr("Share of the GPU's peak");
    case Quantity::Memory: return tr("Memory");
    case Quantity::Waiting: return tr("Waiting for data");
    }
    return {};
}

QString CurveScene::valueText(Quantity quantity, double value, int digits) {
    if (!std::isfinite(value)) return tr("not finite");
    const auto number = [digits](double shown) { return QLocale().toString(shown, 'g', digits); };
    constexpr double kGibibyte = 1 << 30;
    switch (quantity) {
    case Quantity::Accuracy:
    case Quantity::PeakShare: return tr("%1%").arg(number(100 * value));
    case Quantity::Memory: return tr("%1 GiB").arg(number(value / kGibibyte));
    case Quantity::Waiting: return tr("%1 ms").arg(number(1000 * value));
    case Quantity::TokensPerSecond: return value < 100 ? number(value) : QLocale().toString(value, 'f', 0);
    default: return number(value);
    }
}

} // namespace tilewright
