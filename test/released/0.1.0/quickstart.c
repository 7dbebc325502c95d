/* The eigenvalues of 1000 tridiagonal matrices. Prints "0.381966 1.38197 2.61803 3.61803". */
#include <batchlas/batchlas.h>
#include <stdio.h>

int main(void) {
    batchlas_queue *q = NULL;
    if (batchlas_queue_create_default(&q)) {
        fprintf(stderr, "%s\n", batchlas_last_error());
        return 1;
    }
    batchlas_matrix a = batchlas_matrix_create(q, BATCHLAS_F64, 4, 4, batchlas_batch(1000), NULL);
    batchlas_vector w = batchlas_vector_create(q, BATCHLAS_F64, 4, batchlas_batch(1000), NULL);

    const batchlas_scalar off_diagonal = batchlas_real(-1);
    const bool failed = batchlas_fill_tridiagonal(q, a.view, off_diagonal, batchlas_real(2), off_diagonal) ||
                        batchlas_syev(q, a.view, w.view, NULL) || batchlas_queue_wait(q);
    if (failed) {
        fprintf(stderr, "%s\n", batchlas_last_error());
    } else {
        const double *last = batchlas_vector_view_at(w.view, 0, 999);
        printf("%g %g %g %g\n", last[0], last[1], last[2], last[3]);
    }
    batchlas_vector_free(&w);
    batchlas_matrix_free(&a);
    batchlas_queue_destroy(q);
    return failed;
}
