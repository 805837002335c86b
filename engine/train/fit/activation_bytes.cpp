#include "engine/train/fit/activation_bytes.h"

#include "engine/ops/kernels/product_cpu.h"
#include "engine/ops/products.h"

#include <algorithm>

namespace tilewright {
namespace {

using Bytes = std::int64_t;

constexpr Bytes kFloat = 4;
constexpr Bytes kCublasWorkspace = 34 << 20;

/// On a CPU LibTorch makes a bfloat16 matrix's gradient whole, and widens it, before adding it to the sums.
Bytes weightGradientBytes(const PassShape& shape, Part part, Bytes elements) {
    const bool isMadeApart = shape.backend == Backend::Cpu && shape.valueBytes < kFloat && !ops::hasOwnProducts() &&
                             shape.trained.contains(part);
    return isMadeApart ? elements * (shape.valueBytes + kFloat) : 0;
}

/// The blocks of one part on `rows` rows. Where a function takes `needed`, the work after attention has only so many.
class Stack {
public:
    struct Rows {
        Bytes all;
        Bytes keys;
        Bytes longest;
        Bytes ofLastBlock;
    };

    Stack(const PassShape& shape, Part part, const BlockConfig& block, int layers, int recomputed, Rows rows)
        : m_shape(shape), m_part(part), m_block(block), m_layers(layers), m_recomputed(recomputed), m_rows(rows),
          m_width(Bytes{block.width} * shape.valueBytes), m_hidden(Bytes{block.hiddenWidth} * shape.valueBytes),
          m_query(Bytes{block.queryHeads} * block.headSize * shape.valueBytes),
          m_key(Bytes{block.keyValueHeads} * block.headSize * shape.valueBytes) {}

    [[nodiscard]] Bytes kept() const {
        return keptBelow(m_layers - 1) + (m_recomputed >= m_layers ? m_rows.all * m_width : tape(m_rows.ofLastBlock));
    }

    [[nodiscard]] Bytes peakWithoutTape() const { return forward(m_layers > 1 ? m_rows.all : m_rows.ofLastBlock); }

    /// With what is kept. The last block has the most below it, but may have few rows.
    [[nodiscard]] Bytes peak() const {
        const auto at = [&](int layer, Bytes needed) {
            return keptBelow(layer) + std::max(forward(needed) + (needed * m_width), backward(needed));
        };
        return std::max(at(m_layers - 1, m_rows.ofLastBlock), m_layers > 1 ? at(m_layers - 2, m_rows.all) : 0);
    }

private:
    [[nodiscard]] bool drops() const { return m_shape.adaptersDrop && m_shape.trained.adapts(m_part); }
    [[nodiscard]] Bytes fused() const { return m_query + (2 * m_key); }
    [[nodiscard]] Bytes expanded() const { return m_block.gated ? 2 * m_hidden : m_hidden; }
    [[nodiscard]] Bytes floatsFor(Bytes values) const { return values / m_shape.valueBytes * kFloat; }
    /// A matrix between the block's width and `other`, where it is stored in 4 bits.
    [[nodiscard]] Bytes unpacked(Bytes other) const { return m_shape.fourBit[m_part] ? other * m_block.width : 0; }
    [[nodiscard]] Bytes matrixAtWork(Bytes other) const {
        const Bytes outputs = other / m_shape.valueBytes;
        // The gradient is cast both ways and the input one way, and the matrix's gradient is made apart.
        if (m_shape.fp8 && !m_shape.fourBit[m_part])
            return (m_rows.all * ((2 * outputs) + m_block.width)) + (outputs * m_block.width * kFloat);
        return unpacked(other) + weightGradientBytes(m_shape, m_part, outputs * m_block.width);
    }

    [[nodiscard]] Bytes keptBelow(int layer) const {
        const int inputsOnly = std::min(layer, m_recomputed);
        return (inputsOnly * m_rows.all * m_width) + ((layer - inputsOnly) * tape(m_rows.all));
    }

