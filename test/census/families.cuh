// The families of items, each as a formula for entry (i, j) in terms of the item's seed.
#pragma once

#include "census/kernels.h"
#include "core/random.h"
#include "device/number.cuh"

namespace {

using Wide = Complex<double>;

struct Item {
    uint64_t key;
    census_family family;
    bool is_single, is_complex;

    BATCHLAS_DEVICE_FUNCTION Item(const census_items &items, int64_t item) {
        const uint64_t seed = items.seed + uint64_t(item) * items.step;
        key = batchlas_random_key(seed);
        family = census_family(seed % FAMILY_COUNT);
        family = family == FAMILY_SUBNORMAL && !items.subnormals ? FAMILY_TINY : family;
        is_single = items.type == BATCHLAS_F32 || items.type == BATCHLAS_C64;
        is_complex = items.type == BATCHLAS_C64 || items.type == BATCHLAS_C128;
    }

    // In (0, 1). Each `draw` is an independent matrix of them.
    BATCHLAS_DEVICE_FUNCTION double uniform(int64_t i, int64_t j, int draw) const {
        return (double(batchlas_mix(batchlas_random_counter(key, i, j, draw)) >> 12) + 0.5) * 0x1p-52;
    }

    // A whole number that belongs to the item as a whole, from 0 to `count` - 1.
    BATCHLAS_DEVICE_FUNCTION int choice(int which, int64_t count) const {
        return int(uniform(which, 0, 0) * double(count));
    }

    BATCHLAS_DEVICE_FUNCTION Wide gaussian(int64_t i, int64_t j, int draw) const {
        const double radius = sqrt(-2 * log(uniform(i, j, draw))), angle = 2 * M_PI * uniform(i, j, draw + 1);
        return {radius * cos(angle), is_complex ? radius * sin(angle) : 0};
    }

    BATCHLAS_DEVICE_FUNCTION int digits() const { return is_single ? 24 : 53; }
    BATCHLAS_DEVICE_FUNCTION int least_exponent() const { return is_single ? -126 : -1022; }

    // Of the item's scale. It is even, so that a Cholesky factor's is whole.
    BATCHLAS_DEVICE_FUNCTION int exponent() const {
        const int end = is_single ? 100 : 968;
        return family == FAMILY_HUGE        ? end
               : family == FAMILY_TINY      ? -end
               : family == FAMILY_SUBNORMAL ? least_exponent() - 2 - 2 * choice(0, 8)
                                            : 0;
    }

    BATCHLAS_DEVICE_FUNCTION bool has_edge(int64_t i, int64_t j) const {
        const double density = 0.03 + 0.5 * uniform(0, 0, 0);
        return i != j && uniform(max(i, j), min(i, j), 1) < density;
    }

    // The families that are real and symmetric by nature, for n nodes.
    BATCHLAS_DEVICE_FUNCTION double pattern(int64_t i, int64_t j, int64_t n) const {
        const int64_t low = min(i, j), gap = max(i, j) - low;
        switch (family) {
        case FAMILY_GRAPH:
            return has_edge(i, j);
        case FAMILY_LAPLACIAN: {
            int degree = 0;
            for (int64_t node = 0; !gap && node < n; node++)
                degree += has_edge(i, node);
            return degree - has_edge(i, j);
        }
        case FAMILY_CYCLE:
            return gap == 1 || (gap && gap == n - 1 && choice(0, 4));
        case FAMILY_GRID: {
            const int width = 1 + choice(0, int64_t(sqrt(double(n))) + 1);
            return !gap ? 4 : -(gap == width || (gap == 1 && (low + 1) % width));
        }
        case FAMILY_STAR:
            return gap ? -!low : low ? 1 : double(n - 1);
        case FAMILY_WILKINSON: { // blocks, glued by a small entry
            const int half = 1 + choice(0, 12), at = int(low % (2 * half + 1));
            return !gap            ? fabs(double(at - half))
                   : gap > 1       ? 0
                   : at < 2 * half ? 1
                                   : ldexp(1.0, -choice(1, digits()));
        }
        case FAMILY_CONSTANT:
            return uniform(0, 0, 0) + (gap ? 0 : choice(1, 3));
        case FAMILY_MINIMUM:
            return double(low) + (choice(0, 2) ? uniform(1, 0, 0) : 0.034246572640383444);
        default:
            return 1;
        }
    }

    // For an m x n item. If `hermitian`, only entries with i >= j are asked for.
    BATCHLAS_DEVICE_FUNCTION Wide entry(int64_t i, int64_t j, int64_t m, int64_t n, bool hermitian,
                                        double shift) const {
        const Wide diagonal = {i == j ? shift : 0, 0};
        switch (family) {
        case FAMILY_GAUSSIAN:
            return gaussian(i, j, 1);
        case FAMILY_HUGE:
        case FAMILY_TINY:
        case FAMILY_SUBNORMAL: // well conditioned if shifted, since the inverse must stay in range
            return gaussian(i, j, 1) + diagonal * (16 * sqrt(double(max(m, n))));
        case FAMILY_GRADED: {
            const double down = double(i) / double(m) + double(j) / double(n);
            return (gaussian(i, j, 1) + diagonal) *
                   exp2(-digits() * uniform(0, 0, 0) * (choice(1, 2) ? down : 2 - down));
        }
        case FAMILY_CLUSTERED:
            return gaussian(i, j, 1) * ldexp(1.0, -4 - choice(0, digits())) +
                   Wide{i == j ? double(1 + i % (1 + choice(1, 3))) : 0, 0};
        case FAMILY_LOW_RANK: {
            // Small Hermitian items take every rank, since syev's way with them depends on it.
            const int rank = 1 + choice(0, hermitian && n <= 96 && choice(1, 2) ? n : 3);
            Wide sum = diagonal;
            for (int term = 0; term < rank; term++)
                sum = sum + gaussian(i, term, 1) * conjugate(gaussian(j, term, hermitian ? 1 : 3));
            return sum;
        }
        default: { // a similarity by powers of the imaginary unit keeps the spectrum, and rounds nothing
            const double x = pattern(i, j, min(m, n)) + diagonal.re;
            const int turns = is_complex ? (int(4 * uniform(i, 0, 5)) - int(4 * uniform(j, 0, 5))) & 3 : 0;
            return {turns == 0 ? x : turns == 2 ? -x : 0, turns == 1 ? x : turns == 3 ? -x : 0};
        }
        }
    }
};

} // namespace
