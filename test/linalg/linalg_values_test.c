/* The layer's values, in every mix of layouts. */
#include "support/tensor_problem.h"

static tensor_problem random_problem(linalg_call call, int64_t least, int64_t most) {
    tensor_problem p = {.call = call, .type = BATCHLAS_F32 + random_int(0, 3), .batch = random_int(1, 3)};
    p.m = random_int(least, most);
    p.n = random_int(least, most);
    p.sides = random_int(least, most);
    for (int k = 0; k < 2; k++) {
        p.layouts[k] = random_int(0, ARRANGEMENTS - 1);
        p.given_up[k] = random_int(0, 1);
    }
    p.output_layout = random_int(0, 1) ? FRESH : random_int(BY_COLUMNS, INTERLEAVED);
    p.options.uplo = BATCHLAS_LOWER + random_int(0, 1);
    p.options.side = BATCHLAS_LEFT + random_int(0, 1);
    p.options.diag = BATCHLAS_NON_UNIT + random_int(0, 1);
    p.options.form = BATCHLAS_THIN + random_int(0, 1);
    return p;
}

static void test_on_either_default(batchlas_queue *queue, tensor_problem p) {
    assert_ok(batchlas_queue_set_order(queue, BATCHLAS_COLUMN_MAJOR + random_int(0, 1)));
    tensor_problem_test(queue, p);
    test_release();
}

static void test_call(batchlas_queue *queue, linalg_call call) {
    static const arrangement outputs[] = {FRESH, BY_COLUMNS, BY_ROWS, INTERLEAVED};
    const int mixes = COUNT(outputs) * ARRANGEMENTS * (call < LINALG_CHOLESKY ? ARRANGEMENTS : 2);
    for (int i = 0; i < by_place(8, 2, 4) * mixes; i++) {
        tensor_problem p = random_problem(call, 2, 5);
        p.output_layout = outputs[i % COUNT(outputs)];
        p.layouts[0] = i / COUNT(outputs) % ARRANGEMENTS;
        p.layouts[1] = i / COUNT(outputs) / ARRANGEMENTS % ARRANGEMENTS;
        test_on_either_default(queue, p);
    }
    for (int i = 0; i < by_place(400, 25, 25); i++) {
        tensor_problem p = random_problem(call, 0, 2);
        p.batch = i % 10 ? p.batch : 0;
        test_on_either_default(queue, p);
    }
    for (int i = 0; i < by_place(4, 2, 0); i++)
        test_on_either_default(queue, random_problem(call, 33, 70));
}

#define TEST_CALL(name, call)                                                                                  \
    TEST(linalg_##name##_is_right_in_every_layout) { test_call(queue, call); }

TEST_CALL(matmul, LINALG_MATMUL)
TEST_CALL(solve, LINALG_SOLVE)
TEST_CALL(solve_triangular, LINALG_TRIANGULAR)
TEST_CALL(eigh_generalized, LINALG_GENERALIZED)
TEST_CALL(eigh_generalized_values, LINALG_GENERALIZED_VALUES)
TEST_CALL(lstsq, LINALG_LSTSQ)
TEST_CALL(cholesky, LINALG_CHOLESKY)
TEST_CALL(inverse, LINALG_INVERSE)
TEST_CALL(logdet, LINALG_LOGDET)
TEST_CALL(det, LINALG_DET)
TEST_CALL(eigh, LINALG_EIGH)
TEST_CALL(eigh_values, LINALG_EIGH_VALUES)
TEST_CALL(svd, LINALG_SVD)
TEST_CALL(svd_values, LINALG_SVD_VALUES)
TEST_CALL(qr, LINALG_QR)
TEST_CALL(qr_r_alone, LINALG_R_ALONE)
TEST_CALL(pinv, LINALG_PINV)

/* Each operand and the result go through the kernel: in many items to a tile, and many tiles to an item. */
TEST(linalg_gathers_across_tiles) {
    const int64_t shapes[][3] = {{2, 2, by_place(700, 70000, 700)}, {131, 37, 2}, {1, 1100, 2}, {1100, 1, 2}};
    for (int i = 0; i < COUNT(shapes); i++)
        tensor_problem_test(queue, (tensor_problem){LINALG_MATMUL,
                                                    BATCHLAS_F32 + i,
                                                    shapes[i][0],
                                                    shapes[i][1],
                                                    2,
                                                    shapes[i][2],
                                                    {REVERSED, INTERLEAVED},
                                                    .output_layout = INTERLEAVED});
}

DEVICE_TEST(smoke_test_of_the_gather_kernels) {
    FOR_EACH_TYPE(type) {
        tensor_problem_test(queue,
                            (tensor_problem){LINALG_DET, type, .n = 3, .batch = 5, .layouts = {REVERSED}});
    }
}

/* Applying the reflectors to R gives a again. */
TEST(linalg_qr_gives_reflectors) {
    for (int i = 0; i < 2 * ARRANGEMENTS; i++) {
        tensor_problem *p = tensor_problem_prepare(
            queue, (tensor_problem){LINALG_QR, BATCHLAS_C128, 3 + i % 2 * 2, 4, .batch = 2, .layouts = {i / 2},
                                    .output_layout = FRESH, .options.form = BATCHLAS_REFLECTORS});
        assert_ok(tensor_problem_run(p));
        const stack h = fetch_tensor(queue, p->outputs[0]), tau = fetch_tensor(queue, p->outputs[1]);
        stack a = stack_zeros(p->m, p->n, 2);
        FOR_EACH_STACKED(a, r, c, b) {
            *stack_at(a, r, c, b) = r <= c ? *stack_at(h, r, c, b) : 0;
        }
        for (int64_t k = tau.rows - 1; k >= 0; k--) {
            const stack v = stack_zeros(p->m, 1, 2);
            FOR_EACH_STACKED(v, r, c, b) {
                *stack_at(v, r, c, b) = r > k ? *stack_at(h, r, k, b) : r == k;
            }
            const stack step = stack_product(v, stack_product(stack_adjoint(v), a));
            FOR_EACH_STACKED(a, r, c, b) {
                *stack_at(a, r, c, b) -= *stack_at(tau, k, 0, b) * *stack_at(step, r, c, b);
            }
        }
        FOR_EACH_STACKED(a, r, c, b) {
            assert_true(cabs(*stack_at(a, r, c, b) - *stack_at(p->values[0], r, c, b)) < 1e-14);
        }
    }
}
