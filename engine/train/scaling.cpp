#include "engine/train/scaling.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/project/setting_list.h"
#include "engine/project/stage.h"
#include "engine/project/tuning_settings.h"

#include <unistd.h>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

/// With the tile limits and system text of the first leg. Its template holds only if the user chose it.
Project projectFor(const Corpus& first, const fs::path& model) {
    Project project = first.project();
    project.settings = first.settings();
    if (!first.project().settings.has(setting::kTemplate.key)) project.settings.unset(setting::kTemplate.key);
    project.settings.unset(setting::kAdapter.key);
    project.settings.set(setting::kMaxTiles.key, first.settings()[setting::kMaxTiles]);
    project.settings.set(setting::kModel.key, model.string());
    return project;
}

void requireScalable(const Preparation& first, int stage) {
    const std::vector<StageSpec>& stages = first.corpus->project().stages;
    if (!first.base.config.encoder) fail("the model is a decoder alone, with no encoder to keep");
    for (const StageSpec& earlier : std::span(stages).first(stage))
        if (earlier.settings[setting::kNewDecoder] == stages[stage].settings[setting::kNewDecoder])
            fail("stage {} puts in the same one; name it in the first of its stages only", earlier.name);
    for (const StageSpec& later : std::span(stages).subspan(stage)) {
        if (&later != &stages[stage] && !later.settings[setting::kNewDecoder].empty()) break;
        if (stageSettings(later)[setting::kTrainProjector]) return;
    }
    fail("it comes with a random projector, which no stage trains; begin with stage 1, or set train_projector");
}

} // namespace

Preparation prepareScaledLeg(const Preparation& first, int stage, const std::optional<RunFolder>& resumed,
                             const TrainingObserver& observer) {
    const Corpus& corpus = *first.corpus;
    const Job& job = observer.job;
    if (resumed) {
        const fs::path folder = resumed->scaledModel(stage);
        return openLeg(projectFor(corpus, folder), first.device, openStoredModel(readModelProfile({folder})), observer,
                       resumed, &first);
    }

    const StageSpec& spec = corpus.project().stages[stage];
    try {
        requireScalable(first, stage);
        const StagedFolder scratch(fs::temp_directory_path() / fmt::format("tilewright-decoder-{}", getpid()));
        const Project project = projectFor(corpus, scratch.path());
        const Assembly assembly{.encoder = corpus.model().location,
                                .decoder =
                                    locateModel(spec.settings[setting::kNewDecoder], ModelFiles::WithWeights, job),
                                .seed = static_cast<std::uint64_t>(corpus.settings()[setting::kSeed]) + stage + 1,
                                .settings = project.settings};
        Assembly trial = assembly;
        trial.withWeights = false;
        Preparation leg =
            openLeg(project, first.device, *assembleModel(trial, scratch.path(), job).model, observer, {}, &first);
        leg.base.weights.clear();
        leg.assembly = assembly;
        const RowRange all{0, corpus.rowCount()};
        if (!first.heldOut().empty() && !std::ranges::includes(corpus.usableRows(all), leg.corpus->usableRows(all)))
            fail("with its tokenizer other rows are usable, which the held-out share was not kept apart from; give "
                 "--val a file");
        return leg;
    } catch (const Error& error) {
        fail("stage {}'s decoder: {}", spec.name, error.what());
    }
}

} // namespace tilewright
