#include "engine/model/parameters.h"

#include "engine/base/error.h"
#include "engine/model/adapter.h"
#include "engine/model/adapter_tensors.h"
#include "engine/model/sharding.h"

#include <ATen/ops/zeros.h>
#include <c10/util/accumulate.h>
#include <fmt/ranges.h>

namespace tilewright {
namespace {

FlatParameters placeWhole(std::span<const ParameterSlot> slots, const NamedTensors& weights, const Device& device) {
    FlatParameters flat;
    std::int64_t flatSize = 0;
    for (const Part part : kParts) {
        std::int64_t size = 0;
        for (const ParameterSlot& slot : slots) {
            if (slot.parameter->part != part) continue;
            slot.parameter->flatOffset = flatSize + size;
            size += slot.flatSize();
        }
        flatSize += flat.partSizes[part] = roundedUp(size, kernels::kFlatRow);
    }
    flat.masters = at::zeros({flatSize}, device.floats());
    flat.gradients = at::zeros({flatSize}, device.floats());
    for (const ParameterSlot& slot : slots) {
        if (!slot.trainsWhole) slot.loadFrozen(weights, device);
        slot.fillMasters(flat.masters, 0, weights);
    }
    flat.values = flat.masters.to(device.dtype);
    for (const ParameterSlot& slot : slots) slot.attach(flat.values, flat.gradients, 0);
    return flat;
}

} // namespace

ParameterStore::ParameterStore() = default;
ParameterStore::~ParameterStore() = default;

const Parameter* ParameterStore::declare(Part part, std::vector<std::int64_t> shape, std::vector<StoredTensor> stored) {
    return &m_parameters.emplace_back(Parameter{part, std::move(shape), std::move(stored)});
}

const Parameter* ParameterStore::declare(Part part, const std::string& name, const std::vector<std::int64_t>& shape) {
    return declare(part, shape, {{name, shape}});
}

const Parameter* ParameterStore::declareProjection(Part part, std::vector<std::int64_t> shape,
                                                   std::vector<StoredTensor> stored) {
    return &m_parameters.emplace_back(
        Parameter{part, std::move(shape), std::move(stored), false, part != Part::Projector});
}

const Parameter* ParameterStore::declareTokenTable(const std::string& name, std::int64_t tokens, std::int64_t width) {
    // Padded with rows of zeros: products with an odd size such as 151,674 miss the tensor cores' fast path.
    const std::int64_t padded = roundedUp(tokens, 64);
    return &m_parameters.emplace_back(Parameter{Part::Decoder, {padded, width}, {{name, {tokens, width}}}, true});
}

void ParameterStore::assignToBlock(std::size_t first, int block) {
    for (std::size_t index = first; index < m_parameters.size(); ++index) m_parameters[index].block = block;
}

std::vector<StoredTensor> ParameterStore::storedTensors() const {
    std::vector<StoredTensor> all;
    for (const Parameter& parameter : m_parameters) std::ranges::copy(parameter.stored, std::back_inserter(all));
    return all;
}

std::int64_t ParameterStore::count(TrainedParts parts, std::int64_t tokenRows) const {
    std::int64_t total = 0;
    for (const Parameter& parameter : m_parameters) {
        if (parameter.isTokenTable && parts.tokenRows) total += tokenRows * parameter.shape[1];
        for (const StoredTensor& stored : parameter.stored)
            if (parts.contains(parameter.part)) total += c10::multiply_integers(stored.shape);
    }
    return total;
}

void ParameterStore::verify(const NamedTensors& weights, const std::filesystem::path& origin) const {
    NamedTensors unused = weights;
    for (const StoredTensor& stored : storedTensors()) {
        const auto found = unused.extract(stored.name);
        if (!found) fail("{}: the weights lack tensor {}", origin.string(), stored.name);
        if (found.mapped().sizes() != stored.shape)
            fail("{}: tensor {} has shape {}, but the config implies {}", origin.string(), stored.name,
                 found.mapped().sizes().vec(), stored.shape);
    }
    for (const Parameter& parameter : m_parameters)
        for (const StoredTensor& stored : parameter.stored)
            if (parameter.isProjection) takeAnnotations(unused, stored.name, stored.shape, origin);
    if (!unused.empty())
        fail("{}: the config has no use for tensor {} ({} in all)", origin.string(), unused.begin()->first,
             unused.size());
}

std::vector<ParameterSlot> ParameterStore::slotsFor(const NamedTensors& weights, TrainedParts trained) {
    std::vector<ParameterSlot> slots;
    const auto add = [&](Parameter& parameter, bool trains) {
        std::vector<std::int64_t> shape{0};
        if (trained.tokenRows && parameter.isTokenTable) shape = {std::ssize(m_tokens), parameter.shape[1]};
        slots.push_back({&parameter, trains ? parameter.shape : shape, trains});
    };
    for (Parameter& parameter : m_parameters) {
        parameter = {parameter.part,         parameter.shape,        parameter.stored,
                     parameter.isTokenTable, parameter.isProjection, parameter.block};
        const bool trains = trained.contains(parameter.part);
        add(parameter, trains);
        const bool staysApart = trained.adapts(parameter.part) || isAnnotated(parameter, weights, kFourBit);
        if (trains || !staysApart || !isAnnotated(parameter, weights, kLoraA)) continue;
        parameter.adapter = std::make_shared<Adapter>(parameter, weights, slots.size());
        for (Parameter* factor : parameter.adapter->factors()) {
            factor->block = parameter.block;
            add(*factor, trained.adapts(parameter.part));
        }
    }
    return slots;
}

void ParameterStore::load(const NamedTensors& weights, const Device& device, TrainedParts trained,
                          std::span<const TokenId> tokens, std::shared_ptr<Sharding> sharding) {
    m_flat = {};
    m_sharding = std::move(sharding);
    m_tokens.assign(tokens.begin(), tokens.end());
    m_slots = slotsFor(weights, trained);
    for (const ParameterSlot& slot : m_slots)
        if (!slot.trainsWhole && slot.flatSize() > 0) slot.parameter->trainedRows = device.upload(m_tokens);
    m_flat = m_sharding ? m_sharding->place(m_slots, weights, device) : placeWhole(m_slots, weights, device);
    refreshCopies();
}

void ParameterStore::refreshCopies() const {
    for (const Parameter& parameter : m_parameters) {
        if (parameter.adapter) parameter.adapter->refresh();
        if (parameter.fp8 && parameter.trains()) parameter.fp8->cast = {};
        if (parameter.trainedRows.defined()) parameter.value.index_copy_(0, parameter.trainedRows, parameter.rowValues);
    }
}

NamedTensors ParameterStore::namedViews(const at::Tensor& flatBuffer) const {
    const at::Tensor whole = m_sharding ? m_sharding->wholeOf(flatBuffer) : flatBuffer;
    NamedTensors views;
    for (const ParameterSlot& slot : m_slots) views.merge(slot.namedViews(whole, m_tokens));
    return views;
}

NamedTensors ParameterStore::trainedTensors() const {
    NamedTensors tensors = namedViews(m_flat.masters);
    for (const Parameter& parameter : m_parameters) {
        if (parameter.adapter && parameter.adapter->trains()) parameter.adapter->complete(tensors);
        if (!parameter.packed.codes.defined()) continue;
        for (const StoredTensor& stored : parameter.stored) tensors[stored.name + kFourBit] = at::zeros({1});
    }
    return tensors;
}

} // namespace tilewright
