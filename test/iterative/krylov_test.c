/* The Krylov solvers on items that converge. */
#include "support/krylov_problem.h"

#if TEST_WITH_CUDA
#include "support/graph.h"
#endif

TEST(krylov_solvers_on_any_pattern) {
    FOR_EACH_METHOD(method) {
        for (int round = 0; round < by_place(48, 160, 48); round++) {
            krylov_problem p = {method, type_for(round),
                                .n = random_int(1, round % 3 ? 70 : by_place(400, 2500, 600))};
            p.rhs_count = random_int(0, 2) ? 1 : 2;
            p.batch = random_int(1, by_place(3, 9, 2));
            p.links = random_int(0, 7);
            p.long_row = !random_int(0, 3);
            p.shared_pattern = random_int(0, 1);
            p.one_based = !random_int(0, 3);
            p.as_dense = p.n < 300 && !random_int(0, 4);
            krylov_test(queue, &p,
                        (batchlas_krylov_options){.jacobi = p.long_row || random_int(0, 1),
                                                  .restart = round % 5 ? 0 : 7});
            test_release();
        }
    }
}

/* From vectors in shared memory, through vectors in the workspace, to one system on several blocks. The
 * automatic route also spreads a few systems of the second order, and the own route does not. */
TEST(krylov_solvers_on_large_items) {
    static const int64_t orders[] = {3000, 15000, 33000, 1000000};
    FOR_EACH_METHOD(method) {
        for (int i = 0; i < COUNT(orders) - (test_place() != ON_GPU); i++) {
            const bool brief = test_place() == ON_STANDIN;
            if (brief && i != (int)method)
                continue;
            krylov_problem p = {method,
                                type_for(method + i),
                                .n = orders[i],
                                .rhs_count = 1,
                                .batch = i < 3 && !brief ? 2 : 1,
                                .links = 1,
                                .long_row = !brief,
                                .dominance = brief ? 40 : 0};
            const batchlas_krylov_options options = {.relative_tolerance = brief ? 1e-3 : 0, .jacobi = true};
            assert_ok(batchlas_queue_set_route(queue, i == 1 ? BATCHLAS_ROUTE_OWN : BATCHLAS_ROUTE_AUTO));
            krylov_test(queue, &p, options);
            assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_AUTO));
            if (i == 1 && test_place() == ON_GPU)
                krylov_test(queue, &p, options);
            test_release();
        }
    }
}

/* Each item must still meet its own preconditioner, whose factors are exact. */
TEST(krylov_solvers_in_a_workspace_for_one_item) {
    assert_ok(batchlas_queue_set_workspace_cap(queue, 1));
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method,     BATCHLAS_C128,         .n = 130, .rhs_count = 2, .batch = 3,
                            .links = 1, .shared_pattern = true};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        const batchlas_preconditioner_options exact = {.kind = BATCHLAS_ILU, .level = 130};
        krylov_solve(queue, &p,
                     (batchlas_krylov_options){.preconditioner = krylov_preconditioner(queue, &p, exact)});
        for (int64_t item = 0; item < p.batch; item++) {
            krylov_check(&p, item);
            assert_int_equal(integer_in(p.steps, item), 1);
        }
    }
}

#if TEST_WITH_CUDA
DEVICE_TEST(krylov_solvers_do_not_wait_for_a_large_item_under_capture) {
    krylov_problem p = {BY_BICGSTAB, BATCHLAS_F32, .n = 33000,     .rhs_count = 1,
                        .batch = 1,  .links = 1,   .dominance = 40};
    const batchlas_krylov_options options = {.relative_tolerance = 1e-3, .jacobi = true};
    krylov_test(queue, &p, options);
    operand_send(p.x);
    begin_capture(queue);
    const batchlas_status status = batchlas_bicgstab(queue, p.a, p.b->view, p.x->view, &options);
    cudaGraphExec_t graph = end_capture(queue);
    assert_ok(status);
    replay(queue, graph);
    assert_canaries(p.x);
    assert_true(krylov_residual(&p, 0) < 1.5e-3);
}
#endif

