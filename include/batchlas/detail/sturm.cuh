// The Sturm sequence: the leading minors of T - x, for a real tridiagonal T. Their changes of sign count the
// eigenvalues below x, and the last is the determinant. The recurrence has no division, but must be rescaled
// every few rows.
#pragma once

#include <batchlas/detail/group.cuh>
#include <batchlas/detail/scaling.cuh>

namespace batchlas::detail {

template <class R> struct Minors {
    R last = 1, before = 0; // times 2^exponent
    int exponent = 0;
    unsigned signs = 0; // of the latest minors

    // A row holds its diagonal entry, and its squared coupling to the row before.
    BATCHLAS_DEVICE_FUNCTION void advance(Vec<R, 2> row, R x) { advance_if(true, row, x); }

    // A row that does not exist repeats the last sign. There is no branch, so that sequences can overlap.
    BATCHLAS_DEVICE_FUNCTION void advance_if(bool exists, Vec<R, 2> row, R x) {
        const R next = multiply_add(row.at[0] - x, last, -row.at[1] * before);
        before = exists ? last : before;
        last = exists ? next : last;
        signs = __funnelshift_l(unsigned(leading_bits(last)), signs, 1);
    }

    // Among the latest rows, of which there are fewer than 32.
    BATCHLAS_DEVICE_FUNCTION int sign_changes(int rows) const {
        return __popc((signs ^ signs >> 1) & ((1U << rows) - 1));
    }

    // Returns the biased exponent that it has taken out.
    BATCHLAS_DEVICE_FUNCTION int rescale() {
        using Format = Scaling<R>;
        const int biased = max_of(magnitude_of(last), magnitude_of(before)) >> Format::shift;
        const R scale = Format::power(2 * Format::bias - biased);
        last *= scale;
        before *= scale;
        exponent += biased - Format::bias;
        return biased;
    }
};

} // namespace batchlas::detail
