#include "tests/ops/host_block.h"

#include "engine/ops/kernels/launch.h"

#include <ucontext.h>

#include <algorithm>
#include <array>
#include <span>
#include <stdexcept>

namespace tilewright::test {
namespace {

using namespace kernels;

enum class State : std::uint8_t { Ready, Exchanging, Waiting, Done };

struct Thread {
    ucontext_t context;
    State state;
    float offered;
    float received;
    int mask;
    std::array<char, 16384> stack;
};

struct Running {
    std::array<Thread, kMostThreads> threads;
    int count;
    int current;
    ucontext_t scheduler;
    const std::function<void()>* work;
    std::array<float, kMostThreads / kWarp> ofWarp;
    alignas(16) std::array<std::uint8_t, 2 * std::size_t{kMostScratchBytes}> scratch;
};

Running& running() {
    static Running block;
    return block;
}

void yield(State state) {
    Thread& own = running().threads.at(running().current);
    own.state = state;
    swapcontext(&own.context, &running().scheduler);
}

void start() {
    (*running().work)();
    yield(State::Done);
}

State commonState(std::span<const Thread> threads) {
    if (std::ranges::count(threads, threads[0].state, &Thread::state) != std::ssize(threads))
        throw std::logic_error("the threads of a block part at a barrier or an exchange");
    return threads[0].state;
}

void runToBarrier(int warp) {
    Running& block = running();
    const std::span lanes = std::span(block.threads).subspan(warp * kWarp, kWarp);
    while (true) {
        for (block.current = warp * kWarp; block.current < (warp + 1) * kWarp; ++block.current)
            swapcontext(&block.scheduler, &block.threads.at(block.current).context);
        if (commonState(lanes) != State::Exchanging) return;
        for (int lane = 0; lane < kWarp; ++lane) lanes[lane].received = lanes[lane ^ lanes[lane].mask].offered;
    }
}

} // namespace

int HostBlock::thread() {
    return running().current;
}

int HostBlock::threads() {
    return running().count;
}

void HostBlock::wait() {
    yield(State::Waiting);
}

float HostBlock::exchange(float value, int mask) {
    Thread& own = running().threads.at(thread());
    own.offered = value;
    own.mask = mask;
    yield(State::Exchanging);
    return own.received;
}

float* HostBlock::oneForEachWarp() {
    return running().ofWarp.data();
}

void* HostBlock::scratch() {
    return running().scratch.data();
}

void HostBlock::run(int threadCount, int scratchBytes, bool lastWarpFirst, const std::function<void()>& work) {
    constexpr std::uint8_t kPoison = 0xFF;
    Running& block = running();
    block.count = threadCount;
    block.work = &work;
    block.scratch.fill(kPoison);
    const std::span threads = std::span(block.threads).first(threadCount);
    for (Thread& each : threads) {
        getcontext(&each.context);
        each.context.uc_stack = {.ss_sp = each.stack.data(), .ss_size = each.stack.size()};
        makecontext(&each.context, start, 0);
    }
    const int warps = threadCount / kWarp;
    do {
        for (int turn = 0; turn < warps; ++turn) runToBarrier(lastWarpFirst ? warps - 1 - turn : turn);
    } while (commonState(threads) != State::Done);
    // Every byte of the rest equals the one before it, and the first is untouched.
    const std::span rest = std::span(block.scratch).subspan(scratchBytes);
    if (rest[0] != kPoison || std::memcmp(rest.data(), rest.data() + 1, rest.size() - 1) != 0)
        throw std::logic_error("a kernel wrote beyond its scratch memory");
}

} // namespace tilewright::test

/// The linker takes this in place of the library's, so every kernel runs as it does on a GPU.
void tilewright::kernels::runOnCpu(const AnyKernel& kernel, Grid grid) {
    for (std::int64_t row = 0; row < grid.rows; ++row)
        test::HostBlock::run(threadsFor(grid.width), grid.scratchBytes, row % 2 == 1, [&] {
            std::visit([row](const auto& typed) { typed(BlockLanes<test::HostBlock>{}, row); }, kernel);
        });
}
