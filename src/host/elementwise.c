/* Fills, copies and norms on the host. They compute in double and round once. */
#include "core/random.h"
#include "host/host.h"

#include <math.h>
#include <string.h>

/* A position in the entries that are active in `a`, and in `other` if there is one. */
typedef struct cursor {
    const batchlas_view *a, *other;
    bool other_is_transposed;
    int64_t item, i, j, rows, cols;
} cursor;

static cursor entries_of(const batchlas_view *a, const batchlas_view *other, bool other_is_transposed) {
    return (cursor){a, other, other_is_transposed, .item = -1};
}

static bool next(cursor *c) {
    if (++c->i < c->rows)
        return true;
    c->i = 0;
    if (++c->j < c->cols)
        return true;
    for (c->j = 0; ++c->item < c->a->batch;) {
        const batchlas_view *other = c->other ? c->other : c->a;
        const int64_t extents[] = {batchlas_item_rows(other, c->item), batchlas_item_cols(other, c->item)};
        c->rows = batchlas_min(batchlas_item_rows(c->a, c->item), extents[c->other_is_transposed]);
        c->cols = batchlas_min(batchlas_item_cols(c->a, c->item), extents[!c->other_is_transposed]);
        if (c->rows > 0 && c->cols > 0)
            return true;
    }
    return false;
}

double complex batchlas_host_times(batchlas_scalar factor, double complex x) {
    if (batchlas_is_zero(factor))
        return 0;
    return factor.im == 0 ? factor.re * x : batchlas_host_value(factor) * x;
}

batchlas_status batchlas_host_fill(batchlas_queue *queue, const batchlas_fill_task *t) {
    for (cursor c = entries_of(&t->a, NULL, false); next(&c);)
        batchlas_store(t->a.type, batchlas_entry(&t->a, c.i, c.j, c.item),
                       t->diagonals[2 + batchlas_max(-2, batchlas_min(2, c.j - c.i))]);
    return BATCHLAS_OK;
}

double complex batchlas_host_random(batchlas_type type, uint64_t key, int64_t row, int64_t col, int64_t item,
                                    bool hermitian) {
    const bool mirrored = hermitian && row > col;
    const uint64_t counter = batchlas_random_counter(key, mirrored ? col : row, mirrored ? row : col, item);
    double parts[2] = {0, 0};
    for (int part = 0; part <= (batchlas_is_complex(type) && !(hermitian && row == col)); part++) {
        const uint64_t bits = batchlas_random_bits(counter, part);
        parts[part] = batchlas_is_single(type) ? batchlas_uniform_f32(bits) : batchlas_uniform_f64(bits);
    }
    return batchlas_host_value(batchlas_complex(parts[0], mirrored ? -parts[1] : parts[1]));
}

