#include "app/window/jobs/engine_protocol.h"

#include "app/cli/progress_protocol.h"
#include "engine/base/installation.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace tilewright {

void prepareEngine(QProcess& process, const QStringList& arguments) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert(progress_protocol::kVariable, progress_protocol::kJson);
    process.setProcessEnvironment(environment);
    process.setProgram(pathText(installationFolder() / "bin/tilewright"));
    process.setArguments(arguments + QStringList{"--json"});
}

void EngineLog::feed(const QByteArray& bytes) {
    QByteArrayList lines = (m_unfinishedLine + bytes).split('\n');
    m_unfinishedLine = lines.takeLast();
    for (const QByteArray& line : lines) readLine(line);
}

QString EngineLog::failure() const {
    if (!m_cause.isEmpty()) return m_cause;
    const QString lead = QCoreApplication::translate(
        "EngineLog", "The engine ended without giving a cause. The system ends it so when memory runs out.");
    return (QStringList{lead} + m_lastLines).join(u'\n');
}

void EngineLog::readLine(const QByteArray& line) {
    using namespace progress_protocol;
    constexpr qsizetype kLinesKept = 4;
    constexpr qsizetype kLongestLine = 2000;
    if (const QJsonObject report = QJsonDocument::fromJson(line).object(); report.contains(kTask)) {
        m_progress = {phaseText(report[kTask].toString()), report[kDone].toInteger(), report[kTotal].toInteger()};
    } else if (line.startsWith(kErrorPrefix)) {
        m_cause = QString::fromUtf8(line.mid(qstrlen(kErrorPrefix), kLongestLine));
    } else {
        m_lastLines << QString::fromUtf8(line.left(kLongestLine));
        if (m_lastLines.size() > kLinesKept) m_lastLines.removeFirst();
    }
}

} // namespace tilewright
