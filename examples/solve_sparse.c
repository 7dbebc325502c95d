/* Solves A x = b for a square Matrix Market file, where b is A times a vector of ones. It tries the solvers
 * that suit the matrix, cheapest first, until one succeeds, and prints the steps and the true residual of each.
 */
#include <batchlas/batchlas.h>

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { NARROW = 16, WIDEST = 4000, MOST_BAND_ENTRIES = 1 << 28 };

static const double tolerance = 1e-10;

typedef struct problem {
    batchlas_queue *queue;
    batchlas_csr_view a;
    batchlas_view b, x, residual;
    batchlas_vector_view norms, info, steps, pivots;
    int64_t kl, ku;
    bool may_be_definite; /* it is Hermitian, with a positive diagonal */
} problem;

static void must(batchlas_status status) {
    if (!status)
        return;
    fprintf(stderr, "solve_sparse: %s\n", batchlas_last_error());
    exit(1);
}

static int by_column(const void *x, const void *y) { return *(const int32_t *)x - *(const int32_t *)y; }

/* The reader sorts each row's columns. */
static batchlas_c128 entry(batchlas_csr_view a, int32_t row, int32_t col) {
    const int32_t *found = bsearch(&col, a.columns + a.offsets[row],
                                   (size_t)(a.offsets[row + 1] - a.offsets[row]), sizeof col, by_column);
    return !found                    ? (batchlas_c128){0, 0}
           : a.type == BATCHLAS_C128 ? ((const batchlas_c128 *)a.values)[found - a.columns]
                                     : (batchlas_c128){((const double *)a.values)[found - a.columns], 0};
}

static void inspect(problem *p) {
    p->may_be_definite = true;
    for (int32_t row = 0; row < p->a.rows; row++) {
        p->may_be_definite &= entry(p->a, row, row).re > 0;
        for (int32_t k = p->a.offsets[row]; k < p->a.offsets[row + 1]; k++) {
            const int32_t other = p->a.columns[k];
            const batchlas_c128 x = entry(p->a, row, other), y = entry(p->a, other, row);
            p->may_be_definite &= x.re == y.re && x.im == -y.im;
            p->kl = row - other > p->kl ? row - other : p->kl;
            p->ku = other - row > p->ku ? other - row : p->ku;
        }
    }
}

/* Ends the solver's line of output. Returns whether it has succeeded. */
static bool judge(const problem *p) {
    must(batchlas_copy(p->queue, p->b, p->residual));
    must(batchlas_column_norms(p->queue, p->b, batchlas_vector_view_slice(p->norms, batchlas_range(0, 1))));
    must(batchlas_spmm(p->queue, batchlas_real(-1), p->a, p->x, batchlas_real(1), p->residual, NULL));
    must(batchlas_column_norms(p->queue, p->residual,
                               batchlas_vector_view_slice(p->norms, batchlas_range(1, 2))));
    must(batchlas_queue_wait(p->queue));
    const double *norms = p->norms.data;
    const int32_t info = *(const int32_t *)p->info.data;
    printf("relative residual %.2e", norms[1] == 0 ? 0 : norms[1] / norms[0]);
    if (info)
        printf(", failed with info %" PRId32, info);
    putchar('\n');
    return !info;
}

static bool solve_as_band(const problem *p) {
    const int64_t rows = 2 * p->kl + p->ku + 1;
    if (p->kl + p->ku > WIDEST || rows * p->a.rows > MOST_BAND_ENTRIES)
        return false;
    batchlas_matrix ab = batchlas_matrix_create(p->queue, p->a.type, rows, p->a.rows, batchlas_batch(1),
                                                &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE});
    must(batchlas_csr_to_band(p->queue, p->a, batchlas_kl(p->kl), batchlas_ku(p->ku), ab.view, NULL));
    must(batchlas_copy(p->queue, p->b, p->x));
    must(batchlas_gbsv(p->queue, batchlas_kl(p->kl), batchlas_ku(p->ku), ab.view, p->pivots, p->x,
                       &(batchlas_gbsv_options){.info = p->info}));
    printf("banded LU, with %" PRId64 " diagonals below and %" PRId64 " above: ", p->kl, p->ku);
    const bool solved = judge(p);
    batchlas_matrix_free(&ab);
    return solved;
}

