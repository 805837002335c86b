#pragma once

#include "widgets/corpus_panel.h"
#include "widgets/mixture/mixture_model.h"

class QLabel;

namespace tilewright {

class StageFields;

/// What an epoch and the stage come to, in a few sentences.
[[nodiscard]] QString totalsText(const Mixture& mixture);

/// Sets what each dataset brings to a stage, and shows what that comes to.
class MixturePanel : public CorpusPanel {
    Q_OBJECT
public:
    explicit MixturePanel(Selection& selection);

    /// What edits start from. The corpus, and so the figures, may lag behind it.
    void setProject(const Project& project);

Q_SIGNALS:
    void edited(const QString& description, const tilewright::Project& project);
    void exportRequested();

private:
    MixturePanel(Selection& selection, QTableView* table);

    void showCorpus() override;
    void showSelection() override {}
    void showEvent(QShowEvent* event) override;

    [[nodiscard]] QWidget* makeBalanceButton();
    void showProject(const Project& project);
    void measure();
    void present(Mixture mixture);
    void warn(const QString& text);

    MixtureModel* m_model;
    QComboBox* m_stage;
    QLabel* m_totals;
    QLabel* m_warnings;
    StageFields* m_fields;
};

} // namespace tilewright
