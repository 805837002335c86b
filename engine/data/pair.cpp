#include "engine/data/pair.h"

#include "engine/data/media/placeholders.h"
#include "engine/data/problem.h"
#include "engine/data/rows/placeholder_check.h"

namespace tilewright {

PairSize measurePair(const Conversation& conversation, const ChatEncoder& encoder) {
    if (conversation.rejected.empty()) return {};
    const auto [chosenTurn, rejectedTurn] =
        std::ranges::mismatch(conversation.turns, conversation.rejected, [](const Turn& a, const Turn& b) {
            return a.role == b.role && a.text == b.text && a.calls == b.calls;
        });
    const auto showsMedia = [&](const Turn& turn) {
        return !conversation.media.empty() && hasPlaceholders({&turn, 1});
    };
    if (std::any_of(chosenTurn, conversation.turns.end(), showsMedia) ||
        std::any_of(rejectedTurn, conversation.rejected.end(), showsMedia))
        refuseRow(ProblemCode::PairImages, "the two sides differ from turn {}, and every picture must come before that",
                  chosenTurn - conversation.turns.begin() + 1);

    // One token stands for each picture or video, since both sides share all that those take.
    const auto encode = [&](std::span<const Turn> side) {
        return encoder.encode(withImagePlaceholders(side, conversation.media),
                              std::vector<int>(conversation.media.size(), 1), conversation.tools);
    };
    const TokenSequence chosen = encode(conversation.turns);
    const TokenSequence rejected = encode(conversation.rejected);
    if (chosen.ids == rejected.ids)
        refuseRow(ProblemCode::IdenticalPair, "the chosen and the rejected side are the same, so neither is preferred");
    return {.ownTokens = ownTokens(chosen, rejected),
            .longerBy = static_cast<int>(std::ssize(rejected.ids) - std::ssize(chosen.ids))};
}

} // namespace tilewright
