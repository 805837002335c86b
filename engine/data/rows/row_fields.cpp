#include "engine/data/rows/row_fields.h"

#include "engine/base/number.h"
#include "engine/data/problem.h"
#include "engine/data/rows/media_fields.h"

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::size_t kMostListedFields = 1000;
constexpr int kMostNamedKeys = 12;

void collect(const JsonNode& node, std::string_view path, JsonTree& tree, FieldValues& found) {
    const JsonNode& parent = tree.unfolded(node);
    const auto enter = [&](const JsonNode& member, std::size_t nameBytes) {
        if (nameBytes == path.size())
            found.values.push_back(&member);
        else
            collect(member, path.substr(nameBytes + 1), tree, found);
    };
    if (parent.isObject()) {
        // A key may hold dots itself, so the longest that fits is taken.
        const JsonNode* best = nullptr;
        for (const JsonNode& member : parent) {
            const bool fits = path == member.key || (path.starts_with(member.key) && path[member.key.size()] == '.');
            if (fits && (best == nullptr || member.key.size() > best->key.size())) best = &member;
        }
        if (best != nullptr) enter(*best, best->key.size());
    } else if (parent.isList()) {
        const std::string_view name = path.substr(0, path.find('.'));
        if (const auto index = parseNumber<std::int32_t>(name).value_or(-1); index >= 0) {
            const auto item = std::ranges::next(parent.begin(), index, parent.end());
            if (item != parent.end()) enter(*item, name.size());
            return;
        }
        found.isFromList = true;
        for (const JsonNode& item : parent)
            if (item.isNested()) collect(item, path, tree, found);
    }
}

void addFields(const JsonNode& parent, const std::string& prefix, JsonTree& tree, std::vector<RowField>& fields) {
    for (const JsonNode& member : parent) {
        if (fields.size() == kMostListedFields) return;
        if (parent.isList()) {
            addFields(member, prefix, tree, fields);
            continue;
        }
        const JsonNode& value = tree.unfolded(member);
        const std::string path = prefix + std::string(member.key);
        const bool isMedia = mediaKindOf(value).has_value();
        if (std::ranges::count(fields, path, &RowField::path) == 0)
            fields.push_back({path, excerpt(textOf(member)), value.isList(), isMedia});
        if (!isMedia) addFields(value, path + '.', tree, fields);
    }
}

} // namespace

FieldValues findField(const JsonNode& parent, std::string_view path, JsonTree& tree) {
    FieldValues found;
    collect(parent, path, tree, found);
    return found;
}

std::string textOf(const FieldValues& field, Keys keyOrder) {
    if (field.values.empty()) return {};
    if (!field.isFromList) return field.values.front()->isNull() ? "" : textOf(*field.values.front(), keyOrder);
    std::string list;
    for (const JsonNode* value : field.values) list += (list.empty() ? "[" : ", ") + canonicalJson(*value, keyOrder);
    return list + ']';
}

std::string listOfKeys(const JsonNode& object) {
    std::string list;
    for (int count = 0; const JsonNode& member : object) {
        if (++count > kMostNamedKeys) return list + " and more";
        if (count > 1) list += member.end() == object.end() ? " and " : ", ";
        list += fmt::format("\"{}\"", excerpt(member.key, 40));
    }
    return list.empty() ? "none" : list;
}

std::vector<RowField> fieldsOf(std::string_view record) {
    JsonTree tree(record);
    std::vector<RowField> fields;
    addFields(tree.root(), "", tree, fields);
    return fields;
}

std::optional<std::string> fieldText(std::string_view json, std::string_view path) {
    JsonTree tree(json);
    const FieldValues field = findField(tree.root(), path, tree);
    if (std::ranges::all_of(field.values, &JsonNode::isNull)) return std::nullopt;
    return textOf(field, {});
}

} // namespace tilewright
