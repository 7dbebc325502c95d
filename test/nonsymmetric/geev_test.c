/* geev: residuals, normalisation and pairs on every kind of matrix, and known spectra. */
#include "support/card.h"
#include "support/general_matrices.h"

typedef struct problem {
    batchlas_type type;
    int64_t n, batch;
    bool sides[2]; /* right and left */
    batchlas_balance balance;
    const int32_t *orders;
    operand *a, *w, *vectors[2], *info;
} problem;

/* The items take each kind in turn, from `kind` on. */
static problem prepare(batchlas_queue *queue, problem p, int kind) {
    const batchlas_type wide = type_is_single(p.type) ? BATCHLAS_C64 : BATCHLAS_C128;
    test_case("%s, n %" PRId64 ", sides %d%d, from kind %d", type_name(p.type), p.n, p.sides[0], p.sides[1],
              kind);
    p.a = operand_new(queue, p.type, p.n, p.n, p.batch, random_layout());
    p.w = operand_new(queue, wide, 1, p.n, p.batch, random_layout());
    p.info = operand_new(queue, BATCHLAS_I32, 1, 1, p.batch, PADDED);
    for (int side = 0; side < 2; side++)
        p.vectors[side] = operand_new(queue, wide, p.n, p.n, p.batch, random_layout());
    for (int64_t item = 0; item < p.batch; item++)
        operand_set_item(
            p.a, item, general_matrix(p.type, p.orders ? p.orders[item] : p.n, (kind + item) % GENERAL_KINDS));
    return p;
}

static void solve(batchlas_queue *queue, const problem *p) {
    const batchlas_view none = {0};
    operand_send(p->a);
    assert_ok(batchlas_geev(queue, with_orders(p->a, p->orders), operand_vector(p->w),
                            &(batchlas_geev_options){p->sides[0] ? with_orders(p->vectors[0], p->orders) : none,
                                                     p->sides[1] ? with_orders(p->vectors[1], p->orders) : none,
                                                     p->balance, operand_vector(p->info)}));
    assert_untouched(p->a);
    assert_canaries_outside(p->w, NULL, p->orders);
    assert_canaries(p->info);
    for (int side = 0; side < 2; side++)
        operand_check(__FILE__, __LINE__, p->vectors[side], p->sides[side], p->orders, p->orders);
}

static void check_vectors(const problem *p, dense a, dense w, dense v, bool left, int item) {
    const dense residual = dense_product(left ? dense_adjoint(a) : a, v);
    const double unit = 30 * type_epsilon(p->type);
    for (int64_t k = 0; k < v.cols; k++) {
        double largest = 0, largest_real = 0;
        long double squares = 0;
        for (int64_t i = 0; i < v.rows; i++) {
            AT(residual, i, k) -= (left ? conj(w.at[k]) : w.at[k]) * AT(v, i, k);
            largest = fmax(largest, cabs(AT(v, i, k)));
            squares += powl(cabs(AT(v, i, k)), 2);
            largest_real = cimag(AT(v, i, k)) == 0 ? fmax(largest_real, cabs(AT(v, i, k))) : largest_real;
            if (!type_is_complex(p->type) && cimag(w.at[k]) >= 0)
                assert_true(AT(v, i, k + (cimag(w.at[k]) > 0)) == conj(AT(v, i, k)));
        }
        assert_that(fabsl(sqrtl(squares) - 1) < unit && largest_real >= largest * (1 - unit),
                    "vector %d of item %d is not normalised", (int)k, item);
    }
    const double ratio = ratio_of(p->type, residual, dense_norm(a));
    assert_that(ratio < 30, "item %d has the residual ratio %g on side %d", item, ratio, left);
}

