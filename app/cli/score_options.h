#pragma once

#include "app/cli/command.h"
#include "engine/scores/judging.h"

/// What the commands that write scores share, in `tilewright` and in `tilewright-engine`.
namespace tilewright {

inline constexpr ArgumentSpec kColumnOption{"--column", ArgumentKind::Optional, "NAME", "The column to write"};
inline constexpr ArgumentSpec kOthersOption{
    "--others", ArgumentKind::Optional, "refuse|replace|keep",
    "What becomes of the column's scores if another model, prompt or file made them; by default refuse"};
inline constexpr ArgumentSpec kStoreOption{"--store", ArgumentKind::Optional, "DIR",
                                           "The folder of scores; by default that of DATA"};

/// These lack only `run`.
[[nodiscard]] Command lossCommandOutline();
[[nodiscard]] Command judgeCommandOutline();

[[nodiscard]] std::filesystem::path scoreFolderToWrite(const Arguments& arguments, const Corpus& corpus);
[[nodiscard]] OtherScores otherScoresOf(const Arguments& arguments);
/// Of the chosen rows, those that are neither excluded nor dropped.
[[nodiscard]] ScoreOrder scoreOrderOf(const Arguments& arguments, const std::shared_ptr<const Corpus>& corpus,
                                      const std::string& usualColumn, const Job& job);
[[nodiscard]] JudgeOrder judgeOrderOf(const Arguments& arguments, const std::shared_ptr<const Corpus>& corpus,
                                      const Job& job);

/// DATA, which need name no model, with its warnings on standard error.
[[nodiscard]] std::shared_ptr<const Corpus> openCorpusToScore(const Arguments& arguments, const Job& job);

void printTally(const Arguments& arguments, const std::string& column, const ScoreTally& tally, std::int64_t skipped);

} // namespace tilewright
