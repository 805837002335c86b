#pragma once

#include "widgets/run/chat_pane.h"

#include <array>
#include <optional>

class QLabel;
class QPlainTextEdit;
class QPushButton;

namespace tilewright {

class SamplingBar;

/// One conversation or two side by side, and the message being written.
class ChatView : public QWidget {
    Q_OBJECT
public:
    static constexpr int kThumbnailSide = 96;

    explicit ChatView(QWidget* parent = nullptr);

    void setDraft(ChatMessage draft);
    void attach(ChatPicture picture);

    /// Moves the draft into each conversation on show, and opens the answers.
    [[nodiscard]] ChatMessage takeDraft();
    /// The second is hidden at first.
    [[nodiscard]] ChatPane& pane(std::size_t side) const { return *m_panes.at(side); }
    [[nodiscard]] SamplingBar& sampling() const { return *m_sampling; }

    void setAnswering(bool answering);
    [[nodiscard]] bool isAnswering() const;
    /// The row whose question can be taken, if any.
    void offerRow(std::optional<std::int64_t> row);

Q_SIGNALS:
    void sendRequested();
    void stopRequested();
    void resetRequested();
    void rowRequested();
    void nextRowRequested();
    void pictureChosen(const std::filesystem::path& file);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void choosePicture();
    void presentDraft();

    std::array<ChatPane*, 2> m_panes;
    SamplingBar* m_sampling;
    QLabel* m_attached;
    QPushButton* m_detach;
    QPlainTextEdit* m_prompt;
    QPushButton* m_fromRow;
    QPushButton* m_nextRow;
    QPushButton* m_send;
    QPushButton* m_stop;
    std::vector<ChatPicture> m_pictures;
};

} // namespace tilewright
