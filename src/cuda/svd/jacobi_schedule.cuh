// The round-robin order of an item's panel pairs, and how several blocks share that work. Panel pairs come in
// rounds, as in a tournament, and a block takes the next by drawing a ticket. It then waits only for earlier
// rounds, whose tickets running blocks hold, so the blocks need not be resident together.
#pragma once

#include "cuda/svd/kernels.h"
#include "device/number.cuh"

#include <batchlas/detail/svd_jacobi.cuh>

namespace {

struct PanelPair {
    int sweep, first, second;
};

// The whole block calls each function. Ticket 0 is for loading the item.
struct Schedule {
    batchlas_svd_progress *progress;
    int panels;
    bool alone; // one block has the item

    BATCHLAS_DEVICE_FUNCTION int per_round() const { return panels / 2; }
    BATCHLAS_DEVICE_FUNCTION int per_sweep() const { return per_round() * (panels - 1); }

    // The sweeps that are known to be needed.
    BATCHLAS_DEVICE_FUNCTION int sweeps() const { return min_of(unsettled_sweeps() + 1, most_sweeps); }
    BATCHLAS_DEVICE_FUNCTION int unsettled_sweeps() const {
        return *static_cast<volatile int32_t *>(&progress->unsettled_sweeps);
    }

    // Returns once the ticket's turn has come. It reaches the other threads through `shared`.
    BATCHLAS_DEVICE_FUNCTION int draw(int &shared) const {
        __syncthreads();
        if (!threadIdx.x) {
            const int ticket = shared = atomicAdd(&progress->drawn, 1);
            const int before = ticket ? ticket - (ticket - 1) % per_round() : 0;
            while (*static_cast<volatile int32_t *>(&progress->finished) < before) {
            }
            __threadfence();
        }
        __syncthreads();
        return shared;
    }

    // Every ticket is finished, even one that came too late for any work.
    BATCHLAS_DEVICE_FUNCTION void finish(bool unsettled, int sweep) const {
        if (__syncthreads_or(unsettled) && !threadIdx.x)
            atomicMax(&progress->unsettled_sweeps, sweep + 1);
        if (!threadIdx.x) {
            __threadfence();
            atomicAdd(&progress->finished, 1);
        }
    }

    // Opposite seats make a pair, and between rounds all panels but one move on. In the first, neighbouring
    // panels are paired. A block that is alone pairs each panel with all the later ones, which converges
    // sooner.
    BATCHLAS_DEVICE_FUNCTION PanelPair panel_pair(int ticket) const {
        if (alone) {
            int first = 0, second = (ticket - 1) % per_sweep() + 1;
            for (; second >= panels; second -= panels - 1 - first)
                first++;
            return {(ticket - 1) / per_sweep(), first, second};
        }
        const int within = (ticket - 1) % per_sweep(), round = within / per_round(),
                  seat = within % per_round();
        const auto panel_at = [&](int place) {
            const int origin = place ? (place - 1 + round) % (panels - 1) + 1 : 0;
            return origin < per_round() ? 2 * origin : 2 * (panels - 1 - origin) + 1;
        };
        const int one = panel_at(seat), other = panel_at(panels - 1 - seat);
        return {(ticket - 1) / per_sweep(), min_of(one, other), max_of(one, other)};
    }
};

} // namespace
