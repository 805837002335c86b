#include "engine/base/files.h"
#include "engine/project/setting_list.h"
#include "engine/project/steering.h"
#include "tests/app/jobs_driver.h"
#include "tests/app/window_test.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/curves/curves_view.h"
#include "widgets/explain/step_panel.h"
#include "widgets/run/command_dialog.h"

#include <QListWidget>
#include <QPlainTextEdit>
#include <QTableView>

#include <csignal>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

/// The cases are the steps of one job. Its `ssh` runs each command in a folder here; test_ssh.py has a real one.
class TestRemotePage : public QObject, WindowTest {
    Q_OBJECT

    CurvePlot& plot() { return named<CurvePlot>(*m_window, "Curves"); }
    StepPanel& panel() { return *m_window->findChild<StepPanel*>(); }
    CommandDialog& dialog() {
        return await<CommandDialog>(*m_window, "a dialog", [](const CommandDialog&) { return true; });
    }
    void confirm(const QString& action) {
        click(dialog(), action);
        waitUntil(*m_window, "the dialog's end", [this] { return m_window->findChild<CommandDialog*>() == nullptr; });
    }
    void openRemote(const QString& run) {
        for (QAction* action : m_window->findChildren<QAction*>())
            if (action->text().endsWith("a Remote Run…")) action->trigger();
        fill(dialog(), "Run", run);
        confirm("Open");
    }
    void explain(Position step) {
        waitUntil(*m_window, "the runs' end", [this] { return !m_window->findChild<CurvesView*>()->isLoading(); });
        QTest::qWait(20); // the plot redraws later
        QTest::mouseClick(m_window->windowHandle(), Qt::LeftButton, {},
                          plot().mapTo(m_window.get(), plot().pointOf(step)));
        waitUntil(*m_window, "the rows", [this] { return panel().model().rowCount() > 0 && !panel().isReading(); });
    }
    /// Once, from its mirror, and with the branch beginning where it leaves it.
    void expectParent() {
        waitUntil(*m_window, "the parent", [this] { return plot().scene().runs.size() > 1; });
        waitUntil(*m_window, "the fork", [this] { return plot().scene().shownPositions(0).first > 1; });
        QCOMPARE(plot().scene().runs.size(), 2U);
        QVERIFY(!isSameRun(plot().scene().runs[1]->folder, {at("host/parent")}));
    }

private Q_SLOTS:
    void initTestCase() {
        QLocale::setDefault(QLocale::English);
        startAfresh();
        fs::create_directories(at("host"));
        writeFile(at("host/ssh"), "#!/bin/sh\n[ \"$1\" != -G ] || exit 0\nfor line; do :; done\n"
                                  "cd \"${0%/*}\" && exec sh -c \"$line\"\n");
        fs::permissions(at("host/ssh"), fs::perms::owner_all);
        qputenv("PATH", QByteArray(at("host").c_str()) + ':' + qgetenv("PATH"));
        qputenv("XDG_RUNTIME_DIR", at("host").c_str());
        qputenv("TILEWRIGHT_REMOTE_PROGRAM", (installationFolder() / "bin/tilewright").c_str());
        std::string rows;
        for (int row = 0; row < 40; ++row) rows += chatRow({"Say " + std::to_string(row), "One.", "Next?", "Two."});
        m_tiny->addDataset("texts", rows);
        m_tiny->project.settings.set(setting::kModel.key, std::string(TILEWRIGHT_STORED_MODEL));
        m_tiny->project.stages = {{.name = "2"}};
        commandLine({"train", pathText(m_tiny->save()), "--out", pathText(at("host/parent")), "--detach",
                     "--device=cpu", "--dtype=float32", "--threads=1", "--set=system_text=Hi.", "--pack-tokens=200",
                     "--steps=100000"});
    }

    void cleanupTestCase() {
        for (const char* run : {"host/parent", "host/branch"})
            if (const auto engine = RunFolder{at(run)}.engineProcess()) kill(*engine, SIGKILL);
        m_window.reset();
    }

    void pausingMovesNothing() {
        openRemote("gpu:parent");
        awaitText(*m_window, "of 100,000");
        waitUntil(*m_window, "steps", [this] { return plot().isVisible() && plot().scene().lastPosition() > 20; });
        const QPoint corner = plot().mapTo(m_window.get(), QPoint());
        click(*m_window, "Pause");
        awaitText(*m_window, "Paused");
        QCoreApplication::processEvents();
        QCOMPARE(plot().mapTo(m_window.get(), QPoint()), corner);
    }

    void thePausedRunAnswers() {
        showTab(*m_window, "Chat");
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Message"), "Say 3");
        click(*m_window, "Send");
        awaitText(*m_window, "written");
    }

    void aRowsAnswerStandsBesideItsOwnQuestion() {
        explain(plot().scene().lastPosition() / 2);
        const QAbstractItemModel& rows = *named<QTableView>(*m_window, "The step's rows").model();
        QCOMPARE(rows.index(0, StepRowModel::Text).data(), "Two.  ←  Next?");
    }

    void aBranchStopsItsParentAndLiesOverIt() {
        const std::int64_t row = panel().selectedRows().at(0).row();
        click(*m_window, "Drop Rows");
        click(*m_window, "Save Now");
        waitUntil(*m_window, "a checkpoint",
                  [this] { return !RunFolder{at("host/parent")}.savedCheckpoints().empty(); });
        click(*m_window, "Branch…");
        QTest::keyClick(&named<QWidget>(dialog(), "From"), Qt::Key_End);
        fill(dialog(), "Folder on gpu", "branch");
        confirm("Branch");
        awaitText(*m_window, "gpu:branch");
        click(*m_window, "Stop");
        awaitText(*m_window, "Stopped");
        QVERIFY(!RunFolder{at("host/parent")}.engineProcess());
        QCOMPARE(steeringAt(readEvents({at("host/branch")}), {0, 100'000}).droppedRows, intervalsOf({row}));
        expectParent();
    }

    void aBranchOpenedLaterFindsItsParentOnTheHost() {
        showWindow();
        openRemote("gpu:branch");
        expectParent();
        explain(plot().scene().shownPositions(0).first / 2);
        awaitText(*m_window, " of parent");
    }

    void theStartPageOpensARecentRemoteRun() {
        showWindow();
        auto& recent = named<QListWidget>(*m_window, "Recent runs");
        QCOMPARE(recent.count(), 2);
        QCOMPARE(recent.item(0)->text(), "gpu:branch");
        QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, recent.visualItemRect(recent.item(0)).center());
        expectParent();
    }
};

QTEST_MAIN(TestRemotePage)
#include "test_remote_page.moc"
