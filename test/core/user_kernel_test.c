/* Kernel views in a user's own __global__ function, which only nvcc builds. */
#include "support/csr_mirror.h"
#include "user_kernel.h"

#if TEST_WITH_CUDA && !defined(BATCHLAS_STANDIN)
GPU_TEST(kernel_view_in_a_users_kernel) {
    for (int round = 0; round < 8; round++) {
        const trial t = {.batch = 50, .mixed = round > 0, .layouts = ANY_LAYOUT};
        const subject a = subject_new(queue, &t, BATCHLAS_C64, 29, 7, true);
        operand *kept = operand_new(queue, BATCHLAS_C64, 1, 29, t.batch, PADDED);
        assert_int_equal(launch_user_kernel(queue, a.view, operand_vector(kept)), 0);
        assert_canaries_outside(a.o, a.rows, a.cols);
        operand_fetch(kept);
        FOR_EACH_ACTIVE(a, i, j, b) {
            const double complex wanted = operand_sent(a.o, a.rows[b] - 1 - i, j, b);
            assert_entry(a.o->fetched, i, j, b, wanted);
            if (j == 1)
                expect(kept, 0, i, b, wanted);
        }
        assert_untouched(kept);
    }
}

GPU_TEST(csr_get_in_a_users_kernel) {
    operand *dense = operand_new(queue, BATCHLAS_C64, 3, 4, 3, PADDED);
    assert_int_equal(
        launch_user_csr_kernel(queue, csr_on_queue(queue, uneven_sample(BATCHLAS_C64)), dense->view), 0);
    assert_canaries(dense);
    FOR_EACH_ENTRY(dense->view, i, j, b)
        assert_entry(dense->fetched, i, j, b, uneven_sample_entry(BATCHLAS_C64, i, j, b));
}
#endif
