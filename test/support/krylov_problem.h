/* Random sparse systems with a dominant diagonal, and their true residuals. Describe a problem, call
 * krylov_draw, change `host` or `b` at will, and then call krylov_send and krylov_solve. */
#pragma once

#include "support/csr_mirror.h"
#include "support/dense.h"

typedef enum krylov_method { BY_CG, BY_BICGSTAB, BY_GMRES, KRYLOV_METHODS } krylov_method;

#define FOR_EACH_METHOD(method) for (krylov_method method = BY_CG; method < KRYLOV_METHODS; method++)

typedef struct krylov_problem {
    krylov_method method; /* CG gets Hermitian items */
    batchlas_type type;
    int64_t n, rhs_count, batch;
    /* Each row is joined to so many others at random, both ways, and so columns repeat and are unsorted. */
    int64_t links;
    bool long_row; /* one is joined to half of all rows */
    bool shared_pattern, one_based, as_dense;
    double dominance; /* 0 means 1.25 */

    batchlas_csr_view host;
    operand *b, *x;

    batchlas_operator a; /* from krylov_send */
    double tolerance;    /* from krylov_solve, like the next three */
    operand *steps, *residuals, *info;
} krylov_problem;

void krylov_draw(batchlas_queue *queue, krylov_problem *p);

/* The same for one given item in host memory. */
void krylov_adopt(batchlas_queue *queue, krylov_problem *p, batchlas_csr_view item);

void krylov_set_value(const krylov_problem *p, int64_t slot, int64_t item, double complex value);
dense krylov_matrix(const krylov_problem *p, int64_t item);

void krylov_send(batchlas_queue *queue, krylov_problem *p);

/* Lasts until test_release. */
batchlas_preconditioner *krylov_preconditioner(batchlas_queue *queue, const krylov_problem *p,
                                               batchlas_preconditioner_options options);

/* Adds the outputs to the options, and fetches everything. */
void krylov_solve(batchlas_queue *queue, krylov_problem *p, batchlas_krylov_options options);

static inline int32_t integer_in(const operand *o, int64_t item) {
    return (int32_t)creal(operand_get(o, 0, 0, item));
}

/* |b - A x| / |b|, at worst over the columns. It fails the test unless x is finite. */
double krylov_residual(const krylov_problem *p, int64_t item);

/* The item is not flagged, and its residuals are within the tolerance and as reported. */
void krylov_check(const krylov_problem *p, int64_t item);

/* All of the above, for every item. */
void krylov_test(batchlas_queue *queue, krylov_problem *p, batchlas_krylov_options options);
