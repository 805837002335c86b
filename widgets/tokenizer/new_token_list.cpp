#include "widgets/tokenizer/new_token_list.h"

#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QHeaderView>
#include <QJsonArray>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>
#include <QTableWidget>

#include <algorithm>

namespace tilewright {
namespace {

enum Column : std::uint8_t { Content, Kind, Id, ColumnCount };

} // namespace

NewTokenList::NewTokenList()
    : m_content(new QLineEdit), m_role(new QComboBox), m_table(new QTableWidget(0, ColumnCount)), m_note(noteLabel()),
      m_remove(new QPushButton(tr("Remove"))), m_save(new QPushButton(tr("Save…"))) {
    m_content->setAccessibleName(tr("New token"));
    m_content->setPlaceholderText(tr("Such as <think>"));
    m_role->setAccessibleName(tr("Kind of the new token"));
    m_role->addItem(tr("ordinary"), QString());
    m_role->addItem(tr("special"), toQString(kAdditionalRole));
    for (const std::string_view role : kSingleRoles) m_role->addItem(toQString(role), toQString(role));
    auto* addButton = new QPushButton(tr("Add"));
    addButton->setEnabled(false);
    setUpRowTable(m_table, tr("New tokens"));
    m_table->setEditTriggers(QAbstractItemView::NoEditTriggers);
    m_table->setHorizontalHeaderLabels({tr("Text"), tr("Kind"), tr("Id")});
    m_table->horizontalHeader()->setSectionResizeMode(QHeaderView::Stretch);

    auto* footer = new QWidget;
    auto* buttons = new QHBoxLayout(footer);
    buttons->setContentsMargins({});
    buttons->addWidget(m_note, 1);
    buttons->addWidget(m_remove);
    buttons->addWidget(m_save);
    QHBoxLayout* controls = layOutPanel(this, m_table, footer);
    controls->addWidget(headingLabel(tr("New tokens"), 1));
    controls->addWidget(m_content, 1);
    controls->addWidget(m_role);
    controls->addWidget(addButton);

    connect(m_content, &QLineEdit::textChanged, addButton,
            [addButton](const QString& text) { addButton->setEnabled(!text.isEmpty()); });
    connect(m_content, &QLineEdit::returnPressed, addButton, &QPushButton::click);
    connect(addButton, &QPushButton::clicked, this, &NewTokenList::add);
    connect(m_remove, &QPushButton::clicked, this, &NewTokenList::remove);
    connect(m_save, &QPushButton::clicked, this, &NewTokenList::saveRequested);
    connect(m_table, &QTableWidget::currentCellChanged, this, [this](int row) { m_remove->setEnabled(row >= 0); });
    connect(this, &NewTokenList::changed, this, &NewTokenList::keepDraft);
    m_remove->setEnabled(false);
    for (const QJsonArray kept = m_draft.recover({}).value("tokens").toArray(); const QJsonValue token : kept)
        m_tokens.push_back({token["content"].toString().toStdString(), token["role"].toString().toStdString()});
    list();
}

void NewTokenList::keepDraft() {
    QJsonArray tokens;
    for (const auto& [content, role] : m_tokens)
        tokens << QJsonObject{{"content", toQString(content)}, {"role", toQString(role)}};
    tokens.isEmpty() ? m_draft.drop() : m_draft.keep({}, QJsonObject{{"tokens", tokens}});
}

void NewTokenList::add() {
    const NewToken token{m_content->text().toStdString(), m_role->currentData().toString().toStdString()};
    std::erase_if(m_tokens, [&token](const NewToken& each) { return each.content == token.content; });
    const auto firstSpecial = std::ranges::find_if(m_tokens, [](const NewToken& each) { return !each.role.empty(); });
    m_tokens.insert(token.role.empty() ? firstSpecial : m_tokens.end(), token);
    m_content->clear();
    m_content->setFocus();
    list();
    Q_EMIT changed();
}

void NewTokenList::remove() {
    m_tokens.erase(m_tokens.begin() + m_table->currentRow());
    list();
    Q_EMIT changed();
}

void NewTokenList::dropSavedIn(const Tokenizer& tokenizer) {
    const std::vector<TokenId> saved = tokenizer.userTokens();
    std::erase_if(m_tokens, [&](const NewToken& token) {
        return std::ranges::count(saved, tokenizer.find(token.content).value_or(-1)) > 0;
    });
    keepDraft();
    list();
}

void NewTokenList::list() {
    m_table->setRowCount(static_cast<int>(m_tokens.size()));
    for (int row = 0; row < m_table->rowCount(); ++row) {
        const auto& [content, role] = m_tokens[row];
        m_table->setItem(row, Content, new QTableWidgetItem(readableToken(content)));
        m_table->setItem(row, Kind, new QTableWidgetItem(m_role->itemText(m_role->findData(toQString(role)))));
        m_table->setItem(row, Id, new QTableWidgetItem);
    }
    m_note->setText(m_tokens.empty() ? tr("Add a token to try it before you save.")
                                     : tr("Saving writes a copy that has them."));
    m_save->setEnabled(false);
}

void NewTokenList::showIds(const Tokenizer& extended, int sizeBefore) {
    for (int row = 0; row < m_table->rowCount(); ++row) {
        const TokenId id = extended.find(m_tokens[row].content).value_or(-1);
        m_table->item(row, Id)->setText(id < sizeBefore ? tr("%1, as before").arg(id) : QString::number(id));
    }
    m_save->setEnabled(!m_tokens.empty());
}

void NewTokenList::showError(const QString& why) {
    m_note->setText(tr("⚠ %1").arg(why));
}

} // namespace tilewright
