#include "app/cli/commands/commands.h"

#include "app/cli/commands/text_lines.h"
#include "app/cli/terminal.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/base/mapped_file.h"
#include "engine/data/problem.h"
#include "engine/data/rows/row_reader.h"
#include "engine/data/sources/source.h"
#include "engine/project/setting_list.h"
#include "engine/text/vocabulary_trainer.h"

#include <ranges>

namespace tilewright {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kReading = "Counting words";
constexpr std::int64_t kLargestVocabulary = 1 << 24;
constexpr std::int64_t kMostRowNotes = 10;

enum class CorpusKind : std::uint8_t { Text, Strings, Data };

CorpusKind kindOf(const fs::path& path) {
    if (fs::is_directory(path)) return CorpusKind::Data;
    if (path.extension() == ".txt") return CorpusKind::Text;
    const std::string head = File::openToRead(path).read(0, 4096);
    const std::string_view start = withoutLeading(withoutByteOrderMark(head), isBlank);
    if (start.starts_with('"')) return CorpusKind::Strings;
    const bool isJson = start.starts_with('{') || path.extension() == ".json" || path.extension() == ".jsonl";
    return isJson ? CorpusKind::Data : CorpusKind::Text;
}

/// Each part that LF, CRLF or CR ends counts as a line that ends in LF.
void countPlainLine(std::string_view line, VocabularyTrainer& trainer) {
    line = withoutByteOrderMark(line);
    if (line.find('\0') != std::string_view::npos) fail("the text has zero bytes, as UTF-16 does; save it as UTF-8");
    for (const auto part : std::views::split(line.substr(0, line.find_last_not_of("\r\n") + 1), '\r'))
        trainer.add(std::string(part.begin(), part.end()) + '\n');
}

void countLines(const fs::path& path, CorpusKind kind, VocabularyTrainer& trainer, const Job& job) {
    const MappedFile file(path);
    simdjson::dom::parser parser;
    std::string_view rest = file.text();
    for (std::int64_t number = 1; !rest.empty(); ++number) {
        const std::string_view line = takeLines(rest);
        try {
            if (line.size() > kMaxRecordBytes) fail("a line may take {} MiB at most", kMaxRecordBytes >> 20U);
            if (kind == CorpusKind::Text)
                countPlainLine(line, trainer);
            else if (const auto value = parseLine(line, parser))
                trainer.add(stringOf(*value));
        } catch (const Error& error) {
            fail("{}: line {}: {}", path.string(), number, error.what());
        }
        if (number % 4096 == 0)
            job.report(kReading, std::ssize(file.text()) - std::ssize(rest), std::ssize(file.text()));
    }
}

void countRow(const Record& record, const RowFormat& format, VocabularyTrainer& trainer) {
    if (record.fault) throw RowError(*record.fault);
    const Conversation conversation = readRow(record.text, format);
    for (const std::string& tool : conversation.tools) trainer.add(tool);
    for (const Turn& turn : conversation.turns) {
        trainer.add(turn.text);
        for (const std::string& call : turn.calls) trainer.add(call);
    }
}

/// Returns how many rows could not be read, having named the first of them.
std::int64_t countRows(const Settings& dataset, VocabularyTrainer& trainer, const Job& job) {
    const std::string path = dataset[setting::kAnnotation];
    const RowFormat format(dataset);
    std::int64_t skipped = 0;
    readBatches(*openSource(path), 1, job, kReading, [&](std::int64_t /*number*/, const RecordBatch& batch) {
        batch.forEach([&](const Record& record) {
            try {
                countRow(record, format, trainer);
            } catch (const RowError& error) {
                if (++skipped <= kMostRowNotes)
                    printNote(
                        fmt::format("{}: line {}: {}", fileOf(path, batch.part).string(), record.line, error.what()));
            }
        });
    });
    return skipped;
}

/// Returns how many rows could not be read.
std::int64_t countWords(const fs::path& path, VocabularyTrainer& trainer, const Job& job) {
    std::int64_t skipped = 0;
    if (const CorpusKind kind = kindOf(path); kind != CorpusKind::Data)
        countLines(path, kind, trainer, job);
    else
        for (const DatasetSpec& dataset : openProject(path).datasets)
            skipped += countRows(dataset.settings, trainer, job);
    return skipped;
}

int train(const Arguments& arguments) {
    const std::int64_t wanted = arguments.integer("--vocab-size", 256).value();
    if (wanted > kLargestVocabulary) fail<UsageError>("--vocab-size may be {} at most", kLargestVocabulary);
    const std::string path = arguments.text("FILE");
    std::ignore = StagedFolder(arguments.text("--out")); // refuses early, and Ctrl+C leaves nothing behind

    VocabularyTrainer trainer;
    const std::int64_t skipped = countWords(path, trainer, arguments.job());
    if (skipped > 0) printNote(fmt::format("Rows left out, because they cannot be read: {}", skipped));
    if (trainer.words() == 0) fail("{}: there is no text to learn from", path);
    if (trainer.forgottenWords() > 0)
        printNote(fmt::format("To bound memory, the rarest {} of {} words were not counted.", trainer.forgottenWords(),
                              trainer.words()));
    const Tokenizer tokenizer = trainer.learn(static_cast<int>(wanted), arguments.job());
    if (tokenizer.size() < wanted) printNote(fmt::format("The text has too few distinct words for {} tokens.", wanted));
    StagedFolder out(arguments.text("--out"));
    tokenizer.save(out.path());
    out.commit();

    if (arguments.json())
        fmt::print("{}",
                   jsonLine({{"vocab_size", tokenizer.size()}, {"words", trainer.words()}, {"skipped", skipped}}));
    else
        fmt::print("Learned {} tokens from {} words, in {}\n", tokenizer.size(), trainer.words(),
                   printable(arguments.text("--out")));
    return 0;
}

} // namespace

Command tokenizerTrainCommand() {
    using enum ArgumentKind;
    return {.name = "tokenizer train",
            .summary = "Learn a byte-level BPE vocabulary from text",
            .arguments = {{"FILE", Required, "",
                           "Plain text, a JSON string on each line, or a dataset, meta or project file"},
                          {"--vocab-size", Required, "N", "How many tokens, the 256 bytes included"},
                          {"--out", Required, "DIR", "The folder to write"}},
            .run = train};
}

} // namespace tilewright
