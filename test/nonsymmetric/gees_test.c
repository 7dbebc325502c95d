/* gees: the decomposition, the form of T, and sorting. */
#include "support/general_matrices.h"

typedef struct problem {
    batchlas_type type;
    int64_t n;
    batchlas_sort sort;
    operand *a, *w, *z, *counts, *info;
} problem;

static void check_form(const problem *p, dense t, dense w, int item) {
    for (int64_t k = 0; k < p->n; k++) {
        const bool pair = k + 1 < p->n && AT(t, k + 1, k) != 0;
        for (int64_t i = k + 2; i < p->n; i++)
            assert_true(AT(t, i, k) == 0);
        assert_that(pair ? creal(w.at[k]) == AT(t, k, k) : w.at[k] == AT(t, k, k),
                    "item %d's w is not T's diagonal", item);
        if (!pair)
            continue;
        const double above = creal(AT(t, k, k + 1)), below = creal(AT(t, k + 1, k));
        assert_true(!type_is_complex(p->type) && AT(t, k, k) == AT(t, k + 1, k + 1) &&
                    (above < 0) != (below < 0));
        assert_true(w.at[k + 1] == conj(w.at[k]) && (k + 2 == p->n || AT(t, k + 2, k + 1) == 0));
        assert_true(fabs(cimag(w.at[k]) - sqrt(fabs(above * below))) <=
                    4 * type_epsilon(p->type) * fmax(cimag(w.at[k]), 1));
        k++;
    }
}

/* An exchange may move an ill-conditioned eigenvalue far, so the margin is wide unless the item is normal. */
static void check_sort(const problem *p, int item, double margin) {
    const int64_t count = (int64_t)creal(operand_get(p->counts, 0, 0, item));
    assert_true(count >= 0 && count <= (p->sort ? p->n : 0));
    for (int64_t k = 0; p->sort && k < p->n; k++) {
        const double complex x = operand_get(p->w, 0, k, item);
        const double outside = p->sort == BATCHLAS_UNIT_DISC ? cabs(x) - 1 : creal(x);
        assert_that(k < count ? outside < margin : outside >= -margin,
                    "value %d of item %d is on the wrong side", (int)k, item);
    }
}

static void test_kinds(batchlas_queue *queue, problem p, int batch) {
    test_case("%s, n %" PRId64 ", sort %d", type_name(p.type), p.n, p.sort);
    p.a = operand_new(queue, p.type, p.n, p.n, batch + 1, random_layout());
    p.z = operand_new(queue, p.type, p.n, p.n, batch + 1, random_layout());
    p.w = operand_new(queue, type_is_single(p.type) ? BATCHLAS_C64 : BATCHLAS_C128, 1, p.n, batch + 1,
                      random_layout());
    p.counts = operand_new(queue, BATCHLAS_I32, 1, 1, batch + 1, PADDED);
    p.info = operand_new(queue, BATCHLAS_I32, 1, 1, batch + 1, PADDED);
    for (int item = 0; item < batch; item++) /* the last item keeps its NaN */
        operand_set_item(p.a, item, general_matrix(p.type, p.n, item));
    operand_send(p.a);
    assert_ok(batchlas_gees(
        queue, p.a->view, operand_vector(p.w),
        &(batchlas_gees_options){p.z->view, p.sort, operand_vector(p.counts), operand_vector(p.info)}));
    operand *const written[] = {p.a, p.z, p.w, p.counts, p.info};
    for (int i = 0; i < COUNT(written); i++)
        assert_canaries(written[i]);
    assert_true(operand_get(p.info, 0, 0, batch) == BATCHLAS_INFO_NOT_FINITE &&
                operand_kept(p.a, 0, 0, batch) && isnan(creal(operand_get(p.w, 0, 0, batch))) &&
                operand_get(p.counts, 0, 0, batch) == 0);
    for (int item = 0; item < batch; item++) {
        if (p.sort && operand_get(p.info, 0, 0, item) == (double)p.n + 1 && item != GENERAL_RANDOM)
            continue;
        assert_that(operand_get(p.info, 0, 0, item) == 0, "item %d is flagged", item);
        const dense sent = dense_of(&p.a->sent, item, p.n, p.n), z = dense_of(&p.z->fetched, item, p.n, p.n);
        const int exponent = dense_exponent(sent);
        const dense a = dense_shifted(sent, -exponent),
                    t = dense_shifted(dense_of(&p.a->fetched, item, p.n, p.n), -exponent);
        const double residual = ratio_of(p.type, dense_difference(dense_product(a, z), dense_product(z, t)),
                                         dense_norm(a)),
                     loss = ratio_of(
                         p.type, dense_difference(dense_product(dense_adjoint(z), z), dense_identity(p.n)), 1);
        assert_that(residual < 30 && loss < 30, "item %d has the ratios %g and %g", item, residual, loss);
        check_form(&p, t, dense_shifted(dense_of(&p.w->fetched, item, 1, p.n), -exponent), item);
        check_sort(&p, item,
                   ldexp(dense_norm(a), exponent) *
                       pow(type_epsilon(p.type), item == GENERAL_RANDOM ? 0.7 : 0.25));
    }
    test_release();
}

TEST(gees_of_every_kind_and_order) {
    static const batchlas_sort sorts[] = {0, BATCHLAS_LEFT_HALF_PLANE, BATCHLAS_UNIT_DISC};
    for (int n = 1; n <= by_place(30, 66, 9); n++)
        for (int turn = n; turn < n + by_place(4, 4, 2); turn++)
            test_kinds(queue, (problem){.type = type_for(turn), n, sorts[(n + turn / 2) % 3]}, GENERAL_KINDS);
}

TEST(smoke_test_of_gees) {
    test_kinds(queue, (problem){.type = BATCHLAS_F64, 9, BATCHLAS_LEFT_HALF_PLANE}, GENERAL_KINDS);
    test_kinds(queue, (problem){.type = BATCHLAS_C64, 6, BATCHLAS_UNIT_DISC}, 2);
    test_kinds(queue, (problem){.type = BATCHLAS_F32, 33, BATCHLAS_LEFT_HALF_PLANE}, 1);
}

GPU_TEST(gees_of_large_items) {
    FOR_EACH_TYPE(type)
        test_kinds(queue, (problem){.type = type, random_int(120, 260), BATCHLAS_LEFT_HALF_PLANE}, 2);
}

TEST(gees_without_vectors_gives_the_same_form) {
    operand *a = operand_random(queue, BATCHLAS_F64, 7, 7, 5, PADDED),
            *z = operand_new(queue, BATCHLAS_F64, 7, 7, 5, PACKED),
            *w = operand_new(queue, BATCHLAS_C128, 1, 7, 5, PACKED);
    assert_ok(batchlas_gees(queue, a->view, operand_vector(w),
                            &(batchlas_gees_options){z->view, .sort = BATCHLAS_UNIT_DISC}));
    operand_fetch(a);
    const void *with_vectors = operand_snapshot(a);
    operand_send(a);
    assert_ok(
        batchlas_gees(queue, a->view, operand_vector(w), &(batchlas_gees_options){.sort = BATCHLAS_UNIT_DISC}));
    assert_true(operand_matches(a, with_vectors));
    assert_invalid(
        batchlas_gees(queue, a->view, operand_vector(w), &(batchlas_gees_options){.vectors = a->view}),
        "the same memory");
    assert_invalid(batchlas_gees(queue, a->view, operand_vector(w), &(batchlas_gees_options){.sort = 1}),
                   "sort is 1");
}
