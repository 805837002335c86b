#include "engine/remote/relay.h"

#include "engine/remote/mirrored_files.h"
#include "engine/remote/protocol.h"
#include "engine/remote/run_access.h"

#include <csignal>
#include <cstdio>
#include <cstdlib>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kBytesPerAnswer = std::size_t{2} << 20U;

class Relay {
public:
    explicit Relay(const RunFolder& run) : m_run({.path = run.path}, run) {}
    Relay(const Relay&) = delete;
    Relay& operator=(const Relay&) = delete;
    ~Relay() {
        std::error_code ignored;
        if (!m_held.empty()) fs::remove_all(m_held, ignored);
    }

    std::string answer(WireReader question) try {
        switch (question.next<Question>()) {
        case Question::List: return toWire(true, list());
        case Question::Read: return toWire(true, read(question.next<FileTail>()));
        case Question::Step: return toWire(true, m_run.step(question.next<RunPoint>(), {}));
        case Question::Describe: {
            const auto step = question.next<RunPoint>();
            return toWire(true, m_run.describe(step, question.next<std::vector<std::int64_t>>(), {}));
        }
        case Question::Row: return toWire(true, row(question));
        case Question::Hold: return toWire(true, hold(question));
        }
        fail("an unknown question");
    } catch (const std::exception& error) {
        return toWire(false, std::string(error.what()));
    }

private:
    /// In this order, a run that has ended comes with its last state and all its steps.
    [[nodiscard]] RunListing list() const {
        const RunFolder& run = m_run.folder();
        if (!run.exists()) fail("there is no run in {}", fs::absolute(run.path).lexically_normal().string());
        RunListing listing{.hasEngine = run.engineProcess().has_value(), .status = readFile(run.statusFile())};
        for (std::string& name : mirroredFilesIn(run.path)) {
            std::error_code gone;
            const auto modified = fs::last_write_time(run.path / name, gone).time_since_epoch().count();
            const std::uint64_t size = fs::file_size(run.path / name, gone);
            if (!gone) listing.files.push_back({std::move(name), size, modified});
        }
        return listing;
    }

    [[nodiscard]] std::optional<std::string> read(const FileTail& tail) const {
        const fs::path path = m_run.folder().path / tail.name;
        if (!isMirrored(tail.name) || !fs::exists(path)) return std::nullopt;
        const File file = File::openToRead(path);
        const std::size_t size = file.size();
        if (!grows(tail.name)) return file.read(0, size);
        if (size < tail.offset || hashBefore(file, tail.offset) != tail.hash) return std::nullopt;
        return file.read(tail.offset, std::min(size - tail.offset, kBytesPerAnswer));
    }

    [[nodiscard]] RunRow row(WireReader& question) {
        const auto step = question.next<RunPoint>();
        const auto number = question.next<std::int64_t>();
        RunRow row = m_run.row(step, number, question.next<std::optional<SampleKey>>(), {});
        for (SampleImage& image : row.sample.images) image.alias = image.name();
        for (ShownImage& image : row.images) image.source.alias = image.source.name();
        return row;
    }

    [[nodiscard]] std::string hold(WireReader& question) {
        if (m_held.empty()) {
            std::string folder = fs::temp_directory_path() / "tilewright-XXXXXX";
            if (mkdtemp(folder.data()) == nullptr) failWithErrno(folder);
            m_held = folder;
        }
        const fs::path name = fs::path(question.next<std::string>()).filename();
        const fs::path file = m_held / fmt::format("{}-{}", ++m_heldCount, name.string());
        File::create(file).write(question.next<std::string>());
        return file;
    }

    RunAccess m_run;
    fs::path m_held;
    int m_heldCount = 0;
};

std::optional<std::string> nextQuestion() {
    std::uint64_t size = 0;
    if (std::fread(&size, sizeof size, 1, stdin) != 1) return std::nullopt;
    if (size > kLongestMessage) fail("this command talks to `tilewright open HOST:RUN` only");
    std::string bytes(size, '\0');
    return std::fread(bytes.data(), 1, size, stdin) == size ? std::optional(std::move(bytes)) : std::nullopt;
}

bool say(std::string_view bytes) {
    return std::fwrite(bytes.data(), 1, bytes.size(), stdout) == bytes.size() && std::fflush(stdout) == 0;
}

} // namespace

void relayRun(const RunFolder& run) {
    std::signal(SIGPIPE, SIG_IGN); // so that what it holds is removed
    Relay relay(run);
    for (bool isHeard = say(fmt::format("{}{}\n", kGreeting, kRelayFormat)); isHeard;) {
        std::optional<std::string> question = nextQuestion();
        isHeard = question && say(toWire(relay.answer(WireReader(std::move(*question)))));
    }
}

} // namespace tilewright
