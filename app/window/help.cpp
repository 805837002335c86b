#include "app/window/help.h"

#include "app/window/appearance.h"
#include "engine/base/installation.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QApplication>
#include <QBoxLayout>
#include <QDialog>
#include <QDialogButtonBox>
#include <QDir>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QMainWindow>
#include <QMenuBar>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>
#include <QTreeWidget>

namespace tilewright {
namespace {

struct Help {
    Q_DECLARE_TR_FUNCTIONS(Help)
};

QDir manualFolder() {
    return {pathText(installationFolder() / "share/doc/tilewright")};
}

QString textOf(const QString& path) {
    QFile file(path);
    return file.open(QFile::ReadOnly) ? QString::fromUtf8(file.readAll())
                                      : Help::tr("%1: %2").arg(path, file.errorString());
}

void showDialog(const QString& title, QLayout* body, QSize size, QWidget* window) {
    auto* dialog = new QDialog(window);
    dialog->setWindowTitle(title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    QObject::connect(buttons, &QDialogButtonBox::rejected, dialog, &QDialog::reject);
    auto* column = new QVBoxLayout(dialog);
    column->addLayout(body, 1);
    column->addWidget(buttons);
    dialog->resize(size);
    dialog->show();
}

/// Pictures fit its width, and tables have room in their cells.
class ManualView : public QTextBrowser {
public:
    ManualView() {
        setAccessibleName(Help::tr("Page of the manual"));
        setOpenExternalLinks(true);
        document()->setDocumentMargin(16);
        connect(this, &QTextBrowser::sourceChanged, this, [this] {
            for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
                auto* table = qobject_cast<QTextTable*>(frame);
                if (table == nullptr) continue;
                QTextTableFormat format = table->format();
                format.setCellPadding(4);
                format.setBorderCollapse(true);
                table->setFormat(format);
            }
        });
    }

    QVariant loadResource(int type, const QUrl& name) override {
        constexpr int kPictureWidth = 680;
        QVariant resource = QTextBrowser::loadResource(type, name);
        if (type != QTextDocument::ImageResource) return resource;
        QImage picture = QImage::fromData(resource.toByteArray());
        const int pixels = qRound(kPictureWidth * devicePixelRatio());
        if (picture.width() > pixels) picture = picture.scaledToWidth(pixels, Qt::SmoothTransformation);
        picture.setDevicePixelRatio(devicePixelRatio());
        return picture;
    }
};

void showManual(QWidget* window) {
    auto* pages = new QListWidget;
    pages->setAccessibleName(Help::tr("Pages of the manual"));
    pages->setFixedWidth(30 * pages->fontMetrics().horizontalAdvance('0'));
    pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    pages->setSpacing(1);
    auto* view = new ManualView;
    QObject::connect(pages, &QListWidget::currentItemChanged, view,
                     [view](const QListWidgetItem* page) { view->setSource(page->data(Qt::UserRole).toUrl()); });
    QListWidgetItem* first = nullptr;
    for (const QFileInfo& file : QDir(manualFolder().filePath("docs")).entryInfoList({"*.md"})) {
        auto* page = new QListWidgetItem(textOf(file.filePath()).section('\n', 0, 0).remove('#').trimmed(), pages);
        page->setData(Qt::UserRole, QUrl::fromLocalFile(file.filePath()));
        if (file.fileName() == "window.md") first = page;
    }
    pages->sortItems();
    if (first == nullptr) view->setPlainText(Help::tr("The manual is not installed in %1.").arg(manualFolder().path()));
    auto* body = new QHBoxLayout;
    body->addWidget(pages);
    body->addWidget(view, 1);
    showDialog(Help::tr("Manual"), body, {1040, 660}, window);
    if (first != nullptr) pages->setCurrentItem(first);
}

void listShortcuts(const QList<QAction*>& actions, QTreeWidgetItem* group) {
    for (const QAction* action : actions) {
        if (action->menu() != nullptr) listShortcuts(action->menu()->actions(), group);
        if (!action->shortcut().isEmpty())
            new QTreeWidgetItem(
                group, {withoutMnemonic(action->text()), action->shortcut().toString(QKeySequence::NativeText)});
    }
}

void showShortcuts(QMainWindow* window) {
    auto* tree = new QTreeWidget;
    tree->setAccessibleName(Help::tr("Keyboard shortcuts"));
    tree->setHeaderLabels({Help::tr("Action"), Help::tr("Keys")});
    tree->header()->setSectionResizeMode(0, QHeaderView::ResizeToContents);
    QFont bold;
    bold.setBold(true);
    const auto addGroup = [&](const QString& title, const QList<QAction*>& actions) {
        auto* group = new QTreeWidgetItem(tree, {title});
        group->setFont(0, bold);
        listShortcuts(actions, group);
    };
    for (const QAction* menu : window->menuBar()->actions())
        addGroup(withoutMnemonic(menu->text()), menu->menu()->actions());
    if (const auto* samples = window->findChild<QWidget*>("samples"))
        addGroup(Help::tr("In a list of rows"), samples->findChild<QAbstractItemView*>()->actions());
    tree->expandAll();
    auto* body = new QVBoxLayout;
    body->addWidget(tree);
    showDialog(Help::tr("Keyboard Shortcuts"), body, {480, 640}, window);
}

void showAbout(QWidget* window) {
    QLabel* icon = plainLabel();
    icon->setPixmap(QIcon(applicationIcon(192)).pixmap({56, 56}, window->devicePixelRatio()));
    auto* notices = new QTextBrowser;
    notices->setAccessibleName(Help::tr("Licences"));
    notices->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    notices->setPlainText(textOf(manualFolder().filePath("NOTICE")));
    auto* body = new QGridLayout;
    body->setHorizontalSpacing(14);
    body->addWidget(icon, 0, 0, 2, 1);
    body->addWidget(headingLabel(Help::tr("Tilewright %1").arg(QApplication::applicationVersion()), 1.5), 0, 1);
    body->addWidget(noteLabel(Help::tr("A workbench for tuning vision-language models the InternVL 2.5 way.")), 1, 1);
    body->addWidget(notices, 2, 0, 1, 2);
    body->setColumnStretch(1, 1);
    body->setRowStretch(2, 1);
    showDialog(Help::tr("About Tilewright"), body, {920, 440}, window);
}

} // namespace

void addHelpMenu(QMainWindow& window) {
    QMenu* menu = window.menuBar()->addMenu(Help::tr("&Help"));
    menu->addAction(Help::tr("&Manual"), Qt::Key_F1, &window, [&window] { showManual(&window); });
    menu->addAction(Help::tr("&Keyboard Shortcuts"), Help::tr("Ctrl+/"), &window,
                    [&window] { showShortcuts(&window); });
    menu->addAction(Help::tr("&About Tilewright"), &window, [&window] { showAbout(&window); });
}

} // namespace tilewright
