#include "engine/model/files/safetensors.h"

#include "engine/base/error.h"
#include "engine/base/files.h"
#include "engine/base/json.h"
#include "engine/hub/weight_files.h"
#include "engine/model/files/stand_in.h"
#include "engine/model/files/torch_file.h"

#include <algorithm>
#include <cstring>

namespace tilewright {
namespace fs = std::filesystem;
namespace {

using StoredType = std::pair<std::string_view, at::ScalarType>;
constexpr std::array<StoredType, 3> kTypes{{{"F32", at::kFloat}, {"BF16", at::kBFloat16}, {"F16", at::kHalf}}};
constexpr std::uint64_t kLongestHeader = 100'000'000; // the format's own limit
constexpr std::size_t kLengthBytes = sizeof(std::uint64_t);

at::Tensor viewOf(const Json& entry, const MappedFile& mapping, std::string_view data) {
    const std::string typeName = entry.at("dtype");
    const auto* type = std::ranges::find(kTypes, typeName, &StoredType::first);
    if (type == kTypes.end()) fail("has type {}; F32, BF16 and F16 are supported", typeName);
    const auto shape = entry.at("shape").get<std::vector<std::int64_t>>();
    const auto [begin, end] = entry.at("data_offsets").get<std::array<std::uint64_t, 2>>();
    std::uint64_t bytes = c10::elementSize(type->second);
    for (const std::int64_t extent : shape)
        if (extent < 1 || __builtin_mul_overflow(bytes, extent, &bytes)) fail("has an impossible shape");
    if (begin > end || end - begin != bytes) fail("has a shape that does not match its size");
    if (end > data.size()) fail("lies beyond the end of the file, which is truncated");
    return mappedTensor(mapping, data.substr(begin, bytes), type->second).view(shape);
}

} // namespace

NamedTensors readSafetensors(const fs::path& file) {
    const MappedFile mapping(file);
    const std::string_view bytes = mapping.text();
    std::uint64_t headerBytes = kLongestHeader + 1;
    if (bytes.size() >= kLengthBytes) std::memcpy(&headerBytes, bytes.data(), kLengthBytes);
    if (headerBytes > kLongestHeader || headerBytes > bytes.size() - kLengthBytes)
        fail("{}: not a safetensors file; it may be truncated, or a Git LFS pointer", file.string());
    const Json header = Json::parse(bytes.substr(kLengthBytes, headerBytes), nullptr, /*allow_exceptions=*/false);
    if (!header.is_object()) fail("{}: its list of tensors is damaged", file.string());

    NamedTensors tensors;
    for (const auto& [name, entry] : header.items()) {
        try {
            if (name != "__metadata__" && !isStoredConstant(name))
                tensors[name] = viewOf(entry, mapping, bytes.substr(kLengthBytes + headerBytes));
        } catch (const Json::exception& error) {
            fail("{}: tensor {}: {}", file.string(), name, causeOf(error));
        } catch (const Error& error) {
            fail("{}: tensor {} {}", file.string(), name, error.what());
        }
    }
    return tensors;
}

NamedTensors readWeights(const fs::path& folder) {
    NamedTensors tensors;
    for (const fs::path& file : weightFilesOf(folder)) {
        if (file.extension() == ".json") continue;
        NamedTensors more = file.extension() == ".bin" ? readTorchFile(file) : readSafetensors(file);
        tensors.merge(more);
        if (!more.empty()) fail("{}: tensor {} is in another shard too", file.string(), more.begin()->first);
    }
    return tensors;
}

void writeSafetensors(const fs::path& file, const NamedTensors& tensors, at::ScalarType dtype, const Job& job) {
    Json entries{{"__metadata__", {{"format", "pt"}}}};
    std::uint64_t offset = 0;
    for (const auto& [name, tensor] : tensors) {
        const std::uint64_t end = offset + (tensor.numel() * c10::elementSize(dtype));
        entries[name] = {{"dtype", std::ranges::find(kTypes, dtype, &StoredType::second)->first},
                         {"shape", tensor.sizes().vec()},
                         {"data_offsets", {offset, end}}};
        offset = end;
    }
    std::string header = entries.dump();
    header.resize((header.size() + kLengthBytes - 1) / kLengthBytes * kLengthBytes, ' ');
    const auto length = std::bit_cast<std::array<char, kLengthBytes>>(std::uint64_t{header.size()});

    const File output = File::create(file);
    output.write({length.data(), length.size()});
    output.write(header);
    for (std::int64_t done = 0; const auto& [name, tensor] : tensors) {
        const at::Tensor stored = fetched(tensor).to(at::kCPU, dtype).contiguous();
        output.write({static_cast<const char*>(stored.const_data_ptr()), stored.nbytes()});
        releasePages(tensor);
        job.report("Writing weights", done += static_cast<std::int64_t>(stored.nbytes()),
                   static_cast<std::int64_t>(offset));
    }
}

at::ScalarType losslessTypeOf(const NamedTensors& tensors) {
    for (const at::ScalarType narrow : {at::kBFloat16, at::kHalf})
        if (std::ranges::all_of(tensors, [&](const auto& entry) { return entry.second.scalar_type() == narrow; }))
            return narrow;
    return at::kFloat;
}

} // namespace tilewright
