#include "engine/curves/curves_csv.h"

#include "engine/base/csv.h"
#include "engine/base/piecewise_file.h"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace tilewright {
namespace {

constexpr std::array<std::string_view, kQuantityCount> kColumnNames{
    "loss",       "loss",         "margin",      "accuracy", "grad_norm", "lr", "tokens_per_second",
    "peak_share", "memory_bytes", "wait_seconds"};
constexpr std::array<CsvCell, 4> kPlaceColumns{"run", "stage", "step", "total_step"};

std::vector<CurveKey> keysOf(const RunHistories& runs) {
    std::vector<CurveKey> keys;
    for (const auto& run : runs)
        for (const Curve& curve : run->curves.curves())
            if (std::ranges::find(keys, curve.key) == keys.end()) keys.push_back(curve.key);
    std::ranges::stable_sort(keys, {}, [](const CurveKey& key) { return std::tuple(key.quantity, key.isValidation); });
    return keys;
}

std::string headerOf(const std::vector<CurveKey>& keys) {
    std::vector<std::string> names;
    for (const CurveKey& key : keys) {
        std::string& name = names.emplace_back(key.isValidation ? "val_" : "");
        name += kColumnNames.at(static_cast<std::size_t>(key.quantity));
        if (!key.part.empty()) name += '/' + key.part;
    }
    std::vector<CsvCell> cells(kPlaceColumns.begin(), kPlaceColumns.end());
    cells.insert(cells.end(), names.begin(), names.end());
    cells.emplace_back("notes");
    return csvLine(cells);
}

/// Walks along a series, which may be missing.
struct Column {
    const Series* series = nullptr;
    std::size_t next = 0;

    std::optional<double> take(Position position) {
        if (series == nullptr || next == series->size() || (*series)[next].position != position) return std::nullopt;
        return (*series)[next++].value;
    }
};

std::string_view textOf(const RunMark& mark) {
    if (mark.kind == MarkKind::Change) return mark.text;
    return mark.kind == MarkKind::BestCheckpoint ? "best checkpoint" : "checkpoint";
}

void appendRun(const File& file, const RunHistory& run, std::string_view name, const std::vector<CurveKey>& keys,
               const Job& job) {
    const std::span<const Curve> curves = run.curves.curves();
    if (curves.empty()) return;
    std::vector<Column> columns;
    for (const CurveKey& key : keys) {
        const auto curve = std::ranges::find(curves, key, &Curve::key);
        columns.push_back({.series = curve == curves.end() ? nullptr : &curve->series});
    }
    Column spikes{.series = &run.curves.spikes()};
    Column notFinite{.series = &run.curves.notFinite()};
    auto mark = run.marks.begin();
    const Series& steps = curves.front().series;
    std::vector<CsvCell> cells;
    std::string csv;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (index % 4096 == 0) {
            file.write(std::exchange(csv, {}));
            job.report("Writing the curves", static_cast<std::int64_t>(index), static_cast<std::int64_t>(steps.size()));
        }
        const Position position = steps[index].position;
        const StageSpan& stage = *run.curves.stageAt(position);
        cells = {name, stage.name, position - stage.offset, position};
        for (Column& column : columns) {
            const std::optional<double> value = column.take(position);
            cells.push_back(value ? CsvCell(*value) : CsvCell(std::string_view()));
        }
        std::string notes;
        const auto note = [&notes](std::string_view text) { notes.append(notes.empty() ? "" : "; ").append(text); };
        if (spikes.take(position)) note("spike");
        if (notFinite.take(position)) note("not finite");
        for (; mark != run.marks.end() && mark->position <= position; ++mark) note(textOf(*mark));
        cells.emplace_back(notes);
        csv += csvLine(cells);
    }
    file.write(csv);
}

} // namespace

std::string curvesCsvStart() {
    const std::string line = csvLine(kPlaceColumns);
    return std::string(kCsvStart) + line.substr(0, line.find('\r'));
}

void writeCurvesCsv(const std::filesystem::path& path, const RunHistories& runs, const Job& job) {
    const std::vector<CurveKey> keys = keysOf(runs);
    writeFileInPieces(path, [&](const File& file) {
        file.write(std::string(kCsvStart) + headerOf(keys));
        for (std::size_t run = 0; run < runs.size(); ++run) appendRun(file, *runs[run], runName(runs, run), keys, job);
    });
}

} // namespace tilewright
