#include "engine/base/files.h"
#include "engine/project/setting_list.h"
#include "tests/app/jobs_driver.h"
#include "tests/app/window_audit.h"
#include "tests/app/window_test.h"
#include "widgets/colours.h"

#include <QApplication>
#include <QClipboard>
#include <QDialog>
#include <QListWidget>
#include <QPlainTextEdit>
#include <QSpinBox>
#include <QTableView>
#include <QTextBrowser>
#include <QTreeWidget>

#include <csignal>

using namespace tilewright;
using namespace tilewright::test;
namespace fs = std::filesystem;

namespace {

constexpr const char* kVictimVariable = "TILEWRIGHT_TEST_VICTIM";

} // namespace

class TestWindowFrame : public QObject, WindowTest {
    Q_OBJECT

    void open(const fs::path& project) const {
        m_window->open(project);
        settle();
    }
    void press(const char* keys) const {
        m_window->activateWindow(); // without a window manager, nothing else does after a dialog
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
        QTest::keySequence(m_window.get(), QKeySequence(keys));
    }
    void trigger(const QString& text) const {
        const QList<QAction*> actions = m_window->findChildren<QAction*>();
        const auto found = std::ranges::find(actions, text, &QAction::iconText);
        QVERIFY2(found != actions.end() && (*found)->isEnabled(), qPrintable(text));
        (*found)->trigger();
    }
    void enter(const char* key, const QString& value) const {
        auto* editor = m_window->findChild<QWidget*>("settings")->findChild<QWidget*>(key);
        editor->setFocus();
        QTest::keySequence(editor, QKeySequence::SelectAll);
        QTest::keyClicks(editor, value);
        QTest::keyClick(editor, Qt::Key_Return);
        settle();
    }
    [[nodiscard]] bool showsSetting(const char* key) const {
        return m_window->findChild<QWidget*>("settings")->findChild<QWidget*>(key)->isVisible();
    }
    [[nodiscard]] QDialog& dialog() const {
        return await<QDialog>(*m_window, "a dialog", [](const QDialog&) { return true; });
    }
    [[nodiscard]] QString copied() const {
        waitUntil(*m_window, "the command", [] { return !QApplication::clipboard()->text().isEmpty(); });
        const QString line = QApplication::clipboard()->text();
        QApplication::clipboard()->clear();
        return line;
    }

    /// The faults of the window, with each tab of each tab bar in front.
    QStringList faultsBehindTabs(QWidget& window, QList<QTabBar*> walked = {}) const {
        settle();
        QStringList faults = faultsOf(window);
        QList<QPointer<QTabBar>> bars;
        for (QTabBar* bar : window.findChildren<QTabBar*>())
            if (bar->isVisible() && !walked.contains(bar)) bars << bar;
        for (QTabBar* bar : bars) walked << bar;
        for (const QPointer<QTabBar>& bar : bars)
            for (int tab = 0, first = bar->currentIndex(); bar && tab <= bar->count(); ++tab) {
                if (tab == first || (tab < bar->count() && !bar->isTabVisible(tab))) continue;
                bar->setCurrentIndex(tab < bar->count() ? tab : first);
                if (tab < bar->count()) faults += faultsBehindTabs(window, walked);
            }
        return faults;
    }

private Q_SLOTS:
    void init() {
        if (qEnvironmentVariableIsSet(kVictimVariable)) return;
        startAfresh();
        m_tiny->addDataset("chat", chatRow({"Sky?", "Blue"}) + chatRow({"Grass?", "Green"}));
    }
    void cleanup() { m_window.reset(); }

