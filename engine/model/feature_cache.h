#pragma once

#include "engine/data/feature_files.h"
#include "engine/model/batch.h"
#include "engine/model/config.h"
#include "engine/model/files/safetensors.h"

#include <atomic>
#include <condition_variable>
#include <deque>
#include <thread>

namespace tilewright {

/// Whether a tile costs the encoder enough for a file to be the quicker way.
[[nodiscard]] bool isWorthCaching(const EncoderConfig& encoder);

/// Differs wherever the features might: by the encoder's weights, adapters and config, the device and `precision`.
[[nodiscard]] std::uint64_t encoderIdentity(const NamedTensors& weights, const EncoderConfig& encoder,
                                            const Device& device, std::string_view precision);

/// A frozen encoder's features, on disk between epochs, stages and runs.
class FeatureCache {
public:
    FeatureCache(FeatureFiles files, const EncoderConfig& encoder, Device device);

    /// LoadedSample::of(), but with features in place of pixels if they are kept. Safe on any thread.
    [[nodiscard]] LoadedSample load(Sample sample, const std::optional<SampleKey>& use) const;
    /// The features of a batch's samples end to end, on the device. What load() did not find is encoded, and kept
    /// without waiting for the device or the disk.
    [[nodiscard]] at::Tensor featuresOf(std::span<const LoadedSample> samples,
                                        const std::function<at::Tensor(const at::Tensor& tiles)>& encode);

private:
    struct Pending {
        std::string description;
        at::Tensor staged;
        std::function<void()> awaitCopy;
    };

    void keep(const LoadedSample& loaded, const at::Tensor& features);
    void writeAll(const std::stop_token& stop);

    FeatureFiles m_files;
    EncoderConfig m_encoder;
    Device m_device;
    std::atomic<bool> m_isFull = false;
    std::atomic<std::size_t> m_pendingBytes = 0;
    std::mutex m_mutex;
    std::condition_variable_any m_hasPending;
    std::deque<Pending> m_pending;
    std::jthread m_writer; ///< last, so that it finishes before what it uses goes
};

} // namespace tilewright
