#pragma once

#include "widgets/run/command_line.h"

#include <QStringList>

#include <memory>

class QProcess;

namespace tilewright {

/// Aims `process` at this installation's `tilewright`, asking for results and progress as JSON.
void prepareEngine(QProcess& process, const QStringList& arguments);

struct EngineProgress {
    QString task;
    qint64 done = 0;
    qint64 total = 0;
};

/// Makes sense of a command's standard error, which may arrive in any pieces.
class EngineLog {
public:
    void feed(const QByteArray& bytes);

    /// The latest; without a task before the first.
    [[nodiscard]] const EngineProgress& progress() const { return m_progress; }
    /// The cause that the command gave for failing, if it did.
    [[nodiscard]] const QString& statedCause() const { return m_cause; }
    /// The stated cause, or else the last words of a command that died.
    [[nodiscard]] QString failure() const;

private:
    void readLine(const QByteArray& line);

    QByteArray m_unfinishedLine;
    EngineProgress m_progress;
    QString m_cause;
    QStringList m_lastLines;
};

} // namespace tilewright
