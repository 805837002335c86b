#include "widgets/background_job.h"

#include "widgets/translation.h"

#include <chrono>
#include <mutex>
#include <optional>
#include <string>

namespace tilewright {
namespace {

struct Progress {
    std::string task;
    std::int64_t done = 0;
    std::int64_t total = 0;
};

} // namespace

struct BackgroundJob::Request {
    std::stop_source stop;
    std::mutex mutex;
    std::optional<Progress> unannounced;
};

BackgroundJob::BackgroundJob(QObject* parent) : QObject(parent) {
    m_worker.setMaxThreadCount(1);
    m_progressTimer.setInterval(std::chrono::milliseconds(100));
    connect(&m_progressTimer, &QTimer::timeout, this, &BackgroundJob::announceProgress);
}

BackgroundJob::~BackgroundJob() {
    blockSignals(true);
    cancel();
    m_worker.waitForDone();
}

void BackgroundJob::cancel() {
    replaceRequest(nullptr);
}

void BackgroundJob::launch(std::function<Delivery(const Job&)> work) {
    const auto request = std::make_shared<Request>();
    replaceRequest(request);
    m_worker.start([this, request, work = std::move(work)] {
        if (request->stop.stop_requested()) return;
        const auto record = [request](std::string_view task, std::int64_t done, std::int64_t total) {
            const std::scoped_lock lock(request->mutex);
            request->unannounced = Progress{.task = std::string(task), .done = done, .total = total};
        };
        Delivery delivery;
        try {
            delivery = work(Job{.stop = request->stop.get_token(), .onProgress = record});
        } catch (const std::exception& error) {
            delivery = [this, message = QString::fromUtf8(error.what())] { Q_EMIT failed(message); };
        }
        QMetaObject::invokeMethod(this, [this, request, delivery = std::move(delivery)] {
            if (request != m_request) return;
            cancel();
            delivery();
        });
    });
}

void BackgroundJob::replaceRequest(std::shared_ptr<Request> request) {
    const bool wasRunning = isRunning();
    if (wasRunning) m_request->stop.request_stop();
    m_request = std::move(request);
    if (wasRunning == isRunning()) return;
    if (wasRunning) {
        m_progressTimer.stop();
    } else {
        m_progressTimer.start();
    }
    Q_EMIT runningChanged(!wasRunning);
}

void BackgroundJob::announceProgress() {
    std::unique_lock lock(m_request->mutex);
    const auto progress = std::exchange(m_request->unannounced, std::nullopt);
    lock.unlock();
    if (progress) Q_EMIT progressed(phaseText(QString::fromStdString(progress->task)), progress->done, progress->total);
}

} // namespace tilewright
