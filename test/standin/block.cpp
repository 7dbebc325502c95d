// Blocks run one after another, with a fibre for each thread that waits. A warp runs as far as it can before
// the next one starts, and a lane likewise, which is the schedule that a missing barrier survives least. The
// order changes from block to block: forwards, backwards, shuffled.
#include "block.h"

#include "fibre.h"

#include <sanitizer/asan_interface.h>

#include <algorithm>
#include <cmath>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace standin {
namespace {

constexpr int lanes = 32, nan_byte = 0xff, shared_guard = 16 << 10;

struct Copy {
    void *to;
    const void *from;
    int bytes, group;
};

struct Thread {
    Fibre *fibre; // null until it starts
    Collective kind;
    unsigned mask;
    int source_lane, copy_groups, products;
    int64_t value, result;
};

// Sets of lanes. One that is alive, but neither ready nor waiting, is at the block's barrier.
struct Warp {
    unsigned alive, ready, waiting;
};

enum Order { forwards, backwards, shuffled, order_count };

struct {
    const Grid *grid;
    const void *parameter;
    Order order;
    unsigned ready_warps;
    int warp_count, alive, arrived, votes, barrier_line;
    Votes outcome;
    Warp warps[most_threads / lanes];
    Thread threads[most_threads];
} block;

std::vector<Copy> copies[most_threads];
alignas(16) char shared[shared_guard + most_shared_bytes + shared_guard];

Fibre launcher, *running, *idle[most_threads];
int idle_count;

unsigned next_random() {
    static uint64_t state;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return unsigned(state >> 33);
}

int lowest(unsigned set) { return __builtin_ctz(set); }

int pick(unsigned set) {
    if (block.order == forwards)
        return lowest(set);
    if (block.order == backwards)
        return lanes - 1 - __builtin_clz(set);
    const unsigned later = set & ~0U << next_random() % lanes;
    return lowest(later ? later : set);
}

// Makes a ready thread the current one. Null when all have exited.
Thread *next_thread() {
    unsigned w = threadIdx.x / lanes;
    if (!block.warps[w].ready) {
        block.ready_warps &= ~(1U << w);
        if (!block.ready_warps) {
            if (block.alive)
                fault("deadlock: %d threads wait at __syncthreads, and %d for lanes of their warp",
                      block.arrived, block.alive - block.arrived);
            return nullptr;
        }
        w = pick(block.ready_warps);
    }
    const int lane = pick(block.warps[w].ready);
    block.warps[w].ready &= ~(1U << lane);
    threadIdx.x = w * lanes + lane;
    return &block.threads[threadIdx.x];
}

void run_threads();

void resume(Thread *thread) {
    if (thread && !thread->fibre)
        thread->fibre = idle_count ? idle[--idle_count] : make_fibre(run_threads);
    Fibre *from = running;
    running = thread ? thread->fibre : &launcher;
    if (running != from)
        switch_fibre(from, running);
}

void ready_all() {
    for (int w = 0; w < block.warp_count; w++)
        if ((block.warps[w].ready = block.warps[w].alive))
            block.ready_warps |= 1U << w;
    threadIdx.x = pick(block.ready_warps) * lanes;
}

void open_barrier_if_full() {
    if (!block.arrived || block.arrived < block.alive)
        return;
    block.outcome = {block.votes, block.arrived};
    block.arrived = block.votes = 0;
    ready_all();
}

int64_t combine(Collective kind, int64_t x, int64_t y) {
    switch (kind) {
    case Collective::add:
        return x + y;
    case Collective::min:
        return std::min(x, y);
    case Collective::max:
        return std::max(x, y);
    case Collective::bit_and:
        return x & y;
    case Collective::bit_xor:
        return x ^ y;
    default:
        return x | y;
    }
}

void compute_results(Collective kind, Thread *warp, unsigned members) {
    if (kind == Collective::shuffle) {
        for (unsigned rest = members; rest; rest &= rest - 1) {
            Thread &t = warp[lowest(rest)];
            t.result = members >> t.source_lane & 1 ? warp[t.source_lane].value : -1; // undefined, so NaN
        }
    } else if (kind == Collective::match) {
        for (unsigned rest = members; rest; rest &= rest - 1) {
            Thread &t = warp[lowest(rest)];
            t.result = 0;
            for (unsigned others = members; others; others &= others - 1)
                t.result |= int64_t(warp[lowest(others)].value == t.value) << lowest(others);
        }
    } else if (kind != Collective::sync) {
        int64_t total = warp[lowest(members)].value;
        for (unsigned rest = members & (members - 1); rest; rest &= rest - 1)
            total = combine(kind, total, warp[lowest(rest)].value);
        for (unsigned rest = members; rest; rest &= rest - 1)
            warp[lowest(rest)].result = total;
    }
}

// Completes the collective that `thread` waits in, if all its lanes are there.
void complete_if_full(unsigned thread) {
    Warp &warp = block.warps[thread / lanes];
    const Thread &t = block.threads[thread];
    const unsigned members = t.mask & warp.alive;
    if (members & ~warp.waiting)
        return;
    Thread *first = &block.threads[thread - thread % lanes];
    for (unsigned rest = members; rest; rest &= rest - 1)
        if (first[lowest(rest)].mask != t.mask || first[lowest(rest)].kind != t.kind)
            return;
    compute_results(t.kind, first, members);
    warp.waiting &= ~members;
    warp.ready |= members;
}

void exit_thread() {
    const unsigned thread = threadIdx.x;
    Warp &warp = block.warps[thread / lanes];
    copies[thread].clear();
    warp.alive &= ~(1U << thread % lanes);
    block.alive--;
    for (unsigned rest = warp.waiting; rest; rest &= (rest - 1) & warp.waiting)
        complete_if_full(thread - thread % lanes + lowest(rest));
    open_barrier_if_full();
}

// A thread that has not started takes over the fibre of one that exits, so kernels that never wait never
// switch.
void run_threads() {
    for (;;) {
        block.grid->trampoline(block.grid->kernel, block.parameter);
        exit_thread();
        Thread *next = next_thread();
        if (next && !next->fibre) {
            next->fibre = running;
        } else {
            idle[idle_count++] = running;
            resume(next);
        }
    }
}

void run_block() {
    const int threads = int(blockDim.x);
    block.alive = threads;
    block.warp_count = (threads + lanes - 1) / lanes;
    for (int w = 0; w < block.warp_count; w++)
        block.warps[w] = {~0U >> std::max(0, (w + 1) * lanes - threads), 0, 0};
    for (int t = 0; t < threads; t++) {
        block.threads[t].fibre = nullptr;
        block.threads[t].copy_groups = block.threads[t].products = 0;
    }
    memset(shared_base(), nan_byte, block.grid->shared_bytes);
    ready_all();
    running = &launcher;
    resume(next_thread());
}

} // namespace

