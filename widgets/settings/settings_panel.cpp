#include "widgets/settings/settings_panel.h"

#include "engine/curate/split.h"
#include "engine/data/epoch_plan.h"
#include "engine/project/setting_list.h"
#include "engine/project/setting_paths.h"
#include "engine/project/stage.h"
#include "widgets/background_priority.h"
#include "widgets/colours.h"
#include "widgets/panel_parts.h"
#include "widgets/plain_text.h"
#include "widgets/settings/project_edits.h"
#include "widgets/settings/setting_form.h"
#include "widgets/settings/setting_words.h"
#include "widgets/settings/template_box.h"
#include "widgets/translation.h"

#include <QBoxLayout>
#include <QFileDialog>
#include <QHeaderView>
#include <QLabel>
#include <QListWidget>
#include <QMenu>
#include <QToolButton>
#include <QTreeWidget>

namespace tilewright {
namespace {

constexpr int kMostListLines = 7;

template <class AnyProject>
auto& settingsOf(AnyProject& project, SettingScope scope, int index) {
    if (scope == SettingScope::Project) return project.settings;
    return scope == SettingScope::Dataset ? project.datasets[index].settings : project.stages[index].settings;
}

QStringList describeStageLengths(const Corpus& corpus, const Job& job) {
    yieldToOtherWork();
    QStringList lengths;
    const std::vector<std::int64_t> heldOut = splitRows(corpus, job).heldOut;
    const std::vector<StageSpec>& stages = corpus.project().stages;
    for (int stage = 0; stage < std::ssize(stages); ++stage) {
        const EpochPlan epoch = planEpoch(corpus, heldOut, stage, 0, job);
        if (epoch.samples.empty()) {
            lengths << SettingsPanel::tr("no usable rows");
            continue;
        }
        const StageLength length = planStageLength(corpus, heldOut, stage, epoch, job);
        lengths << SettingsPanel::tr("%1 of %2")
                       .arg(
                           countText(length.steps, SettingsPanel::tr("%1 step"), SettingsPanel::tr("%1 steps")),
                           countText(length.packsPerStep, SettingsPanel::tr("%1 pack"), SettingsPanel::tr("%1 packs")));
    }
    return lengths;
}

void fitToLines(QAbstractItemView* list, int lines) {
    list->setFixedHeight((std::clamp(lines, 1, kMostListLines) * std::max(list->sizeHintForRow(0), 1)) + 6);
}

} // namespace

SettingsPanel::SettingsPanel()
    : m_layers(new QTreeWidget(this)), m_remove(new QToolButton), m_editTemplate(new QToolButton),
      m_stageData(new QListWidget), m_form(new SettingForm(m_stageData, m_editTemplate)), m_help(noteLabel()) {
    m_layers->setAccessibleName(tr("Project, datasets and stages"));
    m_layers->setColumnCount(2);
    m_layers->setHeaderHidden(true);
    m_layers->setRootIsDecorated(false);
    m_layers->setUniformRowHeights(true);
    m_layers->setIconSize({8, 8});
    m_layers->header()->setStretchLastSection(false);
    m_layers->header()->setSectionResizeMode(0, QHeaderView::Stretch);
    m_layers->header()->setSectionResizeMode(1, QHeaderView::ResizeToContents);
    m_help->setAlignment(Qt::AlignTop);
    m_help->setMinimumHeight(4 * fontMetrics().lineSpacing());

    QLayout* buttons = makeButtons(); // Tab reaches them before the form
    QHBoxLayout* controls = layOutPanel(this, m_form, m_help);
    connectForm();
    auto* top = new QVBoxLayout;
    top->addWidget(m_layers);
    top->addLayout(buttons);
    controls->addLayout(top);
    setFocusProxy(m_layers);
    setMinimumWidth(35 * fontMetrics().horizontalAdvance('0'));

    connect(m_layers, &QTreeWidget::currentItemChanged, this, [this] {
        showHelp({}, false);
        showLayer();
    });
    for (const BackgroundJob* job : {&m_lengthJob, &m_addJob})
        connect(job, &BackgroundJob::failed, this, [this](const QString& why) { showHelp(why, true); });
    setProject({});
}

QLayout* SettingsPanel::makeButtons() {
    auto* addData = new QToolButton(this);
    addData->setText(tr("Add Dataset"));
    addData->setPopupMode(QToolButton::InstantPopup);
    addData->setMenu(new QMenu(addData));
    addData->menu()->addAction(tr("Files…"), this, [this] {
        std::vector<std::filesystem::path> files;
        for (const QString& file : QFileDialog::getOpenFileNames(this, tr("Add Datasets or Meta Files")))
            files.push_back(toPath(file));
        addDatasets(files);
    });
    addData->menu()->addAction(tr("A Folder…"), this, [this] {
        const QString folder = QFileDialog::getExistingDirectory(this, tr("Add a Folder"));
        if (!folder.isEmpty()) addDatasets({toPath(folder)});
    });

    auto* addStage = new QToolButton(this);
    addStage->setText(tr("Add Stage"));
    addStage->setPopupMode(QToolButton::InstantPopup);
    addStage->setMenu(new QMenu(addStage));
    connect(addStage->menu(), &QMenu::aboutToShow, this, [this, menu = addStage->menu()] {
        menu->clear();
        for (const std::string& preset : stagePresetNames()) {
            const auto add = [this, preset] { Q_EMIT edited(tr("add stage"), withStage(m_project, preset)); };
            menu->addAction(tr("Stage %1").arg(toQString(preset)), this, add)
                ->setEnabled(std::ranges::count(m_project.stages, preset, &StageSpec::name) == 0);
        }
    });

    m_remove->setParent(this);
    m_remove->setText(tr("Remove"));
    m_remove->setFocusPolicy(Qt::StrongFocus); // so that half-typed text cannot land in the next dataset or stage
    m_remove->setToolTip(tr("Take the dataset or stage out of the project. No file is deleted."));
    connect(m_remove, &QToolButton::clicked, this, [this] {
        const Layer layer = chosenLayer();
        if (layer.scope == SettingScope::Dataset) {
            propose(tr("remove dataset"), [&] { return withoutDataset(m_project, layer.index); });
        } else {
            propose(tr("remove stage"), [&] { return withoutStage(m_project, layer.index); });
        }
    });

    auto* row = new QHBoxLayout;
    row->addWidget(addData);
    row->addWidget(addStage);
    row->addStretch();
    row->addWidget(m_remove);
    return row;
}

void SettingsPanel::connectForm() {
    m_stageData->setAccessibleName(tr("The stage's datasets"));
    m_stageData->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_stageData->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    connect(m_stageData, &QListWidget::itemChanged, this, [this](const QListWidgetItem* item) {
        propose(tr("change a stage's datasets"), [&] {
            return withDatasetUse(m_project, chosenLayer().index, m_stageData->row(item),
                                  item->checkState() == Qt::Checked);
        });
    });
    connect(m_form, &SettingForm::entered, this, &SettingsPanel::proposeValue);
    connect(m_form, &SettingForm::focused, this, [this](const SettingSpec& spec) {
        if (m_help->foregroundRole() == QPalette::PlaceholderText) showHelp(explanationOf(spec), false);
    });
    connect(m_form, &SettingForm::scopeRequested, this, [this](SettingScope scope) {
        const int line = scope == SettingScope::Stage ? 1 + static_cast<int>(m_project.datasets.size())
                                                      : static_cast<int>(scope == SettingScope::Dataset);
        m_layers->setCurrentItem(m_layers->topLevelItem(line));
    });
    connect(m_editTemplate, &QToolButton::clicked, this,
            [this] { Q_EMIT templateEditRequested(toQString(valuesInEffect({})[setting::kTemplate])); });
}

void SettingsPanel::startSearch() {
    m_form->startSearch();
}

void SettingsPanel::setProject(Project project) {
    m_project = std::move(project);
    m_stageLengths.clear();
    m_lengthJob.cancel();
    if (m_project.source.empty()) m_addJob.cancel();
    setEnabled(!m_project.source.empty());
    if (m_help->text().isEmpty() || m_help->foregroundRole() != QPalette::PlaceholderText) showHelp({}, false);
    listLayers();
    showResults();
    showLayer();
}

void SettingsPanel::setCorpus(std::shared_ptr<const Corpus> corpus) {
    m_corpus = std::move(corpus);
    if (m_corpus) m_project.edits = m_corpus->project().edits; // they change without the settings
    showResults();
    showLayer();
    if (!m_corpus) return;
    m_lengthJob.start([corpus = m_corpus](const Job& job) { return describeStageLengths(*corpus, job); },
                      [this](QStringList lengths) {
                          m_stageLengths = std::move(lengths);
                          showResults();
                      });
}

void SettingsPanel::addDatasets(const std::vector<std::filesystem::path>& sources) {
    m_addJob.start(
        [sources](const Job&) {
            std::vector<Project> opened;
            opened.reserve(sources.size());
            for (const std::filesystem::path& source : sources) opened.push_back(openProject(source));
            return opened;
        },
        [this](const std::vector<Project>& opened) { Q_EMIT sourcesOpened(opened); });
}

SettingsPanel::Layer SettingsPanel::chosenLayer() const {
    const int line = m_layers->currentIndex().row() - 1;
    const int datasets = static_cast<int>(m_project.datasets.size());
    if (line < 0) return {};
    return line < datasets ? Layer{SettingScope::Dataset, line} : Layer{SettingScope::Stage, line - datasets};
}

Settings SettingsPanel::valuesInEffect(Layer layer) const {
    return inheritedValues(layer).under(settingsOf(m_project, layer.scope, layer.index));
}

Settings SettingsPanel::inheritedValues(Layer layer) const {
    if (layer.scope == SettingScope::Stage) return stageSettings({.name = m_project.stages[layer.index].name});
    if (layer.scope == SettingScope::Dataset || !m_corpus) return {};
    Settings inherited = m_corpus->model().settings;
    // The checkpoint's system text holds only with its own template.
    const bool keepsTemplate = inherited.under(m_project.settings)[setting::kTemplate] == inherited[setting::kTemplate];
    if (!keepsTemplate || !inherited.has(setting::kSystemText.key))
        inherited.set(setting::kSystemText.key, m_corpus->encoder().chatTemplate().defaultSystem);
    return inherited;
}

void SettingsPanel::listLayers() {
    const QSignalBlocker notTheUser(m_layers);
    const int chosen = std::max(0, m_layers->currentIndex().row());
    QStringList names{tr("Project")};
    for (const DatasetSpec& dataset : m_project.datasets) names << toQString(dataset.name);
    for (const StageSpec& stage : m_project.stages) names << tr("Stage %1").arg(toQString(stage.name));
    while (m_layers->topLevelItemCount() > names.size()) delete m_layers->topLevelItem(0);
    while (m_layers->topLevelItemCount() < names.size()) m_layers->addTopLevelItem(new QTreeWidgetItem);
    for (int line = 0; line < names.size(); ++line) {
        QTreeWidgetItem* item = m_layers->topLevelItem(line);
        const bool isDataset = line >= 1 && line <= std::ssize(m_project.datasets);
        item->setText(0, names[line]);
        item->setData(0, Qt::DecorationRole, isDataset ? colourOf(seriesHue(line - 1), palette()) : Qt::transparent);
        item->setSizeHint(0, {0, fontMetrics().height() + 5});
        item->setTextAlignment(1, Qt::AlignRight | Qt::AlignVCenter);
    }
    m_layers->setCurrentItem(m_layers->topLevelItem(std::min(chosen, m_layers->topLevelItemCount() - 1)));
    fitToLines(m_layers, m_layers->topLevelItemCount());
}

void SettingsPanel::showResults() {
    QStringList results{QString()};
    if (m_corpus && m_corpus->project() == m_project) {
        for (int dataset = 0; dataset < std::ssize(m_project.datasets); ++dataset) {
            const RowRange rows = m_corpus->rowsOf(dataset);
            results << countText(rows.end - rows.begin, tr("%1 row"), tr("%1 rows"));
        }
        results << m_stageLengths;
    }
    for (int line = 0; line < m_layers->topLevelItemCount(); ++line)
        m_layers->topLevelItem(line)->setText(1, results.value(line));
}

void SettingsPanel::showLayer() {
    const Layer layer = chosenLayer();
    const Settings& own = settingsOf(m_project, layer.scope, layer.index);
    const Settings inEffect = valuesInEffect(layer);
    m_remove->setEnabled(layer.scope != SettingScope::Project);
    const std::string chatTemplate = inEffect[setting::kTemplate];
    m_editTemplate->setText(isTemplateFile(toQString(chatTemplate)) ? tr("Edit…") : tr("Copy and Edit…"));
    m_editTemplate->setEnabled(!chatTemplate.empty());
    m_form->present({layer.scope, own, inheritedValues(layer), inEffect});
    if (layer.scope != SettingScope::Stage) return;
    const QSignalBlocker notTheUser(m_stageData);
    while (m_stageData->count() > std::ssize(m_project.datasets)) delete m_stageData->item(0);
    for (int line = 0; line < std::ssize(m_project.datasets); ++line) {
        QListWidgetItem* item =
            line < m_stageData->count() ? m_stageData->item(line) : new QListWidgetItem(m_stageData);
        item->setText(toQString(m_project.datasets[line].name));
        item->setCheckState(usesDataset(m_project.stages[layer.index], m_project.datasets[line]) ? Qt::Checked
                                                                                                 : Qt::Unchecked);
    }
    fitToLines(m_stageData, m_stageData->count());
}

void SettingsPanel::showHelp(const QString& text, bool isError) {
    m_help->setForegroundRole(isError ? QPalette::WindowText : QPalette::PlaceholderText);
    m_help->setText(isError          ? tr("⚠ %1").arg(text)
                    : text.isEmpty() ? tr("Values in italics are inherited from the model, a preset or the defaults.")
                                     : text);
}

void SettingsPanel::propose(const QString& description, const std::function<Project()>& change) {
    try {
        Q_EMIT edited(description, change());
    } catch (const std::exception& error) {
        showHelp(toQString(error.what()), true);
    }
    showLayer();
}

void SettingsPanel::proposeValue(const SettingSpec& spec, const std::optional<QString>& text) {
    const Layer layer = chosenLayer();
    if (spec.scope != layer.scope) return;
    showHelp(explanationOf(spec), false);
    propose(tr("change “%1”").arg(engineText(spec.label)), [&] {
        Project changed = m_project;
        Settings& own = settingsOf(changed, layer.scope, layer.index);
        own.unset(spec.key);
        const bool meansInherit = !text || (text->isEmpty() && spec.key != setting::kSystemText.key);
        if (meansInherit) return spec.key == setting::kAnnotation.key ? m_project : changed;
        Settings entered;
        entered.setFromText(spec.key, text->toStdString());
        const std::array starts{folderOf(m_project.source), std::filesystem::current_path()};
        own.set(spec.key, withAbsolutePaths(entered, starts).value(spec.key));
        return changed;
    });
}

} // namespace tilewright
