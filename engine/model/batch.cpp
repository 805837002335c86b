#include "engine/model/batch.h"

#include "engine/data/pair.h"

#include <ATen/ops/cat.h>

#include <algorithm>

namespace tilewright {
namespace {

/// A branch is kept or dropped for a whole tile, by a draw that no other sample of the batch affects.
std::vector<float> drawDropPath(std::span<const LoadedSample> samples, const BatchOptions& options) {
    std::vector<float> scales;
    for (int layer = 0; layer < options.encoderLayers; ++layer) {
        const double rate = options.dropPath * layer / std::max(1, options.encoderLayers - 1);
        for (int branch = 0; branch < 2; ++branch) {
            for (std::size_t index = 0; index < samples.size(); ++index) {
                if (follows(samples, index)) continue;
                Random random(samples[index].key, DrawSite::DropPath, {layer, branch});
                for (int tile = 0, tiles = samples[index].sample.tileCount(); tile < tiles; ++tile)
                    scales.push_back(random.uniform() < rate ? 0.0F : static_cast<float>(1 / (1 - rate)));
            }
        }
    }
    return scales;
}

/// A batch's columns on the host.
struct Columns {
    /// A sequence that has been added.
    struct Placed {
        const TokenSequence* tokens = nullptr;
        int segment = 0;
        std::vector<std::int64_t> rows; ///< of each position
        std::int64_t firstFeature = 0;
    };

    LossWeighting weighting;
    std::vector<int> lengths;
    std::vector<ops::Branch> branches;
    std::vector<std::int64_t> ids, textRows, imageRows, imageSources, targetRows, targets, targetOfLoss, targetOfRow;
    std::vector<float> positions, weights;
    std::int64_t features = 0;

    /// With a `parent`, which has the same pictures, the rows that both begin with are the parent's.
    Placed add(const TokenSequence& tokens, const Placed* parent) {
        Placed placed{&tokens, static_cast<int>(lengths.size()), {}, features};
        if (parent != nullptr) {
            const int shared = sharedTokens(*parent->tokens, tokens);
            branches.push_back({placed.segment, parent->segment, shared});
            placed.rows.assign(parent->rows.begin(), parent->rows.begin() + shared);
            placed.firstFeature = parent->firstFeature;
        }
        addRows(placed);
        addLosses(placed);
        return placed;
    }

    void addRows(Placed& placed) {
        const TokenSequence& tokens = *placed.tokens;
        const std::size_t first = placed.rows.size();
        lengths.push_back(static_cast<int>(tokens.ids.size() - first));
        std::int64_t feature = placed.firstFeature;
        for (std::size_t position = 0; position < tokens.ids.size(); ++position) {
            const bool isImage = tokens.origins[position].kind == TokenKind::ImageContext;
            if (position >= first) {
                (isImage ? imageRows : textRows).push_back(placed.rows.emplace_back(std::ssize(ids)));
                if (isImage) imageSources.push_back(feature);
                ids.push_back(tokens.ids[position]);
                positions.push_back(static_cast<float>(position));
            }
            if (isImage) ++feature;
        }
        features = std::max(features, feature);
    }

    void addLosses(const Placed& placed) {
        const TokenSequence& tokens = *placed.tokens;
        targetOfRow.resize(ids.size(), -1);
        for (std::size_t position = 0; position + 1 < tokens.ids.size(); ++position) {
            if (!tokens.origins[position + 1].supervised) continue;
            const std::int64_t row = placed.rows[position];
            if (targetOfRow[row] < 0) {
                targetOfRow[row] = std::ssize(targets);
                targetRows.push_back(row);
                targets.push_back(tokens.ids[position + 1]);
            }
            targetOfLoss.push_back(targetOfRow[row]);
        }
        const auto supervised = std::ssize(targetOfLoss) - std::ssize(weights);
        weights.resize(targetOfLoss.size(), static_cast<float>(tokenWeight(weighting, supervised)));
    }
};

bool isOfCache(const LoadedSample& loaded) {
    return loaded.features.defined() || !loaded.description.empty();
}

} // namespace

Load LoadedSample::load() const {
    std::size_t rows = sample.tokens.ids.size();
    for (const TokenSequence& branch : branches) rows += ownTokens(sample.tokens, branch);
    return {static_cast<int>(rows), sample.tileCount()};
}

Load addedLoad(std::span<const LoadedSample> samples, std::size_t index) {
    const Load whole = samples[index].load();
    if (!follows(samples, index)) return whole;
    return {whole.tokens - sharedTokens(samples[index - 1].sample.tokens, samples[index].sample.tokens), 0};
}

LoadedSample LoadedSample::of(Sample sample, const std::optional<SampleKey>& use, const Device& device) {
    at::Tensor tiles;
    if (!sample.images.empty()) {
        tiles = device.staging({sample.tileCount(), sample.tileSide, sample.tileSide, 3}, at::kByte);
        loadTiles(sample, use, {tiles.mutable_data_ptr<std::uint8_t>(), tiles.nbytes()});
    }
    return {std::move(sample), use.value_or(SampleKey{}), std::move(tiles)};
}

std::size_t supervisedCount(const TokenSequence& tokens) {
    return std::ranges::count_if(tokens.origins, &TokenOrigin::supervised);
}

Batch makeBatch(std::span<const LoadedSample> samples, const BatchOptions& options, const Device& device) {
    Columns columns{options.weighting};
    Columns::Placed last;
    for (std::size_t index = 0; index < samples.size(); ++index) {
        last = columns.add(samples[index].sample.tokens, follows(samples, index) ? &last : nullptr);
        for (const TokenSequence& branch : samples[index].branches) columns.add(branch, &last);
    }
    Batch batch{.segments = ops::Segments(std::move(columns.lengths), device, columns.branches),
                .ids = device.upload(columns.ids),
                .positions = device.upload(columns.positions),
                .textRows = device.upload(columns.textRows),
                .targetRows = device.upload(columns.targetRows),
                .targets = device.upload(columns.targets),
                .weights = device.upload(columns.weights)};
    if (!columns.branches.empty()) batch.targetOfLoss = device.upload(columns.targetOfLoss);
    if (columns.imageRows.empty()) return batch;
    batch.imageRows = device.upload(columns.imageRows);
    if (std::ssize(columns.imageRows) > columns.features) batch.imageSources = device.upload(columns.imageSources);
    if (std::ranges::any_of(samples, isOfCache)) return batch;

    std::vector<at::Tensor> tiles;
    for (std::size_t index = 0; index < samples.size(); ++index)
        if (samples[index].tiles.defined() && !follows(samples, index))
            tiles.push_back(device.upload(samples[index].tiles));
    batch.tiles = at::cat(tiles);
    if (options.dropPath > 0)
        batch.dropPath = device.upload(drawDropPath(samples, options)).view({options.encoderLayers, 2, -1});
    return batch;
}

} // namespace tilewright
