// The members of EditPanel that keep a half-written turn through a crash.

#include "widgets/edits/edit_panel.h"

#include "engine/project/setting_list.h"
#include "widgets/plain_text.h"
#include "widgets/warning_box.h"

#include <QListWidget>
#include <QPlainTextEdit>

namespace tilewright {
namespace {

/// A dataset's file stays the same when its project gets another name or more datasets.
QString subjectOf(const Corpus& corpus, int dataset) {
    return toQString(corpus.project().datasets[dataset].settings[setting::kAnnotation]);
}

void showHomeless(const QJsonObject& draft, QWidget* parent) {
    warn(parent, EditPanel::tr("Edit"),
         EditPanel::tr("The row that you were editing has changed since. Your unfinished text was:\n\n%1")
             .arg(draft["text"].toString()));
}

} // namespace

void EditPanel::keepDraft() {
    if (!m_recovered.isEmpty()) return;
    if (!typedChange()) return m_draft.drop();
    const Corpus& shown = *m_shown.corpus;
    const int dataset = shown.summary(m_shown.row).dataset;
    m_draft.keep(subjectOf(shown, dataset), QJsonObject{{"row", qint64{m_shown.row - shown.rowsOf(dataset).begin}},
                                                        {"turn", m_position},
                                                        {"original", toQString(turnAt(m_position).text)},
                                                        {"text", typedText(*m_editor)}});
}

void EditPanel::findDraft() {
    for (int dataset = 0; corpus() && dataset < std::ssize(corpus()->project().datasets); ++dataset) {
        const QJsonObject draft = m_draft.recover(subjectOf(*corpus(), dataset));
        if (draft.isEmpty()) continue;
        const RowRange rows = corpus()->rowsOf(dataset);
        const qint64 row = rows.begin + draft["row"].toInteger();
        if (row >= rows.end) return showHomeless(draft, window());
        m_recovered = draft;
        m_recovered["shownAs"] = row;
        selection().setRow(row);
        return load();
    }
}

void EditPanel::restoreDraft() {
    const QJsonObject draft = m_recovered;
    const int position = draft["turn"].toInt();
    const bool fits = position < m_turns->count() && toQString(turnAt(position).text) == draft["original"].toString();
    if (fits) {
        m_turns->setCurrentRow(position);
        m_editor->selectAll();
        m_editor->insertPlainText(draft["text"].toString());
    }
    m_recovered = {};
    if (!fits) return showHomeless(draft, window());
    Q_EMIT selection().turnEditorRequested();
    showStatusTip(this, tr("The edit that you had not finished is back."));
}

} // namespace tilewright
