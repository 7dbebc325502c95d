/* Fills, copies and norms on the host. They compute in double and round once. */
#include "core/random.h"
#include "host/entries.h"

#include <math.h>
#include <string.h>

/* A position in the entries that are active in `a`, and in the operands that follow it, which may be NULL. */
typedef struct cursor {
    batchlas_queue *queue;
    const batchlas_view *a, *other;
    bool other_is_transposed;
    const batchlas_view *third, *of_rows, *of_cols; /* a matrix, and two vectors */
    int64_t item, i, j, rows, cols;
} cursor;

static cursor entries_of(batchlas_queue *queue, const batchlas_view *a, const batchlas_view *other,
                         bool other_is_transposed) {
    return (cursor){queue, a, other, other_is_transposed, .item = -1};
}

static void report_misplaced(batchlas_queue *queue, int64_t item) {
    batchlas_host_report(queue, &(batchlas_report)BATCHLAS_ELEMENTWISE_REPORT, item,
                         BATCHLAS_INFO_SHAPES_DISAGREE);
}

/* Each of these two narrows the cursor's item to an operand's, and returns whether that is misplaced. */
static bool narrow_to_matrix(cursor *c, const batchlas_view *v, bool transposed) {
    if (!v)
        return false;
    const batchlas_shape shape = batchlas_shape_of(v);
    const int64_t extents[] = {batchlas_item_rows(v, c->item), batchlas_item_cols(v, c->item)};
    c->rows = batchlas_min(c->rows, extents[transposed]);
    c->cols = batchlas_min(c->cols, extents[!transposed]);
    return batchlas_is_misplaced(&shape, c->item);
}

static bool narrow_to_vector(int64_t *length, const batchlas_view *v, int64_t item) {
    if (!v || *length < 0)
        return false;
    const batchlas_shape shape = batchlas_shape_of(v);
    *length = batchlas_entries_within(&shape, *length, item);
    return *length < 0 && batchlas_view_is_indirect(v);
}

/* Finds the extents of the cursor's item. Returns whether all its operands are sound. */
static bool enter_item(cursor *c) {
    c->rows = c->cols = INT64_MAX;
    const bool misplaced =
        narrow_to_matrix(c, c->a, false) || narrow_to_matrix(c, c->other, c->other_is_transposed) ||
        narrow_to_matrix(c, c->third, false) || narrow_to_vector(&c->rows, c->of_rows, c->item) ||
        narrow_to_vector(&c->cols, c->of_cols, c->item);
    if (misplaced)
        report_misplaced(c->queue, c->item);
    return c->rows >= 0 && c->cols >= 0;
}

static bool next(cursor *c) {
    if (++c->i < c->rows)
        return true;
    c->i = 0;
    if (++c->j < c->cols)
        return true;
    for (c->j = 0; ++c->item < c->a->batch;)
        if (enter_item(c) && c->rows && c->cols)
            return true;
    return false;
}

batchlas_scalar batchlas_host_item_scalar(batchlas_scalar factor, const batchlas_view *scalars, int64_t item) {
    if (!scalars->type)
        return factor;
    const double complex x = batchlas_host_times(factor, batchlas_host_get(scalars, 0, 0, item));
    return batchlas_complex(creal(x), cimag(x));
}

double complex batchlas_host_times(batchlas_scalar factor, double complex x) {
    if (batchlas_is_zero(factor))
        return 0;
    return factor.im == 0 ? factor.re * x : batchlas_host_value(factor) * x;
}

