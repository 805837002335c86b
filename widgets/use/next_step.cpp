#include "widgets/use/next_step.h"

#include <QLayout>
#include <QPushButton>
#include <QToolButton>

#include <utility>

namespace tilewright {

NextStep::NextStep() : CommandStatus(false), m_action(new QPushButton) {
    auto* dismiss = new QToolButton;
    dismiss->setText(QStringLiteral("✕"));
    dismiss->setAutoRaise(true);
    dismiss->setAccessibleName(tr("Dismiss"));
    dismiss->setToolTip(dismiss->accessibleName());
    layout()->addWidget(m_action);
    layout()->addWidget(dismiss);
    connect(m_action, &QPushButton::clicked, this, [this] {
        clear();
        std::exchange(m_step, {})();
    });
    connect(dismiss, &QToolButton::clicked, this, [this] {
        clear();
        Q_EMIT dismissed();
    });
}

void NextStep::offer(const QString& note, const QString& action, std::function<void()> step) {
    m_action->setText(action);
    m_step = std::move(step);
    showNote(note);
}

} // namespace tilewright
