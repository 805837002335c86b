#include "engine/model/generation/dialogue.h"

#include "engine/data/prompt.h"
#include "engine/text/stream_decoder.h"

#include <algorithm>

namespace tilewright {

Dialogue::Dialogue(const Model& model, const ModelProfile& profile, const ChatEncoder& encoder,
                   const Settings& settings)
    : m_profile(&profile), m_encoder(&encoder), m_settings(&settings), m_generator(model) {}

Reply Dialogue::ask(std::string question, const std::vector<MediaItem>& pictures, std::int64_t mostTokens,
                    const Sampling& sampling, const std::function<bool(std::string_view)>& onText) {
    sampling.validate();
    if (question.find(kImagePlaceholder) == std::string::npos)
        for (std::size_t picture = 0; picture < pictures.size(); ++picture)
            question.insert(0, fmt::format("{}\n", kImagePlaceholder));
    Conversation conversation = m_history;
    conversation.turns.push_back({Role::User, std::move(question)});
    conversation.media.insert(conversation.media.end(), pictures.begin(), pictures.end());
    const Sample prompt = promptSample(conversation, *m_profile, *m_encoder, *m_settings);

    // Pictures share the tile limit, so a new one can change how the earlier ones are cut.
    const auto changed = std::ranges::mismatch(m_images, prompt.images, {}, &SampleImage::plan, &SampleImage::plan).in1;
    const auto known = static_cast<int>(changed - m_images.begin());
    StreamDecoder stream(m_profile->tokenizer);
    Reply reply{.answer = m_generator.answer(prompt, known, {m_encoder->stopToken(), mostTokens, sampling},
                                             [&](TokenId id) { return onText(stream.push(id)); }),
                .promptTokens = std::ssize(prompt.tokens.ids),
                .cachedTokens = m_generator.reusedTokens()};
    if (const std::string rest = stream.finish(); !rest.empty()) onText(rest);
    reply.text = m_profile->tokenizer.decode(reply.answer.tokens);
    conversation.turns.push_back({Role::Assistant, reply.text});
    m_history = std::move(conversation);
    m_images = prompt.images;
    return reply;
}

void Dialogue::forget() {
    m_history = {};
    m_images.clear();
    m_generator.forget();
}

void Dialogue::recall(Conversation history) {
    forget();
    m_history = std::move(history);
}

} // namespace tilewright
