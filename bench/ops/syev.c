/* Hermitian eigenproblems. The problem's `c` holds the eigenvalues, one row for each item. */
#include "machine.h"
#include "operands.h"
#include "support/ratios.h"

#include <lapacke.h>
#include <math.h>

static int64_t usual_batch(int64_t n) { return n <= 32 ? 16384 : clamped((1 << 24) / (n * n), 1, 4096); }

static void prepare(problem *p) {
    p->original = p->input ? input_operand(p) : new_operand(p, p->type, p->n, p->n);
    if (p->op == &syev_singular_op) {
        const batchlas_view x = random_operand(p, p->n, (p->n + 1) / 2, 1);
        must(batchlas_gemm(p->queue, batchlas_real(1), x, x, batchlas_real(0), p->original,
                           &(batchlas_gemm_options){.trans_b = BATCHLAS_CONJ_TRANS}));
    } else if (p->op == &syev_cycle_op) {
        must(batchlas_fill_tridiagonal(p->queue, p->original, batchlas_real(1), batchlas_real(0),
                                       batchlas_real(1)));
        for (int64_t i = 0; i < 2 && p->n > 2; i++) {
            const batchlas_slice row = batchlas_range(i * (p->n - 1), i * (p->n - 1) + 1),
                                 col = batchlas_range((1 - i) * (p->n - 1), (1 - i) * (p->n - 1) + 1);
            must(batchlas_fill(p->queue, batchlas_view_block(p->original, row, col), batchlas_real(1)));
        }
    } else if (!p->input) {
        must(batchlas_fill_random(p->queue, p->original, 1,
                                  &(batchlas_random_options){.structure = BATCHLAS_HERMITIAN}));
    }
    p->a = new_operand(p, p->type, p->n, p->n);
    p->c = new_operand(p, type_real(p->type), 1, p->n);
    p->bytes = 2 * (double)operand_bytes(p->a);
}

/* Even without vectors, since the vendor's routines overwrite a. */
static void restore(problem *p) { this_machine->copy(p->a.data, p->original.data, operand_bytes(p->a)); }

static batchlas_status call(problem *p) {
    return batchlas_syev(p->queue, p->a, batchlas_view_row(p->c, 0, batchlas_all()),
                         &(batchlas_syev_options){.job = (batchlas_job)p->op->variant});
}

static batchlas_view leading(batchlas_view view, int64_t columns) {
    return batchlas_view_block(view, batchlas_all(), batchlas_range(0, columns));
}

static int64_t eighth(const problem *p) { return (p->n + 7) / 8; }

/* The pairs go where the vendor's full solve leaves them. */
static batchlas_status call_for_lowest(problem *p) {
    return batchlas_syevx(p->queue, p->original, batchlas_view_row(p->c, 0, batchlas_range(0, eighth(p))),
                          leading(p->a, eighth(p)), NULL);
}

static double error_of_pairs(problem *p, int64_t item, int64_t k) {
    const syev_ratios ratios =
        syev_ratios_of(fetch_item(p, p->original, item), BATCHLAS_LOWER, leading(fetch_item(p, p->a, item), k),
                       leading(fetch_item(p, p->c, item), k));
    return fmax(ratios.residual, ratios.orthogonality);
}

static double error_with_vectors(problem *p, int64_t item) { return error_of_pairs(p, item, p->n); }
static double error_of_lowest(problem *p, int64_t item) { return error_of_pairs(p, item, eighth(p)); }

static double error_of_values(problem *p, int64_t item) {
    const lapack_int n = (lapack_int)p->n;
    double _Complex *full = host_memory((size_t)n * (size_t)n * sizeof *full);
    double *reference = host_memory((size_t)n * sizeof *reference);
    const int exponent = hermitian_scaled(fetch_item(p, p->original, item), BATCHLAS_LOWER, full);
    if (LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'U', n, full, n, reference))
        abandon("LAPACK could not compute the reference");
    for (lapack_int i = 0; i < n; i++)
        reference[i] = ldexp(reference[i], exponent);
    return eigenvalue_ratio(fetch_item(p, p->c, item), reference);
}

#define EIGENPROBLEM                                                                                           \
    .needs_hermitian = true, .most_items = 1 << 20, .usual_batch = usual_batch,                                \
    .usual_sizes = (const int[]){3, 4, 8, 16, 32, 64, 0}, .prepare = prepare, .restore = restore,              \
    .compete = ON_GPU(compete_syev)

const operation syev_op = {.name = "syev",
                           .summary = "eigenvalues and vectors of Hermitian matrices",
                           .variant = BATCHLAS_VECTORS,
                           .call = call,
                           .error = error_with_vectors,
                           .takes_input = true,
                           EIGENPROBLEM};

const operation syev_singular_op = {
    .name = "syev_singular",
    .summary = "the same for Gram matrices of half rank, whose eigenvalues cluster at 0",
    .variant = BATCHLAS_VECTORS,
    .call = call,
    .error = error_with_vectors,
    EIGENPROBLEM};

const operation syev_cycle_op = {.name = "syev_cycle",
                                 .summary =
                                     "the same for a cycle's adjacency matrix, whose eigenvalues are double",
                                 .variant = BATCHLAS_VECTORS,
                                 .call = call,
                                 .error = error_with_vectors,
                                 EIGENPROBLEM};

const operation syev_values_op = {.name = "syev_values",
                                  .summary = "the eigenvalues alone",
                                  .variant = BATCHLAS_VALUES_ONLY,
                                  .call = call,
                                  .error = error_of_values,
                                  .takes_input = true,
                                  EIGENPROBLEM};

const operation syevx_op = {.name = "syevx",
                            .summary = "the lowest eighth of the eigenpairs, against the vendor's full solve",
                            .variant = BATCHLAS_VECTORS,
                            .call = call_for_lowest,
                            .error = error_of_lowest,
                            .takes_input = true,
                            EIGENPROBLEM};