/* The traces of a and of its square are well conditioned, and show an eigenvalue that is missing. */
static void check_item(const problem *p, int item) {
    const int64_t n = p->orders ? p->orders[item] : p->n;
    const dense sent = dense_of(&p->a->sent, item, n, n), a = dense_shifted(sent, -dense_exponent(sent)),
                w = dense_shifted(dense_of(&p->w->fetched, item, 1, n), -dense_exponent(sent)),
                square = dense_product(a, a);
    assert_that(operand_get(p->info, 0, 0, item) == 0, "item %d is flagged", item);
    double complex sum = 0, squares = 0;
    for (int64_t k = 0; k < n; k++) {
        sum += w.at[k] - AT(a, k, k);
        squares += w.at[k] * w.at[k] - AT(square, k, k);
        if (!type_is_complex(p->type) && cimag(w.at[k]) != 0)
            assert_true(w.at[cimag(w.at[k]) > 0 ? k + 1 : k - 1] == conj(w.at[k]));
    }
    const double unit = 30 * (double)n * type_epsilon(p->type) * dense_norm(a);
    assert_that(cabs(sum) <= unit && cabs(squares) <= 2 * unit * dense_norm(a), "item %d's traces are off",
                item);
    for (int side = 0; side < 2; side++)
        if (p->sides[side])
            check_vectors(p, a, w, dense_of(&p->vectors[side]->fetched, item, n, n), side, item);
}

static void test_kinds(batchlas_queue *queue, problem p, int kind) {
    p = prepare(queue, p, kind);
    solve(queue, &p);
    for (int item = 0; item < p.batch; item++)
        check_item(&p, item);
    test_release();
}

TEST(geev_of_every_kind_and_order) {
    for (int n = 0; n <= by_place(40, 70, 10); n++)
        for (int turn = n; turn < n + by_place(4, 4, 2); turn++)
            test_kinds(queue,
                       (problem){.type = type_for(turn),
                                 n,
                                 GENERAL_KINDS,
                                 {(n + turn / 4) % 4 != 0, (n + turn / 4) % 4 > 1},
                                 turn % 5 ? 0 : BATCHLAS_BALANCE_NEVER},
                       0);
}

/* Several items in a warp, one in a warp, and one in several warps. */
TEST(smoke_test_of_geev) {
    static const int orders[] = {5, 18, 34, 7};
    for (int turn = 0; turn < COUNT(orders); turn++)
        test_kinds(queue,
                   (problem){.type = type_for(turn), orders[turn], orders[turn] < 10 ? 9 : 1, {true, true}},
                   turn % 3 ? 0 : GENERAL_COMPANION);
}

TEST(geev_of_mixed_sizes) {
    int32_t orders[GENERAL_KINDS];
    FOR_EACH_TYPE(type) {
        const int64_t n = by_place(30, 60, 11);
        for (int item = 0; item < GENERAL_KINDS; item++)
            orders[item] = (int32_t)random_int(0, n);
        assert_ok(batchlas_queue_set_route(queue, type % 2 ? BATCHLAS_ROUTE_OWN : BATCHLAS_ROUTE_AUTO));
        test_kinds(queue, (problem){.type = type, n, GENERAL_KINDS, {true, true}, .orders = orders}, 0);
    }
}

/* First the vectors leave shared memory, and then the item does. */
DEVICE_TEST(smoke_test_of_geev_off_chip) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int turn = 0; turn < 2; turn++) {
        hold_shared_memory(queue, turn ? 1 : 3);
        test_kinds(queue, (problem){.type = BATCHLAS_F64 + turn, 13, 3, {true, true}}, GENERAL_COMPANION);
    }
}

GPU_TEST(geev_of_large_items) {
    static const int orders[] = {97, 128, 129, 200, 300};
    for (int turn = 0; turn < 2 * COUNT(orders); turn++)
        test_kinds(
            queue,
            (problem){.type = type_for(turn), orders[turn / 2], turn < 6 ? GENERAL_KINDS : 2, {true, turn % 2}},
            0);
}

