#pragma once

#include "engine/curate/stop_evidence.h"

#include <QString>

namespace tilewright {

enum class StopRemedy : std::uint8_t {
    MapFields,
    LeaveOut,
    ListLoops,
    AddLora,
    BaseTemplate,
    OwnTemplate,
    RaiseLimit,
    NewRun
};

/// One reason for which a model may never stop, and whether it holds.
struct StopCheck {
    enum class Verdict : std::uint8_t { Cause, Mended, Fine };

    Verdict verdict = Verdict::Fine;
    QString title;
    QString explanation;
    std::optional<std::int64_t> row; ///< whose mask shows it
    std::vector<StopRemedy> remedies;
};

/// Always the same checks in the same order, so that those of two projects compare.
[[nodiscard]] std::vector<StopCheck> checkTraining(const Corpus& corpus, const StopEvidence& evidence);
[[nodiscard]] StopCheck checkLimit(const StopEvidence& evidence, int mostNewTokens);
/// `awaited` ends generation. `learned` is the model's own stop token, and empty if it has never learned one.
[[nodiscard]] StopCheck checkTemplate(std::string_view awaited, std::string_view learned);

[[nodiscard]] QString buttonTextOf(StopRemedy remedy);

} // namespace tilewright
