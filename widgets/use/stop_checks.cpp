#include "widgets/use/stop_checks.h"

#include "widgets/plain_text.h"
#include "widgets/translation.h"

#include <cmath>

namespace tilewright {
namespace {

using enum StopCheck::Verdict;

constexpr double kMostPlainShare = 0.5;
constexpr std::int64_t kRowsPerOffender = 50; // fewer offenders hardly shape what a model does
constexpr std::int64_t kFewSteps = 50;

bool isCommon(const RowSighting& offenders, std::int64_t rows) {
    return offenders.rows > 0 && offenders.rows * kRowsPerOffender >= rows;
}

StopCheck checkMasks(const Corpus& corpus, const StopEvidence& evidence, const QString& stop) {
    const QString share = countText(std::llround(100 * evidence.plainShare));
    if (evidence.plainShare < kMostPlainShare || !evidence.plain.first)
        return {Fine, tr("The end token is supervised"),
                tr("Every supervised answer ends with %1, as one token that is trained on. A length limit "
                   "removes whole turns, and never an answer's end. Plain text, which has no end token, "
                   "makes %2% of the supervised tokens.")
                    .arg(stop, share),
                evidence.answered.first};
    const std::int64_t row = evidence.typed.first.value_or(*evidence.plain.first);
    QString explanation =
        tr("%1% of the supervised tokens are in rows that are read as plain text, as in the dataset %2. "
           "Such a row has no turns and no %3, so it teaches the model to write on. Say which fields hold "
           "the question and the answer, or train without that dataset.")
            .arg(share, toQString(corpus.project().datasets[corpus.summary(row).dataset].name), stop);
    if (evidence.typed.first)
        explanation += "\n\n" + tr("Rows in which a control token is typed out: %1. In data it stays text, "
                                   "which the tokenizer splits into pieces, and none of those ends an answer.")
                                    .arg(countText(evidence.typed.rows));
    return {
        Cause, tr("The end token is not supervised"), explanation, row, {StopRemedy::MapFields, StopRemedy::LeaveOut}};
}

StopCheck checkLoops(const StopEvidence& evidence) {
    const QString count = tr("Rows whose answer repeats itself: %2 of %1 read.")
                              .arg(countText(evidence.read), countText(evidence.looping.rows));
    if (!isCommon(evidence.looping, evidence.read))
        return {Fine, tr("Few answers repeat themselves"), count, evidence.answered.first};
    return {Cause,
            tr("Answers repeat themselves"),
            count + ' ' + tr("A model learns such loops, and does not find its way out of them."),
            evidence.looping.first,
            {StopRemedy::ListLoops}};
}

StopCheck checkFrozen(const Corpus& corpus, const StopEvidence& evidence, const QString& stop) {
    if (!evidence.changesDecoder)
        return {Cause,
                tr("The decoder is frozen"),
                tr("No stage trains the decoder, so one that did not end its answers before will hardly "
                   "learn to. A LoRA stage teaches it."),
                evidence.answered.first,
                {StopRemedy::AddLora}};
    const QString own = toQString(ownStopOf(corpus.model()));
    if (!evidence.trainsStopRows && !own.isEmpty() && own != stop)
        return {Cause,
                tr("The end token's weights are frozen"),
                tr("The template ends answers with %1, and the model knows %2 for that. Adapters leave the "
                   "embedding and the head as they are, so %1 may never become the likeliest token.")
                    .arg(stop, own),
                evidence.answered.first,
                {StopRemedy::BaseTemplate}};
    return {Fine, tr("The decoder can learn the end token"),
            (evidence.trainsStopRows ? tr("The decoder trains, and so do the weights of %1.")
                                     : tr("The decoder has adapters, and knew %1 before."))
                .arg(stop),
            evidence.answered.first};
}

StopCheck checkLength(const StopEvidence& evidence) {
    const QString count = tr("Steps of the last stage: %1.").arg(countText(evidence.steps));
    if (evidence.steps >= kFewSteps) return {Fine, tr("Training is not too short"), count, evidence.answered.first};
    return {Cause,
            tr("Training is very short"),
            count + ' ' + tr("The end token is one of many in an answer, and often among the last learned."),
            evidence.answered.first,
            {StopRemedy::NewRun}};
}

} // namespace

std::vector<StopCheck> checkTraining(const Corpus& corpus, const StopEvidence& evidence) {
    const QString stop = toQString(corpus.encoder().chatTemplate().stop);
    return {checkMasks(corpus, evidence, stop), checkFrozen(corpus, evidence, stop), checkLoops(evidence),
            checkLength(evidence)};
}

StopCheck checkLimit(const StopEvidence& evidence, int mostNewTokens) {
    const QString count = countText(mostNewTokens, tr("Answers are cut at %1 token. Rows with a longer one: %2 of %3."),
                                    tr("Answers are cut at %1 tokens. Rows with a longer one: %2 of %3."))
                              .arg(countText(evidence.overLimit.rows), countText(evidence.answered.rows));
    if (!isCommon(evidence.overLimit, evidence.answered.rows))
        return {Fine, tr("The limit leaves room for an answer"), count, evidence.answered.first};
    return {Cause,
            tr("The limit comes before the end"),
            count + ' ' + tr("The longest takes %1 tokens.").arg(countText(evidence.longestAnswer)),
            evidence.overLimit.first,
            {StopRemedy::RaiseLimit}};
}

StopCheck checkTemplate(std::string_view awaited, std::string_view learned) {
    if (learned.empty())
        return {.verdict = Cause,
                .title = tr("The model has not learned the end token"),
                .explanation = tr("Generation waits for %1, which this model began without: it is a base "
                                  "model, or the token was added. Training teaches it.")
                                   .arg(toQString(awaited)),
                .remedies = {StopRemedy::NewRun}};
    if (awaited == learned)
        return {Fine, tr("Generation waits for the right token"),
                tr("It stops at %1, which is what the model's template ends answers with.").arg(toQString(awaited))};
    return {.verdict = Cause,
            .title = tr("Generation waits for another token"),
            .explanation = tr("The project's template stops at %1, and the model ends its answers with %2. "
                              "That template holds wherever the model gets the project's rows.")
                               .arg(toQString(awaited), toQString(learned)),
            .remedies = {StopRemedy::OwnTemplate}};
}

QString buttonTextOf(StopRemedy remedy) {
    switch (remedy) {
    case StopRemedy::MapFields: return tr("Map Fields…");
    case StopRemedy::LeaveOut: return tr("Leave the Dataset Out");
    case StopRemedy::ListLoops: return tr("List Them on the Curate Page");
    case StopRemedy::AddLora: return tr("Add a LoRA Stage");
    case StopRemedy::BaseTemplate: return tr("Train with the Model's Template");
    case StopRemedy::OwnTemplate: return tr("Use the Model's Template");
    case StopRemedy::RaiseLimit: return tr("Raise the Limit");
    case StopRemedy::NewRun: return tr("Start a New Run…");
    }
    return {};
}

} // namespace tilewright
