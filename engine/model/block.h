#pragma once

#include "engine/model/config.h"
#include "engine/model/query_key_norm.h"
#include "engine/ops/attention.h"

namespace tilewright {

namespace ops {
struct CacheStep;
}

/// What checkpoints call a block's layers.
struct BlockNames {
    std::string_view attentionNorm, attention, attentionOutput, mlpNorm, gate, up, down;
};

/// One block's share of a KeyValuePool.
struct KeyValueCache {
    at::Tensor slots;
    const ops::CacheStep* step = nullptr;
};

/// What one call of a block needs beside its input. Undefined tensors are absent.
struct BlockContext {
    const ops::Segments* segments = nullptr;
    ops::Rotation rotation;
    at::Tensor dropPath;            ///< [2, rows]: what each row of the two branches is multiplied by
    ops::Dropout dropout;           ///< for adapters that train
    at::Tensor neededRows;          ///< the output has only these rows, and the work after attention is theirs alone
    KeyValueCache* cache = nullptr; ///< the rows go on from what it holds, and are added to it
};

/// What backward needs of forward.
struct BlockTape {
    at::Tensor input;
    ops::Normed attentionInput;
    QueryKeyNorm::Tape queryKeyNorm;
    at::Tensor fused;
    ops::Attended attended;
    at::Tensor attentionBranch;
    at::Tensor middle;
    ops::Normed mlpInput;
    at::Tensor hidden;
    at::Tensor activated;
    at::Tensor mlpBranch;
};

/// A pre-norm transformer block. The encoder's and the decoders' differ only in their config.
class Block {
public:
    Block(const Scope& scope, const BlockConfig& config, const BlockNames& names);

    [[nodiscard]] at::Tensor forward(const at::Tensor& input, const BlockContext& context, BlockTape& tape) const;
    /// Overwrites `gradient` and the tape's tensors.
    [[nodiscard]] at::Tensor backward(at::Tensor gradient, const BlockContext& context, const BlockTape& tape) const;

private:
    /// A branch's last projection, with the layer scale and the residual sum that follow it.
    struct Exit {
        Linear projection;
        const Parameter* scale;

        [[nodiscard]] ops::ScaledBranch branchOf(const at::Tensor& input, const at::Tensor& dropPath,
                                                 const ops::Dropout& dropout, at::Tensor& kept) const;
        [[nodiscard]] at::Tensor forward(const at::Tensor& residual, const at::Tensor& input,
                                         const at::Tensor& dropPath, const ops::Dropout& dropout,
                                         at::Tensor& kept) const;
        [[nodiscard]] at::Tensor backward(const at::Tensor& gradient, const at::Tensor& input,
                                          const at::Tensor& dropPath, const ops::Dropout& dropout,
                                          const at::Tensor& kept) const;
    };

    [[nodiscard]] ops::Attended attend(const at::Tensor& fused, const BlockContext& context) const;

    ops::Heads m_heads;
    bool m_gated;
    Activation m_activation;
    Norm m_attentionNorm;
    Linear m_queryKeyValue;
    QueryKeyNorm m_queryKeyNorm;
    Exit m_attentionExit;
    Norm m_mlpNorm;
    Linear m_expand;
    Exit m_mlpExit;
};

} // namespace tilewright
