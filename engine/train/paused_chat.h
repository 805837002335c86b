#pragma once

#include "engine/model/generation/dialogue.h"
#include "engine/project/run_socket.h"

/// A chat with the weights of a paused run, which stay in its engine. The asker keeps the conversation and sends it
/// with each question, so that it can go on in a later pause.
namespace tilewright {

/// As Dialogue. `overrides` lie over the run's own template, system text and tile limits.
class PausedDialogue {
public:
    PausedDialogue(RunFolder run, Settings overrides) : m_run(std::move(run)), m_overrides(std::move(overrides)) {}

    [[nodiscard]] Reply ask(std::string question, const std::vector<MediaItem>& pictures, std::int64_t mostTokens,
                            const Sampling& sampling, const std::function<bool(std::string_view)>& onText);
    void forget() { m_history = {}; }

private:
    RunFolder m_run;
    Settings m_overrides;
    Conversation m_history;
};

/// The engine's end. The model is lent, and only read.
class ChatHost {
public:
    ChatHost(const Model& model, const std::filesystem::path& baseModel);
    ChatHost(const ChatHost&) = delete;
    ChatHost& operator=(const ChatHost&) = delete;
    ~ChatHost();

    void answer(RunConnection& asker, const Json& question, const std::function<bool()>& mustEnd);

private:
    struct Session;

    const Model* m_model;
    ModelProfile m_profile;
    std::unique_ptr<Session> m_session; ///< of the last question, whose keys and values the next may use again
};

} // namespace tilewright
