#pragma once

#include "engine/project/checkpoint_list.h"
#include "engine/project/generations.h"
#include "engine/project/run_events.h"

#include <QSplitter>

/// What a run has to tell besides its curves.
namespace tilewright {

class FactTable;
class RunCurves;

/// Such as "Stage 2, step 40", or "Stage 2, start".
[[nodiscard]] QString pointText(RunPoint point, std::span<const PlannedStage> stages);
[[nodiscard]] QString eventText(const RunEvent& event);
/// The rows and datasets that it names.
[[nodiscard]] QString dataText(const RunEvent& event);
/// Such as "3, 10-19".
[[nodiscard]] QString intervalsText(std::span<const RowInterval> rows);

void listEvents(FactTable& table, std::span<const RunEvent> events, std::span<const PlannedStage> stages);
void listCheckpoints(FactTable& table, std::span<const CheckpointInfo> checkpoints,
                     std::span<const PlannedStage> stages);
/// Newest first, with a column for each dataset.
void listValidations(FactTable& table, const RunCurves& curves);

/// The fixed rows that a run answers as it trains, and the answers to the selected one over time.
class GenerationsView : public QSplitter {
    Q_OBJECT
public:
    GenerationsView();

    void present(std::vector<SampleGeneration> generations);

private:
    void listAnswers();

    FactTable* m_prompts;
    FactTable* m_answers;
    std::vector<std::vector<SampleGeneration>> m_byRows;
};

} // namespace tilewright
