// Drives the real window on a dataset, from an empty cache, and prints how long its user waits.
//
//     QT_QPA_PLATFORM=offscreen build/bin/window_speed DATA MODEL

#include "app/window/main_window.h"
#include "engine/project/setting_list.h"
#include "tests/support/scratch.h"
#include "widgets/packs/pack_model.h"
#include "widgets/plain_text.h"
#include "widgets/samples/sample_model.h"

#include <QApplication>
#include <QProcess>
#include <QScrollBar>
#include <QSettings>
#include <QSpinBox>
#include <QTableView>
#include <QTest>

#include <fmt/core.h>

using namespace tilewright;
namespace fs = std::filesystem;

namespace {

constexpr const char* kAppearOption = "--appear";

/// A window whose table of samples is scrolled and painted sixty times a second.
class Session {
public:
    explicit Session(const fs::path& project) {
        m_window.resize(1600, 950);
        m_window.show();
        QObject::connect(&m_frames, &QTimer::timeout, [this] { scroll(); });
        std::ignore = QTest::qWaitForWindowActive(&m_window);
        m_frames.start(kFrameMs);
        restart();
        m_window.open(project);
    }

    void restart() {
        m_clock.start();
        m_frameClock.start();
        m_longestFrameMs = 0;
        m_busiestFrameMs = 0;
        m_threadMsAtFrame = threadMs();
        m_cpuAtStart = std::clock();
    }

