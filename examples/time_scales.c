/* The stiffest time scale in each cell of a reaction system: 1 / max |Re lambda| over the eigenvalues of the
 * cell's Jacobian. An explicit integrator cannot take steps much longer than that. The system is Robertson's:
 *
 *     A -> B,   B + C -> A + C,   2 B -> B + C.
 *
 * Mass is conserved, so one eigenvalue is 0, and the others are the roots of a quadratic. The program fails
 * unless it finds those. */
#include <batchlas/batchlas.h>

#include <complex.h>
#include <math.h>
#include <stdio.h>

enum { SPECIES = 3, CELLS = 10000 };

static const double k1 = 0.04, k2 = 1e4, k3 = 3e7;

/* The cells lie along a front, from fresh A to nearly pure C. */
static double amount_of_c(int cell) { return (cell + 0.5) / CELLS; }
static double amount_of_b(int cell) { return 3.6e-5 * (1 - amount_of_c(cell)); }

static void fill_jacobian(int cell, double jacobian[SPECIES][SPECIES]) { /* by columns */
    const double b = amount_of_b(cell), c = amount_of_c(cell), of_a[] = {-k1, k2 * c, k2 * b},
                 of_c[] = {0, 2 * k3 * b, 0};
    for (int j = 0; j < SPECIES; j++) {
        jacobian[j][0] = of_a[j];
        jacobian[j][1] = -of_a[j] - of_c[j];
        jacobian[j][2] = of_c[j];
    }
}

static double known_time_scale(int cell) {
    const double b = amount_of_b(cell), half_sum = (k1 + k2 * amount_of_c(cell) + 2 * k3 * b) / 2;
    return 1 / (half_sum + sqrt(half_sum * half_sum - 2 * k3 * b * (k1 + k2 * b)));
}

/* Returns the largest relative error, or NaN if a call fails. */
static double analyse(batchlas_queue *queue, batchlas_view jacobians, batchlas_vector_view rates) {
    double(*entries)[SPECIES][SPECIES] = jacobians.data, error = 0;
    const double complex(*values)[SPECIES] = rates.data;
    for (int cell = 0; cell < CELLS; cell++)
        fill_jacobian(cell, entries[cell]);
    if (batchlas_geev(queue, jacobians, rates, NULL) || batchlas_queue_wait(queue))
        return NAN;
    for (int cell = 0; cell < CELLS; cell++) {
        double fastest = 0;
        for (int k = 0; k < SPECIES; k++)
            fastest = fmax(fastest, fabs(creal(values[cell][k])));
        error = fmax(error, fabs(fastest * known_time_scale(cell) - 1));
        if (cell % (CELLS / 5) == 0)
            printf("cell %4d: %.3g s\n", cell, 1 / fastest);
    }
    return error;
}

int main(void) {
    batchlas_queue *queue = NULL;
    double error = NAN;
    if (!batchlas_queue_create_default(&queue)) {
        batchlas_matrix jacobians =
            batchlas_matrix_create(queue, BATCHLAS_F64, SPECIES, SPECIES, batchlas_batch(CELLS), NULL);
        batchlas_vector rates =
            batchlas_vector_create(queue, BATCHLAS_C128, SPECIES, batchlas_batch(CELLS), NULL);
        if (!jacobians.view.error.status && !rates.view.error.status)
            error = analyse(queue, jacobians.view, rates.view);
        batchlas_matrix_free(&jacobians);
        batchlas_vector_free(&rates);
    }
    if (isnan(error))
        fprintf(stderr, "time_scales: %s\n", batchlas_last_error());
    else
        printf("Over %d cells, the largest relative error is %.2g\n", CELLS, error);
    batchlas_queue_destroy(queue);
    return !(error < 1e-12);
}
