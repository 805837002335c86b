#include "app/window/start_page.h"

#include "app/window/appearance.h"
#include "app/window/project_draft.h"
#include "widgets/background_job.h"
#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QAbstractButton>
#include <QAction>
#include <QBoxLayout>
#include <QDir>
#include <QLabel>
#include <QListWidget>
#include <QPainter>
#include <QStyledItemDelegate>

namespace tilewright {
namespace {

constexpr int kPadding = 14;

enum Role : std::uint16_t { PathRole = Qt::UserRole, PlaceRole, RemarkRole };

/// A large button that shows an action's name above its status tip.
class ActionCard : public QAbstractButton {
public:
    ActionCard(QAction* action, bool prominent) : m_prominent(prominent) {
        setText(withoutMnemonic(action->text()));
        setAccessibleDescription(action->statusTip());
        setAttribute(Qt::WA_Hover);
        setCursor(Qt::PointingHandCursor);
        setMinimumHeight((2 * kPadding) + ((prominent ? 4 : 3) * fontMetrics().lineSpacing()) + 8);
        connect(this, &QAbstractButton::clicked, action, &QAction::trigger);
    }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        const QColor accent = colourOf(Hue::Blue, QPalette(Qt::white));
        const QColor fill = m_prominent ? accent.lighter(underMouse() ? 110 : 100)
                                        : tintOf(Hue::Blue, palette(), underMouse() ? 0.08F : 0);
        painter.setBrush(fill.darker(isDown() ? 110 : 100));
        const bool showsFocus = hasFocus() && window()->testAttribute(Qt::WA_KeyboardFocusChange);
        painter.setPen(showsFocus ? QPen(colourOf(Hue::Sky, palette()), 3) : QPen(tintOf(Hue::Grey, palette(), 0.4F)));
        painter.drawRoundedRect(QRectF(rect()).adjusted(1.5, 1.5, -1.5, -1.5), 8, 8);

        QRect room = rect().adjusted(kPadding, kPadding, -kPadding, 0);
        QFont title = font();
        title.setBold(true);
        title.setPointSizeF(title.pointSizeF() * (m_prominent ? 1.4 : 1.1));
        painter.setFont(title);
        painter.setPen(m_prominent ? Qt::white : palette().color(QPalette::Text));
        painter.drawText(room, text());
        room.setTop(room.top() + painter.fontMetrics().height() + 4);
        painter.setFont(font());
        if (!m_prominent) painter.setPen(mutedText(palette()));
        painter.drawText(room, Qt::TextWordWrap, accessibleDescription());
    }

private:
    bool m_prominent;
};

/// A name and a remark, above the folder.
class RecentDelegate : public QStyledItemDelegate {
public:
    using QStyledItemDelegate::QStyledItemDelegate;

    [[nodiscard]] QSize sizeHint(const QStyleOptionViewItem& option, const QModelIndex& /*index*/) const override {
        return {1, (2 * option.fontMetrics.height()) + 14};
    }

    void paint(QPainter* painter, const QStyleOptionViewItem& option, const QModelIndex& index) const override {
        painter->save();
        if (option.state.testAnyFlags(QStyle::State_MouseOver | QStyle::State_HasFocus))
            painter->fillRect(option.rect, tintOf(Hue::Blue, option.palette, 0.14F));
        const QRect room = option.rect.adjusted(kPadding - 2, 6, -kPadding, -6);
        const QString remark = index.data(RemarkRole).toString();
        painter->setPen(mutedText(option.palette));
        painter->drawText(
            room, Qt::AlignBottom,
            option.fontMetrics.elidedText(index.data(PlaceRole).toString(), Qt::ElideMiddle, room.width()));
        painter->setPen(colourOf(Hue::Vermillion, option.palette));
        painter->drawText(room, Qt::AlignRight, remark);
        QFont bold = option.font;
        bold.setBold(true);
        painter->setFont(bold);
        painter->setPen(option.palette.color(QPalette::Text));
        const int width = room.width() - option.fontMetrics.horizontalAdvance(remark + ' ');
        painter->drawText(room, QFontMetrics(bold).elidedText(index.data().toString(), Qt::ElideMiddle, width));
        painter->restore();
    }
};

void listPaths(const QStringList& paths, QListWidget* view) {
    view->clear();
    for (const QString& path : paths) {
        const QFileInfo file(path);
        auto* item = new QListWidgetItem(file.dir().dirName() + '/' + file.fileName(), view);
        if (isRemoteEntry(path)) item->setText(QDir::cleanPath(path).section(u'/', -1));
        item->setData(PathRole, path);
        const QString home = QDir::homePath() + '/';
        item->setData(PlaceRole, path.startsWith(home) ? "~/" + path.mid(home.size()) : path);
        item->setToolTip(plainToolTip(path));
    }
}

QStringList remarksOn(const QStringList& paths) {
    QStringList remarks;
    for (const QString& path : paths)
        remarks << (isRemoteEntry(path)                  ? QString() // no host is contacted before a click
                    : !QFile::exists(path)               ? StartPage::tr("not found")
                    : ProjectDraft::awaits(toPath(path)) ? StartPage::tr("unsaved changes")
                                                         : QString());
    return remarks;
}

QLayout* makeTitle() {
    constexpr int kIconSide = 60;
    constexpr int kSharpness = 3;
    QPixmap pixmap = applicationIcon(kSharpness * kIconSide);
    pixmap.setDevicePixelRatio(kSharpness);
    auto* icon = plainLabel();
    icon->setPixmap(pixmap);
    auto* title = new QGridLayout;
    title->setHorizontalSpacing(18);
    title->setVerticalSpacing(0);
    title->addWidget(icon, 0, 0, 2, 1);
    title->addWidget(headingLabel(QStringLiteral("Tilewright"), 2.2), 0, 1);
    title->addWidget(noteLabel(StartPage::tr("See exactly what a vision-language model will receive, then train it.")),
                     1, 1);
    title->setColumnStretch(1, 1);
    return title;
}

} // namespace

