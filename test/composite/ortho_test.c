/* ortho, alone and against a basis. */
#include "support/composite.h"
#include "support/svd_matrices.h"

COMPOSITE_TEST(ortho_of_every_kind) {
    static const int64_t shapes[][3] = {{1, 1, 0},  {2, 1, 1},  {6, 6, 0},   {9, 4, 5},
                                        {60, 3, 0}, {40, 5, 3}, {70, 33, 34}};
    for (int i = 0; i < COUNT(shapes) - by_place(0, 0, 1); i++)
        FOR_EACH_TYPE(type)
            composite_test(queue, (composite){ORTHO, type, shapes[i][0], shapes[i][1], shapes[i][2],
                                              SVD_KIND_COUNT, .shared_b = type % 2 && shapes[i][2],
                                              .any_layout = true, .all_kinds = true});
}

/* On a GPU these try Cholesky QR, and one batch has items for one pass, for two, and for reflectors. */
TEST(ortho_of_tall_items_of_every_kind) {
    static const int64_t shapes[][3] = {{258, 12, 0},  {1030, 12, 3}, {300, 42, 0},
                                        {1024, 36, 0}, {2100, 16, 0}, {1100, 128, 0}};
    for (int i = 0; i < by_place(2, COUNT(shapes), 2); i++)
        FOR_EACH_TYPE(type)
            if (test_place() != ON_STANDIN || type == (i ? BATCHLAS_F32 : BATCHLAS_C128))
                composite_test(queue, (composite){ORTHO, type, shapes[i][0], shapes[i][1], shapes[i][2],
                                                  SVD_KIND_COUNT, .any_layout = true, .all_kinds = true});
}

DEVICE_TEST(smoke_test_of_cholesky_qr_at_every_condition) {
    static const int64_t shapes[][2] = {{1024, 12}, {271, 41}, {2060, 13}, {260, 26}};
    for (int turn = 0; turn < by_place(0, 32, 4); turn++) {
        composite_test(queue, (composite){ORTHO, type_for(turn + turn / 4 * 2), shapes[turn % 4][0],
                                          shapes[turn % 4][1], .batch = 1, .any_layout = true,
                                          .condition = pow(10, 1 + turn % 9)});
        assert_string_equal(batchlas_queue_last_route(queue), "own_cholesky");
    }
}

/* Projecting, even twice, leaves nothing but rounding errors of such columns. */
COMPOSITE_TEST(ortho_of_columns_in_or_near_the_span_of_the_basis) {
    enum { M = 24, N = 6, K = 8 };
    FOR_EACH_TYPE(type) {
        const double eps = type_epsilon(type), distances[] = {0, eps, 100 * eps, sqrt(eps)};
        composite p = {ORTHO, type, M, N, K, .batch = COUNT(distances) + 1};
        composite_prepare(queue, &p);
        for (int item = 0; item < COUNT(distances); item++) {
            const dense inside = dense_product(dense_of(&p.b->sent, item, M, K), dense_random(type, K, N));
            for (int at = 0; at < M * N; at++)
                inside.at[at] += distances[item] * random_entry(type);
            composite_set(&p, p.a, item, inside);
        }
        composite_set(&p, p.a, p.batch - 1, dense_of(&p.b->sent, p.batch - 1, M, N));
        composite_solve(queue, &p);
    }
}

/* The top block of such a basis is the identity, its negative, singular, or 0. */
COMPOSITE_TEST(ortho_against_coordinate_vectors) {
    enum { M = 12, K = 4 };
    static const int offsets[] = {0, 0, 1, M - K};
    FOR_EACH_TYPE(type) {
        composite p = {ORTHO, type, M, M - K, K, .batch = COUNT(offsets), .deficiency = type % 2};
        composite_prepare(queue, &p);
        for (int item = 0; item < COUNT(offsets); item++)
            composite_set(&p, p.b, item,
                          dense_weighed(dense_columns(dense_identity(M), offsets[item], K),
                                        item == 1 ? (double[]){-1, -1, -1, -1} : (double[]){1, 1, 1, 1}));
        composite_solve(queue, &p);
    }
}

COMPOSITE_TEST(ortho_of_columns_at_both_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        const double largest = type_is_single(type) ? FLT_MAX : DBL_MAX,
                     least = type_is_single(type) ? FLT_MIN : DBL_MIN;
        for (int64_t k = 0; k <= 3; k += 3) {
            composite p = {ORTHO, type, 20, 4, k, .batch = 2};
            composite_prepare(queue, &p);
            composite_set(
                &p, p.a, 0,
                dense_weighed(dense_random(type, p.m, p.n), (double[]){largest, least / 64, 1, largest}));
            composite_solve(queue, &p);
        }
    }
}

TEST(ortho_refuses_bad_arguments) {
    composite p = {ORTHO, BATCHLAS_F32, 5, 3, 2, .batch = 2};
    composite_prepare(queue, &p);
    const batchlas_view a = p.a->view, q = p.b->view;
    const batchlas_slice four = batchlas_range(0, 4);
    assert_invalid(batchlas_ortho(NULL, a, NULL), "the queue is NULL");
    assert_invalid(batchlas_ortho(queue, batchlas_view_rows(a, batchlas_range(0, 2)), NULL),
                   "batchlas_ortho: a has 3 columns and against 0, but only 2 can be orthonormal");
#define AGAINST(view) (&(batchlas_ortho_options){.against = (view)})
    assert_invalid(batchlas_ortho(queue, batchlas_view_rows(a, four), AGAINST(batchlas_view_rows(q, four))),
                   "only 4 can be orthonormal");
    assert_invalid(batchlas_ortho(queue, a, AGAINST(batchlas_view_rows(q, four))), "against has 4 rows");
    assert_invalid(batchlas_ortho(queue, a, AGAINST(batchlas_view_item(q, 0))), "against has 1 items");
    assert_invalid(batchlas_ortho(queue, a, AGAINST(a)), "a and against are the same memory");
    assert_status(batchlas_ortho(queue, a, AGAINST(batchlas_view_item(q, 2))), BATCHLAS_OUT_OF_RANGE,
                  "against carries an error");
    composite_assert_untouched(&p);
}
