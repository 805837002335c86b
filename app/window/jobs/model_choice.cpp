#include "app/window/jobs/model_choice.h"

#include "app/window/jobs/engine_protocol.h"
#include "engine/project/run_folder.h"
#include "engine/project/setting_list.h"
#include "widgets/plain_text.h"

#include <ranges>

namespace tilewright {
namespace fs = std::filesystem;

QStringList ModelChoice::arguments() const {
    // Unlike this option, --set contacts no host, whatever a project names as its model.
    if (isOnHost) return {option("model", toQString(settings[setting::kModel]))};
    QStringList arguments;
    for (const SettingSpec& spec : allSettings())
        if (settings.has(spec.key))
            arguments << option("set", toQString(spec.key) + u'=' + toQString(toText(settings.value(spec.key))));
    return arguments;
}

ModelChoice choiceOfFolder(const fs::path& folder) {
    ModelChoice choice{.key = pathText(folder), .name = pathText(folder.filename())};
    choice.settings.set(setting::kModel.key, folder.string());
    return choice;
}

std::vector<ModelChoice> choicesOfRun(const fs::path& run) {
    const RunFolder folder{run};
    std::vector<ModelChoice> choices;
    const auto add = [&](const fs::path& model, const QString& name) {
        choices.push_back(choiceOfFolder(model)); // it brings the settings that the run trained with
        choices.back().name = name.arg(pathText(run.filename()), pathText(model.filename()));
        choices.back().run = run;
    };
    const std::vector<fs::path> saved = folder.savedCheckpoints();
    if (saved.empty()) return {};
    std::vector<fs::path> bases;
    for (const fs::path& checkpoint : std::views::reverse(saved)) {
        add(checkpoint,
            choices.empty() ? ModelBox::tr("Trained: %1, checkpoint %2") : ModelBox::tr("Earlier: %1, checkpoint %2"));
        const fs::path base = folder.baseModelOf(RunFolder::stageOf(checkpoint));
        choices.back().untuned = pathText(base);
        if (bases.empty() || bases.back() != base) bases.push_back(base);
    }
    choices.front().key = keyOfNewest(run);
    for (const fs::path& base : bases)
        add(base, base == bases.front() ? ModelBox::tr("Untuned: the %2 of %1")
                                        : ModelBox::tr("Untuned, with an earlier decoder: the %2 of %1"));
    return choices;
}

QString keyOfNewest(const fs::path& run) {
    return pathText(run);
}

ModelBox::ModelBox(const QString& accessibleName) {
    setAccessibleName(accessibleName);
    setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
}

void ModelBox::setChoices(std::vector<ModelChoice> choices) {
    if (choices == m_choices) return;
    const QString key = choice().key;
    const QSignalBlocker quiet(this);
    clear();
    m_choices = std::move(choices);
    for (const ModelChoice& each : m_choices) addItem(each.name, each.key);
    choose(key);
}

void ModelBox::choose(const QString& key) {
    const QSignalBlocker quiet(this);
    setCurrentIndex(std::max(0, findData(key)));
}

ModelChoice ModelBox::choice() const {
    return currentIndex() < 0 ? ModelChoice() : m_choices[currentIndex()];
}

} // namespace tilewright
