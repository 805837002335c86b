#include "engine/import/answers.h"

#include "engine/data/problem.h"
#include "engine/data/rows/field_template.h"
#include "engine/data/rows/row_fields.h"
#include "engine/data/sources/table_source.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace tilewright {
namespace {

class FieldCounter {
public:
    std::vector<LabelField> fields;

    void add(const JsonNode& node, int parent, std::int64_t label) {
        for (const JsonNode& member : node) {
            const std::optional<int> field = node.isList() ? parent : count(member, parent, label);
            if (field) add(member, *field, label);
        }
    }

private:
    std::optional<int> count(const JsonNode& member, int parent, std::int64_t label) {
        const std::string path = (parent < 0 ? "" : fields[parent].path + '.') + std::string(member.key);
        if (!m_positions.contains(path)) {
            if (fields.size() == kMostLabelFields) return std::nullopt;
            m_positions[path] = static_cast<int>(fields.size());
            fields.push_back({.path = path, .key = std::string(member.key), .parent = parent});
            m_lastLabels.push_back(-1);
        }
        const int position = m_positions[path];
        LabelField& field = fields[position];
        if (std::exchange(m_lastLabels[position], label) != label) ++field.labels;
        if (field.sample.empty() && member.isFilled()) field.sample = excerpt(textOf(member));
        field.isList = field.isList || member.isList();
        return position;
    }

    std::unordered_map<std::string, int> m_positions;
    std::vector<std::int64_t> m_lastLabels;
};

void requireField(std::span<const LabelField> fields, const std::string& path) {
    if (std::ranges::count(fields, path, &LabelField::path) > 0) return;
    if (fields.empty()) fail(R"(the labels are plain text, and have no field "{}")", path);
    const auto paths = fields | std::views::transform(&LabelField::path);
    fail(R"(no label has the field "{}"; they have {})", path, excerpt(fmt::to_string(fmt::join(paths, ", ")), 600));
}

/// Throws Error for an unnamed column that holds anything else, since no key in an answer would fit it.
bool isRowNumber(const LabelField& field) {
    if (field.path != kIndexColumn) return false;
    if (field.sample.find_first_not_of("0123456789") != std::string::npos)
        fail(R"(the labels' first column has values, such as "{}", and no name; name it, or choose the fields)",
             field.sample);
    return true;
}

/// An empty list says something: that there is nothing to find.
bool saysSomething(const JsonNode& value) {
    return value.isObject() ? std::ranges::any_of(value, saysSomething) : value.isList() || value.isFilled();
}

} // namespace

std::vector<LabelField> fieldsOfLabels(const Join& join, const Job& job) {
    FieldCounter counter;
    for (std::int64_t done = 0; const LabelledPicture& pair : join.pairs) {
        job.report("Listing the labels' fields", ++done, std::ssize(join.pairs));
        counter.add(JsonTree(pair.label.json).root(), -1, done);
    }
    return std::move(counter.fields);
}

std::vector<std::string> commaSeparated(std::string_view text) {
    return splitAt(text, ',');
}

AnswerMaker::AnswerMaker(const Join& join, std::span<const LabelField> fields, AnswerChoice choice)
    : m_within(std::move(choice.fields)), m_keyOrder(std::move(choice.keyOrder)) {
    for (const std::string& path : m_within) requireField(fields, path);
    if (m_within.empty() && !join.sources.key.empty() && !fields.empty()) {
        for (const LabelField& field : fields)
            if (field.parent < 0 && field.path != join.sources.key && !isRowNumber(field))
                m_within.push_back(field.path);
        if (m_within.empty()) fail(R"(the labels have no field but "{}", which names the picture)", join.sources.key);
    }
    const bool isListed = std::ranges::any_of(join.pairs, [](const auto& pair) { return pair.label.json[0] == '['; });
    if (m_within.empty() || isListed) return;

    // The trunk ends at a field that is a list in any label, so that all answers have one shape.
    int trunk = -1;
    for (int position = 0; position < std::ssize(fields) && (trunk < 0 || !fields[trunk].isList); ++position) {
        const std::string& path = fields[position].path;
        const auto isInside = [&path](const std::string& chosen) { return (chosen + '.').starts_with(path + '.'); };
        if (fields[position].parent == trunk && std::ranges::all_of(m_within, isInside)) trunk = position;
    }
    if (trunk < 0) return;
    m_trunk = fields[trunk].path;
    if (std::ranges::count(m_within, m_trunk) > 0) m_within.clear();
    for (std::string& path : m_within) path.erase(0, m_trunk.size() + 1);
}

std::string AnswerMaker::answerOf(const Label& label) const {
    JsonTree tree(label.json);
    const JsonNode* part = &tree.root();
    if (!m_trunk.empty()) {
        const FieldValues found = findField(*part, m_trunk, tree);
        if (found.values.empty()) return {};
        part = found.values.front();
    }
    if (!part->isNested()) return part->isNull() ? std::string() : textOf(*part);
    const std::string answer = canonicalJson(*part, m_keyOrder, m_within);
    return saysSomething(JsonTree(answer).root()) ? answer : std::string();
}

} // namespace tilewright
