#pragma once

#include "engine/model/files/safetensors.h"
#include "engine/model/parts.h"
#include "engine/ops/device.h"
#include "engine/ops/fp8.h"
#include "engine/ops/fused.h"
#include "engine/text/token_sequence.h"

#include <deque>

namespace tilewright {

class Adapter;
class Sharding;
struct ParameterSlot;

/// A tensor as checkpoints name and shape it.
struct StoredTensor {
    std::string name;
    std::vector<std::int64_t> shape;
};

/// The first product after an update casts the matrix, and later ones use that cast if it is kept.
struct Fp8Matrix {
    bool isKept = false;
    ops::Fp8 cast;
};

/// A tensor as the model computes with it: one or more stored tensors end to end, then perhaps zeros.
struct Parameter {
    Part part;
    std::vector<std::int64_t> shape;
    std::vector<StoredTensor> stored;
    bool isTokenTable = false;
    bool isProjection = false; ///< a block's matrix, which may have adapters and a 4-bit base
    int block = -1;            ///< of its part's stack, if it is in one
    at::Tensor value;          ///< undefined where `packed` stands for it
    ops::Nf4 packed;
    std::shared_ptr<Adapter> adapter;
    at::Tensor gradient;    ///< float32 sums; undefined while frozen
    at::Tensor trainedRows; ///< int64; defined in a frozen token table of which some rows train
    at::Tensor rowValues;   ///< what the optimiser makes of those
    at::Tensor rowGradient; ///< float32 sums for those
    std::int64_t flatOffset = 0;
    mutable std::optional<Fp8Matrix> fp8; ///< present if its products are in FP8

    [[nodiscard]] bool trains() const { return gradient.defined(); }
};

/// All that trains, or one rank's shard of it, end to end and part by part. In float32, `values` is `masters` itself.
struct FlatParameters {
    at::Tensor values;
    at::Tensor masters;
    at::Tensor gradients;
    PerPart<std::int64_t> partSizes; ///< multiples of kernels::kFlatRow, in the order of kParts
};

/// A model's parameters. Layers declare theirs, which costs no memory; load() then gives them values.
class ParameterStore {
public:
    ParameterStore();
    ~ParameterStore();
    ParameterStore(const ParameterStore&) = delete;
    ParameterStore& operator=(const ParameterStore&) = delete;

    const Parameter* declare(Part part, std::vector<std::int64_t> shape, std::vector<StoredTensor> stored);
    const Parameter* declare(Part part, const std::string& name, const std::vector<std::int64_t>& shape);
    const Parameter* declareProjection(Part part, std::vector<std::int64_t> shape, std::vector<StoredTensor> stored);
    /// An embedding or a head.
    const Parameter* declareTokenTable(const std::string& name, std::int64_t tokens, std::int64_t width);
    /// Those declared from the `first` on are this block's.
    void assignToBlock(std::size_t first, int block);

    [[nodiscard]] const std::deque<Parameter>& declared() const { return m_parameters; }
    [[nodiscard]] std::vector<StoredTensor> storedTensors() const;
    /// Without adapters.
    [[nodiscard]] std::int64_t count(TrainedParts parts, std::int64_t tokenRows = 0) const;

    /// Throws Error naming `origin` and the first missing, misshapen or unused tensor.
    void verify(const NamedTensors& weights, const std::filesystem::path& origin) const;
    /// Masters come from `weights` at their full precision. Frozen parts get neither master nor gradient.
    /// With `trained.tokenRows`, the rows of `tokens` in each token table train. Adapters among `weights` (see
    /// adapter_tensors.h) are merged, unless they train or their base is frozen in 4 bits.
    void load(const NamedTensors& weights, const Device& device, TrainedParts trained, std::span<const TokenId> tokens,
              std::shared_ptr<Sharding> sharding = {});
    /// Copies trained rows and adapters from the flat values to where layers read them, which no optimiser reaches.
    void refreshCopies() const;

    [[nodiscard]] const FlatParameters& flat() const { return m_flat; }
    /// Null on a single rank.
    [[nodiscard]] Sharding* sharding() const { return m_sharding.get(); }
    /// Views, by stored name, of any buffer that is laid out as flat()'s are. A trained row has a rowName().
    /// With several ranks they are stand-ins: see files/stand_in.h.
    [[nodiscard]] NamedTensors namedViews(const at::Tensor& flatBuffer) const;
    /// What a checkpoint holds: the masters, with the annotations that go with them.
    [[nodiscard]] NamedTensors trainedTensors() const;

private:
    [[nodiscard]] std::vector<ParameterSlot> slotsFor(const NamedTensors& weights, TrainedParts trained);

    std::deque<Parameter> m_parameters;
    std::vector<ParameterSlot> m_slots;
    std::shared_ptr<Sharding> m_sharding;
    FlatParameters m_flat;
    std::vector<std::int64_t> m_tokens;
};

} // namespace tilewright