    void everyPageAndDialogIsAccessibleAndFits() {
        const std::string markup = kMarkup.toStdString();
        writePicture(at(markup + ".png"), {112, 56});
        m_tiny->addDataset(markup, chatRow({"<image>\n" + markup, markup}, {markup + ".png"}) +
                                       chatRow({"<image>\n" + markup, markup}, {markup + "absent.png"}));
        m_tiny->project.settings.set(setting::kSystemText.key, markup);
        saveProject(m_tiny->project, at(markup + ".json"));
        QStringList faults = faultsOf(*m_window);
        open(at(markup + ".json"));
        m_window->selection().setRow(2);
        faults += faultsBehindTabs(*m_window);
        for (const char* action :
             {"Import…", "Export Data…", "Bundle…", "Map Fields…", "Assemble a Model…", "Open a Remote Run…",
              "Replace (R)", "Manual", "Keyboard Shortcuts", "About Tilewright"}) {
            trigger(action);
            faults += faultsBehindTabs(dialog());
            dialog().reject();
        }
        click(*m_window, "Copy and Edit…");
        faults += faultsBehindTabs(dialog());
        dialog().reject();
        press("Ctrl+U");
        click(*m_window, "Scores…");
        faults += faultsBehindTabs(dialog());
        dialog().reject();
        fs::copy(TILEWRIGHT_STORED_RUN, at("stored"), fs::copy_options::recursive);
        QTimer::singleShot(0, this, [this] { chooseFile(*m_window, at("stored/run")); });
        trigger("Follow Another Run…");
        awaitText(*m_window, "Stopped");
        faults += faultsBehindTabs(*m_window);
        press("Alt+Home");
        faults += faultsOf(*m_window);
        faults.removeDuplicates();
        for (const QString& fault : faults) qWarning() << fault;
        QCOMPARE(faults.size(), 0);
    }

    void theAuditFindsEachKindOfFault() {
        QWidget window;
        window.setMinimumWidth(1400);
        new QLineEdit(&window);
        new QLabel(kMarkup, &window);
        for (const char* text : {"One", "Two"}) window.addAction(text, Qt::Key_F3);
        window.show();
        QCOMPARE(faultsOf(window).size(), 4);
    }

    void theStartPageOpensRecentProjects() {
        awaitText(*m_window, "What you open is listed here");
        open(m_tiny->save());
        showWindow();
        auto& recent = named<QListWidget>(*m_window, "Recent projects");
        QCOMPARE(recent.count(), 1);
        QTest::mouseClick(recent.viewport(), Qt::LeftButton, {}, recent.visualItemRect(recent.item(0)).center());
        settle();
        QCOMPARE(document().file(), at("project.json"));
    }

    void aPageWithoutDataOffersToOpenSome() {
        for (const char* keys : {"Ctrl+M", "Ctrl+U", "Ctrl+1", "Ctrl+9", "Ctrl+5"}) {
            press(keys);
            QVERIFY2(offers(*m_window, "Open Data…"), keys);
        }
    }

    void settingsAreSearchedAndShowWhatTheyReplace() {
        open(m_tiny->save());
        enter("max_tiles", "3");
        awaitText(*m_window, "is 12");
        awaitText(*m_window, "1 to 1,024 tiles");
        click(*m_window, "Changed");
        QVERIFY(showsSetting("max_tiles") && !showsSetting("min_tiles"));
        fill(*m_window, "Search the settings", "weight decay");
        click(*m_window, "Show a Stage's");
        QVERIFY(showsSetting("weight_decay") && !showsSetting("lr"));
        enter("weight_decay", "0.5");
        awaitText(*m_window, "The preset has 0.01");
        fill(*m_window, "Search the settings", "no such words");
        click(*m_window, "Show All Settings");
        QVERIFY(showsSetting("lr"));
    }

    void aCopiedCommandDoesWhatTheWindowDoes() {
        open(m_tiny->save());
        enter("system_text", "Not saved");
        named<QTableView>(*m_window, "Samples").setFocus();
        press("D");
        settle();
        const fs::path byShell = at("it's $HOME `a` \"b\" !\\ 图");
        trigger("Export Data…");
        named<QLineEdit>(dialog(), "Folder").setText(pathText(byShell));
        click(dialog(), "Copy as Command");
        const QString exporting = copied();
        fill(dialog(), "Folder", pathText(at("by window")));
        click(dialog(), "Export");
        awaitText(dialog(), "Wrote 1 of 2");
        dialog().reject();
        press("Ctrl+Shift+C");
        const QStringList training = copied().split(' ');
        m_window.reset();

        QCOMPARE(QProcess::execute("sh", {"-c", exporting}), 0);
        QCOMPARE(readFile(byShell / "chat.jsonl"), readFile(at("by window/chat.jsonl")));
        QCOMPARE(training.at(1), "train");
        const Project trained = openProject(toPath(training.at(2)));
        QCOMPARE(trained.settings[setting::kSystemText], "Not saved");
        QVERIFY(trained.edits != nullptr);
    }

