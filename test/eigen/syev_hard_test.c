/* Items and sizes that an eigensolver gets wrong unless it takes care. */
#include "support/eigenproblem.h"
#include "support/held.h"
#include "support/ratios.h"
#include "support/routes.h"

#include <cblas.h>

static const double complex *read_item(batchlas_queue *queue, const char *path, int64_t n) {
    const batchlas_read_options options = {BATCHLAS_C128, BATCHLAS_DEVICE};
    const batchlas_view item =
        downloaded(queue, held_matrix(batchlas_matrix_read(queue, path, &options))->view);
    assert_true(item.rows == n && item.ld == n);
    return item.data;
}

/* The first two need the twisted factorisation's vector and its residual bound to come from the same pivots. */
ROUTE_TEST(syev_on_hard_items) {
    static const struct {
        const char *path;
        batchlas_type type;
        int64_t n;
    } items[] = {{"test/data/syev_f64_17_graph.mtx", BATCHLAS_F64, 17},
                 {"test/data/syev_f32_19_normal.mtx", BATCHLAS_F32, 19}};
    for (int i = 0; i < 2 * COUNT(items); i++)
        eigenproblem_test(queue, (eigenproblem){.type = items[i / 2].type,
                                                .n = items[i / 2].n,
                                                .batch = by_place(1, i % 2 ? 600 : 1, 1),
                                                .upper = i % 2,
                                                .given = read_item(queue, items[i / 2].path, items[i / 2].n)});
}

/* Its eigenvalues have a digit or two, so the vectors are held to those of the item scaled up. */
ROUTE_TEST(syev_on_an_item_of_the_least_subnormals) {
    enum { N = 10 };
    const double complex *item = read_item(queue, "test/data/syev_f32_10_subnormal.mtx", N);
    operand *a = operand_new(queue, BATCHLAS_F32, N, N, 2, PACKED),
            *w = operand_new(queue, BATCHLAS_F32, 1, N, 2, PACKED);
    FOR_EACH_ENTRY(a->view, i, j, b)
        operand_set(a, i, j, b, ldexp(creal(item[j * N + i]), b ? 149 : 0));
    operand_send(a);
    assert_ok(batchlas_syev(queue, a->view, operand_vector(w), NULL));
    assert_ok(batchlas_queue_wait(queue));
    operand_fetch(a);
    operand_fetch(w);
    for (int j = 0; j < N; j++)
        assert_true(fabs(ldexp(creal(operand_get(w, 0, j, 0)), 149) - creal(operand_get(w, 0, j, 1))) <= 1);
    const syev_ratios ratios = syev_ratios_of(batchlas_view_item(a->sent, 1), BATCHLAS_LOWER, a->fetched,
                                              batchlas_view_item(w->fetched, 1));
    assert_true(ratios.residual < SYEV_RATIO_LIMIT && ratios.orthogonality < SYEV_RATIO_LIMIT);
}

/* A product of NaN leaves them in the BLAS's own buffer, where some kernels of ssymv read. */
HOST_TEST(syev_after_another_call_left_nan_in_the_blas) {
    enum { SIDE = 256 };
    for (int64_t n = 33; n <= 72; n++) {
        float *spoilt = test_memory((size_t)2 * SIDE * SIDE, sizeof *spoilt);
        for (int at = 0; at < SIDE * SIDE; at++)
            spoilt[at] = NAN;
        cblas_sgemm(CblasColMajor, CblasNoTrans, CblasNoTrans, SIDE, SIDE, SIDE, 1, spoilt, SIDE, spoilt, SIDE,
                    0, spoilt + (ptrdiff_t)SIDE * SIDE, SIDE);
        eigenproblem_test(queue,
                          (eigenproblem){.type = BATCHLAS_F32, .n = n, .batch = 1, .kind = SPECTRUM_RANDOM});
    }
}

#ifndef BATCHLAS_STANDIN
/* LAPACK's workspace has more than 2^24 entries here, which a float cannot count. A diagonal item is quick. */
HOST_TEST(syev_where_a_float_cannot_count_the_workspace) {
    enum { N = 2896 };
    float *a = test_memory((size_t)N * N, sizeof *a), *w = test_memory(N, sizeof *w);
    for (int64_t i = 0; i < N; i++)
        a[i * (N + 1)] = (float)(N - i);
    assert_ok(batchlas_syev(queue, batchlas_view_packed(BATCHLAS_PTR(a), N, N, batchlas_batch(1)),
                            batchlas_vector_view_packed(BATCHLAS_PTR(w), N, batchlas_batch(1)), NULL));
    assert_ok(batchlas_queue_wait(queue));
    for (int64_t j = 0; j < N; j++)
        assert_true(fabsf(w[j] - (float)(j + 1)) < 0.01F && fabsf(a[j * N + N - 1 - j]) == 1);
}
#endif
