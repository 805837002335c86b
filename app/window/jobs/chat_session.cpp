#include "app/window/jobs/chat_session.h"

#include "widgets/plain_text.h"
#include "widgets/run/chat_pane.h"
#include "widgets/run/command_status.h"

#include <QJsonArray>

namespace tilewright {

ChatSession::ChatSession(ChatPane& pane) : m_pane(pane), m_engine(pane.status()) {
    connect(&m_engine, &EngineCommand::printed, this, [this](const QList<QJsonObject>& lines) {
        m_engine.ignoreProgress(); // the model has loaded
        for (const QJsonObject& line : lines) take(line);
    });
    connect(&m_engine, &EngineCommand::runningChanged, this, [this](bool running) {
        if (running) return;
        m_abandonedAnswers = 0;
        endConversation();
        setAnswering(false);
    });
}

void ChatSession::setModel(const ModelChoice& model) {
    m_model = model;
    if (!hasModel()) m_engine.cancel();
    if (!m_hasHistory) m_pane.setModelName(model.name);
}

void ChatSession::endConversation() {
    if (std::exchange(m_hasHistory, false))
        m_pane.addNote(tr("The conversation ends here; the next message starts a new one."));
    m_pane.setModelName(m_model.name);
}

void ChatSession::send(QJsonObject request) {
    if (m_engine.isRunning() && m_loaded == m_model) {
        m_pane.status().clear();
    } else {
        m_loaded = m_model;
        m_engine.start(tr("Loading the model"), QStringList{"chat"} + m_model.arguments());
        if (!m_engine.isRunning()) return;
    }
    request["reset"] = !std::exchange(m_hasHistory, true);
    m_engine.send(request);
    m_sinceFirstToken.invalidate();
    setAnswering(true);
}

void ChatSession::stop() {
    if (!m_isAnswering) return;
    if (std::exchange(m_isStopping, true))
        m_engine.cancel();
    else
        m_engine.send({{"stop", true}});
}

void ChatSession::reset() {
    if (m_isAnswering) {
        m_engine.send({{"stop", true}});
        ++m_abandonedAnswers;
    }
    setAnswering(false);
    endConversation();
    m_pane.clear();
}

void ChatSession::take(const QJsonObject& line) {
    const bool isPart = line.contains("delta");
    m_pane.status().clear();
    if (m_abandonedAnswers > 0) {
        if (!isPart) --m_abandonedAnswers;
    } else if (isPart) {
        if (!m_sinceFirstToken.isValid()) m_sinceFirstToken.start();
        m_pane.extendAnswer(line["delta"].toString());
    } else {
        finishAnswer(line);
        setAnswering(false);
    }
}

void ChatSession::finishAnswer(const QJsonObject& line) {
    m_pane.setAnswer(line["text"].toString());
    if (line.contains("error")) {
        m_pane.status().showError(line["error"].toString());
        m_pane.addNote(tr("No answer; the model has not seen this message."));
        return;
    }
    const qint64 tokens = line["token_ids"].toArray().size();
    if (line["ending"] == "length") {
        m_pane.addNote(tr("Cut at the limit of tokens."));
        Q_EMIT answerCut(static_cast<int>(tokens));
    }
    if (line["ending"] == "interrupted") m_pane.addNote(tr("Stopped."));
    constexpr qint64 kLongEnoughMs = 200;
    QString figures =
        tr("Tokens: %1 read, %2 written").arg(countText(line["prompt_tokens"].toInteger()), countText(tokens));
    if (m_sinceFirstToken.isValid() && m_sinceFirstToken.hasExpired(kLongEnoughMs))
        figures += tr(", %1/s").arg(countText(1000 * (tokens - 1) / m_sinceFirstToken.elapsed()));
    m_pane.setFigures(figures);
}

void ChatSession::setAnswering(bool answering) {
    m_isAnswering = answering;
    m_isStopping = false;
    Q_EMIT answeringChanged();
}

} // namespace tilewright
