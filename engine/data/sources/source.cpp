#include "engine/data/sources/source.h"

#include "engine/base/installation.h"
#include "engine/base/parallel.h"
#include "engine/data/hash.h"
#include "engine/data/sources/folder_listing.h"
#include "engine/data/sources/folder_source.h"
#include "engine/data/sources/json_source.h"
#include "engine/data/sources/parquet/module.h"
#include "engine/data/sources/table_source.h"

#include <dlfcn.h>

#include <array>
#include <mutex>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

constexpr std::size_t kHeadBytes = std::size_t{64} << 10U;
constexpr std::int64_t kProgressSteps = 1000;
constexpr std::size_t kTarMagicOffset = 257;
constexpr std::string_view kTarMagic("\0ustar", 6); // with the end of the name before it

constexpr auto kForeignSignatures = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"\xFF\xFE", "UTF-16 text; save it as UTF-8"},
    {"\xFE\xFF", "UTF-16 text; save it as UTF-8"},
    {"\x1F\x8B", "compressed with gzip; unpack it"},
    {"\x28\xB5\x2F\xFD", "compressed with zstd; unpack it"},
    {"BZh91AY", "compressed with bzip2; unpack it"},
    {"\xFD"
     "7zXZ",
     "compressed with xz; unpack it"},
    {"7z\xBC\xAF", "a 7-Zip archive; unpack it"},
    {"ARROW1", "in Arrow's own format; write it with to_parquet()"},
    {"\xFF\xFF\xFF\xFF", "in Arrow's own format; write it with to_parquet()"},
    {"PK\x03\x04", "a ZIP archive or a spreadsheet; unpack it, or save it as CSV in UTF-8"},
    {"\xD0\xCF\x11\xE0", "a spreadsheet; save it as CSV in UTF-8"},
    {"\xFF\xD8\xFF", "a picture; name the folder that holds the pictures and their labels"},
    {"\x89PNG", "a picture; name the folder that holds the pictures and their labels"},
    {"version https://git-lfs", "a Git LFS pointer; fetch its contents with `git lfs pull`"},
});

std::unique_ptr<Source> openParquet(const fs::path& path) {
    void* module = dlopen((installationFolder() / "lib/libtilewright_parquet.so").c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* entry = module == nullptr ? nullptr : dlsym(module, "tilewrightOpenParquet");
    if (entry == nullptr)
        fail("{}: Parquet needs the module lib/libtilewright_parquet.so, which did not load ({}); install it from the "
             "codecs archive, or save the rows as JSON Lines",
             path.string(), dlerror());
    return std::unique_ptr<Source>(reinterpret_cast<decltype(&tilewrightOpenParquet)>(entry)(path));
}

bool isFolder(const fs::path& path) {
    std::error_code absent;
    return fs::is_directory(path, absent);
}

std::unique_ptr<Source> openByContent(const fs::path& path) {
    if (isFolder(path)) return openFolder(path);
    File file = File::openToRead(path);
    const std::string head = file.read(0, kHeadBytes);
    for (const auto& [signature, kind] : kForeignSignatures)
        if (head.starts_with(signature)) fail("{}: the file is {}", path.string(), kind);
    if (head.size() > kTarMagicOffset && head.substr(kTarMagicOffset - 1).starts_with(kTarMagic))
        fail("{}: the file is a tar archive; unpack it", path.string());
    if (head.starts_with("PAR1")) return openParquet(path);
    if (!startsAsJson(head))
        if (std::unique_ptr<Source> table = openTable(path, file, head)) return table;
    return openJson(std::move(file), head);
}

class Head final : public Source {
public:
    Head(std::unique_ptr<Source> whole, std::int64_t rows) : m_whole(std::move(whole)), m_left(rows) {}

    std::optional<RecordBatch> next() override {
        std::optional<RecordBatch> batch = m_left > 0 ? m_whole->next() : std::nullopt;
        notes = m_whole->notes;
        if (!batch) return batch;
        batch->size = std::min(batch->size, m_left);
        m_left -= batch->size;
        batch->forEach = [all = std::move(batch->forEach), size = batch->size](const RecordVisitor& visit) {
            std::int64_t seen = 0;
            all([&](const Record& record) {
                if (++seen <= size) visit(record);
            });
        };
        return batch;
    }

private:
    std::unique_ptr<Source> m_whole;
    std::int64_t m_left;
};

} // namespace

std::unique_ptr<Source> openSource(const fs::path& path, std::int64_t headRows) {
    std::unique_ptr<Source> source = openByContent(path);
    return headRows > 0 ? std::make_unique<Head>(std::move(source), headRows) : std::move(source);
}

SourceStamp stampOfSource(const fs::path& path) {
    if (isFolder(path)) return stampOfFolder(path);
    const std::optional<FileStamp> stamp = stampOf(path);
    if (!stamp) failWithErrno(path);
    return {hashOf(bytesOf(&*stamp)), *stamp};
}

void readBatches(Source& source, int threads, const Job& job, std::string_view task,
                 const std::function<void(std::int64_t number, const RecordBatch&)>& work) {
    std::mutex reading;
    std::int64_t count = 0;
    bool isOver = false;
    const auto take = [&](std::int64_t& number) {
        const std::scoped_lock lock(reading);
        if (std::exchange(isOver, true)) return std::optional<RecordBatch>(); // stays set if what follows throws
        std::optional<RecordBatch> batch = source.next();
        if (batch) job.report(task, static_cast<std::int64_t>(batch->progress * kProgressSteps), kProgressSteps);
        isOver = !batch;
        number = count++;
        return batch;
    };
    parallelFor(threadCount(threads), threads, [&](std::int64_t /*thread*/) {
        try {
            for (std::int64_t number = 0; const std::optional<RecordBatch> batch = take(number);) work(number, *batch);
        } catch (...) {
            const std::scoped_lock lock(reading);
            isOver = true;
            throw;
        }
    });
}

std::vector<KeptRecord> readFirstRecords(const fs::path& path, std::size_t count) {
    const std::unique_ptr<Source> source = openByContent(path);
    std::vector<KeptRecord> records;
    for (std::optional<RecordBatch> batch; records.size() < count && (batch = source->next());) {
        batch->forEach([&](const Record& record) {
            if (records.size() == count) return;
            records.push_back({std::string(record.text), record.line, record.fault});
            for (const auto& [name, bytes] : record.pictures) records.back().pictures.emplace_back(name, bytes);
        });
    }
    return records;
}

} // namespace tilewright