batchlas_status batchlas_host_fill_random(batchlas_queue *queue, const batchlas_random_task *t) {
    for (cursor c = entries_of(&t->a, NULL, false); next(&c);) {
        double complex value =
            batchlas_host_random(t->a.type, t->key, c.i, c.j, c.item, t->structure == BATCHLAS_HERMITIAN);
        if (t->structure == BATCHLAS_TRIANGULAR && (t->upper ? c.i > c.j : c.i < c.j))
            value = 0;
        batchlas_host_set(&t->a, c.i, c.j, c.item, t->unit && c.i == c.j ? 1 : value);
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_fill_diagonal(batchlas_queue *queue, const batchlas_diagonal_task *t) {
    const int64_t row = batchlas_max(0, -t->offset), col = batchlas_max(0, t->offset);
    for (cursor c = entries_of(&t->values, NULL, false); next(&c);)
        if (row + c.j < batchlas_item_rows(&t->a, c.item) && col + c.j < batchlas_item_cols(&t->a, c.item))
            batchlas_host_set(&t->a, row + c.j, col + c.j, c.item,
                              batchlas_host_get(&t->values, 0, c.j, c.item));
    return BATCHLAS_OK;
}

static void *entry_of(const batchlas_view *v, void *const *pointers, const cursor *c) {
    return pointers ? batchlas_advance(pointers[c->item], v->type, c->j * v->ld + c->i)
                    : batchlas_entry(v, c->i, c->j, c->item);
}

batchlas_status batchlas_host_copy(batchlas_queue *queue, const batchlas_copy_task *t) {
    for (cursor c = entries_of(&t->to, &t->from, false); next(&c);) {
        const void *from = entry_of(&t->from, t->from_pointers, &c);
        void *to = entry_of(&t->to, t->to_pointers, &c);
        if (t->from.type == t->to.type) {
            memmove(to, from, (size_t)c.rows * batchlas_type_size(t->to.type));
            c.i = c.rows;
        } else {
            batchlas_store(t->to.type, to, batchlas_load(t->from.type, from));
        }
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_add(batchlas_queue *queue, const batchlas_add_task *t) {
    const bool transposed = t->trans != BATCHLAS_NO_TRANS;
    for (cursor c = entries_of(&t->b, &t->a, transposed); next(&c);) {
        const double complex x =
            batchlas_host_get(&t->a, transposed ? c.j : c.i, transposed ? c.i : c.j, c.item);
        double complex sum = batchlas_host_times(t->alpha, t->trans == BATCHLAS_CONJ_TRANS ? conj(x) : x);
        if (!batchlas_is_zero(t->beta))
            sum += batchlas_host_times(t->beta, batchlas_host_get(&t->b, c.i, c.j, c.item));
        batchlas_host_set(&t->b, c.i, c.j, c.item, sum);
    }
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_mirror(batchlas_queue *queue, const batchlas_mirror_task *t) {
    const bool copies = t->kind >= BATCHLAS_MIRROR_PLAIN, conjugates = t->kind == BATCHLAS_MIRROR_CONJUGATE;
    for (cursor c = entries_of(&t->a, copies ? &t->a : NULL, copies); next(&c);) {
        if (t->keep_upper ? c.i > c.j : c.i < c.j) {
            const double complex x = copies ? batchlas_host_get(&t->a, c.j, c.i, c.item) : 0;
            batchlas_host_set(&t->a, c.i, c.j, c.item, conjugates ? conj(x) : x);
        } else if (c.i == c.j && (conjugates || t->kind == BATCHLAS_MIRROR_ZERO_UNIT)) {
            batchlas_host_set(&t->a, c.i, c.i, c.item,
                              conjugates ? creal(batchlas_host_get(&t->a, c.i, c.i, c.item)) : 1);
        }
    }
    return BATCHLAS_OK;
}

/* The larger of the two, and NaN if either is. */
static long double larger(long double a, long double b) { return isnan(a) || a > b ? a : b; }

/* long double's range holds the square of any double, so nothing needs scaling. */
static long double item_norm(const batchlas_view *a, int64_t item, batchlas_norm_kind kind) {
    const bool by_rows = kind == BATCHLAS_NORM_INFINITY;
    const int64_t rows = batchlas_item_rows(a, item), cols = batchlas_item_cols(a, item);
    long double result = 0;
    for (int64_t line = 0; line < (by_rows ? rows : cols); line++) {
        long double sum = 0;
        for (int64_t k = 0; k < (by_rows ? cols : rows); k++) {
            const double complex x = batchlas_host_get(a, by_rows ? line : k, by_rows ? k : line, item);
            const long double square = (long double)creal(x) * creal(x) + (long double)cimag(x) * cimag(x);
            sum = kind == BATCHLAS_NORM_MAX ? larger(sum, sqrtl(square))
                                            : sum + (kind == BATCHLAS_NORM_FROBENIUS ? square : sqrtl(square));
        }
        result = kind == BATCHLAS_NORM_FROBENIUS ? result + sum : larger(result, sum);
    }
    return kind == BATCHLAS_NORM_FROBENIUS ? sqrtl(result) : result;
}

batchlas_status batchlas_host_norm(batchlas_queue *queue, const batchlas_norm_task *t) {
    for (int64_t item = 0; item < t->a.batch; item++)
        batchlas_host_set(&t->norms, 0, 0, item, (double)item_norm(&t->a, item, t->kind));
    return BATCHLAS_OK;
}
