#pragma once

#include "engine/project/settings.h"

#include <QWidget>

#include <optional>

class QGridLayout;
class QLabel;
class QLineEdit;
class QToolButton;

namespace tilewright {

class MessageStack;
class SettingField;

/// The values of the project, a dataset or a stage.
struct SettingLayers {
    SettingScope scope = SettingScope::Project;
    Settings own;
    Settings inherited; ///< from the checkpoint or the stage's preset
    Settings inEffect;
};

/// The fields of one scope in groups, under a search. A value that differs from the inherited one has that below it.
class SettingForm : public QWidget {
    Q_OBJECT
public:
    /// `stageData` leads a stage's fields, and `templateButton` stands beside the chat template.
    SettingForm(QWidget* stageData, QWidget* templateButton);

    void present(SettingLayers layers);
    void startSearch();

Q_SIGNALS:
    /// Without text, the value is taken back.
    void entered(const tilewright::SettingSpec& spec, const std::optional<QString>& text);
    void focused(const tilewright::SettingSpec& spec);
    /// The search has its matches there.
    void scopeRequested(tilewright::SettingScope scope);

private:
    struct Line {
        SettingField* field;
        QLabel* heading; ///< of its group
        QLabel* note;
    };

    void addAcross(QWidget* widget);
    void addLine(const SettingSpec& spec, QLabel* heading);
    [[nodiscard]] bool matches(const Line& line) const;
    /// Empty unless the value in effect is another.
    [[nodiscard]] QString inheritedText(const SettingSpec& spec) const;
    [[nodiscard]] std::optional<SettingScope> otherScopeWithMatches() const;
    void showLines();
    void showWithoutMatches();

    SettingLayers m_layers;
    std::vector<Line> m_lines;
    QGridLayout* m_form; ///< Qt 6.4's QFormLayout corrupts memory when rows with wrapping text are hidden
    QLineEdit* m_search;
    QToolButton* m_changedOnly;
    QToolButton* m_explains;
    QWidget* m_stageHeading;
    QWidget* m_stageData;
    MessageStack* m_body = nullptr;
};

} // namespace tilewright
