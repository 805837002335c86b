#include "engine/train/step_report.h"

#include "engine/base/error.h"
#include "engine/ops/tensor_memory.h"
#include "engine/project/checkpoint_list.h"
#include "engine/project/record_settings.h"
#include "engine/project/setting_list.h"
#include "engine/train/record/arithmetic.h"

#include <fmt/format.h>

#include <chrono>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

StepRecord recordOf(const StageContext& stage, const StepMetrics& metrics, const StepWork& work, bool isAugmented) {
    const Corpus& corpus = *stage.prepared.corpus;
    const auto seed = static_cast<std::uint64_t>(corpus.settings()[setting::kSeed]);
    StepRecord record{.id = {stage.progress.stage, metrics.step}, .stage = metrics.stage, .isAugmented = isAugmented};
    for (int pack = 0; const std::size_t size : work.packSizes) {
        for (const SampleLoss& sample : std::span(work.samples).subspan(record.rows.size(), size)) {
            const RowSummary row = corpus.summary(sample.row);
            record.rows.push_back({.key = {seed, record.id.stage, sample.epoch, sample.row, sample.copy},
                                   .pack = pack,
                                   .loss = sample.mean(),
                                   .margin = sample.margin,
                                   .dataset = corpus.project().datasets.at(row.dataset).name,
                                   .tokens = static_cast<int>(sample.tokens),
                                   .tiles = row.load.tiles,
                                   .supervisedTokens = static_cast<int>(sample.tokenLosses.size()),
                                   .rejectedTokens = static_cast<int>(sample.rejectedLosses.size()),
                                   .weight = sample.weight,
                                   .share = metrics.loss == 0 ? sample.weight : sample.addend / metrics.loss,
                                   .tokenLosses = sample.tokenLosses,
                                   .rejectedLosses = sample.rejectedLosses});
        }
        if (size > 0) ++pack;
    }
    return record;
}

/// Such as "rows 3, 7": those whose own loss is not finite, or else all.
std::string suspectsOf(const StepRecord& record) {
    constexpr std::size_t kMostNamed = 8;
    const bool hasCulprit = std::ranges::any_of(record.rows, [](auto& row) { return !std::isfinite(row.loss); });
    std::vector<std::int64_t> rows;
    for (const RowRecord& row : record.rows)
        if (!hasCulprit || !std::isfinite(row.loss)) rows.push_back(row.key.row);
    const std::size_t named = std::min(rows.size(), kMostNamed);
    return fmt::format("{} {}{}", rows.size() == 1 ? "row" : "rows", fmt::join(std::span(rows).first(named), ", "),
                       named < rows.size() ? fmt::format(" and {} more", rows.size() - named) : "");
}

} // namespace

StepReport::StepReport(const StageContext& stage, const Objective& objective, RunLog& log,
                       const TrainingObserver& observer)
    : m_stage(stage), m_objective(&objective), m_log(&log), m_observer(&observer), m_samples(stage),
      m_cadence(planCadence(stage, m_samples)), m_lastStep(stage.progress.step) {
    resetPeakTensorBytes(stage.model.device());
}

void StepReport::add(StepMetrics metrics, const StepWork& work, const PerPart<std::optional<double>>& partNorms,
                     bool endsStage) {
    metrics.seconds += m_recordingSeconds;
    const StepRecord record = recordOf(m_stage, metrics, work, m_objective->augmentation() != Augmentation::Off);
    for (const Part part : kParts)
        if (const std::optional<double> norm = partNorms[part])
            metrics.partGradientNorms.emplace_back(nameOf(part), *norm);
    metrics.waitSeconds = work.waitSeconds;
    addUsage(metrics, record, work);

    std::vector<SampleGeneration> generations;
    const auto isDue = [&](std::int64_t interval) {
        return interval > 0 && (endsStage || metrics.step / interval > m_lastStep / interval);
    };
    if (isDue(m_cadence.validation))
        attempt(metrics.step, "validation loss", [&](const Job& job) { m_objective->validate(metrics, job); });
    if (isDue(m_cadence.samples))
        attempt(metrics.step, "sample generations",
                [&](const Job& job) { generations = m_samples.answer(record.id, job); });
    m_lastStep = metrics.step;

    const Clock::time_point began = Clock::now();
    const double capMib = m_stage.prepared.corpus->settings()[setting::kTokenLossCap];
    m_log->append(metrics, record, generations, std::llround(capMib * (1 << 20)));
    m_isWorthSaving = metrics.validationLoss && isAmongBest(*metrics.validationLoss);
    m_observer->onStep(metrics, m_stage.plan());
    noteIfSkipped(metrics, record);
    resetPeakTensorBytes(m_stage.model.device());
    m_recordingSeconds = std::chrono::duration<double>(Clock::now() - began).count();
}

