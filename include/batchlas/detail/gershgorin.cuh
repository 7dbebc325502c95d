// Gershgorin's bounds on the spectrum of a tridiagonal.
#pragma once

#include <batchlas/detail/group.cuh>

namespace batchlas::detail {

template <class R> struct Bounds {
    R low, high;

    BATCHLAS_DEVICE_FUNCTION R norm() const { return max_of(-low, high); }

    // Each group of `Lanes` lanes takes one matrix. A row holds its diagonal entry, and its coupling to
    // the next.
    template <int Lanes>
    BATCHLAS_DEVICE_FUNCTION static Bounds of(const Vec<R, 2> *rows, int n, unsigned mask = all_lanes) {
        R low = infinity<R>(), high = -infinity<R>();
        for (int i = int(threadIdx.x) % Lanes; i < n; i += Lanes) {
            const R radius = (i ? fabs(rows[i - 1].at[1]) : 0) + fabs(rows[i].at[1]);
            low = min_of(low, rows[i].at[0] - radius);
            high = max_of(high, rows[i].at[0] + radius);
        }
        return {-group_max<Lanes>(-low, mask), group_max<Lanes>(high, mask)};
    }
};

} // namespace batchlas::detail
