#include "engine/project/tensorboard.h"

#include "engine/base/error.h"

#include <algorithm>
#include <bit>
#include <charconv>
#include <chrono>
#include <cstring>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

// Events are the messages of TensorBoard's event.proto and summary.proto, in TFRecord frames.

template <class T>
std::string bytesOf(T value) {
    const auto bytes = std::bit_cast<std::array<char, sizeof value>>(value);
    return {bytes.begin(), bytes.end()};
}

std::string varint(std::uint64_t value) {
    std::string bytes;
    for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
    return bytes + static_cast<char>(value);
}

enum class Wire : std::uint8_t { Varint = 0, Fixed64 = 1, Sized = 2, Fixed32 = 5 };

std::string keyOf(unsigned field, Wire wire) {
    return varint((field << 3) | static_cast<unsigned>(wire));
}

std::string number(unsigned field, std::uint64_t value) {
    return keyOf(field, Wire::Varint) + varint(value);
}

std::string sized(unsigned field, std::string_view bytes) {
    return (keyOf(field, Wire::Sized) + varint(bytes.size())).append(bytes);
}

std::string withChecksum(const std::string& bytes) {
    constexpr std::uint32_t kCastagnoli = 0x82F63B78;
    constexpr std::uint32_t kMask = 0xA282EAD8;
    std::uint32_t crc = ~0U;
    for (const char byte : bytes) {
        crc ^= static_cast<std::uint8_t>(byte);
        for (int bit = 0; bit < 8; ++bit) crc = (crc >> 1) ^ ((crc & 1) * kCastagnoli);
    }
    return bytes + bytesOf(std::rotr(~crc, 15) + kMask);
}

std::string event(std::int64_t step, const std::string& what) {
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    const std::string message = keyOf(1, Wire::Fixed64) + bytesOf(now.count()) + number(2, step) + what;
    return withChecksum(bytesOf<std::uint64_t>(message.size())) + withChecksum(message);
}

std::string scalarValue(std::string_view tag, double value) {
    return sized(1, sized(1, tag) + keyOf(2, Wire::Fixed32) + bytesOf(static_cast<float>(value)));
}

/// TensorBoard renders Markdown, in which indented lines stay plain text.
std::string verbatim(std::string_view title, std::string_view text) {
    std::string block = fmt::format("{}\n\n    ", title);
    for (const char letter : text) letter == '\n' || letter == '\r' ? block += "\n    " : block += letter;
    return block + "\n\n";
}

std::string textValue(const SampleGeneration& sample) {
    constexpr int kStringType = 7;
    const std::string text =
        verbatim("Prompt", sample.prompt) + verbatim("Expected", sample.expected) + verbatim("Model", sample.text);
    return sized(1, sized(1, fmt::format("samples/row {}", sample.row)) + sized(9, sized(1, sized(1, "text"))) +
                        sized(8, number(1, kStringType) + sized(8, text)));
}

/// How many bytes the whole events up to `lastStep` take, in a file that event() wrote.
std::uint64_t extentOf(const File& file, std::int64_t lastStep) {
    constexpr std::size_t kFrameBytes = 16;
    constexpr std::size_t kStepOffset = 22;
    const std::uint64_t size = file.size();
    for (std::uint64_t offset = 0;;) {
        const std::string head = file.read(offset, kStepOffset + 9);
        if (head.size() <= kStepOffset || !head.starts_with(withChecksum(head.substr(0, 8)))) return offset;
        std::uint64_t length = 0;
        std::memcpy(&length, head.data(), sizeof length);
        std::int64_t step = 0;
        for (int shift = 0; const char byte : std::string_view(head).substr(kStepOffset)) {
            step |= std::int64_t{byte & 0x7F} << std::exchange(shift, shift + 7);
            if ((byte & 0x80) == 0) break;
        }
        if (step > lastStep || length > size || offset + kFrameBytes + length > size) return offset;
        offset += kFrameBytes + length;
    }
}

/// Named by time, since TensorBoard reads a folder's files in the order of their names and never goes back.
File createEventFile(const RunFolder& run, int stageIndex, std::string_view stage) {
    std::string name = fmt::format("{:02}-{}", stageIndex + 1, stage);
    std::ranges::replace(name, '/', '_');
    const fs::path folder = tensorBoardFolder(run) / name;
    fs::create_directories(folder);
    const std::chrono::duration<double> now = std::chrono::system_clock::now().time_since_epoch();
    return File::create(folder / fmt::format("events.out.tfevents.{:.6f}", now.count()));
}

} // namespace

fs::path tensorBoardFolder(const RunFolder& run) {
    return run.path / "tensorboard";
}

void cutTensorBoard(const RunFolder& run, RunPoint last) {
    std::error_code absent;
    for (const fs::directory_entry& folder : fs::directory_iterator(tensorBoardFolder(run), absent)) {
        const std::string name = folder.path().filename();
        int position = 0;
        std::from_chars(name.data(), name.data() + name.size(), position);
        if (position > last.stage + 1) fs::remove_all(folder.path());
        if (position != last.stage + 1) continue;
        for (const fs::directory_entry& file : fs::directory_iterator(folder))
            fs::resize_file(file, extentOf(File::openToRead(file), last.step));
    }
}

TensorBoardWriter::TensorBoardWriter(const RunFolder& run, RunPoint first, std::string_view stage)
    : m_file(createEventFile(run, first.stage, stage)) {
    const std::string sessionStart = sized(7, number(1, 1));
    m_file.write(event(0, sized(3, "brain.Event:2")) + event(first.step, sessionStart));
}

void TensorBoardWriter::append(const StepMetrics& metrics, std::span<const SampleGeneration> generations) const {
    std::string summary;
    forEachFigure(metrics, [&](std::string_view key, std::string_view name, double value) {
        summary += scalarValue(name.empty() ? std::string(key) : fmt::format("{}/{}", key, name), value);
    });
    if (metrics.seconds > 0)
        summary += scalarValue("tokens_per_second", static_cast<double>(metrics.tokens) / metrics.seconds);
    for (const SampleGeneration& generation : generations) summary += textValue(generation);
    m_file.write(event(metrics.step, sized(5, summary)));
}

} // namespace tilewright
