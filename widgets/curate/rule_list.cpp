#include "widgets/curate/rule_list.h"

#include "engine/project/rule_settings.h"
#include "widgets/curate/found_model.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QDoubleSpinBox>
#include <QFileDialog>
#include <QGridLayout>
#include <QLabel>
#include <QMenu>
#include <QPushButton>
#include <QToolButton>

namespace tilewright {
namespace {

std::string filterOf(const RuleSpec& rule) {
    return "rule:" + std::string(rule.name);
}

} // namespace

RuleList::RuleList(Curation& curation) : m_curation(curation) {
    auto* grid = new QGridLayout(this);
    grid->setContentsMargins(2, 4, 6, 4);
    grid->setVerticalSpacing(1);
    grid->setColumnStretch(0, 1);
    grid->setColumnMinimumWidth(2, fontMetrics().horizontalAdvance(QStringLiteral("00,000")));
    addAnyRule(*grid);
    for (const RuleSpec& rule : allRules()) addRule(rule, *grid);
    grid->setRowStretch(grid->rowCount(), 1);
    connect(&curation, &Curation::flagsChanged, this, &RuleList::showCounts);
    connect(&curation, &Curation::queryChanged, this, &RuleList::showCounts);
    setSettings({});
    showCounts();
}

void RuleList::addAnyRule(QGridLayout& grid) {
    m_any = new QToolButton;
    m_any->setText(tr("List All That Are Flagged"));
    m_any->setToolTip(tr("The rows that any rule flags, to look through and drop together"));
    m_any->setCheckable(true);
    m_any->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(m_any, &QToolButton::clicked, this,
            [this](bool lists) { m_curation.setQuery({.filter = std::string(lists ? kAnyRuleFilter : "")}); });
    grid.addWidget(m_any, 0, 0, 1, 3);
}

void RuleList::addRule(const RuleSpec& rule, QGridLayout& grid) {
    int line = grid.rowCount();
    QToolButton* name = m_names.emplace_back(new QToolButton);
    name->setText(titleOf(rule));
    name->setAutoRaise(true);
    name->setCheckable(true);
    name->setToolTip(plainToolTip(engineText(rule.help)));
    connect(name, &QPushButton::clicked, this, [this, &rule] { choose(rule); });
    QLabel* count = m_counts.emplace_back(plainLabel());
    count->setAccessibleName(tr("Rows flagged: %1").arg(toQString(rule.name)));
    grid.addWidget(name, line, 0, Qt::AlignLeft);
    grid.addWidget(count, line, 2, Qt::AlignRight);
    if (rule.rule == Rule::EvaluationOverlap) grid.addWidget(makeEvaluationChoice(), line, 1);
    for (const std::string_view key : rule.thresholds) grid.addWidget(makeThreshold(specOf(key)), line++, 1);
}

QWidget* RuleList::makeThreshold(const SettingSpec& spec) {
    QDoubleSpinBox* box = m_thresholds.emplace_back(new QDoubleSpinBox);
    const bool isShare = std::holds_alternative<double>(spec.defaultValue);
    const bool isFine = spec.key == setting::kRuleInk.key;
    box->setObjectName(toQString(spec.key));
    box->setAccessibleName(engineText(spec.label));
    box->setToolTip(plainToolTip(engineText(spec.help) +
                                 (spec.unit.empty() ? QString() : tr(", in %1").arg(engineText(spec.unit)))));
    box->setPrefix(spec.label.ends_with("from")          ? QStringLiteral("≥ ")
                   : spec.label.ends_with("longer than") ? QStringLiteral("> ")
                                                         : QStringLiteral("< "));
    box->setDecimals(isFine ? 4 : isShare ? 2 : 0);
    box->setSingleStep(isFine ? 0.0005 : isShare ? 0.05 : 1);
    box->setRange(spec.minimum, spec.maximum);
    box->setFixedWidth(fontMetrics().horizontalAdvance(QStringLiteral("< 0.0000")) + 28);
    connect(box, &QDoubleSpinBox::valueChanged, this, [this, &spec](double value) {
        Settings tried = m_settings;
        tried.set(spec.key, value);
        m_curation.setThresholds(tried);
    });
    connect(box, &QDoubleSpinBox::editingFinished, this, [this, box, &spec] {
        if (box->value() != box->property("stored").toDouble())
            Q_EMIT settingEntered(std::string(spec.key), box->value());
    });
    return box;
}

QWidget* RuleList::makeEvaluationChoice() {
    m_evaluation = new QPushButton;
    m_evaluation->setAccessibleName(tr("Evaluation set"));
    m_evaluation->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(m_evaluation, &QPushButton::clicked, this, [this] {
        if (m_settings[setting::kEvaluationSet].empty()) return chooseEvaluationSet();
        auto* menu = new QMenu(this);
        menu->setAttribute(Qt::WA_DeleteOnClose);
        menu->addAction(tr("Choose Another…"), this, &RuleList::chooseEvaluationSet);
        menu->addAction(tr("None"), this,
                        [this] { Q_EMIT settingEntered(std::string(setting::kEvaluationSet.key), std::string()); });
        menu->popup(m_evaluation->mapToGlobal(m_evaluation->rect().bottomLeft()));
    });
    return m_evaluation;
}

void RuleList::chooseEvaluationSet() {
    auto* dialog = new QFileDialog(this, tr("Choose the Evaluation Set"));
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    dialog->setFileMode(QFileDialog::ExistingFile);
    connect(dialog, &QFileDialog::fileSelected, this, [this](const QString& file) {
        Q_EMIT settingEntered(std::string(setting::kEvaluationSet.key), toPath(file).string());
        m_curation.require(SurveyDepth::Similarity);
    });
    dialog->open();
}

void RuleList::setSettings(const Settings& settings) {
    m_settings = settings;
    m_curation.setThresholds(settings);
    for (QDoubleSpinBox* box : m_thresholds) {
        const QSignalBlocker blocker(box);
        box->setValue(toQString(toText(settings.value(box->objectName().toStdString()))).toDouble());
        box->setProperty("stored", box->value());
    }
    const std::filesystem::path file = settings[setting::kEvaluationSet];
    const QString name =
        fontMetrics().elidedText(pathText(file.stem()), Qt::ElideRight, m_thresholds.front()->minimumWidth() - 12);
    m_evaluation->setText(file.empty() ? tr("Choose…") : plainCaption(name));
    m_evaluation->setToolTip(plainToolTip(file.empty() ? engineText(setting::kEvaluationSet.help) : pathText(file)));
}

void RuleList::choose(const RuleSpec& rule) {
    if (rule.rule == Rule::EvaluationOverlap && m_settings[setting::kEvaluationSet].empty()) {
        showCounts();
        return chooseEvaluationSet();
    }
    if (m_curation.query().filter == filterOf(rule)) return m_curation.setQuery({});
    CurateQuery query{.filter = filterOf(rule)};
    if (rule.hasGroups()) query.grouping = rule.rule;
    if (!rule.figure.empty()) {
        query.order = rule.figure;
        query.direction = rule.rule == Rule::BlankImage || rule.rule == Rule::TinyImage ? Direction::Ascending
                                                                                        : Direction::Descending;
        Q_EMIT figureWanted(query.order);
    }
    m_curation.setQuery(std::move(query));
}

void RuleList::showCounts() {
    const std::shared_ptr<const RuleFlags>& flags = m_curation.flags();
    m_any->setChecked(m_curation.query().filter == kAnyRuleFilter);
    for (const RuleSpec& rule : allRules()) {
        const bool isCounted = flags && flags->rules()[rule.bit()];
        const bool lacksSet = rule.rule == Rule::EvaluationOverlap && m_settings[setting::kEvaluationSet].empty();
        QLabel* count = m_counts[rule.bit()];
        count->setText(isCounted ? countText(flags->count(rule.rule)) : lacksSet ? QString() : QStringLiteral("?"));
        count->setToolTip(isCounted ? QString() : tr("Not measured yet. Choose the rule to have it measured."));
        const bool flagsAny = isCounted && flags->count(rule.rule) > 0;
        count->setForegroundRole(flagsAny ? QPalette::WindowText : QPalette::PlaceholderText);
        QFont font;
        font.setBold(flagsAny);
        count->setFont(font);
        m_names[rule.bit()]->setChecked(m_curation.query().filter == filterOf(rule));
    }
}

} // namespace tilewright
