#pragma once

#include "engine/model/config.h"
#include "engine/train/part_plan.h"

namespace tilewright {

struct SampleShape {
    double tokens = 0; ///< with a rejected side's own
    double tiles = 0;
    double supervised = 0;
    double rejected = 0; ///< the supervised tokens of a rejected side
};

/// The operations, two to a multiply-add, in the products and the attention that a sample's loss and the gradients of
/// `trained` need. Nothing counts that could be left out: recomputation, masked attention, the gradients of frozen
/// weights, and the last block's second half and the head where no token is supervised.
[[nodiscard]] double necessaryFlops(const ModelConfig& model, const PartPlans& parts, const TrainedParts& trained,
                                    const SampleShape& sample);

/// A GPU's published dense bfloat16 operations a second, by the name that CUDA gives it. Empty if it is not known.
[[nodiscard]] std::optional<double> peakFlops(std::string_view gpu);

} // namespace tilewright
