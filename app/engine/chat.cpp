#include "app/cli/terminal.h"
#include "app/engine/commands.h"
#include "app/engine/common.h"
#include "engine/base/error.h"
#include "engine/base/input_lines.h"
#include "engine/base/json.h"
#include "engine/base/number.h"
#include "engine/project/adapter_folder.h"
#include "engine/project/setting_list.h"
#include "engine/project/tuning_settings.h"
#include "engine/train/paused_chat.h"

#include <unistd.h>

#include <csignal>

namespace tilewright {
namespace {

/// Each option that a request can also give, with its key there.
constexpr std::array<std::pair<std::string_view, const char*>, 6> kChoices{
    {{"--temperature", "temperature"},
     {"--top-k", "top_k"},
     {"--top-p", "top_p"},
     {"--repetition-penalty", "repetition_penalty"},
     {"--seed", "seed"},
     {kMostNewTokens.name, "max_new_tokens"}}};

std::int64_t wholeNumber(const Json& request, const char* key, std::int64_t least, std::int64_t otherwise) {
    const Json value = request.value(key, Json(otherwise));
    if (!value.is_number_integer() || value.get<std::int64_t>() < least)
        fail<UsageError>("{} must be a whole number of at least {}, not {}", key, least, value.dump());
    return value;
}

Sampling samplingOf(const Json& request) {
    const bool narrows = request.contains("top_k") || request.contains("top_p");
    const Sampling sampling{.repetitionPenalty = request.value("repetition_penalty", 1.0),
                            .temperature = request.value("temperature", narrows ? 1.0 : 0.0),
                            .topK = static_cast<int>(std::min<std::int64_t>(wholeNumber(request, "top_k", 0, 0),
                                                                            std::numeric_limits<int>::max())),
                            .topP = request.value("top_p", 1.0),
                            .seed = static_cast<std::uint64_t>(wholeNumber(request, "seed", 0, 0))};
    sampling.validate();
    return sampling;
}

/// What the command line says, as the fields of a request. Throws UsageError.
Json choicesOf(const Arguments& arguments) {
    Json choices{{"max_new_tokens", mostNewTokens(arguments)}};
    for (const auto& [option, key] : kChoices) {
        if (!arguments.has(option)) continue;
        const std::string text = arguments.text(option);
        const auto number = parseNumber<double>(text);
        if (!number) fail<UsageError>("{} must be a number, not '{}'", option, text);
        const bool isWhole = text.find_first_not_of("0123456789") == std::string::npos;
        choices[key] = isWhole ? Json(*arguments.integer(option, 0)) : Json(*number);
    }
    std::ignore = samplingOf(choices);
    return choices;
}

const char* nameOf(Ending ending) {
    if (ending == Ending::StopToken) return "stop";
    return ending == Ending::Length ? "length" : "interrupted";
}

/// A conversation with a model that this process has loaded.
class OwnDialogue {
public:
    OwnDialogue(const Settings& overrides, const Job& job)
        : m_profile(readModelProfile(locateChosenModel(overrides, ModelFiles::WithWeights, job))),
          m_settings(m_profile.settingsWith(overrides)), m_encoder(makeChatEncoder(m_profile.tokenizer, m_settings)),
          m_model(loadModelToUse(m_profile, m_settings)), m_dialogue(*m_model, m_profile, m_encoder, m_settings) {}

    [[nodiscard]] Dialogue& dialogue() { return m_dialogue; }

private:
    ModelProfile m_profile;
    Settings m_settings;
    ChatEncoder m_encoder;
    std::shared_ptr<const Model> m_model;
    Dialogue m_dialogue;
};

class Chat {
public:
    Chat(const Arguments& arguments, const Settings& overrides)
        : m_arguments(arguments), m_choices(choicesOf(arguments)), m_firstImages(arguments.all("--image")) {
        const RunFolder run{overrides[setting::kModel]};
        if (run.exists() && readRunStatus(run).state == RunState::Paused && overrides[setting::kAdapter].empty()) {
            printNote("The run is paused, so its engine answers with the weights as they are now.");
            m_paused = std::make_unique<PausedDialogue>(run, overrides);
        } else {
            m_own = std::make_unique<OwnDialogue>(overrides, arguments.job());
        }
    }

    void forget() { m_paused ? m_paused->forget() : m_own->dialogue().forget(); }

