#pragma once

#include "engine/base/installation.h"
#include "tests/support/driver.h"
#include "widgets/plain_text.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>
#include <QTabBar>

namespace tilewright::test {

inline void showTab(const QWidget& window, const QString& title) {
    for (QTabBar* bar : window.findChildren<QTabBar*>())
        for (int tab = 0; tab < bar->count(); ++tab)
            if (bar->tabText(tab) == title) QTest::mouseClick(bar, Qt::LeftButton, {}, bar->tabRect(tab).center());
}

/// The last line that the command line prints, as a reference for what the window shows.
inline QJsonObject commandLine(const QStringList& arguments) {
    QProcess process;
    process.start(pathText(installationFolder() / "bin/tilewright"), arguments + QStringList{"--json"});
    process.waitForFinished(kPatienceMs);
    if (process.exitCode() != 0) throw std::runtime_error(process.readAllStandardError().toStdString());
    return QJsonDocument::fromJson(process.readAllStandardOutput().trimmed().split('\n').last()).object();
}

/// Presses Copy as Command in `root`, and runs that line in a shell after `before`. Returns what it prints. The event
/// loop goes on meanwhile, for a server of the test's own.
inline QString runCopiedCommand(const QWidget& root, const QString& before = {}, const QString& after = {}) {
    QGuiApplication::clipboard()->clear();
    click(root, "Copy as Command");
    waitUntil(root, "the command", [] { return !QGuiApplication::clipboard()->text().isEmpty(); });
    QProcess shell;
    shell.start("sh", {"-c", "PATH=\"$0:$PATH\"; " + before + QGuiApplication::clipboard()->text() + after,
                       pathText(installationFolder() / "bin")});
    waitUntil(root, "the command's end", [&shell] { return shell.state() == QProcess::NotRunning; });
    if (shell.exitCode() != 0) throw std::runtime_error(shell.readAllStandardError().toStdString());
    return QString::fromUtf8(shell.readAllStandardOutput());
}

} // namespace tilewright::test
