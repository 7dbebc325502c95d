/* The steps of core/tasks/ortho.h. Products go through CBLAS in double, a slab of rows at a time. */
#include "host/blas.h"

#include <string.h>

enum { SLAB_ROWS = 256 };

static int64_t parts_of(const batchlas_view *v) { return batchlas_is_complex(v->type) ? 2 : 1; }

/* So many rows of an item from `first` on, packed and in double. */
static void widen(const batchlas_view *v, int64_t item, int64_t first, int64_t rows, double *to) {
    const int64_t reals = rows * parts_of(v);
    for (int64_t j = 0; j < v->cols; j++) {
        const void *column = batchlas_entry(v, first, j, item);
        for (int64_t i = 0; i < reals; i++)
            *to++ = batchlas_is_single(v->type) ? ((const float *)column)[i] : ((const double *)column)[i];
    }
}

typedef struct wide_product {
    bool is_complex, adjoint;
    int m, n, k;
    double alpha, beta;
    int ldc;
} wide_product;

/* c = alpha op(a) b + beta c, where a and b are packed. */
static void multiply(wide_product p, const double *a, const double *b, void *c) {
    const enum CBLAS_TRANSPOSE op = p.adjoint ? CblasConjTrans : CblasNoTrans;
    const int lda = p.adjoint ? p.k : p.m;
    const batchlas_cblas_factor alpha = {.doubles = {p.alpha}}, beta = {.doubles = {p.beta}};
    batchlas_cblas_gemm(p.is_complex ? BATCHLAS_C128 : BATCHLAS_F64, op, CblasNoTrans, p.m, p.n, p.k, alpha, a,
                        lda, b, p.k, beta, c, p.ldc);
}

static void mirror_squares(const batchlas_view *g, int64_t item) {
    for (int64_t col = 0; col < g->cols; col++) {
        const int64_t j = col % g->rows;
        for (int64_t i = 0; i < j; i++)
            batchlas_host_set(g, j, col - j + i, item, conj(batchlas_host_get(g, i, col, item)));
        batchlas_host_set(g, j, col, item, creal(batchlas_host_get(g, j, col, item)));
    }
}

batchlas_status batchlas_host_gram(batchlas_queue *queue, const batchlas_gram_task *t) {
    const int64_t slab = SLAB_ROWS * parts_of(&t->x);
    batchlas_block block = {0};
    const batchlas_status status =
        batchlas_host_block((size_t)(slab * (t->x.cols + t->y.cols)) * sizeof(double), &block);
    for (int64_t item = 0; !status && item < t->g.batch; item++) {
        double *x = block.data, *y = x + slab * t->x.cols;
        if (!batchlas_takes_part(t->mask, item))
            continue;
        for (int64_t first = 0; first < t->x.rows; first += SLAB_ROWS) {
            const int64_t rows = batchlas_min(SLAB_ROWS, t->x.rows - first);
            widen(&t->x, item, first, rows, x);
            widen(&t->y, item, first, rows, y);
            multiply((wide_product){batchlas_is_complex(t->x.type), true, (int)t->x.cols, (int)t->y.cols,
                                    (int)rows, t->alpha, first > 0, (int)t->g.ld},
                     x, y, batchlas_entry(&t->g, 0, 0, item));
        }
        if (t->hermitian)
            mirror_squares(&t->g, item);
    }
    batchlas_block_free(&block);
    return status;
}

static void store_slab(const batchlas_combine_task *t, int64_t item, int64_t first, int64_t rows,
                       const double *product) {
    for (int64_t j = 0; j < t->coefficients.cols; j++) {
        void *column = batchlas_entry(&t->to, first, batchlas_column_past_gap(j, t->split, t->gap), item);
        float *singles = column;
        double *doubles = column;
        for (int64_t i = 0; i < rows * parts_of(&t->to); i++, product++) {
            if (batchlas_is_single(t->to.type))
                singles[i] = (float)(t->subtracts ? singles[i] - *product : *product);
            else
                doubles[i] = t->subtracts ? doubles[i] - *product : *product;
        }
    }
}

