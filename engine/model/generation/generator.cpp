#include "engine/model/generation/generator.h"

#include "engine/base/error.h"
#include "engine/model/frozen_model.h"
#include "engine/model/generation/key_value_pool.h"
#include "engine/ops/decoding.h"

#include <ATen/Parallel.h>

#include <deque>
#include <future>

namespace tilewright {
namespace {

/// An answer under way.
struct Writing {
    KeyValuePool::Place place = 0;
    std::vector<TokenId> sequence; ///< the prompt and the answer so far
    std::int64_t mostTokens = 0;   ///< of both
    Answer answer;
    bool hasEnded = false;

    Writing(std::vector<TokenId> prompt, const AnswerRules& rules, const DecoderConfig& decoder)
        : sequence(std::move(prompt)),
          mostTokens(std::ssize(sequence) + std::min<std::int64_t>(rules.mostTokens, decoder.contextLength)) {
        if (!decoder.ropeChangesBeyondContext) return;
        if (std::ssize(sequence) >= decoder.contextLength)
            fail("the prompt has {} tokens, and dynamic rope scaling beyond the model's {} is not supported",
                 sequence.size(), decoder.contextLength);
        mostTokens = std::min<std::int64_t>(mostTokens, decoder.contextLength);
    }

    void take(TokenId token, TokenId stop) {
        if (token == stop) {
            answer.ending = Ending::StopToken;
        } else {
            sequence.push_back(token);
            answer.tokens.push_back(token);
        }
        hasEnded = token == stop || std::ssize(sequence) >= mostTokens;
    }

    [[nodiscard]] LoadedSample lastToken() const {
        return {.sample = {.tokens = {.ids = {sequence.back()}, .origins = {TokenOrigin{}}}}};
    }
};

/// Runs each writing's input through the model and gives it its next token. The only wait for the device is here.
void step(KeyValuePool& pool, std::span<Writing> writings, std::span<const LoadedSample> inputs,
          const AnswerRules& rules) {
    std::vector<KeyValuePool::Place> places;
    for (const Writing& writing : writings) places.push_back(writing.place);
    const at::Tensor logits = pool.advance(inputs, places);
    const auto [peaks, likeliest] = logits.max(1);
    // A peak that is not finite turns into -1, so that one copy brings both.
    const at::Tensor ids = likeliest.masked_fill_(peaks.isfinite().logical_not_(), -1).cpu();
    const at::Tensor all = rules.sampling.isPlainGreedy() ? at::Tensor() : logits.to(at::kCPU, at::kFloat).contiguous();
    for (std::int64_t row = 0; Writing& writing : writings) {
        auto token = static_cast<TokenId>(ids.const_data_ptr<std::int64_t>()[row]);
        if (token < 0) fail("the model's output is not finite; its weights are damaged");
        if (all.defined())
            token = chooseToken({all[row].data_ptr<float>(), static_cast<std::size_t>(all.size(1))}, writing.sequence,
                                rules.sampling);
        writing.take(token, rules.stop);
        ++row;
    }
}

/// Keeps a batch of answers full.
class BatchWriter {
public:
    BatchWriter(const Model& model, const PromptList& prompts, const AnswerRules& rules, std::int64_t mostAtOnce)
        : m_model(&model), m_prompts(&prompts), m_rules(rules), m_pool(model) {
        constexpr int kOnCpu = ops::kFewRows / 2;
        constexpr int kOnGpu = 256;
        const bool onCpu = model.device().place.is_cpu();
        m_mostAtOnce = mostAtOnce > 0 ? mostAtOnce : kOnGpu;
        if (onCpu) m_mostAtOnce = mostAtOnce > 0 ? std::min<std::int64_t>(mostAtOnce, ops::kFewRows) : kOnCpu;
    }

    void run() {
        while (m_admitted < m_prompts->count || !m_writings.empty()) {
            if (!admit() && !m_writings.empty()) {
                std::vector<LoadedSample> inputs;
                inputs.reserve(m_writings.size());
                for (const Writing& writing : m_writings) inputs.push_back(writing.lastToken());
                step(m_pool, m_writings, inputs, m_rules);
            }
            retire();
        }
    }

private:
    struct Waiting {
        Writing writing;
        LoadedSample prompt;
    };

    /// Reads as many waiting prompts as go through the model together. Returns whether there were any.
    bool admit() {
        std::vector<LoadedSample> inputs;
        for (std::int64_t tokens = 0; std::ssize(m_writings) < m_mostAtOnce && awaitNext();) {
            if (!inputs.empty() && !nextJoins(inputs.back(), tokens)) break;
            const std::optional<KeyValuePool::Place> place = m_pool.reserve(m_next->writing.mostTokens);
            if (!place) break;
            Waiting next = *std::exchange(m_next, std::nullopt);
            next.writing.place = *place;
            tokens += std::ssize(next.writing.sequence);
            m_asked[*place] = {m_admitted++, next.prompt.sample};
            m_writings.push_back(std::move(next.writing));
            inputs.push_back(std::move(next.prompt));
        }
        if (!inputs.empty()) step(m_pool, std::span(m_writings).last(inputs.size()), inputs, m_rules);
        return !inputs.empty();
    }

