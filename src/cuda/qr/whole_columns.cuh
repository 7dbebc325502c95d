// Householder QR of a small item, in which each lane of a group keeps whole columns in registers, and so needs
// no sums across lanes. The owner of the pivot column passes it through shared memory as it is. Each lane
// multiplies it into its own columns, which also gives the owner its norm, and then all find the reflector at
// once.
#pragma once

#include <batchlas/detail/group.cuh>
#include <batchlas/detail/reflector.cuh>
#include <batchlas/detail/substitution.cuh>

namespace {

// Lane l has the columns l, l + Size, and so on. Register indices must be constants, so there is a loop for
// each four pivots. Rows past the item's hold zeros.
template <class T, int Rows, int Cols, int Size> struct WholeColumns {
    using R = Real<T>;
    static constexpr int quad = 4, wide = per_16_bytes<T>, words = Rows * Cols * int(sizeof(T)) / 4;
    static_assert(Size % quad == 0 && Rows % quad == 0);

    // Constant pivots need no masks. Longer code would outgrow the instruction cache.
    static constexpr int steps_unrolled = Rows <= 16 && !is_complex<T> ? quad : 1;

    T (&a)[Cols][Rows];
    const int lane;
    const bool active; // otherwise it takes part, but writes nothing
    T *const staged;   // the item's place in shared memory
    const int ld;
    T *const taus;

    // Of the lane's latest pivot column, which stays unscaled in the registers.
    T factor = {};
    R beta = 0;

    template <int First, class Entry> BATCHLAS_DEVICE_FUNCTION static void write(T *column, Entry entry) {
#pragma unroll
        for (int r = First; r < Rows; r += wide) {
            Vec<T, wide> vec;
#pragma unroll
            for (int i = 0; i < wide; i++)
                vec.at[i] = entry(r + i);
            *reinterpret_cast<Vec<T, wide> *>(column + r) = vec;
        }
    }

    // The pivot is one of the four from `First` on.
    template <int First> BATCHLAS_DEVICE_FUNCTION void step(int pivot) {
        constexpr int own = First / Size, below = First + quad, chains = own + 1 < Cols ? 2 : 4;
        constexpr R gain = Reflector<T>::gain;
        const bool owner = lane == pivot % Size;
        T *const column = staged + pivot * ld;
        T head, top[quad], sums[Cols][chains];
        R tail, shrink = 1;
        // A column so small that its squares underflow is enlarged, and measured again.
#pragma unroll 1
        for (;;) {
            if (owner && active)
                write<First>(column, [&](int r) { return a[own][r]; });
            __syncwarp();
            head = column[pivot];
            tail = 0;
            each_of_column<below>(column, First, [&](int r, T x) {
                top[r - First] = choose(r > First && r > pivot, x, T{});
                tail = r > First ? add_square(top[r - First], tail) : 0;
            });
#pragma unroll
            for (int i = 0; i < Cols * chains; i++)
                sums[i / chains][i % chains] = T{};
            each_of_column<Rows>(column, below, [&](int r, T x) {
#pragma unroll
                for (int c = own; c < Cols; c++)
                    sums[c][r % chains] = multiply_add(conjugate(x), a[c][r], sums[c][r % chains]);
            });
#pragma unroll
            for (int c = own; c < Cols; c++)
                sums[c][0] = chains > 2
                                 ? (sums[c][0] + sums[c][1]) + (sums[c][chains - 2] + sums[c][chains - 1])
                                 : sums[c][0] + sums[c][1];
            if constexpr (below < Rows)
                tail += shuffle(real_part(sums[own][0]), pivot % Size, Size);
            const bool underflows =
                active && shrink == 1 && add_square(head, tail) < Reflector<T>::least_squares;
            if (!__any_sync(all_lanes, underflows))
                break;
            shrink = underflows ? 1 / gain : 1;
#pragma unroll
            for (int r = First; r < Rows; r++)
                a[own][r] = (owner && underflows && r >= pivot ? gain : 1) * a[own][r];
            __syncwarp();
        }
        const auto h = Reflector<T>::of(head, add_square(head, tail), tail == 0 && imaginary_part(head) == 0);
        const T inverse_head = h.lapack_factor();
        if (owner && active) {
            factor = inverse_head;
            beta = shrink * (h.identity ? real_part(head) : -h.norm);
            taus[pivot] = h.lapack_tau();
        }
#pragma unroll
        for (int i = 0; i < quad; i++)
            top[i] = choose(First + i == pivot, head + number<T>(h.norm), top[i]);
        T multiples[Cols];
#pragma unroll
        for (int c = own; c < Cols; c++) {
#pragma unroll
            for (int i = 0; i < quad; i++)
                sums[c][0] = multiply_add(conjugate(top[i]), a[c][First + i], sums[c][0]);
            multiples[c] =
                choose(c > own || lane > pivot % Size, (-h.inverse * inverse_head) * sums[c][0], T{});
        }
        const auto subtract = [&](int r, T x) {
#pragma unroll
            for (int c = own; c < Cols; c++)
                a[c][r] = multiply_add(x, multiples[c], a[c][r]);
        };
#pragma unroll
        for (int i = 0; i < quad; i++)
            subtract(First + i, top[i]);
        // Read the column again where holding it would crowd the item out of the registers.
        if constexpr (((Cols - own + 1) * Rows - below) * int(sizeof(T)) / 4 > (words > 72 ? 184 : 88))
            __syncwarp();
        each_of_column<Rows>(column, below, subtract);
    }

    // Factors the first `count` columns, and leaves them in shared memory. unscale(c) multiplies R's part of
    // the lane's c-th column.
    template <int First = 0, class Unscale>
    BATCHLAS_DEVICE_FUNCTION void factor_columns(int count, Unscale unscale) {
#pragma unroll steps_unrolled
        for (int pivot = First; pivot < First + quad; pivot++)
            if (pivot < count)
                step<First>(pivot);
        if constexpr (constexpr int c = First / Size; (First + quad) % Size == 0 || First + quad == Rows) {
            const int col = c * Size + lane;
            const R restore = unscale(c);
            __syncwarp();
            if (active && col < count)
                write<0>(staged + col * ld, [&](int r) {
                    const bool above = r < c * Size || (r < (c + 1) * Size && r < col);
                    return choose(above, restore * a[c][r], factor * a[c][r]);
                });
            if (active && col < count)
                staged[col * ld + col] = number<T>(restore * beta);
        }
        if constexpr (First + quad < Rows)
            factor_columns<First + quad>(count, unscale);
    }
};

} // namespace
