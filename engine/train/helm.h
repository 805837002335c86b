#pragma once

#include "engine/base/job.h"
#include "engine/project/run_control.h"
#include "engine/project/run_socket.h"
#include "engine/project/steering.h"

#include <condition_variable>
#include <deque>
#include <thread>

namespace tilewright {

/// What the trainer does for others between two steps, on its own thread.
struct Errands {
    std::function<void()> save;
    /// Answers a question to the paused model, until `mustEnd`.
    std::function<void(RunConnection& asker, const Json& question, const std::function<bool()>& mustEnd)> answer;
    std::function<void()> endPause;
};

/// The engine's end of run_control.h. A thread of its own takes orders and records changes at any time, and the trainer
/// acts on them between steps. It alone writes the run's state and events. Whoever makes one holds the run's lock.
class Helm {
public:
    /// `stages` may be empty until publish() knows them.
    Helm(RunFolder run, std::vector<PlannedStage> stages, Job job, std::function<void(std::string_view)> onNote);
    Helm(const Helm&) = delete;
    Helm& operator=(const Helm&) = delete;
    ~Helm();

    /// The job that it was given, which the order to stop stops too.
    [[nodiscard]] const Job& job() const { return m_job; }

    void publish(const RunStatus& status);
    /// Records an event that is no change, at the last whole step. Failing to is told, and ends nothing.
    void record(RunEvent event);
    void reached(RunPoint point);
    /// The step in hand stands for this many planned ones, so a change that comes now holds after them all.
    void spans(std::int64_t steps);

    /// Before each step: saves and pauses as ordered. Returns the steering for the step, at a stage's first call and
    /// whenever it has changed. Throws Cancelled if the job is stopped.
    [[nodiscard]] std::optional<Steering> beforeStep(const Errands& errands);

private:
    using Lock = std::unique_lock<std::mutex>;
    struct Question;

    void listen();
    void serve(std::unique_ptr<RunConnection>& connection);
    void obey(std::string_view order);
    [[nodiscard]] Json steer(const Json& changes);
    void save(Lock& lock, const Errands& errands);
    void pause(Lock& lock, const Errands& errands);
    void setPaused(bool isPaused);
    void recordLocked(RunEvent event);
    [[nodiscard]] std::optional<Steering> newSteering();

    RunFolder m_run;
    Job m_job;
    std::function<void(std::string_view)> m_onNote;
    std::stop_source m_stop;
    std::stop_callback<std::function<void()>> m_relay;

    std::mutex m_mutex;
    std::condition_variable_any m_hasNews;
    RunStatus m_status;
    RunPoint m_point;
    std::int64_t m_stepsInHand = 0;
    bool m_wantsPause = false;
    std::int64_t m_savesAsked = 0;
    std::int64_t m_savesDone = 0;
    std::string m_saveFailure;
    std::deque<std::unique_ptr<Question>> m_questions;
    std::vector<RunEvent> m_changes;
    std::pair<int, std::int64_t> m_steered{-1, 0}; ///< the stage, and how many changes held, at the last steering

    std::optional<RunListener> m_listener;
    std::jthread m_thread; ///< last, so that it ends before what it uses
};

} // namespace tilewright
