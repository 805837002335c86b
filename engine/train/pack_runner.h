#pragma once

#include "engine/base/error.h"
#include "engine/model/model.h"
#include "engine/train/memory_plan.h"
#include "engine/train/sample_loss.h"

namespace tilewright {

/// Without a 4-bit base or dropout.
[[nodiscard]] PassShape passShapeOf(const ModelConfig& config, TrainedParts trained, const Device& device);
/// The plan for the memory that is free on the model's device now.
[[nodiscard]] MemoryPlan planMemory(const Model& model, int forcedBlocks);

class RowTooLarge : public Error {
public:
    using Error::Error;
};

/// Sets the weights of a batch that was made of these samples. Empty leaves those of the batch's options.
using Weighing = std::function<void(Batch&, std::span<const LoadedSample>)>;

/// Runs packs through a model piece by piece, and keeps their losses on the device until they are taken.
/// Gradients are added for the plan's trained parts: of the weighted sum of the losses, not yet of their mean.
class PackRunner {
public:
    PackRunner(const Model& model, MemoryPlan plan, BatchOptions options);

    void run(std::vector<LoadedSample> pack, const Weighing& weighing = {});
    /// The same pieces, without gradients. Where memory runs out, smaller ones.
    void score(std::vector<LoadedSample> pack);
    /// The losses of the samples run since the last call, in the order given. Waits for the device.
    [[nodiscard]] std::vector<SampleLoss> takeLosses();

    /// After run() ran out of memory: forgets the losses, and shrinks the plan. The gradients are the caller's to
    /// clear. Throws RowTooLarge if the piece that failed was one row with all blocks recomputed.
    void recover();
    [[nodiscard]] const MemoryPlan& plan() const { return m_plan; }

private:
    using PieceRunner = std::function<at::Tensor(Batch&, std::span<const LoadedSample>, Recomputation)>;

    /// Makes room for the pack's losses, and puts it in the order in which it runs.
    [[nodiscard]] std::vector<LoadedSample> enrol(std::vector<LoadedSample> pack);
    /// Takes the samples of each piece that is done off `samples`.
    void runPieces(std::span<const LoadedSample>& samples, const PieceRunner& lossesOf);

    const Model* m_model;
    MemoryPlan m_plan;
    BatchOptions m_options;
    std::vector<SampleLoss> m_samples;
    std::vector<std::size_t> m_runOrder; ///< indices into m_samples
    std::vector<at::Tensor> m_losses;
    std::optional<Piece> m_running;
    std::int64_t m_runningRow = 0; ///< its first
};

} // namespace tilewright