    /// Prints the time since restart() at which `holds` first did.
    void report(std::string_view what, const std::function<bool()>& holds) {
        for (bool isFirst = true; std::exchange(isFirst, false) || !holds();) {
            const Document& document = m_window.document();
            if (document.state() != Document::State::Loading && document.state() != Document::State::Ready)
                throw std::runtime_error("the data did not load: " + document.error().toStdString());
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        endFrame();
        fmt::print("{:<34} {:7.2f} s   longest stall {:4} ms, {:4} of CPU   all CPU {:7.2f} s\n", what,
                   static_cast<double>(m_clock.elapsed()) / 1000, std::max<qint64>(0, m_longestFrameMs - kFrameMs),
                   m_busiestFrameMs, static_cast<double>(std::clock() - m_cpuAtStart) / CLOCKS_PER_SEC);
    }

    [[nodiscard]] bool showsRows() const {
        const int top = m_table->rowAt(0);
        return m_table->isVisible() && top >= 0 &&
               !m_samples->index(top, static_cast<int>(SampleColumn::Text)).data().toString().isEmpty();
    }
    [[nodiscard]] bool showsAllRows() {
        return isReady() && m_samples->rowCount() == m_window.document().corpus()->rowCount() && showsRows();
    }
    [[nodiscard]] bool showsPlan() {
        return isReady() && m_packs->packs().corpus == m_window.document().corpus() &&
               std::ranges::none_of(
                   m_window.findChild<QWidget*>("samples")->findChildren<BackgroundJob*>(),
                   [this](const BackgroundJob* job) { return job->parent() != m_samples && job->isRunning(); });
    }
    [[nodiscard]] bool isIdle() {
        m_scrolls = false;
        const bool idle = !m_window.document().verifying().isRunning() &&
                          std::ranges::none_of(m_window.findChildren<BackgroundJob*>(), &BackgroundJob::isRunning);
        m_scrolls = idle;
        return idle;
    }

    void halve(std::string_view key) {
        auto* box = m_window.findChild<QSpinBox*>(toQString(key));
        const QString value = QString::number(std::max(1, box->value() / 2));
        box->setFocus();
        QTest::keySequence(box, QKeySequence::SelectAll);
        QTest::keyClicks(box, value);
        restart();
        QTest::keyClick(box, Qt::Key_Return);
    }

    /// In the table of samples.
    void press(const QKeySequence& keys) {
        m_window.activateWindow(); // without a window manager, nothing else does after a dialog
        std::ignore = QTest::qWaitForWindowActive(&m_window);
        m_table->setFocus();
        restart();
        QTest::keySequence(m_table, keys);
    }
    [[nodiscard]] bool showsFirstRow(bool isDropped) const {
        return m_samples->index(0, static_cast<int>(SampleColumn::Status)).data().toString().startsWith("Dropped") ==
               isDropped;
    }

private:
    static constexpr int kFrameMs = 16;

    [[nodiscard]] bool isReady() { return m_window.document().state() == Document::State::Ready; }

    /// The CPU time of the UI thread, which other programs on the machine do not lengthen.
    static qint64 threadMs() {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return (time.tv_sec * 1000) + (time.tv_nsec / 1'000'000);
    }

    void endFrame() {
        m_longestFrameMs = std::max(m_longestFrameMs, m_frameClock.restart());
        const qint64 before = std::exchange(m_threadMsAtFrame, threadMs());
        m_busiestFrameMs = std::max(m_busiestFrameMs, m_threadMsAtFrame - before);
    }

    void scroll() {
        endFrame();
        QScrollBar* bar = m_table->verticalScrollBar();
        if (m_scrolls) bar->setValue(bar->value() < bar->maximum() ? bar->value() + 1 : 0);
    }

    MainWindow m_window;
    SampleModel* m_samples = m_window.findChild<SampleModel*>();
    PackModel* m_packs = m_window.findChild<PackModel*>();
    QTableView* m_table = m_window.findChild<QWidget*>("samples")->findChild<QTableView*>();
    QTimer m_frames;
    QElapsedTimer m_clock;
    QElapsedTimer m_frameClock;
    qint64 m_longestFrameMs = 0;
    qint64 m_busiestFrameMs = 0;
    qint64 m_threadMsAtFrame = 0;
    std::clock_t m_cpuAtStart = 0;
    bool m_scrolls = true;
};

/// From starting this program anew, which links all that the window does, until that has painted its window.
void measureStart() {
    constexpr int kStarts = 5;
    std::vector<qint64> times;
    for (int start = 0; start < kStarts; ++start) {
        QElapsedTimer clock;
        clock.start();
        QProcess window;
        window.start(QCoreApplication::applicationFilePath(), {kAppearOption});
        if (!window.waitForReadyRead()) throw std::runtime_error("the window did not appear");
        times.push_back(clock.elapsed());
        window.waitForFinished();
    }
    std::ranges::sort(times);
    fmt::print("{:<34} {:7.2f} s   median of {}, slowest {:.2f} s\n", "the window appears",
               static_cast<double>(times[kStarts / 2]) / 1000, kStarts, static_cast<double>(times.back()) / 1000);
}

void appear() {
    MainWindow window;
    window.show();
    std::ignore = QTest::qWaitForWindowExposed(&window);
    window.repaint();
    fmt::print("shown\n");
    std::fflush(stdout);
}

void measure(const fs::path& data, const std::string& model) {
    const test::Scratch scratch;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, pathText(scratch.path()));
    for (const char* variable : {"XDG_CONFIG_HOME", "XDG_DATA_HOME"}) qputenv(variable, scratch.path().c_str());
    measureStart();
    Settings overrides;
    overrides.set(setting::kModel.key, model);
    overrides.set(setting::kCache.key, (scratch / "cache").string());
    saveProject(withOverrides(openProject(data), overrides), scratch / "project.json");
    {
        Session first(scratch / "project.json");
        first.report("open: first rows", [&] { return first.showsRows(); });
        first.report("open: all rows", [&] { return first.showsAllRows(); });
        first.report("open: all pictures checked", [&] { return first.isIdle(); });
    }
    Session again(scratch / "project.json");
    again.report("reopen: all rows", [&] { return again.showsAllRows(); });
    again.report("reopen: all pictures rechecked", [&] { return again.isIdle(); });
    for (const std::string_view key : {setting::kMaxTiles.key, setting::kPackTokens.key}) {
        again.halve(key);
        again.report(fmt::format("half {}: tiles and packs", key), [&] { return again.showsPlan(); });
        again.report(fmt::format("half {}: all stages", key), [&] { return again.isIdle(); });
    }
    for (const auto& [what, keys, isDropped] : {std::tuple("drop one row", "D", true),
                                                {"undo that", "Ctrl+Z", false},
                                                {"drop three rows in a burst", "Ctrl+Home, D, D, D", true},
                                                {"undo those", "Ctrl+Z, Ctrl+Z, Ctrl+Z", false},
                                                {"drop all rows", "Ctrl+A, D", true},
                                                {"undo that", "Ctrl+Z", false}}) {
        again.press(QKeySequence(keys));
        again.report(what, [&] { return again.showsFirstRow(isDropped); });
        again.report("  and all that follows", [&] { return again.isIdle(); });
    }
    for (const auto& [page, keys] : {std::pair("Mixture", "Ctrl+M"),
                                     {"Curate", "Ctrl+U"},
                                     {"Policies", "Ctrl+9"},
                                     {"Tokenizer", "Ctrl+0"},
                                     {"Packs", "Ctrl+5"},
                                     {"Train", "Ctrl+7"},
                                     {"Use", "Ctrl+8"}}) {
        again.press(QKeySequence(keys));
        again.report(fmt::format("show the {} page", page), [&] { return again.isIdle(); });
    }
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    if (QApplication::arguments().contains(kAppearOption)) {
        appear();
        return 0;
    }
    if (argc != 3) {
        fmt::print(stderr, "usage: window_speed DATA MODEL\n");
        return 2;
    }
    try {
        measure(argv[1], argv[2]);
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
}
