#include "widgets/run/needs_view.h"

#include "widgets/plain_text.h"
#include "widgets/run/command_status.h"
#include "widgets/run/parts_table.h"

#include <QJsonArray>
#include <QJsonObject>
#include <QLabel>
#include <QVBoxLayout>

namespace tilewright {
namespace {

struct MemoryPart {
    const char* key;
    const char* label;
    const char* help;
};

// clang-format off
constexpr auto kMemoryParts = std::to_array<MemoryPart>({
    {"weights", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Weights"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "The model, in the precision that it computes in")},
    {"masters", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Masters"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "Float32 copies of what trains")},
    {"gradients", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Gradients"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "Float32 sums for what trains")},
    {"moments", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Moments"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "The optimiser's two averages")},
    {"encoder", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Encoder"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "Activations that encoder and projector keep for the backward pass")},
    {"decoder", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Decoder"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "Activations that the decoder keeps for the backward pass")},
    {"head", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Head"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "A chunk of logits")},
    {"workspace", QT_TRANSLATE_NOOP("tilewright::NeedsView", "Workspace"),
     QT_TRANSLATE_NOOP("tilewright::NeedsView", "What the block at work needs")}});
// clang-format on

constexpr int kFirstPartColumn = 4;

QString sizeText(const QJsonValue& value) {
    const qint64 bytes = value.toInteger();
    return bytes > 0 ? QLocale().formattedDataSize(bytes, 1, QLocale::DataSizeSIFormat) : QStringLiteral("–");
}

QString recomputationText(const QJsonObject& blocks) {
    const int encoder = blocks["encoder"].toInt();
    const int decoder = blocks["decoder"].toInt();
    if (encoder + decoder == 0) return NeedsView::tr("nothing");
    if (decoder == 1) return NeedsView::tr("%1 encoder and %2 decoder block").arg(encoder).arg(decoder);
    return NeedsView::tr("%1 encoder and %2 decoder blocks").arg(encoder).arg(decoder);
}

} // namespace

NeedsView::NeedsView(QWidget* parent)
    : QWidget(parent), m_heading(plainLabel()), m_table(new QTableWidget), m_disk(plainLabel()),
      m_status(new CommandStatus) {
    QStringList labels{tr("Stage"), tr("Steps"), tr("Memory"), tr("Recomputed")};
    for (const MemoryPart& part : kMemoryParts) labels << tr(part.label);
    setUpStageTable(*m_table, labels);
    m_table->setAccessibleName(tr("The steps and the memory of each stage"));
    for (int column = kFirstPartColumn; const MemoryPart& part : kMemoryParts)
        m_table->horizontalHeaderItem(column++)->setToolTip(tr(part.help));
    m_disk->setWordWrap(true);
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Maximum);

    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    for (QWidget* part : std::initializer_list<QWidget*>{m_heading, m_table, m_disk, m_status}) layout->addWidget(part);
    present({});
}

void NeedsView::present(const QJsonObject& plan) {
    const QJsonArray stages = plan["stages"].toArray();
    m_table->setRowCount(0);
    for (const auto& stage : stages) presentStage(stage.toObject());
    fitStageTable(*m_table);
    for (QLabel* label : {m_heading, m_disk}) label->setVisible(!stages.isEmpty());
    if (stages.isEmpty()) return;

    const QJsonValue first = stages.first();
    const QString device = plan["device"].toString();
    const QString free = sizeText(first["memory_bytes"]["free"]);
    const int ranks = first["ranks"].toInt();
    m_heading->setText(ranks > 1 ? tr("On each of %1 ranks (%2), with %3 free:").arg(countText(ranks), device, free)
                                 : tr("On %1, with %2 free:").arg(device, free));
    const QJsonValue disk = plan["disk_bytes"];
    const bool mayFill = disk["total"].toInteger() > disk["free"].toInteger();
    m_disk->setText((mayFill ? tr("The run may fill the disk, which has %2 free. It takes up to %1: %3 for the base "
                                  "model, %4 for the stages' ends, %5 for other checkpoints and %6 for records.")
                             : tr("The run's folder takes up to %1 of the %2 that are free: %3 for the base model, %4 "
                                  "for the stages' ends, %5 for other checkpoints and %6 for records."))
                        .arg(sizeText(disk["total"]), sizeText(disk["free"]), sizeText(disk["base"]),
                             sizeText(disk["stage_ends"]), sizeText(disk["checkpoints"]), sizeText(disk["records"])));
}

void NeedsView::presentStage(const QJsonObject& stage) {
    const QJsonValue memory = stage["memory_bytes"];
    QStringList cells{stage["stage"].toString(), countText(stage["steps"].toInteger()), sizeText(memory["total"]),
                      recomputationText(stage["recomputed_blocks"].toObject())};
    for (const MemoryPart& part : kMemoryParts) cells << sizeText(memory[part.key]);
    const int row = m_table->rowCount();
    m_table->insertRow(row);
    for (int column = 0; column < cells.size(); ++column)
        m_table->setItem(row, column, new QTableWidgetItem(cells[column]));
    QFont bold = font();
    bold.setBold(true);
    m_table->item(row, 2)->setFont(bold);
}

} // namespace tilewright
