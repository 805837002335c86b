// The members of ProblemPanel that answer a finding with an edit of all its rows.

#include "widgets/problems/problem_panel.h"

#include "engine/data/edits/operations.h"
#include "engine/data/edits/orphan.h"
#include "engine/data/edits/remedies.h"
#include "widgets/edits/edit_request.h"
#include "widgets/edits/orphan_dialog.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QPushButton>
#include <QTableView>

namespace tilewright {

void ProblemPanel::addEditButtons(QHBoxLayout* buttons) {
    for (QPushButton** button : {&m_mend, &m_drop, &m_orphans}) {
        buttons->addWidget(*button = new QPushButton);
        (*button)->hide();
    }
    buttons->addStretch();
    connect(m_mend, &QPushButton::clicked, this,
            [this] { editRowsWithCode([](const std::string& code) { return change::Remedy{code}; }); });
    connect(m_drop, &QPushButton::clicked, this, [this] {
        editRowsWithCode([](const std::string& code) { return change::Review{Verdict::Dropped, code}; });
    });
    connect(m_orphans, &QPushButton::clicked, this, [this] { showOrphans(m_model->list().corpus, selection(), this); });
}

std::optional<ProblemCode> ProblemPanel::chosenCode() const {
    const QItemSelection chosen = m_table->selectionModel()->selection();
    return chosen.isEmpty() ? m_query.code : m_model->list().problems[chosen.first().top()].code;
}

void ProblemPanel::editRowsWithCode(const std::function<Change(const std::string&)>& changeFor) {
    const auto code = chosenCode();
    if (!code) return;
    const std::shared_ptr<const Corpus> listed = m_model->list().corpus;
    const RowRange range = m_query.dataset ? listed->rowsOf(*m_query.dataset) : RowRange{0, listed->rowCount()};
    std::vector<std::int64_t> rows = rowsWith(*listed, *code);
    std::erase_if(rows, [range](std::int64_t row) { return row < range.begin || row >= range.end; });
    Q_EMIT selection().editRequested({listed, std::move(rows), changeFor(std::string(nameOf(*code)))});
}

void ProblemPanel::showEditButtons() {
    const ProblemList& list = m_model->list();
    const bool isWhole = list.corpus && !list.corpus->isHead();
    const ProblemCode code = chosenCode().value_or(ProblemCode::Dropped);
    const qint64 rows = isWhole && code != ProblemCode::Dropped ? list.count({m_query.dataset, code}) : 0;
    const QString count = countText(rows, tr("%1 row"), tr("%1 rows"));
    const QString remedy = engineText(automaticRemedyOf(code));
    m_mend->setText(tr("%1 (%2)").arg(remedy, count));
    m_mend->setVisible(rows > 0 && !remedy.isEmpty());
    m_drop->setText(tr("Drop all with %1 (%2)").arg(engineText(nameOf(code)), count));
    m_drop->setVisible(rows > 0);

    const qint64 orphans = isWhole ? std::ssize(list.corpus->orphans()) : 0;
    if (orphans > 0 && m_orphans->isHidden()) Q_EMIT attentionNeeded();
    m_orphans->setText(tr("Orphaned Edits (%1)…").arg(countText(orphans)));
    m_orphans->setVisible(orphans > 0);
}

} // namespace tilewright
