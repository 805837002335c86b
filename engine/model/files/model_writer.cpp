#include "engine/model/files/model_writer.h"

#include "engine/base/files.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/files/config_sections.h"
#include "engine/model/files/tensor_map.h"
#include "engine/model/untrained_tokens.h"
#include "engine/project/setting_list.h"
#include "engine/text/model_files.h"

#include <c10/util/accumulate.h>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

void writeProcessor(const fs::path& folder, const EncoderConfig& encoder, const Settings& settings) {
    constexpr int kPillowBicubic = 3;
    writeJson(folder / "preprocessor_config.json",
              {{"image_processor_type", "GotOcr2ImageProcessor"},
               {"processor_class", "InternVLProcessor"},
               {"size", {{"height", encoder.tileSide}, {"width", encoder.tileSide}}},
               {"resample", kPillowBicubic},
               {"crop_to_patches", true},
               {"min_patches", settings[setting::kMinTiles]},
               {"max_patches", settings[setting::kMaxTiles]},
               {"image_mean", encoder.pixels.mean},
               {"image_std", encoder.pixels.deviation}});
    writeJson(folder / "video_preprocessor_config.json",
              {{"video_processor_type", "InternVLVideoProcessor"},
               {"size", {{"height", encoder.tileSide}, {"width", encoder.tileSide}}},
               {"image_mean", encoder.pixels.mean},
               {"image_std", encoder.pixels.deviation}});
    writeJson(folder / "processor_config.json",
              {{"processor_class", "InternVLProcessor"}, {"image_seq_length", encoder.tokensPerTile()}});
}

/// A base decoder keeps its own end tokens too: plain text, or too little training, teaches it no other.
Json endTokensFor(const StoredModel& model, TokenId stop) {
    if (std::ranges::count(model.untrainedTokens, stop) == 0) return stop;
    Json ids = Json::array({stop});
    for (const TokenId id : model.endTokens)
        if (id != stop) ids.push_back(id);
    return ids;
}

/// The key's older name would contradict the new value.
void recordType(Json& section, at::ScalarType dtype) {
    const char* narrow = dtype == at::kHalf ? "float16" : "bfloat16";
    for (const char* key : {"dtype", "torch_dtype"}) section[key] = dtype == at::kFloat ? "float32" : narrow;
}

/// The original code and vLLM's loader for it expand <image>, where transformers' processor expands the context token.
std::string jinjaFor(const ChatTemplate& chatTemplate, Layout layout) {
    if (layout == Layout::Hf) return toJinja(chatTemplate);
    const auto expression = [](std::string_view mark) { return fmt::format(R"(state.text + "{}\n")", mark); };
    const std::string from = expression(kImageContextToken);
    const std::string to = expression(kImagePlaceholder);
    return renamed(toJinja(chatTemplate), std::array{Renaming{from, to}});
}

/// The original code runs on versions of transformers that look for the template in the tokenizer's config alone.
void writeJinja(const fs::path& folder, const ChatTemplate& chatTemplate, Layout layout) {
    const std::string jinja = jinjaFor(chatTemplate, layout);
    writeFile(folder / "chat_template.jinja", jinja);
    if (layout == Layout::Hf) return;
    Json config = readJsonObject(folder / "tokenizer_config.json");
    config["chat_template"] = jinja;
    writeJson(folder / "tokenizer_config.json", config);
}

at::Tensor valueToWrite(const StoredModel& model, const std::string& name, at::ScalarType dtype) {
    const at::Tensor value = mergedWeight(model.weights, name).to(dtype);
    releasePages(model.weights.at(name));
    return value;
}

void compareWeights(const StoredModel& written, const StoredModel& model, at::ScalarType dtype, const Job& job) {
    const auto bytesOf = [](const at::Tensor& tensor) { return tensor.contiguous().view(at::kByte); };
    for (std::int64_t done = 0; const auto& [name, tensor] : written.weights) {
        if (!bytesOf(tensor).equal(bytesOf(valueToWrite(model, name, dtype))))
            fail("tensor {} differs when it is read back", name);
        for (const at::Tensor& read : {tensor, model.weights.at(name)}) releasePages(read);
        job.report("Comparing weights", ++done, std::ssize(written.weights));
    }
}

void compareWritten(const fs::path& folder, const StoredModel& model, at::ScalarType dtype, const Tokenizer& tokenizer,
                    const Settings& settings, const Job& job) {
    const ModelProfile profile = readModelProfile({folder});
    const StoredModel written = openStoredModel(profile);
    DecoderConfig decoder = written.config.decoder;
    decoder.family = model.config.decoder.family; // InternLM2 comes back as Llama
    if (written.config.encoder != model.config.encoder || decoder != model.config.decoder)
        fail("{}: the config differs when it is read back", folder.string());
    const std::string jinja = toJinja(makeChatEncoder(tokenizer, settings).chatTemplate());
    if (toJinja(makeChatEncoder(profile.tokenizer, profile.settings).chatTemplate()) != jinja ||
        profile.tokenizer.size() != tokenizer.size() || profile.tokenizer.encode(jinja) != tokenizer.encode(jinja))
        fail("{}: the tokenizer or the template differs when it is read back", folder.string());
    compareWeights(written, model, dtype, job);
}

} // namespace