DEVICE_TEST(smoke_test_of_geev_by_the_vendor) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    for (int turn = 0; turn < 8; turn++) {
        test_kinds(
            queue,
            (problem){.type = type_for(turn), random_int(1, by_place(0, 40, 9)), GENERAL_KINDS, {turn < 4}}, 0);
        assert_string_equal(batchlas_queue_last_route(queue), "cusolver");
    }
}

TEST(geev_flags_an_item_that_is_not_finite) {
    for (int turn = 0; turn < by_place(4, 8, 8); turn++) {
        assert_ok(batchlas_queue_set_route(queue, turn < 4 ? BATCHLAS_ROUTE_AUTO : BATCHLAS_ROUTE_VENDOR));
        const problem p =
            prepare(queue, (problem){.type = type_for(turn), 6, 3, {true, turn < 4}}, GENERAL_TINY);
        operand_set(p.a, random_int(0, 5), random_int(0, 5), 1, turn % 3 ? NAN : INFINITY);
        solve(queue, &p);
        check_item(&p, 0);
        check_item(&p, 2);
        assert_true(operand_get(p.info, 0, 0, 1) == BATCHLAS_INFO_NOT_FINITE);
        for (int k = 0; k < 6; k++)
            assert_true(isnan(creal(operand_get(p.w, 0, k, 1))));
        assert_ok(batchlas_geev(queue, p.a->view, operand_vector(p.w), NULL));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "geev");
    }
}

/* Each wanted value must be found, to a relative `tolerance`, by an eigenvalue of its own. */
static void test_spectrum(batchlas_queue *queue, dense a, const double complex *wanted, double tolerance) {
    for (batchlas_type type = BATCHLAS_F64; type <= BATCHLAS_C128; type += 2) {
        const problem p = prepare(queue, (problem){.type = type, a.rows, 1, {true, true}}, GENERAL_ZERO);
        operand_set_item(p.a, 0, a);
        solve(queue, &p);
        check_item(&p, 0);
        const dense found = dense_of(&p.w->fetched, 0, 1, a.rows);
        for (int k = 0; k < a.rows; k++) {
            int match = 0;
            while (match < a.rows && !(cabs(found.at[match] - wanted[k]) <= tolerance * cabs(wanted[k])))
                match++;
            assert_that(match < a.rows, "%.17g%+.17gi is missing", creal(wanted[k]), cimag(wanted[k]));
            found.at[match] = NAN;
        }
    }
}

TEST(geev_does_not_deflate_falsely) {
    const double p = 0.49325113265897064, r = 0.008226972345201984;
    const double a[] = {0, p, 0, 0, -p, 0, 0.0058975494797028575, 0, 0, -0.005897549479702857,
                        0, r, 0, 0, -r, 0};
    const double complex large = 0.49328639818703257 * I, small = 0.0082263841908860111 * I;
    test_spectrum(queue, dense_by_rows(4, a), (const double complex[]){large, -large, small, -small}, 1e-13);
}

TEST(geev_converges_where_plain_shifts_do_not) {
    double complex wanted[8];
    for (int turn = 0; turn < 2; turn++) {
        const double h = turn ? 1e-9 : 1e-3;
        const dense a = dense_zeros(8, 8);
        for (int k = 0; k < 8; k += 2) {
            AT(a, k, k + 1) = AT(a, k + 1, k) = 1;
            AT(a, (k + 2) % 8, k + 1) = h;
            wanted[k] = csqrt(1 + h * cpow(I, 0.5 * k));
            wanted[k + 1] = -wanted[k];
        }
        test_spectrum(queue, a, wanted, 1e-13);
    }
    const dense hadamard = dense_zeros(8, 8);
    for (int at = 0; at < 64; at++) {
        hadamard.at[at] = __builtin_parity((unsigned)(at % 8 & at / 8)) ? -1 : 1;
        wanted[at % 8] = at % 2 ? sqrt(8) : -sqrt(8);
    }
    test_spectrum(queue, hadamard, wanted, 1e-14);
    for (int k = 0; k < 8; k++)
        wanted[k] = cexp(I * M_PI * k / 4);
    test_spectrum(queue, general_matrix(BATCHLAS_F64, 8, GENERAL_CYCLIC_SHIFT), wanted, 1e-14);
}

