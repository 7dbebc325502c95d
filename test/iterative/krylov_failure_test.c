/* Items and arguments that the Krylov solvers must turn down. */
#include "support/krylov_problem.h"

typedef enum fault { NAN_IN_A, INFINITY_IN_B, ZERO_ROW, ZERO_DIAGONAL, INDEFINITE, FAULTS } fault;

static void spoil(const krylov_problem *p, int64_t item, fault what) {
    const int64_t row = random_int(0, p->n - 1), last = csr_offset(&p->host, row + 1, item) - 1;
    if (what == INFINITY_IN_B)
        operand_set(p->b, row, 0, item, INFINITY);
    else
        krylov_set_value(p, last, item,
                         what == NAN_IN_A     ? NAN
                         : what == INDEFINITE ? -csr_value(&p->host, last, item)
                                              : 0);
    if (what != ZERO_ROW)
        return;
    operand_set(p->b, row, 0, item, 1);
    for (int64_t slot = csr_offset(&p->host, row, item); slot < last; slot++)
        krylov_set_value(p, slot, item, 0);
}

TEST(krylov_solvers_flag_a_bad_item_and_spare_its_neighbours) {
    static const int32_t infos[] = {BATCHLAS_INFO_NOT_FINITE, BATCHLAS_INFO_NOT_FINITE, 1, 2};
    FOR_EACH_METHOD(method) {
        for (int round = 0; round < by_place(4, 8, 2) * FAULTS; round++) {
            const fault what = (fault)(round % FAULTS);
            krylov_problem p = {method,     type_for(round),           .n = 24, .rhs_count = 1, .batch = 3,
                                .links = 2, .as_dense = round % 3 == 0};
            krylov_draw(queue, &p);
            spoil(&p, 1, what);
            krylov_send(queue, &p);
            krylov_solve(queue, &p,
                         (batchlas_krylov_options){.most_steps = 100, .jacobi = what == ZERO_DIAGONAL});
            if (what != INDEFINITE)
                assert_int_equal(integer_in(p.info, 1), infos[what]);
            for (int64_t row = 0; row < p.n; row++)
                assert_true(isfinite(cabs(operand_get(p.x, row, 0, 1))));
            for (int64_t item = 0; item < p.batch; item++)
                if (item != 1 || !integer_in(p.info, item))
                    krylov_check(&p, item);
            test_release();
        }
    }
}

TEST(krylov_solvers_keep_the_last_iterate_at_the_step_limit) {
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method, BATCHLAS_C128, .n = 50, .rhs_count = 1, .batch = 1, .links = 3};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        krylov_solve(queue, &p, (batchlas_krylov_options){.most_steps = 4, .jacobi = true});
        assert_true(integer_in(p.info, 0) == 1 && integer_in(p.steps, 0) == 4 && krylov_residual(&p, 0) < 0.3);
        assert_ok(
            batchlas_gmres(queue, p.a, p.b->view, p.x->view, &(batchlas_krylov_options){.most_steps = 1}));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "did not converge");
    }
}

TEST(krylov_solvers_flag_a_null_item_pointer) {
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method,     BATCHLAS_F64, .n = 12,         .rhs_count = 1,
                            .batch = 2, .links = 2,   .as_dense = true};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        const void *const pointers[] = {p.a.dense.data, NULL};
        p.a.dense = batchlas_view_of_pointers(
            batchlas_ptrs_as(device_ints(queue, (const void *)pointers, 4).data, p.type), p.n, p.n,
            batchlas_batch(p.batch), batchlas_ld(p.a.dense.ld));
        krylov_solve(queue, &p, (batchlas_krylov_options){0});
        krylov_check(&p, 0);
        assert_true(integer_in(p.info, 1) == BATCHLAS_INFO_SHAPES_DISAGREE && operand_kept(p.x, 0, 0, 1));
    }
}

TEST(krylov_solvers_flag_an_empty_row) {
    FOR_EACH_METHOD(method) {
        krylov_problem p = {method, BATCHLAS_F64, .n = 9, .rhs_count = 1, .batch = 1};
        krylov_draw(queue, &p);
        p.host.offsets[p.n]--;
        operand_set(p.b, p.n - 1, 0, 0, 1);
        krylov_send(queue, &p);
        krylov_solve(queue, &p, (batchlas_krylov_options){.most_steps = 30});
        assert_true(integer_in(p.info, 0) == 1 && krylov_residual(&p, 0) > 0.1);
        operand_set(p.b, p.n - 1, 0, 0, 0);
        krylov_send(queue, &p);
        krylov_solve(queue, &p, (batchlas_krylov_options){0});
        krylov_check(&p, 0);
    }
}

TEST(gmres_stagnates_on_a_cyclic_shift_unless_its_basis_is_whole) {
    krylov_problem p = {BY_GMRES, BATCHLAS_F64, .n = 25, .rhs_count = 1, .batch = 1, .dominance = 2};
    krylov_draw(queue, &p);
    for (int32_t row = 0; row < p.n; row++) {
        p.host.columns[row] = (row + 24) % 25;
        operand_set(p.b, row, 0, 0, !row);
    }
    krylov_send(queue, &p);
    krylov_solve(queue, &p, (batchlas_krylov_options){.most_steps = 60, .restart = 20});
    assert_true(integer_in(p.info, 0) == 1 && operand_get(p.residuals, 0, 0, 0) == 1);
    krylov_solve(queue, &p, (batchlas_krylov_options){.restart = 25});
    krylov_check(&p, 0);
}

TEST(krylov_solvers_name_a_wrong_argument) {
    krylov_problem p = {BY_CG, BATCHLAS_F64, .n = 6, .rhs_count = 1, .batch = 2, .links = 1, .one_based = true};
    krylov_draw(queue, &p);
    krylov_send(queue, &p);
    const batchlas_view b = p.b->view, x = p.x->view;
    const batchlas_preconditioner *m = krylov_preconditioner(queue, &p, (batchlas_preconditioner_options){0});
    assert_invalid(batchlas_cg(queue, p.a, b, b, NULL), "x");
    assert_invalid(batchlas_cg(queue, p.a, batchlas_view_rows(b, batchlas_from(1)), x, NULL), "b has 5 rows");
    assert_invalid(batchlas_cg(queue, batchlas_operator_of_dense(b), b, x, NULL), "square");
    assert_invalid(batchlas_bicgstab(queue, p.a, b, x, &(batchlas_krylov_options){.relative_tolerance = NAN}),
                   "tolerances");
    assert_invalid(batchlas_gmres(queue, p.a, b, x, &(batchlas_krylov_options){.restart = 501}),
                   "restart is 501");
    assert_invalid(
        batchlas_cg(queue, p.a, b, x, &(batchlas_krylov_options){.jacobi = true, .preconditioner = m}),
        "not both");
    assert_status(batchlas_spmm(queue, batchlas_real(1), p.a.sparse, b, batchlas_real(0), x, NULL),
                  BATCHLAS_UNSUPPORTED, "from 1");
    batchlas_preconditioner *none;
    assert_status(batchlas_preconditioner_create(
                      queue, p.a, &(batchlas_preconditioner_options){.kind = BATCHLAS_ILU}, &none),
                  BATCHLAS_UNSUPPORTED, "shared pattern");
    assert_invalid(batchlas_preconditioner_create(
                       queue, p.a, &(batchlas_preconditioner_options){.block_sizes = INTS(2, 3)}, &none),
                   "the blocks have 5 rows");
    assert_null(none);
    assert_untouched(p.x);
}
