// How the threads that share a small item hold it: in registers for the reduction and the expansion, and in
// shared memory in between.
#pragma once

#include "cuda/eigen/bits.cuh"
#include "cuda/eigen/problem.cuh"

namespace {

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

// The v of the reflector I - tau v v^H has its last entry at `pivot`, and is padded with zeros to whole quads.
// Before the first v lie the N taus.
template <int N> BATCHLAS_ANYWHERE constexpr int reflector_start(int pivot) {
    const int quad = pivot / 4;
    return N + (quad + 1) * (8 * quad + 4 * (pivot % 4));
}

// An N x N item is N lines: rows while it is reduced, columns while it is expanded. A thread holds every
// `across`-th line, since each further line is more arithmetic per read of shared memory. Where whole lines
// would take too many registers, `split` neighbours share them, each holding `width` of every 4 entries.
template <class T, int N> struct ItemGroup {
    using R = Real<T>;
    static constexpr int order = N, ld = Tridiagonal<R, N>::ld;
    static constexpr int lines = N % 3 ? 2 : 3;
    static constexpr int across = N / lines;
    static constexpr int words = lines * N * int(sizeof(T)) / 4;
    // Above 64, four share each line, which makes whole warps at every order.
    static constexpr int split = N > 64 || words > 288 ? 4 : words > 144 ? 2 : 1;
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
    const int slot = int(threadIdx.x) / size;
    const bool vectors;
    Storage *const storage = reinterpret_cast<Storage *>(shared_memory() + slot * storage_bytes(vectors));

    BATCHLAS_DEVICE_FUNCTION explicit ItemGroup(bool vectors) : vectors(vectors) {}

    BATCHLAS_DEVICE_FUNCTION int64_t item() const { return int64_t(blockIdx.x) * items + slot; }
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

    // The whole block must reach these three together, and each is a barrier.
    BATCHLAS_DEVICE_FUNCTION static void sync() {
        if constexpr (size > warp_size)
            __syncthreads();
        else
            __syncwarp();
    }

    BATCHLAS_DEVICE_FUNCTION static bool any_in_block(bool vote) {
        if constexpr (size > warp_size)
            return __syncthreads_or(vote);
        __syncwarp();
        return __any_sync(all_lanes, vote);
    }

    BATCHLAS_DEVICE_FUNCTION bool any(bool vote) const {
        if constexpr (size >= warp_size)
            return any_in_block(vote);
        __syncwarp();
        return __ballot_sync(all_lanes, vote) >> slot * lanes & all_lanes >> (warp_size - lanes);
    }
};

} // namespace
