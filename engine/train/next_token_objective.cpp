#include "engine/project/preference_settings.h"
#include "engine/train/objective.h"
#include "engine/train/ranks/shared_scoring.h"
#include "engine/train/record/dataset_sums.h"
#include "engine/train/record/fixed_rows.h"

#include <cmath>

namespace tilewright {
namespace {

class NextTokenObjective : public Objective {
public:
    explicit NextTokenObjective(const StageContext& stage)
        : m_stage(stage), m_weighting(lossWeightingOf(stage.plan().settings)) {}

    [[nodiscard]] Augmentation augmentation() const override { return Augmentation::AsDatasetsSay; }
    [[nodiscard]] Sides sides() const override { return Sides::Chosen; }
    [[nodiscard]] Weighing weighing(std::span<const std::int64_t> /*rows*/) const override { return {}; }

    double account(std::span<SampleLoss> samples, StepMetrics& metrics) const override {
        WeightedLoss loss;
        DatasetSums datasets(*m_stage.prepared.corpus, loss);
        for (const SampleLoss& sample : samples) {
            loss.add(sample, m_weighting);
            datasets.of(sample.row).add(sample, m_weighting);
        }
        for (SampleLoss& sample : samples) {
            sample.weight = sample.weightUnder(m_weighting) / loss.weight;
            sample.addend = sample.weight * sample.mean();
        }
        metrics.loss = loss.mean();
        metrics.datasetLosses = datasets.losses(&WeightedLoss::mean);
        return std::isfinite(metrics.loss) ? loss.weight : NAN;
    }

    void validate(StepMetrics& metrics, const Job& job) const override {
        const std::vector<std::int64_t> rows = rowsToValidate(m_stage.prepared);
        if (rows.empty()) return;
        const Corpus& corpus = *m_stage.prepared.validation.corpus;
        WeightedLoss loss;
        DatasetSums datasets(corpus, loss);
        scoreRows(m_stage, corpus, rows, job, [&](const SampleLoss& sample) {
            loss.add(sample, m_weighting);
            datasets.of(sample.row).add(sample, m_weighting);
        });
        metrics.validationLoss = loss.mean();
        metrics.datasetValidationLosses = datasets.losses(&WeightedLoss::mean);
    }

private:
    StageContext m_stage;
    LossWeighting m_weighting;
};

} // namespace

std::unique_ptr<Objective> objectiveOf(const StageContext& stage, const MemoryPlan& memory) {
    if (setting::trainsOnPairs(stage.plan().settings)) return preferenceObjective(stage, memory);
    return std::make_unique<NextTokenObjective>(stage);
}

} // namespace tilewright
