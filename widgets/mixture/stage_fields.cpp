#include "widgets/mixture/stage_fields.h"

#include "engine/base/error.h"
#include "engine/project/setting_paths.h"
#include "engine/project/stage.h"
#include "widgets/plain_text.h"
#include "widgets/settings/setting_field.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QLabel>

#include <array>

namespace tilewright {

StageFields::StageFields(std::initializer_list<std::string_view> keys) {
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    for (const std::string_view key : keys) {
        auto* field = m_fields.emplace_back(new SettingField(specOf(key)));
        row->addWidget(field->label());
        row->addWidget(field, 1);
        connect(field, &SettingField::entered, this,
                [this, field](const QString& text) { change(field->spec(), text); });
        connect(field, &SettingField::resetRequested, this, [this, field] { change(field->spec(), std::nullopt); });
    }
}

void StageFields::setProject(Project project, int stage) {
    m_project = std::move(project);
    m_stage = stage;
    showValues();
}

void StageFields::change(const SettingSpec& spec, const std::optional<QString>& text) {
    if (m_stage < 0) return;
    Project project = m_project;
    Settings& settings = spec.scope == SettingScope::Stage ? project.stages[m_stage].settings : project.settings;
    try {
        settings.unset(spec.key);
        if (text && !text->isEmpty()) settings.setFromText(spec.key, text->toStdString());
        settings = withAbsolutePaths(settings, std::array{folderOf(project.source)});
        Q_EMIT edited(tr("Set %1").arg(engineText(spec.label)), project);
    } catch (const Error& error) {
        showValues();
        Q_EMIT refused(toQString(error.what()));
    }
}

void StageFields::showValues() {
    const StageSpec* stage = m_stage < 0 ? nullptr : &m_project.stages[m_stage];
    const Settings withPreset = stage != nullptr ? stageSettings(*stage) : Settings();
    for (SettingField* field : m_fields) {
        const std::string_view key = field->spec().key;
        if (field->spec().scope == SettingScope::Stage)
            field->setValue(withPreset.value(key), stage == nullptr || !stage->settings.has(key));
        else
            field->setValue(m_project.settings.value(key), !m_project.settings.has(key));
    }
}

} // namespace tilewright
