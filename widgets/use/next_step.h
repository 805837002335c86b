#pragma once

#include "widgets/run/command_status.h"

#include <functional>

namespace tilewright {

/// A note with a button that takes the next step of a job. It goes when that is taken, or when it is dismissed.
class NextStep : public CommandStatus {
    Q_OBJECT
public:
    NextStep();

    void offer(const QString& note, const QString& action, std::function<void()> step);

Q_SIGNALS:
    void dismissed();

private:
    QPushButton* m_action;
    std::function<void()> m_step;
};

} // namespace tilewright
