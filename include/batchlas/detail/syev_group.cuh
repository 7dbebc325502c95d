// How the threads that share a small item hold it: in registers for the reduction and the back-transformation,
// and in shared memory in between.
#pragma once

#include <batchlas/detail/bits.cuh>
#include <batchlas/detail/group.cuh>

namespace batchlas::detail {

// A real tridiagonal T of order up to N, and its eigenpairs.
template <class R, int N> struct Tridiagonal {
    static constexpr int ld = N + 1; // odd, so that rows and columns alike are spread over the banks

    Vec<R, 2> rows[N];  // a diagonal entry, and the coupling to the next
    Vec<R, 2> spare[N]; // for each method's own use
    R values[N];        // in any order
    R scales[N];        // that normalise the vectors
    int indices[N];     // for each method's own use; in the end, the place of each value in ascending order
    alignas(16) R vectors[N * ld]; // not reserved where only values are wanted
};

// The rows of one of T's unreduced blocks, which has the eigenpairs of the same numbers.
struct UnreducedBlock {
    int begin, end;

    // Of T's n rows. Unless T is `Split`, its couplings are not looked at.
    template <bool Split, class R>
    BATCHLAS_DEVICE_FUNCTION static UnreducedBlock around(int row, const Vec<R, 2> *rows, int n) {
        if (!Split || row >= n)
            return {0, n};
        UnreducedBlock block = {row, row + 1};
        while (block.begin && rows[block.begin - 1].at[1] != 0)
            block.begin--;
        while (block.end < n && rows[block.end - 1].at[1] != 0)
            block.end++;
        return block;
    }

    BATCHLAS_DEVICE_FUNCTION int size() const { return end - begin; }
    BATCHLAS_DEVICE_FUNCTION bool has(int row) const { return unsigned(row - begin) < unsigned(size()); }
};

// Where value j of n belongs in ascending order. Equal values keep their order.
template <class R> BATCHLAS_DEVICE_FUNCTION int ascending_place(const R *values, int n, int j, R value) {
    int place = 0;
#pragma unroll 4
    for (int i = 0; i < n; i++)
        place += int(i < j ? values[i] <= value : values[i] < value);
    return place;
}

// The v of the reflector I - tau v v^H has its last entry at `pivot`, and is padded with zeros to whole quads.
// Before the first v lie the N taus.
template <int N> BATCHLAS_ANYWHERE constexpr int reflector_start(int pivot) {
    const int quad = pivot / 4;
    return N + (quad + 1) * (8 * quad + 4 * (pivot % 4));
}

// An N x N item is N lines: rows while it is reduced, columns while it is transformed back. A thread holds
// every `across`-th line, since each further line is more arithmetic per read of shared memory. Where whole
// lines would take too many registers, `split` neighbours share them, each holding `width` of every 4 entries.
// A `Size` other than 0 asks for so many threads.
template <class T, int N, int Size = 0> struct ItemGroup {
    using R = Real<T>;
    static constexpr int order = N, ld = Tridiagonal<R, N>::ld;
    static constexpr int lines = N % 3 ? 2 : 3;
    static constexpr int across = N / lines;
    static constexpr int words = lines * N * int(sizeof(T)) / 4;
    // Above 64, four share each line, which makes whole warps at every order.
    static constexpr int split = Size ? Size / across : N > 64 || words > 288 ? 4 : words > 144 ? 2 : 1;
    static constexpr int width = 4 / split;
    static constexpr int size = across * split;
    static constexpr int threads = max_of(size, warp_size);
    static constexpr int items = threads / size;
    static constexpr int lanes = min_of(size, warp_size);
    static constexpr int per_thread = ceil_div(N, size); // of T's eigenpairs, by one thread
    using Bits = BitsFor<N>;

    struct alignas(min_of<size_t>(16, width * sizeof(T))) Part {
        T at[width];
    };

    // An item's shared memory. The reduction borrows the start of T's vectors, and the item enters and leaves
    // through the whole of it.
    struct Storage {
        Tridiagonal<R, N> t;
        alignas(16) T reflectors[reflector_start<N>(N - 1)];
    };

    // The shift from one item to the next puts neighbouring groups in different banks.
    BATCHLAS_ANYWHERE static constexpr int storage_bytes(bool vectors) {
        const int shift = size * sizeof(R) < 128 ? size * sizeof(R) : 16;
        const size_t needed =
            vectors ? sizeof(Storage) : sizeof(Storage::t) - sizeof(Storage::t.vectors) + 3 * N * sizeof(T);
        const int bytes = int(max_of(needed, N * ld * sizeof(T)));
        return round_up(bytes - shift, 128) + shift;
    }

    const int rank = int(threadIdx.x) % size;
    const bool vectors;
    Storage *const storage;
    const unsigned mask; // of a group within a warp; a larger one is the whole block

    // `shared` has storage_bytes(vectors) for this group.
    BATCHLAS_DEVICE_FUNCTION ItemGroup(char *shared, bool vectors, unsigned mask)
        : vectors(vectors), storage(reinterpret_cast<Storage *>(shared)), mask(mask) {}

    // Where the item enters and leaves: N x N entries, with the leading dimension ld.
    BATCHLAS_DEVICE_FUNCTION T *staged() const { return reinterpret_cast<T *>(storage); }

    BATCHLAS_DEVICE_FUNCTION int line(int which) const { return rank / split + which * across; }
    BATCHLAS_DEVICE_FUNCTION int pair(int which) const { return rank + which * size; }
    BATCHLAS_DEVICE_FUNCTION int position(int quad, int within = 0) const {
        return 4 * quad + rank % split * width + within;
    }

    // This thread's entries of a vector in shared memory.
    BATCHLAS_DEVICE_FUNCTION Part part(const T *vector, int quad) const {
        return *reinterpret_cast<const Part *>(vector + position(quad));
    }

    // Calls `body` with each of this thread's entries of the item, its line, and its position in the line.
    template <class Body>
    BATCHLAS_DEVICE_FUNCTION void each_entry(T (&entries)[lines][N / 4][width], Body body) const {
#pragma unroll
        for (int quad = 0; quad < N / 4; quad++)
#pragma unroll
            for (int j = 0; j < width; j++)
#pragma unroll
                for (int r = 0; r < lines; r++)
                    body(entries[r][quad][j], line(r), position(quad, j));
    }

    // All the lanes of `mask`, or the whole block, must call these three together. Each is a barrier.
    BATCHLAS_DEVICE_FUNCTION void sync() const {
        if constexpr (size > warp_size)
            __syncthreads();
        else
            __syncwarp(mask);
    }

    BATCHLAS_DEVICE_FUNCTION bool any_in_block(bool vote) const {
        if constexpr (size > warp_size)
            return __syncthreads_or(vote);
        __syncwarp(mask);
        return __any_sync(mask, vote);
    }

    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const {
        if constexpr (size >= warp_size)
            return any_in_block(vote);
        __syncwarp(mask);
        return __ballot_sync(mask, vote) >> (int(threadIdx.x) % warp_size - rank) &
               all_lanes >> (warp_size - lanes);
    }
};

} // namespace batchlas::detail