    [[nodiscard]] Bytes frozenTape(Bytes needed) const {
        const Bytes normedHeads = m_block.qkNorm == QkNorm::EachHead ? m_block.queryHeads + m_block.keyValueHeads : 0;
        const Bytes statistics = kFloat * (2 + m_block.queryHeads + (2 * normedHeads));
        const Bytes qkNorm = Bytes{m_block.qkNormWidth()} * m_shape.valueBytes;
        return (m_rows.all * (m_width + fused() + qkNorm + m_query + statistics)) +
               (needed * (((m_block.layerScale ? 3 : 1) * m_width) + expanded() + (2 * kFloat)));
    }

    /// They serve the matrices' gradients only.
    [[nodiscard]] Bytes matrixInputs(Bytes needed) const {
        return (m_rows.all * m_width) + (needed * (m_width + m_hidden));
    }

    [[nodiscard]] Bytes tape(Bytes needed) const {
        const bool learns = m_shape.trained.contains(m_part) || m_shape.trained.adapts(m_part);
        return frozenTape(needed) + (learns ? matrixInputs(needed) : 0);
    }

    [[nodiscard]] Bytes forward(Bytes needed) const {
        const Bytes atExit = (needed * m_width) + std::max(drops() ? needed * m_hidden : 0, unpacked(m_hidden));
        const Bytes whole = frozenTape(needed) + matrixInputs(needed);
        return std::max({whole + atExit, whole - (needed * m_hidden) + unpacked(expanded()),
                         frozenTape(0) + matrixInputs(0) + plainScores(2)});
    }

    [[nodiscard]] Bytes backward(Bytes needed) const {
        const Bytes rows = m_rows.all;
        const bool spreads = needed < rows;
        const Bytes atWork =
            std::max({(needed * ((m_block.layerScale ? m_width : 0) + (drops() ? m_hidden : 0))) + unpacked(m_hidden),
                      std::max(needed * m_width, matrixAtWork(expanded())),
                      (needed * m_query) + (spreads ? rows * m_query : 0) + attentionBackward(),
                      (needed * m_query) + (rows * (fused() + (spreads ? m_width : 0))) +
                          std::max(rows * (drops() ? 2 : 1) * m_width, matrixAtWork(fused()))});
        return tape(needed) + (needed * (m_width + m_hidden)) + atWork;
    }

    /// Without flash attention, several arrays of scores exist for a slice of queries.
    [[nodiscard]] Bytes plainScores(int arrays) const {
        constexpr Bytes kSlice = 256;
        if (m_shape.backend != Backend::PlainGpu) return 0;
        return m_rows.longest * ((arrays * kSlice * m_block.queryHeads * kFloat) + floatsFor(m_query));
    }

    [[nodiscard]] Bytes attentionBackward() const {
        const Bytes rows = m_rows.all;
        const Bytes keys = m_rows.keys;
        const bool branches = keys > rows;
        const Bytes gradients = (rows * m_query) + (keys * m_key * (branches ? 4 : 2)); // branches copy their keys
        const Bytes summed = m_shape.valueBytes < kFloat ? rows + keys : rows; // their gradients are summed in float32
        const Bytes working =
            std::max(gradients + (branches ? (rows * m_key) + floatsFor(summed * m_key) : 0), 2 * rows * fused());
        if (m_shape.backend == Backend::FlashGpu) { // sums the queries' in float32, and has keys' for every query head
            const Bytes byQueryHead = m_key < m_query ? 2 * keys * m_query : 0;
            return std::max(working, gradients + floatsFor(rows * m_query) + byQueryHead);
        }
        const bool widens = m_shape.valueBytes < kFloat &&
                            (m_shape.backend == Backend::PlainGpu || __builtin_cpu_supports("avx512bf16") == 0);
        return (widens ? floatsFor(working + (rows * (fused() + (2 * m_query)))) : working) + plainScores(4);
    }

