#include "engine/project/generations.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"

namespace tilewright {

std::filesystem::path generationsFile(const RunFolder& run) {
    return run.path / "generations.jsonl";
}

std::vector<SampleGeneration> readGenerations(const RunFolder& run) {
    const std::filesystem::path file = generationsFile(run);
    if (!std::filesystem::exists(file)) return {};
    const std::string text = readFile(file);
    std::vector<SampleGeneration> generations;
    for (std::size_t begin = 0, end = 0; (end = text.find('\n', begin)) != std::string::npos; begin = end + 1) {
        try {
            const Json line = Json::parse(std::string_view(text).substr(begin, end - begin));
            generations.push_back({.id = {line.at("stage_index"), line.at("step")},
                                   .stage = line.at("stage"),
                                   .row = line.at("row"),
                                   .isOfValidationFile = line.at("val_file"),
                                   .isHeldOut = line.at("held_out"),
                                   .dataset = line.at("dataset"),
                                   .prompt = line.at("prompt"),
                                   .expected = line.at("expected"),
                                   .text = line.at("text")});
        } catch (const Json::exception& error) {
            fail("{}:{}: {}", file.string(), generations.size() + 1, causeOf(error));
        }
    }
    return generations;
}

std::string toJsonLine(const SampleGeneration& generation) {
    return jsonLine({{"stage", generation.stage},
                     {"step", generation.id.step},
                     {"stage_index", generation.id.stage},
                     {"row", generation.row},
                     {"val_file", generation.isOfValidationFile},
                     {"held_out", generation.isHeldOut},
                     {"dataset", generation.dataset},
                     {"prompt", generation.prompt},
                     {"expected", generation.expected},
                     {"text", generation.text}});
}

} // namespace tilewright
