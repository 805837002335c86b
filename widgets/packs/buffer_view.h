#pragma once

#include "widgets/background_job.h"
#include "widgets/packs/buffer_replay.h"

#include <QWidget>

class QLabel;
class QSlider;
class QTableWidget;
class QToolButton;

namespace tilewright {

class Selection;

/// Steps or plays through InternVL's packer: the buffers that each sample finds, and what they say to it.
class BufferView : public QWidget {
    Q_OBJECT
public:
    explicit BufferView(Selection& selection);

    /// Of an epoch that has samples.
    void setPacks(const std::shared_ptr<const StagePacks>& packs);
    /// Null until the first has been worked out.
    [[nodiscard]] const BufferReplay* replay() const { return m_replay ? &*m_replay : nullptr; }

protected:
    void hideEvent(QHideEvent* event) override;

private:
    class BarDelegate;

    void goTo(int arrivals);
    void present();
    [[nodiscard]] QString story() const;

    std::shared_ptr<const StagePacks> m_packs;
    std::optional<BufferReplay> m_replay;
    QLabel* m_story;
    QTableWidget* m_table;
    QSlider* m_position;
    QToolButton* m_play;
    QLabel* m_count;
    QTimer m_playing;
    BackgroundJob m_seeking{this};
};

} // namespace tilewright
