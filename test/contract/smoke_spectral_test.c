/* One small call through each of our gemm, syev and gesvd kernels: short enough for racecheck. */
#include "support/eigenproblem.h"
#include "support/product.h"
#include "support/svd_problem.h"

DEVICE_TEST(smoke_test_of_the_gemm_kernels) {
    static const int64_t sizes[] = {4, 7, 18, 25, 32, 45, 68};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 4 * COUNT(sizes); i++) {
            const int64_t n = sizes[i / 4];
            product p = {.type = type, .m = n, .n = n, .k = n, .alpha = 2, .beta = 0.5};
            p.batch = n < 8 ? 1100 : 2;
            p.mixed = i % 2;
            p.trans_a = i / 2 % 2 ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS;
            product_test(queue, p);
        }
    }
}

/* The last order does not fit in shared memory. */
DEVICE_TEST(smoke_test_of_the_syev_kernels_with_a_block_for_each_item) {
    FOR_EACH_TYPE(type) {
        for (int values_only = 0; values_only < 2; values_only++)
            eigenproblem_test(queue, (eigenproblem){.type = type,
                                                    .n = 99,
                                                    .batch = 2,
                                                    .kind = SPECTRUM_GLUED,
                                                    .all_kinds = true,
                                                    .values_only = values_only});
    }
    eigenproblem_test(queue,
                      (eigenproblem){.routine = SYEVX, .type = BATCHLAS_C128, .n = 170, .k = 2, .batch = 1});
}

DEVICE_TEST(smoke_test_of_stev_and_syevx) {
    static const int64_t orders[] = {3, 9, 98};
    for (int i = 0; i < COUNT(orders); i++)
        for (eigen_routine routine = SYEVX; routine <= STEV; routine++)
            eigenproblem_test(queue, (eigenproblem){.routine = routine,
                                                    .type = BATCHLAS_F32 + i % 2,
                                                    .n = orders[i],
                                                    .first = routine == SYEVX,
                                                    .k = 2,
                                                    .batch = 2});
}

DEVICE_TEST(smoke_test_of_the_syev_kernels) {
    static const int64_t orders[] = {2, 3, 4, 7, 13, 18, 25, 33, 49, 65, 73, 81};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < COUNT(orders); i++) {
            eigenproblem e = {
                .type = type, .n = orders[i], .batch = orders[i] < 16 ? 35 : 5, .all_kinds = true};
            eigenproblem_test(queue, e);
            e.values_only = true;
            if (e.n < 8)
                eigenproblem_test(queue, e);
        }
    }
}

DEVICE_TEST(smoke_test_of_the_gesvd_kernels) {
    FOR_EACH_TYPE(type) {
        svd_test(queue, (svd_problem){type, 6, 5, 7, .all_kinds = true});
        svd_test(queue, (svd_problem){type, 4, 12, 2, type % 2 ? SVD_FULL : SVD_VALUES, .kind = SVD_ONES});
    }
    svd_test(queue, (svd_problem){BATCHLAS_C128, 17, 17, by_place(0, 700, 2), .kind = SVD_DIAGONAL});
    svd_test(queue, (svd_problem){BATCHLAS_C128, 66, 66, 1, .kind = SVD_DIAGONAL});
}
