// The eigenpairs of the tridiagonal that a group has in shared memory. Roots and twisted factorisations take
// O(n^2) and keep every lane busy, but need the values of each unreduced block to be distinct to a few units of
// rounding, which deflation can bring about. They check that, and an item that fails takes QL instead.
#pragma once

#include <batchlas/detail/syev_deflation.cuh>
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

    enum class Form { whole, split, deflated, suits_ql };

    // Smaller items go to QL. In float at n = 16, a second root finder would slow random items by a fifth, and
    // deflation would slow them by up to 9% at the orders just below its limits.
    static constexpr bool splits = ItemGroup::order > (is_single<R> ? 16 : 8);
    static constexpr bool deflates = ItemGroup::order > (is_single<R> ? 48 : 24);

    // The largest coupling that is dropped to split T.
    BATCHLAS_DEVICE_FUNCTION R negligible(R norm) const { return R(0.5) * R(n) * epsilon<R> * norm; }

    // How many couplings QL would drop, how many are negligible, and how many are nearly so.
    struct SmallCouplings {
        int vanishing, dropped, unsure;
    };

    BATCHLAS_DEVICE_FUNCTION SmallCouplings count_couplings(R norm) const {
        constexpr int unsure = 1 << 8, dropped = 1 << 16; // three counts in one word
        int counts = 0;
        for (int i = group.rank % lanes; i < n - 1; i += lanes) {
            const R coupling = fabs(group.storage->t.rows[i].at[1]);
            counts += int(coupling <= epsilon<R> * norm);
            if constexpr (splits)
                counts += coupling <= negligible(norm)        ? dropped
                          : coupling <= 16 * negligible(norm) ? unsure
                                                              : 0;
        }
        counts = group_sum<lanes>(counts, group.mask);
        return {counts % unsure, counts / dropped, counts % dropped / unsure};
    }

    // A multiple eigenvalue makes T split. The more it splits, the less QL has to do; and a coupling that is
    // nearly negligible is apt to leave a block with two equal values.
    BATCHLAS_DEVICE_FUNCTION Form form_of(SmallCouplings counts) const {
        if (splits && !counts.unsure && counts.dropped && 4 * counts.dropped <= n)
            return Form::split;
        return counts.vanishing < min_of(n - 1, 2) ? Form::whole : Form::suits_ql;
    }

    // Whether the first row has split off, as it does if an eigenvalue has high multiplicity, and a large block
    // may be left. In double precision "nearly" will do, since random items all but never come so close.
    BATCHLAS_DEVICE_FUNCTION bool may_deflate(SmallCouplings counts, R norm) const {
        return n - counts.dropped >= Deflation<ItemGroup>::least_rows &&
               fabs(group.storage->t.rows[0].at[1]) <= (is_single<R> ? 1 : 16) * negligible(norm);
    }

    // Copies that remain spoil only the vectors.
    BATCHLAS_DEVICE_FUNCTION Form form_after(DeflationOutcome outcome, Form before) const {
        if (outcome == DeflationOutcome::untouched)
            return before;
        return outcome == DeflationOutcome::copies_remain && group.vectors ? Form::suits_ql : Form::deflated;
    }

    BATCHLAS_DEVICE_FUNCTION void split(R norm) const {
        for (int i = group.rank; i < n - 1; i += ItemGroup::size)
            if (R &coupling = group.storage->t.rows[i].at[1]; fabs(coupling) <= negligible(norm))
                coupling = 0;
    }

    // Returns whether the item is solved. One that is not `suited` only keeps in step with the others.
    template <bool Split>
    BATCHLAS_DEVICE_FUNCTION bool solve_by_roots(const Bounds<R> &bounds, bool suited) const {
        const R norm = bounds.norm();
        const bool rooted = RootFinder<ItemGroup, Split>{group, suited ? n : 0, bounds}.find();
        const bool has_values = !group.any(!rooted) && suited;
        if (!group.vectors)
            return has_values;
        const TwistedFactorisation<ItemGroup, Split> twisted = {group, has_values ? n : 0, norm};
        if (has_values)
            twisted.solve();
        group.sync();
        const bool solved = !group.any(!twisted.are_sound()) && has_values;
        TwistedFactorisation<ItemGroup, Split>{group, solved ? n : 0, norm}.orthogonalise();
        return solved;
    }

    BATCHLAS_DEVICE_FUNCTION Outcome solve() const {
        const auto bounds = Bounds<R>::template of<lanes>(group.storage->t.rows, n, group.mask);
        const SmallCouplings counts = count_couplings(bounds.norm());
        Form form = form_of(counts);
        Deflation<ItemGroup> deflation;
        const bool candidate = deflates && may_deflate(counts, bounds.norm());
        const bool tries_deflation = deflates && group.any_in_block(candidate);
        if constexpr (deflates)
            if (tries_deflation)
                form = form_after(deflation.run(group, n, bounds.norm(), candidate), form);
        bool solved = solve_by_roots<false>(bounds, form == Form::whole);
        const bool in_blocks = form == Form::split || form == Form::deflated;
        if (splits && group.any_in_block(in_blocks)) {
            if (form == Form::split)
                split(bounds.norm());
            group.sync();
            solved |= solve_by_roots<splits>(bounds, in_blocks);
        }
        int unconverged = 0;
        if (group.any_in_block(!solved && n)) {
            unconverged = Ql<ItemGroup>{group, solved ? 0 : n, epsilon<R> * bounds.norm()}.run();
            group.sync();
        }
        if constexpr (deflates)
            if (tries_deflation && group.vectors)
                deflation.undo(group, n);
        return {unconverged, solved && group.vectors && form == Form::whole};
    }
};

} // namespace batchlas::detail
