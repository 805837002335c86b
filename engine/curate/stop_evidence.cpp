#include "engine/curate/stop_evidence.h"

#include "engine/curate/mixture.h"
#include "engine/curate/repetition.h"
#include "engine/model/untrained_tokens.h"
#include "engine/project/rule_settings.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"

#include <algorithm>

namespace tilewright {
namespace {

constexpr std::size_t kMostRead = 500;

/// Returns the answered rows.
std::vector<std::int64_t> countEnds(const Corpus& corpus, const Mixture& mixture, int mostNewTokens,
                                    StopEvidence& evidence) {
    std::vector<std::int64_t> answered;
    double plainTokens = 0;
    double allTokens = 0;
    for (int dataset = 0; dataset < std::ssize(mixture.uses); ++dataset) {
        const double uses = mixture.uses[dataset] * corpus.project().datasets[dataset].settings[setting::kRepeat];
        if (uses == 0) continue;
        for (const std::int64_t row : corpus.usableRows(corpus.rowsOf(dataset))) {
            const RowSummary summary = corpus.summary(row);
            allTokens += uses * summary.supervisedTokens;
            if (summary.turns == 1) {
                plainTokens += uses * summary.supervisedTokens;
                evidence.plain.add(row);
                if (corpus.problemCodes(row)[static_cast<std::size_t>(ProblemCode::ControlString)])
                    evidence.typed.add(row);
                continue;
            }
            evidence.answered.add(answered.emplace_back(row));
            const int longest =
                std::ranges::max(corpus.turnSizes(row).first(summary.turns), {}, &TurnSize::supervised).supervised;
            evidence.longestAnswer = std::max(evidence.longestAnswer, longest);
            if (longest > mostNewTokens) evidence.overLimit.add(row);
        }
    }
    if (allTokens > 0) evidence.plainShare = plainTokens / allTokens;
    return answered;
}

void findLoops(const Corpus& corpus, std::span<const std::int64_t> rows, const Job& job, StopEvidence& evidence) {
    const auto loops = [least = corpus.settings()[setting::kRuleRepetition]](const Turn& turn) {
        return turn.isTrainedAnswer() && repeatedShare(turn.text) >= least;
    };
    evidence.read = static_cast<std::int64_t>(std::min(rows.size(), kMostRead));
    for (std::int64_t index = 0; index < evidence.read; ++index) {
        job.report("Reading answers", index, evidence.read);
        const std::int64_t row = rows[index * std::ssize(rows) / evidence.read];
        if (std::ranges::any_of(corpus.preview(row).conversation.turns, loops)) evidence.looping.add(row);
    }
}

void findWhatTrains(const Corpus& corpus, StopEvidence& evidence) {
    const ChatEncoder& chat = corpus.encoder();
    const Tokenizer& tokenizer = corpus.model().tokenizer;
    const auto hasStop = [&chat](const std::vector<TokenId>& ids) {
        return std::ranges::count(ids, chat.stopToken()) > 0;
    };
    evidence.isStopNew = hasStop(findUntrainedTokens(corpus.model(), tokenizer, chat.chatTemplate()));
    evidence.trainsStopRows = evidence.isStopNew || hasStop(tokenizer.userTokens());
    for (const StageSpec& stage : corpus.project().stages) {
        const Settings settings = stageSettings(stage);
        const bool adapts = settings[setting::kLoraDecoder] > 0;
        evidence.changesDecoder = evidence.changesDecoder || adapts || settings[setting::kTrainDecoder];
        evidence.trainsStopRows = evidence.trainsStopRows || (!adapts && settings[setting::kTrainDecoder]);
    }
}

} // namespace

StopEvidence gatherStopEvidence(const Corpus& corpus, int mostNewTokens, const Job& job) {
    const Mixture mixture = measureMixture(corpus, static_cast<int>(corpus.project().stages.size()) - 1, job);
    StopEvidence evidence{.steps = mixture.length.steps};
    findLoops(corpus, countEnds(corpus, mixture, mostNewTokens, evidence), job, evidence);
    findWhatTrains(corpus, evidence);
    return evidence;
}

std::string ownStopOf(const ModelProfile& model) {
    const std::string own = model.settings[setting::kTemplate];
    return own.empty() ? own : loadChatTemplate(own).stop;
}

} // namespace tilewright
