// What the tridiagonal kernels share: their operands, and staged copies that are coalesced in any layout.
#pragma once

#include "cuda/band/systems.cuh"
#include "device/async.cuh"

namespace {

// How a block's threads share the vectors of its systems, which lie `pitch` apart on chip. Slots, threads and
// the width are powers of two.
struct LineMover {
    int slots, pitch;
    int slot_bits, width_bits; // so many neighbouring threads go along a contiguous vector

    static LineMover of(int slots, int threads, int64_t pitch, int64_t length) {
        const int width = max_of(threads / slots, Group::covering(length / 4, warp_size));
        return {slots, int(pitch), __builtin_ctz(unsigned(slots)),
                __builtin_ctz(unsigned(max_of(width, Group::covering(length, 8))))};
    }

    // Calls body(entry of the tile, entry of the line) for up to `count` entries from `first` on. Where a
    // line's entries lie apart, as in interleaved data, neighbouring threads take neighbouring systems.
    template <class U, class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(U *tile, const Line<U> *lines, bool apart, int first, int count,
                                             Body body) const {
        const int thread = int(threadIdx.x), threads = int(blockDim.x);
        const int step = apart ? threads >> slot_bits : 1 << width_bits,
                  begin = apart ? thread >> slot_bits : thread & (step - 1);
#pragma unroll 1
        for (int slot = apart ? thread & (slots - 1) : thread >> width_bits; slot < slots;
             slot += apart ? slots : threads >> width_bits) {
            const Line<U> line = lines[slot];
            const int end = min_of(count, line.length - first);
            if (begin >= end)
                continue;
            U *near = tile + slot * pitch, *far = &line[first + begin];
#pragma unroll 4
            for (int i = begin; i < end; i += step, far += step * line.step)
                body(near + i, far);
        }
    }

    template <class U>
    BATCHLAS_DEVICE_FUNCTION void fetch(U *tile, const Line<U> *lines, bool apart, int first, int count) const {
        each_entry(tile, lines, apart, first, count,
                   [](U *near, const U *far) { scatter_async<sizeof(U)>(near, far); });
    }

    template <class U>
    BATCHLAS_DEVICE_FUNCTION void store(U *tile, const Line<U> *lines, bool apart, int first, int count) const {
        each_entry(tile, lines, apart, first, count, [](const U *near, U *far) { *far = *near; });
    }
};

enum Operand { sub, diagonal, super, rhs, second_super };

template <class T> struct Tridiagonals {
    Systems<T> systems;
    Batch<T> dl, d, du, du2;
    Batch<int32_t> pivots;
    bool periodic, has_factors;
    bool apart[5], pivots_apart;

    static Tridiagonals of(const batchlas_gpu *gpu, const batchlas_tridiagonal_task &t,
                           const batchlas_info_sink &sink) {
        const bool irregular = batchlas_view_is_irregular(&t.dl) || batchlas_view_is_irregular(&t.du) ||
                               batchlas_view_is_irregular(&t.du2) || batchlas_view_is_irregular(&t.pivots);
        return {Systems<T>::of(gpu, t.d, t.b, t.steps, irregular, batchlas_systems_of(&t.b, t.steps), sink),
                Batch<T>::of(t.dl),
                Batch<T>::of(t.d),
                Batch<T>::of(t.du),
                Batch<T>::of(t.du2),
                Batch<int32_t>::of(t.pivots),
                t.periodic,
                t.pivots.type != 0,
                {t.dl.ld > 1, t.d.ld > 1, t.du.ld > 1, t.steps.row_major && t.b.ld > 1, t.du2.ld > 1},
                t.pivots.ld > 1};
    }

    // Also enters the system's first four operands in `lines`, which are `slots` apart.
    BATCHLAS_DEVICE_FUNCTION System<T> open(int64_t number, Line<T> *lines, int slots) const {
        const System<T> s = systems.at(number, [&](int64_t item) {
            const int64_t n = batchlas_tridiagonal_order(&dl.shape, &d.shape, &du.shape, periodic, item);
            return !has_factors || batchlas_holds_factors(&du2.shape, &pivots.shape, n, item) ? n : -1;
        });
        lines[sub * slots] = Line<T>::of(dl, s.item, s.n - !periodic);
        lines[diagonal * slots] = Line<T>::of(d, s.item, s.n);
        lines[super * slots] = Line<T>::of(du, s.item, s.n - !periodic);
        lines[rhs * slots] = s.b;
        return s;
    }
};

} // namespace