std::string recordedTemplateName(const std::string& nameOrFile) {
    return fs::path(nameOrFile).has_parent_path() ? fmt::format("./{}", kOwnTemplateFile) : nameOrFile;
}

void writeChatFiles(const fs::path& folder, const StoredModel& model, const Tokenizer& tokenizer,
                    const Settings& settings) {
    fs::create_directories(folder);
    const ChatEncoder chat = makeChatEncoder(tokenizer, settings);
    tokenizer.withEndToken(chat.chatTemplate().stop).withOpeningTokens(chat.chatTemplate().firstTokens).save(folder);
    writeJinja(folder, chat.chatTemplate(), model.config.layout);
    writeJson(folder / "generation_config.json",
              {{"eos_token_id", endTokensFor(model, chat.stopToken())}, {"pad_token_id", chat.stopToken()}});
    if (model.config.encoder && model.config.layout == Layout::Hf)
        writeProcessor(folder, *model.config.encoder, settings);
}

void writeModelFiles(const fs::path& folder, Json config, const StoredModel& model, const Tokenizer& tokenizer,
                     const Settings& settings) {
    writeChatFiles(folder, model, tokenizer, settings);
    const Layout layout = model.config.layout;
    if (layout == Layout::Original) copyPythonFiles(model.codeFolder, folder);
    const std::string chosenTemplate = settings[setting::kTemplate];
    if (fs::path(chosenTemplate).has_parent_path()) writeFile(folder / kOwnTemplateFile, readFile(chosenTemplate));

    const ChatEncoder chat = makeChatEncoder(tokenizer, settings);
    config["template"] = recordedTemplateName(chosenTemplate);
    config["system_message"] = chat.chatTemplate().defaultSystem;
    config["tie_word_embeddings"] = model.config.decoder.tiedHead;
    config.erase(kUntrainedTokensKey);
    if (!model.untrainedTokens.empty()) config[kUntrainedTokensKey] = model.untrainedTokens;
    if (const std::optional<EncoderConfig>& encoder = model.config.encoder) {
        config["min_dynamic_patch"] = settings[setting::kMinTiles];
        config["max_dynamic_patch"] = settings[setting::kMaxTiles];
        config["use_thumbnail"] = settings[setting::kThumbnail];
        config["dynamic_image_size"] = true;
        if (layout == Layout::Hf) {
            if (const auto id = tokenizer.find(kImageContextToken)) config["image_token_id"] = *id;
            config["image_seq_length"] = encoder->tokensPerTile();
        }
    }
    Json& text = model.config.encoder ? config[decoderKey(layout)] : config;
    text["tie_word_embeddings"] = model.config.decoder.tiedHead;
    text["eos_token_id"] = chat.stopToken();
    writeJson(folder / "config.json", config);
}

void writeModel(const fs::path& folder, const Json& source, const StoredModel& model, at::ScalarType dtype,
                const Tokenizer& tokenizer, const Settings& settings, const Job& job) {
    Json config = describeModel(model.config, source);
    recordType(config, dtype);
    if (model.config.encoder)
        for (const char* part : {"vision_config", decoderKey(model.config.layout)}) recordType(config[part], dtype);
    writeModelFiles(folder, std::move(config), model, tokenizer, settings);
    writeWeights(folder, model, dtype, job);
    compareWritten(folder, model, dtype, tokenizer, settings, job);
}

void writeWeights(const fs::path& folder, const StoredModel& model, at::ScalarType dtype, const Job& job,
                  std::int64_t shardBytes) {
    std::vector<std::vector<MappedTensor>> shards;
    std::int64_t total = 0;
    for (std::int64_t filled = 0; MappedTensor& tensor : tensorMapOf(model.config)) {
        const std::int64_t bytes =
            c10::multiply_integers(tensor.shape()) * static_cast<std::int64_t>(c10::elementSize(dtype));
        if (shards.empty() || filled + bytes > shardBytes) {
            shards.emplace_back();
            filled = 0;
        }
        shards.back().push_back(std::move(tensor));
        filled += bytes;
        total += bytes;
    }
    Json index{{"metadata", {{"total_size", total}}}};
    for (int number = 0; const std::vector<MappedTensor>& shard : shards) {
        const std::string file = shards.size() == 1
                                     ? "model.safetensors"
                                     : fmt::format("model-{:05}-of-{:05}.safetensors", ++number, shards.size());
        NamedTensors tensors;
        for (const MappedTensor& tensor : shard) {
            std::vector<at::Tensor> parts;
            parts.reserve(tensor.parts.size());
            for (const StoredTensor& part : tensor.parts) parts.push_back(valueToWrite(model, part.name, dtype));
            tensors[tensor.name] = tensor.join(parts);
            std::ranges::for_each(parts, releasePages);
            index["weight_map"][tensor.name] = file;
        }
        writeSafetensors(folder / file, tensors, dtype, job);
    }
    if (shards.size() > 1) writeJson(folder / "model.safetensors.index.json", index);
}

} // namespace tilewright
