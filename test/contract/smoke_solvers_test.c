/* One small call through each kernel of the BLAS, the factorisations and the solvers: short enough for
 * compute-sanitizer's racecheck. */
#include "support/lu_problem.h"
#include "support/product.h"
#include "support/qr_problem.h"
#include "support/structured.h"
#include "support/triangular_problem.h"

static const int64_t orders[] = {3, 7, 10, 16, 19, 22, 27, 31, 38, 54, 89};

static int64_t batch_for(int64_t n) { return n < 16 ? 19 : 2; }

DEVICE_TEST(smoke_test_of_the_blas_kernels) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int i = 0; i < COUNT(orders); i++) {
        const int64_t n = orders[i];
        FOR_EACH_STRUCTURED(routine)
        structured_test(queue, random_structured(routine, type_for(i + routine), n, 5, batch_for(n)));
        for (int trans = 0; trans < 2; trans++)
            product_test(queue, (product){type_for(i + trans), n, 1, n, batch_for(n), .alpha = 2, .beta = 0.5,
                                          .trans_a = BATCHLAS_NO_TRANS + trans, .as_gemv = true});
    }
}

DEVICE_TEST(smoke_test_of_the_triangular_kernels) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int i = 0; i < COUNT(orders); i++)
        for (triangular_routine routine = TRSM; routine <= POSV; routine++)
            triangular_run(queue, triangular_draw(routine, type_for(i + routine), orders[i], i % 2 ? 1 : 11,
                                                  batch_for(orders[i])));
    triangular_run(queue, triangular_draw(POTRF, BATCHLAS_C128, 170, 0, 1));
}

DEVICE_TEST(smoke_test_of_the_lu_kernels) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int i = 0; i < COUNT(orders); i++)
        for (lu_routine routine = GETRF; routine <= (orders[i] < 32 ? INVERSE : GESV); routine++) {
            if (routine != GETRI || orders[i] < 32)
                lu_solve(queue, &(lu_problem){routine, type_for(i + routine), .n = orders[i], .sides = 1,
                                              .batch = batch_for(orders[i]), .trans = BATCHLAS_NO_TRANS});
            test_release();
        }
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_F32, .n = 43, .sides = 2, .batch = 2});
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_F64, .n = 35, .sides = 2, .batch = 2});
    lu_solve(queue, &(lu_problem){GESV, BATCHLAS_C128, .n = 130, .sides = 17, .batch = 1});
    lu_solve(queue, &(lu_problem){GETRF, BATCHLAS_F32, .m = 1400, .n = 66, .batch = 1});
}

DEVICE_TEST(smoke_test_of_the_qr_kernels) {
    static const qr_shape shapes[] = {{3, 3},   {7, 7},   {16, 13}, {31, 31},
                                      {54, 40}, {128, 8}, {300, 9}, {4100, 3}};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int i = 0; i < COUNT(shapes); i++) {
        qr_problem p = {type_for(i), shapes[i].m, shapes[i].n, .batch = batch_for(shapes[i].m)};
        qr_prepare(queue, &p);
        assert_ok(qr_factor(queue, &p));
        qr_check_factors(&p, -1);

        qr_prepare(queue, &p);
        operand *b = operand_random(queue, p.type, p.m, 2, p.batch, PACKED);
        assert_ok(batchlas_gels(queue, p.a->view, b->view, &(batchlas_gels_options){operand_vector(p.info)}));
        qr_check_info(&p, -1, 0);
        assert_canaries(p.a);
        assert_canaries(b);
        qr_check_solution(&p, b, p.batch - 1);
        test_release();
    }
}
