#pragma once

#include "widgets/curate/curation.h"

#include <QWidget>

class QDoubleSpinBox;
class QGridLayout;
class QLabel;
class QPushButton;
class QToolButton;

namespace tilewright {

inline constexpr std::string_view kAnyRuleFilter = "rule:any";

/// Each rule with its thresholds and the number of rows that it flags. Its name lists those rows.
class RuleList : public QWidget {
    Q_OBJECT
public:
    explicit RuleList(Curation& curation);

    /// The project's.
    void setSettings(const Settings& settings);

Q_SIGNALS:
    /// For the project. Empty text unsets.
    void settingEntered(const std::string& key, const tilewright::SettingValue& value);
    /// A rule that looks at this figure was chosen.
    void figureWanted(const std::string& figure);

private:
    void addAnyRule(QGridLayout& grid);
    void addRule(const RuleSpec& rule, QGridLayout& grid);
    [[nodiscard]] QWidget* makeThreshold(const SettingSpec& spec);
    [[nodiscard]] QWidget* makeEvaluationChoice();
    void chooseEvaluationSet();
    void choose(const RuleSpec& rule);
    void showCounts();

    Curation& m_curation;
    Settings m_settings;
    std::vector<QToolButton*> m_names; ///< by rule
    std::vector<QLabel*> m_counts;
    std::vector<QDoubleSpinBox*> m_thresholds; ///< each named by its key
    QPushButton* m_evaluation = nullptr;
    QToolButton* m_any = nullptr;
};

} // namespace tilewright
