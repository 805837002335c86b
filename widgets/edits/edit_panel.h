#pragma once

#include "widgets/corpus_panel.h"
#include "widgets/draft.h"
#include "widgets/edits/edit_request.h"

#include <QPointer>

class QListWidget;
class QListWidgetItem;
class QPlainTextEdit;
class QSplitter;

namespace tilewright {

class TokenView;

/// The selected row's turns: a list that switches their supervision, an editor for one, and the tokens as they will be.
/// What was typed becomes an edit with Ctrl+Return, or on leaving the editor or the row.
class EditPanel : public CorpusPanel {
    Q_OBJECT
public:
    explicit EditPanel(Selection& selection);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    /// The row on show, which lags behind the selection and the corpus.
    struct Shown {
        std::shared_ptr<const Corpus> corpus;
        std::int64_t row = 0;
        Conversation conversation;
    };

    EditPanel(Selection& selection, QSplitter* parts);

    void showCorpus() override;
    void showSelection() override;
    void load();
    void present(Shown shown);
    void listTurns();
    void showTurn();
    void showTokens();
    /// Of the turn at `position` in the list, with nothing filled in.
    [[nodiscard]] change::OfTurn changeAt(int position) const;
    [[nodiscard]] const Turn& turnAt(int position) const;
    /// Empty while the editor has what the turn has.
    [[nodiscard]] std::optional<change::OfTurn> typedChange() const;
    void applyTyped();
    void request(const change::OfTurn& change);
    void switchSupervision(const QListWidgetItem* item);
    void takeKeyboard();
    void giveKeyboardBack();
    void keepDraft();
    /// Selects the row that a crash left half-written, if there is one.
    void findDraft();
    void restoreDraft();

    Shown m_shown;
    int m_position = -1; ///< of the turn in the editor
    Draft m_draft{"turn"};
    QJsonObject m_recovered; ///< until its row is on show
    bool m_hasLookedForDraft = false;
    QPointer<QWidget> m_caller;
    QListWidget* m_turns;
    QPlainTextEdit* m_editor;
    TokenView* m_tokens;
    MessageStack* m_tokenStack;
    QLabel* m_counts;
    QPushButton* m_apply;
    QPushButton* m_revert;
    BackgroundJob m_tokenJob{this};
};

} // namespace tilewright
