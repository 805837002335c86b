#pragma once

#include "engine/project/settings.h"

#include <tuple>

/// How a run is spread over several GPUs. These change its speed and memory, and not its result.
namespace tilewright::setting {

// clang-format off
inline constexpr Setting<int> kRanks{
    .key = "ranks", .option = "--ranks", .label = "Ranks", .unit = "processes",
    .help = "How many processes of this machine share the training, each with a GPU or a share of the cores",
    .defaultValue = 1, .minimum = 1, .maximum = 256};
inline constexpr Setting<std::string> kShardWeights{
    .key = "shard_weights", .label = "Shard the weights",
    .help = "Whether each of several ranks keeps only a share of the blocks' weights; auto: if they do not fit whole",
    .defaultValue = "auto", .choices = "auto|always|never"};

inline constexpr std::tuple kOfRanks{kRanks, kShardWeights};
// clang-format on

} // namespace tilewright::setting
