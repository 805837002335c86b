#include "app/cli/stop_signals.h"

#include <semaphore.h>

#include <csignal>
#include <thread>

namespace tilewright {
namespace {

sem_t signalled;

void onSignal(int /*signal*/) {
    sem_post(&signalled); // one of the few calls that are safe here; a thread does the rest
}

} // namespace

Job stoppedBySignals(Job job) {
    sem_init(&signalled, 0, 0);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action{};
        sigaction(signal, nullptr, &action);
        if (signal == SIGHUP && action.sa_handler == SIG_IGN) continue; // under nohup
        action.sa_handler = onSignal;
        action.sa_flags = static_cast<int>(SA_RESTART | (signal == SIGINT ? SA_RESETHAND : 0));
        sigaction(signal, &action, nullptr);
    }
    std::signal(SIGPIPE, SIG_IGN); // a reader of the progress that goes away must not end the run
    std::signal(SIGXFSZ, SIG_IGN); // the write then fails, with its cause
    std::stop_source source;
    std::thread([source]() mutable {
        while (sem_wait(&signalled) != 0) {
        }
        source.request_stop();
    }).detach();
    job.stop = source.get_token();
    return job;
}

} // namespace tilewright
