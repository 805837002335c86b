// Opens a long run in the window's Train page, works it, and prints how long the event loop is held.
//
//     QT_QPA_PLATFORM=offscreen build/bin/curves_speed [STEPS]

#include "app/window/main_window.h"
#include "tests/app/jobs_driver.h"
#include "tests/support/scratch.h"
#include "tests/widgets/curves/made_up_run.h"
#include "widgets/curves/curve_plot.h"
#include "widgets/curves/curves_view.h"

#include <QApplication>
#include <QSettings>
#include <QSlider>
#include <QTest>

#include <fmt/core.h>

#include <random>

using namespace tilewright;

namespace {

/// Noisy, with four datasets, three parts, a validation every 1,000 steps and a spike every 20,000.
RunFolder longRun(const std::filesystem::path& folder, std::int64_t steps) {
    const RunFolder run = test::madeUpRun(folder, {});
    std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed)
    std::lognormal_distribution noise(0.0, 0.1);
    std::vector<StepMetrics> piece;
    for (std::int64_t step = 1; step <= steps; ++step) {
        const double done = static_cast<double>(step) / static_cast<double>(steps);
        const double level = 0.5 + 2 / (1 + 30 * done);
        StepMetrics& metrics =
            piece.emplace_back(StepMetrics{.stage = "2",
                                           .step = step,
                                           .loss = level * noise(random) + (step % 20'000 == 0 ? 3 : 0),
                                           .learningRate = 1e-4 * (1 - done),
                                           .gradientNorm = 2 * noise(random),
                                           .tokens = 16'000,
                                           .seconds = noise(random)});
        for (const char* name : {"captions", "charts", "documents", "questions"})
            metrics.datasetLosses.emplace_back(name, level * noise(random));
        for (const char* name : {"encoder", "projector", "decoder"})
            metrics.partGradientNorms.emplace_back(name, noise(random));
        if (step % 1000 == 0) metrics.validationLoss = 1.1 * level;
        metrics.peakShare = 0.4 * noise(random);
        metrics.memoryBytes = std::int64_t{40} << 30;
        metrics.waitSeconds = 0.001 * noise(random);
        if (piece.size() == 10'000 || step == steps) test::appendSteps(run, std::exchange(piece, {}));
    }
    test::writeProject(run, R"("lr": 1e-4)");
    return run;
}

/// Calls `act` and then the event loop, until it returns false.
void measure(std::string_view what, const std::function<bool(int)>& act) {
    const auto cpuMs = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return 1e3 * static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_nsec);
    };
    QElapsedTimer whole;
    whole.start();
    qint64 longest = 0;
    double longestCpu = 0;
    const double cpuAtStart = cpuMs();
    int turns = 0;
    for (bool goesOn = true; goesOn; ++turns) {
        const qint64 start = whole.elapsed();
        const double cpu = cpuMs();
        goesOn = act(turns);
        for (int pass = 0; pass < 2; ++pass) QCoreApplication::processEvents(); // the redraw, and then its painting
        longest = std::max(longest, whole.elapsed() - start);
        longestCpu = std::max(longestCpu, cpuMs() - cpu);
        QThread::msleep(1);
    }
    fmt::print("{:<10} {:6.2f} s   longest turn {:4} ms ({:3.0f} ms of CPU)   mean {:5.1f} ms of CPU\n", what,
               static_cast<double>(whole.elapsed()) / 1000, longest, longestCpu, (cpuMs() - cpuAtStart) / turns);
}

} // namespace

int main(int argc, char** argv) {
    const QApplication application(argc, argv);
    const test::Scratch scratch;
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, QString::fromStdString(scratch.path()));
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
        qputenv(variable, scratch.path().c_str());
    const std::int64_t steps = QApplication::arguments().value(1, "1000000").toLongLong();
    const RunFolder run = longRun(scratch / "run", steps);
    fmt::print("{} steps, {} MB of metrics\n", steps, file_size(run.metricsFile()) / 1'000'000);

    MainWindow window;
    window.resize(1600, 1000);
    window.show();
    std::ignore = QTest::qWaitForWindowActive(&window);
    CurvesView& view = *window.findChild<CurvesView*>();
    CurvePlot& plot = *view.findChild<CurvePlot*>();
    constexpr int kTurns = 36;

    measure("open", [&](int turn) {
        if (turn == 0) window.open(run.path);
        return view.curves().positions().last < steps || view.isLoading();
    });
    measure("cursor", [&](int turn) {
        QTest::mouseMove(window.windowHandle(), plot.mapTo(&window, plot.pointOf(1 + steps * turn / kTurns)));
        return turn < kTurns;
    });
    measure("smooth", [&](int turn) {
        view.findChild<QSlider*>()->setValue(kTurns - turn);
        return turn < kTurns;
    });
    view.findChild<QSlider*>()->setValue(4);
    measure("zoom", [&](int turn) {
        plot.zoom(turn < kTurns ? 1.3 : 1 / 1.3);
        return turn < 2 * kTurns;
    });
    measure("spikes", [&](int turn) {
        QTest::keyClick(&window, Qt::Key_F8);
        return turn < kTurns;
    });
    measure("grow", [&](int turn) {
        if (turn == 0) test::showTab(window, "Validation"); // the tab that does most for each step
        test::appendSteps(run, std::vector<StepMetrics>{{.stage = "2", .step = steps + 1 + turn, .loss = 1}});
        view.refresh();
        return turn < kTurns;
    });
    measure("close", [&](int) {
        view.follow({});
        return false;
    });
}
