#include "engine/model/adapter_dropout.h"

namespace tilewright {

AdapterDropout drawAdapterDropout(std::span<const LoadedSample> samples, double rate, const Model& model) {
    const auto draw = [&](Part part) -> ops::Dropout {
        if (rate == 0 || !model.trainedParts().adapts(part)) return {};
        std::vector<std::int64_t> keys;
        for (std::size_t index = 0; index < samples.size(); ++index) {
            const Load load = addedLoad(samples, index);
            const int rows = part == Part::Encoder ? load.tiles * model.config().encoder->rowsPerTile() : load.tokens;
            const int shared = part == Part::Encoder ? 0 : samples[index].load().tokens - load.tokens;
            Random random(samples[index].key, DrawSite::AdapterDropout, {static_cast<int>(part)});
            for (int row = 0; row < shared; ++row) random.next();
            for (int row = 0; row < rows; ++row) keys.push_back(static_cast<std::int64_t>(random.next()));
        }
        return {model.device().upload(keys), static_cast<float>(rate)};
    };
    return {draw(Part::Encoder), draw(Part::Decoder)};
}

} // namespace tilewright
