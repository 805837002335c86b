#include "widgets/panel_parts.h"

#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QApplication>
#include <QBoxLayout>
#include <QHeaderView>
#include <QLabel>
#include <QMouseEvent>
#include <QPushButton>
#include <QShortcut>
#include <QTableView>
#include <QToolTip>

namespace tilewright {
namespace {

class PointerDescriber : public QObject {
public:
    PointerDescriber(QWidget* widget, std::function<QString(QPoint)> describe)
        : QObject(widget), m_describe(std::move(describe)) {}

protected:
    bool eventFilter(QObject* widget, QEvent* event) override {
        if (event->type() == QEvent::ToolTip) {
            const auto* help = static_cast<QHelpEvent*>(event);
            const QString text = m_describe(help->pos());
            QToolTip::showText(help->globalPos(), text.isEmpty() ? text : plainToolTip(text));
            return true;
        }
        if (event->type() == QEvent::MouseMove)
            showStatusTip(widget, m_describe(static_cast<QMouseEvent*>(event)->pos()));
        if (event->type() == QEvent::Leave) showStatusTip(widget, {});
        return false;
    }

private:
    std::function<QString(QPoint)> m_describe;
};

} // namespace

MessageStack::MessageStack(QWidget* content) : m_message(noteLabel()), m_nextStep(new QPushButton) {
    m_message->setAlignment(Qt::AlignCenter);
    m_message->setTextInteractionFlags(Qt::TextSelectableByMouse);
    auto* page = new QFrame;
    page->setFrameShape(QFrame::StyledPanel);
    page->setBackgroundRole(QPalette::Base);
    page->setAutoFillBackground(true);
    auto* column = new QVBoxLayout(page);
    column->addStretch();
    column->addWidget(m_message);
    column->addWidget(m_nextStep, 0, Qt::AlignHCenter);
    column->addStretch();
    addWidget(content);
    addWidget(page);
    connect(m_nextStep, &QPushButton::clicked, this, &MessageStack::nextStepRequested);
}

void MessageStack::showContent() {
    setCurrentIndex(0);
}

void MessageStack::showMessage(const QString& message, const QString& nextStep) {
    m_message->setText(message);
    m_nextStep->setText(nextStep);
    m_nextStep->setVisible(!nextStep.isEmpty());
    setCurrentIndex(1);
}

QLabel* noteLabel(const QString& text) {
    QLabel* label = plainLabel(text);
    label->setWordWrap(true);
    label->setMinimumWidth(1); // a long path must not widen the window
    label->setForegroundRole(QPalette::PlaceholderText);
    return label;
}

QLabel* headingLabel(const QString& text, double scale) {
    QLabel* label = plainLabel(text);
    QFont font = label->font();
    font.setPointSizeF(font.pointSizeF() * scale);
    font.setBold(true);
    label->setFont(font);
    return label;
}

QPushButton* buttonFor(QAction* action) {
    auto* button = new QPushButton(withoutMnemonic(action->text()));
    button->setToolTip(action->toolTip());
    button->setEnabled(action->isEnabled());
    QObject::connect(action, &QAction::enabledChanged, button, &QWidget::setEnabled);
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

QHBoxLayout* layOutPanel(QWidget* panel, QWidget* body, QWidget* footer) {
    constexpr int kGap = 5;
    auto* column = new QVBoxLayout(panel);
    column->setContentsMargins(kGap, 2, kGap, kGap);
    column->setSpacing(kGap);
    auto* controls = new QHBoxLayout;
    column->addLayout(controls);
    column->addWidget(body, 1);
    if (footer != nullptr) column->addWidget(footer);
    return controls;
}

void setUpRowTable(QTableView* table, const QString& accessibleName) {
    table->setAccessibleName(accessibleName);
    table->setSelectionBehavior(QAbstractItemView::SelectRows);
    table->setSelectionMode(QAbstractItemView::SingleSelection);
    table->setTabKeyNavigation(false);
    table->setVerticalScrollMode(QAbstractItemView::ScrollPerItem);
    table->setShowGrid(false);
    table->setWordWrap(false);
    table->verticalHeader()->hide();
    table->verticalHeader()->setSectionResizeMode(QHeaderView::Fixed);
    table->verticalHeader()->setDefaultSectionSize(table->fontMetrics().height() + 8);
    table->horizontalHeader()->setHighlightSections(false);
    table->horizontalHeader()->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
    // Where several rows can be selected, Qt takes the Ctrl of these keys to mean "move without selecting".
    for (const auto key : {QKeySequence::MoveToStartOfDocument, QKeySequence::MoveToEndOfDocument}) {
        const auto jump = [table, key] {
            const int row = key == QKeySequence::MoveToEndOfDocument ? table->model()->rowCount() - 1 : 0;
            const bool selects = table->selectionMode() != QAbstractItemView::NoSelection;
            table->selectionModel()->setCurrentIndex(
                table->model()->index(row, 0), selects ? QItemSelectionModel::ClearAndSelect | QItemSelectionModel::Rows
                                                       : QItemSelectionModel::NoUpdate);
        };
        new QShortcut(key, table, jump, Qt::WidgetShortcut);
    }
}

void fitToNewRows(QTableView* table, qint64 largest) {
    const int digits = std::max(6, static_cast<int>(QString::number(largest).size()) + 2);
    table->setColumnWidth(0, digits * table->fontMetrics().horizontalAdvance('0'));
    table->doItemsLayout();
}

void finishTyping() {
    if (QWidget* editor = QApplication::focusWidget()) {
        editor->clearFocus();
        editor->setFocus();
    }
}

void showStatusTip(QObject* widget, QString text) {
    QStatusTipEvent tip(text.replace('\n', QStringLiteral(" · ")));
    QCoreApplication::sendEvent(widget, &tip);
}

void describeUnderPointer(QWidget* widget, std::function<QString(QPoint)> describe) {
    widget->setMouseTracking(true);
    widget->installEventFilter(new PointerDescriber(widget, std::move(describe)));
}

} // namespace tilewright
