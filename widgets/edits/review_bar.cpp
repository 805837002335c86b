#include "widgets/edits/review_bar.h"

#include "widgets/edits/replace_dialog.h"
#include "widgets/plain_text.h"
#include "widgets/selection.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QLineEdit>
#include <QTableView>
#include <QToolButton>

#include <algorithm>

namespace tilewright {
namespace {

/// A view would search all its rows for a mistyped letter, and select another for the next key to act on.
class StrayKeyFilter : public QObject {
public:
    using QObject::QObject;

protected:
    bool eventFilter(QObject* /*watched*/, QEvent* event) override {
        if (event->type() != QEvent::KeyPress) return false;
        const auto* press = static_cast<QKeyEvent*>(event);
        const QString text = press->text().trimmed();
        return !text.isEmpty() && text.front().isPrint() && !press->modifiers().testFlag(Qt::ControlModifier);
    }
};

} // namespace

ReviewBar::ReviewBar(Selection& selection) : m_selection(selection) {
    setAccessibleName(tr("Review"));
    findChild<QToolButton*>()->setAccessibleName(tr("More actions")); // shown where the bar is too narrow
    const auto drop = [this] { review(Verdict::Dropped); };
    addKey(tr("Keep"), Qt::Key_K, tr("Mark the selected rows as reviewed and good, and go on"),
           [this] { review(Verdict::Kept); });
    addKey(tr("Drop"), Qt::Key_D, tr("Leave the selected rows out of training and exports, and go on"), drop);
    m_reason = addField(tr("Reason"), drop);
    addKey(tr("Tag"), Qt::Key_T, tr("Give the selected rows the tag, or take it away if all have it"),
           [this] { toggleTag(); });
    m_tag = addField(tr("Tag"), [this] { toggleTag(); });
    addKey(tr("Next"), Qt::Key_N, tr("Go on without a verdict"), [this] { goOn(); });
    addKey(tr("Edit"), Qt::Key_E, tr("Edit the row's turns"), [this] { Q_EMIT m_selection.turnEditorRequested(); });
    addKey(tr("Replace"), Qt::Key_R, tr("Replace text in the selected, the listed or all rows"), [this] { replace(); });
    addKey(tr("Unmark"), Qt::Key_U, tr("Take the verdict back"), [this] { review(Verdict::None); });
    setCorpus(nullptr);
}

void ReviewBar::addKey(const QString& text, Qt::Key key, const QString& tip, const std::function<void()>& act) {
    QAction* action = addAction(tr("%1 (%2)").arg(text, QKeySequence(key).toString()), this, act);
    action->setShortcut(key);
    action->setShortcutContext(Qt::WidgetShortcut);
    action->setToolTip(tip);
    action->setStatusTip(tip);
    m_keys << action;
}

QLineEdit* ReviewBar::addField(const QString& name, const std::function<void()>& act) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(name.toLower());
    field->setFixedWidth(9 * fontMetrics().horizontalAdvance('0'));
    addWidget(field);
    connect(field, &QLineEdit::returnPressed, this, [this, act] {
        shown().view->setFocus();
        act();
    });
    return field;
}

void ReviewBar::serve(QAbstractItemView* view, RowOf rowOf) {
    view->setSelectionMode(QAbstractItemView::ExtendedSelection);
    // To draw itself, a header would ask of every selected row whether its whole column is.
    if (const auto* table = qobject_cast<QTableView*>(view); table != nullptr && table->model() != nullptr)
        table->horizontalHeader()->setSelectionModel(new QItemSelectionModel(table->model(), view));
    view->addActions(m_keys);
    view->installEventFilter(new StrayKeyFilter(view));
    if (view->contextMenuPolicy() == Qt::DefaultContextMenu) view->setContextMenuPolicy(Qt::ActionsContextMenu);
    m_served.push_back({view, std::move(rowOf)});
}

void ReviewBar::setCorpus(std::shared_ptr<const Corpus> corpus) {
    m_corpus = std::move(corpus);
    for (QAction* action : actions()) action->setEnabled(m_corpus && !m_corpus->isHead());
}

const ReviewBar::Served& ReviewBar::shown() const {
    const auto visible = std::ranges::find_if(m_served, [](const Served& each) { return each.view->isVisible(); });
    return visible != m_served.end() ? *visible : m_served.at(0);
}

std::vector<std::int64_t> ReviewBar::rowsIn(const QItemSelection& ranges) const {
    const Served& served = shown();
    std::vector<std::int64_t> rows;
    for (const QItemSelectionRange& range : ranges) {
        if (!range.isValid()) continue;
        const QAbstractItemModel* model = range.model();
        const QModelIndex parent = range.parent();
        for (int position = range.top(), last = range.bottom(); position <= last; ++position)
            if (const auto row = served.rowOf(model->index(position, 0, parent))) rows.push_back(*row);
    }
    if (!std::ranges::is_sorted(rows)) std::ranges::sort(rows);
    rows.erase(std::ranges::unique(rows).begin(), rows.end());
    return rows;
}

std::vector<std::int64_t> ReviewBar::selectedRows() const {
    return rowsIn(shown().view->selectionModel()->selection());
}

void ReviewBar::review(Verdict verdict) {
    const std::string reason = verdict == Verdict::Dropped ? m_reason->text().trimmed().toStdString() : "";
    Q_EMIT m_selection.editRequested({m_corpus, selectedRows(), change::Review{verdict, reason}});
    if (verdict != Verdict::None) goOn();
}

void ReviewBar::toggleTag() {
    const std::string name = m_tag->text().trimmed().toStdString();
    if (name.empty()) {
        m_tag->setFocus();
        return;
    }
    std::vector<std::int64_t> rows = selectedRows();
    const bool allHaveIt = std::ranges::all_of(
        rows, [&](std::int64_t row) { return std::ranges::binary_search(m_corpus->marks(row).tags, name); });
    Q_EMIT m_selection.editRequested({m_corpus, std::move(rows), change::Tag{name, !allHaveIt}});
}

void ReviewBar::replace() {
    const QAbstractItemModel* model = shown().view->model();
    const QItemSelection listed(model->index(0, 0), model->index(model->rowCount() - 1, 0));
    (new ReplaceDialog(m_selection, m_corpus, selectedRows(), rowsIn(listed), this))->open();
}

void ReviewBar::goOn() {
    const auto& [view, rowOf] = shown();
    QModelIndex last;
    for (const QItemSelectionRange& range : view->selectionModel()->selection())
        if (range.bottom() > last.row()) last = range.bottomRight();
    QModelIndex next = view->model()->index(last.row() + 1, 0, last.parent());
    while (next.isValid() && last.isValid() && (!rowOf(next) || rowOf(next) == rowOf(last)))
        next = next.siblingAtRow(next.row() + 1);
    if (next.isValid())
        view->selectionModel()->setCurrentIndex(next, QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows);
}

QString marksText(const Corpus& corpus, std::int64_t row) {
    const RowMarks& marks = corpus.marks(row);
    QStringList parts;
    if (marks.verdict == Verdict::Kept) parts << ReviewBar::tr("Kept");
    if (marks.verdict == Verdict::Dropped)
        parts << (marks.reason.empty() ? ReviewBar::tr("Dropped")
                                       : ReviewBar::tr("Dropped (%1)").arg(toQString(marks.reason)));
    if (corpus.isEdited(row)) parts << ReviewBar::tr("Edited");
    for (const std::string& tag : marks.tags) parts << '#' + toQString(tag);
    return parts.join(QStringLiteral(", "));
}

} // namespace tilewright
