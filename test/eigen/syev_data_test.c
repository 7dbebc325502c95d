/* syev, syevx and stev on public symmetric matrices. */
#include "support/eigen_file.h"
#include "support/eigenproblem.h"
#include "support/routes.h"

#include <lapacke.h>
#include <string.h>

/* entries = Q^T entries Q, for a random orthogonal Q. */
static void hide(eigen_file *s) {
    const int n = (int)s->n;
    double *q = test_memory((size_t)(s->n * (s->n + 1)), sizeof *q), *tau = q + s->n * s->n;
    for (int64_t at = 0; at < s->n * s->n; at++)
        q[at] = random_real();
    assert_int_equal(LAPACKE_dgeqrf(LAPACK_COL_MAJOR, n, n, q, n, tau), 0);
    assert_int_equal(LAPACKE_dormqr(LAPACK_COL_MAJOR, 'L', 'T', n, n, n, q, n, tau, s->entries, n), 0);
    assert_int_equal(LAPACKE_dormqr(LAPACK_COL_MAJOR, 'R', 'N', n, n, n, q, n, tau, s->entries, n), 0);
}

static void solve(batchlas_queue *queue, const eigen_file *s, eigenproblem e, const char *form) {
    /* Complex types get D a D^H with D = diag(i^k), which is exact and keeps the eigenvalues. */
    static const double complex phases[] = {1, I, -1, -I};
    const int64_t n = s->n;
    double complex *matrix = test_memory((size_t)(n * n), sizeof *matrix);
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            matrix[j * n + i] = s->entries[j * n + i] * phases[type_is_complex(e.type) ? (i - j) % 4 : 0];
    test_case("%s, %s, in %s, %s", s->path, form, type_name(e.type), e.values_only ? "values" : "vectors");
    e.n = n;
    e.given = matrix;
    e.values = s->values;
    eigenproblem_solve(queue, &e);
}

/* The stand-in is slow, so there the larger files get fewer types, and the largest only stev. */
static bool affordable(const eigen_file *s, eigen_routine routine, batchlas_type type) {
    if (type_is_complex(type))
        return routine != STEV && s->n <= by_place(32, 64, 16);
    return test_place() != ON_STANDIN || s->n <= (routine == STEV ? 340 : type == BATCHLAS_F32 ? 64 : 32);
}

static void solve_every_way(batchlas_queue *queue, batchlas_route route, const eigen_file *s,
                            eigen_routine routine, const char *form) {
    FOR_EACH_TYPE(type) {
        eigenproblem e = {.routine = routine, .type = type, .batch = 1, .with_info = true};
        if (routine == SYEVX) {
            e.k = (s->n + 7) / 8;
            e.first = random_int(0, s->n - e.k);
        }
        const bool served = route != BATCHLAS_ROUTE_OWN || s->n <= own_syev_limit(queue, type);
        for (int round = !served; eigen_file_fits(s, type) && affordable(s, routine, type) && round < 2;
             round++) {
            e.values_only = round;
            solve(queue, s, e, form);
        }
    }
}

/* Above 64 the automatic choice takes our own kernels, at most with another gemm, and both of the vendor's
 * routes call cuSOLVER. */
static bool repeats(const eigen_file *s, batchlas_route route) {
    return s->n > 64 && (route == BATCHLAS_ROUTE_VENDOR_POINTERS ||
                         (route == BATCHLAS_ROUTE_OWN && test_place() == ON_STANDIN));
}

static void test_files(batchlas_queue *queue, batchlas_route route, eigen_routine routine, bool hidden) {
    eigen_file file;
    int solved = 0;
    for (size_t i = 0; read_eigen_file(i, &file); i++) {
        const bool suits = (routine == SYEV && !hidden) || strstr(file.path, "/tridiagonal/");
        if (suits && !repeats(&file, route) && affordable(&file, routine, BATCHLAS_F32)) {
            if (hidden)
                hide(&file);
            solve_every_way(queue, route, &file, routine, hidden ? "hidden" : "plain");
            solved++;
        }
        test_release();
    }
    assert_true(solved > 0);
}

ROUTE_TEST(syev_on_the_data_files) { test_files(queue, route, SYEV, false); }

ROUTE_TEST(syev_on_the_hidden_tridiagonals) { test_files(queue, route, SYEV, true); }

ROUTE_TEST(syevx_on_the_hidden_tridiagonals) { test_files(queue, route, SYEVX, true); }

ROUTE_TEST(stev_on_the_data_files) { test_files(queue, route, STEV, false); }
