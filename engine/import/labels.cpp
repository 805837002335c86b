#include "engine/import/labels.h"

#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/mapped_file.h"
#include "engine/base/parallel.h"
#include "engine/data/ascii.h"
#include "engine/data/rows/row_json.h"
#include "engine/data/sources/json_source.h"
#include "engine/import/name_match.h"
#include "engine/text/unicode.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::string_view kTask = "Reading the labels";

/// Plain text such as "[1]" is left alone.
std::string unfoldedJson(const JsonNode& node, JsonTree& tree) {
    const JsonNode& inside = tree.unfolded(node);
    return spacedJson(inside.isObject() || std::ranges::any_of(inside, &JsonNode::isNested) ? inside : node);
}

/// With the JSON that its cells hold as text taken out of their quotes.
std::string recordJson(const JsonNode& record, JsonTree& tree) {
    if (!record.isObject()) return unfoldedJson(record, tree);
    std::string json = "{";
    for (const JsonNode& cell : record)
        json += fmt::format("{}{}: {}", json.size() > 1 ? ", " : "", Json(cell.key).dump(), unfoldedJson(cell, tree));
    return json + '}';
}

/// One bad label never affects another.
void fill(Label& label, const std::function<std::string()>& read) {
    try {
        label.json = read();
    } catch (const Error& error) {
        label.fault = error.what();
    }
}

std::string readLabelFile(const fs::path& file) {
    const File opened = File::openToRead(file);
    if (opened.size() > kMaxRecordBytes) fail("a label may take {} MiB at most", kMaxRecordBytes >> 20U);
    const std::string bytes = opened.read(0, opened.size());
    std::string text(withoutBlanks(withoutByteOrderMark(bytes)));
    requireUtf8(text);
    const bool mustBeJson = hasExtension(file.native(), {".json"}) && !text.empty();
    if (mustBeJson || text.starts_with('{') || text.starts_with('[')) {
        try {
            JsonTree tree(text);
            return unfoldedJson(tree.root(), tree);
        } catch (const RowError&) {
            if (mustBeJson || text.substr(0, text.find(':')).ends_with('"')) throw; // it begins as an object does
        }
    }
    std::erase(text, '\r');
    return Json(text).dump();
}

/// An object keyed by name, or one that wraps a list of records. False for any other file.
bool readWholeObject(const fs::path& file, const Label& common, const PictureStems& pictures,
                     std::vector<Label>& labels) {
    const MappedFile mapped(file);
    const std::string_view text = withoutRemarks(mapped.text());
    if (!text.starts_with('{')) return false;
    std::optional<JsonTree> tree;
    try {
        tree.emplace(text);
    } catch (const RowError& error) {
        if (error.problem().code == ProblemCode::OversizedRow)
            fail("{}: {}; a list of records may be of any length", file.string(), error.what());
        return false;
    }
    const JsonNode& root = tree->root();
    const auto isPicture = [&](std::string_view name) { return pictures.contains(looseStemOf(name)); };
    const auto isTable = [](const JsonNode& node) {
        return node.isList() && node.isFilled() && (*node.begin()).isObject();
    };
    const bool isKeyed =
        std::ranges::any_of(root, isPicture, &JsonNode::key) || std::ranges::all_of(root, &JsonNode::isObject);
    if (!isKeyed &&
        (std::ranges::any_of(root, isPicture, &JsonNode::token) || std::ranges::count_if(root, isTable) != 1))
        return false;
    for (int entry = 0; const JsonNode& record : isKeyed ? root : *std::ranges::find_if(root, isTable)) {
        Label& label = labels.emplace_back(common);
        label.origin += fmt::format(", entry {}", ++entry);
        label.name = record.key;
        fill(label, [&] { return recordJson(record, *tree); });
    }
    return true;
}

void readTable(const fs::path& file, const Label& common, const PictureStems& pictures, const Job& job,
               std::vector<Label>& labels) {
    if (readWholeObject(file, common, pictures, labels)) return;
    readBatches(*openSource(file), 1, job, kTask, [&](std::int64_t, const RecordBatch& batch) {
        batch.forEach([&](const Record& record) {
            Label& label = labels.emplace_back(common);
            label.origin += fmt::format(":{}", record.line);
            fill(label, [&] {
                if (record.fault) throw RowError(*record.fault);
                JsonTree tree(record.text);
                return recordJson(tree.root(), tree);
            });
        });
    });
}

std::vector<Label> readFolder(const fs::path& folder, const PictureStems& pictures, const Job& job) {
    const std::string home = folder.filename().string() + '/';
    std::vector<std::string> files = filesBelow(folder, job);
    std::vector<Label> labels;
    for (const fs::path file : files)
        if (file.stem() == "metadata" && hasExtension(file.native(), {".jsonl", ".csv", ".parquet"}))
            readTable(folder / file, {.origin = file, .folder = home + file.parent_path().string() + '/'}, pictures,
                      job, labels);
    if (!labels.empty()) return labels;

    std::erase_if(files, [](const std::string& file) { return !hasExtension(file, {".json", ".txt"}); });
    if (files.empty())
        fail("{}: the folder has no .json or .txt file; if one file holds the labels, name that", folder.string());
    labels.resize(files.size());
    std::atomic<std::int64_t> done = 0;
    parallelFor(std::ssize(files), 0, [&](std::int64_t number) {
        const std::string& file = files[number];
        labels[number] = {.origin = file, .folder = home, .name = file.substr(0, file.rfind('.'))};
        fill(labels[number], [&] { return readLabelFile(folder / file); });
        job.report(kTask, ++done, std::ssize(files));
    });
    return labels;
}

} // namespace

std::vector<std::string> filesBelow(const fs::path& folder, const Job& job) {
    std::vector<std::string> files;
    std::set<fs::path> linked{fs::canonical(folder)};
    const std::size_t start = (folder / "").native().size();
    for (fs::recursive_directory_iterator entry(folder, fs::directory_options::follow_directory_symlink), end;
         entry != end; ++entry) {
        job.report("Listing the files", std::ssize(files), 0);
        const bool isHidden = entry->path().filename().native().starts_with('.');
        std::error_code brokenLink;
        if (!entry->is_directory(brokenLink)) {
            if (!isHidden) files.push_back(entry->path().native().substr(start));
        } else if (isHidden || (entry->is_symlink() && !linked.insert(fs::canonical(*entry)).second)) {
            entry.disable_recursion_pending();
        }
    }
    std::ranges::sort(files);
    return files;
}

fs::path guessLabels(const fs::path& pictures, const Job& job) {
    std::vector<std::string> tables;
    std::vector<std::string> single; // a label each, unless one holds them all
    for (const std::string& file : filesBelow(pictures, job)) {
        if (hasExtension(file, {".jsonl", ".csv", ".tsv", ".parquet"})) tables.push_back(file);
        if (hasExtension(file, {".json", ".txt"})) single.push_back(file);
    }
    if (single.size() > 2) return pictures; // two may be a README and a licence
    std::ranges::copy_if(single, std::back_inserter(tables),
                         [](const std::string& file) { return hasExtension(file, {".json"}); });
    return tables.size() == 1 ? pictures / tables.front() : fs::path();
}

std::vector<Label> readLabels(const fs::path& path, const PictureStems& pictures, const Job& job) {
    if (fs::is_directory(path)) return readFolder(path, pictures, job);
    std::vector<Label> labels;
    readTable(path, {.origin = path.filename(), .folder = path.parent_path().filename().string() + '/'}, pictures, job,
              labels);
    if (labels.empty()) fail("{}: the file has no labels", path.string());
    return labels;
}

} // namespace tilewright
