#pragma once

#include "engine/text/tokenizer.h"
#include "widgets/background_job.h"

#include <QAbstractTableModel>
#include <QWidget>

class QCheckBox;
class QLabel;
class QLineEdit;
class QTableView;

namespace tilewright {

class MessageStack;

/// Some of a tokenizer's tokens. A cell is worked out when it is shown.
class VocabularyModel : public QAbstractTableModel {
    Q_OBJECT
public:
    struct Listing {
        Tokenizer tokenizer;
        std::vector<AddedToken> added; ///< by id
        std::vector<TokenId> ids;
    };

    using QAbstractTableModel::QAbstractTableModel;

    void setListing(Listing listing);
    [[nodiscard]] std::string_view bytesAt(int row) const { return m_listing.tokenizer.bytesOf(m_listing.ids[row]); }

    [[nodiscard]] int rowCount(const QModelIndex& parent) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    [[nodiscard]] QString kindOf(TokenId id) const;

    Listing m_listing;
};

/// The vocabulary, searched by text, spelling or id.
class VocabularyView : public QWidget {
    Q_OBJECT
public:
    VocabularyView();

    void setTokenizer(Tokenizer tokenizer);

Q_SIGNALS:
    /// By a double click or Enter.
    void tokenActivated(const QString& text);

private:
    void search();

    Tokenizer m_tokenizer;
    VocabularyModel* m_model;
    QTableView* m_table;
    MessageStack* m_body;
    QLineEdit* m_query;
    QCheckBox* m_addedOnly;
    QLabel* m_counts;
    BackgroundJob m_job{this};
};

} // namespace tilewright
