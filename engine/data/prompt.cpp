#include "engine/data/prompt.h"

#include "engine/data/media/frame_draw.h"
#include "engine/data/media/media_layout.h"
#include "engine/data/rows/placeholder_check.h"
#include "engine/vision/media_reader.h"

namespace tilewright {
namespace {

Sample encodedAsPrompt(Sample sample, const ModelProfile& model, const ChatEncoder& encoder) {
    sample.tokens =
        encoder.encodePrompt(sample.turns, contextTokensOf(sample.images, model.tokensPerTile), sample.tools);
    return sample;
}

int gradedTurnOf(const Sample& sample) {
    const std::optional<int> turn = lastAnswerOf(sample.turns);
    if (!turn) fail("row {} is plain text, and has no answer", sample.row);
    return *turn;
}

/// Sets the kind of each item that has no source to what its file holds.
std::vector<SampleImage> planImages(std::span<MediaItem> items, std::span<const MediaSource> sources,
                                    const FitLimits& limits) {
    const auto sourceOf = [&](std::size_t item) {
        return item < sources.size() ? sources[item] : MediaSource{items[item].location};
    };
    MediaLayout media(limits);
    std::vector<Problem> problems;
    RowNotes notes(&problems);
    for (std::size_t item = 0; item < items.size(); ++item) {
        MediaFacts& facts = items[item].facts;
        const bool isKnown = item < sources.size() || facts.kind == MediaKind::Video;
        const MediaInfo info = openMedia(sourceOf(item), isKnown ? std::optional(facts.kind) : std::nullopt)->info();
        if (!isKnown && info.form != MediaForm::Picture && info.pages.empty()) facts.kind = MediaKind::Video;
        media.add(info, facts, limits.minFrames, [&] { return sourceOf(item).name(); }, notes);
    }
    for (const Problem& problem : problems)
        if (fateOf(problem.code) == RowFate::Excluded) throw RowError(problem);

    const TileConfig share = shareTileBudget(limits.tiling, static_cast<int>(media.pictures().size()));
    Fit whole{.gridLimit = static_cast<std::int16_t>(share.maxTiles),
              .frameLimit = static_cast<std::int16_t>(limits.maxFrames)};
    for (const ItemShape& item : media.items()) whole.images += item.images;
    std::vector<SampleImage> images = media.images(whole);
    for (SampleImage& image : images) static_cast<MediaSource&>(image) = sourceOf(image.item);
    drawFrames(images, std::nullopt);
    return images;
}

} // namespace

Sample promptSample(Conversation conversation, const ModelProfile& model, const ChatEncoder& encoder,
                    const Settings& settings, std::span<const MediaSource> sources) {
    if (!conversation.media.empty() && model.tileSide == 0)
        fail("{}: the model is a decoder alone and takes no images", model.location.folder.string());
    addMissingPlaceholders(conversation);
    Sample sample{.tileSide = model.tileSide, .tools = std::move(conversation.tools)};
    if (!conversation.media.empty())
        sample.images =
            planImages(conversation.media, sources, fitLimitsOf(model, encoder, model.settings.under(settings)));
    sample.turns = turnsShowing(sample.images, conversation.turns, conversation.media);
    return encodedAsPrompt(std::move(sample), model, encoder);
}

Sample promptOf(const Sample& sample, const ModelProfile& model, const ChatEncoder& encoder) {
    Sample prompt{.row = sample.row,
                  .turns = {sample.turns.begin(), sample.turns.begin() + gradedTurnOf(sample)},
                  .images = sample.images,
                  .tileSide = sample.tileSide,
                  .tools = sample.tools};
    if (!prompt.images.empty()) prompt.images.resize(countPlaceholders(prompt.turns));
    return encodedAsPrompt(std::move(prompt), model, encoder);
}

std::string answerOf(const Sample& sample, const ChatEncoder& encoder) {
    return encoder.textOfAnswer(sample.turns[gradedTurnOf(sample)]);
}

} // namespace tilewright
