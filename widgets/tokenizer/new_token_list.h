#pragma once

#include "engine/text/tokenizer.h"
#include "widgets/draft.h"

#include <QWidget>

class QComboBox;
class QLabel;
class QLineEdit;
class QPushButton;
class QTableWidget;

namespace tilewright {

/// The tokens that the user wants to add, and the ids that they would get. They outlive the window until saved.
class NewTokenList : public QWidget {
    Q_OBJECT
public:
    NewTokenList();

    /// Ordinary tokens first, which is the order in which `tokenizer add` numbers them.
    [[nodiscard]] const std::vector<NewToken>& tokens() const { return m_tokens; }
    /// `extended` has tokens(), and had `sizeBefore` entries without them.
    void showIds(const Tokenizer& extended, int sizeBefore);
    void showError(const QString& why);
    /// Drops those that were added to `tokenizer` before, and are thus saved.
    void dropSavedIn(const Tokenizer& tokenizer);

Q_SIGNALS:
    void changed();
    void saveRequested();

private:
    void add();
    void remove();
    void list();
    void keepDraft();

    std::vector<NewToken> m_tokens;
    Draft m_draft{"tokens"};
    QLineEdit* m_content;
    QComboBox* m_role;
    QTableWidget* m_table;
    QLabel* m_note;
    QPushButton* m_remove;
    QPushButton* m_save;
};

} // namespace tilewright
