#pragma once

#include "engine/model/batch.h"
#include "engine/train/schedule.h"

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <thread>

namespace tilewright {

class FeatureCache;

struct LoadedPack {
    PackOrder order;
    std::vector<LoadedSample> samples;
};

enum class Augmentation : std::uint8_t { Off, AsDatasetsSay };
/// Of a preference pair. With both, the rejected side is the sample's one branch.
enum class Sides : std::uint8_t { Chosen, Both };

/// Tokenises rows and cuts their tiles on worker threads, a few packs ahead of the caller.
class PackLoader {
public:
    using Source = std::function<std::optional<PackOrder>()>;

    PackLoader(const Corpus& corpus, Device device, Augmentation augmentation, Source source,
               Sides sides = Sides::Chosen, const FeatureCache* features = nullptr);
    /// Empty at the source's end. Throws what loading one of this pack's samples threw, and that pack stays the next.
    [[nodiscard]] std::optional<LoadedPack> next();
    /// These come next, loaded anew, and then those that were to come.
    void putBack(std::vector<PackOrder> orders);

private:
    struct PendingPack {
        PackOrder order;
        std::vector<std::future<std::vector<LoadedSample>>> groups;
    };

    void orderAhead();
    /// Rows that may have the same pictures, which are then read for the first only.
    [[nodiscard]] std::vector<LoadedSample> load(std::span<const SampleKey> group) const;
    void work(const std::stop_token& stop);

    const Corpus* m_corpus;
    Device m_device;
    Augmentation m_augmentation;
    Sides m_sides;
    const FeatureCache* m_features;
    Source m_source;
    std::deque<PackOrder> m_putBack;
    std::deque<PendingPack> m_pending;
    std::mutex m_mutex;
    std::condition_variable_any m_hasTasks;
    std::deque<std::packaged_task<std::vector<LoadedSample>()>> m_tasks;
    std::vector<std::jthread> m_workers; ///< last, so that they end before what they use
};

} // namespace tilewright
