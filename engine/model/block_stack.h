#pragma once

#include "engine/model/block.h"

namespace tilewright {

/// What backward needs of a stack's forward pass.
struct StackTape {
    int recomputedBlocks = 0; ///< set by the caller: this many keep only their input, and run again in backward
    ops::Dropout dropout;     ///< set by the caller
    std::vector<BlockContext> contexts;
    std::vector<BlockTape> blocks;
};

/// Blocks one after another.
class BlockStack {
public:
    BlockStack(const Scope& scope, int layers, const BlockConfig& config, const BlockNames& names);

    [[nodiscard]] int size() const { return static_cast<int>(m_blocks.size()); }
    /// One context per block. Without a tape nothing is kept.
    [[nodiscard]] at::Tensor forward(at::Tensor rows, std::vector<BlockContext> contexts, StackTape* tape) const;
    [[nodiscard]] at::Tensor backward(at::Tensor gradient, StackTape tape) const;

private:
    const ParameterStore* m_store;
    Part m_part;
    std::vector<Block> m_blocks;
};

} // namespace tilewright