/* If an incomplete factorisation breaks down, the solver goes without it. */
static bool iterate(const problem *p, bool by_cg) {
    const batchlas_operator a = batchlas_operator_of_csr(p->a);
    batchlas_preconditioner *factors;
    must(batchlas_preconditioner_create(
        p->queue, a,
        &(batchlas_preconditioner_options){.kind = by_cg ? BATCHLAS_IC : BATCHLAS_ILU, .info = p->info},
        &factors));
    const bool factored = !*(const int32_t *)p->info.data;
    const batchlas_krylov_options options = {.relative_tolerance = tolerance,
                                             .most_steps = 2000,
                                             .restart = 100,
                                             .preconditioner = factored ? factors : NULL,
                                             .steps = p->steps,
                                             .info = p->info};
    must((by_cg ? batchlas_cg : batchlas_gmres)(p->queue, a, p->b, p->x, &options));
    must(batchlas_queue_wait(p->queue));
    batchlas_preconditioner_destroy(factors);
    printf("%s%s: %" PRId32 " steps, ", by_cg ? "CG" : "GMRES",
           !factored ? ""
           : by_cg   ? " with IC(0)"
                     : " with ILU(0)",
           *(const int32_t *)p->steps.data);
    return judge(p);
}

static bool solve(batchlas_queue *queue, batchlas_csr_view a) {
    batchlas_matrix vectors = batchlas_matrix_ones(queue, a.type, a.rows, 1, batchlas_batch(3), NULL);
    batchlas_vector norms = batchlas_vector_create(queue, BATCHLAS_F64, 2, batchlas_batch(1), NULL),
                    integers = batchlas_vector_create(queue, BATCHLAS_I32, a.rows + 2, batchlas_batch(1), NULL);
    problem p = {queue,
                 a,
                 batchlas_view_item(vectors.view, 0),
                 batchlas_view_item(vectors.view, 1),
                 batchlas_view_item(vectors.view, 2),
                 .norms = norms.view,
                 .info = batchlas_vector_view_slice(integers.view, batchlas_range(0, 1)),
                 .steps = batchlas_vector_view_slice(integers.view, batchlas_range(1, 2)),
                 .pivots = batchlas_vector_view_slice(integers.view, batchlas_from(2))};
    inspect(&p);
    must(batchlas_spmm(queue, batchlas_real(1), a, p.x, batchlas_real(0), p.b, NULL));
    const bool narrow = p.kl + p.ku <= NARROW;
    const bool solved = (narrow && solve_as_band(&p)) || (p.may_be_definite && iterate(&p, true)) ||
                        iterate(&p, false) || (!narrow && solve_as_band(&p));
    batchlas_matrix_free(&vectors);
    batchlas_vector_free(&norms);
    batchlas_vector_free(&integers);
    return solved;
}

int main(int argc, char **argv) {
    const bool help = argc == 2 && !strcmp(argv[1], "--help");
    if (help || argc != 2) {
        fputs("Usage: solve_sparse FILE.mtx\n"
              "Picks a solver for a square Matrix Market file, and prints its steps and its true residual.\n",
              help ? stdout : stderr);
        return help ? 0 : 2;
    }
    batchlas_queue *queue;
    must(batchlas_queue_create_default(&queue));
    batchlas_csr a = batchlas_csr_read(queue, argv[1], NULL);
    must(a.view.error.status);
    const bool square = a.view.rows == a.view.cols, solved = square && solve(queue, a.view);
    if (!square)
        fprintf(stderr, "solve_sparse: %s is not square: it is %" PRId64 " x %" PRId64 "\n", argv[1],
                a.view.rows, a.view.cols);
    else if (!solved)
        fprintf(stderr, "solve_sparse: no solver succeeded, so the matrix may be singular or not finite\n");
    batchlas_csr_free(&a);
    batchlas_queue_destroy(queue);
    return !solved;
}
