#include "app/window/guidance.h"

#include "app/window/document.h"
#include "app/window/jobs/job_panels.h"
#include "app/window/jobs/stopping_tab.h"
#include "app/window/remedies.h"
#include "app/window/workspace.h"
#include "engine/curate/proposals.h"
#include "engine/project/setting_list.h"
#include "engine/project/text_stages.h"
#include "widgets/curate/curate_page.h"
#include "widgets/mixture/recipe_panel.h"
#include "widgets/run/train_view.h"
#include "widgets/translation.h"
#include "widgets/use/next_step.h"

#include <QAction>

#include <array>

namespace tilewright {
namespace {

/// Nobody has chosen how to train, and the model is likely a released one: it has a hub name, or the stage is the one
/// that an import and a decoder alone begin with.
bool awaitsRecipe(const Project& project) {
    const auto isUntouched = [](const StageSpec& stage) { return stage.settings == Settings(); };
    if (project.stages.empty() || !std::ranges::all_of(project.stages, isUntouched)) return false;
    return hasDefaultStages(project) ? isHubName(project.settings[setting::kModel])
                                     : project.stages.size() == 1 && project.stages.front().name == "finetune";
}

void offerLora(Workspace& workspace, Document& document, TrainView& train) {
    auto* next = new NextStep;
    workspace.addBanner(next);
    const auto declined = std::make_shared<std::filesystem::path>();
    const auto decline = [next, declined, &document] {
        *declined = document.project().source;
        next->clear();
    };
    QObject::connect(next, &NextStep::dismissed, next, decline);
    QObject::connect(&train, &TrainView::trainRequested, next, decline);
    QObject::connect(&document, &Document::runOpened, next, decline);
    QObject::connect(&document, &Document::stateChanged, next, [next, declined, &document, &train] {
        const bool isReady = document.state() == Document::State::Ready;
        const bool awaits = awaitsRecipe(document.project()) && *declined != document.project().source;
        if (awaits && document.state() == Document::State::Loading) return next->setEnabled(false);
        if (!awaits || !isReady || train.showsRun()) return next->clear();
        next->setEnabled(true);
        next->offer(tr("LoRA adapts a released model to these rows with little memory. It is set up with a "
                       "held-out share and a length that fit them."),
                    tr("Set Up LoRA"), [&document, &train] {
                        document.edit(tr("set up LoRA"),
                                      withRecipe(*document.corpus(), std::array<std::string, 1>{"lora"}));
                        train.runActions().newRun->trigger();
                    });
    });
}

void addRecipe(Document& document, TrainView& train) {
    auto* recipe = new RecipePanel;
    train.addToNewRun(recipe);
    const auto follow = [recipe, &document] {
        recipe->setProject(document.project(),
                           document.state() == Document::State::Ready ? document.corpus() : nullptr);
    };
    QObject::connect(&document, &Document::projectChanged, recipe, follow);
    QObject::connect(&document, &Document::stateChanged, recipe, follow);
    QObject::connect(recipe, &RecipePanel::edited, &document, &Document::edit);
}

} // namespace

void addGuidance(Workspace& workspace, Document& document, JobPanels& jobs) {
    auto* train = qobject_cast<TrainView*>(jobs.trainPanel());
    auto* stopping = jobs.usePanel()->findChild<StoppingTab*>();
    auto* curate = workspace.findChild<CuratePage*>();
    offerLora(workspace, document, *train);
    addRecipe(document, *train);
    QObject::connect(curate, &CuratePage::mixtureRequested, &workspace,
                     [&workspace] { workspace.showPage(Workspace::Page::Mixture); });
    QObject::connect(stopping, &StoppingTab::edited, &document, &Document::edit);
    QObject::connect(stopping, &StoppingTab::newRunRequested, train->runActions().newRun, &QAction::trigger);
    QObject::connect(stopping, &StoppingTab::mappingRequested, &workspace, [&workspace, &document](int dataset) {
        offerRemedy(ProblemPanel::Remedy::MapFields, {dataset}, document, workspace.window());
    });
    QObject::connect(stopping, &StoppingTab::filterRequested, curate, [&workspace, curate](const QString& filter) {
        workspace.showPage(Workspace::Page::Curate);
        curate->setFilter(filter);
    });
}

} // namespace tilewright
