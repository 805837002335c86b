#pragma once

#include "app/window/main_window.h"
#include "tests/support/driver.h"
#include "tests/support/tiny_data.h"
#include "widgets/plain_text.h"

#include <QSettings>
#include <QTest>

namespace tilewright::test {

/// The main window and a tiny project, whose folder also takes the user's caches and settings.
class WindowTest {
protected:
    static constexpr QSize kSmallScreen{1366, 700};

    void startAfresh() {
        m_window.reset();
        m_tiny = std::make_unique<TinyProject>();
        for (const char* variable : {"XDG_CACHE_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME", "HF_HOME"})
            qputenv(variable, m_tiny->folder.path().c_str());
        qputenv("HF_HUB_OFFLINE", "1");
        qputenv("no_proxy", "*");
        QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, pathText(m_tiny->folder.path()));
        showWindow();
    }

    void showWindow() {
        m_window.reset();
        m_window = std::make_unique<MainWindow>();
        m_window->resize(kSmallScreen);
        m_window->show();
        m_window->activateWindow(); // Xvfb has no window manager to do it
        QVERIFY(QTest::qWaitForWindowActive(m_window.get()));
    }

    [[nodiscard]] std::filesystem::path at(const std::filesystem::path& name) const { return m_tiny->folder / name; }
    [[nodiscard]] Document& document() const { return m_window->document(); }

    /// Whether the document and the panels have nothing more to load.
    [[nodiscard]] bool isSettled() const {
        return document().state() == Document::State::Ready && !document().verifying().isRunning() &&
               std::ranges::none_of(m_window->findChildren<BackgroundJob*>(), &BackgroundJob::isRunning);
    }

    void settle() const {
        waitUntil(*m_window, "the end of loading", [this] { return isSettled(); });
    }

    std::unique_ptr<TinyProject> m_tiny;
    std::unique_ptr<MainWindow> m_window;
};

} // namespace tilewright::test
