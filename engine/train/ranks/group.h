#pragma once

#include "engine/train/ranks/rank_place.h"

#include <ATen/core/Tensor.h>

#include <chrono>
#include <functional>
#include <memory>

// All that we use of c10d, whose headers are slow to compile.
namespace c10d {
class Backend;
class Store;
} // namespace c10d

namespace tilewright {

/// Call it to wait for the transfer; on a GPU the stream waits, and the host goes on. Throws if a peer is gone.
using Transfer = std::function<void()>;

/// In place of a time limit: a pause, a save or a check of the rows may take any time.
inline constexpr std::chrono::milliseconds kForever = std::chrono::hours(24 * 365);

/// All ranks, joined by Gloo or NCCL. They must start the same collectives in the same order.
/// Tensors are contiguous rows, and `whole` is every rank's `own` end to end.
class Group {
public:
    explicit Group(std::shared_ptr<c10d::Backend> backend) : m_backend(std::move(backend)) {}

    /// From rank 0.
    [[nodiscard]] Transfer broadcast(const at::Tensor& values) const;
    [[nodiscard]] Transfer allGather(at::Tensor whole, at::Tensor own) const;
    /// `own` becomes its stretch of the sum of all ranks' `whole`, and may lie in this rank's, which is used up.
    [[nodiscard]] Transfer reduceScatter(at::Tensor own, at::Tensor whole) const;
    [[nodiscard]] Transfer send(const at::Tensor& values, int to) const;
    [[nodiscard]] Transfer receive(const at::Tensor& values, int from,
                                   std::chrono::milliseconds patience = kForever) const;
    /// Frees a GPU that waits for a peer. Safe on any thread.
    void abort() const;

private:
    std::shared_ptr<c10d::Backend> m_backend;
};

/// Where the ranks find one another.
class Rendezvous {
public:
    /// Rank 0 passes its `listener`, unless the launcher serves; the others pass -1.
    Rendezvous(RankPlace place, int listener);

    /// Calls `whileWaiting` often, which may throw. Throws Error naming the ranks that do not come in time.
    void awaitAll(const std::function<void()>& whileWaiting) const;
    /// Every rank must make the same groups, each under a name of its own.
    [[nodiscard]] Group hostGroup(const std::string& name) const;
    [[nodiscard]] Group gpuGroup(const std::string& name, at::Device device) const;

private:
    RankPlace m_place;
    std::shared_ptr<c10d::Store> m_store;
};

} // namespace tilewright
