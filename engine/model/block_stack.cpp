#include "engine/model/block_stack.h"

#include "engine/model/sharding.h"

namespace tilewright {
namespace {

void runBlocks(const ParameterStore& store, Part part, int blocks, Pass pass, const std::function<void(int)>& work) {
    if (Sharding* sharding = store.sharding()) return sharding->runBlocks(part, pass, work);
    for (int turn = 0; turn < blocks; ++turn) work(pass == Pass::Forward ? turn : blocks - 1 - turn);
}

} // namespace

BlockStack::BlockStack(const Scope& scope, int layers, const BlockConfig& config, const BlockNames& names)
    : m_store(scope.store), m_part(scope.part) {
    m_blocks.reserve(layers);
    for (int layer = 0; layer < layers; ++layer) {
        const std::size_t first = m_store->declared().size();
        m_blocks.emplace_back(scope / std::to_string(layer), config, names);
        scope.store->assignToBlock(first, layer);
    }
}

at::Tensor BlockStack::forward(at::Tensor rows, std::vector<BlockContext> contexts, StackTape* tape) const {
    runBlocks(*m_store, m_part, size(), Pass::Forward, [&](int layer) {
        BlockTape kept;
        if (tape != nullptr) contexts[layer].dropout = tape->dropout;
        rows = m_blocks[layer].forward(rows, contexts[layer], kept);
        // The first blocks are the ones to recompute: their turn comes when the others' tapes are freed.
        if (tape != nullptr)
            tape->blocks.push_back(layer < tape->recomputedBlocks ? BlockTape{.input = kept.input} : std::move(kept));
    });
    if (tape != nullptr) tape->contexts = std::move(contexts);
    return rows;
}

at::Tensor BlockStack::backward(at::Tensor gradient, StackTape tape) const {
    runBlocks(*m_store, m_part, size(), Pass::Backward, [&](int layer) {
        BlockTape kept = std::move(tape.blocks[layer]);
        if (layer < tape.recomputedBlocks)
            std::ignore = m_blocks[layer].forward(at::Tensor(kept.input), tape.contexts[layer], kept);
        gradient = m_blocks[layer].backward(std::move(gradient), tape.contexts[layer], kept);
    });
    return gradient;
}

} // namespace tilewright