StartPage::StartPage(QAction* demo, const QList<QAction*>& others) {
    auto* cards = new QGridLayout;
    cards->setSpacing(8);
    cards->addWidget(headingLabel(tr("Begin"), 1.1), 0, 0);
    cards->addWidget(new ActionCard(demo, true), 1, 0, 1, 2);
    for (int place = 0; place < others.size(); ++place)
        cards->addWidget(new ActionCard(others[place], false), 2 + (place / 2), place % 2);
    for (const int column : {0, 1}) cards->setColumnStretch(column, 1);

    auto* lists = new QVBoxLayout;
    lists->setSpacing(8);
    lists->addWidget(headingLabel(tr("Recent projects"), 1.1));
    lists->addWidget(makeList(Recent::Projects, tr("Recent projects"),
                              tr("What you open is listed here. The demo is a good first project.")),
                     3);
    lists->addWidget(headingLabel(tr("Recent runs"), 1.1));
    lists->addWidget(makeList(Recent::Runs, tr("Recent runs"), tr("Runs that you start or follow are listed here.")),
                     2);

    auto* content = new QWidget;
    content->setMaximumWidth(140 * fontMetrics().horizontalAdvance('0'));
    auto* grid = new QGridLayout(content);
    grid->setHorizontalSpacing(2 * kPadding);
    grid->setVerticalSpacing(22);
    grid->addLayout(makeTitle(), 0, 0, 1, 2);
    grid->addLayout(cards, 1, 0);
    grid->addLayout(lists, 1, 1);
    QLabel* dropping = noteLabel(tr("You can also drop a project, datasets, their folders or a run on this window."));
    dropping->setAlignment(Qt::AlignCenter);
    grid->addWidget(dropping, 2, 0, 1, 2);
    grid->setColumnStretch(0, 3);
    grid->setColumnStretch(1, 2);

    auto* page = new QGridLayout(this);
    page->addWidget(content, 1, 1);
    page->setRowStretch(0, 2);
    page->setRowStretch(2, 3);
    for (const int column : {0, 1, 2}) page->setColumnStretch(column, column == 1 ? 100 : 1);
}

QWidget* StartPage::makeList(Recent list, const QString& name, const QString& ifEmpty) {
    auto* view = new QListWidget;
    view->setAccessibleName(name);
    view->setItemDelegate(new RecentDelegate(view));
    view->viewport()->setAttribute(Qt::WA_Hover);
    view->viewport()->setCursor(Qt::PointingHandCursor);
    const auto open = [this](const QListWidgetItem* item) {
        if (isVisible()) Q_EMIT openRequested(toPath(item->data(PathRole).toString())); // a click may also activate
    };
    connect(view, &QListWidget::itemClicked, this, open);
    connect(view, &QListWidget::itemActivated, this, open);

    auto* stack = new MessageStack(view);
    stack->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    auto* looking = new BackgroundJob(this); // a path may be on a slow network drive
    m_refreshers.emplace_back([=] {
        const QStringList paths = recentPaths(list);
        listPaths(paths, view);
        paths.empty() ? stack->showMessage(ifEmpty) : stack->showContent();
        looking->start([paths](const Job&) { return remarksOn(paths); },
                       [view](const QStringList& remarks) {
                           for (int line = 0; line < view->count(); ++line) {
                               view->item(line)->setData(RemarkRole, remarks[line]);
                               view->item(line)->setData(Qt::AccessibleDescriptionRole, remarks[line]);
                           }
                       });
    });
    return stack;
}

void StartPage::showEvent(QShowEvent* /*event*/) {
    for (const auto& refresh : m_refreshers) refresh();
}

} // namespace tilewright
