#pragma once

#include <QStackedWidget>

#include <functional>

class QAction;
class QHBoxLayout;
class QLabel;
class QPushButton;
class QTableView;

namespace tilewright {

/// Shows its content, or in its place a message with perhaps a next step.
class MessageStack : public QStackedWidget {
    Q_OBJECT
public:
    explicit MessageStack(QWidget* content);

    void showContent();
    void showMessage(const QString& message, const QString& nextStep = {});

Q_SIGNALS:
    void nextStepRequested();

private:
    QLabel* m_message;
    QPushButton* m_nextStep;
};

/// Plain, wrapping text of second rank.
[[nodiscard]] QLabel* noteLabel(const QString& text = {});
[[nodiscard]] QLabel* headingLabel(const QString& text, double scale);

/// A button that triggers the action, and has its text, its tips and its state.
[[nodiscard]] QPushButton* buttonFor(QAction* action);

/// Lays out a panel: a row of controls, which it returns, above `body` and an optional `footer`.
QHBoxLayout* layOutPanel(QWidget* panel, QWidget* body, QWidget* footer = nullptr);

/// One selected row at a time, and rows of one height, so that millions cost no more to show than a few.
void setUpRowTable(QTableView* table, const QString& accessibleName);

/// After a reset: fits the first column to numbers up to `largest`, and the scroll bar to the rows, which Qt would
/// only do after the selected row had failed to scroll into view.
void fitToNewRows(QTableView* table, qint64 largest);

/// Makes the editor that has the focus hand in what was typed.
void finishTyping();

/// Puts the text, as one line, in the status bar of the widget's window.
void showStatusTip(QObject* widget, QString text);

/// What `describe` says of the point under the pointer goes to the status bar and to a tool tip.
void describeUnderPointer(QWidget* widget, std::function<QString(QPoint)> describe);

} // namespace tilewright
