// What a kernel's thread can ask of the block that it runs in.
#pragma once

#include <cuda_runtime_api.h>
#include <stdint.h>

extern dim3 threadIdx, blockIdx, blockDim, gridDim;

namespace standin {

// Reports a bug in the code under test, and aborts.
[[noreturn]] void fault(const char *format, ...) __attribute__((format(printf, 1, 2)));

using Trampoline = void (*)(const void *kernel, const void *parameter);
void register_kernel(const void *kernel, Trampoline trampoline, size_t parameter_bytes);

struct Votes {
    int yes, all;
};

// Waits for every thread of the block that has not exited.
Votes block_barrier(bool vote, int line);

enum class Collective { sync, shuffle, ballot, match, add, min, max, bit_or, bit_and, bit_xor };

// Waits for every lane of `mask` that has not exited, and combines their values.
int64_t warp_collective(Collective kind, unsigned mask, int64_t value, int source_lane = 0);

// The tensor cores' c += a b, as `multiply_blocks` describes it.
void warp_product(double (&c)[2], double a, double b);

void *shared_base();
void start_copy(void *to, const void *from, int bytes);
void commit_copies();
void finish_copies(int pending_groups);

} // namespace standin