TEST(krylov_solvers_at_the_ends_of_the_range) {
    FOR_EACH_METHOD(method) {
        for (int round = 0; round < 8; round++) {
            krylov_problem p = {method, type_for(round), .n = 30, .rhs_count = 1, .batch = 1, .links = 2};
            const double scale = ldexp(1, (type_is_single(p.type) ? 100 : 900) * (round / 4 ? 1 : -1));
            krylov_draw(queue, &p);
            for (int64_t slot = 0; slot < p.host.capacity; slot++)
                krylov_set_value(&p, slot, 0, scale * csr_value(&p.host, slot, 0));
            for (int64_t row = 0; row < p.n; row++)
                operand_set(p.b, row, 0, 0, scale * operand_sent(p.b, row, 0, 0));
            krylov_send(queue, &p);
            krylov_solve(queue, &p, (batchlas_krylov_options){.jacobi = round % 3 == 0});
            krylov_check(&p, 0);
        }
    }
}

TEST(krylov_solvers_take_no_step_where_none_is_needed) {
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method, BATCHLAS_F64, .n = 20, .rhs_count = 1, .batch = 2, .links = 2};
        krylov_test(queue, &p, (batchlas_krylov_options){.relative_tolerance = 1e-13});
        for (int64_t row = 0; row < p.n; row++) {
            operand_set(p.x, row, 0, 0, operand_get(p.x, row, 0, 0));
            operand_set(p.x, row, 0, 1, 1);
            operand_set(p.b, row, 0, 1, 0);
        }
        krylov_send(queue, &p);
        krylov_solve(queue, &p, (batchlas_krylov_options){.guess = true});
        for (int64_t row = 0; row < p.n; row++)
            assert_true(operand_kept(p.x, row, 0, 0) && operand_get(p.x, row, 0, 1) == 0);
        for (int64_t item = 0; item < p.batch; item++)
            assert_true(!integer_in(p.steps, item) && !integer_in(p.info, item));
    }
}

TEST(krylov_solvers_stop_at_an_absolute_tolerance) {
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method, BATCHLAS_F64, .n = 40, .rhs_count = 1, .batch = 1, .links = 2};
        krylov_test(queue, &p, (batchlas_krylov_options){0});
        const int32_t steps = integer_in(p.steps, 0);
        krylov_solve(queue, &p, (batchlas_krylov_options){.absolute_tolerance = 1e-3});
        assert_true(!integer_in(p.info, 0) && integer_in(p.steps, 0) < steps);
        assert_true(creal(operand_get(p.residuals, 0, 0, 0)) <= 1e-3);
    }
}

TEST(krylov_solvers_take_one_step_on_a_multiple_of_the_identity) {
    FOR_EACH_METHOD(method) {
        FOR_EACH_TYPE(type) {
            krylov_problem p = {method,         type,       .n = 9,
                                .rhs_count = 1, .batch = 1, .dominance = type_is_complex(type) ? 4 : 2};
            krylov_test(queue, &p, (batchlas_krylov_options){0});
            assert_int_equal(integer_in(p.steps, 0), 1);
        }
    }
}

DEVICE_TEST(smoke_test_of_the_krylov_kernels) {
    FOR_EACH_METHOD(method) {
        for (int form = 0; form < 4; form++) {
            krylov_problem p = {
                method,        type_for(method + form), .n = form % 2 ? 70 : 300, .rhs_count = 1,
                .batch = 2,    .links = 1 + form,       .long_row = form == 2,    .shared_pattern = true,
                .dominance = 8};
            krylov_test(queue, &p, (batchlas_krylov_options){.relative_tolerance = 1e-3, .jacobi = true});
            const batchlas_preconditioner_options options = {.kind = form % 2 ? BATCHLAS_JACOBI
                                                                     : method ? BATCHLAS_ILU
                                                                              : BATCHLAS_IC,
                                                             .block_size = 5};
            krylov_solve(
                queue, &p,
                (batchlas_krylov_options){.relative_tolerance = 1e-3,
                                          .preconditioner = krylov_preconditioner(queue, &p, options)});
            krylov_check(&p, 1);
            test_release();
        }
    }
}
