#include "engine/project/metrics.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

#include <simdjson.h>

#include <array>
#include <charconv>
#include <limits>

namespace tilewright {
namespace {

namespace ondemand = simdjson::ondemand;
using namespace std::string_view_literals;

constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view kValidationPrefix = "val_";

constexpr std::array kNumbers{std::pair{"loss"sv, &StepMetrics::loss}, std::pair{"lr"sv, &StepMetrics::learningRate},
                              std::pair{"grad_norm"sv, &StepMetrics::gradientNorm},
                              std::pair{"seconds"sv, &StepMetrics::seconds}};
constexpr std::array kOptionalNumbers{
    std::pair{"wait_seconds"sv, &StepMetrics::waitSeconds}, std::pair{"flops"sv, &StepMetrics::flops},
    std::pair{"peak_share"sv, &StepMetrics::peakShare}, std::pair{"val_loss"sv, &StepMetrics::validationLoss}};
constexpr std::array kSets{std::pair{"dataset_loss"sv, &StepMetrics::datasetLosses},
                           std::pair{"part_grad_norm"sv, &StepMetrics::partGradientNorms},
                           std::pair{"dataset_val_loss"sv, &StepMetrics::datasetValidationLosses}};
constexpr std::array kPreferenceFields{std::pair{"margin"sv, &PreferenceMetrics::margin},
                                       std::pair{"accuracy"sv, &PreferenceMetrics::accuracy},
                                       std::pair{"chosen_reward"sv, &PreferenceMetrics::chosenReward},
                                       std::pair{"rejected_reward"sv, &PreferenceMetrics::rejectedReward},
                                       std::pair{"preference_loss"sv, &PreferenceMetrics::preferenceLoss},
                                       std::pair{"quality_loss"sv, &PreferenceMetrics::qualityLoss},
                                       std::pair{"generation_loss"sv, &PreferenceMetrics::generationLoss},
                                       std::pair{"reward_shift"sv, &PreferenceMetrics::rewardShift}};

/// Null if the table has no such key.
template <class Table>
auto memberOf(const Table& table, std::string_view key) {
    for (const auto& [name, member] : table)
        if (name == key) return member;
    return typename Table::value_type::second_type{};
}

double numberOrNan(ondemand::value& value) {
    return value.type() == ondemand::json_type::null ? kNan : value.get_double().value();
}

/// To seven digits, which keeps a long run's file small and quick to read.
double shortened(double value) {
    const std::string text = fmt::format("{:.7g}", value);
    std::from_chars(text.data(), text.data() + text.size(), value);
    return value;
}

/// Skips a key that it does not know.
void readField(std::string_view key, ondemand::value value, StepMetrics& metrics) {
    if (const auto number = memberOf(kNumbers, key)) {
        metrics.*number = numberOrNan(value);
    } else if (key == "stage") {
        metrics.stage = std::string_view(value.get_string());
    } else if (key == "step") {
        metrics.step = value.get_int64();
    } else if (key == "tokens") {
        metrics.tokens = value.get_int64();
    } else if (key == "memory_bytes") {
        metrics.memoryBytes = value.get_int64().value();
    } else if (const auto optional = memberOf(kOptionalNumbers, key)) {
        metrics.*optional = numberOrNan(value);
    } else if (const auto set = memberOf(kSets, key)) {
        for (ondemand::field field : value.get_object()) {
            const std::string_view name = field.unescaped_key();
            (metrics.*set).emplace_back(name, numberOrNan(field.value()));
        }
    } else {
        const bool isOfValidation = key.starts_with(kValidationPrefix);
        const auto field = memberOf(kPreferenceFields, key.substr(isOfValidation ? kValidationPrefix.size() : 0));
        std::optional<PreferenceMetrics>& pairs = isOfValidation ? metrics.validationPreference : metrics.preference;
        if (field == nullptr) return;
        if (!pairs) pairs.emplace();
        (*pairs).*field = numberOrNan(value);
    }
}

/// `metrics` keeps its allocations from line to line.
void readLine(ondemand::parser& parser, simdjson::padded_string_view line, StepMetrics& metrics) {
    metrics.stage.clear();
    metrics.step = metrics.tokens = 0;
    for (const auto& [key, member] : kNumbers) metrics.*member = kNan;
    for (const auto& [key, member] : kOptionalNumbers) (metrics.*member).reset();
    for (const auto& [key, member] : kSets) (metrics.*member).clear();
    metrics.memoryBytes.reset();
    metrics.preference.reset();
    metrics.validationPreference.reset();
    try {
        ondemand::document document = parser.iterate(line);
        for (ondemand::field field : document.get_object()) {
            const std::string_view key = field.unescaped_key();
            readField(key, field.value(), metrics);
        }
    } catch (const simdjson::simdjson_error& error) {
        throw Error(error.what());
    }
    if (metrics.stage.empty() || metrics.step < 1) throw Error("the line names no stage and step");
}

} // namespace

void forEachFigure(const StepMetrics& metrics,
                   const std::function<void(std::string_view, std::string_view, double)>& visit) {
    for (const auto& [key, member] : kNumbers) visit(key, {}, metrics.*member);
    visit("tokens", {}, static_cast<double>(metrics.tokens));
    if (metrics.memoryBytes) visit("memory_bytes", {}, static_cast<double>(*metrics.memoryBytes));
    for (const auto& [key, member] : kOptionalNumbers)
        if (const std::optional<double> value = metrics.*member) visit(key, {}, *value);
    for (const auto& [key, member] : kSets)
        for (const auto& [name, value] : metrics.*member) visit(key, name, value);
    for (const auto& [key, member] : kPreferenceFields) {
        if (metrics.preference) visit(key, {}, (*metrics.preference).*member);
        if (metrics.validationPreference)
            visit(std::string(kValidationPrefix).append(key), {}, (*metrics.validationPreference).*member);
    }
}

std::string toJsonLine(const StepMetrics& metrics) {
    Json line{{"stage", metrics.stage}, {"step", metrics.step}};
    forEachFigure(metrics, [&](std::string_view key, std::string_view name, double value) {
        Json& slot = line[std::string(key)];
        if (memberOf(kSets, key) != nullptr)
            slot[std::string(name)] = shortened(value);
        else if (key == "wait_seconds" || key == "peak_share")
            slot = shortened(value);
        else if (key == "tokens" || key == "memory_bytes")
            slot = std::llround(value);
        else
            slot = value;
    });
    return jsonLine(line);
}

StepMetrics metricsOfLine(const std::string& line) {
    ondemand::parser parser;
    StepMetrics metrics;
    readLine(parser, simdjson::padded_string(line), metrics);
    return metrics;
}

MetricsTail::Update MetricsTail::read(std::size_t byteLimit) {
    Update update;
    update.hasMore = visit([&] { update.restarted = true; },
                           [&](const StepMetrics& metrics) { update.steps.push_back(metrics); }, byteLimit);
    return update;
}

bool MetricsTail::visit(const std::function<void()>& onRestart, const std::function<void(const StepMetrics&)>& onStep,
                        std::size_t byteLimit) {
    constexpr std::size_t kChunkBytes = 1 << 20; // and so the longest line
    if (!std::filesystem::exists(m_file)) return false;
    const File file = File::openToRead(m_file);
    // The size alone cannot tell: a resumed run may have grown past the old end since the last call.
    if (file.read(m_offset - m_lastLine.size(), m_lastLine.size()) != m_lastLine) {
        *this = MetricsTail(m_file);
        onRestart();
    }
    ondemand::parser parser;
    StepMetrics metrics;
    const std::uint64_t size = file.size();
    for (const std::uint64_t first = m_offset; m_offset < size;) {
        std::string chunk =
            file.read(m_offset, std::min<std::uint64_t>(kChunkBytes, size - m_offset) + simdjson::SIMDJSON_PADDING);
        const std::size_t filled = std::min(chunk.size(), kChunkBytes);
        chunk.resize(filled + simdjson::SIMDJSON_PADDING);
        std::size_t begin = 0;
        for (std::size_t end = 0; (end = chunk.find('\n', begin)) < filled; begin = end + 1) {
            if (chunk.find_first_not_of(" \t\r", begin) == end) {
                m_lastLine.append(chunk, begin, end + 1 - begin);
                m_offset += end + 1 - begin;
                ++m_lineCount;
                continue;
            }
            try {
                readLine(parser, simdjson::padded_string_view(&chunk[begin], end - begin, chunk.size() - begin),
                         metrics);
            } catch (const Error& error) {
                fail("{}:{}: {}", m_file.string(), m_lineCount + 1, error.what());
            }
            m_lastLine.assign(chunk, begin, end + 1 - begin);
            m_offset += m_lastLine.size();
            ++m_lineCount;
            onStep(metrics);
            if (m_offset - first >= byteLimit) return m_offset < size;
        }
        if (begin == 0 && filled == kChunkBytes) fail("{}:{}: the line is too long", m_file.string(), m_lineCount + 1);
        if (begin == 0) break;
    }
    return false;
}

} // namespace tilewright