    /// Prints the answer, until `isInterrupted`. If it throws, the conversation is as it was.
    void ask(const Json& given, const std::function<bool()>& isInterrupted) {
        Json request = m_choices;
        request.update(given);
        const std::string prompt = request.at("prompt");
        std::vector<MediaItem> pictures;
        for (const std::string& file : request.value("images", std::exchange(m_firstImages, {})))
            pictures.push_back({file});
        if (pictures.empty() && prompt.find(kImagePlaceholder) != std::string::npos)
            printNote(fmt::format("the prompt has {} but comes with no picture", kImagePlaceholder));
        const auto askOf = [&](auto& dialogue) {
            return dialogue.ask(prompt, pictures, wholeNumber(request, "max_new_tokens", 1, 1), samplingOf(request),
                                [&](std::string_view text) {
                                    printPart(text);
                                    return !isInterrupted();
                                });
        };
        const Reply reply = m_paused ? askOf(*m_paused) : askOf(m_own->dialogue());
        printResult(m_arguments,
                    {{"text", reply.text},
                     {"token_ids", reply.answer.tokens},
                     {"ending", nameOf(reply.answer.ending)},
                     {"prompt_tokens", reply.promptTokens},
                     {"cached_tokens", reply.cachedTokens}},
                    "");
        if (reply.answer.ending == Ending::Length && !m_arguments.json())
            printNote(fmt::format("the answer was cut at {} tokens; see --max-new-tokens", reply.answer.tokens.size()));
    }

private:
    void printPart(std::string_view text) const {
        if (text.empty() || (m_arguments.json() && m_arguments.has("--prompt"))) return;
        fmt::print("{}", m_arguments.json() ? jsonLine({{"delta", text}}) : printable(text, LineBreaks::Keep));
        std::fflush(stdout);
    }

    const Arguments& m_arguments;
    Json m_choices;
    std::vector<std::string> m_firstImages;
    std::unique_ptr<OwnDialogue> m_own; ///< one of these two
    std::unique_ptr<PausedDialogue> m_paused;
};

void converseInJson(Chat& chat, const Arguments& arguments) {
    InputLines input;
    const auto stopHasCome = [&input] {
        const std::optional<std::string_view> line = input.peek();
        if (!line) return false;
        const Json next = Json::parse(*line, nullptr, /*allow_exceptions=*/false);
        return next.contains("stop") && next["stop"] == true;
    };
    while (const std::optional<std::string> line = input.next()) {
        if (line->empty()) continue;
        try {
            const Json request = Json::parse(*line);
            if (request.value("reset", false)) chat.forget();
            if (request.contains("prompt")) chat.ask(request, stopHasCome);
        } catch (const Json::exception& error) {
            printResult(arguments, {{"error", causeOf(error)}}, "");
        } catch (const Error& error) {
            printResult(arguments, {{"error", error.what()}}, "");
        }
    }
}

volatile std::sig_atomic_t wasInterrupted = 0;

/// Ctrl+C ends an answer. A second one, or one between answers, ends the program.
void converse(Chat& chat) {
    InputLines input;
    const auto invite = [] { fmt::print(stderr, "{}", isatty(STDIN_FILENO) != 0 ? "> " : ""); };
    for (std::optional<std::string> line; invite(), line = input.next();) {
        if (line->empty()) continue;
        wasInterrupted = 0;
        const auto before = std::signal(SIGINT, [](int signal) {
            wasInterrupted = 1;
            std::signal(signal, SIG_DFL);
        });
        chat.ask({{"prompt", *line}}, [] { return wasInterrupted != 0; });
        std::signal(SIGINT, before);
    }
}

int chat(const Arguments& arguments) {
    Settings overrides = arguments.overrides();
    if (!overrides.has(setting::kModel.key)) fail<UsageError>("chat needs --model");
    if (arguments.has("--system")) overrides.set(setting::kSystemText.key, arguments.text("--system"));
    Chat session(arguments, overrides);
    if (arguments.has("--prompt"))
        session.ask({{"prompt", arguments.text("--prompt")}}, [] { return false; });
    else if (arguments.json())
        converseInJson(session, arguments);
    else
        converse(session);
    return 0;
}

} // namespace

Command chatCommand() {
    using enum ArgumentKind;
    return {.name = engine_command::kChat.name,
            .summary = engine_command::kChat.summary,
            .groups = {.model = true, .device = true},
            .arguments =
                {{"--image", Repeated, "FILE", "A picture for the first turn; may be repeated"},
                 {"--system", Optional, "TEXT", "In place of the model's own system text"},
                 {"--prompt", Optional, "TEXT", "Answer this and end; else each line of input is a turn"},
                 kMostNewTokens,
                 {"--temperature", Optional, "X", "0 takes the likeliest token; by default 0, or 1 with the next two"},
                 {"--top-k", Optional, "N", "Draw among the N likeliest tokens"},
                 {"--top-p", Optional, "X", "Draw among the fewest tokens that hold this share of the probability"},
                 {"--repetition-penalty", Optional, "X", "Above 1, tokens that came before become less likely"},
                 {"--seed", Optional, "N", "Decides the draws; by default 0"}},
            .run = chat};
}

} // namespace tilewright
