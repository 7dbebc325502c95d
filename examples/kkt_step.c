/* Minimises x^T H x / 2 - g^T x subject to C x = 0, for many small problems, as an interior-point method does
 * in each step. The system
 *
 *     [H  C^T] [x]   [g]
 *     [C   0 ] [y] = [0]
 *
 * is indefinite, and gives a minimum only if it has as many negative eigenvalues as there are constraints. The
 * program fails unless it finds that, and every x keeps the constraints. */
#include <batchlas/batchlas.h>

#include <stdio.h>
#include <stdlib.h>

enum { UNKNOWNS = 9, CONSTRAINTS = 3, ORDER = UNKNOWNS + CONSTRAINTS, PROBLEMS = 1000 };

static void must(batchlas_status status) {
    if (status) {
        fprintf(stderr, "kkt_step: %s\n", batchlas_last_error());
        exit(1);
    }
}

int main(void) {
    const batchlas_batch_tag batch = batchlas_batch(PROBLEMS);
    const batchlas_slice primal = batchlas_range(0, UNKNOWNS), dual = batchlas_from(UNKNOWNS);
    batchlas_queue *queue = NULL;
    must(batchlas_queue_create_default(&queue));
    batchlas_matrix kkt = batchlas_matrix_zeros(queue, BATCHLAS_F64, ORDER, ORDER, batch, NULL),
                    rhs = batchlas_matrix_zeros(queue, BATCHLAS_F64, ORDER, 1, batch, NULL),
                    c = batchlas_matrix_random(queue, BATCHLAS_F64, CONSTRAINTS, UNKNOWNS, batch, 1, NULL,
                                               NULL);
    batchlas_vector pivots = batchlas_vector_create(queue, BATCHLAS_I32, ORDER, batch, NULL),
                    inertia = batchlas_vector_create(queue, BATCHLAS_I32, 3, batch, NULL),
                    violations = batchlas_vector_create(queue, BATCHLAS_F64, 1, batch, NULL);
    const batchlas_view x = batchlas_view_rows(rhs.view, primal), y = batchlas_view_rows(rhs.view, dual);

    /* Only the lower triangle is read, so C^T is left out. */
    must(batchlas_fill_conditioned(queue, batchlas_view_block(kkt.view, primal, primal), 100, 2,
                                   &(batchlas_spectrum_options){.structure = BATCHLAS_HERMITIAN}));
    must(batchlas_copy(queue, c.view, batchlas_view_block(kkt.view, dual, primal)));
    must(batchlas_fill_random(queue, x, 3, NULL));
    must(batchlas_sysv(queue, kkt.view, pivots.view, rhs.view,
                       &(batchlas_sysv_options){.inertia = inertia.view}));

    /* C x takes the place of the multipliers. */
    must(batchlas_gemm(queue, batchlas_real(1), c.view, x, batchlas_real(0), y, NULL));
    must(batchlas_column_norms(queue, y, violations.view));
    must(batchlas_queue_wait(queue));

    const int32_t(*signs)[3] = inertia.view.data;
    const double *violation = violations.view.data;
    int minima = 0;
    for (int p = 0; p < PROBLEMS; p++)
        minima += signs[p][0] == UNKNOWNS && signs[p][1] == CONSTRAINTS && violation[p] < 1e-11;
    printf("%d of %d steps reach a constrained minimum.\n", minima, PROBLEMS);

    batchlas_matrix_free(&kkt);
    batchlas_matrix_free(&rhs);
    batchlas_matrix_free(&c);
    batchlas_vector_free(&pivots);
    batchlas_vector_free(&inertia);
    batchlas_vector_free(&violations);
    batchlas_queue_destroy(queue);
    return minima != PROBLEMS;
}
