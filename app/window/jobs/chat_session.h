#pragma once

#include "app/window/jobs/engine_command.h"
#include "app/window/jobs/model_choice.h"

#include <QElapsedTimer>

namespace tilewright {

class ChatPane;

/// One pane's conversation, through an engine that stays loaded between messages.
class ChatSession : public QObject {
    Q_OBJECT
public:
    explicit ChatSession(ChatPane& pane);

    /// Takes effect with the next message; no model ends the engine at once.
    void setModel(const ModelChoice& model);
    [[nodiscard]] bool hasModel() const { return m_model.isUsable(); }
    /// Whether the next message would go on from the earlier ones.
    [[nodiscard]] bool canContinue() const { return m_hasHistory && m_loaded == m_model; }
    [[nodiscard]] bool isAnswering() const { return m_isAnswering; }

    /// Says so in the pane, if there was a conversation.
    void endConversation();
    void send(QJsonObject request);
    /// Asked twice, it ends the engine: one that is loading or reading a long prompt hears nothing.
    void stop();
    void reset();

Q_SIGNALS:
    void answeringChanged();
    void answerCut(int mostNewTokens);

private:
    void take(const QJsonObject& line);
    void finishAnswer(const QJsonObject& line);
    void setAnswering(bool answering);

    ChatPane& m_pane;
    ModelChoice m_model;
    ModelChoice m_loaded;
    bool m_hasHistory = false;
    bool m_isAnswering = false;
    bool m_isStopping = false;
    int m_abandonedAnswers = 0; ///< still to arrive, of conversations that are gone
    QElapsedTimer m_sinceFirstToken;
    EngineCommand m_engine;
};

} // namespace tilewright
