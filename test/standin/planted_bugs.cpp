// The stand-in's own test: sound kernels must give the right results, and each planted bug must be caught.
// Every case runs in a child process, since most bugs are caught by ending it.
#include <batchlas/detail/approximate.cuh>
#include <device/intrinsics.cuh>

#include <cstdio>
#include <cstdlib>
#include <string>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using batchlas::detail::rough_reciprocal, batchlas::detail::rough_rsqrt;

constexpr unsigned all = ~0U;
constexpr int threads = 80, blocks = 6; // the last warp is half full, and each order comes twice

// Holds 0, 1, 2 and so on, one for each thread.
using Input = const float *;

void expect(bool condition) {
    if (!condition)
        standin::fault("wrong result");
}

int thread() { return int(threadIdx.x); }
int lane() { return thread() % warpSize; }

enum Fence { none, warp, block };

// Reads what the thread `Step` places on has written.
template <Fence Before, int Step> __global__ void pass_on(Input) {
    auto *slots = shared_memory<float>();
    slots[thread()] = float(thread());
    if (Before == warp)
        __syncwarp();
    if (Before == block)
        __syncthreads();
    if (const int other = thread() + Step; other >= 0 && other < threads)
        expect(slots[other] == float(other));
}

__global__ void overwrite_while_read(Input) {
    int *slot = shared_memory<int>();
    for (int round = 0; round < 2; round++) {
        if (!thread())
            *slot = round;
        __syncthreads();
        expect(*slot == round);
    }
}

__global__ void shuffles(Input) {
    const int t = thread();
    expect(__shfl_sync(all, t, 3) == t - lane() + 3);
    expect(__shfl_sync(all, t + 0.5, 9, 8) == t - t % 8 + 1.5);
    expect(__shfl_xor_sync(all, float(t), 5) == float(t ^ 5));
    expect(__shfl_up_sync(all, int64_t(t) << 40, 2) == int64_t(lane() < 2 ? t : t - 2) << 40);
    expect(__shfl_down_sync(all, t, 3, 16) == (t % 16 < 13 ? t + 3 : t));
    const unsigned half = t % 2 ? 0xaaaaaaaaU : 0x55555555U;
    expect(__shfl_xor_sync(half, t, 2) == (t ^ 2));
}

__global__ void votes(Input) {
    const int t = thread(), count = t < 64 ? 32 : 16;
    const unsigned present = all >> (32 - count);
    expect(__ballot_sync(all, t % 2) == (0xaaaaaaaaU & present));
    expect(__any_sync(all, t == 40) == (t / 32 == 1) && __all_sync(all, t != 40) == (t / 32 != 1));
    expect(__match_any_sync(all, t / 4) == 15U << (lane() & ~3));
    expect(__reduce_add_sync(all, lane()) == count * (count - 1) / 2);
    expect(__reduce_min_sync(all, -lane()) == 1 - count && __reduce_max_sync(all, 0U - lane()) == all);
    expect(__reduce_or_sync(all, 1U << lane()) == present);
    expect(__syncthreads_count(t < 7) == 7);
    expect(__syncthreads_or(t == 79) && !__syncthreads_and(t != 79));
}

__global__ void early_exits(Input) {
    if (thread() % 3)
        return;
    __syncwarp();
    expect(__syncthreads_count(1) == 27);
}

template <int Pending, int Read> __global__ void two_copies(Input input) {
    auto *slots = shared_memory<float>();
    if (thread())
        return;
    for (int i = 0; i < 2; i++) {
        copy_async<16>(slots + 4 * i, input + 4 * i);
        commit_copies();
    }
    wait_for_copies<Pending>();
    expect(slots[Read] == Read);
}

template <class R> __global__ void roughness(Input) {
    const R x = 3, least = sizeof(R) == 4 ? 0x1p-25 : 0x1p-24, most = sizeof(R) == 4 ? 0x1p-22 : 0x1p-20;
    const double error = fabs(double(rough_reciprocal(x)) * x - 1);
    expect(error > least && error < most && fabs(rough_rsqrt(x) * sqrt(3.0) - 1) < most);
}