    const PassShape& m_shape;
    Part m_part;
    const BlockConfig& m_block;
    int m_layers;
    int m_recomputed;
    Rows m_rows;
    Bytes m_width, m_hidden, m_query, m_key; ///< of a row
};

struct VisionBytes {
    Bytes kept = 0;
    Bytes embeddings = 0; ///< there while the decoder runs forward
    Bytes peak = 0;       ///< while the decoder keeps nothing
};

VisionBytes visionBytesOf(const PassShape& shape, const EncoderConfig& encoder, Bytes tiles, int recomputed) {
    const Bytes rows = tiles * encoder.rowsPerTile();
    const Stack stack(shape, Part::Encoder, encoder.block, encoder.layers, recomputed,
                      {rows, rows, encoder.rowsPerTile(), rows});
    const Bytes pixels = tiles * encoder.tileSide * encoder.tileSide * 3;
    const Bytes patches = pixels * shape.valueBytes;
    const Bytes features = tiles * encoder.tokensPerTile() * 4 * encoder.block.width * shape.valueBytes;
    const Bytes embeddings = tiles * encoder.tokensPerTile() * shape.model.decoder.block.width * shape.valueBytes;
    const Bytes projector = 2 * (features + embeddings);
    VisionBytes bytes{pixels, embeddings,
                      pixels + std::max({patches + stack.peakWithoutTape(), projector + embeddings})};
    if (!shape.trained.learnFromImages()) return bytes;

    bytes.kept += projector;
    if (shape.trained.learnInEncoder()) {
        const Bytes ends = (encoder.family == EncoderFamily::Clip ? 2 : 1) * rows * encoder.block.width;
        bytes.kept += patches + (ends * shape.valueBytes);
        bytes.peak = std::max(bytes.peak, bytes.kept + embeddings + features + stack.peak());
        bytes.kept += stack.kept();
    }
    const Bytes firstMatrix = Bytes{4} * encoder.block.width * shape.model.decoder.block.width;
    bytes.peak =
        std::max(bytes.peak, bytes.kept + (2 * embeddings) +
                                 std::max(2 * features, weightGradientBytes(shape, Part::Projector, firstMatrix)));
    return bytes;
}

} // namespace

ActivationBytes activationBytesOf(const PassShape& shape, Workload work, Recomputation recomputation) {
    const DecoderConfig& decoder = shape.model.decoder;
    const VisionBytes vision = shape.model.encoder && work.tiles > 0
                                   ? visionBytesOf(shape, *shape.model.encoder, work.tiles, recomputation.encoderBlocks)
                                   : VisionBytes{};
    const Stack stack(shape, Part::Decoder, decoder.block, decoder.layers, recomputation.decoderBlocks,
                      {work.tokens, work.tokens + work.sharedTokens, work.tokens, work.targets});
    const bool goesBack = shape.trained.learnFromText() || (work.tiles > 0 && shape.trained.learnFromImages());
    constexpr Bytes kIndexBytes = 20;
    const Bytes batch =
        (work.tokens * (kIndexBytes + (kFloat * decoder.block.headSize))) + (work.targets * kIndexBytes);
    const Bytes states = Bytes{work.targets} * decoder.block.width * shape.valueBytes;
    const Bytes logits =
        std::min<Bytes>(work.targets, kLogitsPerChunk / decoder.vocabulary) * decoder.vocabulary * shape.valueBytes;

    ActivationBytes bytes{.encoder = vision.kept, .decoder = batch, .head = logits + states};
    Bytes blocks = vision.embeddings + stack.peakWithoutTape();
    if (goesBack) {
        bytes.decoder += stack.kept();
        bytes.head +=
            (2 * states) + weightGradientBytes(shape, Part::Decoder, Bytes{decoder.vocabulary} * decoder.block.width);
        if (shape.backend == Backend::Cpu && shape.valueBytes < kFloat && decoder.vocabulary > kernels::kLongestInner)
            bytes.head += logits / decoder.vocabulary / shape.valueBytes * decoder.block.width * kFloat; // long sums
        blocks = (3 * states) + stack.peak();
    }
    const Bytes peak = batch + std::max(vision.kept + blocks, vision.peak + (goesBack ? 2 * states : 0));
    bytes.workspace = std::max<Bytes>(0, peak - bytes.total()) + (shape.backend == Backend::Cpu ? 0 : kCublasWorkspace);
    return bytes;
}

} // namespace tilewright
