#include "engine/model/parameter_slot.h"

#include "engine/model/adapter_tensors.h"
#include "engine/model/token_rows.h"
#include "engine/ops/kernels/nf4.h"

#include <ATen/ops/empty.h>
#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>

#include <algorithm>

namespace tilewright {
namespace {

at::Tensor shapedView(const at::Tensor& flat, std::int64_t offset, const std::vector<std::int64_t>& shape) {
    return flat.narrow(0, offset, c10::multiply_integers(shape)).view(shape);
}

void fill(const Parameter& parameter, std::int64_t offset, const at::Tensor& window, std::int64_t first,
          const NamedTensors& weights) {
    for (const auto& [name, shape] : parameter.stored) {
        const std::int64_t count = c10::multiply_integers(shape);
        if (offset < first + window.numel() && offset + count > first)
            copyIntoWindow(window, first, parameter.adapter ? weights.at(name) : mergedWeight(weights, name), offset);
        offset += count;
    }
}

} // namespace

bool isAnnotated(const Parameter& parameter, const NamedTensors& weights, const char* suffix) {
    return parameter.isProjection && std::ranges::any_of(parameter.stored, [&](const StoredTensor& stored) {
               return weights.contains(stored.name + suffix);
           });
}

void copyIntoWindow(const at::Tensor& window, std::int64_t first, const at::Tensor& values, std::int64_t offset) {
    const std::int64_t begin = std::max(first, offset);
    const std::int64_t count = std::min(first + window.numel(), offset + values.numel()) - begin;
    if (count > 0)
        copyStored(window.narrow(0, begin - first, count), values.flatten().narrow(0, begin - offset, count));
}

std::int64_t ParameterSlot::flatSize() const {
    return roundedUp(c10::multiply_integers(shape), kFlatAlignment);
}

void ParameterSlot::loadFrozen(const NamedTensors& weights, const Device& device) const {
    if (!isAnnotated(*parameter, weights, kFourBit)) {
        parameter->value = at::zeros(parameter->shape, device.options());
        return fill(*parameter, 0, parameter->value.view(-1), 0, weights);
    }
    const std::int64_t count = c10::multiply_integers(parameter->shape);
    parameter->packed = {at::empty({count / 2}, device.options().dtype(at::kByte)),
                         at::empty({count / kernels::kNf4Block}, device.floats())};
    for (std::int64_t done = 0; const StoredTensor& stored : parameter->stored) {
        const ops::Nf4 piece = ops::toNf4(weights.at(stored.name).to(device.place));
        parameter->packed.codes.narrow(0, done / 2, piece.codes.numel()).copy_(piece.codes);
        parameter->packed.scales.narrow(0, done / kernels::kNf4Block, piece.scales.numel()).copy_(piece.scales);
        releasePages(weights.at(stored.name));
        done += c10::multiply_integers(stored.shape);
    }
}

void ParameterSlot::fillMasters(const at::Tensor& window, std::int64_t first, const NamedTensors& weights) const {
    if (trainsWhole) fill(*parameter, parameter->flatOffset, window, first, weights);
    if (const at::Tensor& rows = parameter->trainedRows; rows.defined())
        copyIntoWindow(window, first, weights.at(parameter->stored[0].name).index_select(0, rows.cpu()),
                       parameter->flatOffset);
}

void ParameterSlot::attach(const at::Tensor& values, const at::Tensor& gradients, std::int64_t first) const {
    if (flatSize() == 0) return;
    (trainsWhole ? parameter->value : parameter->rowValues) = shapedView(values, parameter->flatOffset - first, shape);
    (trainsWhole ? parameter->gradient : parameter->rowGradient) =
        shapedView(gradients, parameter->flatOffset - first, shape);
}

NamedTensors ParameterSlot::namedViews(const at::Tensor& flatBuffer, std::span<const std::int64_t> tokens) const {
    NamedTensors views;
    if (trainsWhole) {
        for (std::int64_t offset = parameter->flatOffset; const StoredTensor& stored : parameter->stored) {
            views[stored.name] = shapedView(flatBuffer, offset, stored.shape);
            offset += c10::multiply_integers(stored.shape);
        }
    } else if (parameter->trainedRows.defined()) {
        const at::Tensor rows = shapedView(flatBuffer, parameter->flatOffset, shape);
        for (std::int64_t row = 0; const std::int64_t token : tokens)
            views[rowName(parameter->stored[0].name, token)] = rows[row++];
    }
    return views;
}

} // namespace tilewright
