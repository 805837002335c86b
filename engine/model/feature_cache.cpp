#include "engine/model/feature_cache.h"

#include "engine/data/hash.h"
#include "engine/model/files/mapped_tensor.h"
#include "engine/model/tensor_names.h"

#include <ATen/Parallel.h>
#include <ATen/Version.h>
#include <ATen/ops/cat.h>
#include <c10/core/Event.h>
#include <c10/core/impl/VirtualGuardImpl.h>
#include <fmt/ranges.h>

namespace tilewright {
namespace {

/// To be raised when tiles or the encoder are computed in another way.
constexpr int kVersion = 1;
/// If the disk is slower than the encoder, the rest waits for a later epoch.
constexpr std::size_t kMostPendingBytes = std::size_t{1} << 30U;

std::string_view bytesIn(const at::Tensor& contiguous) {
    return {static_cast<const char*>(contiguous.const_data_ptr()), contiguous.nbytes()};
}

} // namespace

bool isWorthCaching(const EncoderConfig& encoder) {
    constexpr double kLeastMultiplications = 1e8;
    const BlockConfig& block = encoder.block;
    const double ofBlock = block.width * ((4.0 * block.width) + (2.0 * block.hiddenWidth));
    return ofBlock * encoder.layers * encoder.rowsPerTile() >= kLeastMultiplications;
}

std::uint64_t encoderIdentity(const NamedTensors& weights, const EncoderConfig& encoder, const Device& device,
                              std::string_view precision) {
    const BlockConfig& block = encoder.block;
    // A CPU's products round by its instructions and its number of threads.
    const std::string machine =
        device.place.is_cpu() ? fmt::format("{} {}", at::get_cpu_capability(), at::get_num_threads()) : "";
    std::uint64_t identity = hashOf(
        fmt::format("{} {} {} {} {}", kVersion, device.description(), machine, precision,
                    std::tuple(encoder.tileSide, encoder.pixels.mean, encoder.pixels.deviation, encoder.tokensByColumn,
                               block.queryHeads, block.epsilon, block.layerNorm, static_cast<int>(block.activation))));
    for (const auto& [name, tensor] : weights) {
        if (!name.starts_with(kEncoderPrefix)) continue;
        identity = hashOf(bytesIn(tensor.contiguous()), hashOf(name + tensor.toString(), identity));
        releasePages(tensor);
    }
    return identity;
}

FeatureCache::FeatureCache(FeatureFiles files, const EncoderConfig& encoder, Device device)
    : m_files(std::move(files)), m_encoder(encoder), m_device(std::move(device)),
      m_writer([this](const std::stop_token& stop) { writeAll(stop); }) {}

LoadedSample FeatureCache::load(Sample sample, const std::optional<SampleKey>& use) const {
    const bool isPlain = !sample.images.empty() && !(use && sample.augments);
    const std::optional<std::string> description = isPlain ? describePixels(sample) : std::nullopt;
    if (description) {
        const at::Tensor features = m_device.staging(
            {std::int64_t{sample.tileCount()} * m_encoder.tokensPerTile(), std::int64_t{4} * m_encoder.block.width},
            m_device.dtype);
        if (m_files.read(*description, {static_cast<char*>(features.mutable_data_ptr()), features.nbytes()}))
            return {.sample = std::move(sample), .key = use.value_or(SampleKey{}), .features = features};
    }
    LoadedSample loaded = LoadedSample::of(std::move(sample), use, m_device);
    loaded.description = description.value_or("");
    return loaded;
}

at::Tensor FeatureCache::featuresOf(std::span<const LoadedSample> samples,
                                    const std::function<at::Tensor(const at::Tensor&)>& encode) {
    std::vector<at::Tensor> features(samples.size());
    std::vector<std::size_t> missing;
    const auto encodeMissing = [&] {
        if (missing.empty()) return;
        std::vector<at::Tensor> tiles;
        tiles.reserve(missing.size());
        for (const std::size_t index : missing) tiles.push_back(m_device.upload(samples[index].tiles));
        const at::Tensor encoded = encode(at::cat(std::exchange(tiles, {})));
        for (std::int64_t first = 0; const std::size_t index : std::exchange(missing, {})) {
            features[index] = encoded.narrow(0, first, samples[index].tiles.size(0) * m_encoder.tokensPerTile());
            first += features[index].size(0);
            keep(samples[index], features[index]);
        }
    };
    for (std::size_t index = 0; index < samples.size(); ++index) {
        if (follows(samples, index)) continue;
        if (samples[index].features.defined()) features[index] = m_device.upload(samples[index].features);
        if (samples[index].tiles.defined()) missing.push_back(index);
        // Alone, a sample rounds alike whatever else was missing, so a CPU's losses do not depend on the cache.
        if (m_device.place.is_cpu()) encodeMissing();
    }
    encodeMissing();
    std::erase_if(features, [](const at::Tensor& part) { return !part.defined(); });
    return at::cat(features);
}

void FeatureCache::keep(const LoadedSample& loaded, const at::Tensor& features) {
    if (loaded.description.empty() || m_isFull || m_pendingBytes > kMostPendingBytes) return;
    Pending pending{loaded.description,
                    m_device.staging(features.sizes(), features.scalar_type()).copy_(features, /*non_blocking=*/true)};
    if (m_device.place.is_cuda()) {
        const auto copied = std::make_shared<c10::Event>(at::kCUDA);
        copied->record(c10::impl::VirtualGuardImpl(at::kCUDA).getStream(m_device.place));
        pending.awaitCopy = [copied, place = m_device.place] {
            const c10::DeviceGuard guard(place);
            copied->synchronize();
        };
    }
    m_pendingBytes += features.nbytes();
    const std::scoped_lock lock(m_mutex);
    m_pending.push_back(std::move(pending));
    m_hasPending.notify_one();
}

void FeatureCache::writeAll(const std::stop_token& stop) {
    std::unique_lock lock(m_mutex);
    while (m_hasPending.wait(lock, stop, [this] { return !m_pending.empty(); })) {
        const Pending pending = std::move(m_pending.front());
        m_pending.pop_front();
        lock.unlock();
        try {
            if (pending.awaitCopy) pending.awaitCopy();
            m_isFull = m_isFull || !m_files.write(pending.description, bytesIn(pending.staged));
        } catch (const c10::Error&) { // the device has failed, which the training will report
            m_isFull = true;
        }
        m_pendingBytes -= pending.staged.nbytes();
        lock.lock();
    }
}

} // namespace tilewright
