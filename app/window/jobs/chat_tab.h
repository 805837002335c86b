#pragma once

#include "app/window/jobs/chat_session.h"
#include "widgets/run/chat_view.h"

namespace tilewright {

class Corpus;
class Document;
class Selection;

/// Chat with one model, or with two that get the same messages.
class ChatTab : public ChatView {
    Q_OBJECT
public:
    ChatTab(const Document& document, Selection& selection);

    /// Take effect with the next message. `beside` may be no model.
    void setModels(const ModelChoice& model, const ModelChoice& beside);

Q_SIGNALS:
    /// Of the first model.
    void answerCut(int mostNewTokens);

private:
    void takeRow(std::shared_ptr<const Corpus> corpus, std::int64_t row);
    void send();
    void reset();

    std::array<ChatSession, 2> m_sessions;
    std::shared_ptr<const CommandFiles> m_rowFiles; ///< the engine reads a conversation's pictures at every turn
    BackgroundJob m_reading;
};

} // namespace tilewright
