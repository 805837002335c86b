#include "engine/import/import.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/project/setting_list.h"
#include "engine/text/conversation.h"
#include "engine/text/unicode.h"

#include <algorithm>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

std::string rowOf(const std::string& picture, const std::string& question, const std::string& answer) {
    Json turns = Json::array({{{"from", "human"}, {"value", question}}});
    if (!answer.empty()) turns.push_back({{"from", "gpt"}, {"value", answer}});
    return jsonLine({{"id", picture}, {"image", picture}, {"conversations", std::move(turns)}});
}

void writeProject(const fs::path& file, const fs::path& rowsFile, std::string_view rows, const fs::path& root,
                  const ImportTarget& target) {
    writeFile(rowsFile, rows);
    Project project = openProject(rowsFile);
    DatasetSpec& dataset = project.datasets.at(0);
    if (root.has_filename()) dataset.name = root.filename();
    dataset.settings.set(setting::kRoot.key, root.string());
    project.stages = {{.name = "finetune"}};
    saveProject(target.adjust ? target.adjust(project) : project, file);
}

[[noreturn]] void failWithoutRows(const Join& join, const std::vector<Leftover>& leftovers) {
    std::string examples;
    for (auto each = leftovers.begin(); each != leftovers.end(); ++each)
        if (each == leftovers.begin() || each->kind != std::prev(each)->kind) examples += "; " + describe(*each);
    fail("no picture in {} has a usable label in {}{}", join.sources.pictures.string(), join.sources.labels.string(),
         examples);
}

} // namespace

Json toJson(const Leftover& leftover) {
    return {{"code", nameOf(leftover.kind)},
            {"pictures", leftover.pictures},
            {"labels", leftover.labels},
            {"cause", leftover.cause}};
}

std::string questionOf(std::string_view prompt) {
    requireUtf8(prompt);
    const std::size_t first = prompt.find(kImagePlaceholder);
    if (first != prompt.rfind(kImagePlaceholder))
        fail("the prompt has {} more than once, and a row has one picture", kImagePlaceholder);
    if (first != std::string_view::npos) return std::string(prompt);
    return fmt::format("{}{}{}", kImagePlaceholder, prompt.empty() ? "" : "\n", prompt);
}

ImportReport writeImport(const Join& join, const AnswerMaker& answers, const ImportTarget& target, const Job& job) {
    const std::string question = questionOf(target.prompt);
    const fs::path& folder = target.folder;
    ImportReport report{.leftovers = join.leftovers, .project = folder / "project.json"};
    std::string rows;
    for (std::int64_t done = 0; const auto& [picture, label] : join.pairs) {
        job.report("Writing the rows", ++done, std::ssize(join.pairs));
        if (const std::string answer = answers.answerOf(label); answer.empty()) {
            const Leftover empty{LeftoverKind::EmptyLabel, {picture}, {label.origin}, "the answer would be empty"};
            report.leftovers.push_back(empty);
        } else {
            rows += rowOf(picture, question, answer);
            ++report.rows;
        }
    }
    std::ranges::stable_sort(report.leftovers, {}, &Leftover::kind);
    if (report.rows == 0) failWithoutRows(join, report.leftovers);

    std::string questions;
    std::string list;
    for (const Leftover& leftover : report.leftovers) {
        list += jsonLine(toJson(leftover));
        if (leftover.kind != LeftoverKind::NoLabel && leftover.kind != LeftoverKind::EmptyLabel) continue;
        questions += rowOf(leftover.pictures.front(), question, {});
        ++report.unlabelled;
    }
    StagedFolder staged(folder);
    const fs::path out = fs::absolute(staged.path()).lexically_normal();
    writeProject(out / report.project.filename(), out / "rows.jsonl", rows, join.sources.pictures, target);
    if (!questions.empty()) {
        report.unlabelledProject = folder / "unlabelled.json";
        writeProject(out / report.unlabelledProject.filename(), out / "unlabelled.jsonl", questions,
                     join.sources.pictures, target);
    }
    if (!list.empty()) {
        report.leftoverList = folder / "unmatched.jsonl";
        writeFile(out / report.leftoverList.filename(), list);
    }
    staged.commit();
    return report;
}

} // namespace tilewright
