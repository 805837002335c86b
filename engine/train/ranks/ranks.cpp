#include "engine/train/ranks/ranks.h"

#include "engine/base/error.h"
#include "engine/ops/device.h"
#include "engine/train/ranks/launch.h"
#include "engine/train/ranks/lifeline.h"

#include <ATen/ops/from_blob.h>

#include <algorithm>
#include <cstdlib>

namespace tilewright {
namespace {

using namespace std::chrono_literals;

at::Tensor tensorOf(std::span<std::byte> bytes) {
    return at::from_blob(bytes.data(), {std::ssize(bytes)}, at::kByte);
}

template <class T>
at::Tensor tensorOf(std::span<T> values) {
    return tensorOf(std::as_writable_bytes(values));
}

void requireAllOf(Lifeline& lifeline) {
    if (const std::optional<std::string> cause = lifeline.causeOfLoss()) throw Error(*cause);
}

/// A broken connection is a symptom. The lifeline is about to learn the cause.
void guarded(Lifeline& lifeline, const std::function<void()>& call) {
    requireAllOf(lifeline);
    try {
        call();
    } catch (const std::exception& error) {
        if (!lifeline.causeOfLoss(3s)) lifeline.lose(fmt::format("a transfer failed: {}", messageOf(error)));
    }
    requireAllOf(lifeline);
}

Transfer started(Lifeline& lifeline, const std::function<Transfer()>& start) {
    Transfer transfer;
    guarded(lifeline, [&] { transfer = start(); });
    return [&lifeline, transfer] { guarded(lifeline, transfer); };
}

void finish(Lifeline& lifeline, const std::function<Transfer()>& start) {
    started(lifeline, start)();
}

} // namespace

struct Ranks::Links {
    // Destroyed from the last: the followers have ended, and with them any transfer, before the groups close.
    std::optional<Rendezvous> rendezvous;
    std::optional<Group> host;
    std::optional<Group> devices;
    std::unique_ptr<Lifeline> lifeline;
    std::optional<std::stop_callback<std::function<void()>>> onStop;
};

Ranks::Ranks(RankPlace place, std::function<void(std::string_view)> onFatal)
    : m_place(std::move(place)), m_links(std::make_unique<Links>()) {
    if (m_place.isOneMachine()) setenv("NCCL_SOCKET_IFNAME", "lo", /*overwrite=*/0);
    const bool startsOthers = m_place.starter == RankPlace::Starter::Leader;
    if (startsOthers) unsetenv("TORCHELASTIC_USE_AGENT_STORE");
    const int listener = leads() && !m_place.launcherServes ? listenForRanks(m_place) : -1;
    m_links->lifeline = std::make_unique<Lifeline>(
        m_place, startsOthers ? startFollowers(m_place) : std::vector<pid_t>(), std::move(onFatal));
    const Rendezvous& rendezvous = m_links->rendezvous.emplace(m_place, listener);
    rendezvous.awaitAll([this] { requireAll(); });
    m_links->host = rendezvous.hostGroup("host");
    m_links->lifeline->connect(rendezvous.hostGroup("lifeline"));
}

Ranks::~Ranks() = default;

Job Ranks::linked(Job job) {
    m_links->onStop.emplace(job.stop, [source = m_links->lifeline->stop()]() mutable { source.request_stop(); });
    job.stop = m_links->lifeline->stop().get_token();
    return job;
}

void Ranks::requireAll() const {
    requireAllOf(*m_links->lifeline);
}

void Ranks::abandon(const std::exception& error) {
    m_links->lifeline->lose(std::string(messageOf(error)));
    while (!leads()) std::this_thread::sleep_for(1h); // the lifeline ends the process
}

Message Ranks::nextOrder() const {
    Message order;
    broadcast(order);
    return order;
}

void Ranks::broadcast(Message& message) const {
    std::size_t size = message.bytes.size();
    finish(*m_links->lifeline, [&] { return m_links->host->broadcast(tensorOf(std::span(&size, 1))); });
    message.bytes.resize(size);
    finish(*m_links->lifeline, [&] { return m_links->host->broadcast(tensorOf(std::span(message.bytes))); });
}

void Ranks::jointly(const Message& order, const std::function<void()>& work) {
    if (leads()) this->order(order);
    try {
        work();
    } catch (const std::exception& error) {
        abandon(error);
        throw;
    }
}

std::vector<Message> Ranks::gather(Message own) const {
    const std::vector<std::size_t> sizes = exchange(own.bytes.size());
    if (!leads()) {
        if (!own.bytes.empty()) sendToLeader(tensorOf(std::span(own.bytes)));
        return {};
    }
    std::vector<Message> messages(size());
    messages.front() = std::move(own);
    for (int from = 1; from < size(); ++from) {
        messages[from].bytes.resize(sizes[from]);
        if (sizes[from] > 0) receive(tensorOf(std::span(messages[from].bytes)), from);
    }
    return messages;
}

void Ranks::gatherBytes(std::span<std::byte> all, std::span<std::byte> own) const {
    finish(*m_links->lifeline, [&] { return m_links->host->allGather(tensorOf(all), tensorOf(own)); });
}

void Ranks::sendToLeader(const at::Tensor& values) const {
    finish(*m_links->lifeline, [&] { return m_links->host->send(values, 0); });
}

void Ranks::receive(const at::Tensor& values, int from) const {
    finish(*m_links->lifeline, [&] { return m_links->host->receive(values, from); });
}

void Ranks::connect(const Device& device) {
    const std::vector kinds =
        exchange(std::array{static_cast<int>(device.place.type()), static_cast<int>(device.dtype)});
    if (std::ranges::count(kinds, kinds.front()) != size())
        fail("the ranks have chosen different devices or types; name them with --device and --dtype");
    const Rendezvous& rendezvous = *m_links->rendezvous;
    m_links->devices =
        device.place.is_cuda() ? rendezvous.gpuGroup("gpus", device.place) : rendezvous.hostGroup("cpus");
    m_links->lifeline->abortOnLoss(*m_links->devices);
}

Transfer Ranks::allGather(const at::Tensor& whole, const at::Tensor& own) const {
    return started(*m_links->lifeline,
                   [&] { return m_links->devices->allGather(whole.view(at::kByte), own.view(at::kByte)); });
}

Transfer Ranks::reduceScatter(const at::Tensor& own, const at::Tensor& whole) const {
    return started(*m_links->lifeline, [&] { return m_links->devices->reduceScatter(own, whole); });
}

} // namespace tilewright
