#pragma once

#include "engine/data/rows/row_json.h"

#include <optional>

/// Fields are named by paths such as "meta.title", "choices.0", or "items.name" for the name of each item.
/// Whatever takes JSON text throws RowError if it is none.
namespace tilewright {

struct FieldValues {
    std::vector<const JsonNode*> values;
    bool isFromList = false; ///< the path leads through a list, and takes a value from each entry
};

/// No values if there is no such field. A path also leads into a string that holds JSON or Python text.
[[nodiscard]] FieldValues findField(const JsonNode& parent, std::string_view path, JsonTree& tree);

/// As textOf(), but null is empty, and values from a list make a JSON list.
[[nodiscard]] std::string textOf(const FieldValues& field, Keys keyOrder);

/// Such as `"id", "title" and "body"`, for a message.
[[nodiscard]] std::string listOfKeys(const JsonNode& object);

struct RowField {
    std::string path;
    std::string sample; ///< the start of its first value
    bool isList = false;
    bool isMedia = false; ///< it seems to name or hold pictures or videos
};

/// A record's fields and those inside them, each once, and 1,000 at most.
[[nodiscard]] std::vector<RowField> fieldsOf(std::string_view record);

/// Nothing if the field is absent or null.
[[nodiscard]] std::optional<std::string> fieldText(std::string_view json, std::string_view path);

} // namespace tilewright
