/* One call of gesvd: its description, its operands, and the check of all that the contract promises. */
#pragma once

#include "support/operand.h"
#include "support/routes.h"
#include "support/svd_matrices.h"

/* The largest min(m, n) that our own gesvd serves. */
enum { OWN_GESVD_LIMIT = 1024 };

/* Runs as NAME_auto and NAME_vendor. Up to that limit the auto route is our own. */
#define SVD_TEST(name)                                                                                         \
    static void routed_##name(batchlas_queue *queue, batchlas_route route);                                    \
    ONE_ROUTE(ON_HOST | ON_GPU | ON_STANDIN, name, name##_auto, BATCHLAS_ROUTE_AUTO)                           \
    ONE_ROUTE(ON_GPU | ON_STANDIN, name, name##_vendor, BATCHLAS_ROUTE_VENDOR)                                 \
    static void routed_##name(batchlas_queue *queue, batchlas_route route)

typedef enum svd_form { SVD_THIN, SVD_FULL, SVD_VALUES } svd_form;

typedef struct svd_problem {
    batchlas_type type;
    int64_t m, n, batch;
    svd_form form;
    svd_kind kind;               /* of the first item */
    bool all_kinds;              /* each later item takes the next kind */
    const double complex *given; /* in place of a kind: a packed matrix, for every item */
    bool any_layout, without_info;

    operand *a, *s, *u, *vh, *info; /* from svd_prepare */
} svd_problem;

/* Makes and sends the operands. */
void svd_prepare(batchlas_queue *queue, svd_problem *p);

batchlas_status svd_call(batchlas_queue *queue, const svd_problem *p);

/* Items that were sent with a NaN or an Inf must have been flagged, and the others solved. Of a long batch, the
 * ends and a sample get the costly checks. */
void svd_check(const svd_problem *p);

/* Checks the fetched values of an item, which may be off by `slack` more than LAPACK's ratio allows. */
void svd_check_values(const svd_problem *p, int64_t item, const double *wanted, double slack);

/* Prepares, calls, waits with success and checks. The test form then calls test_release. */
void svd_solve(batchlas_queue *queue, svd_problem *p);
void svd_test(batchlas_queue *queue, svd_problem p);

/* A random form, layouts and first kind. */
svd_problem random_svd_problem(batchlas_type type, int64_t m, int64_t n, int64_t batch);
