/* Each preconditioner M equals A on its own pattern. Applying it to the identity shows M. */
#include "support/krylov_problem.h"

#include <lapacke.h>

static dense matrix_of(batchlas_queue *queue, const krylov_problem *p, const batchlas_preconditioner *m,
                       int64_t item) {
    const operand *identity = operand_new(queue, p->type, p->n, p->n, p->batch, PADDED);
    operand *inverse = operand_new(queue, p->type, p->n, p->n, p->batch, random_layout());
    assert_ok(batchlas_fill_identity(queue, identity->view));
    assert_ok(batchlas_preconditioner_apply(queue, m, identity->view, inverse->view, NULL));
    assert_canaries(inverse);
    const dense whole = dense_identity(p->n);
    const int n = (int)p->n;
    assert_false(LAPACKE_zgesv(LAPACK_COL_MAJOR, n, n, dense_of(&inverse->fetched, item, n, n).at, n,
                               test_memory((size_t)n, sizeof(int)), whole.at, n));
    return whole;
}

static void assert_near(const krylov_problem *p, double complex x, double complex y) {
    assert_that(cabs(x - y) < 1000 * type_epsilon(p->type), "%g is not %g", creal(x), creal(y));
}

/* Entries of a level above `most` are dropped as they arise. */
static dense factored_incompletely(dense a, int most) {
    const int64_t n = a.rows;
    const dense lu = dense_shifted(a, 0), lower = dense_identity(n);
    int *levels = test_memory((size_t)(n * n), sizeof *levels);
    for (int64_t at = 0; at < n * n; at++)
        levels[at] = a.at[at] ? 0 : 1000;
    for (int64_t k = 0; k < n; k++) {
        for (int64_t i = k + 1; i < n; i++) {
            AT(lower, i, k) = levels[k * n + i] > most ? 0 : AT(lu, i, k) / AT(lu, k, k);
            AT(lu, i, k) = 0;
            AT(lu, k, i) *= levels[i * n + k] <= most;
        }
        for (int64_t at = 0; at < n * n; at++) {
            const int64_t i = at % n, j = at / n;
            const int left = levels[k * n + i], above = levels[j * n + k];
            if (i > k && j > k && left <= most && above <= most) {
                lu.at[at] -= AT(lower, i, k) * AT(lu, k, j);
                levels[at] = left + above + 1 < levels[at] ? left + above + 1 : levels[at];
            }
        }
    }
    return dense_product(lower, lu);
}

TEST(incomplete_factors_have_their_level_of_fill) {
    for (int round = 0; round < by_place(48, 48, 12); round++) {
        krylov_problem p = {round / 4 % 2 ? BY_CG : BY_GMRES,
                            type_for(round),
                            .n = random_int(1, by_place(60, 60, 20)),
                            .rhs_count = 1,
                            .batch = 2,
                            .links = 1 + round % 2,
                            .shared_pattern = true,
                            .one_based = round % 5 == 0};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        const batchlas_preconditioner_options options = {.kind = p.method == BY_CG ? BATCHLAS_IC : BATCHLAS_ILU,
                                                         .level = round % 3};
        const dense m = matrix_of(queue, &p, krylov_preconditioner(queue, &p, options), 1),
                    wanted = factored_incompletely(krylov_matrix(&p, 1), options.level);
        for (int64_t at = 0; at < p.n * p.n; at++)
            assert_near(&p, m.at[at], wanted.at[at]);
        test_release();
    }
}

TEST(jacobi_keeps_the_diagonal_blocks) {
    static const int block_of[][10] = {
        {0, 1, 2, 3, 4, 5, 6, 7, 8, 9}, {0, 0, 0, 0, 1, 1, 1, 1, 2, 2}, {0, 0, 0, 1, 2, 2, 2, 2, 2, 2}};
    for (int round = 0; round < 12; round++) {
        krylov_problem p = {BY_GMRES,   type_for(round),      .n = 10, .rhs_count = 1, .batch = 3,
                            .links = 3, .as_dense = round / 6};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        const batchlas_preconditioner_options options[] = {
            {0}, {.block_size = 4}, {.block_sizes = INTS(3, 1, 6)}};
        const dense m = matrix_of(queue, &p, krylov_preconditioner(queue, &p, options[round % 3]), 2),
                    a = krylov_matrix(&p, 2);
        for (int64_t at = 0; at < p.n * p.n; at++)
            assert_near(&p, m.at[at],
                        block_of[round % 3][at % p.n] == block_of[round % 3][at / p.n] ? a.at[at] : 0);
        test_release();
    }
}

TEST(preconditioners_save_steps_in_every_solver) {
    FOR_EACH_METHOD(method) {
        for (int round = 0; round < by_place(8, 16, 4); round++) {
            const int64_t n =
                test_place() == ON_GPU && round >= 12 ? 40000 : random_int(40, by_place(300, 900, 60));
            krylov_problem p = {method,
                                type_for(round + round / 4),
                                .n = n,
                                .rhs_count = 1 + round % 2,
                                .batch = 2,
                                .links = 2,
                                .long_row = n < 1000,
                                .shared_pattern = true};
            krylov_test(queue, &p, (batchlas_krylov_options){0});
            const int32_t plain = integer_in(p.steps, 1);
            const batchlas_preconditioner_options options[] = {{0},
                                                               {.block_size = 7},
                                                               {.kind = method ? BATCHLAS_ILU : BATCHLAS_IC},
                                                               {.kind = BATCHLAS_ILU, .level = 1}};
            krylov_solve(queue, &p,
                         (batchlas_krylov_options){.preconditioner =
                                                       krylov_preconditioner(queue, &p, options[round % 4])});
            krylov_check(&p, 0);
            krylov_check(&p, 1);
            assert_in_range(integer_in(p.steps, 1), 1, plain - 1);
            test_release();
        }
    }
}

/* With all their fill, the factors are exact. */
TEST(a_refresh_takes_new_values_and_flags_a_bad_pivot) {
    for (batchlas_preconditioning kind = BATCHLAS_JACOBI; kind <= BATCHLAS_IC; kind++) {
        krylov_problem p = {BY_CG,      BATCHLAS_C128,         .n = 20, .rhs_count = 1, .batch = 3,
                            .links = 2, .shared_pattern = true};
        krylov_draw(queue, &p);
        krylov_send(queue, &p);
        batchlas_preconditioner *m = krylov_preconditioner(
            queue, &p, (batchlas_preconditioner_options){.kind = kind, .block_size = 20, .level = 20});
        krylov_set_value(&p, p.host.offsets[5] - 1, 0, 100);
        for (int64_t slot = 0; slot < p.host.offsets[p.n]; slot++)
            if (slot < p.host.offsets[1] || !p.host.columns[slot])
                krylov_set_value(&p, slot, 1, 0);
        krylov_send(queue, &p);
        operand *info = operand_new(queue, BATCHLAS_I32, 1, 1, p.batch, PADDED);
        assert_ok(batchlas_preconditioner_refresh(
            queue, m, p.a, &(batchlas_preconditioner_refresh_options){operand_vector(info)}));
        krylov_solve(queue, &p, (batchlas_krylov_options){.preconditioner = m});
        assert_canaries(info);
        assert_true(integer_in(info, 1) == 1 && integer_in(p.info, 1) == 2 && krylov_residual(&p, 1) == 1);
        for (int64_t item = 0; item < p.batch; item += 2) {
            krylov_check(&p, item);
            assert_true(!integer_in(info, item) && integer_in(p.steps, item) == 1);
        }
    }
}
