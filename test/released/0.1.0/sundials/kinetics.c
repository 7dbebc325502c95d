/* CVODE integrates Robertson's three stiff reactions in thousands of cells, each with rates of its own: first
 * with the batched solver in blocks.c, and then with CVODE's band solver. The program fails unless the two
 * agree, on the solution and on where a singular matrix has its zero pivot. */
#include "blocks.h"

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { SPECIES = 3, CELLS = 4096, UNKNOWNS = SPECIES * CELLS, SINGULAR_CELL = 1234 };

static const double end_time = 40, relative_tolerance = 1e-7, absolute_tolerance = 1e-12;

static double jacobians[CELLS][SPECIES][SPECIES]; /* by cell, column and row */

typedef struct rates {
    double decay, exchange, pairing;
} rates;

/* Cell 0 has Robertson's own. */
static rates rates_in(int cell) {
    const double heat = 1 + (double)cell / CELLS;
    return (rates){0.04 * heat, 1e4 / heat, 3e7 * heat * heat};
}

static int derivative(sunrealtype t, N_Vector state, N_Vector change, void *data) {
    const double *y = N_VGetArrayPointer(state);
    double *dy = N_VGetArrayPointer(change);
    for (int cell = 0; cell < CELLS; cell++, y += SPECIES, dy += SPECIES) {
        const rates k = rates_in(cell);
        dy[0] = k.exchange * y[1] * y[2] - k.decay * y[0];
        dy[2] = k.pairing * y[1] * y[1];
        dy[1] = -dy[0] - dy[2];
    }
    return 0;
}

/* Puts `jacobians` into either kind of matrix. */
static int load(SUNMatrix matrix) {
    if (SUNMatGetID(matrix) != SUNMATRIX_BAND)
        return block_matrix_set(matrix, &jacobians[0][0][0]);
    SUNMatZero(matrix);
    for (int cell = 0; cell < CELLS; cell++)
        for (int j = 0; j < SPECIES; j++)
            memcpy(SUNBandMatrix_Column(matrix, cell * SPECIES + j) - j, jacobians[cell][j],
                   sizeof jacobians[cell][j]);
    return 0;
}

static int jacobian(sunrealtype t, N_Vector state, N_Vector change, SUNMatrix matrix, void *data,
                    N_Vector scratch1, N_Vector scratch2, N_Vector scratch3) {
    const double *y = N_VGetArrayPointer(state);
    for (int cell = 0; cell < CELLS; cell++, y += SPECIES) {
        const rates k = rates_in(cell);
        const double first[SPECIES] = {-k.decay, k.exchange * y[2], k.exchange * y[1]};
        const double last[SPECIES] = {0, 2 * k.pairing * y[1], 0};
        for (int j = 0; j < SPECIES; j++) {
            jacobians[cell][j][0] = first[j];
            jacobians[cell][j][1] = -first[j] - last[j];
            jacobians[cell][j][2] = last[j];
        }
    }
    return load(matrix);
}

typedef struct method {
    const char *name;
    SUNMatrix matrix;
    SUNLinearSolver solver;
    N_Vector y;
    long steps, factorisations;
    sunindextype zero_pivot;
} method;

static bool integrate(method *m, SUNContext context) {
    double *y = N_VGetArrayPointer(m->y), t = 0;
    for (int i = 0; i < UNKNOWNS; i++)
        y[i] = i % SPECIES == 0;
    void *cvode = CVodeCreate(CV_BDF, context);
    const bool failed = !cvode || CVodeInit(cvode, derivative, 0, m->y) ||
                        CVodeSStolerances(cvode, relative_tolerance, absolute_tolerance) ||
                        CVodeSetLinearSolver(cvode, m->solver, m->matrix) || CVodeSetJacFn(cvode, jacobian) ||
                        CVodeSetMaxNumSteps(cvode, 5000) || CVode(cvode, end_time, m->y, &t, CV_NORMAL) ||
                        CVodeGetNumSteps(cvode, &m->steps) ||
                        CVodeGetNumLinSolvSetups(cvode, &m->factorisations);
    CVodeFree(&cvode);
    if (!failed)
        printf("%s: %ld steps, %ld factorisations; cell 0 ends at %.5f %.4e %.5f\n", m->name, m->steps,
               m->factorisations, y[0], y[1], y[2]);
    return !failed;
}

/* Factors identities, of which one has lost its middle entry. */
static bool find_singular_block(method *m) {
    memset(jacobians, 0, sizeof jacobians);
    jacobians[SINGULAR_CELL][1][1] = 1;
    if (load(m->matrix) || SUNMatScaleAddI(-1, m->matrix) ||
        SUNLinSolSetup(m->solver, m->matrix) != SUNLS_LUFACT_FAIL)
        return false;
    m->zero_pivot = SUNLinSolLastFlag(m->solver) - 1;
    printf("%s: the block of cell %ld is singular, in column %ld\n", m->name, (long)(m->zero_pivot / SPECIES),
           (long)(m->zero_pivot % SPECIES));
    return true;
}

/* Rounding can change the steps that CVODE takes, so the solutions agree to its tolerance, and not beyond. */
static bool agree(const method *ours, const method *theirs) {
    const double *x = N_VGetArrayPointer(ours->y), *y = N_VGetArrayPointer(theirs->y);
    double largest = 0;
    for (int i = 0; i < UNKNOWNS; i++) {
        const double difference = fabs(x[i] - y[i]) / (relative_tolerance * fabs(y[i]) + absolute_tolerance);
        largest = difference > largest || isnan(difference) ? difference : largest;
    }
    const bool same = largest < 20 && ours->zero_pivot == theirs->zero_pivot;
    printf("The solvers %s; the largest difference is %.2g times the tolerance\n", same ? "agree" : "DISAGREE",
           largest);
    return same;
}

static bool compare(batchlas_queue *queue, SUNContext context) {
    method ours = {.name = batchlas_queue_device(queue) < 0 ? "BatchLAS on the host" : "BatchLAS on the GPU",
                   .matrix = block_matrix_create(queue, SPECIES, CELLS, context),
                   .y = N_VNew_Serial(UNKNOWNS, context)};
    method theirs = {.name = "CVODE's band solver",
                     .matrix = SUNBandMatrix(UNKNOWNS, SPECIES - 1, SPECIES - 1, context),
                     .y = N_VNew_Serial(UNKNOWNS, context)};
    if (ours.matrix && ours.y && theirs.matrix && theirs.y) {
        ours.solver = block_solver_create(ours.matrix);
        theirs.solver = SUNLinSol_Band(theirs.y, theirs.matrix, context);
    }
    const bool passed = ours.solver && theirs.solver && integrate(&ours, context) &&
                        integrate(&theirs, context) && find_singular_block(&ours) &&
                        find_singular_block(&theirs) && agree(&ours, &theirs);
    method *const methods[] = {&ours, &theirs};
    for (int i = 0; i < 2; i++) {
        SUNLinSolFree(methods[i]->solver);
        SUNMatDestroy(methods[i]->matrix);
        N_VDestroy(methods[i]->y);
    }
    return passed;
}

int main(void) {
    batchlas_queue *queue = NULL;
    SUNContext context = NULL;
    const bool passed =
        !batchlas_queue_create_default(&queue) && !SUNContext_Create(0, &context) && compare(queue, context);
    if (!passed)
        fprintf(stderr, "kinetics failed. %s\n", batchlas_last_error());
    SUNContext_Free(&context);
    batchlas_queue_destroy(queue);
    return !passed;
}
