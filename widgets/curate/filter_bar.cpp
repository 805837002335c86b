#include "widgets/curate/filter_bar.h"

#include "engine/curate/filter.h"
#include "widgets/corpus_panel.h"
#include "widgets/curate/histogram_panel.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QInputDialog>
#include <QLabel>
#include <QLineEdit>
#include <QMenu>
#include <QToolButton>

namespace tilewright {
namespace {

QString menuText(std::string_view name) {
    return plainCaption(toQString(name));
}

} // namespace

FilterBar::FilterBar(Curation& curation)
    : m_curation(curation), m_row(new QHBoxLayout(this)), m_text(new QLineEdit), m_grouping(new QComboBox),
      m_order(filterBox(tr("Order"), 11)), m_direction(new QToolButton) {
    m_text->setAccessibleName(tr("Filter"));
    m_text->setClearButtonEnabled(true);
    m_text->setPlaceholderText(
        tr("Search or filter:  sorry   \"as an AI\"   /regex/   tokens>2000   rule:any   -verdict:kept"));
    m_text->setToolTip(
        plainToolTip(tr("Terms must all hold; also or, not, - and ( ).\n"
                        "Text: word, \"some words\", exact:Word, /regex/, /regex/i, question:…, answer:…, file:…\n"
                        "Figures: tokens>2000, tiles=1..4, loss:none\n"
                        "dataset:NAME, rule:NAME, finding:CODE, verdict:kept, tag:NAME, is:edited, filter:SAVED\n"
                        "field:total=missing, like:ROW, same-input:ROW, same-picture:ROW")));
    setFocusProxy(m_text);
    auto* saved = new QToolButton;
    saved->setText(tr("Filters"));
    saved->setPopupMode(QToolButton::InstantPopup);
    saved->setMenu(new QMenu(saved));
    connect(saved->menu(), &QMenu::aboutToShow, this, [this, saved] { fillMenu(*saved->menu()); });
    m_grouping->setAccessibleName(tr("Grouping"));
    m_grouping->addItems({tr("Single rows"), tr("Duplicates"), tr("Near-duplicates"), tr("Conflicts")}); // as in Rule
    m_direction->setAccessibleName(tr("Highest first"));
    m_direction->setToolTip(tr("Highest or lowest first"));
    m_direction->setCheckable(true);
    m_row->setContentsMargins({});
    m_row->addWidget(m_text, 1);
    for (QWidget* part : std::initializer_list<QWidget*>{saved, m_grouping, plainLabel(tr("by")), m_order, m_direction})
        m_row->addWidget(part);
    addViewChoice();

    m_pause.setSingleShot(true);
    m_pause.setInterval(std::chrono::milliseconds(300));
    connect(&m_pause, &QTimer::timeout, this, &FilterBar::apply);
    connect(m_text, &QLineEdit::textEdited, &m_pause, qOverload<>(&QTimer::start));
    connect(m_text, &QLineEdit::returnPressed, this, &FilterBar::apply);
    connect(m_text, &QLineEdit::returnPressed, this, &FilterBar::entered);
    connect(m_grouping, &QComboBox::activated, this, &FilterBar::apply);
    connect(m_order, &QComboBox::activated, this, &FilterBar::apply);
    connect(m_direction, &QToolButton::clicked, this, &FilterBar::apply);
    connect(&curation, &Curation::queryChanged, this, &FilterBar::showQuery);
    connect(&curation, &Curation::flagsChanged, this,
            [this] { listFigures(*m_order, m_curation, m_curation.query().order); });
    showQuery();
}

void FilterBar::addViewChoice() {
    m_row->addSpacing(8);
    for (const bool isWall : {false, true}) {
        auto* button = new QToolButton;
        button->setText(isWall ? tr("Wall") : tr("Table"));
        button->setAutoRaise(true);
        button->setCheckable(true);
        button->setAutoExclusive(true);
        button->setChecked(!isWall);
        connect(button, &QToolButton::clicked, this, [this, isWall] { Q_EMIT wallChosen(isWall); });
        m_row->addWidget(button);
    }
}

void FilterBar::addButton(QAction* action) {
    auto* button = new QToolButton;
    button->setDefaultAction(action);
    m_row->addSpacing(8);
    m_row->addWidget(button);
}

void FilterBar::fillMenu(QMenu& menu) {
    menu.clear();
    qDeleteAll(menu.findChildren<QMenu*>(Qt::FindDirectChildrenOnly));
    const auto offer = [this](QMenu& place, const QString& text, const std::string& filter) {
        place.addAction(text, this, [this, filter] { m_curation.setFilter(toQString(filter)); });
    };
    for (const auto& [name, filter] : m_saved) offer(menu, menuText(name), filter);
    menu.addAction(tr("Save This Filter…"), this, &FilterBar::save)
        ->setEnabled(!m_text->text().trimmed().isEmpty() && m_curation.error().isEmpty());
    QMenu* removal = menu.addMenu(tr("Remove"));
    removal->setEnabled(!m_saved.empty());
    for (const auto& entry : m_saved)
        removal->addAction(menuText(entry.first), this, [this, name = entry.first] {
            auto filters = m_saved;
            filters.erase(name);
            Q_EMIT savedFiltersEntered(tr("remove a filter"), filters);
        });
    menu.addSeparator();
    offer(menu, tr("Flagged by Any Rule"), "rule:any");
    offer(menu, tr("With Findings"), "finding:any");
    offer(menu, tr("Not Reviewed"), "verdict:none");
    offer(menu, tr("Dropped"), "verdict:dropped");
    offer(menu, tr("Edited"), "is:edited");
    if (!m_curation.flags()) return;
    QMenu* datasets = menu.addMenu(tr("Dataset"));
    for (const DatasetSpec& dataset : m_curation.flags()->table().corpus()->project().datasets)
        offer(*datasets, menuText(dataset.name), "dataset:" + filterWord(dataset.name));
}

void FilterBar::save() {
    auto* dialog = new QInputDialog(this);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setWindowTitle(tr("Save the Filter"));
    dialog->setLabelText(tr("Its name in the project:"));
    connect(dialog, &QInputDialog::textValueSelected, this, [this, filter = m_text->text()](const QString& name) {
        if (name.trimmed().isEmpty()) return;
        auto filters = m_saved;
        filters[name.trimmed().toStdString()] = filter.toStdString();
        Q_EMIT savedFiltersEntered(tr("save a filter"), filters);
    });
    dialog->open();
}

void FilterBar::apply() {
    CurateQuery query{.filter = m_text->text().toStdString(),
                      .direction = m_direction->isChecked() ? Direction::Descending : Direction::Ascending};
    if (m_order->currentIndex() >= 0) query.order = m_order->currentData().toString().toStdString();
    if (m_grouping->currentIndex() > 0) query.grouping = static_cast<Rule>(m_grouping->currentIndex() - 1);
    m_curation.setQuery(std::move(query));
}

void FilterBar::showQuery() {
    const CurateQuery& query = m_curation.query();
    m_pause.stop();
    if (m_text->text() != toQString(query.filter)) m_text->setText(toQString(query.filter));
    m_grouping->setCurrentIndex(query.grouping ? static_cast<int>(*query.grouping) + 1 : 0);
    listFigures(*m_order, m_curation, query.order);
    m_direction->setChecked(query.direction == Direction::Descending);
    m_direction->setText(query.direction == Direction::Descending ? QStringLiteral("↓") : QStringLiteral("↑"));
    m_order->setEnabled(!query.grouping);
    m_direction->setEnabled(!query.grouping);
}

} // namespace tilewright
