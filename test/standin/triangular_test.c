/* The CUDA calls that trsm and the Cholesky routines make. */
#include "support/triangular_problem.h"

#include <standin.h>

#include <string.h>

static int64_t launches_for(batchlas_queue *queue, triangular_problem p) {
    triangular_prepare(queue, &p);
    standin_forget_calls();
    assert_ok(triangular_call(queue, &p));
    const int64_t launches = standin_calls("cudaLaunchKernel");
    triangular_check(&p);
    return launches;
}

STANDIN_TEST(triangular_routines_take_mixed_sizes_in_a_fixed_number_of_launches) {
    static const int orders[] = {6, 32, 40, 270};
    for (int k = 0; k < COUNT(orders); k++) {
        for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
            triangular_problem p =
                triangular_draw(routine, BATCHLAS_F32, orders[k], 2, orders[k] > 100 ? 2 : 25);
            p.mixed = true;
            const int64_t launches = launches_for(queue, p);
            assert_int_equal(launches_for(queue, p), launches); /* with other sizes */
            if (p.n <= 256)                                     /* larger items are cut into panels */
                assert_int_equal(launches, routine == POSV && p.n > 32 ? 5 : 1);
        }
    }
}

ROUTE_TEST_ON(ON_STANDIN, triangular_routines_return_each_failed_call_and_go_on) {
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        triangular_problem p = triangular_draw(routine, BATCHLAS_F32, 66, 5, 1);
        triangular_prepare(queue, &p);
        for (int64_t nth = 1;; nth++) {
            standin_forget_calls();
            standin_fail_call(nth);
            const batchlas_status status = triangular_call(queue, &p);
            const char *failed = standin_failed_call();
            standin_forget_calls();
            if (!failed)
                break;
            assert_that(status || !strcmp(failed, "cudaStreamIsCapturing"), "the failure of %s went unreported",
                        failed);
            triangular_send(&p);
        }
        triangular_check(&p);
    }
}
