#include "widgets/tokenizer/vocabulary_view.h"

#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_text.h"

#include <QBoxLayout>
#include <QCheckBox>
#include <QHeaderView>
#include <QLabel>
#include <QLineEdit>
#include <QTableView>

#include <algorithm>

namespace tilewright {
namespace {

enum Column : std::uint8_t { Id, Text, Spelling, Kind, ColumnCount };

VocabularyModel::Listing findTokens(const Tokenizer& tokenizer, const QString& query, bool addedOnly) {
    VocabularyModel::Listing listing{tokenizer, tokenizer.addedTokens(), tokenizer.search(query.toStdString())};
    bool isNumber = false;
    if (const TokenId id = query.toInt(&isNumber); isNumber && id >= 0 && id < tokenizer.size()) {
        std::erase(listing.ids, id);
        listing.ids.insert(listing.ids.begin(), id);
    }
    std::erase_if(listing.ids, [&](TokenId id) {
        return tokenizer.spellingOf(id).empty() ||
               (addedOnly && !std::ranges::binary_search(listing.added, id, {}, &AddedToken::id));
    });
    return listing;
}

} // namespace

void VocabularyModel::setListing(Listing listing) {
    beginResetModel();
    m_listing = std::move(listing);
    endResetModel();
}

int VocabularyModel::rowCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : static_cast<int>(m_listing.ids.size());
}

int VocabularyModel::columnCount(const QModelIndex& parent) const {
    return parent.isValid() ? 0 : ColumnCount;
}

QString VocabularyModel::kindOf(TokenId id) const {
    const auto added = std::ranges::equal_range(m_listing.added, id, {}, &AddedToken::id);
    if (added.empty()) return {};
    QStringList roles;
    for (const std::string& role : m_listing.tokenizer.rolesOf(id))
        if (role != kAdditionalRole) roles << toQString(role).section('_', 0, 0);
    if (!roles.isEmpty()) return roles.join(QStringLiteral(", "));
    return added.front().special ? tr("special") : tr("added");
}

QVariant VocabularyModel::data(const QModelIndex& index, int role) const {
    if (!index.isValid()) return {};
    const TokenId id = m_listing.ids[index.row()];
    const std::string_view bytes = bytesAt(index.row());
    if (role == Qt::ToolTipRole) return plainToolTip(tr("%1\nbytes %2").arg(readableToken(bytes), hexBytes(bytes)));
    if (role != Qt::DisplayRole) return {};
    switch (index.column()) {
    case Id: return QString::number(id);
    case Text: return readableToken(bytes);
    case Spelling: return readableToken(m_listing.tokenizer.spellingOf(id));
    default: return kindOf(id);
    }
}

QVariant VocabularyModel::headerData(int section, Qt::Orientation orientation, int role) const {
    if (orientation != Qt::Horizontal || role != Qt::DisplayRole) return {};
    return QStringList{tr("Id"), tr("Text"), tr("In the file"), tr("Kind")}.value(section);
}

VocabularyView::VocabularyView()
    : m_model(new VocabularyModel(this)), m_table(new QTableView), m_body(new MessageStack(m_table)),
      m_query(new QLineEdit), m_addedOnly(new QCheckBox(tr("Added only"))), m_counts(noteLabel()) {
    setUpRowTable(m_table, tr("Vocabulary"));
    m_table->setModel(m_model);
    for (const int column : {Text, Spelling})
        m_table->horizontalHeader()->setSectionResizeMode(column, QHeaderView::Stretch);
    m_table->setColumnWidth(Kind, 11 * fontMetrics().horizontalAdvance('0'));
    m_query->setAccessibleName(tr("Search the vocabulary"));
    m_query->setPlaceholderText(tr("Search by text or id"));
    m_query->setClearButtonEnabled(true);

    QHBoxLayout* controls = layOutPanel(this, m_body, m_counts);
    controls->addWidget(headingLabel(tr("Vocabulary"), 1));
    controls->addWidget(m_query, 1);
    controls->addWidget(m_addedOnly);
    setFocusProxy(m_query);
    connect(m_query, &QLineEdit::textChanged, this, &VocabularyView::search);
    connect(m_addedOnly, &QCheckBox::toggled, this, &VocabularyView::search);
    connect(m_table, &QTableView::activated, this,
            [this](const QModelIndex& index) { Q_EMIT tokenActivated(toQString(m_model->bytesAt(index.row()))); });
}

void VocabularyView::setTokenizer(Tokenizer tokenizer) {
    m_tokenizer = std::move(tokenizer);
    search();
}

void VocabularyView::search() {
    m_job.start([tokenizer = m_tokenizer, query = m_query->text(),
                 addedOnly = m_addedOnly->isChecked()](const Job&) { return findTokens(tokenizer, query, addedOnly); },
                [this](VocabularyModel::Listing listing) {
                    const qint64 found = std::ssize(listing.ids);
                    m_counts->setText(tr("%1 of %2 tokens").arg(countText(found), countText(m_tokenizer.size())));
                    m_model->setListing(std::move(listing));
                    fitToNewRows(m_table, m_tokenizer.size());
                    m_table->scrollToTop();
                    if (found > 0) {
                        m_body->showContent();
                    } else {
                        m_body->showMessage(tr("No token matches. You can add one below."));
                    }
                });
}

} // namespace tilewright
