/* Interleaved operands of up to 8 x 8 cost no more copies than column-major ones. */
#include "support/tensor_problem.h"

static int64_t copies_for(batchlas_queue *queue, tensor_problem p, arrangement how) {
    p.layouts[0] = p.layouts[1] = p.output_layout = how;
    const int64_t before = batchlas_queue_operand_copies(queue);
    tensor_problem_test(queue, p);
    test_release();
    return batchlas_queue_operand_copies(queue) - before;
}

DEVICE_TEST(smoke_test_of_interleaved_operands) {
    for (linalg_call call = 0; call < LINALG_CALLS; call++)
        for (int round = 0; round < by_place(0, 8, 3); round++) {
            tensor_problem p = {
                .call = call, .type = type_for(round + call), .batch = random_int(2, by_place(0, 300, 40))};
            p.m = random_int(1, 8);
            p.n = round ? random_int(1, 8) : 8;
            p.sides = random_int(1, 8);
            const int64_t interleaved = copies_for(queue, p, INTERLEAVED);
            assert_that(interleaved <= copies_for(queue, p, BY_COLUMNS), "it took %d copies", (int)interleaved);
            if (call == LINALG_MATMUL || call == LINALG_SOLVE || call == LINALG_EIGH ||
                call == LINALG_INVERSE || call == LINALG_SVD)
                assert_int_equal(interleaved, 0);
        }
}
