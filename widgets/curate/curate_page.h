#pragma once

#include "widgets/curate/curation.h"

#include <QWidget>

class QLabel;
class QPushButton;

namespace tilewright {

class EditPanel;
class FieldView;
class FilterBar;
class FoundViews;
class MessageStack;
class ReviewBar;
class RowDetail;
class RuleList;
class Selection;

/// Finds rows by filter, rule, histogram or JSON field, and has them reviewed and edited.
class CuratePage : public QWidget {
    Q_OBJECT
public:
    explicit CuratePage(Selection& selection);
    ~CuratePage() override;

    /// The document's, which may be ahead of the corpus's.
    void setProject(const Project& project);
    /// Null empties the page.
    void setCorpus(std::shared_ptr<const Corpus> corpus);
    /// False while the document has edits or settings that the corpus lacks.
    void setCorpusCurrent(bool isCurrent);
    void setScores(const std::shared_ptr<const Corpus>& of, ScoreColumns scores);
    void setFilter(const QString& filter);
    /// Beside the filter.
    void addButton(QAction* action);

    /// Both ascend.
    [[nodiscard]] std::vector<std::int64_t> shownRows() const;
    [[nodiscard]] std::vector<std::int64_t> selectedRows() const;

Q_SIGNALS:
    void mixtureRequested();
    /// A threshold, the evaluation set or the saved filters.
    void edited(const QString& description, const tilewright::Project& project);

protected:
    void showEvent(QShowEvent* event) override;
    void hideEvent(QHideEvent* event) override;

private:
    [[nodiscard]] QWidget* makeFinders();
    [[nodiscard]] QWidget* makeList();
    [[nodiscard]] QWidget* makeFooter();
    void dropListed();
    void showRow();
    void showDropButton();
    void showState();

    Selection& m_selection;
    Project m_project;
    std::shared_ptr<const Corpus> m_corpus;
    bool m_isCorpusCurrent = true;
    Curation m_curation{this};
    FilterBar* m_bar;
    RuleList* m_rules;
    FieldView* m_fields;
    ReviewBar* m_review;
    FoundViews* m_views;
    MessageStack* m_body;
    RowDetail* m_detail;
    EditPanel* m_editor;
    QLabel* m_notice;
    QLabel* m_count;
    QPushButton* m_drop;
    QPushButton* m_again;
    QPushButton* m_onward;
};

} // namespace tilewright
