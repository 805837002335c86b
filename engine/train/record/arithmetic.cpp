#include "engine/train/record/arithmetic.h"

#include <algorithm>

namespace tilewright {
namespace {

/// The multiply-adds of a forward pass.
struct Forward {
    double products = 0;
    double attention = 0;
    double adapters = 0;

    /// The gradient of a product's input costs as much again, and so does that of its weights.
    [[nodiscard]] double flops(bool passesGradient, bool trainsWeights, bool trainsAdapters) const {
        if (!passesGradient) return 2 * (products + attention + adapters);
        return 2 * ((products * (trainsWeights ? 3 : 2)) + (attention * 3) + (adapters * (trainsAdapters ? 3 : 2)));
    }
};

double queryWidth(const BlockConfig& block) {
    return static_cast<double>(block.queryHeads) * block.headSize;
}

double weightsBeforeAttention(const BlockConfig& block) {
    return block.width * (queryWidth(block) + (2.0 * block.keyValueHeads * block.headSize));
}

double weightsAfterAttention(const BlockConfig& block) {
    return block.width * (queryWidth(block) + ((block.gated ? 3.0 : 2.0) * block.hiddenWidth));
}

Forward ofTile(const EncoderConfig& encoder, const PartPlan& plan) {
    const BlockConfig& block = encoder.block;
    const double rows = encoder.rowsPerTile();
    return {.products = rows * encoder.layers * (weightsBeforeAttention(block) + weightsAfterAttention(block)),
            .attention = 2 * rows * rows * encoder.layers * queryWidth(block),
            .adapters = rows * static_cast<double>(plan.adapterParameters)};
}

Forward ofBlocks(const DecoderConfig& decoder, const PartPlan& plan, const SampleShape& sample) {
    const BlockConfig& block = decoder.block;
    const double fullRows = (sample.tokens * (decoder.layers - 1)) + sample.supervised + sample.rejected;
    // A pair's answers do not see each other.
    const double pairs = (sample.tokens * (sample.tokens + 1) / 2) - (sample.supervised * sample.rejected);
    return {.products = (sample.tokens * decoder.layers * weightsBeforeAttention(block)) +
                        (fullRows * weightsAfterAttention(block)),
            .attention = 2 * pairs * decoder.layers * queryWidth(block),
            .adapters = sample.tokens * static_cast<double>(plan.adapterParameters)};
}

} // namespace

double necessaryFlops(const ModelConfig& model, const PartPlans& parts, const TrainedParts& trained,
                      const SampleShape& sample) {
    const DecoderConfig& decoder = model.decoder;
    const double width = decoder.block.width;
    Forward text = ofBlocks(decoder, parts[Part::Decoder], sample);
    text.products += (sample.supervised + sample.rejected) * width * decoder.vocabulary;
    const bool learns = trained.learnFromText() || (sample.tiles > 0 && trained.learnFromImages());
    const double ofText = text.flops(learns, trained.decoder, trained.decoderAdapters);
    if (!model.encoder) return ofText;

    const EncoderConfig& encoder = *model.encoder;
    const double patches = 3.0 * encoder.tileSide * encoder.tileSide * encoder.block.width;
    const Forward projector{.products = encoder.tokensPerTile() * width * ((4.0 * encoder.block.width) + width)};
    const double perTile = (2 * patches * (trained.encoder ? 2 : 1)) +
                           ofTile(encoder, parts[Part::Encoder])
                               .flops(trained.learnInEncoder(), trained.encoder, trained.encoderAdapters) +
                           projector.flops(trained.learnFromImages(), trained.projector, false);
    return ofText + (sample.tiles * perTile);
}

std::optional<double> peakFlops(std::string_view gpu) {
    // The first match holds. A 0 marks a variant of a later entry whose peak is not known.
    static constexpr auto kTeraflops = std::to_array<std::pair<std::string_view, double>>(
        {{"Laptop", 0},   {"MIG", 0},        {"GB200", 2500},    {"B200", 2250}, {"H200 NVL", 835},
         {"H200", 989},   {"H100 NVL", 835}, {"H100 PCIe", 756}, {"H100", 989},  {"H800 PCIe", 756},
         {"H800", 989},   {"A100", 312},     {"A800", 312},      {"A40", 149.7}, {"A30", 165},
         {"A10G", 70},    {"A10", 125},      {"L40S", 362},      {"L4", 121},    {"5090 D", 0},
         {"5090", 209.5}, {"4090 D", 0},     {"4090", 165.2},    {"3090 Ti", 0}, {"3090", 71}});
    std::string words = " " + std::string(gpu) + " ";
    std::ranges::replace(words, '-', ' ');
    for (const auto& [name, teraflops] : kTeraflops)
        if (words.find(" " + std::string(name) + " ") != std::string::npos)
            return teraflops > 0 ? std::optional(teraflops * 1e12) : std::nullopt;
    return std::nullopt;
}

} // namespace tilewright