batchlas_status batchlas_host_fill(batchlas_queue *queue, const batchlas_fill_task *t) {
    for (cursor c = entries_of(queue, &t->a, NULL, false); next(&c);)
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
    for (cursor c = entries_of(queue, &t->a, NULL, false); next(&c);) {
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
    for (cursor c = entries_of(queue, &t->a, NULL, false); ++c.item < t->a.batch;) {
        int64_t length = enter_item(&c) ? batchlas_max(batchlas_min(c.rows - row, c.cols - col), 0) : 0;
        if (narrow_to_vector(&length, &t->values, c.item))
            report_misplaced(queue, c.item);
        for (int64_t k = 0; k < length; k++)
            batchlas_host_set(&t->a, row + k, col + k, c.item, batchlas_host_get(&t->values, 0, k, c.item));
    }
    return BATCHLAS_OK;
}

/* Whether the views' capacities are all that there is to know of their extents. */
static bool are_regular(const batchlas_view *a, const batchlas_view *b) {
    return !batchlas_view_is_irregular(a) && !batchlas_view_is_irregular(b);
}

batchlas_status batchlas_host_copy(batchlas_queue *queue, const batchlas_copy_task *t) {
    const bool same_type = t->from.type == t->to.type;
    if (same_type && !t->increment && are_regular(&t->from, &t->to) && t->from.rows == t->to.rows &&
        t->from.cols == t->to.cols) {
        const int64_t together =
            batchlas_view_is_packed(&t->from) && batchlas_view_is_packed(&t->to) ? t->to.batch : 1;
        for (int64_t item = 0; item < t->to.batch; item += together)
            batchlas_copy_entries(batchlas_leading_entries(&t->from, item, t->to.rows, t->to.cols * together),
                                  0, batchlas_entries_of(&t->to, item));
        return BATCHLAS_OK;
    }
    for (cursor c = entries_of(queue, &t->to, &t->from, false); next(&c);) {
        const void *from = batchlas_entry(&t->from, c.i, c.j, c.item);
        void *to = batchlas_entry(&t->to, c.i, c.j, c.item);
        if (t->increment) {
            *(uint32_t *)to = *(const uint32_t *)from + (uint32_t)t->increment;
        } else if (same_type) {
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
    if (transposed && batchlas_is_one(t->alpha) && batchlas_is_zero(t->beta) && !t->alphas.type &&
        t->a.type == t->b.type && are_regular(&t->a, &t->b)) {
        for (int64_t item = 0; item < t->b.batch; item++)
            batchlas_transpose_entries(batchlas_entries_of(&t->a, item), t->trans == BATCHLAS_CONJ_TRANS,
                                       batchlas_entries_of(&t->b, item));
        return BATCHLAS_OK;
    }
    for (cursor c = entries_of(queue, &t->b, &t->a, transposed); next(&c);) {
        const double complex x =
            batchlas_host_get(&t->a, transposed ? c.j : c.i, transposed ? c.i : c.j, c.item);
        const batchlas_scalar alpha = batchlas_host_item_scalar(t->alpha, &t->alphas, c.item),
                              beta = batchlas_host_item_scalar(t->beta, &t->betas, c.item);
        double complex sum = batchlas_host_times(alpha, t->trans == BATCHLAS_CONJ_TRANS ? conj(x) : x);
        if (!batchlas_is_zero(beta))
            sum += batchlas_host_times(beta, batchlas_host_get(&t->b, c.i, c.j, c.item));
        batchlas_host_set(&t->b, c.i, c.j, c.item, sum);
    }
    return BATCHLAS_OK;
}

/* Real numbers stay real, so that an infinity does not bring a NaN. */
static double complex combined(double complex x, double complex y, bool complex_y, bool divides) {
    return complex_y ? (divides ? x / y : x * y) : divides ? x / creal(y) : x * creal(y);
}

batchlas_status batchlas_host_scale_lines(batchlas_queue *queue, const batchlas_scale_lines_task *t) {
    cursor c = entries_of(queue, &t->to, &t->from, false);
    *(t->rows ? &c.of_rows : &c.of_cols) = &t->factors;
    while (next(&c))
        batchlas_host_set(&t->to, c.i, c.j, c.item,
                          combined(batchlas_host_get(&t->from, c.i, c.j, c.item),
                                   batchlas_host_get(&t->factors, 0, t->rows ? c.i : c.j, c.item),
                                   batchlas_is_complex(t->factors.type), false));
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_entrywise(batchlas_queue *queue, const batchlas_entrywise_task *t) {
    cursor c = entries_of(queue, &t->c, &t->a, false);
    for (c.third = &t->b; next(&c);)
        batchlas_host_set(&t->c, c.i, c.j, c.item,
                          combined(batchlas_host_get(&t->a, c.i, c.j, c.item),
                                   batchlas_host_get(&t->b, c.i, c.j, c.item), batchlas_is_complex(t->b.type),
                                   t->divides));
    return BATCHLAS_OK;
}

batchlas_status batchlas_host_mirror(batchlas_queue *queue, const batchlas_mirror_task *t) {
    const bool copies = t->kind >= BATCHLAS_MIRROR_PLAIN, conjugates = t->kind == BATCHLAS_MIRROR_CONJUGATE;
    if (t->kind == BATCHLAS_MIRROR_ZERO && !batchlas_view_is_irregular(&t->a) &&
        !batchlas_view_is_empty(&t->a)) {
        const int64_t down = t->keep_upper, across = !t->keep_upper;
        for (int64_t item = 0; item < t->a.batch; item++)
            batchlas_clear_entries(
                batchlas_triangle_of(batchlas_entries_at(batchlas_entries_of(&t->a, item), down, across,
                                                         t->a.rows - down, t->a.cols - across),
                                     !t->keep_upper));
        return BATCHLAS_OK;
    }
    for (cursor c = entries_of(queue, &t->a, copies ? &t->a : NULL, copies); next(&c);) {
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
static inline long double line_norm(batchlas_type type, const char *entry, int64_t step, int64_t count,
                                    batchlas_norm_kind kind) {
    long double sum = 0;
    for (int64_t k = 0; k < count; k++) {
        const batchlas_scalar x = batchlas_load(type, entry + k * step);
        const long double re = x.re, im = x.im,
                          square = batchlas_is_complex(type) ? re * re + im * im : re * re;
        const long double term = kind == BATCHLAS_NORM_FROBENIUS ? square
                                 : batchlas_is_complex(type)     ? sqrtl(square)
                                                                 : fabsl(re);
        sum = kind == BATCHLAS_NORM_MAX ? larger(sum, term) : sum + term;
    }
    return sum;
}

enum { PARTIAL_SUMS = 16, SQUARES_AT_ONCE = 256 };

/* Of `count` real numbers, a multiple of PARTIAL_SUMS. */
BATCHLAS_VECTORISED static double sum_of_squares(const char *parts, bool single, int64_t count) {
    double sums[PARTIAL_SUMS] = {0};
    // NOLINTBEGIN(clang-analyzer-core.NullDereference): only an empty item has no data
    for (int64_t k = 0; single && k < count; k += PARTIAL_SUMS)
        for (int i = 0; i < PARTIAL_SUMS; i++) {
            const double x = ((const float *)parts)[k + i];
            sums[i] += x * x;
        }
    for (int64_t k = 0; !single && k < count; k += PARTIAL_SUMS)
        for (int i = 0; i < PARTIAL_SUMS; i++) {
            const double x = ((const double *)parts)[k + i];
            sums[i] += x * x;
        }
    // NOLINTEND(clang-analyzer-core.NullDereference)
    for (int half = PARTIAL_SUMS / 2; half; half /= 2)
        for (int i = 0; i < half; i++)
            sums[i] += sums[i + half];
    return sums[0];
}

/* Long double is slow, so runs of adjacent entries are summed in double unless that nears the ends of its
 * range. Moves `first` and `count` past the runs that it has taken. */
static long double take_squares(batchlas_type type, const char **first, int64_t *count) {
    const int64_t parts = batchlas_is_complex(type) ? 2 : 1;
    long double total = 0;
    while (*count * parts > PARTIAL_SUMS) {
        const int64_t length = batchlas_min(*count * parts / PARTIAL_SUMS * PARTIAL_SUMS, SQUARES_AT_ONCE);
        const double sum = sum_of_squares(*first, batchlas_is_single(type), length);
        if (!(sum > 0x1p-900 && sum < INFINITY))
            break;
        total += sum;
        *first += length / parts * batchlas_entry_bytes(type);
        *count -= length / parts;
    }
    return total;
}

static long double item_norm(batchlas_entries a, batchlas_norm_kind kind) {
    a = kind == BATCHLAS_NORM_FROBENIUS ? batchlas_in_fewest_columns(a) : a;
    const bool by_rows = kind == BATCHLAS_NORM_INFINITY;
    const int64_t step = batchlas_entry_bytes(a.type) * (by_rows ? a.ld : 1), count = by_rows ? a.cols : a.rows;
    long double result = 0;
    for (int64_t line = 0; count && line < (by_rows ? a.rows : a.cols); line++) {
        const char *first = batchlas_entry_in(&a, by_rows ? line : 0, by_rows ? 0 : line);
        int64_t left = count;
        if (kind == BATCHLAS_NORM_FROBENIUS)
            result += take_squares(a.type, &first, &left);
        /* The real types get loops of their own. */
        const long double sum = a.type == BATCHLAS_F32   ? line_norm(BATCHLAS_F32, first, step, left, kind)
                                : a.type == BATCHLAS_F64 ? line_norm(BATCHLAS_F64, first, step, left, kind)
                                                         : line_norm(a.type, first, step, left, kind);
        result = kind == BATCHLAS_NORM_FROBENIUS ? result + sum : larger(result, sum);
    }
    return kind == BATCHLAS_NORM_FROBENIUS ? sqrtl(result) : result;
}

static batchlas_entries active_entries(const batchlas_view *a, int64_t item) {
    return batchlas_view_is_irregular(a)
               ? batchlas_leading_entries(a, item, batchlas_item_rows(a, item), batchlas_item_cols(a, item))
               : batchlas_entries_of(a, item);
}

batchlas_status batchlas_host_norm(batchlas_queue *queue, const batchlas_norm_task *t) {
    const batchlas_shape a = batchlas_shape_of(&t->a), norms = batchlas_shape_of(&t->norms);
    for (int64_t item = 0; item < t->a.batch; item++) {
        if (batchlas_is_misplaced(&a, item) || batchlas_is_misplaced(&norms, item))
            report_misplaced(queue, item);
        else
            batchlas_host_set(&t->norms, 0, 0, item, (double)item_norm(active_entries(&t->a, item), t->kind));
    }
    return BATCHLAS_OK;
}

static double complex column_sum(const batchlas_column_sums_task *t, const cursor *c, int64_t col) {
    if (!t->b.type) {
        const batchlas_view column = batchlas_block_at(t->a, 0, col, t->a.rows, 1);
        return (double)item_norm(active_entries(&column, c->item), BATCHLAS_NORM_FROBENIUS);
    }
    long double complex sum = 0;
    for (int64_t i = 0; i < c->rows; i++) {
        const long double complex x = batchlas_host_get(&t->a, i, col, c->item),
                                  y = batchlas_host_get(&t->b, i, col, c->item);
        sum += batchlas_is_complex(t->a.type) ? (t->conjugates ? conjl(x) : x) * y : creall(x) * creall(y);
    }
    return (double complex)sum;
}

batchlas_status batchlas_host_column_sums(batchlas_queue *queue, const batchlas_column_sums_task *t) {
    cursor c = entries_of(queue, &t->a, t->b.type ? &t->b : NULL, false);
    for (c.of_cols = &t->sums; ++c.item < t->a.batch;)
        for (int64_t j = 0, cols = enter_item(&c) ? c.cols : 0; j < cols; j++)
            batchlas_host_set(&t->sums, 0, j, c.item, column_sum(t, &c, j));
    return BATCHLAS_OK;
}
