#pragma once

#include "widgets/corpus_panel.h"

class QCheckBox;
class QComboBox;
class QPlainTextEdit;

namespace tilewright {

class TokenView;

/// The selected row's tokens and loss mask; for an excluded row, the cause and the row as its file has it.
class TokenPanel : public CorpusPanel {
    Q_OBJECT
public:
    explicit TokenPanel(Selection& selection);

    /// Of a pair, the chosen side's.
    [[nodiscard]] TokenView& tokenView() const { return *m_view; }

private:
    TokenPanel(Selection& selection, QStackedWidget* pages);

    void showCorpus() override;
    void showSelection() override;
    void showExcluded(std::int64_t row);

    QStackedWidget* m_pages;
    TokenView* m_view;
    TokenView* m_rejected; ///< the worse side of a preference pair
    QWidget* m_sides;
    QLabel* m_rejectedHeading;
    QPlainTextEdit* m_excluded;
    QLabel* m_counts;
    QLabel* m_findings;
    QComboBox* m_stage;
    QCheckBox* m_markSpaces;
};

} // namespace tilewright
