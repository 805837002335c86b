#include "engine/project/run_events.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace tilewright {
namespace {

constexpr std::array<std::string_view, 11> kKindNames{"rate",    "drop",      "restore",      "edits",
                                                      "paused",  "continued", "saved",        "stopped",
                                                      "resumed", "branched",  "out_of_memory"};

std::string describeRows(std::span<const RowInterval> intervals) {
    constexpr std::size_t kMostListed = 6;
    std::int64_t count = 0;
    std::vector<std::string> listed;
    for (const auto& [first, last] : intervals) {
        count += last - first + 1;
        if (listed.size() < kMostListed)
            listed.push_back(first == last ? fmt::to_string(first) : fmt::format("{}-{}", first, last));
    }
    if (intervals.size() > kMostListed) return fmt::format("{} rows ({}, ...)", count, fmt::join(listed, ", "));
    return fmt::format("{} {}", count == 1 ? "row" : "rows", fmt::join(listed, ", "));
}

std::string describeData(const RunEvent& event) {
    std::vector<std::string> parts;
    parts.reserve(event.datasets.size() + 1);
    for (const std::string& name : event.datasets) parts.push_back("dataset " + name);
    if (!event.rows.empty()) parts.push_back(describeRows(event.rows));
    return fmt::to_string(fmt::join(parts, " and "));
}

/// Without a last line that a crash has torn. One that lacks only its newline, as an editor may leave it, counts.
std::size_t wholeBytesOf(std::string_view lines) {
    const std::size_t ended = lines.rfind('\n') + 1;
    return Json::accept(lines.substr(ended)) ? lines.size() : ended;
}

} // namespace

std::string_view nameOf(EventKind kind) {
    return kKindNames.at(static_cast<std::size_t>(kind));
}

std::string describe(const RunEvent& event) {
    switch (event.kind) {
    case EventKind::Rate: return fmt::format("peak learning rate {:g}", event.learningRate);
    case EventKind::Drop: return "dropped " + describeData(event);
    case EventKind::Restore: return "restored " + describeData(event);
    case EventKind::Edits: return "took the edits of " + event.origin;
    case EventKind::Branched: return "branched from " + event.origin;
    case EventKind::OutOfMemory: return "ran out of memory, and went on with smaller pieces or more recomputation";
    default: return std::string(nameOf(event.kind));
    }
}

std::vector<RowInterval> intervalsOf(std::vector<std::int64_t> rows) {
    std::ranges::sort(rows);
    std::vector<RowInterval> intervals;
    for (const std::int64_t row : rows) {
        if (intervals.empty() || row > intervals.back().last + 1) intervals.push_back({row, row});
        intervals.back().last = row;
    }
    return intervals;
}

Json toJson(const RunEvent& event) {
    Json line{{"kind", nameOf(event.kind)},
              {"stage", event.stage},
              {"stage_index", event.point.stage},
              {"step", event.point.step},
              {"time", event.unixSeconds}};
    if (event.kind == EventKind::Rate) line["lr"] = event.learningRate;
    for (const auto& [first, last] : event.rows) line["rows"].push_back(Json::array({first, last}));
    if (!event.datasets.empty()) line["datasets"] = event.datasets;
    if (!event.origin.empty()) line["origin"] = event.origin;
    if (!event.journal.empty()) line["journal"] = event.journal;
    return line;
}

RunEvent eventFromJson(const Json& line) {
    const auto* kind = std::ranges::find(kKindNames, line.at("kind").get<std::string>());
    if (kind == kKindNames.end()) fail("unknown kind of event {}", line.at("kind").dump());
    RunEvent event{.kind = static_cast<EventKind>(kind - kKindNames.begin()),
                   .point = {line.at("stage_index"), line.at("step")},
                   .stage = line.at("stage"),
                   .unixSeconds = line.at("time"),
                   .datasets = line.value("datasets", std::vector<std::string>()),
                   .origin = line.value("origin", ""),
                   .journal = line.value("journal", "")};
    if (event.kind == EventKind::Rate) event.learningRate = line.at("lr");
    for (const Json& ends : line.value("rows", Json::array())) event.rows.push_back({ends.at(0), ends.at(1)});
    return event;
}

std::vector<RunEvent> readEvents(const RunFolder& run) {
    return EventsTail(run).read();
}

void appendEvents(const RunFolder& run, std::span<const RunEvent> events) {
    std::string lines;
    for (const RunEvent& event : events) lines += jsonLine(toJson(event));
    const File file = File::openToAppend(run.eventsFile());
    const std::string before = readFile(run.eventsFile());
    const std::size_t whole = wholeBytesOf(before);
    if (whole > 0 && before[whole - 1] != '\n') lines.insert(0, "\n");
    std::filesystem::resize_file(run.eventsFile(), whole);
    try {
        file.write(lines);
        file.sync();
    } catch (const Error&) {
        std::filesystem::resize_file(run.eventsFile(), whole);
        throw;
    }
}

std::vector<RunEvent> EventsTail::read() {
    std::vector<RunEvent> events;
    if (!std::filesystem::exists(m_file)) return events;
    const File file = File::openToRead(m_file);
    std::string fresh = file.read(m_offset, std::max<std::uint64_t>(file.size(), m_offset) - m_offset);
    fresh.resize(wholeBytesOf(fresh));
    std::int64_t lineCount = m_lineCount;
    for (std::string_view rest = fresh; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        const std::int64_t number = lineCount + 1;
        if (line.size() < rest.size()) ++lineCount;
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.find_first_not_of(" \t\r") == std::string_view::npos) continue;
        try {
            events.push_back(eventFromJson(Json::parse(line)));
        } catch (const Json::exception& error) {
            fail("{}:{}: {}", m_file.string(), number, causeOf(error));
        } catch (const Error& error) {
            fail("{}:{}: {}", m_file.string(), number, error.what());
        }
    }
    m_offset += fresh.size();
    m_lineCount = lineCount;
    return events;
}

} // namespace tilewright
