#include "engine/model/files/stand_in.h"

#include <ATen/ops/from_blob.h>

namespace tilewright {
namespace {

void dropFetcher(void* fetcher) {
    std::default_delete<ValueFetcher>()(static_cast<ValueFetcher*>(fetcher));
}

} // namespace

at::Tensor standIn(std::int64_t size, ValueFetcher fetch) {
    const std::array shape{size};
    return at::for_blob(nullptr, shape)
        .context(std::make_unique<ValueFetcher>(std::move(fetch)).release(), dropFetcher)
        .options(at::TensorOptions(at::kMeta).dtype(at::kFloat))
        .target_device(at::Device(at::kMeta))
        .make_tensor();
}

at::Tensor fetched(const at::Tensor& tensor) {
    const auto* fetch = tensor.storage().data_ptr().cast_context<ValueFetcher>(dropFetcher);
    return fetch != nullptr ? (*fetch)(tensor.storage_offset(), tensor.numel()).view(tensor.sizes()) : tensor;
}

} // namespace tilewright
