/* Hermitian CSR items for eigsh, and the check of its results. Make `a`, and `b` if there is one, with a
 * function below or with krylov_draw; then call eigsh_solve, and check the items. */
#pragma once

#include "support/krylov_problem.h"

typedef enum operator_form { AS_CSR, FROM_ONE, AS_DENSE, AS_CALLBACK, OPERATOR_FORMS } operator_form;

#define FOR_EACH_ITERATION(method)                                                                             \
    for (batchlas_eigsh_method method = BATCHLAS_EIGSH_CHEBYSHEV; method <= BATCHLAS_EIGSH_LOBPCG; method++)

typedef struct eigsh_problem {
    krylov_problem a, b; /* b is absent if it has no type */
    int64_t k;
    operator_form form;
    batchlas_eigsh_options options;

    operand *w, *v, *residuals, *steps, *info; /* from eigsh_solve, fetched */
} eigsh_problem;

krylov_problem random_hermitian_items(batchlas_queue *queue, batchlas_type type, int64_t n, int64_t batch,
                                      int64_t links);

/* CSR items with the entries of these matrices that are not zero in all, on a shared pattern. */
krylov_problem items_of_matrices(batchlas_queue *queue, batchlas_type type, const dense *matrices,
                                 int64_t batch);

/* The Laplacian of a grid with fixed edges. Its eigenvalues go to `values`, ascending. */
dense grid_laplacian(int64_t width, int64_t height, double *values);

/* Sends the items, and returns them in that form. On the host, a callback counts the columns that it is asked
 * for in *products, if that is given. */
batchlas_operator operator_in_form(batchlas_queue *queue, krylov_problem *items, operator_form form,
                                   int64_t *products);

void eigsh_solve(batchlas_queue *queue, eigsh_problem *p);

/* All of an item's eigenvalues, ascending: by LAPACK, or for a large item by syev on the queue. */
double *eigsh_reference(batchlas_queue *queue, const eigsh_problem *p, int64_t item);

/* The vectors are finite and orthonormal, and the residuals are as reported. Returns the largest over its
 * target. */
double eigsh_check_pairs(const eigsh_problem *p, int64_t item);

/* That too, and the item has converged to the wanted ones of the reference's values. */
void eigsh_check(const eigsh_problem *p, int64_t item, const double *reference);

/* Solves, and checks every item. */
void eigsh_test(batchlas_queue *queue, eigsh_problem *p);
