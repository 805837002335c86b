#pragma once

#include "engine/base/job.h"
#include "engine/train/ranks/message.h"
#include "engine/train/ranks/rank_place.h"

#include <memory>
#include <span>

namespace at {
class Tensor;
}

namespace tilewright {

struct Device;

/// What rank 0 can have the others do; follower.cpp says what follows each in its message.
enum class Order : std::uint8_t { OpenRun, LoadStage, Restore, BeginSteps, Step, Update, Score, RunBlocks, SendValues };

/// The processes that train one run. Rank 0 runs all that a single process would, and orders the others to do their
/// share of it. Once one of them is lost, every call throws Error with the cause. For the trainer's thread alone.
class Ranks {
public:
    /// Starts the other ranks if that is for this process to do, and waits for all.
    /// `onFatal` is told the cause if the process has to end without unwinding.
    Ranks(RankPlace place, std::function<void(std::string_view)> onFatal);
    Ranks(const Ranks&) = delete;
    Ranks& operator=(const Ranks&) = delete;
    /// Rank 0's ends the others.
    ~Ranks();

    [[nodiscard]] int rank() const { return m_place.rank; }
    [[nodiscard]] int size() const { return m_place.size; }
    [[nodiscard]] int localSize() const { return m_place.localSize; }
    [[nodiscard]] bool leads() const { return m_place.rank == 0; }

    /// On rank 0 the job that is returned stops when any rank's `job` does, or a rank is lost.
    [[nodiscard]] Job linked(Job job);
    void requireAll() const;
    /// For a failure after which the ranks are out of step. A follower's process ends here.
    void abandon(const std::exception& error);

    /// On rank 0. It begins with its Order.
    void order(Message order) const { broadcast(order); }
    /// On a follower.
    [[nodiscard]] Message nextOrder() const;
    /// For work that all ranks do in step. Rank 0 sends the order first; a follower has just received it.
    void jointly(const Message& order, const std::function<void()>& work);
    /// Rank 0 gets every rank's, and the others nothing.
    [[nodiscard]] std::vector<Message> gather(Message own) const;
    /// All get every rank's plain value.
    template <class T>
    [[nodiscard]] std::vector<T> exchange(T own) const {
        std::vector<T> all(size());
        gatherBytes(std::as_writable_bytes(std::span(all)), std::as_writable_bytes(std::span(&own, 1)));
        return all;
    }
    /// Of tensors on the host.
    void sendToLeader(const at::Tensor& values) const;
    void receive(const at::Tensor& values, int from) const;

    /// Joins the ranks' devices, for the calls below; see Group. Each returns what waits for it.
    void connect(const Device& device);
    [[nodiscard]] std::function<void()> allGather(const at::Tensor& whole, const at::Tensor& own) const;
    [[nodiscard]] std::function<void()> reduceScatter(const at::Tensor& own, const at::Tensor& whole) const;

private:
    struct Links;

    void broadcast(Message& message) const;
    void gatherBytes(std::span<std::byte> all, std::span<std::byte> own) const;

    RankPlace m_place;
    std::unique_ptr<Links> m_links;
};

} // namespace tilewright
