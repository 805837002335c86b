#pragma once

#include "engine/data/pair_size.h"
#include "engine/data/problem.h"
#include "engine/data/rows/placeholder_check.h"
#include "engine/text/chat_encoder.h"

namespace tilewright {

struct CheckedConversation {
    ConversationSize size;
    std::vector<Problem> problems;
    PairSize pair;
};

/// Adds missing placeholders, counts the tokens and lists what is odd. Throws RowError if the row cannot train.
[[nodiscard]] CheckedConversation checkConversation(Conversation& conversation, const ChatEncoder& encoder);

/// The same with the reader's `notes` added, or else nothing but the problem that excludes the row.
[[nodiscard]] CheckedConversation checkedOrRefused(Conversation& conversation, const ChatEncoder& encoder,
                                                   std::span<const Problem> notes);

/// An answer that is trained on, and says nothing.
[[nodiscard]] bool isEmptyAnswer(const Turn& turn);

} // namespace tilewright