void StepReport::closeStage() {
    if (m_lastStep == 0 || m_log->validationLoss()) return;
    StepMetrics metrics;
    attempt(m_lastStep, "validation loss", [&](const Job& job) { m_objective->validate(metrics, job); });
    if (!metrics.validationLoss) return;
    const double loss = *metrics.validationLoss;
    m_log->skipTo({m_stage.progress.stage, m_stage.plan().length.steps}, loss);
    m_observer->onNote(fmt::format("stage {} ends with a validation loss of {:.4f}", m_stage.plan().name, loss));
}

void StepReport::addUsage(StepMetrics& metrics, const StepRecord& record, const StepWork& work) const {
    const Device& device = m_stage.model.device();
    const auto flopsOf = [&](const SampleShape& shape) {
        return necessaryFlops(m_stage.model.config(), m_stage.plan().parts, m_stage.plan().trained, shape);
    };
    double flops = 0;
    for (const RowRecord& row : record.rows)
        flops += flopsOf({1.0 * row.tokens, 1.0 * row.tiles, 1.0 * row.supervisedTokens, 1.0 * row.rejectedTokens});
    for (const SampleLoss& sample : work.samples) { // what was reused was not computed
        flops -= flopsOf({1.0 * sample.sharedTokens, 1.0 * sample.sharedTiles});
        if (sample.cachedTiles > 0) // frozen, the projector's few products aside
            flops -=
                necessaryFlops(m_stage.model.config(), m_stage.plan().parts, {}, {.tiles = 1.0 * sample.cachedTiles});
    }
    metrics.flops = flops;
    if (const std::optional<double> peak = peakFlops(device.name); peak && device.dtype == at::kBFloat16)
        metrics.peakShare = flops / (metrics.seconds * *peak * m_stage.plan().memory.share.ranks);
    metrics.memoryBytes = std::max(peakTensorBytes(device), work.peakBytes);
}

/// A failure here is told, and does not end the run. A stop waits only a little, since the save comes after this.
void StepReport::attempt(std::int64_t step, std::string_view what, const std::function<void(const Job&)>& work) const {
    constexpr auto kGrace = std::chrono::seconds(5);
    Clock::time_point lastUnstopped = Clock::now();
    try {
        work({.onProgress = [&](auto&&...) {
            if (!m_stage.job.stop.stop_requested()) lastUnstopped = Clock::now();
            if (Clock::now() - lastUnstopped > kGrace) throw Cancelled();
        }});
    } catch (const std::exception& error) {
        m_observer->onNote(fmt::format("no {} at step {}: {}", what, step, messageOf(error)));
    }
}

bool StepReport::isAmongBest(double validationLoss) const {
    const auto isNoWorse = [&](const CheckpointInfo& saved) {
        return saved.id.stage == m_stage.progress.stage && saved.validationLoss &&
               *saved.validationLoss <= validationLoss;
    };
    return std::isfinite(validationLoss) && std::ranges::count_if(listCheckpoints(m_stage.run), isNoWorse) <
                                                m_stage.prepared.corpus->settings()[setting::kKeepBest];
}

void StepReport::noteIfSkipped(const StepMetrics& metrics, const StepRecord& record) {
    constexpr std::size_t kMostInARow = 5;
    constexpr std::size_t kMostOfLate = 20;
    m_skipped <<= 1;
    m_skipped[0] = !std::isfinite(metrics.gradientNorm);
    if (!m_skipped[0]) return;
    const std::string account =
        fmt::format("stage {} step {} was skipped, as its {} is not finite ({})", metrics.stage, metrics.step,
                    std::isfinite(metrics.loss) ? "gradient" : "loss", suspectsOf(record));
    const bool isInARow = (m_skipped << (m_skipped.size() - kMostInARow)).count() == kMostInARow;
    if (isInARow || m_skipped.count() >= kMostOfLate)
        fail("{}. That makes {}; drop the rows that `tilewright explain` shows, or try a lower learning rate", account,
             isInARow ? fmt::format("{} in a row", kMostInARow)
                      : fmt::format("{} of the last {}", kMostOfLate, m_skipped.size()));
    m_observer->onNote(account);
}

} // namespace tilewright
