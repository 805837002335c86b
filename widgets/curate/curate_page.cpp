#include "widgets/curate/curate_page.h"

#include "engine/curate/survey.h"
#include "widgets/curate/field_view.h"
#include "widgets/curate/filter_bar.h"
#include "widgets/curate/found_views.h"
#include "widgets/curate/histogram_panel.h"
#include "widgets/curate/row_detail.h"
#include "widgets/curate/rule_list.h"
#include "widgets/edits/edit_panel.h"
#include "widgets/edits/review_bar.h"
#include "widgets/job_progress.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QLabel>
#include <QPushButton>
#include <QScrollArea>
#include <QScrollBar>
#include <QShortcut>
#include <QSplitter>
#include <QTabWidget>

namespace tilewright {
namespace {

QWidget* columnOf(std::initializer_list<std::pair<QWidget*, int>> stretchedParts) {
    auto* widget = new QWidget;
    auto* column = new QVBoxLayout(widget);
    column->setContentsMargins({});
    column->setSpacing(5);
    for (const auto& [part, stretch] : stretchedParts) column->addWidget(part, stretch);
    return widget;
}

/// The rules that the query lists. Conflicts need a choice, so they count only when they are asked for by name.
RuleSet rulesListed(const Curation& curation) {
    const std::string& filter = curation.query().filter;
    if (!curation.isListed() || !curation.flags()) return {};
    if (filter == kAnyRuleFilter) return curation.flags()->rules().reset(specOf(Rule::Conflict).bit());
    RuleSet rules;
    for (const RuleSpec& spec : allRules())
        rules[spec.bit()] = filter == "rule:" + std::string(spec.name) || curation.query().grouping == spec.rule;
    return rules;
}

} // namespace

CuratePage::CuratePage(Selection& selection)
    : m_selection(selection), m_bar(new FilterBar(m_curation)), m_rules(new RuleList(m_curation)),
      m_fields(new FieldView(m_curation)), m_review(new ReviewBar(selection)),
      m_views(new FoundViews(m_curation, selection, *m_review)), m_body(new MessageStack(m_views)),
      m_detail(new RowDetail), m_editor(new EditPanel(selection)), m_notice(noteLabel()), m_count(plainLabel()),
      m_drop(new QPushButton), m_again(new QPushButton(tr("Compare Again"))),
      m_onward(new QPushButton(tr("Go On to the Mixture"))) {
    auto* splitter = new QSplitter;
    splitter->setChildrenCollapsible(false);
    splitter->addWidget(makeFinders());
    splitter->addWidget(makeList());
    splitter->addWidget(columnOf({{m_detail, 0}, {m_editor, 1}}));
    splitter->setStretchFactor(1, 3);
    splitter->setStretchFactor(2, 1);
    splitter->setSizes({280, 720, 350});
    QHBoxLayout* controls = layOutPanel(this, splitter);
    controls->setContentsMargins(0, 3, 0, 0);
    controls->addWidget(m_bar);
    setFocusProxy(m_bar);
    new QShortcut(QKeySequence::Find, this, [this] { m_bar->setFocus(Qt::ShortcutFocusReason); });

    connect(m_bar, &FilterBar::wallChosen, m_views, &FoundViews::showWall);
    connect(m_bar, &FilterBar::entered, this, [this] {
        if (m_curation.error().isEmpty()) m_views->setFocus();
    });
    connect(m_bar, &FilterBar::savedFiltersEntered, this, [this](const QString& description, const auto& filters) {
        Project project = m_project;
        project.filters = filters;
        Q_EMIT edited(description, project);
    });
    connect(m_rules, &RuleList::settingEntered, this, [this](const std::string& key, const SettingValue& value) {
        Settings entered;
        entered.set(key, value);
        Q_EMIT edited(tr("change %1").arg(toQString(key)), withOverrides(m_project, entered));
    });
    connect(m_body, &MessageStack::nextStepRequested, this, [this] { m_curation.setQuery({}); });
    connect(&selection, &Selection::changed, this, &CuratePage::showRow);
    connect(&m_curation, &Curation::stateChanged, this, &CuratePage::showState);
    connect(&m_curation.updating(), &BackgroundJob::runningChanged, this, &CuratePage::showDropButton);
    connect(&m_curation, &Curation::listingChanged, this, &CuratePage::showRow);
    connect(&m_curation, &Curation::flagsChanged, this, [this] {
        m_review->setCorpus(m_curation.flags() ? m_curation.flags()->table().corpus() : nullptr);
        showState();
        showRow();
    });
    showState();
}

/// The panels go first, since they refer to the curation.
CuratePage::~CuratePage() {
    m_curation.disconnect();
    m_curation.updating().disconnect();
    qDeleteAll(findChildren<QWidget*>(Qt::FindDirectChildrenOnly));
}

QWidget* CuratePage::makeFinders() {
    auto* scroller = new QScrollArea;
    scroller->setFrameShape(QFrame::NoFrame);
    scroller->setWidgetResizable(true);
    scroller->setWidget(m_rules);
    scroller->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    scroller->setMinimumWidth(m_rules->minimumSizeHint().width() + scroller->verticalScrollBar()->sizeHint().width());
    auto* tabs = new QTabWidget;
    tabs->addTab(scroller, tr("Rules"));
    tabs->addTab(m_fields, tr("JSON Fields"));
    auto* second = new HistogramPanel(m_curation, tr("Second histogram"), "repetition");
    connect(m_rules, &RuleList::figureWanted, second, &HistogramPanel::showFigure);
    return columnOf({{tabs, 7}, {new HistogramPanel(m_curation, tr("First histogram"), "tokens"), 2}, {second, 2}});
}

QWidget* CuratePage::makeList() {
    auto* surveying = new JobProgress(m_curation.surveying(), tr("Reading the text"));
    auto* searching = new JobProgress(m_curation.searching(), tr("Searching the text"));
    auto* profiling = new JobProgress(m_fields->job(), tr("Reading the JSON answers"));
    connect(surveying, &JobProgress::stopRequested, &m_curation, &Curation::stop);
    connect(searching, &JobProgress::stopRequested, &m_curation, &Curation::stop);
    connect(profiling, &JobProgress::stopRequested, m_fields, &FieldView::stop);
    m_notice->setForegroundRole(QPalette::WindowText);
    return columnOf(
        {{m_notice, 0}, {m_body, 1}, {makeFooter(), 0}, {m_review, 0}, {surveying, 0}, {searching, 0}, {profiling, 0}});
}

QWidget* CuratePage::makeFooter() {
    m_drop->setFocusPolicy(Qt::TabFocus); // leaving a threshold stores it, which would disable this in mid-click
    m_again->setToolTip(tr("Edited rows have been compared only with the rows that they were like before."));
    connect(m_drop, &QPushButton::clicked, this, &CuratePage::dropListed);
    connect(m_again, &QPushButton::clicked, &m_curation, &Curation::surveyAgain);
    connect(m_onward, &QPushButton::clicked, this, &CuratePage::mixtureRequested);
    auto* footer = new QWidget;
    auto* row = new QHBoxLayout(footer);
    row->setContentsMargins({});
    m_count->setMinimumSize(1, m_drop->sizeHint().height());
    row->addWidget(m_count, 1);
    row->addWidget(m_again);
    row->addWidget(m_drop);
    row->addWidget(m_onward);
    return footer;
}

void CuratePage::setProject(const Project& project) {
    m_project = project;
    m_rules->setSettings(project.settings);
    m_bar->setSavedFilters(project.filters);
}

void CuratePage::setCorpus(std::shared_ptr<const Corpus> corpus) {
    m_corpus = std::move(corpus);
    m_editor->setCorpus(isVisible() ? m_corpus : nullptr);
    m_curation.setCorpus(m_corpus);
    showState();
}

void CuratePage::setCorpusCurrent(bool isCurrent) {
    m_isCorpusCurrent = isCurrent;
    showDropButton();
}

void CuratePage::setScores(const std::shared_ptr<const Corpus>& of, ScoreColumns scores) {
    m_curation.setScores(of, std::move(scores));
}

void CuratePage::setFilter(const QString& filter) {
    m_curation.setQuery({.filter = filter.toStdString()});
}

void CuratePage::addButton(QAction* action) {
    m_bar->addButton(action);
}

std::vector<std::int64_t> CuratePage::shownRows() const {
    std::vector<std::int64_t> rows = m_curation.listing()->rows;
    std::ranges::sort(rows);
    return rows;
}

std::vector<std::int64_t> CuratePage::selectedRows() const {
    return m_views->selectedRows();
}

void CuratePage::showEvent(QShowEvent* /*event*/) {
    m_editor->setCorpus(m_corpus);
    m_curation.setActive(true);
}

void CuratePage::hideEvent(QHideEvent* /*event*/) {
    m_curation.setActive(false);
}

void CuratePage::dropListed() {
    const RuleSet rules = rulesListed(m_curation);
    const RuleFlags& flags = *m_curation.flags();
    std::vector<std::int64_t> rows = m_curation.listing()->rows;
    std::erase_if(rows, [&](std::int64_t row) {
        return rules.any() ? (flags.of(row) & rules).none() : flags.table().verdict(row) != Verdict::None;
    });
    std::string reason = rules.any() ? "flagged by a rule" : m_curation.query().filter;
    for (const RuleSpec& spec : allRules())
        if (rules.count() == 1 && rules[spec.bit()]) reason = spec.name;
    Q_EMIT m_selection.editRequested({flags.table().corpus(), rows, change::Review{Verdict::Dropped, reason}});
}

void CuratePage::showDropButton() {
    const bool isByRule = rulesListed(m_curation).any();
    const bool isFiltered = m_curation.isListed() && !toQString(m_curation.query().filter).trimmed().isEmpty();
    m_drop->setText(isByRule ? tr("Drop the Flagged") : tr("Drop the Listed"));
    m_drop->setToolTip(isByRule ? tr("Drops the listed rows that the rule flags. Rows that you kept stay, as does one "
                                     "of each group of duplicates.")
                                : tr("Drops the listed rows, with the filter as the reason. Rows that you kept stay."));
    const auto flagsRows = [this](const RuleSpec& spec) {
        return spec.rule != Rule::Conflict && m_curation.flags()->count(spec.rule) > 0;
    };
    const bool isClean =
        isByRule && m_curation.query().filter == kAnyRuleFilter && std::ranges::none_of(allRules(), flagsRows);
    m_onward->setVisible(isClean);
    m_drop->setVisible(!isClean && (isByRule || isFiltered) && !m_curation.listing()->rows.empty());
    // Flags from before the last edit would drop a row that was just kept, or the last of a group.
    m_drop->setEnabled(m_isCorpusCurrent && !m_curation.updating().isRunning());
}

void CuratePage::showRow() {
    const std::optional<std::int64_t> row = m_selection.row();
    if (isVisible()) m_detail->showRow(m_curation.flags(), row, row ? m_views->counterpartOf(*row) : std::nullopt);
}

void CuratePage::showState() {
    const std::shared_ptr<const RuleFlags>& flags = m_curation.flags();
    const Listing& listing = *m_curation.listing();
    const bool isListed = flags && m_curation.isListed();
    m_notice->setText(!m_curation.error().isEmpty() || !flags ? m_curation.error()
                                                              : toQString(flags->table().evaluationWarning()));
    m_notice->setVisible(!m_notice->text().isEmpty());
    showDropButton();
    m_again->setVisible(flags && flags->table().survey() && flags->table().survey()->unlinkedRows > 0);

    QString count = m_curation.error().isEmpty() && m_corpus ? tr("Looking…") : QString();
    if (isListed)
        count = tr("%1 of %2")
                    .arg(countText(std::ssize(listing.rows)),
                         countText(flags->table().rowCount(), tr("%1 row"), tr("%1 rows")));
    if (isListed && !listing.groupStarts.empty())
        count += countText(std::ssize(listing.groupStarts) - 1, tr(", in %1 group"), tr(", in %1 groups"));
    m_count->setText(count);

    if (!listing.rows.empty())
        m_body->showContent();
    else if (!m_corpus)
        m_body->showMessage(tr("The rows appear here once the data is open and has been read."));
    else if (isListed)
        m_body->showMessage(tr("No row matches the filter."), tr("Show All Rows"));
    else
        m_body->showMessage({});
}

} // namespace tilewright
