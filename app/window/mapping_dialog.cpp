#include "app/window/mapping_dialog.h"

#include "engine/data/rows/row_fields.h"
#include "engine/data/sources/source.h"
#include "engine/project/mapping_settings.h"
#include "engine/project/setting_list.h"
#include "widgets/colours.h"
#include "widgets/corpus_panel.h"
#include "widgets/import/example_view.h"
#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/tiles/tiled_image.h"
#include "widgets/translation.h"

#include <QDialogButtonBox>
#include <QFormLayout>
#include <QHeaderView>
#include <QLabel>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSplitter>
#include <QTreeWidget>

namespace tilewright {
namespace {

constexpr int kPreviewedRows = 50;

std::vector<RowField> fieldsOfFirstRecords(const std::filesystem::path& source) {
    std::vector<RowField> fields;
    for (const KeptRecord& record : readFirstRecords(source, kPreviewedRows)) {
        try {
            for (RowField& field : fieldsOf(record.text))
                if (std::ranges::count(fields, field.path, &RowField::path) == 0) fields.push_back(std::move(field));
        } catch (const RowError&) {
            continue; // the preview says what is wrong with it
        }
    }
    return fields;
}

Example exampleOf(const Corpus& head, std::int64_t row) {
    Example example{.title = MappingDialog::tr("line %1").arg(head.summary(row).line),
                    .warning = findingsText(head, row)};
    const Conversation conversation = head.preview(row).conversation;
    example.turns = conversation.turns;
    if (!conversation.rejected.empty()) example.rejected = toQString(conversation.rejected.back().text);
    try {
        if (const std::vector<SampleImage> images = head.images(row); !images.empty())
            example.picture = toQImage(readPixels(images.front()), ExampleView::kPictureSide);
    } catch (const Error& error) {
        example.warning = toQString(error.what());
    }
    return example;
}

} // namespace

MappingDialog::MappingDialog(Project project, int dataset, QWidget* parent)
    : QDialog(parent), m_project(std::move(project)), m_dataset(dataset), m_fields(new QTreeWidget),
      m_example(new ExampleView), m_status(new CommandStatus(false)), m_apply(new QPushButton(tr("Use This Mapping"))) {
    setWindowTitle(tr("Map the Fields of %1").arg(toQString(m_project.datasets.at(dataset).name)));
    setAttribute(Qt::WA_DeleteOnClose);
    m_fields->setAccessibleName(tr("Fields of the rows"));
    m_fields->setHeaderLabels({tr("Field"), tr("Example")});
    m_fields->setFocusPolicy(Qt::NoFocus); // the cursor stays where a field is to go
    m_fields->setRootIsDecorated(false);
    m_fields->setUniformRowHeights(true);
    m_fields->header()->resizeSection(0, 17 * fontMetrics().horizontalAdvance('0'));
    auto* right = new QWidget;
    auto* editing = new QVBoxLayout(right);
    editing->setContentsMargins(6, 0, 0, 0);
    editing->addLayout(makeForm());
    editing->addWidget(m_example, 1);
    m_example->layout()->setContentsMargins(0, 8, 0, 0);
    auto* middle = new QSplitter;
    middle->addWidget(m_fields);
    middle->addWidget(right);
    middle->setSizes({340, 660});
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
    buttons->addButton(m_apply, QDialogButtonBox::AcceptRole);
    auto* column = new QVBoxLayout(this);
    column->addWidget(noteLabel(tr("Write text with {field} where a field's value goes; a double click on a field "
                                   "inserts it. {a, b} makes a JSON object of several.")));
    column->addWidget(middle, 1);
    column->addWidget(m_status);
    column->addWidget(buttons);
    m_editors[setting::kMapQuestion.key]->setFocus();
    m_apply->setEnabled(false);
    resize(QSize(126 * fontMetrics().horizontalAdvance('0'), 44 * fontMetrics().height()).boundedTo(parent->size()));

    connect(m_fields, &QTreeWidget::itemDoubleClicked, this, [this](const QTreeWidgetItem* item) {
        if (auto* editor = qobject_cast<QPlainTextEdit*>(focusWidget()))
            editor->insertPlainText('{' + item->text(0) + '}');
    });
    connect(m_example, &ExampleView::positionChanged, this, &MappingDialog::preview);
    for (const BackgroundJob* job : {&m_opening, &m_previewing})
        connect(job, &BackgroundJob::failed, this, [this](const QString& why) {
            m_status->showError(why);
            m_apply->setEnabled(false);
        });
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(buttons, &QDialogButtonBox::accepted, this, [this] {
        m_project.datasets[m_dataset] = mappedDataset();
        accept();
        Q_EMIT mapped(m_project);
    });

    Project alone = m_project;
    alone.datasets = {m_project.datasets[dataset]};
    m_status->showProgress(tr("Reading the first rows"));
    m_opening.start(
        [alone](const Job& job) {
            return std::pair(Corpus::openHead(alone, kPreviewedRows, job),
                             fieldsOfFirstRecords(alone.datasets.front().settings[setting::kAnnotation]));
        },
        [this](const auto& opened) {
            m_head = opened.first;
            m_example->setCount(m_head->rowCount());
            listFields(opened.second);
            preview();
        });
}

QLayout* MappingDialog::makeForm() {
    using namespace setting;
    auto* form = new QFormLayout;
    for (const auto& each : {kMapQuestion, kMapAnswer, kMapImages, kMapVideos, kMapSystem, kMapRejected, kMapEach}) {
        auto* editor = m_editors[each.key] =
            new QPlainTextEdit(toQString(m_project.datasets[m_dataset].settings[each]));
        editor->setAccessibleName(engineText(each.label));
        editor->setPlaceholderText(engineText(each.help));
        editor->setTabChangesFocus(true);
        editor->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
        const int lines = each.key == kMapQuestion.key || each.key == kMapAnswer.key ? 2 : 1;
        editor->setFixedHeight((lines * fontMetrics().lineSpacing()) + 12);
        form->addRow(engineText(each.label), editor);
        connect(editor, &QPlainTextEdit::textChanged, this, &MappingDialog::preview);
    }
    return form;
}

DatasetSpec MappingDialog::mappedDataset() const {
    DatasetSpec dataset = m_project.datasets[m_dataset];
    for (const auto& [key, editor] : m_editors) {
        dataset.settings.unset(key);
        if (const QString text = typedText(*editor); !text.trimmed().isEmpty())
            dataset.settings.set(key, text.toStdString());
    }
    return dataset;
}

void MappingDialog::listFields(const std::vector<RowField>& fields) {
    for (const RowField& field : fields) {
        auto* item = new QTreeWidgetItem(m_fields, {toQString(field.path), toQString(field.sample).simplified()});
        item->setForeground(1, mutedText(palette()));
        for (const int column : {0, 1}) item->setToolTip(column, plainToolTip(item->text(column)));
    }
}

void MappingDialog::preview() {
    if (!m_head || m_head->rowCount() == 0) return;
    Project changed = m_head->project();
    changed.datasets = {mappedDataset()};
    m_previewing.start(
        [head = m_head, changed, row = m_example->position()](const Job& job) {
            const auto corpus = head->replanned(changed, job);
            return std::pair(corpus, exampleOf(*corpus, row));
        },
        [this](const auto& previewed) {
            m_head = previewed.first;
            m_example->setExample(previewed.second);
            const CorpusTotals totals = m_head->totals({.end = m_head->rowCount()});
            const QString summary =
                tr("Usable: %1 of the first %2.")
                    .arg(countText(totals.usable), countText(totals.rows, tr("%1 row"), tr("%1 rows")));
            if (totals.usable > 0) {
                m_status->showNote(summary);
            } else {
                m_status->showError(summary);
            }
            m_apply->setEnabled(true);
        });
}

} // namespace tilewright