__global__ void barrier_in_each_branch(Input) {
    if (thread() < 32) // NOLINT(bugprone-branch-clone)
        __syncthreads();
    else
        __syncthreads();
}

__global__ void shuffle_in_a_branch(Input) {
    if (lane() < 8)
        __shfl_sync(all, 1, 0);
    __syncthreads();
}

struct Case {
    const char *name;
    void (*kernel)(Input);
    const char *symptom; // null for a sound kernel
    size_t shared_bytes = threads * sizeof(float);
};

const Case cases[] = {
    {"barrier", pass_on<block, 1>, nullptr},
    {"shuffles", shuffles, nullptr},
    {"votes and reductions", votes, nullptr},
    {"early exits", early_exits, nullptr},
    {"awaited copy", two_copies<1, 3>, nullptr},
    {"rough floats", roughness<float>, nullptr},
    {"rough doubles", roughness<double>, nullptr},
    {"no barrier before reading ahead", pass_on<none, 1>, "wrong result"},
    {"no barrier before reading behind", pass_on<none, -1>, "wrong result"},
    {"a warp's barrier for the block's", pass_on<warp, -1>, "wrong result"},
    {"no barrier before overwriting", overwrite_while_read, "wrong result"},
    {"copy not awaited", two_copies<1, 4>, "wrong result"},
    {"unset shared memory", [](Input) { expect(*shared_memory<float>() == 0); }, "wrong result"},
    {"shuffle from a missing lane", [](Input) { expect(__shfl_sync(all, 1.0, 31) == 1); }, "wrong result"},
    {"barrier in each branch", barrier_in_each_branch, "divergent barrier"},
    {"shuffle in a branch", shuffle_in_a_branch, "deadlock"},
    {"mask without the caller", [](Input) { __syncwarp(1); }, "leaves out the calling lane"},
    {"shared overrun", [](Input) { shared_memory<float>()[thread() + 1] = 0; }, "use-after-poison"},
    {"shared underrun", [](Input) { shared_memory<float>()[thread() - 1] = 0; }, "use-after-poison"},
    {"global overrun", [](Input input) { expect(input[thread() + 1] > 0); }, "heap-buffer-overflow"},
    {"misaligned copy", [](Input input) { copy_async<16>(shared_memory(), input + 1); }, "not aligned"},
    {"misaligned load", [](Input input) { expect(*reinterpret_cast<const double *>(input + 1) > 0); },
     "misaligned address"},
    {"no opt-in to shared memory", [](Input) {}, "launch refused", (48 << 10) + 1},
};

[[noreturn]] void launch_and_exit(const Case &c) {
    auto *input = new float[threads];
    for (int i = 0; i < threads; i++)
        input[i] = float(i);
    void *parameter = &input;
    if (cudaLaunchKernel(kernel_address(c.kernel), {blocks, 1, 1}, {threads, 1, 1}, &parameter, c.shared_bytes,
                         nullptr))
        standin::fault("launch refused");
    _exit(0);
}

bool passes(const Case &c) {
    int ends[2];
    const pid_t child = pipe(ends) ? -1 : fork();
    if (child < 0)
        return false;
    if (!child) {
        dup2(ends[1], STDERR_FILENO);
        launch_and_exit(c);
    }
    close(ends[1]);
    std::string report;
    char part[4096];
    for (ssize_t bytes = 0; (bytes = read(ends[0], part, sizeof part)) > 0;)
        report.append(part, bytes);
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    const bool passed = c.symptom ? status && report.find(c.symptom) != std::string::npos : !status;
    if (!passed)
        printf("FAILED %s: wanted %s, got:\n%s\n", c.name, c.symptom ? c.symptom : "success", report.c_str());
    return passed;
}

} // namespace

int main() {
    int passed = 0, failed = 0;
    for (const Case &c : cases)
        (passes(c) ? passed : failed)++;
    printf("%d passed, %d failed\n", passed, failed);
    return failed != 0;
}
