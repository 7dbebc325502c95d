#include "host/entries.h"

#include <stdlib.h>
#include <string.h>

/* Consecutive entries of a column. */
typedef struct run {
    int64_t first, count;
} run;

static inline run run_in(const batchlas_entries *x, int64_t col) {
    const int64_t first = x->triangle == BATCHLAS_LOWER ? batchlas_min(col, x->rows) : 0;
    return (run){first, (x->triangle == BATCHLAS_UPPER ? batchlas_min(col + 1, x->rows) : x->rows) - first};
}

static int64_t parts_in(batchlas_type type, int64_t entries) {
    return batchlas_is_complex(type) ? 2 * entries : entries;
}

/* Without its sign, a number's bits rise with its magnitude, and those of NaN lie above Inf's. */
BATCHLAS_VECTORISED static int64_t largest_bits(const batchlas_entries *x) {
    int32_t narrow = 0;
    int64_t wide = 0;
    for (int64_t j = 0; j < x->cols; j++) {
        const run r = run_in(x, j);
        const char *parts = batchlas_entry_in(x, r.first, j);
        const int64_t count = parts_in(x->type, r.count);
        for (int64_t k = 0; batchlas_is_single(x->type) && k < count; k++) {
            int32_t bits;
            memcpy(&bits, parts + 4 * k, sizeof bits);
            narrow = (bits & INT32_MAX) > narrow ? bits & INT32_MAX : narrow;
        }
        for (int64_t k = 0; !batchlas_is_single(x->type) && k < count; k++) {
            int64_t bits;
            memcpy(&bits, parts + 8 * k, sizeof bits);
            wide = batchlas_max(bits & INT64_MAX, wide);
        }
    }
    return wide | narrow;
}

double batchlas_largest_part(batchlas_entries x) {
    const bool single = batchlas_is_single(x.type);
    x = batchlas_in_fewest_columns(x);
    const uint64_t bits = (uint64_t)largest_bits(&x);
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    const double largest = single ? narrow.value : wide.value;
    return isnan(largest) ? INFINITY : largest;
}

static inline void scale_parts(const void *from, bool from_single, double factor, void *to, bool to_single,
                               int64_t count) {
    for (int64_t k = 0; k < count; k++) {
        const double x = factor * (from_single ? ((const float *)from)[k] : ((const double *)from)[k]);
        if (to_single)
            ((float *)to)[k] = (float)x;
        else
            ((double *)to)[k] = x;
    }
}

/* For an exponent in the range of normal numbers. */
static double power_of_two(int exponent) {
    const union {
        uint64_t bits;
        double value;
    } power = {(uint64_t)(exponent + DBL_MAX_EXP - 1) << (DBL_MANT_DIG - 1)};
    return power.value;
}

static void copy_run(batchlas_type from_type, void *from, int exponent, batchlas_type to_type, void *to,
                     int64_t count) {
    const bool single = batchlas_is_single(from_type);
    if (!exponent && from_type == to_type) {
        memmove(to, from, (size_t)(count * batchlas_entry_bytes(to_type)));
    } else if (abs(exponent) > -DBL_MIN_EXP || batchlas_is_complex(from_type) != batchlas_is_complex(to_type)) {
        for (int64_t k = 0; k < count; k++)
            batchlas_host_store(
                to_type, batchlas_advance(to, to_type, k),
                batchlas_host_ldexp(batchlas_host_load(from_type, batchlas_advance(from, from_type, k)),
                                    exponent));
    } else if (batchlas_is_single(to_type)) {
        scale_parts(from, single, power_of_two(exponent), to, true, parts_in(to_type, count));
    } else {
        scale_parts(from, single, power_of_two(exponent), to, false, parts_in(to_type, count));
    }
}

void batchlas_copy_entries(batchlas_entries from, int exponent, batchlas_entries to) {
    if (from.data == to.data && from.type == to.type && !exponent)
        return;
    from = to.ld == from.rows ? batchlas_in_fewest_columns(from) : from;
    for (int64_t j = 0; j < from.cols; j++) {
        const run r = run_in(&from, j);
        if (r.count)
            copy_run(from.type, batchlas_entry_in(&from, r.first, j), exponent, to.type,
                     batchlas_entry_in(&to, r.first, j), r.count);
    }
}

/* In strips of rows, whose places in `to` stay in the cache from one column to the next. */
static inline void transpose_sized(const batchlas_entries *from, const batchlas_entries *to, int64_t size) {
    enum { STRIP = 8 };
    const batchlas_entries x = *from;
    const int64_t step = to->ld * size;
    char *const target = to->data;
    for (int64_t top = 0; top < x.rows; top += STRIP) {
        for (int64_t j = 0; j < x.cols; j++) {
            const run r = run_in(&x, j);
            for (int64_t i = batchlas_max(top, r.first), end = batchlas_min(top + STRIP, r.first + r.count);
                 i < end; i++)
                memcpy(target + i * step + j * size, (const char *)x.data + (j * x.ld + i) * size,
                       (size_t)size);
        }
    }
}

void batchlas_transpose_entries(batchlas_entries from, bool conjugates, batchlas_entries to) {
    const int64_t size = batchlas_entry_bytes(from.type);
    if (size == 4)
        transpose_sized(&from, &to, 4);
    else if (size == 8)
        transpose_sized(&from, &to, 8);
    else
        transpose_sized(&from, &to, 16);
    for (int64_t j = 0; conjugates && batchlas_is_complex(from.type) && j < from.cols; j++) {
        const run r = run_in(&from, j);
        for (int64_t i = r.first; i < r.first + r.count; i++)
            batchlas_host_store(to.type, batchlas_entry_in(&to, j, i),
                                conj(batchlas_host_load(to.type, batchlas_entry_in(&to, j, i))));
    }
}

void batchlas_clear_entries(batchlas_entries x) {
    x = batchlas_in_fewest_columns(x);
    for (int64_t j = 0; j < x.cols; j++) {
        const run r = run_in(&x, j);
        if (r.count)
            memset(batchlas_entry_in(&x, r.first, j), 0, (size_t)(r.count * batchlas_entry_bytes(x.type)));
    }
}

void batchlas_fill_with_nan(batchlas_entries x) {
    for (int64_t j = 0; j < x.cols; j++)
        for (int64_t i = 0; i < x.rows; i++)
            batchlas_store(x.type, batchlas_entry_in(&x, i, j), batchlas_complex(NAN, NAN));
}