    void theThemeIsChosenAndKept() {
        trigger("Dark");
        showWindow();
        QVERIFY(isDark(m_window->palette()));
        trigger("As the Desktop");
        QTRY_VERIFY(!isDark(m_window->palette()));
    }

    void helpHasTheManualAndTheLicences() {
        press("F1");
        QVERIFY(named<QTextBrowser>(dialog(), "Page of the manual").toPlainText().startsWith("The window"));
        dialog().reject();
        trigger("About Tilewright");
        QVERIFY(named<QTextBrowser>(dialog(), "Licences").toPlainText().contains("QCustomPlot"));
    }

    /// Runs only in the child of the next test.
    void workUntilKilled() {
        if (!qEnvironmentVariableIsSet(kVictimVariable)) return;
        const fs::path project = toPath(qEnvironmentVariable(kVictimVariable));
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, pathText(project.parent_path()));
        showWindow();
        open(project);
        enter("max_tiles", "3");
        press("Ctrl+0");
        fill(*m_window, "New token", "<think>");
        click(*m_window, "Add");
        click(*m_window, "Copy and Edit…");
        settle();
        QTest::keyClicks(&named<QPlainTextEdit>(dialog(), "Template"), "half a template");
        dialog().reject();
        m_window->selection().setRow(1);
        press("Ctrl+E");
        settle();
        QTest::keyClicks(&named<QPlainTextEdit>(*m_window, "Text of the turn"), " in spring");
        QTest::qWait(kPatienceMs);
    }

    void unsavedWorkOutlivesAKill() {
        const fs::path project = m_tiny->save();
        m_window.reset();
        QProcess victim;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert(kVictimVariable, pathText(project));
        victim.setProcessEnvironment(environment);
        victim.setProcessChannelMode(QProcess::ForwardedChannels);
        victim.start(QApplication::applicationFilePath(), {"workUntilKilled"});
        const auto hasLastKey = [this] {
            const QFileInfoList drafts = QDir(pathText(at("tilewright/unsaved"))).entryInfoList({"turn-*.json"});
            return !drafts.empty() && readFile(toPath(drafts[0].filePath())).find("in spring") != std::string::npos;
        };
        QVERIFY(QTest::qWaitFor([&] { return victim.state() == QProcess::NotRunning || hasLastKey(); }, kPatienceMs));

        showWindow(); // beside the other, whose work it must leave alone
        open(project);
        QVERIFY(!document().isModified());
        QCOMPARE(kill(static_cast<pid_t>(victim.processId()), SIGKILL), 0);
        QVERIFY(victim.waitForFinished() && victim.exitStatus() == QProcess::CrashExit);

        showWindow();
        const QListWidgetItem* recent = named<QListWidget>(*m_window, "Recent projects").item(0);
        QTRY_COMPARE(recent->data(Qt::AccessibleDescriptionRole).toString(), "unsaved changes");
        open(project);
        awaitText(*m_window, "Unsaved changes from");
        QCOMPARE(document().project().settings[setting::kMaxTiles], 3);
        QTRY_COMPARE(named<QPlainTextEdit>(*m_window, "Text of the turn").toPlainText(), "Green in spring");
        QCOMPARE(m_window->selection().row(), 1);
        press("Ctrl+0");
        QCOMPARE(named<QTableView>(*m_window, "New tokens").model()->index(0, 0).data().toString(), "<think>");
        click(*m_window, "Copy and Edit…");
        awaitText(dialog(), "What you had not saved is back");
        QVERIFY(named<QPlainTextEdit>(dialog(), "Template").toPlainText().contains("half a template"));
        dialog().reject();

        press("Ctrl+S");
        showWindow();
        open(project);
        QVERIFY(!document().isModified());
        QCOMPARE(document().project().settings[setting::kMaxTiles], 3);
        QCOMPARE(document().corpus()->preview(1).conversation.turns.back().text, "Green in spring");
    }
};

QTEST_MAIN(TestWindowFrame)
#include "test_window_frame.moc"
