#pragma once

#include "widgets/curate/curation.h"

#include <QAbstractTableModel>

namespace tilewright {

/// A curation's listing as a table. data() reads no file: texts appear once loadTexts() has fetched them.
class FoundModel : public QAbstractTableModel {
    Q_OBJECT
public:
    /// The figures from the third on follow these.
    enum Column : std::uint8_t { Row, Group, Dataset, Question, Answer, Differs, Remarks, FirstFigure };

    FoundModel(const Curation& curation, QObject* parent);

    /// Fetches the texts of a screenful on either side of `position`, and forgets the others.
    void loadTexts(int position);

    [[nodiscard]] std::int64_t rowAt(int position) const { return m_listing->rows[position]; }
    /// Invalid if the row is not listed.
    [[nodiscard]] QModelIndex indexOfRow(std::optional<std::int64_t> row) const;
    /// The position of the first of its group, or for that one of the second. Empty without a grouping.
    [[nodiscard]] std::optional<int> counterpartOf(int position) const;
    /// Null for a column that shows none.
    [[nodiscard]] const Figure* figureOf(int column) const;

    [[nodiscard]] int rowCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] int columnCount(const QModelIndex& parent = {}) const override;
    [[nodiscard]] QVariant data(const QModelIndex& index, int role) const override;
    [[nodiscard]] QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

private:
    struct Texts {
        QString question;
        QString answer;
        QString differs;
    };

    void adoptFlags(std::shared_ptr<const RuleFlags> flags);
    [[nodiscard]] std::optional<int> groupAt(int position) const;
    [[nodiscard]] QString cellText(int position, int column) const;

    std::shared_ptr<const RuleFlags> m_flags;
    std::shared_ptr<const Listing> m_listing;
    int m_columns = FirstFigure;
    int m_position = 0;
    QHash<std::int64_t, Texts> m_texts;
    BackgroundJob m_job{this};
};

/// As users see it: "longest_answer" is "Longest answer". A score keeps its name.
[[nodiscard]] QString titleOf(const Figure& figure);
[[nodiscard]] QString explanationOf(const Figure& figure);
[[nodiscard]] QString titleOf(const RuleSpec& rule);

} // namespace tilewright
