/* gelss and pinv: their results at any rank, the cutoff, and their range. */
#include "support/composite.h"
#include "support/svd_matrices.h"

static const int64_t shapes[][2] = {{1, 1}, {3, 3}, {7, 2}, {5, 9}, {60, 3}, {12, 40}, {33, 33}};

/* Halving keeps the largest singular value finite. The inverse of a subnormal item overflows. */
COMPOSITE_TEST(gelss_and_pinv_of_every_kind) {
    for (int i = 0; i < COUNT(shapes) - by_place(0, 0, 2); i++) {
        FOR_EACH_TYPE(type) {
            composite p = {(type + i) % 2 ? GELSS : PINV,
                           type,
                           shapes[i][0],
                           shapes[i][1],
                           .k = 1 + i % 3,
                           .batch = SVD_KIND_COUNT,
                           .all_kinds = true,
                           .shift_a = -1};
            composite_prepare(queue, &p);
            p.infos[SVD_SUBNORMAL] = p.routine == PINV && p.m < 10 && p.n < 10 ? BATCHLAS_INFO_NOT_FINITE : 0;
            if (p.routine == PINV && !p.infos[SVD_SUBNORMAL])
                composite_set(&p, p.a, SVD_SUBNORMAL, dense_zeros(p.m, p.n));
            composite_solve(queue, &p);
            test_release();
        }
    }
}

COMPOSITE_TEST(gelss_of_a_singular_system_that_has_broken_others) {
    const dense a = {3, 3, (double complex[]){1, 4, 7, 2, 5, 8, 3, 6, 9}};
    const double first_row[] = {5. / 6, 1. / 3, -1. / 6};
    FOR_EACH_TYPE(type) {
        composite p = {GELSS, type, 3, 3, 3, .batch = 1};
        composite_prepare(queue, &p);
        composite_set(&p, p.a, 0, a);
        composite_set(&p, p.b, 0, a);
        composite_solve(queue, &p);
        assert_true(operand_get(p.rank, 0, 0, 0) == 2);
        for (int j = 0; j < 3; j++)
            assert_true(cabs(operand_get(p.x, 0, j, 0) - first_row[j]) < 100 * type_epsilon(type));
    }
}

static void assert_rank(batchlas_queue *queue, composite p, int64_t rank) {
    composite_prepare(queue, &p);
    composite_solve(queue, &p);
    for (int64_t item = 0; item < p.batch; item++)
        assert_int_equal((int64_t)creal(operand_get(p.rank, 0, 0, item)), rank);
    test_release();
}

COMPOSITE_TEST(gelss_and_pinv_cut_off_small_singular_values) {
    FOR_EACH_TYPE(type) {
        for (composite_routine routine = GELSS; routine <= PINV; routine++) {
            composite p = {routine, type, type % 2 ? 5 : 24, type % 2 ? 24 : 5, 2, .batch = 3, .deficiency = 2};
            assert_rank(queue, p, 3);
            p.deficiency = 0;
            p.condition = 1e4;
            assert_rank(queue, p, 5);
            p.cutoff = 0.003;
            assert_rank(queue, p, 3);
            p.cutoff = 1;
            assert_rank(queue, p, 0);
        }
    }
}

COMPOSITE_TEST(pinv_keeps_all_but_zeros_under_a_negative_cutoff) {
    FOR_EACH_TYPE(type) {
        const double small = type_epsilon(type) / 4;
        composite p = {PINV, type, 3, 3, .batch = 1, .cutoff = -1};
        composite_prepare(queue, &p);
        composite_set(&p, p.a, 0, dense_weighed(dense_identity(3), (double[]){1, small, 0}));
        composite_solve(queue, &p);
        assert_true(operand_get(p.rank, 0, 0, 0) == 2);
        assert_true(cabs(operand_get(p.x, 1, 1, 0) * small - 1) < 30 * type_epsilon(type));
    }
}

/* Each column of b has a size of its own. */
COMPOSITE_TEST(gelss_near_the_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        const int far = type_is_single(type) ? 122 : 1018;
        for (int sign = -1; sign <= 1; sign++) {
            composite p = {GELSS, type, 8, 5, 3, .batch = 2, .shift_a = sign * far};
            composite_prepare(queue, &p);
            const double sizes[] = {ldexp(1, sign < 0 ? -far - 12 : far), 1, ldexp(1, -far)};
            composite_set(&p, p.b, 1, dense_weighed(dense_random(type, p.m, p.k), sizes));
            composite_solve(queue, &p);
            composite_test(queue, (composite){PINV, type, 5, 8, .batch = 2, .shift_a = sign * far});
        }
        composite p = {GELSS, type, 8, 5, 3, .batch = 2, .shift_a = -far};
        composite_prepare(queue, &p);
        composite_set(&p, p.b, 0, dense_weighed(dense_random(type, p.m, p.k), (double[]){1, 1, 1e6}));
        p.infos[0] = BATCHLAS_INFO_NOT_FINITE;
        composite_solve(queue, &p);
    }
}

TEST(gelss_and_pinv_refuse_bad_arguments) {
    composite p = {GELSS, BATCHLAS_C128, 4, 3, 4, .batch = 2};
    composite_prepare(queue, &p);
    const batchlas_view a = p.a->view, b = p.b->view, x = p.x->view;
    const batchlas_vector_view rank = operand_vector(p.rank), s = operand_vector(p.values);
    const batchlas_slice two = batchlas_range(0, 2), all = batchlas_all();
    assert_invalid(batchlas_gelss(NULL, a, b, x, NULL), "the queue is NULL");
    assert_invalid(batchlas_gelss(queue, a, batchlas_view_rows(b, two), x, NULL),
                   "batchlas_gelss: b has 2 rows, but a has 4 rows");
    assert_invalid(batchlas_gelss(queue, a, b, batchlas_view_rows(x, two), NULL),
                   "x has 2 rows, but a has 3 columns");
    assert_invalid(batchlas_gelss(queue, a, b, batchlas_view_block(x, all, two), NULL), "x has 2 columns");
    assert_invalid(batchlas_gelss(queue, a, b, batchlas_view_rows(b, batchlas_range(0, 3)), NULL),
                   "x and b are the same memory");
    assert_invalid(batchlas_gelss(queue, a, batchlas_view_item(b, 0), x, NULL), "b has 1 items");
    assert_invalid(batchlas_pinv(queue, a, batchlas_view_block(x, all, two), NULL),
                   "batchlas_pinv: inverse has 2 columns, but a has 4 rows");
    assert_invalid(batchlas_pinv(queue, a, x, &(batchlas_pinv_options){.cutoff = NAN}), "the cutoff is");
    assert_invalid(batchlas_pinv(queue, a, x, &(batchlas_pinv_options){.rank = s}), "rank is F64");
    assert_invalid(batchlas_pinv(queue, a, x, &(batchlas_pinv_options){.rank = rank, .info = rank}),
                   "rank and info are the same memory");
    assert_invalid(
        batchlas_pinv(queue, a, x,
                      &(batchlas_pinv_options){.singular_values = batchlas_vector_view_slice(s, two)}),
        "singular_values has 2 entries, but needs 3");
    composite_assert_untouched(&p);
}
