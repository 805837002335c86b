#include "widgets/edits/edit_panel.h"

#include "engine/data/edits/operations.h"
#include "engine/data/edits/rewrite.h"
#include "widgets/edits/review_bar.h"
#include "widgets/edits/turn_trial.h"
#include "widgets/plain_text.h"
#include "widgets/tokens/token_view.h"

#include <QApplication>
#include <QBoxLayout>
#include <QKeyEvent>
#include <QLabel>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTextCursor>

#include <algorithm>
#include <array>

namespace tilewright {
namespace {

/// The editor would make each a plain line break, so they are shown as signs and put back.
constexpr std::array<std::pair<char16_t, char16_t>, 3> kSigns{{{u'\r', u'␍'}, {u'\u2028', u'␤'}, {u'\u2029', u'␞'}}};

QString forEditor(const std::string& original) {
    QString text = toQString(original);
    for (const auto& [lineBreak, sign] : kSigns) text.replace(lineBreak, sign);
    return text;
}

std::string fromEditor(QString text, const std::string& original) {
    for (const auto& [lineBreak, sign] : kSigns)
        if (toQString(original).contains(lineBreak)) text.replace(sign, lineBreak);
    return text.toStdString();
}

/// The list has the turns, and then those of a pair's rejected side from this one on.
int firstRejectedOf(const Conversation& conversation) {
    const auto& rejected = conversation.rejected;
    const auto own = std::ranges::mismatch(rejected, conversation.turns).in1 - rejected.begin();
    return static_cast<int>(std::max<std::ptrdiff_t>(0, std::min(own, std::ssize(rejected) - 1)));
}

} // namespace

EditPanel::EditPanel(Selection& selection) : EditPanel(selection, new QSplitter(Qt::Vertical)) {}

EditPanel::EditPanel(Selection& selection, QSplitter* parts)
    : CorpusPanel(selection, parts), m_turns(new QListWidget), m_editor(new QPlainTextEdit), m_tokens(new TokenView),
      m_tokenStack(new MessageStack(m_tokens)), m_counts(plainLabel()),
      m_apply(new QPushButton(tr("Apply (Ctrl+Return)"))), m_revert(new QPushButton(tr("Revert (Esc)"))) {
    m_turns->setAccessibleName(tr("Turns"));
    m_turns->setStatusTip(tr("Ticked answers are trained on. Space switches one, Return edits it, Esc goes back."));
    m_turns->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    m_editor->setAccessibleName(tr("Text of the turn"));
    m_editor->setFont(tokenFont(font()));
    m_editor->setTabChangesFocus(true);
    m_tokens->setAccessibleName(tr("Tokens after the edit"));
    m_counts->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    auto* upper = new QSplitter;
    for (QWidget* part : std::initializer_list<QWidget*>{m_turns, m_editor}) {
        upper->addWidget(part);
        part->installEventFilter(this);
    }
    upper->setSizes({1000, 2000});
    parts->addWidget(upper);
    parts->addWidget(m_tokenStack);
    parts->setSizes({1000, 1400});
    auto* footer = new QWidget;
    auto* buttons = new QHBoxLayout(footer);
    buttons->setContentsMargins({});
    buttons->addStretch();
    for (QPushButton* button : {m_apply, m_revert}) {
        button->setFocusPolicy(Qt::NoFocus); // leaving the editor would apply what is to be reverted
        button->setEnabled(false);
        buttons->addWidget(button);
    }
    layOutPanel(this, body(), footer)->addWidget(m_counts, 1);
    setFocusProxy(m_turns);

    connect(m_apply, &QPushButton::clicked, this, &EditPanel::applyTyped);
    connect(m_revert, &QPushButton::clicked, this, &EditPanel::showTurn);
    connect(m_editor, &QPlainTextEdit::textChanged, this, &EditPanel::showTokens);
    connect(m_turns, &QListWidget::currentRowChanged, this, [this](int position) {
        applyTyped();
        m_position = position;
        showTurn();
    });
    connect(m_turns, &QListWidget::itemChanged, this, &EditPanel::switchSupervision);
    connect(m_turns, &QListWidget::itemActivated, m_editor, qOverload<>(&QWidget::setFocus));
    connect(&m_tokenJob, &BackgroundJob::failed, this, [this](const QString& why) {
        m_counts->setText(tr("Row %1").arg(m_shown.row));
        m_tokenStack->showMessage(tr("Like this the row cannot train: %1").arg(why));
    });
    // Queued, so that whoever holds the panel has brought it forward.
    connect(&selection, &Selection::turnEditorRequested, this, &EditPanel::takeKeyboard, Qt::QueuedConnection);
}

bool EditPanel::eventFilter(QObject* watched, QEvent* event) {
    if (watched == m_editor && event->type() == QEvent::FocusOut) {
        const Qt::FocusReason reason = static_cast<QFocusEvent*>(event)->reason();
        if (reason != Qt::ActiveWindowFocusReason && reason != Qt::PopupFocusReason) applyTyped();
    }
    // A window that is not the active one can be closed too.
    if (watched == m_editor && event->type() == QEvent::Hide && !event->spontaneous()) applyTyped();
    if (event->type() != QEvent::KeyPress) return false;
    const auto* press = static_cast<QKeyEvent*>(event);
    const bool isReturn = press->key() == Qt::Key_Return || press->key() == Qt::Key_Enter;
    if (press->key() == Qt::Key_Escape)
        showTurn();
    else if (isReturn && press->modifiers().testFlag(Qt::ControlModifier))
        applyTyped();
    else
        return false;
    giveKeyboardBack();
    return true;
}

void EditPanel::takeKeyboard() {
    if (!isVisible() || visibleRegion().isEmpty()) return;
    m_caller = QApplication::focusWidget();
    m_editor->setFocus();
}

void EditPanel::giveKeyboardBack() {
    (m_caller && m_caller->isVisible() ? m_caller.data() : m_turns)->setFocus();
}

void EditPanel::showCorpus() {
    if (!corpus()) {
        m_position = -1; // what was typed belongs to a project that is closed
        m_draft.release();
        m_recovered = {};
        m_hasLookedForDraft = false;
    } else if (!corpus()->isHead() && !std::exchange(m_hasLookedForDraft, true)) {
        // Queued, so that the other panels have the corpus before the selection moves.
        QMetaObject::invokeMethod(this, &EditPanel::findDraft, Qt::QueuedConnection);
    }
    if (!typedChange()) load();
}

void EditPanel::showSelection() {
    applyTyped();
    load();
}

void EditPanel::load() {
    const auto row = selectedRow();
    if (!row || corpus()->isHead()) {
        job().cancel();
        present({});
        body()->showMessage(row ? tr("Rows can be edited once all have been read.") : tr("Select a row to edit it."));
        return;
    }
    m_editor->setReadOnly(*row != m_shown.row); // what is typed for the next row must not go into this one
    job().start(
        [corpus = corpus(), row = *row](const Job&) { return Shown{corpus, row, corpus->preview(row).conversation}; },
        [this](Shown shown) {
            if (typedChange() && shown.row == m_shown.row) return;
            applyTyped();
            present(std::move(shown));
        });
}

void EditPanel::present(Shown shown) {
    const bool isSameRow = m_shown.corpus && shown.row == m_shown.row;
    m_shown = std::move(shown);
    m_editor->setReadOnly(false);
    const std::vector<Turn>& turns = m_shown.conversation.turns;
    if (!isSameRow || m_position < 0 || m_position >= std::ssize(turns) + std::ssize(m_shown.conversation.rejected))
        m_position = static_cast<int>(turns.size()) - 1;
    listTurns();
    showTurn();
    if (turns.empty())
        body()->showMessage(tr("This row cannot be read as turns. Drop it, or mend it in its file."));
    else
        body()->showContent();
    if (m_recovered.value("shownAs").toInteger(-1) == m_shown.row && m_shown.corpus) restoreDraft();
}

void EditPanel::listTurns() {
    const QSignalBlocker blocker(m_turns);
    const Conversation& conversation = m_shown.conversation;
    const auto count =
        static_cast<int>(conversation.turns.size() + conversation.rejected.size()) - firstRejectedOf(conversation);
    while (m_turns->count() > count) delete m_turns->takeItem(count);
    while (m_turns->count() < count) m_turns->addItem(QString());
    for (int position = 0; position < count; ++position) {
        const Turn& turn = turnAt(position);
        const change::OfTurn place = changeAt(position);
        const bool hasSwitch = turn.role == Role::Assistant;
        QListWidgetItem* item = m_turns->item(position);
        item->setText(tr("%1 %2: %3")
                          .arg(QString::number(place.turn + 1), place.isRejected ? tr("Rejected") : roleText(turn.role),
                               toQString(excerpt(turn.text)).simplified()));
        item->setData(Qt::CheckStateRole,
                      hasSwitch ? QVariant(turn.isSwitchedOff ? Qt::Unchecked : Qt::Checked) : QVariant());
    }
    m_position = std::min(m_position, count - 1);
    m_turns->setCurrentRow(m_position);
}

change::OfTurn EditPanel::changeAt(int position) const {
    const Conversation& conversation = m_shown.conversation;
    const int beyond = position - static_cast<int>(conversation.turns.size());
    return changeOfTurn(conversation, beyond < 0 ? position : firstRejectedOf(conversation) + beyond, beyond >= 0);
}

const Turn& EditPanel::turnAt(int position) const {
    const change::OfTurn place = changeAt(position);
    return (place.isRejected ? m_shown.conversation.rejected : m_shown.conversation.turns)[place.turn];
}

void EditPanel::showTurn() {
    const QString text = m_position < 0 ? QString() : forEditor(turnAt(m_position).text);
    if (text != typedText(*m_editor)) {
        const QSignalBlocker blocker(m_editor);
        m_editor->setPlainText(text);
        m_editor->moveCursor(QTextCursor::End);
    }
    m_editor->document()->setModified(false);
    showTokens();
}

std::optional<change::OfTurn> EditPanel::typedChange() const {
    if (m_position < 0 || !m_editor->document()->isModified()) return std::nullopt;
    const std::string& original = turnAt(m_position).text;
    change::OfTurn change = changeAt(m_position);
    change.text = fromEditor(typedText(*m_editor), original);
    return change.text != original ? std::optional(change) : std::nullopt;
}

void EditPanel::showTokens() {
    const auto typed = typedChange();
    for (QPushButton* button : {m_apply, m_revert}) button->setEnabled(typed.has_value());
    keepDraft();
    if (m_position < 0) {
        m_tokenJob.cancel();
        m_counts->clear();
        return;
    }
    m_tokenJob.start([shown = m_shown, change = typed.value_or(changeAt(m_position)), font = tokenFont(font())](
                         const Job&) { return tryChange(*shown.corpus, shown.row, shown.conversation, change, font); },
                     [this](TurnTrial trial) {
                         const QString marks = marksText(*m_shown.corpus, m_shown.row);
                         m_counts->setText(tr("Row %1 · %2").arg(QString::number(m_shown.row), trial.counts) +
                                           (marks.isEmpty() ? marks : tr(" · %1").arg(marks)));
                         m_tokenStack->showContent();
                         m_tokens->setText(std::move(trial.text));
                         if (trial.firstChanged >= 0) m_tokens->mark(trial.firstChanged);
                     });
}

void EditPanel::applyTyped() {
    if (const auto change = typedChange()) request(*change);
}

void EditPanel::switchSupervision(const QListWidgetItem* item) {
    const bool isOn = item->checkState() == Qt::Checked;
    applyTyped();
    change::OfTurn change = changeAt(m_turns->row(item));
    change.isSupervised = isOn;
    request(change);
}

// The next change may come before the corpus that has this one.
void EditPanel::request(const change::OfTurn& change) {
    Rewrite(change).apply(m_shown.conversation);
    m_editor->document()->setModified(false);
    Q_EMIT selection().editRequested({m_shown.corpus, {m_shown.row}, change});
    keepDraft();
}

} // namespace tilewright
