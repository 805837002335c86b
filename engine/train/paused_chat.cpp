#include "engine/train/paused_chat.h"

#include "engine/base/error.h"
#include "engine/base/json.h"

namespace tilewright {

namespace {

Json locationsOf(const std::vector<MediaItem>& media) {
    Json locations = Json::array();
    for (const MediaItem& item : media) locations.push_back(std::filesystem::absolute(item.location).string());
    return locations;
}

std::vector<MediaItem> mediaAt(const Json& locations) {
    std::vector<MediaItem> media;
    for (const Json& location : locations) media.push_back({location});
    return media;
}

Json toJson(const Conversation& conversation) {
    Json turns = Json::array();
    for (const Turn& turn : conversation.turns) turns.push_back(Json::array({turn.role, turn.text}));
    return {{"turns", turns}, {"media", locationsOf(conversation.media)}};
}

Conversation conversationFrom(const Json& sent) {
    Conversation conversation{.media = mediaAt(sent.at("media"))};
    for (const Json& turn : sent.at("turns")) conversation.turns.push_back({turn.at(0), turn.at(1)});
    return conversation;
}

} // namespace

Reply PausedDialogue::ask(std::string question, const std::vector<MediaItem>& pictures, std::int64_t mostTokens,
                          const Sampling& sampling, const std::function<bool(std::string_view)>& onText) {
    if (const auto engine = RunConnection::open(m_run, std::chrono::seconds(0))) {
        engine->send({{"order", "answer"},
                      {"settings", m_overrides.toJson()},
                      {"history", toJson(m_history)},
                      {"prompt", std::move(question)},
                      {"pictures", locationsOf(pictures)},
                      {"most_tokens", mostTokens},
                      {"sampling", Json::array({sampling.repetitionPenalty, sampling.temperature, sampling.topK,
                                                sampling.topP, sampling.seed})}});
        for (Json part; !(part = engine->receive()).is_null();) {
            // Each part is answered, so that an answer ends where it was interrupted, however slowly it is read.
            if (part.contains("delta")) {
                engine->send({{"more", onText(part["delta"].get<std::string>())}});
                continue;
            }
            m_history = conversationFrom(part.at("history"));
            return {.answer = {part.at("tokens"), part.at("ending")},
                    .text = part.at("text"),
                    .promptTokens = part.at("prompt_tokens"),
                    .cachedTokens = part.at("cached_tokens")};
        }
    }
    fail("{}: the run's engine has ended; start the chat again to talk to its last checkpoint", m_run.path.string());
}

struct ChatHost::Session {
    Session(const Model& model, const ModelProfile& profile, Settings chosen)
        : settings(std::move(chosen)), encoder(makeChatEncoder(profile.tokenizer, settings)),
          dialogue(model, profile, encoder, settings) {}

    Settings settings;
    ChatEncoder encoder;
    Dialogue dialogue;
};

ChatHost::ChatHost(const Model& model, const std::filesystem::path& baseModel)
    : m_model(&model), m_profile(readModelProfile({baseModel})) {}

ChatHost::~ChatHost() = default;

void ChatHost::answer(RunConnection& asker, const Json& question, const std::function<bool()>& mustEnd) {
    Settings overrides;
    for (const auto& [key, value] : question.at("settings").items()) overrides.setFromJson(key, value);
    const Settings settings = m_profile.settingsWith(overrides);
    if (!m_session || m_session->settings != settings) {
        m_session.reset(); // its memory first
        m_session = std::make_unique<Session>(*m_model, m_profile, settings);
    }
    Dialogue& dialogue = m_session->dialogue;
    if (Conversation history = conversationFrom(question.at("history")); history != dialogue.history())
        dialogue.recall(std::move(history));

    const Json& draws = question.at("sampling");
    const auto onText = [&](std::string_view text) {
        if (!asker.send({{"delta", text}})) return false;
        const Json wish = asker.receive();
        return wish.is_object() && wish.value("more", false) && !mustEnd();
    };
    const Reply reply =
        dialogue.ask(question.at("prompt"), mediaAt(question.at("pictures")), question.at("most_tokens"),
                     {draws.at(0), draws.at(1), draws.at(2), draws.at(3), draws.at(4)}, onText);
    asker.send({{"text", reply.text},
                {"tokens", reply.answer.tokens},
                {"ending", reply.answer.ending},
                {"prompt_tokens", reply.promptTokens},
                {"cached_tokens", reply.cachedTokens},
                {"history", toJson(dialogue.history())}});
}

} // namespace tilewright