TEST(geev_of_defective_items) {
    const double complex ones[] = {1, 1, 1, 1, 1};
    test_spectrum(queue, dense_by_rows(2, (const double[]){1, 1, 0, 1}), ones, 0);
    test_spectrum(queue, dense_by_rows(3, (const double[]){1, 1, 1, 0, 1, 0, 0, 0, 1}), ones, 0);
    test_spectrum(queue, general_matrix(BATCHLAS_F64, 5, GENERAL_JORDAN), ones, 0);
}

TEST(geev_balances_where_that_helps_and_not_where_it_harms) {
    const double e = 0x1p-52, far = 0x1p100;
    const double harmed[] = {3, -2, -0.9, 2 * e, -2, 4, 1, -e, -e / 4, e / 2, -1, 0, -0.5, -0.5, 0.1, 1};
    test_spectrum(queue, dense_by_rows(4, harmed),
                  (const double complex[]){-1, 1, (7 + sqrt(17)) / 2, (7 - sqrt(17)) / 2}, 1e-14);
    const double helped[] = {2, far, 0, 1 / far, 2, far, 0, 1 / far, 2};
    test_spectrum(queue, dense_by_rows(3, helped), (const double complex[]){2, 2 + sqrt(2), 2 - sqrt(2)},
                  1e-14);
}

/* Balancing scales two faint columns up, and their rows' entries of the vectors lose their digits. */
TEST(geev_solves_an_item_again_if_balancing_spoils_its_vectors) {
    enum { N = 12 };
    double ratios[2];
    for (int checked = 0; checked < 2; checked++) {
        const problem p =
            prepare(queue, (problem){.type = BATCHLAS_F64, N, 1, {true}, checked ? 0 : BATCHLAS_BALANCE_ALWAYS},
                    GENERAL_ZERO);
        const dense a = dense_zeros(N, N);
        for (int j = 0; j < N; j++)
            for (int i = 0; i < N; i++)
                AT(a, i, j) = sin(1 + 3 * i + 7 * j * j + i * i * j) * (j < 2 ? 1e-20 : 1);
        operand_set_item(p.a, 0, a);
        solve(queue, &p);
        const dense v = dense_of(&p.vectors[0]->fetched, 0, N, N), residual = dense_product(a, v);
        for (int at = 0; at < N * N; at++)
            residual.at[at] -= v.at[at] * operand_get(p.w, 0, at / N, 0);
        ratios[checked] = ratio_of(BATCHLAS_F64, residual, dense_norm(a));
    }
    assert_that(ratios[0] > 30 && ratios[1] < 30, "the ratios are %g and, checked, %g", ratios[0], ratios[1]);
}

TEST(geev_refuses_bad_arguments) {
    const problem p = prepare(queue, (problem){.type = BATCHLAS_F32, 4, 2}, 0);
    const batchlas_view a = p.a->view, v = p.vectors[0]->view;
    const batchlas_vector_view w = operand_vector(p.w);
    assert_invalid(batchlas_geev(queue, batchlas_view_rows(a, batchlas_from(1)), w, NULL), "not square");
    assert_invalid(batchlas_geev(queue, a, batchlas_view_row(a, 0, batchlas_all()), NULL),
                   "w is F32, but must be C64");
    assert_invalid(batchlas_geev(queue, a, batchlas_vector_view_slice(w, batchlas_from(1)), NULL),
                   "w has 3 entries");
    assert_invalid(batchlas_geev(queue, a, w, &(batchlas_geev_options){.left = a}), "left is F32");
    assert_invalid(batchlas_geev(queue, a, w, &(batchlas_geev_options){.right = v, .left = v}),
                   "the same memory");
    assert_invalid(batchlas_geev(queue, a, w, &(batchlas_geev_options){.balance = 1}), "balance is 1");
    assert_untouched(p.w);
}
