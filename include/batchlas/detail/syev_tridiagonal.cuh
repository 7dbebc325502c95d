// The eigenpairs of the tridiagonal that a group has in shared memory. Roots and twisted factorisations take
// O(n^2) and keep every lane busy, but need values that are distinct to a few units of rounding. They check
// that, and an item that fails takes QL instead.
#pragma once

#include <batchlas/detail/syev_ql.cuh>
#include <batchlas/detail/syev_roots.cuh>
#include <batchlas/detail/syev_twisted.cuh>

namespace batchlas::detail {

template <class ItemGroup> struct TridiagonalSolver {
    using R = typename ItemGroup::R;
    static constexpr int lanes = ItemGroup::lanes;

    struct Outcome {
        int unconverged;
        bool sorted;
    };

    const ItemGroup &group;
    const int n;

    // A multiple eigenvalue makes T split, and the more it splits, the less QL has to do.
    BATCHLAS_DEVICE_FUNCTION bool suits_roots(R norm) const {
        int splits = 0;
        for (int i = group.rank % lanes; i < n - 1; i += lanes)
            splits += int(fabs(group.storage->t.rows[i].at[1]) <= epsilon<R> * norm);
        return group_sum<lanes>(splits, group.mask) < min_of(n - 1, 2);
    }

    // Returns whether the item is solved.
    BATCHLAS_DEVICE_FUNCTION bool solve_by_roots(const Bounds<R> &bounds) const {
        const R norm = bounds.norm();
        const bool suited = suits_roots(norm);
        const bool rooted = RootFinder<ItemGroup>{group, suited ? n : 0, bounds}.find();
        const bool has_values = !group.any(!rooted) && suited;
        if (!group.vectors)
            return has_values;
        const TwistedFactorisation<ItemGroup> twisted = {group, has_values ? n : 0, norm};
        if (has_values)
            twisted.solve();
        group.sync();
        const bool solved = !group.any(!twisted.are_sound()) && has_values;
        TwistedFactorisation<ItemGroup>{group, solved ? n : 0, norm}.orthogonalise();
        return solved;
    }

    BATCHLAS_DEVICE_FUNCTION Outcome solve() const {
        const auto bounds = Bounds<R>::template of<lanes>(group.storage->t.rows, n, group.mask);
        const bool solved = solve_by_roots(bounds);
        int unconverged = 0;
        if (group.any_in_block(!solved && n)) {
            unconverged = Ql<ItemGroup>{group, solved ? 0 : n, epsilon<R> * bounds.norm()}.run();
            group.sync();
        }
        return {unconverged, solved && group.vectors};
    }
};

} // namespace batchlas::detail
