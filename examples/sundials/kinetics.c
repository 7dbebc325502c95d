/* CVODE integrates Robertson's three stiff reactions in thousands of cells, each with rates of its own: with
 * the dense solver in blocks.c, with the iterative one in sparse_blocks.c, and with CVODE's band solver. The
 * program fails unless they agree, on the solution and on where a singular matrix has its zero pivot. */
#include "blocks.h"
#include "sparse_blocks.h"

#include <cvode/cvode.h>
#include <nvector/nvector_serial.h>
#include <sunlinsol/sunlinsol_band.h>
#include <sunmatrix/sunmatrix_sparse.h>

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    SPECIES = 3,
    CELLS = 4096,
    UNKNOWNS = SPECIES * CELLS,
    SINGULAR_CELL = 1234,
    SPARSE_ENTRIES = 8 * CELLS
};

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

/* The last species' change does not depend on the first, which leaves eight entries in a block. */
static int load_sparse(SUNMatrix matrix) {
    sunindextype *offsets = SUNSparseMatrix_IndexPointers(matrix), count = 0;
    offsets[0] = 0;
    for (int row = 0; row < UNKNOWNS; offsets[++row] = count)
        for (int j = row % SPECIES == SPECIES - 1; j < SPECIES; j++, count++) {
            SUNSparseMatrix_IndexValues(matrix)[count] = row - row % SPECIES + j;
            SUNSparseMatrix_Data(matrix)[count] = jacobians[row / SPECIES][j][row % SPECIES];
        }
    return 0;
}

/* Puts `jacobians` into any of the three kinds of matrix. */
static int load(SUNMatrix matrix) {
    if (SUNMatGetID(matrix) == SUNMATRIX_SPARSE)
        return load_sparse(matrix);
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

static bool run(method *m, SUNContext context) {
    return m->solver && integrate(m, context) && find_singular_block(m);
}

static bool compare(batchlas_queue *queue, SUNContext context) {
    const bool on_host = batchlas_queue_device(queue) < 0;
    method dense = {.name = on_host ? "BatchLAS on the host" : "BatchLAS on the GPU",
                    .matrix = block_matrix_create(queue, SPECIES, CELLS, context),
                    .y = N_VNew_Serial(UNKNOWNS, context)};
    method sparse = {.name = on_host ? "BatchLAS's BiCGSTAB on the host" : "BatchLAS's BiCGSTAB on the GPU",
                     .matrix = SUNSparseMatrix(UNKNOWNS, UNKNOWNS, SPARSE_ENTRIES, CSR_MAT, context),
                     .y = N_VNew_Serial(UNKNOWNS, context)};
    method band = {.name = "CVODE's band solver",
                   .matrix = SUNBandMatrix(UNKNOWNS, SPECIES - 1, SPECIES - 1, context),
                   .y = N_VNew_Serial(UNKNOWNS, context)};
    if (dense.matrix && dense.y && sparse.matrix && sparse.y && band.matrix && band.y && !load(sparse.matrix)) {
        dense.solver = block_solver_create(dense.matrix);
        sparse.solver = sparse_block_solver_create(queue, sparse.matrix, CELLS);
        band.solver = SUNLinSol_Band(band.y, band.matrix, context);
    }
    const bool passed = run(&band, context) && run(&dense, context) && agree(&dense, &band) &&
                        run(&sparse, context) && agree(&sparse, &band);
    method *const methods[] = {&dense, &sparse, &band};
    for (int i = 0; i < 3; i++) {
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
