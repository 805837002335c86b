#include "engine/train/steered_rows.h"

#include "engine/project/checkpoint_list.h"

#include <fmt/core.h>

#include <algorithm>

namespace tilewright {

RowSieve sieveOf(const Steering& steering, const Corpus& planned, const Corpus& edited, bool trainsOnPairs) {
    std::vector<bool> isDropped(planned.rowCount());
    const auto drop = [&](std::int64_t begin, std::int64_t end) {
        const auto at = [&](std::int64_t row) {
            return isDropped.begin() + std::clamp<std::int64_t>(row, 0, planned.rowCount());
        };
        if (begin < end) std::fill(at(begin), at(end), true);
    };
    for (const auto& [first, last] : steering.droppedRows) drop(first, last + 1);
    for (int dataset = 0; dataset < std::ssize(planned.project().datasets); ++dataset)
        if (std::ranges::count(steering.droppedDatasets, planned.project().datasets[dataset].name) > 0)
            drop(planned.rowsOf(dataset).begin, planned.rowsOf(dataset).end);

    return [isDropped = std::move(isDropped), &planned, &edited, trainsOnPairs](std::int64_t row,
                                                                                Load load) -> std::optional<Load> {
        if (isDropped[row]) return std::nullopt;
        if (&edited == &planned) return load;
        const RowSummary now = edited.summary(row);
        if (now.fate == RowFate::Excluded) return std::nullopt;
        if (edited.contentHash(row) == planned.contentHash(row)) return load;
        if (trainsOnPairs) return std::nullopt;
        return now.load - Load{.tokens = now.rejectedTokens};
    };
}

RunPoint pointAhead(const RunFolder& run, int stage) {
    RunPoint point{.stage = stage};
    for (const CheckpointInfo& saved : listCheckpoints(run))
        point = std::max(point, saved.endsStage ? RunPoint{.stage = saved.id.stage + 1} : saved.id);
    return point;
}

std::string describeLaterEdits(const Corpus& planned, const Corpus& edited, bool trainsOnPairs) {
    std::int64_t excluded = 0;
    std::int64_t rewritten = 0;
    std::int64_t unplanned = 0;
    for (std::int64_t row = 0; row < planned.rowCount(); ++row) {
        const bool isUsable = edited.summary(row).fate != RowFate::Excluded;
        if (planned.summary(row).fate == RowFate::Excluded)
            unplanned += isUsable ? 1 : 0;
        else if (!isUsable)
            ++excluded;
        else if (edited.contentHash(row) != planned.contentHash(row))
            ++rewritten;
    }
    std::string text = fmt::format("later edits drop {} and rewrite {}", counted(excluded, "row"), rewritten);
    if (trainsOnPairs && rewritten > 0) text += ", which this stage leaves out, as its reference scored their old text";
    if (unplanned > 0) text += fmt::format("; {} that they bring back had no place in this run's plan", unplanned);
    if (!edited.orphans().empty()) text += fmt::format("; {} of them find no row", edited.orphans().size());
    return text;
}

} // namespace tilewright