batchlas_status batchlas_host_combine(batchlas_queue *queue, const batchlas_combine_task *t) {
    const int64_t parts = parts_of(&t->from), depth = t->from.cols, cols = t->coefficients.cols;
    batchlas_block block = {0};
    const batchlas_status status = batchlas_host_block(
        (size_t)(parts * (depth * cols + SLAB_ROWS * (depth + cols))) * sizeof(double), &block);
    for (int64_t item = 0; !status && item < t->from.batch; item++) {
        double *c = block.data, *from = c + parts * depth * cols, *product = from + parts * SLAB_ROWS * depth;
        if (!batchlas_takes_part(t->mask, item))
            continue;
        widen(&t->coefficients, item, 0, depth, c);
        for (int64_t first = 0; first < t->from.rows; first += SLAB_ROWS) {
            const int64_t rows = batchlas_min(SLAB_ROWS, t->from.rows - first);
            widen(&t->from, item, first, rows, from);
            multiply((wide_product){parts > 1, false, (int)rows, (int)cols, (int)depth, 1, 0, (int)rows}, from,
                     c, product);
            store_slab(t, item, first, rows, product);
        }
    }
    batchlas_block_free(&block);
    return status;
}

/* Copies g to a, scaled to a unit diagonal, and clears c. Returns whether g is finite. */
static bool equilibrate(const batchlas_inverse_cholesky_task *t, int64_t item, double complex *a,
                        double *scales) {
    const int64_t n = t->g.cols;
    bool finite = true;
    for (int64_t i = 0; i < n; i++) {
        const double square = creal(batchlas_host_get(&t->g, i, i, item));
        scales[i] = batchlas_is_safe_square(square) ? 1 / sqrt(square) : 0;
    }
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = 0; i < n; i++) {
            a[j * n + i] = scales[i] * (scales[j] * batchlas_host_get(&t->g, i, j, item));
            finite &= batchlas_host_is_finite(a[j * n + i]);
            batchlas_host_set(&t->c, i, j, item, 0);
        }
    }
    return finite;
}

/* Each column of a holds its coefficients above the diagonal, and the Schur complement from there down. */
static void invert_item(const batchlas_inverse_cholesky_task *t, int64_t item, double complex *a,
                        double *scales) {
    const int64_t n = t->g.cols;
    const bool finite = equilibrate(t, item, a, scales);
    int32_t rank = 0;
    double amplifications = 0;
    for (int64_t j = 0; finite && j < n; j++) {
        double complex *own = a + j * n;
        const double pivot = creal(own[j]);
        double squares = 0, peak = 0;
        own[j] = 1;
        for (int64_t i = 0; i < n; i++) {
            const double square = creal(own[i] * conj(own[i]));
            squares += i <= j ? square : 0;
            peak = fmax(peak, i > j ? square : 0);
        }
        const bool kept = batchlas_keeps_column(t, pivot, squares, peak);
        for (int64_t k = j + 1; k < n; k++) {
            const double complex multiplier = kept ? conj(own[k]) / pivot : 0;
            a[k * n + j] = 0;
            for (int64_t i = 0; i < n; i = i == j ? k : i + 1)
                a[k * n + i] -= multiplier * own[i];
        }
        for (int64_t i = 0; kept && i <= j; i++)
            batchlas_host_set(&t->c, i, rank, item, scales[i] / sqrt(pivot) * own[i]);
        rank += kept;
        amplifications += kept ? squares / pivot : 0;
    }
    batchlas_record_rank(t, item, finite ? rank : -1, amplifications);
}

batchlas_status batchlas_host_inverse_cholesky(batchlas_queue *queue, const batchlas_inverse_cholesky_task *t) {
    const int64_t n = t->g.cols;
    batchlas_block block = {0};
    const batchlas_status status = batchlas_host_block((size_t)(n * n + n) * sizeof(double complex), &block);
    for (int64_t item = 0; !status && item < t->g.batch; item++) {
        if (batchlas_takes_part(t->mask, item))
            invert_item(t, item, block.data, (double *)block.data + 2 * n * n);
        else if (t->ranks)
            t->ranks[item] = 0;
    }
    batchlas_block_free(&block);
    return status;
}

batchlas_status batchlas_host_copy_columns(batchlas_queue *queue, const batchlas_copy_columns_task *t) {
    for (int64_t item = 0; item < t->from.batch; item++) {
        for (int64_t j = 0; batchlas_takes_part(t->mask, item) && j < t->from.cols; j++) {
            const int64_t col =
                t->reversed ? t->from.cols - 1 - j : batchlas_column_past_gap(j, t->split, t->gap);
            memcpy(batchlas_entry(&t->to, 0, col, item), batchlas_entry(&t->from, 0, j, item),
                   (size_t)t->from.rows * batchlas_type_size(t->from.type));
        }
    }
    return BATCHLAS_OK;
}

/* LAPACK's reflectors are fast enough here. */
batchlas_status batchlas_host_choose_ortho(batchlas_queue *queue, const batchlas_ortho_route_task *t) {
    *t->faster = false;
    return BATCHLAS_OK;
}
