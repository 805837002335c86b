#include "engine/project/step_record.h"

#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/project/step_lines.h"
#include "engine/project/token_losses.h"

#include <algorithm>
#include <numeric>

namespace tilewright {
namespace {

constexpr std::array kCounts{std::pair{"tokens", &RowRecord::tokens}, std::pair{"tiles", &RowRecord::tiles},
                             std::pair{"supervised", &RowRecord::supervisedTokens}};

double numberOrNan(const Json& value) {
    return value.is_null() ? std::numeric_limits<double>::quiet_NaN() : value.get<double>();
}

double rounded(double value, double digits) {
    return std::round(value * digits) / digits;
}

RowRecord rowFromJson(const Json& line, int stage, int pack, std::size_t place) {
    const auto at = [&](const char* key) -> const Json& { return line.at(key).at(pack).at(place); };
    RowRecord row{.key = {.stage = stage, .row = at("packs")}, .pack = pack, .loss = numberOrNan(at("losses"))};
    if (line.contains("margins")) row.margin = numberOrNan(at("margins"));
    if (!line.contains("epoch")) return row;
    row.key.seed = line.value("seed", std::uint64_t{0});
    row.key.epoch = line.at("epoch");
    row.key.copy = at("copies");
    row.dataset = line.at("dataset_names").at(at("datasets").get<std::size_t>());
    for (const auto& [key, field] : kCounts) row.*field = at(key);
    if (line.contains("rejected")) row.rejectedTokens = at("rejected");
    row.weight = numberOrNan(at("weights"));
    row.share = numberOrNan(at("shares"));
    return row;
}

StepRecord fromJson(const Json& line, RunPoint id) {
    StepRecord record{.id = id,
                      .stage = line.at("stage"),
                      .isDetailed = line.contains("epoch"),
                      .isAugmented = line.contains("seed")};
    for (int pack = 0; const Json& rows : line.at("packs")) {
        for (std::size_t place = 0; place < rows.size(); ++place)
            record.rows.push_back(rowFromJson(line, id.stage, pack, place));
        ++pack;
    }
    return record;
}

void addTokenLosses(StepRecord& record, std::span<const float> losses) {
    std::size_t expected = 0;
    for (const RowRecord& row : record.rows) {
        if (row.supervisedTokens < 0 || row.rejectedTokens < 0) return;
        expected += static_cast<std::size_t>(row.supervisedTokens) + row.rejectedTokens;
    }
    record.hasTokenLosses = expected > 0 && losses.size() == expected;
    if (!record.hasTokenLosses) return;
    const auto take = [&](int count) {
        const std::span<const float> taken = std::exchange(losses, losses.subspan(count)).first(count);
        return std::vector(taken.begin(), taken.end());
    };
    for (RowRecord& row : record.rows) {
        row.tokenLosses = take(row.supervisedTokens);
        row.rejectedLosses = take(row.rejectedTokens);
    }
}

} // namespace

std::vector<std::size_t> StepRecord::ranking() const {
    const bool hasShares = isDetailed && std::ranges::none_of(rows, [](auto& row) { return std::isnan(row.share); });
    std::vector<std::size_t> order(rows.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t index) {
        const double figure = hasShares ? rows[index].share : rows[index].loss;
        return std::isnan(figure) ? std::numeric_limits<double>::infinity() : figure;
    });
    return order;
}

std::optional<StepRecord> readStepRecord(const RunFolder& run, RunPoint id) {
    std::vector<std::string> stages;
    for (const PlannedStage& stage : readRunStatus(run).stages) stages.push_back(stage.name);
    const std::optional<std::string> line = findStepLine(run.samplesFile(), stages, id);
    if (!line) return std::nullopt;
    try {
        StepRecord record = fromJson(Json::parse(*line), id);
        addTokenLosses(record, readTokenLosses(run, id));
        return record;
    } catch (const Json::exception& error) {
        fail("{}: step {}: {}", run.samplesFile().string(), id.step, causeOf(error));
    }
}

std::string toJsonLine(const StepRecord& record) {
    const auto byPack = [&](const auto& valueOf) {
        Json packs(record.packCount(), Json::array());
        for (const RowRecord& row : record.rows) packs[row.pack].push_back(std::invoke(valueOf, row));
        return packs;
    };
    std::vector<std::string> names;
    const auto datasetOf = [&](const RowRecord& row) {
        const auto index = std::ranges::find(names, row.dataset) - names.begin();
        if (index == std::ssize(names)) names.push_back(row.dataset);
        return index;
    };
    const RowRecord& first = record.rows.at(0);
    Json line{{"stage", record.stage},
              {"step", record.id.step},
              {"stage_index", record.id.stage},
              {"packs", byPack([](const RowRecord& row) { return row.key.row; })},
              {"losses", byPack([](const RowRecord& row) { return rounded(row.loss, 1e5); })},
              {"shares", byPack([](const RowRecord& row) { return rounded(row.share, 1e7); })},
              {"weights", byPack([](const RowRecord& row) { return rounded(row.weight, 1e7); })},
              {"epoch", first.key.epoch},
              {"copies", byPack([](const RowRecord& row) { return row.key.copy; })},
              {"datasets", byPack(datasetOf)}};
    line["dataset_names"] = names;
    for (const auto& [key, field] : kCounts) line[key] = byPack(field);
    if (record.isAugmented) line["seed"] = first.key.seed;
    if (first.margin) {
        line["margins"] = byPack([](const RowRecord& row) { return rounded(row.margin.value_or(0), 1e5); });
        line["rejected"] = byPack(&RowRecord::rejectedTokens);
    }
    return jsonLine(line);
}

} // namespace tilewright
