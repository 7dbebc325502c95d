/* Copies, transposes and other entry-by-entry work. On mixed sizes these touch the entries that are active in
 * all operands. An input and an output must not overlap unless the comment allows it. These calls have no info,
 * so a bad item of an indirect view is left alone, and reported by batchlas_queue_wait. */
#ifndef BATCHLAS_ELEMENTWISE_H
#define BATCHLAS_ELEMENTWISE_H

#include <batchlas/queue.h>
#include <batchlas/view.h>

#ifdef __cplusplus
extern "C" {
#endif

/* to = from, in any layouts of the same shape. Converts between precisions and from real to complex; complex to
 * real and conversions of I32 are unsupported. Either side may be plain host memory, and then the call waits.
 */
batchlas_status batchlas_copy(batchlas_queue *queue, batchlas_view from, batchlas_view to);

/* to = from^T, and to = from^H. */
batchlas_status batchlas_transpose(batchlas_queue *queue, batchlas_view from, batchlas_view to);
batchlas_status batchlas_conj_transpose(batchlas_queue *queue, batchlas_view from, batchlas_view to);

/* a = alpha a. With alpha = 0, a is not read. */
batchlas_status batchlas_scale(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a);

typedef struct batchlas_add_options {
    batchlas_trans trans_a;
    batchlas_vector_view alphas, betas; /* optional: as in batchlas_gemm_options */
} batchlas_add_options;

/* b = alpha op(a) + beta b. An operand whose factor is 0 is not read. Without a transpose, a may be b. */
batchlas_status batchlas_add(batchlas_queue *queue, batchlas_scalar alpha, batchlas_view a,
                             batchlas_scalar beta, batchlas_view b, const batchlas_add_options *options);

/* a = diag(factors) a, and a = a diag(factors). `factors` has a's type or its real type, and one entry for each
 * row, or for each column. */
batchlas_status batchlas_scale_rows(batchlas_queue *queue, batchlas_vector_view factors, batchlas_view a);
batchlas_status batchlas_scale_columns(batchlas_queue *queue, batchlas_vector_view factors, batchlas_view a);

/* c(i, j) = a(i, j) b(i, j), and c(i, j) = a(i, j) / b(i, j). All three have one type and shape, and c may be a
 * or b. Division by zero gives what it does in C, and is not flagged. */
batchlas_status batchlas_multiply_entries(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                          batchlas_view c);
batchlas_status batchlas_divide_entries(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                        batchlas_view c);

/* Keeps the triangle `uplo` and zeroes the rest. BATCHLAS_UNIT also puts ones on the diagonal. */
batchlas_status batchlas_triangularize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo,
                                       batchlas_diag diag);

/* Copies the triangle `uplo` of square items over the other one. hermitize conjugates it, and makes the
 * diagonal real. On mixed sizes they work on each item's leading active square. */
batchlas_status batchlas_symmetrize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo);
batchlas_status batchlas_hermitize(batchlas_queue *queue, batchlas_view a, batchlas_uplo uplo);

typedef enum batchlas_norm_kind {
    BATCHLAS_NORM_FROBENIUS = 331,
    BATCHLAS_NORM_ONE,      /* the largest column sum */
    BATCHLAS_NORM_INFINITY, /* the largest row sum */
    BATCHLAS_NORM_MAX,      /* the largest magnitude */
    BATCHLAS_NORM_TWO       /* the largest singular value, by gesvd; an Inf in the item gives NaN too */
} batchlas_norm_kind;

typedef struct batchlas_norm_options {
    batchlas_norm_kind kind;
} batchlas_norm_options;

/* One norm per item, in a's real type. It overflows only if the norm itself does. An item with a NaN gives NaN,
 * and an empty one 0. */
batchlas_status batchlas_norm(batchlas_queue *queue, batchlas_view a, batchlas_vector_view norms,
                              const batchlas_norm_options *options);

/* norms[j] = the 2-norm of column j, in a's real type, under the rules of batchlas_norm. */
batchlas_status batchlas_column_norms(batchlas_queue *queue, batchlas_view a, batchlas_vector_view norms);

typedef struct batchlas_column_dots_options {
    bool unconjugated; /* as BLAS's dotu, rather than dotc */
} batchlas_column_dots_options;

/* dots[j] = a(:, j)^H b(:, j), for a and b of one type and shape. The sums are taken in double, in an order
 * that does not depend on the batch. */
batchlas_status batchlas_column_dots(batchlas_queue *queue, batchlas_view a, batchlas_view b,
                                     batchlas_vector_view dots, const batchlas_column_dots_options *options);

#ifdef __cplusplus
}
#endif
#endif