    /// A CPU joins only short texts: it gains nothing from more, and its products would round differently.
    [[nodiscard]] bool nextJoins(const LoadedSample& last, std::int64_t tokensSoFar) const {
        constexpr std::int64_t kEnoughOnGpu = 4096;
        if (!m_model->device().place.is_cpu()) return tokensSoFar < kEnoughOnGpu;
        return last.sample.images.empty() && m_next->prompt.sample.images.empty() &&
               tokensSoFar + std::ssize(m_next->writing.sequence) <= ops::kFewRows;
    }

    /// Returns whether there is a next prompt.
    bool awaitNext() {
        while (!m_next && m_admitted < m_prompts->count) {
            loadAhead();
            std::future<Waiting> loading = std::move(m_loading.front());
            m_loading.pop_front();
            try {
                m_next = loading.get();
            } catch (const Error& error) {
                if (!m_prompts->onRefusal) throw;
                m_prompts->onRefusal(m_admitted++, error);
            }
        }
        return m_next.has_value();
    }

    void loadAhead() {
        const int ahead = m_model->device().place.is_cpu() ? 2 : std::clamp(at::get_num_threads(), 2, 16);
        for (auto index = m_admitted + std::ssize(m_loading); index < std::min(m_admitted + ahead, m_prompts->count);
             ++index)
            m_loading.push_back(std::async(std::launch::async, [this, index] {
                Sample prompt = m_prompts->promptAt(index);
                return Waiting{Writing(prompt.tokens.ids, m_rules, m_model->config().decoder),
                               LoadedSample::of(std::move(prompt), std::nullopt, m_model->device())};
            }));
    }

    void retire() {
        for (const Writing& writing : m_writings) {
            if (!writing.hasEnded) continue;
            m_pool.release(writing.place);
            const auto [index, prompt] = std::move(m_asked.extract(writing.place).mapped());
            m_prompts->onAnswer(index, prompt, writing.answer);
        }
        std::erase_if(m_writings, [](const Writing& writing) { return writing.hasEnded; });
    }

    const Model* m_model;
    const PromptList* m_prompts;
    AnswerRules m_rules;
    KeyValuePool m_pool;
    std::int64_t m_mostAtOnce;
    std::int64_t m_admitted = 0;
    std::vector<Writing> m_writings;
    std::map<KeyValuePool::Place, std::pair<std::int64_t, Sample>> m_asked;
    std::optional<Waiting> m_next;
    std::deque<std::future<Waiting>> m_loading; ///< last, so that they end before what they use
};

/// How many of the prompt's tokens `cached` already holds. It leaves at least one, and splits no picture.
int sharedLength(const TokenSequence& prompt, std::span<const TokenId> cached, int knownImages) {
    int length = 0;
    while (length + 1 < std::ssize(prompt.ids) && length < std::ssize(cached) && prompt.ids[length] == cached[length] &&
           prompt.origins[length].image < knownImages)
        ++length;
    const int image = prompt.origins[length].image;
    while (image >= 0 && length > 0 && prompt.origins[length - 1].image == image) --length;
    return length;
}

Sample withoutFirst(Sample prompt, int count) {
    auto& [ids, origins] = prompt.tokens;
    int images = 0;
    for (const TokenOrigin& origin : std::span(origins).first(count)) images = std::max(images, origin.image + 1);
    prompt.images.erase(prompt.images.begin(), prompt.images.begin() + images);
    ids.erase(ids.begin(), ids.begin() + count);
    origins.erase(origins.begin(), origins.begin() + count);
    return prompt;
}

} // namespace

std::shared_ptr<const Model> loadModelToUse(const ModelProfile& profile, const Settings& settings) {
    return loadFrozenModel(profile, settings);
}

void answerAll(const Model& model, const PromptList& prompts, const AnswerRules& rules, std::int64_t mostAtOnce) {
    BatchWriter(model, prompts, rules, mostAtOnce).run();
}

struct Generator::Memory {
    KeyValuePool pool;
    KeyValuePool::Place place = pool.reserve(1).value();
    std::vector<TokenId> cached;
};

Generator::Generator(const Model& model) : m_model(&model), m_memory(std::make_unique<Memory>(KeyValuePool(model))) {}

Generator::~Generator() = default;

void Generator::forget() {
    m_memory->cached.clear();
}

Answer Generator::answer(Sample prompt, int knownImages, const AnswerRules& rules,
                         const std::function<bool(TokenId)>& onToken) {
    auto& [pool, place, cached] = *m_memory;
    Writing writing(prompt.tokens.ids, rules, m_model->config().decoder);
    writing.place = place;
    m_reusedTokens = sharedLength(prompt.tokens, cached, knownImages);
    cached.resize(m_reusedTokens); // true even if the rest throws
    pool.reuse(place, m_reusedTokens, writing.mostTokens);
    LoadedSample input =
        LoadedSample::of(withoutFirst(std::move(prompt), m_reusedTokens), std::nullopt, m_model->device());
    while (!writing.hasEnded) {
        step(pool, {&writing, 1}, {&input, 1}, rules);
        if (writing.answer.ending == Ending::StopToken) break;
        input = writing.lastToken();
        if (onToken(writing.sequence.back()) || writing.hasEnded) continue;
        writing.answer.ending = Ending::Interrupted;
        break;
    }
    cached = std::move(writing.sequence);
    if (writing.answer.ending != Ending::StopToken) cached.pop_back(); // chosen, but not yet read
    return std::move(writing.answer);
}

} // namespace tilewright
