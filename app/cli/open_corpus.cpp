#include "app/cli/open_corpus.h"

#include "app/cli/terminal.h"
#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/project/setting_list.h"

#include <fmt/core.h>

namespace tilewright {
namespace fs = std::filesystem;

std::shared_ptr<const Corpus> openCorpus(const Arguments& arguments, MediaCheck check) {
    return openCorpus(arguments, check, arguments.job());
}

std::shared_ptr<const Corpus> openCorpus(const Arguments& arguments, MediaCheck check, const Job& job) {
    return openCorpus(arguments.project(), check, job);
}

std::shared_ptr<const Corpus> openCorpus(const Project& project, MediaCheck check, const Job& job) {
    std::shared_ptr<const Corpus> corpus = Corpus::open(project, check, job);
    for (const std::string& warning : corpus->warnings()) printNote(warning);
    return corpus;
}

void noteExcludedRows(const Corpus& corpus) {
    const CorpusTotals totals = corpus.totals({0, corpus.rowCount()});
    if (totals.excluded > 0)
        printNote(fmt::format("Excluded rows: {} of {}. `tilewright check` says why.", totals.excluded, totals.rows));
}

void requireReplaceable(const fs::path& output, bool (*isOwnLine)(const Json&), const Project& project) {
    constexpr std::size_t kEnoughToTell = 1 << 24;
    std::error_code absent;
    if (!fs::is_regular_file(output, absent)) return;
    const auto isOutput = [&](const std::string& source) { return fs::equivalent(output, source, absent); };
    bool isSource = isOutput(project.settings[setting::kValidation]);
    for (const DatasetSpec& dataset : project.datasets) isSource |= isOutput(dataset.settings[setting::kAnnotation]);
    const std::string start = File::openToRead(output).read(0, kEnoughToTell);
    if (isSource || (!start.empty() &&
                     !isOwnLine(Json::parse(start.substr(0, start.find('\n')), nullptr, /*allow_exceptions=*/false))))
        fail("{}: already exists and {}; choose another name", output.string(),
             isSource ? "is one of the data's own files" : "holds something else than this command writes");
}

} // namespace tilewright
