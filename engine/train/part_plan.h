#pragma once

#include "engine/model/config.h"
#include "engine/model/parts.h"
#include "engine/project/project.h"

#include <string_view>

namespace at {
class Tensor;
}

namespace tilewright {

enum class Method : std::uint8_t { Frozen, Full, Adapters };

/// What a stage does with one part of the model. A part that the model lacks has no parameters.
struct PartPlan {
    Method method = Method::Frozen;
    double rate = 0;
    int rank = 0; ///< of its adapters, whether they train or not; 0 without any
    double alpha = 0;
    bool continuesAdapters = false;
    std::int64_t parameters = 0;        ///< without the adapters'
    std::int64_t fourBitParameters = 0; ///< of those
    std::int64_t adapterParameters = 0;
    std::int64_t trainedParameters = 0; ///< with the rows of new tokens
};

using PartPlans = PerPart<PartPlan>;

[[nodiscard]] std::string_view nameOf(Part part);

/// The adapters and 4-bit bases among a model's weights, or in its tuning.
[[nodiscard]] PartPlans storedParts(const std::map<std::string, at::Tensor>& tensors, const ModelConfig& config);

/// Adapters and a 4-bit base stay from `before` until their part trains in full. `newTokens` rows of a decoder train
/// even if it does not. Throws Error for settings that contradict each other or the adapters that are there.
[[nodiscard]] PartPlans planParts(const PartPlans& before, const ModelConfig& config, const StageSpec& stage,
                                  std::int64_t newTokens);

/// But for token rows.
[[nodiscard]] TrainedParts trainedPartsOf(const PartPlans& parts);

} // namespace tilewright
