#include "engine/train/ranks/group.h"

#include "engine/base/error.h"

#include <fmt/ranges.h>
#include <torch/csrc/distributed/c10d/PrefixStore.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupGloo.hpp>
#include <torch/csrc/distributed/c10d/ProcessGroupNCCL.hpp>
#include <torch/csrc/distributed/c10d/TCPStore.hpp>

#include <cstdlib>
#include <numeric>
#include <thread>

namespace tilewright {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::minutes kMeetingTime{10};

/// Which a header can hold without the class's definition.
template <class T>
std::shared_ptr<T> shared(const c10::intrusive_ptr<T>& counted) {
    return {std::make_shared<c10::intrusive_ptr<T>>(counted), counted.get()};
}

c10::intrusive_ptr<c10d::Store> within(c10d::Store& store, const std::string& name) {
    return c10::make_intrusive<c10d::PrefixStore>(name, c10::intrusive_ptr<c10d::Store>::reclaim_copy(&store));
}

Transfer transferOf(c10::intrusive_ptr<c10d::Work> work) {
    return [work = std::move(work)] { work->wait(); };
}

} // namespace

Transfer Group::broadcast(const at::Tensor& values) const {
    std::vector tensors{values};
    return transferOf(m_backend->broadcast(tensors));
}

// Gloo gathers and scatters through a copy of the whole. A transfer that finds no room for it cannot be done again as
// a step can, so on a CPU both work in place.

Transfer Group::allGather(at::Tensor whole, at::Tensor own) const {
    constexpr std::size_t kFewBytes = 256; // a vote, which should take one round
    if (!whole.is_cpu() || own.nbytes() <= kFewBytes) return transferOf(m_backend->_allgather_base(whole, own));
    const std::vector<at::Tensor> slices = whole.chunk(m_backend->getSize());
    slices.at(m_backend->getRank()).copy_(own);
    std::vector<Transfer> transfers;
    for (std::int64_t owner = 0; const at::Tensor& slice : slices) {
        std::vector tensors{slice};
        transfers.push_back(transferOf(m_backend->broadcast(tensors, {.rootRank = owner++})));
    }
    return [transfers = std::move(transfers)] {
        for (const Transfer& wait : transfers) wait();
    };
}

Transfer Group::reduceScatter(at::Tensor own, at::Tensor whole) const {
    if (!whole.is_cpu()) return transferOf(m_backend->_reduce_scatter_base(own, whole));
    std::vector tensors{whole};
    return [wait = transferOf(m_backend->allreduce(tensors)), own,
            sums = whole.narrow(0, m_backend->getRank() * own.numel(), own.numel())] {
        wait();
        own.copy_(sums);
    };
}

Transfer Group::send(const at::Tensor& values, int to) const {
    std::vector tensors{values};
    return transferOf(m_backend->send(tensors, to, 0));
}

Transfer Group::receive(const at::Tensor& values, int from, std::chrono::milliseconds patience) const {
    std::vector tensors{values};
    return [work = m_backend->recv(tensors, from, 0), patience] { work->wait(patience); };
}

void Group::abort() const {
    m_backend->abort();
}

Rendezvous::Rendezvous(RankPlace place, int listener) : m_place(std::move(place)) {
    const c10d::TCPStoreOptions options{.port = static_cast<std::uint16_t>(m_place.port),
                                        .isServer = listener >= 0,
                                        .waitWorkers = false,
                                        .timeout = kMeetingTime,
                                        .masterListenFd = listener >= 0 ? std::optional(listener) : std::nullopt};
    // torchrun's store outlives the ranks that it restarts, with their keys.
    const char* attempt = std::getenv("TORCHELASTIC_RESTART_COUNT");
    m_store = shared(within(*c10::make_intrusive<c10d::TCPStore>(m_place.host, options),
                            fmt::format("tilewright{}", attempt != nullptr ? attempt : "")));
}

void Rendezvous::awaitAll(const std::function<void()>& whileWaiting) const {
    const auto keyOf = [](int rank) { return fmt::format("present{}", rank); };
    m_store->set(keyOf(m_place.rank), std::vector<std::uint8_t>{1});
    std::vector<int> absent(m_place.size);
    std::iota(absent.begin(), absent.end(), 0);
    for (const Clock::time_point limit = Clock::now() + kMeetingTime; Clock::now() < limit;) {
        std::erase_if(absent, [&](int rank) { return m_store->check({keyOf(rank)}); });
        if (absent.empty()) return;
        whileWaiting();
        std::this_thread::sleep_for(std::chrono::milliseconds(m_place.size * 10));
    }
    fail("within {} minutes, these ranks did not come to {}:{}: {}", kMeetingTime.count(), m_place.host, m_place.port,
         fmt::join(absent, ", "));
}

Group Rendezvous::hostGroup(const std::string& name) const {
    using Gloo = c10d::ProcessGroupGloo;
    // The default listens on GLOO_SOCKET_IFNAME, or else on the address of the machine's name.
    const auto options =
        m_place.isOneMachine() ? Gloo::Options::create(kForever) : Gloo::Options::create_default(kForever);
    if (options->devices.empty()) options->devices.push_back(Gloo::createDeviceForHostname(kLoopback));
    return Group(shared(c10::make_intrusive<Gloo>(within(*m_store, name), m_place.rank, m_place.size, options)));
}

Group Rendezvous::gpuGroup([[maybe_unused]] const std::string& name, [[maybe_unused]] at::Device device) const {
#ifdef USE_C10D_NCCL
    const auto options = c10d::ProcessGroupNCCL::Options::create(/*is_high_priority_stream=*/true);
    options->group_name = name;
    const std::shared_ptr<c10d::Backend> backend = shared(
        c10::make_intrusive<c10d::ProcessGroupNCCL>(within(*m_store, name), m_place.rank, m_place.size, options));
    backend->setBoundDeviceId(device);
    backend->eagerConnectSingleDevice(device); // its buffers then count as taken when memory is planned
    return Group(backend);
#else
    fail("this engine was built without NCCL, so it cannot train on several GPUs");
#endif
}

} // namespace tilewright
