#pragma once

#include <QWidget>

#include "engine/project/project.h"

#include <optional>

namespace tilewright {

class SettingField;

/// A line of editors for a few settings of the project and of one of its stages.
class StageFields : public QWidget {
    Q_OBJECT
public:
    explicit StageFields(std::initializer_list<std::string_view> keys);

    /// A `stage` of -1 stands for none, and nothing can be changed then.
    void setProject(Project project, int stage);

Q_SIGNALS:
    void edited(const QString& description, const tilewright::Project& project);
    void refused(const QString& why);

private:
    void change(const SettingSpec& spec, const std::optional<QString>& text);
    void showValues();

    Project m_project;
    int m_stage = -1;
    std::vector<SettingField*> m_fields;
};

} // namespace tilewright
