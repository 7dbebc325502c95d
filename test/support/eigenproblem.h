/* One call of syev, syevx or stev: its description, its operands, and the check of all that the contract
 * promises. */
#pragma once

#include "support/operand.h"
#include "support/spectra.h"

typedef enum eigen_routine { SYEV, SYEVX, STEV } eigen_routine;

typedef struct eigenproblem {
    eigen_routine routine; /* stev gets the tridiagonal of each item */
    int64_t first, k;      /* for syevx; on mixed sizes an item is asked for as many of these as it has */
    batchlas_type type;
    int64_t n, batch;
    bool upper, values_only, with_info;
    layout layout_a, layout_w;
    spectrum kind;               /* of the first item */
    bool all_kinds;              /* each later item takes the next kind */
    const double complex *given; /* in place of a kind: the lower triangle of a packed matrix, for every item */
    const double *values;        /* optional: its eigenvalues, good to 1e-13 of the largest */
    const int32_t *orders;       /* mixed sizes: each item's active rows and columns; -1 where it disagrees */
    int64_t sample; /* of a long batch, only every so many items and the last get the costly checks */

    /* From eigenproblem_prepare. */
    operand *a, *w, *info;
    operand *v;              /* for syev, a itself */
    operand *tridiagonal[2]; /* for stev: d and e */
    batchlas_view a_view;
    batchlas_vector_view w_view, tridiagonal_views[2];
} eigenproblem;

/* Makes the operands, with NaN in the other triangle and in the diagonal's imaginary parts. */
void eigenproblem_prepare(batchlas_queue *queue, eigenproblem *e);

/* Sets entry (i, j) of an item's lower triangle, in the triangle that is stored. It does not send it. */
void eigenproblem_set(eigenproblem *e, int64_t i, int64_t j, int64_t item, double complex x);

/* Sends the inputs, and restores the outputs. */
void eigenproblem_send(eigenproblem *e);

batchlas_status eigenproblem_call(batchlas_queue *queue, const eigenproblem *e);

/* Items that were sent with a NaN or an Inf must have been flagged, and the others solved. */
void eigenproblem_check(const eigenproblem *e);

/* Prepares, calls, waits with success and checks. The test form then calls test_release. */
void eigenproblem_solve(batchlas_queue *queue, eigenproblem *e);
void eigenproblem_test(batchlas_queue *queue, eigenproblem e);

/* Orders for a mixed batch: the capacity, 0, and then random ones. */
int32_t *random_orders(int64_t capacity, int64_t batch, bool some_disagree);

/* Random options, layouts and kinds. */
eigenproblem random_eigenproblem(batchlas_type type, int64_t n, int64_t batch);

/* The same for any routine, with a random range for syevx. For stev the type becomes real. */
eigenproblem random_call(eigen_routine routine, batchlas_type type, int64_t n, int64_t batch);
