/* The calls that the LU routines make to CUDA. */
#include "support/lu_problem.h"
#include "support/routes.h"

#include <standin.h>

/* After a warm-up, which leaves nothing to allocate or wait for. */
static int64_t launches_of(batchlas_queue *queue, lu_problem p) {
    lu_solve(queue, &p);
    lu_send(&p);
    standin_forget_calls();
    assert_ok(lu_call(queue, &p));
    assert_int_equal(standin_calls("cudaMalloc") + standin_calls("cudaStreamSynchronize"), 0);
    return standin_calls("cudaLaunchKernel");
}

STANDIN_TEST(lu_launches_are_fixed_whatever_the_sizes) {
    /* On mixed sizes, one more launch checks the items first, unless a single kernel does it all. */
    static const int small[] = {[GETRF] = 1, [GETRS] = 1, [GETRI] = 2, [GESV] = 1, [INVERSE] = 1};
    static const int on_chip[] = {[GETRF] = 2, [GETRS] = 2, [GETRI] = 3, [GESV] = 3, [INVERSE] = 3};
    FOR_EACH_LU_ROUTINE(routine) {
        lu_problem p = {routine, BATCHLAS_F32, .n = 12, .sides = 2, .batch = 9};
        assert_int_equal(launches_of(queue, p), small[routine]);
        p.mixed = true;
        assert_int_equal(launches_of(queue, p), small[routine] + (routine == GETRI));
        p.n = 65;
        p.batch = 3;
        assert_int_equal(launches_of(queue, p), on_chip[routine]);
    }
}

ROUTE_TEST_ON(ON_STANDIN, lu_returns_the_failure_of_any_call) {
    lu_problem p = {GESV, BATCHLAS_F32, .n = 4, .sides = 65, .batch = 2};
    lu_solve(queue, &p);
    int64_t refusals = 0;
    for (int64_t nth = 1;; nth++) {
        lu_send(&p);
        standin_fail_call(nth);
        const batchlas_status status = lu_call(queue, &p);
        const char *failed = standin_failed_call();
        standin_forget_calls();
        refusals += status != BATCHLAS_OK;
        if (!status)
            lu_check(&p);
        if (!failed)
            break;
    }
    assert_true(refusals > 5);
}