void fault(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("stand-in: ", stderr);
    vfprintf(stderr, format, arguments);
    va_end(arguments);
    if (block.grid)
        fprintf(stderr, " (thread %u of block %u)", threadIdx.x, blockIdx.x);
    fputc('\n', stderr);
    __sanitizer_print_stack_trace();
    abort();
}

void run_grid(const Grid &grid, const void *parameter) {
    static bool poisoned;
    if (!poisoned)
        __asan_poison_memory_region(shared, sizeof shared);
    poisoned = true;
    __asan_unpoison_memory_region(shared_base(), grid.shared_bytes);
    block.grid = &grid;
    block.parameter = parameter;
    blockDim = {grid.threads, 1, 1};
    gridDim = {grid.blocks, 1, 1};
    const unsigned first_order = next_random() % order_count;
    const bool last_block_first = next_random() % 2;
    for (unsigned b = 0; b < grid.blocks; b++) {
        blockIdx.x = last_block_first ? grid.blocks - 1 - b : b;
        block.order = Order((first_order + b) % order_count);
        run_block();
    }
    block.grid = nullptr;
    __asan_poison_memory_region(shared_base(), grid.shared_bytes);
}

Votes block_barrier(bool vote, int line) {
    if (block.arrived++ && line != block.barrier_line)
        fault("divergent barrier: threads wait at __syncthreads in lines %d and %d", block.barrier_line, line);
    block.barrier_line = line;
    block.votes += vote;
    open_barrier_if_full();
    resume(next_thread());
    return block.outcome;
}

int64_t warp_collective(Collective kind, unsigned mask, int64_t value, int source_lane) {
    const unsigned thread = threadIdx.x, lane = thread % lanes;
    if (!(mask >> lane & 1))
        fault("the mask %08x leaves out the calling lane", mask);
    Thread &t = block.threads[thread];
    t.kind = kind;
    t.mask = mask;
    t.value = kind == Collective::ballot ? int64_t(value != 0) << lane : value;
    t.source_lane = source_lane;
    block.warps[thread / lanes].waiting |= 1U << lane;
    complete_if_full(thread);
    resume(next_thread());
    return t.result;
}

// One wait serves all the operands. Calls take two sets of them in turn, since a lane may start its next
// product while others still read this one.
void warp_product(double (&c)[2], double a, double b) {
    static double of_a[2][most_threads], of_b[2][most_threads];
    const unsigned thread = threadIdx.x, first = thread / lanes * lanes, i = thread % lanes / 4, j = thread % 4;
    const unsigned set = block.threads[thread].products++ % 2;
    if (block.warps[thread / lanes].alive != ~0U)
        fault("multiply_blocks needs a whole warp");
    of_a[set][thread] = a;
    of_b[set][thread] = b;
    warp_collective(Collective::sync, ~0U, 0);
    for (unsigned l = 0; l < 4; l++)
        for (unsigned pair = 0; pair < 2; pair++)
            c[pair] =
                std::fma(of_a[set][first + 4 * i + l], of_b[set][first + 4 * (2 * j + pair) + l], c[pair]);
}

void *shared_base() { return shared + shared_guard; }

void start_copy(void *to, const void *from, int bytes) {
    const uintptr_t offset = uintptr_t(to) - uintptr_t(shared_base());
    if (offset >= block.grid->shared_bytes || offset + bytes > block.grid->shared_bytes)
        fault("copy_async writes outside shared memory");
    if ((uintptr_t(to) | uintptr_t(from)) % bytes)
        fault("copy_async from %p to %p is not aligned to %d bytes", from, to, bytes);
    memset(to, nan_byte, bytes); // from now until the wait, neither the old value nor the new can be relied on
    copies[threadIdx.x].push_back({to, from, bytes, block.threads[threadIdx.x].copy_groups});
}

void commit_copies() { block.threads[threadIdx.x].copy_groups++; }

void finish_copies(int pending_groups) {
    std::vector<Copy> &mine = copies[threadIdx.x];
    const int finished = block.threads[threadIdx.x].copy_groups - pending_groups;
    auto copy = mine.begin();
    for (; copy != mine.end() && copy->group < finished; ++copy)
        memcpy(copy->to, copy->from, copy->bytes);
    mine.erase(mine.begin(), copy);
}

} // namespace standin
