#pragma once

#include "engine/project/settings.h"

#include <tuple>

/// What a run measures and keeps. None of it changes what is learned.
namespace tilewright::setting {

// clang-format off
inline constexpr Setting<int> kValidateEvery{
    .key = "val_every", .option = "--val-every", .label = "Validate every", .unit = "steps",
    .help = "Steps between validations, beside the one at each stage's end; 0: as often as 3% of the time allows",
    .maximum = 1e9};
inline constexpr Setting<int> kValidationRows{
    .key = "val_rows", .label = "Validation rows", .unit = "rows",
    .help = "About how many of the validation rows are scored during training, always the same; 0: all",
    .defaultValue = 1000, .maximum = 1e9};
inline constexpr Setting<int> kSampleEvery{
    .key = "sample_every", .option = "--sample-every", .label = "Sample every", .unit = "steps",
    .help = "Steps between sample generations; 0: as often as 1% of the time allows", .maximum = 1e9};
inline constexpr Setting<int> kSampleRows{
    .key = "sample_rows", .label = "Sample rows", .unit = "rows",
    .help = "How many fixed rows the model answers as it trains, held-out ones if there are any; 0: none",
    .defaultValue = 4, .maximum = 256};
inline constexpr Setting<int> kSampleTokens{
    .key = "sample_tokens", .label = "Sample length", .unit = "tokens",
    .help = "The longest answer to a fixed row", .defaultValue = 64, .minimum = 1, .maximum = 8192};
inline constexpr Setting<int> kKeepLast{
    .key = "keep_last", .option = "--keep-last", .label = "Keep the last", .unit = "checkpoints",
    .help = "How many of the newest checkpoints stay, beside stage ends, the best and the parents of branches",
    .defaultValue = 3, .minimum = 1, .maximum = 1e6};
inline constexpr Setting<int> kKeepBest{
    .key = "keep_best", .label = "Keep the best", .unit = "checkpoints",
    .help = "How many checkpoints with the lowest validation loss are saved and stay; 0: none is saved for that",
    .defaultValue = 1, .maximum = 1e6};
inline constexpr Setting<double> kTokenLossCap{
    .key = "token_losses_mib", .label = "Token losses", .unit = "MiB",
    .help = "The room for each token's loss; once it is full, recent steps and spikes stay; 0: none are kept",
    .defaultValue = 1024, .maximum = 1e6};

inline constexpr std::tuple kOfRecords{
    kValidateEvery, kValidationRows, kSampleEvery, kSampleRows, kSampleTokens, kKeepLast, kKeepBest, kTokenLossCap};
// clang-format on

} // namespace tilewright::setting
