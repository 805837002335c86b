#include "widgets/mixture/recipe_panel.h"

#include "engine/curate/proposals.h"
#include "engine/project/setting_list.h"
#include "widgets/mixture/mixture_panel.h"
#include "widgets/mixture/stage_fields.h"
#include "widgets/plain_text.h"

#include <QBoxLayout>
#include <QComboBox>
#include <QLabel>

namespace tilewright {

RecipePanel::RecipePanel()
    : m_method(filterBox(tr("Method"), 22)),
      m_fields(new StageFields({setting::kEpochs.key, setting::kLearningRate.key, setting::kValidation.key})),
      m_outcome(noteLabel()) {
    const auto addMethod = [this](const QString& name, const QStringList& presets, const QString& help) {
        m_method->addItem(name, presets);
        m_method->setItemData(m_method->count() - 1, help, Qt::ToolTipRole);
    };
    m_method->setPlaceholderText(tr("The project's own stages"));
    addMethod(tr("LoRA"), {"lora"}, tr("Adapters on the decoder of a released model"));
    addMethod(tr("LoRA on a 4-bit base"), {"qlora"}, tr("The same in about a third of the memory"));
    addMethod(tr("Full fine-tune"), {"finetune"}, tr("The projector and the decoder of a released model"));
    addMethod(tr("Stages 1, 1.5 and 2"), {"1", "1.5", "2"}, tr("For a model that was just assembled"));

    auto* row = new QHBoxLayout;
    row->addWidget(plainLabel(m_method->accessibleName()));
    row->addWidget(m_method);
    row->addWidget(m_fields, 1);
    row->addStretch();
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->addLayout(row);
    column->addWidget(m_outcome);

    connect(m_method, &QComboBox::activated, this, &RecipePanel::chooseMethod);
    connect(m_fields, &StageFields::edited, this, &RecipePanel::edited);
    connect(m_fields, &StageFields::refused, m_outcome, &QLabel::setText);
    connect(&m_job, &BackgroundJob::failed, m_outcome, &QLabel::setText);
    setProject({}, nullptr);
}

void RecipePanel::setProject(const Project& project, std::shared_ptr<const Corpus> corpus) {
    m_corpus = std::move(corpus);
    QStringList presets;
    for (const StageSpec& stage : project.stages) presets << toQString(stage.name);
    m_methodInUse = m_method->findData(presets);
    m_method->setCurrentIndex(m_methodInUse);
    m_fields->setProject(project, presets.size() == 1 ? 0 : -1);
    m_fields->setVisible(presets.size() == 1);
    m_outcome->setVisible(presets.size() == 1);
    setEnabled(!presets.isEmpty());
    measure();
}

void RecipePanel::showEvent(QShowEvent* /*event*/) {
    measure();
}

void RecipePanel::chooseMethod() {
    if (!m_corpus || m_method->currentIndex() == m_methodInUse) return m_method->setCurrentIndex(m_methodInUse);
    std::vector<std::string> presets;
    for (const QString& preset : m_method->currentData().toStringList()) presets.push_back(preset.toStdString());
    Q_EMIT edited(tr("choose method"), withRecipe(*m_corpus, presets));
}

void RecipePanel::measure() {
    m_job.cancel();
    m_outcome->setText(m_corpus ? tr("Planning the epoch…") : QString());
    if (!m_corpus || !m_outcome->isVisible()) return;
    m_job.start([corpus = m_corpus](const Job& job) { return measureMixture(*corpus, 0, job); },
                [this](const Mixture& mixture) { m_outcome->setText(totalsText(mixture)); });
}

} // namespace tilewright
