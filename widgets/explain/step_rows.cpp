#include "widgets/explain/step_rows.h"

#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QLocale>

#include <algorithm>
#include <cmath>
#include <map>

namespace tilewright {
namespace {

constexpr std::size_t kLeadingRows = 5;

} // namespace

StepRows readStepRows(RunAccess& run, std::span<const RunPoint> steps, const Job& job) {
    StepRows found;
    for (const RunPoint id : steps) {
        if (job.stop.stop_requested()) throw Cancelled();
        std::optional<StepRecord> step = run.step(id, job);
        if (!step) continue;
        ++found.stepCount;
        std::vector<std::size_t> ranking = step->ranking();
        if (steps.size() > 1) {
            ranking.resize(std::min(ranking.size(), kLeadingRows));
        } else {
            found.packCount = step->packCount();
        }
        for (const std::size_t index : ranking) {
            RowRecord& row = step->rows[index];
            if (!step->isDetailed) row.share = std::numeric_limits<double>::quiet_NaN();
            found.hasShares = found.hasShares || std::isfinite(row.share);
            const std::optional<SampleKey> use = step->useOf(row);
            found.rows.push_back({.step = id, .stage = step->stage, .record = std::move(row), .use = use});
        }
    }
    if (steps.size() > 1)
        std::ranges::stable_sort(found.rows, std::greater(), [](const StepRow& row) {
            const auto [loss, share] = std::pair(row.record.loss, row.record.share);
            return std::tuple(!std::isfinite(loss), std::isfinite(share) ? share : 0, std::isfinite(loss) ? loss : 0);
        });
    return found;
}

StepRows withLabels(StepRows step, RunAccess& run, const Job& job) {
    std::map<RunPoint, std::vector<StepRow*>> bySteps;
    for (StepRow& row : step.rows) bySteps[row.step].push_back(&row);
    for (const auto& [id, rows] : bySteps) {
        std::vector<std::int64_t> numbers;
        for (const StepRow* row : rows) numbers.push_back(row->row());
        RowLabels labels = run.describe(id, numbers, job);
        for (std::size_t index = 0; index < rows.size(); ++index) rows[index]->label = std::move(labels.rows.at(index));
        step.datasets = std::move(labels.datasets);
    }
    return step;
}

QString lossText(double loss) {
    return std::isfinite(loss) ? QLocale().toString(loss, 'g', 4) : tr("not finite");
}

QString shareText(double share) {
    return std::isfinite(share) ? percentText(share) : QString();
}

QString stepText(std::string_view stage, std::int64_t step) {
    return tr("Stage %1, step %2").arg(toQString(stage), countText(step));
}

} // namespace tilewright
