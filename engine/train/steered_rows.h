#pragma once

#include "engine/project/steering.h"
#include "engine/train/schedule.h"

namespace tilewright {

/// Leaves out the rows that `steering` drops. Where `edited` is another corpus than the `planned` one, it also leaves
/// out what later edits exclude, and gives rewritten rows their new room. A stage that `trainsOnPairs` leaves those
/// out, since its reference scores are for their old text. Both corpora are lent.
[[nodiscard]] RowSieve sieveOf(const Steering& steering, const Corpus& planned, const Corpus& edited,
                               bool trainsOnPairs);

/// Where a resumed `run` goes on in `stage`. It lies in a later stage if that one is done.
[[nodiscard]] RunPoint pointAhead(const RunFolder& run, int stage);

/// What taking the edits comes to, for the user.
[[nodiscard]] std::string describeLaterEdits(const Corpus& planned, const Corpus& edited, bool trainsOnPairs);

} // namespace tilewright
