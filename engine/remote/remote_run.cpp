#include "engine/remote/remote_run.h"

#include "engine/remote/protocol.h"

#include <algorithm>

namespace tilewright {
namespace {

// The views index with these numbers, so they are checked as a file's would be.

bool isWithin(std::int64_t number, std::int64_t least, std::int64_t end) {
    return number >= least && number < end;
}

bool isSound(const StepRecord& record) {
    const auto fits = [&](const RowRecord& row) { return isWithin(row.pack, 0, 1 << 24); };
    return std::ranges::all_of(record.rows, fits) && std::ranges::is_sorted(record.rows, {}, &RowRecord::pack);
}

bool isSound(const TokenSequence& tokens, std::span<const Turn> turns, const RunRow& row) {
    const auto isKnown = [&](TokenId id) { return isWithin(id, 0, row.tokenizer.size()); };
    const auto fits = [&](const TokenOrigin& origin) {
        return isWithin(origin.turn, -1, std::ssize(turns)) && origin.role <= Role::Plain &&
               isWithin(origin.image, -1, std::ssize(row.sample.images)) && origin.kind <= TokenKind::ImageContext;
    };
    return tokens.ids.size() == tokens.origins.size() && std::ranges::all_of(tokens.ids, isKnown) &&
           std::ranges::all_of(tokens.origins, fits) &&
           std::ranges::all_of(turns, [](const Turn& turn) { return turn.role <= Role::Plain; });
}

bool isWhole(const Image& image) {
    return image.size.width > 0 && image.size.height > 0 && image.pixels.size() == imageBytes(image.size);
}

bool isSound(const RunRow& row) {
    const auto fits = [](const ShownImage& image) {
        const TilePlan& plan = image.source.plan;
        return isWithin(plan.columns, 1, 1 << 12) && isWithin(plan.rows, 1, 1 << 12) &&
               plan.tileCount() == std::ssize(image.tiles) && isWhole(image.picture) &&
               std::ranges::all_of(image.tiles, isWhole);
    };
    return isSound(row.sample.tokens, row.sample.turns, row) &&
           isSound(row.sample.rejected, row.sample.rejectedTurns, row) && std::ranges::all_of(row.images, fits);
}

void require(bool isSound, const RunAddress& run) {
    if (!isSound) fail("{}: the host's answer is damaged", run.text());
}

} // namespace

RemoteRun::RemoteRun(const RunAddress& address)
    : RunAccess(address, mirrorOf(address)), m_following(address), m_asking(address), m_mirror(folder(), m_following) {}

void RemoteRun::refresh(const Job& job) {
    m_mirror.update(job);
}

std::optional<StepRecord> RemoteRun::step(RunPoint id, const Job& job) {
    auto record = m_asking.ask<std::optional<StepRecord>>(job, Question::Step, id);
    require(!record || (record->id == id && isSound(*record)), address());
    return record;
}

RowLabels RemoteRun::describe(RunPoint step, std::span<const std::int64_t> rows, const Job& job) {
    auto labels = m_asking.ask<RowLabels>(job, Question::Describe, step, std::vector(rows.begin(), rows.end()));
    const auto fits = [&](const RowLabel& row) { return isWithin(row.dataset, 0, std::ssize(labels.datasets)); };
    require(labels.rows.size() == rows.size() && std::ranges::all_of(labels.rows, fits), address());
    return labels;
}

RunRow RemoteRun::row(RunPoint step, std::int64_t row, const std::optional<SampleKey>& use, const Job& job) {
    auto answer = m_asking.ask<RunRow>(job, Question::Row, step, row, use);
    answer.tokenizer = tokenizerOf(step.stage);
    require(isSound(answer), address());
    return answer;
}

Tokenizer RemoteRun::tokenizerOf(int stage) {
    const std::scoped_lock lock(m_loading);
    if (const std::filesystem::path model = folder().baseModelOf(stage); model != m_model) {
        m_tokenizer = Tokenizer::load(model);
        m_model = model;
    }
    return m_tokenizer;
}

} // namespace tilewright
