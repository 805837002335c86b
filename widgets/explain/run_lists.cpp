#include "widgets/explain/run_lists.h"

#include "engine/curves/run_curves.h"
#include "widgets/explain/fact_table.h"
#include "widgets/explain/step_rows.h"
#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <QDateTime>
#include <QLocale>

#include <map>
#include <ranges>

namespace tilewright {

QString dataText(const RunEvent& event) {
    QStringList parts;
    for (const std::string& name : event.datasets) parts << tr("dataset %1").arg(toQString(name));
    if (event.rows.size() == 1 && event.rows.front().first == event.rows.front().last)
        parts << tr("row %1").arg(event.rows.front().first);
    else if (!event.rows.empty())
        parts << tr("rows %1").arg(intervalsText(event.rows));
    return QLocale().createSeparatedList(parts);
}

QString intervalsText(std::span<const RowInterval> rows) {
    QStringList parts;
    for (const auto& [first, last] : rows)
        parts << (first == last ? QString::number(first) : QStringLiteral("%1-%2").arg(first).arg(last));
    return parts.join(u", ");
}

QString pointText(RunPoint point, std::span<const PlannedStage> stages) {
    const bool isPlanned = point.stage >= 0 && point.stage < std::ssize(stages);
    const std::string stage = isPlanned ? stages[point.stage].name : std::to_string(point.stage + 1);
    return point.step == 0 ? tr("Stage %1, start").arg(toQString(stage)) : stepText(stage, point.step);
}

QString eventText(const RunEvent& event) {
    switch (event.kind) {
    case EventKind::Rate: return tr("Set the peak learning rate to %1").arg(event.learningRate);
    case EventKind::Drop: return tr("Dropped %1").arg(dataText(event));
    case EventKind::Restore: return tr("Restored %1").arg(dataText(event));
    case EventKind::Edits: return tr("Took the edits of %1").arg(toQString(event.origin));
    case EventKind::Paused: return tr("Paused");
    case EventKind::Continued: return tr("Continued");
    case EventKind::Saved: return tr("Saved a checkpoint");
    case EventKind::Stopped: return tr("Stopped");
    case EventKind::Resumed: return tr("Resumed");
    case EventKind::Branched: return tr("Branched from %1").arg(toQString(event.origin));
    default: return toQString(describe(event));
    }
}

void listEvents(FactTable& table, std::span<const RunEvent> events, std::span<const PlannedStage> stages) {
    QList<Fact> facts;
    for (const RunEvent& event : events)
        facts << Fact{{QString::number(facts.size() + 1), pointText(event.point, stages),
                       QLocale().toString(QDateTime::fromSecsSinceEpoch(event.unixSeconds), QLocale::ShortFormat),
                       eventText(event)},
                      event.isChange()};
    table.present({QStringLiteral("#"), tr("After"), tr("Time"), tr("What")}, facts);
}

void listCheckpoints(FactTable& table, std::span<const CheckpointInfo> checkpoints,
                     std::span<const PlannedStage> stages) {
    QList<Fact> facts;
    for (const CheckpointInfo& each : checkpoints) {
        QStringList notes;
        if (each.isBest) notes << tr("★ best");
        if (each.endsStage) notes << tr("end of the stage");
        if (each.isPinned) notes << tr("kept for a branch");
        facts << Fact{{pointText(each.id, stages), each.validationLoss ? lossText(*each.validationLoss) : QString(),
                       each.bytes > 0 ? QLocale().formattedDataSize(static_cast<qint64>(each.bytes), 1) : QString(),
                       notes.join(u", ")},
                      each.isBest};
    }
    table.present({tr("After"), tr("Validation loss"), tr("Size"), tr("Notes")}, facts);
}

void listValidations(FactTable& table, const RunCurves& curves) {
    constexpr std::size_t kMostListed = 500;
    std::vector<const Series*> columns;
    QStringList titles{tr("After")};
    for (const Quantity quantity : {Quantity::Loss, Quantity::DatasetLoss})
        for (const Curve& curve : curves.curves()) {
            if (!curve.key.isValidation || curve.key.quantity != quantity) continue;
            columns.push_back(&curve.series);
            titles << (quantity == Quantity::Loss ? tr("All datasets") : toQString(curve.key.part));
        }
    QList<Fact> facts;
    const std::size_t count = columns.empty() ? 0 : columns.front()->size();
    for (std::size_t back = 1; back <= std::min(count, kMostListed); ++back) {
        const Position position = (*columns.front())[count - back].position;
        const StageSpan* stage = curves.stageAt(position);
        if (stage == nullptr) continue;
        Fact& fact = facts.emplace_back(Fact{{stepText(stage->name, position - stage->offset)}});
        for (const Series* column : columns) {
            const std::optional<double> loss = column->valueAt(position);
            fact.cells << (loss ? lossText(*loss) : QString());
        }
    }
    table.present(titles, facts);
}

GenerationsView::GenerationsView()
    : m_prompts(new FactTable(tr("The fixed rows"),
                              tr("The run answers a few fixed rows as it trains; none has come yet. The settings "
                                 "“Sample rows” and “Sample every” say how many, and how often."))),
      m_answers(new FactTable(tr("Answers over time"), {})) {
    addWidget(m_prompts);
    addWidget(m_answers);
    setChildrenCollapsible(false);
    setSizes({500, 500});
    m_answers->hide();
    connect(m_prompts, &FactTable::currentRowChanged, this, &GenerationsView::listAnswers);
}

void GenerationsView::present(std::vector<SampleGeneration> generations) {
    std::map<std::pair<bool, std::int64_t>, std::vector<SampleGeneration>> byRows;
    for (SampleGeneration& each : generations) byRows[{each.isOfValidationFile, each.row}].push_back(std::move(each));
    m_byRows.clear();
    QList<Fact> facts;
    for (auto& [key, answers] : byRows) {
        const SampleGeneration& last = m_byRows.emplace_back(std::move(answers)).back();
        facts << Fact{{(last.isHeldOut ? tr("%1, held out") : tr("%1, trained on")).arg(last.row),
                       toQString(last.dataset),
                       QStringLiteral("%1  ←  %2").arg(toQString(last.expected), toQString(last.prompt))}};
    }
    m_prompts->present({tr("Row"), tr("Dataset"), tr("Expected answer  ←  question")}, facts);
    if (!m_prompts->currentRow()) m_prompts->setCurrentRow(0);
    m_answers->setVisible(!facts.isEmpty());
    listAnswers();
}

void GenerationsView::listAnswers() {
    QList<Fact> facts;
    if (const auto row = m_prompts->currentRow())
        for (const SampleGeneration& each : std::views::reverse(m_byRows.at(*row))) {
            const QString text = toQString(each.text);
            const bool isRight = text.trimmed() == toQString(each.expected).trimmed();
            facts << Fact{{stepText(each.stage, each.id.step), isRight ? tr("✓ yes") : tr("✗ no"), text}};
        }
    m_answers->present({tr("After"), tr("As expected"), tr("Answer")}, facts);
}

} // namespace tilewright
