/* The lowest frequencies of strings under many tensions, by linear finite elements: K x = lambda M x. It takes
 * LOBPCG with incomplete Cholesky, and then checks the modes with a band solver, since K^-1 M x = x / lambda.
 * The program fails unless it finds the known frequencies. */
#include <batchlas/batchlas.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { NODES = 200, STRINGS = 16, MODES = 3 };

static void must(batchlas_status status) {
    if (status) {
        fprintf(stderr, "vibration_modes: %s\n", batchlas_last_error());
        exit(1);
    }
}

static double tension_of(int string) { return 1 + 0.25 * string; }

static double known_eigenvalue(int string, int mode) {
    const double c = cos(acos(-1) * (mode + 1) / (NODES + 1));
    return tension_of(string) * 6 * (1 - c) / (2 + c);
}

/* Tridiagonal items with one pattern, which the factorisation needs. */
static batchlas_csr assemble(batchlas_queue *queue, double diagonal, double beside, bool by_tension) {
    const batchlas_csr csr =
        batchlas_csr_create(queue, BATCHLAS_F64, NODES, NODES, batchlas_nnz(3 * NODES - 2),
                            batchlas_batch(STRINGS), &(batchlas_csr_options){.layout.shared_pattern = true});
    must(csr.view.error.status);
    double *values = csr.view.values;
    for (int row = 0, at = 0; row < NODES; csr.view.offsets[++row] = at) {
        for (int col = row - (row > 0); col <= row + (row < NODES - 1); col++, at++) {
            csr.view.columns[at] = col;
            for (int s = 0; s < STRINGS; s++)
                values[s * csr.view.value_stride + at] =
                    (by_tension ? tension_of(s) : 1) * (col == row ? diagonal : beside);
        }
    }
    return csr;
}

int main(void) {
    const batchlas_batch_tag batch = batchlas_batch(STRINGS);
    batchlas_queue *queue = NULL;
    must(batchlas_queue_create_default(&queue));
    batchlas_csr k = assemble(queue, 2, -1, true), m = assemble(queue, 4 / 6.0, 1 / 6.0, false);
    batchlas_matrix modes = batchlas_matrix_create(queue, BATCHLAS_F64, NODES, MODES, batch, NULL),
                    image = batchlas_matrix_create(queue, BATCHLAS_F64, NODES, MODES, batch, NULL),
                    band = batchlas_matrix_create(queue, BATCHLAS_F64, 2, NODES, batch, NULL);
    batchlas_vector values = batchlas_vector_create(queue, BATCHLAS_F64, MODES, batch, NULL),
                    errors = batchlas_vector_create(queue, BATCHLAS_F64, MODES, batch, NULL);

    const batchlas_operator stiffness = batchlas_operator_of_csr(k.view);
    batchlas_preconditioner *factor = NULL;
    must(batchlas_preconditioner_create(queue, stiffness,
                                        &(batchlas_preconditioner_options){.kind = BATCHLAS_IC}, &factor));
    must(batchlas_eigsh(
        queue, stiffness, values.view, modes.view,
        &(batchlas_eigsh_options){.b = batchlas_operator_of_csr(m.view), .preconditioner = factor}));

    /* image = lambda K^-1 M x - x */
    must(batchlas_csr_to_band(queue, k.view, batchlas_kl(1), batchlas_ku(0), band.view,
                              &(batchlas_csr_to_band_options){.drop_outside = true}));
    must(batchlas_spmm(queue, batchlas_real(1), m.view, modes.view, batchlas_real(0), image.view, NULL));
    must(batchlas_pbsv(queue, band.view, image.view, NULL));
    must(batchlas_scale_columns(queue, values.view, image.view));
    must(batchlas_add(queue, batchlas_real(-1), modes.view, batchlas_real(1), image.view, NULL));
    must(batchlas_column_norms(queue, image.view, errors.view));
    must(batchlas_queue_wait(queue));

    const double(*found)[MODES] = values.view.data, (*residuals)[MODES] = errors.view.data;
    double error = 0;
    for (int s = 0; s < STRINGS; s++)
        for (int j = 0; j < MODES; j++)
            error += fabs(found[s][j] / known_eigenvalue(s, j) - 1) + residuals[s][j];
    printf("The slackest string has the frequencies %.5f, %.5f and %.5f. The errors sum to %.2g.\n",
           sqrt(found[0][0]), sqrt(found[0][1]), sqrt(found[0][2]), error);

    batchlas_preconditioner_destroy(factor);
    batchlas_csr_free(&k);
    batchlas_csr_free(&m);
    batchlas_matrix_free(&modes);
    batchlas_matrix_free(&image);
    batchlas_matrix_free(&band);
    batchlas_vector_free(&values);
    batchlas_vector_free(&errors);
    batchlas_queue_destroy(queue);
    return !(error < 1e-5);
}
