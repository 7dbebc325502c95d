/* Our kernel for small items takes one of three ways with a pair of eigenvalues, by their gap: it trusts their
 * vectors, orthogonalises them, or starts again with QL. It also deflates a cluster that is tight enough. These
 * spectra cross each boundary. */
#include "support/eigenproblem.h"
#include "support/ratios.h"

#include <lapacke.h>

typedef enum pattern {
    PAIRS,
    TRIPLES,
    ONE_CLUSTER,
    TWO_CLUSTERS,
    CLUSTER_AT_AN_END,
    BESIDE_A_GIANT,
    PATTERNS
} pattern;

static double value_of(pattern p, int i, int n, double gap) {
    switch (p) {
    case PAIRS:
        return (2.0 * (i - i % 2) - n) / n + i % 2 * gap;
    case TRIPLES:
        return (2.0 * (i - i % 3) - n) / n + i % 3 * gap;
    case ONE_CLUSTER:
        return 1 + i * gap;
    case TWO_CLUSTERS:
        return (i % 2 ? 1 : -1) + i * gap;
    case CLUSTER_AT_AN_END:
        return i < n / 4 ? i * gap / n : (double)i / n;
    default:
        return i ? i * gap : 1;
    }
}

/* Q diag(values) Q^T, for a random orthogonal Q. */
static double complex *with_spectrum(pattern p, int n, double gap) {
    double *q = test_memory((size_t)n * (size_t)(n + 1), sizeof *q), tau[n];
    double complex *a = test_memory((size_t)n * (size_t)n, sizeof *a);
    for (int at = 0; at < n * n; at++)
        q[at] = random_real();
    assert_int_equal(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, n, n, q, n, tau), 0);
    assert_int_equal(LAPACKE_dorgqr(LAPACK_COL_MAJOR, n, n, n, q, n, tau), 0);
    for (int k = 0; k < n; k++)
        for (int j = 0; j < n; j++)
            for (int i = j; i < n; i++)
                a[j * n + i] += q[k * n + i] * value_of(p, k, n, gap) * q[k * n + j];
    return a;
}

/* LAPACK's limit of 30 would hide a boundary in the wrong place. */
static void test_gap(batchlas_queue *queue, batchlas_type type, int n, pattern p, double gap) {
    test_case("%s, n = %d, pattern %d, gap %g", type_name(type), n, (int)p, gap);
    eigenproblem e = {.type = type, .n = n, .batch = 1, .given = with_spectrum(p, n, gap)};
    eigenproblem_solve(queue, &e);
    const syev_ratios ratios = syev_ratios_of(e.a->sent, BATCHLAS_LOWER, e.a->fetched, e.w->fetched);
    assert_that(ratios.orthogonality < 5, "the orthogonality ratio is %g", ratios.orthogonality);
    test_release();
}

DEVICE_TEST(syev_keeps_vectors_orthogonal_at_every_gap) {
    static const int orders[] = {6, 15, 32, 61, 79};
    for (batchlas_type type = BATCHLAS_F32; type <= BATCHLAS_F64; type++)
        for (int i = 0; i < COUNT(orders); i++)
            for (pattern p = 0; p < PATTERNS; p++)
                for (int bits = 2; ldexp(1, -bits) > type_epsilon(type) / 4;
                     bits += by_place(0, 1, (int)random_int(1, orders[i] / 3)))
                    test_gap(queue, type, orders[i], p, ldexp(1, -bits));
}
