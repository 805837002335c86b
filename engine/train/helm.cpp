#include "engine/train/helm.h"

#include "engine/base/error.h"
#include "engine/base/json.h"

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::string_view kNotPaused = "the run is not paused any more; pause it again to go on";

} // namespace

struct Helm::Question {
    std::unique_ptr<RunConnection> asker;
    Json request;
};

Helm::Helm(RunFolder run, std::vector<PlannedStage> stages, Job job, std::function<void(std::string_view)> onNote)
    : m_run(std::move(run)), m_job(std::move(job)), m_onNote(std::move(onNote)),
      m_relay(m_job.stop, [this] { m_stop.request_stop(); }), m_status{.stages = std::move(stages)},
      m_point(resumePoint(m_run, m_status.stages)), m_changes(readEvents(m_run)) {
    m_job.stop = m_stop.get_token();
    std::erase_if(m_changes, std::not_fn(&RunEvent::isChange));
    try {
        m_listener.emplace(m_run);
        m_thread = std::jthread([this] { listen(); });
    } catch (const Error& error) {
        m_onNote(fmt::format("this run cannot be steered while it trains: {}", error.what()));
    }
}

Helm::~Helm() {
    if (m_listener) m_listener->shutDown();
}

void Helm::publish(const RunStatus& status) {
    const Lock lock(m_mutex);
    m_status = status;
    writeRunStatus(m_run, m_status);
}

void Helm::record(RunEvent event) {
    const Lock lock(m_mutex);
    recordLocked(std::move(event));
}

void Helm::recordLocked(RunEvent event) {
    event = happeningAt(m_point, m_status.stages, std::move(event));
    try {
        appendEvents(m_run, {&event, 1});
    } catch (const std::exception& error) {
        m_onNote(fmt::format("'{}' could not be recorded: {}", describe(event), error.what()));
    }
}

void Helm::reached(RunPoint point) {
    const Lock lock(m_mutex);
    m_point = point;
    m_stepsInHand = 0;
}

void Helm::spans(std::int64_t steps) {
    const Lock lock(m_mutex);
    m_stepsInHand = steps;
}

std::optional<Steering> Helm::beforeStep(const Errands& errands) {
    Lock lock(m_mutex);
    save(lock, errands);
    if (m_wantsPause) pause(lock, errands);
    if (m_stop.stop_requested()) throw Cancelled();
    m_stepsInHand = 1;
    return newSteering();
}

std::optional<Steering> Helm::newSteering() {
    const auto holds = [this](const RunEvent& change) { return change.point <= m_point; };
    const std::pair<int, std::int64_t> steered{m_point.stage, std::ranges::count_if(m_changes, holds)};
    if (std::exchange(m_steered, steered) == steered) return std::nullopt;
    for (const RunEvent& change : m_changes)
        if (change.point == m_point)
            m_onNote(fmt::format("from stage {} step {}: {}", change.stage, m_point.step + 1, describe(change)));
    return steeringAt(m_changes, m_point);
}

/// A save that was asked for and fails is the asker's to see; the run goes on.
void Helm::save(Lock& lock, const Errands& errands) {
    const std::int64_t asked = m_savesAsked;
    if (asked == m_savesDone) return;
    std::string failure;
    lock.unlock();
    try {
        errands.save();
    } catch (const std::exception& error) {
        failure = messageOf(error);
        m_onNote("not saved: " + failure);
    }
    lock.lock();
    if (failure.empty()) recordLocked({.kind = EventKind::Saved});
    m_saveFailure = std::move(failure);
    m_savesDone = asked;
}

void Helm::pause(Lock& lock, const Errands& errands) {
    const auto mustEnd = [this] {
        const Lock own(m_mutex);
        return !m_wantsPause || m_stop.stop_requested();
    };
    setPaused(true);
    while (m_wantsPause && !m_stop.stop_requested()) {
        m_hasNews.wait(lock, m_job.stop,
                       [this] { return !m_wantsPause || m_savesAsked != m_savesDone || !m_questions.empty(); });
        save(lock, errands);
        if (m_questions.empty()) continue;
        const std::unique_ptr<Question> question = std::move(m_questions.front());
        m_questions.pop_front();
        lock.unlock();
        try {
            errands.answer(*question->asker, question->request, mustEnd);
        } catch (const std::exception& error) {
            question->asker->refuse(messageOf(error));
        }
        lock.lock();
    }
    for (const auto& question : std::exchange(m_questions, {})) question->asker->refuse(kNotPaused);
    errands.endPause();
    setPaused(false);
}

void Helm::setPaused(bool isPaused) {
    m_status.state = isPaused ? RunState::Paused : RunState::Running;
    if (!isPaused && m_stop.stop_requested()) return;
    recordLocked({.kind = isPaused ? EventKind::Paused : EventKind::Continued});
    m_onNote(isPaused ? fmt::format("paused; `tilewright continue {}` goes on", m_run.path.string()) : "continued");
    try {
        writeRunStatus(m_run, m_status);
    } catch (const Error& error) { // a full disk is a good reason to pause
        m_onNote(error.what());
    }
}

void Helm::listen() {
    while (std::unique_ptr<RunConnection> connection = m_listener->accept()) {
        try {
            serve(connection);
        } catch (const std::exception& error) {
            if (connection) connection->refuse(error.what());
        }
    }
}

void Helm::serve(std::unique_ptr<RunConnection>& connection) {
    Json request = connection->receive();
    const std::string order = request.at("order");
    const Lock lock(m_mutex);
    const bool isPaused = m_status.state == RunState::Paused;
    if (order == "steer") {
        connection->send(steer(request.at("changes")));
    } else if (order == "answer") {
        if (!isPaused) fail("{}", kNotPaused);
        m_questions.push_back(std::make_unique<Question>(Question{std::move(connection), std::move(request)}));
    } else {
        if (order != "state") obey(order);
        connection->send(toJson(EngineState{.point = m_point,
                                            .isPausing = m_wantsPause && !isPaused,
                                            .isPaused = isPaused,
                                            .isSaving = m_savesAsked != m_savesDone,
                                            .isStopping = m_stop.stop_requested(),
                                            .saveFailure = m_saveFailure}));
    }
    m_hasNews.notify_all();
}

void Helm::obey(std::string_view order) {
    if (order == nameOf(RunOrder::Stop)) {
        m_stop.request_stop();
    } else if (m_stop.stop_requested()) {
        fail("{}: the run is stopping", m_run.path.string());
    } else if (order == nameOf(RunOrder::Save)) {
        ++m_savesAsked;
    } else if (order == nameOf(RunOrder::Pause) || order == nameOf(RunOrder::Continue)) {
        m_wantsPause = order == nameOf(RunOrder::Pause);
    } else {
        fail("this run's engine does not know the order '{}'", order);
    }
}

Json Helm::steer(const Json& changes) {
    if (m_status.stages.empty()) fail("{}: the run is starting; try again in a moment", m_run.path.string());
    std::vector<RunEvent> asked;
    for (const Json& change : changes) asked.push_back(eventFromJson(change));
    const RunPoint point = normalised({m_point.stage, m_point.step + m_stepsInHand}, m_status.stages);
    Json recorded = Json::array();
    for (const RunEvent& change : recordChanges(m_run, m_status.stages, point, std::move(asked)))
        recorded.push_back(toJson(m_changes.emplace_back(change)));
    return {{"changes", recorded}};
}

} // namespace tilewright
