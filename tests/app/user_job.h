#pragma once

#include "tests/app/jobs_driver.h"
#include "tests/app/window_test.h"

#include <QAbstractItemView>
#include <QDropEvent>
#include <QMimeData>

namespace tilewright::test {

/// What the tests of whole jobs share.
class UserJob : public WindowTest {
protected:
    void drop(const std::vector<std::filesystem::path>& paths) const {
        QList<QUrl> urls;
        for (const std::filesystem::path& path : paths) urls << QUrl::fromLocalFile(pathText(path));
        QMimeData dragged;
        dragged.setUrls(urls);
        QDragEnterEvent arrival({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QDropEvent release({}, Qt::CopyAction, &dragged, Qt::LeftButton, {});
        QCoreApplication::sendEvent(m_window.get(), &arrival);
        QCoreApplication::sendEvent(m_window.get(), &release);
    }

    static void enter(const QWidget& root, const QString& name, const QString& text) {
        fill(root, name, text);
        QTest::keyClick(&named<QLineEdit>(root, name), Qt::Key_Return);
    }

    void chooseModel(const QString& model) const {
        enter(*m_window, "Model folder or Hugging Face name", model);
        settle();
    }

    /// On the New Run tab.
    void setInRecipe(const QString& name, const QString& text) const {
        enter(*named<QWidget>(*m_window, "Method").parentWidget(), name, text);
        settle();
    }

    void trainAndUse(const QString& run) const {
        click(*m_window, "Train");
        awaitText(*m_window, run + "  ·");
        awaitText(*m_window, "Finished");
        click(*m_window, "Use the Model");
    }

    [[nodiscard]] static QString cell(const QAbstractItemView& view, int row, int column = 0) {
        return view.model()->index(row, column).data().toString();
    }

    /// The manual's pictures are taken so, into the folder that TILEWRIGHT_SCREENSHOTS names.
    void screenshot(const QString& name, QWidget* dialog = nullptr) const {
        const QString folder = qEnvironmentVariable("TILEWRIGHT_SCREENSHOTS");
        if (folder.isEmpty()) return;
        QTest::qWait(500);
        QVERIFY((dialog != nullptr ? dialog : m_window.get())->grab().save(folder + '/' + name + ".png"));
    }
};

} // namespace tilewright::test
