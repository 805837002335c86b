#pragma once

#include "engine/base/job.h"

#include <filesystem>
#include <string>
#include <unordered_set>
#include <vector>

namespace tilewright {

struct Label {
    std::string origin; ///< its file, with its line or key there
    std::string folder; ///< where its name starts, such as "train/"
    std::string name;   ///< of its picture
    std::string json;   ///< plain text is a JSON string
    std::string fault;  ///< why it cannot be used
};

/// The looseStemOf() of each picture.
using PictureStems = std::unordered_set<std::string>;

/// The files below `folder`, relative to it and sorted. Hidden ones are left out.
[[nodiscard]] std::vector<std::string> filesBelow(const std::filesystem::path& folder, const Job& job);

/// Where the labels of a folder of pictures seem to lie: in its one table, or in the folder itself if that has label
/// files. Empty if it has neither.
[[nodiscard]] std::filesystem::path guessLabels(const std::filesystem::path& pictures, const Job& job);

/// From a folder of .json and .txt files or of metadata files, or from one file of any container. A record has no
/// name yet. Throws Error if there is no label.
[[nodiscard]] std::vector<Label> readLabels(const std::filesystem::path& path, const PictureStems& pictures,
                                            const Job& job);

/// The field that names the labels' pictures; empty if their own names do, or nothing does.
/// Throws Error if two fields could, and disagree.
[[nodiscard]] std::string findKey(const std::vector<Label>& labels, const PictureStems& pictures, const Job& job);

/// Throws Error if no label has that field.
void nameByKey(std::vector<Label>& labels, const std::string& key, const Job& job);

} // namespace tilewright
