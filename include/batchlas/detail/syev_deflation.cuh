// Deflation of an eigenvalue of high multiplicity, such as the 0 of a Gram matrix of low rank. The reduction
// splits most of its copies off as the first rows of T, but rounding leaves two or three in the block below
// them, where twisted factorisations cannot tell them apart. A sweep of QL with that value as its shift splits
// off one more. The rotations are kept, and undone on the vectors once those are known.
//
// `run` and `undo` are calls, since inlined they would slow the items that never reach them.
#pragma once

#include <batchlas/detail/sturm.cuh>
#include <batchlas/detail/syev_ql.cuh>

namespace batchlas::detail {

// Unless T is untouched, the couplings between its blocks have become 0.
enum class DeflationOutcome { untouched, deflated, copies_remain };

template <class ItemGroup> class Deflation {
  public:
    using R = typename ItemGroup::R;

    static constexpr int least_rows = is_single<R> ? 28 : 20; // QL finishes a smaller block sooner

    // The first thread decides and sweeps. An item that is not a `candidate` only keeps in step with the
    // others.
    __device__ __noinline__ DeflationOutcome run(const ItemGroup group, int n, R norm, bool candidate) {
        Ql<ItemGroup> ql = {group, n, 2 * epsilon<R> * norm};
        if (candidate)
            ql.find_couplings();
        const bool suited = suits(ql.rows, ql.first_block(), norm);
        const R value = suited ? ql.rows[0].at[0] : 0;
        bool repeated = suited;
        sweeps = 0;
#pragma unroll 1
        for (rounds = 0;; rounds++) {
            repeated =
                repeated && repeats(ql.rows, ql.first_block(), value, cluster_radius * epsilon<R> * norm);
            if (!group.any_in_block(repeated) || rounds == most_sweeps)
                break;
            save_rotations(group, ql.rotations, ql.sweep(repeated, &value));
        }
        for (int i = 0; suited && i < n; i++)
            if (!(ql.coupled >> i & 1))
                ql.rows[i].at[1] = 0;
        const bool touched = group.any(suited), remain = group.any(repeated);
        return remain    ? DeflationOutcome::copies_remain
               : touched ? DeflationOutcome::deflated
                         : DeflationOutcome::untouched;
    }

    // After `run`, turns the vectors of the deflated T into those of the original.
    __device__ __noinline__ void undo(const ItemGroup group, int n) const {
        Row *const shared = group.storage->t.spare;
#pragma unroll 1
        for (int k = rounds - 1; k >= 0; k--) {
#pragma unroll
            for (int h = 0; h < per_thread; h++)
                if (k < sweeps && group.pair(h) < n)
                    shared[group.pair(h)] = rotations[k][h];
            group.sync();
            for (int j = group.rank; k < sweeps && j < n; j += ItemGroup::size)
                rotate_back(shared, n, group.storage->t.vectors + j * ItemGroup::ld);
            group.sync();
        }
    }

  private:
    using Row = Vec<R, 2>;
    static constexpr int per_thread = ItemGroup::per_thread;
    static constexpr int most_sweeps = 4;
    static constexpr R cluster_radius = 64; // in epsilon times the norm: a value within it is a copy

    Row rotations[most_sweeps][per_thread]; // this thread's share of each sweep's, as cosine and sine
    int rounds, sweeps; // groups that share a warp take the same rounds, and sweep in the first few

    // Each copy leaves a weak coupling or two. More say that the block is graded, and QL is quick on those.
    BATCHLAS_DEVICE_FUNCTION static bool suits(const Row *rows, UnreducedBlock block, R norm) {
        constexpr R weak = R(is_single<R> ? 0x1p-11 : 0x1p-17); // relative to the norm
        if (block.size() < least_rows)
            return false;
        int strong = 0;
        for (int i = block.begin; i < block.end - 1; i++)
            strong += int(fabs(rows[i].at[1]) > weak * norm);
        return 8 * strong >= 7 * (block.size() - 1);
    }

    // Whether the block has two eigenvalues or more within `radius` of the value, by Sturm counts.
    BATCHLAS_DEVICE_FUNCTION static bool repeats(const Row *rows, UnreducedBlock block, R value, R radius) {
        Minors<R> low, high;
        R coupling = 0;
        int copies = 0;
#pragma unroll 2
        for (int i = block.begin; i < block.end; i++) {
            const Row row = {rows[i].at[0], coupling * coupling};
            coupling = rows[i].at[1];
            low.advance(row, value - radius);
            high.advance(row, value + radius);
            copies += high.sign_changes(1) - low.sign_changes(1);
            low.rescale();
            high.rescale();
        }
        return copies > 1;
    }

    BATCHLAS_DEVICE_FUNCTION void save_rotations(const ItemGroup &group, const Row *of_sweep,
                                                 UnreducedBlock block) {
        if (!block.size())
            return;
#pragma unroll
        for (int h = 0; h < per_thread; h++) {
            const int i = group.pair(h);
            rotations[sweeps][h] = block.has(i) && block.has(i + 1) ? of_sweep[i] : Row{1, 0};
        }
        sweeps++;
    }

    BATCHLAS_DEVICE_FUNCTION static void rotate_back(const Row *__restrict__ of_sweep, int n,
                                                     R *__restrict__ z) {
        R upper = z[0];
#pragma unroll 4
        for (int i = 0; i < n - 1; i++) {
            R lower = z[i + 1];
            Rotation<R>::of(of_sweep[i].at[0], -of_sweep[i].at[1]).apply(upper, lower);
            z[i] = upper;
            upper = lower;
        }
        z[n - 1] = upper;
    }
};

} // namespace batchlas::detail
