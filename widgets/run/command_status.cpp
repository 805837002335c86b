#include "widgets/run/command_status.h"

#include "widgets/colours.h"
#include "widgets/plain_text.h"
#include "widgets/progress_bar.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPainter>
#include <QProgressBar>
#include <QPushButton>

namespace tilewright {

CommandStatus::CommandStatus(bool offersStop)
    : m_offersStop(offersStop), m_text(plainLabel()), m_bar(new QProgressBar), m_stop(new QPushButton(tr("Stop"))) {
    m_text->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_text->setWordWrap(true);
    m_text->setMinimumWidth(80); // else a long path widens the whole window
    m_bar->setTextVisible(false);
    m_bar->setFixedHeight(8);
    m_stop->setAutoDefault(false);
    connect(m_stop, &QPushButton::clicked, this, &CommandStatus::stopRequested);

    auto* work = new QVBoxLayout;
    work->addWidget(m_text);
    work->addWidget(m_bar);
    auto* layout = new QHBoxLayout(this);
    layout->addLayout(work, 1);
    layout->addWidget(m_stop);
    clear();
}

void CommandStatus::showProgress(const QString& task, qint64 done, qint64 total) {
    setProgress(*m_bar, done, total);
    present(Mode::Progress, m_timeLeft.describe(task, done, total));
}

void CommandStatus::showNote(const QString& text) {
    present(Mode::Note, text);
}

void CommandStatus::showError(const QString& text) {
    present(Mode::Error, text);
}

void CommandStatus::clear() {
    showNote({});
}

QString CommandStatus::error() const {
    return m_mode == Mode::Error ? m_text->text() : QString();
}

void CommandStatus::paintEvent(QPaintEvent* /*event*/) {
    if (m_mode == Mode::Progress) return;
    const Hue hue = m_mode == Mode::Error ? Hue::Vermillion : Hue::Blue;
    QPainter painter(this);
    painter.fillRect(rect(), tintOf(hue, palette(), 0.14F));
    painter.fillRect(0, 0, 3, height(), colourOf(hue, palette()));
}

void CommandStatus::present(Mode mode, const QString& text) {
    m_mode = mode;
    if (mode != Mode::Progress) m_timeLeft = {};
    m_text->setText(text);
    m_bar->setVisible(mode == Mode::Progress);
    m_stop->setVisible(mode == Mode::Progress && m_offersStop);
    layout()->setContentsMargins(mode == Mode::Progress ? QMargins() : QMargins(11, 7, 8, 7));
    setVisible(!text.isEmpty());
    update();
}

} // namespace tilewright
