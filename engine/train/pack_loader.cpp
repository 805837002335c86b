#include "engine/train/pack_loader.h"

#include "engine/data/picture_groups.h"
#include "engine/model/feature_cache.h"

#include <ATen/Parallel.h>

namespace tilewright {

PackLoader::PackLoader(const Corpus& corpus, Device device, Augmentation augmentation, Source source, Sides sides,
                       const FeatureCache* features)
    : m_corpus(&corpus), m_device(std::move(device)), m_augmentation(augmentation), m_sides(sides),
      m_features(features), m_source(std::move(source)) {
    const int threads = at::get_num_threads(); // this rank's share of the cores
    // On a CPU the model needs the cores, and is far slower than one loader in eight.
    const int workers = std::clamp(m_device.place.is_cpu() ? threads / 8 : threads - 1, 1, 16);
    for (int worker = 0; worker < workers; ++worker)
        m_workers.emplace_back([this](const std::stop_token& stop) { work(stop); });
}

std::optional<LoadedPack> PackLoader::next() {
    orderAhead();
    if (m_pending.empty()) return std::nullopt;
    PendingPack pending = std::move(m_pending.front());
    m_pending.pop_front();
    LoadedPack pack{std::move(pending.order)};
    try {
        for (auto& group : pending.groups) std::ranges::move(group.get(), std::back_inserter(pack.samples));
    } catch (const std::exception&) { // a step that is redone must not go without it
        putBack({std::move(pack.order)});
        throw;
    }
    return pack;
}

void PackLoader::putBack(std::vector<PackOrder> orders) {
    for (PendingPack& pending : std::exchange(m_pending, {})) orders.push_back(std::move(pending.order));
    m_putBack.insert(m_putBack.begin(), orders.begin(), orders.end());
    const std::scoped_lock lock(m_mutex);
    m_tasks.clear();
}

void PackLoader::orderAhead() {
    constexpr std::size_t kPacksAhead = 4;
    while (m_pending.size() < kPacksAhead) {
        std::optional<PackOrder> order = m_putBack.empty() ? m_source() : m_putBack.front();
        if (!order) return;
        if (!m_putBack.empty()) m_putBack.pop_front();
        if (order->groupSizes.empty()) order->groupSizes = groupSizesIn(order->samples, *m_corpus);
        PendingPack& pending = m_pending.emplace_back(PendingPack{*std::move(order)});
        const std::scoped_lock lock(m_mutex);
        for (auto first = pending.order.samples.begin(); const std::size_t size : pending.order.groupSizes) {
            const auto end = std::next(first, static_cast<std::ptrdiff_t>(size));
            const auto task = [this, group = std::vector(std::exchange(first, end), end)] { return load(group); };
            pending.groups.push_back(m_tasks.emplace_back(task).get_future());
        }
        m_hasTasks.notify_all();
    }
}

std::vector<LoadedSample> PackLoader::load(std::span<const SampleKey> group) const {
    std::vector<LoadedSample> samples;
    for (const SampleKey& key : group) {
        Sample sample = m_corpus->sample(key.row);
        const std::optional use = m_augmentation == Augmentation::Off ? std::nullopt : std::optional(key);
        LoadedSample loaded;
        if (!samples.empty() && sample.images == samples.back().sample.images) {
            const LoadedSample& before = samples.back();
            loaded = {.sample = std::move(sample),
                      .tiles = before.tiles,
                      .follows = true,
                      .features = before.features,
                      .description = before.description};
        } else {
            loaded = m_features != nullptr ? m_features->load(std::move(sample), use)
                                           : LoadedSample::of(std::move(sample), use, m_device);
        }
        loaded.key = group.front(); // so that the draws are the same wherever memory cuts the group
        if (m_sides == Sides::Both && !loaded.sample.rejected.ids.empty())
            loaded.branches.push_back(std::move(loaded.sample.rejected));
        samples.push_back(std::move(loaded));
    }
    return samples;
}

void PackLoader::work(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (m_hasTasks.wait(lock, stop, [this] { return !m_tasks.empty(); }) && !stop.stop_requested()) {
        auto task = std::move(m_tasks.front());
        m_tasks.pop_front();
        lock.unlock();
        task();
        lock.lock();
    }
}

} // namespace tilewright
