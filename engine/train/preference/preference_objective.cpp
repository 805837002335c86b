#include "engine/project/preference_settings.h"
#include "engine/train/objective.h"
#include "engine/train/preference/reference_scores.h"
#include "engine/train/ranks/shared_scoring.h"
#include "engine/train/record/dataset_sums.h"
#include "engine/train/record/fixed_rows.h"

#include <fmt/format.h>

namespace tilewright {
namespace {

ReferenceScores openScores(const StageContext& stage, std::string_view kind) {
    const std::filesystem::path folder = stage.run.path / "reference";
    std::filesystem::create_directory(folder);
    return ReferenceScores(folder / fmt::format("{}-{}.jsonl", stage.progress.stage + 1, kind));
}

class PreferenceObjective : public Objective {
public:
    PreferenceObjective(const StageContext& stage, const MemoryPlan& memory)
        : m_stage(stage), m_training(openScores(stage, "train")), m_validation(openScores(stage, "val")),
          m_validationRows(rowsToValidate(stage.prepared)) {
        std::erase_if(m_validationRows,
                      [this](std::int64_t row) { return validationCorpus().summary(row).rejectedTokens == 0; });
        if (stage.progress.step > 0) return;
        scoreTrainingPairs(memory);
        scoreValidationPairs();
    }

    /// The reference is scored once, and only the same pixels make a reward the model's doing.
    [[nodiscard]] Augmentation augmentation() const override { return Augmentation::Off; }
    [[nodiscard]] Sides sides() const override { return Sides::Both; }

    [[nodiscard]] Weighing weighing(std::span<const std::int64_t> rows) const override {
        const PreferenceLoss loss = currentLoss();
        double weight = 0;
        for (const std::int64_t row : rows) {
            const int supervised = m_stage.prepared.corpus->summary(row).supervisedTokens;
            weight += supervised * tokenWeight(loss.weighting, supervised);
        }
        return [this, loss, weightPerPair = weight / static_cast<double>(rows.size())](
                   Batch& batch, std::span<const LoadedSample> pairs) {
            std::vector<PairScore> references;
            for (const LoadedSample& pair : pairs) references.push_back(m_training.at(pair.sample.row));
            loss.weigh(batch, pairs, references, weightPerPair, m_stage.model.device());
        };
    }

    double account(std::span<SampleLoss> samples, StepMetrics& metrics) const override {
        PreferenceSums sums(currentLoss());
        DatasetSums datasets(*m_stage.prepared.corpus, sums);
        for (SampleLoss& pair : samples) {
            pair.margin = sums.add(pair, m_training.at(pair.row));
            datasets.of(pair.row).add(pair, m_training.at(pair.row));
        }
        const auto pairs = static_cast<double>(samples.size());
        for (SampleLoss& pair : samples) {
            pair.weight = 1 / pairs;
            pair.addend = sums.addendOf(pair, m_training.at(pair.row));
        }
        metrics.loss = sums.loss();
        metrics.preference = sums.means();
        metrics.datasetLosses = datasets.losses(&PreferenceSums::loss);
        return std::isfinite(metrics.loss) ? pairs : NAN;
    }

    void validate(StepMetrics& metrics, const Job& job) const override {
        if (m_validationRows.empty()) return;
        PreferenceSums sums(currentLoss());
        DatasetSums datasets(validationCorpus(), sums);
        scoreRows(m_stage, validationCorpus(), m_validationRows, job, [&](const SampleLoss& pair) {
            sums.add(pair, m_validation.at(pair.row));
            datasets.of(pair.row).add(pair, m_validation.at(pair.row));
        });
        metrics.validationLoss = sums.loss();
        metrics.validationPreference = sums.means();
        metrics.datasetValidationLosses = datasets.losses(&PreferenceSums::loss);
    }

    void remember(const StepMetrics& metrics, double pairs, Progress& progress) const override {
        const PreferenceMetrics means = metrics.preference.value_or(PreferenceMetrics{});
        progress.rewardSum += pairs * (means.chosenReward + means.rejectedReward);
        progress.rewardCount += 2 * std::llround(pairs);
    }

private:
    [[nodiscard]] const Corpus& validationCorpus() const { return *m_stage.prepared.validation.corpus; }

    /// The shift leaves out the current step, whose rewards come to be known in an order that the machinery decides.
    [[nodiscard]] PreferenceLoss currentLoss() const {
        const Settings& settings = m_stage.plan().settings;
        const Progress& progress = m_stage.progress;
        PreferenceLoss loss(settings);
        if (settings[setting::kRewardShift] && progress.rewardCount > 0)
            loss.shift = progress.rewardSum / static_cast<double>(progress.rewardCount);
        return loss;
    }

    /// Only the rows that the stage will reach, in the packs and pieces of their first step. Equal rounding then
    /// makes the first rewards zero.
    void scoreTrainingPairs(const MemoryPlan& memory) {
        const Corpus& corpus = *m_stage.prepared.corpus;
        const StageLength& length = m_stage.plan().length;
        PackSequence sequence(corpus, m_stage.prepared.heldOut(), m_stage.progress.stage, length.packsPerStep, {},
                              length.steps);
        std::vector<bool> isListed(corpus.rowCount());
        std::vector<PackOrder> packs;
        std::int64_t pairs = 0;
        while (std::optional<PackOrder> order = sequence.next()) {
            m_stage.job.report("Listing the pairs", 0, 0);
            PackOrder fresh;
            for (const SampleKey& key : order->samples) {
                if (!isListed[key.row] && !m_training.has(key.row)) fresh.samples.push_back(key);
                isListed[key.row] = true;
            }
            pairs += std::ssize(fresh.samples);
            if (!fresh.samples.empty()) packs.push_back(std::move(fresh));
            if (order->endsStep && !packs.empty()) packs.back().endsStep = true;
        }

        std::int64_t done = 0;
        scoreSteps(m_stage, memory, std::move(packs), [&](std::span<const SampleLoss> scored) {
            m_training.add(scored);
            m_stage.job.report("Scoring the pairs before training", done += std::ssize(scored), pairs);
        });
        m_training.sync();
    }

    void scoreValidationPairs() {
        std::vector<std::int64_t> rows = m_validationRows;
        std::erase_if(rows, [this](std::int64_t row) { return m_validation.has(row); });
        if (rows.empty()) return;
        scoreRows(m_stage, validationCorpus(), rows, m_stage.job,
                  [this](const SampleLoss& pair) { m_validation.add({&pair, 1}); });
        m_validation.sync();
    }

    StageContext m_stage;
    ReferenceScores m_training;
    ReferenceScores m_validation;
    std::vector<std::int64_t> m_validationRows; ///< those that are pairs
};

} // namespace

std::unique_ptr<Objective> preferenceObjective(const StageContext& stage, const MemoryPlan& memory) {
    return std::make_unique<PreferenceObjective>(stage, memory);
}

} // namespace tilewright
