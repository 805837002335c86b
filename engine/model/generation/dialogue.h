#pragma once

#include "engine/model/generation/generator.h"

namespace tilewright {

struct Reply {
    Answer answer;
    std::string text;
    std::int64_t promptTokens = 0;
    int cachedTokens = 0; ///< those of them that earlier turns had computed
};

/// A conversation with a model. All that it is given is lent, and outlives it.
///
///     Dialogue dialogue(model, profile, encoder, settings);
///     const Reply reply = dialogue.ask("What is this?", {{"cat.jpg"}}, 100, {}, print);
class Dialogue {
public:
    Dialogue(const Model& model, const ModelProfile& profile, const ChatEncoder& encoder, const Settings& settings);

    /// A question without placeholders gets one for each picture. `onText` is called for every token with the text
    /// that it completes, and interrupts the answer by returning false; what was written by then stays in the
    /// conversation. If this throws, the conversation is as it was.
    [[nodiscard]] Reply ask(std::string question, const std::vector<MediaItem>& pictures, std::int64_t mostTokens,
                            const Sampling& sampling, const std::function<bool(std::string_view)>& onText);
    void forget();
    [[nodiscard]] const Conversation& history() const { return m_history; }
    /// Goes on from another conversation.
    void recall(Conversation history);

private:
    const ModelProfile* m_profile;
    const ChatEncoder* m_encoder;
    const Settings* m_settings;
    Generator m_generator;
    Conversation m_history;
    std::vector<SampleImage> m_images; ///< as the generator has them
};

} // namespace tilewright
