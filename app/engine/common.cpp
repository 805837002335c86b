#include "app/engine/common.h"

#include "app/cli/open_corpus.h"
#include "app/cli/print_line.h"
#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/json.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"

namespace tilewright {

std::int64_t mostNewTokens(const Arguments& arguments) {
    return arguments.integer(kMostNewTokens.name, 1).value_or(1024);
}

void printResult(const Arguments& arguments, const Json& forPrograms, std::string_view forPeople) {
    printLine(arguments, forPrograms, forPeople, LineBreaks::Keep);
    std::fflush(stdout);
}

Project projectToRun(const Arguments& arguments) {
    Project project = arguments.project();
    if (const RunFolder run{arguments.text("DATA")}; run.exists() && !arguments.overrides().has(setting::kModel.key))
        project.settings.set(setting::kModel.key, std::filesystem::absolute(run.path).string());
    return project;
}

std::shared_ptr<const Corpus> openCorpusToRun(const Project& project, const Job& job) {
    std::ignore = locateChosenModel(project.settings, ModelFiles::WithWeights, job);
    return openCorpus(project, MediaCheck::Pixels, job);
}

void noteFate(const Finding& finding) {
    // The user knows of their own edits, which may be millions.
    if (finding.code == nameOf(ProblemCode::Dropped) || finding.code == nameOf(ProblemCode::Edited)) return;
    if (finding.fate != RowFate::Used) printNote(fmt::format("{} ({})", describe(finding), nameOf(finding.fate)));
}

} // namespace tilewright
