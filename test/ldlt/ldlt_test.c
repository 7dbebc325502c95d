/* sytrf, sytrs, sysv and their Hermitian forms. LAPACK solves with our factors, and we solve with LAPACK's. */
#include "support/card.h"
#include "support/general_matrices.h"

#include <lapacke.h>

typedef struct problem {
    batchlas_type type;
    int64_t n, rhs_count, batch;
    bool upper, hermitian;
    operand *a, *b, *pivots, *inertia, *info;
} problem;

enum { PLAIN, HOLLOW, SADDLE, GRADED, HUGE_ITEM, TINY_ITEM, KINDS };

static double complex mirror(const problem *p, double complex x) { return p->hermitian ? conj(x) : x; }

/* A saddle's last third of constraints has a block of zeros, and it is shuffled by a step of 101. */
static dense indefinite(const problem *p, int kind) {
    const int64_t n = p->n, variables = n - n / 3;
    const double end = type_is_single(p->type) ? 0x1p110 : 0x1p1000;
    const dense a = dense_zeros(n, n);
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = j; i < n; i++) {
            double complex x = i == j && p->hermitian ? random_real() : random_entry(p->type);
            x = kind == HOLLOW && i == j && n > 1 ? 0
                : kind != SADDLE                  ? x
                : j >= variables                  ? 0
                                                  : x + (i == j) * 2.0 * (double)n;
            x *= kind == HUGE_ITEM   ? end
                 : kind == TINY_ITEM ? 1 / end
                 : kind == GRADED    ? exp2(-(double)((i + j) % 9))
                                     : 1;
            const int64_t row = kind == SADDLE ? i * 101 % n : i, col = kind == SADDLE ? j * 101 % n : j;
            AT(a, row, col) = rounded_to(p->type, x);
            AT(a, col, row) = mirror(p, AT(a, row, col));
        }
    }
    return a;
}

/* The other triangle keeps its NaN, and a Hermitian diagonal gets an imaginary part that must be ignored. */
static void set_triangle(const problem *p, int64_t item, dense a) {
    for (int64_t j = 0; j < p->n; j++)
        for (int64_t i = p->upper ? 0 : j; i < (p->upper ? j + 1 : p->n); i++)
            operand_set(p->a, i, j, item, i == j && p->hermitian ? CMPLX(creal(AT(a, i, j)), 7) : AT(a, i, j));
}

static problem prepare(batchlas_queue *queue, problem p) {
    p.hermitian |= !type_is_complex(p.type);
    test_case("%s, n %" PRId64 ", upper %d, Hermitian %d", type_name(p.type), p.n, p.upper, p.hermitian);
    p.a = operand_new(queue, p.type, p.n, p.n, p.batch, random_layout());
    p.b = operand_random(queue, p.type, p.n, p.rhs_count, p.batch, random_layout());
    p.pivots = operand_new(queue, BATCHLAS_I32, 1, p.n, p.batch, random_layout());
    p.inertia = operand_new(queue, BATCHLAS_I32, 1, 3, p.batch, random_layout());
    p.info = operand_new(queue, BATCHLAS_I32, 1, 1, p.batch, PADDED);
    return p;
}

enum { FACTOR = 1, SOLVE = 2 };

static void call(batchlas_queue *queue, const problem *p, int steps) {
    const batchlas_sytrf_options options = {
        p->upper ? BATCHLAS_UPPER : BATCHLAS_LOWER,
        p->hermitian ? operand_vector(p->inertia) : (batchlas_vector_view){0}, operand_vector(p->info)};
    const batchlas_sytrs_options solving = {options.uplo, options.info};
    const batchlas_view a = p->a->view, b = p->b->view;
    const batchlas_vector_view pivots = operand_vector(p->pivots);
    const bool he = p->hermitian && (type_is_complex(p->type) || p->upper);
    assert_ok(steps == FACTOR  ? (he ? batchlas_hetrf : batchlas_sytrf)(queue, a, pivots, &options)
              : steps == SOLVE ? (he ? batchlas_hetrs : batchlas_sytrs)(queue, a, pivots, b, &solving)
                               : (he ? batchlas_hesv : batchlas_sysv)(queue, a, pivots, b, &options));
    operand *const all[] = {p->a, p->b, p->pivots, p->inertia, p->info};
    for (int i = 0; i < COUNT(all); i++)
        assert_canaries(all[i]);
    for (int64_t at = 0; at < p->n * p->n; at++)
        if (p->upper ? at % p->n > at / p->n : at % p->n < at / p->n)
            assert_true(operand_kept(p->a, at % p->n, at / p->n, 0));
}

static void check_solution(const problem *p, dense a, dense x, int item) {
    const int exponent = dense_exponent(a);
    a = dense_shifted(a, -exponent), x = dense_shifted(x, exponent);
    const double ratio = ratio_of(
        p->type, dense_difference(dense_product(a, x), dense_of(&p->b->sent, item, p->n, p->rhs_count)),
        dense_norm(a) * dense_norm(x));
    assert_that(ratio < 30 && operand_get(p->info, 0, 0, item) == 0, "item %d has the ratio %g", item, ratio);
}

static void check_factors(const problem *p, dense a, int item) {
    const int n = (int)p->n;
    const dense factors = dense_of(&p->a->fetched, item, n, n),
                x = dense_of(&p->b->sent, item, n, p->rhs_count);
    int *pivots = test_memory((size_t)n, sizeof *pivots);
    for (int k = 0; k < n; k++)
        pivots[k] = (int)creal(operand_get(p->pivots, 0, k, item));
    assert_false((p->hermitian ? LAPACKE_zhetrs : LAPACKE_zsytrs)(LAPACK_COL_MAJOR, p->upper ? 'U' : 'L', n,
                                                                  (int)x.cols, factors.at, n, pivots, x.at, n));
    check_solution(p, a, x, item);
    if (!p->hermitian)
        return;
    double *values = test_memory((size_t)n, sizeof *values);
    assert_false(
        LAPACKE_zheev(LAPACK_COL_MAJOR, 'N', 'L', n, dense_shifted(a, -dense_exponent(a)).at, n, values));
    const int negative = (int)creal(operand_get(p->inertia, 0, 1, item));
    const double margin = 30 * n * type_epsilon(p->type) * fmax(-values[0], values[n - 1]);
    assert_true(operand_get(p->inertia, 0, 0, item) == n - negative &&
                operand_get(p->inertia, 0, 2, item) == 0);
    assert_true((!negative || values[negative - 1] < margin) && (negative == n || values[negative] > -margin));
    assert_true(item % KINDS != SADDLE || negative == n / 3);
}

static void send_lapacks_factors(const problem *p, dense a, int item) {
    const int n = (int)p->n;
    int *pivots = test_memory((size_t)n, sizeof *pivots);
    a = dense_shifted(a, 0);
    assert_false((p->hermitian ? LAPACKE_zhetrf : LAPACKE_zsytrf)(LAPACK_COL_MAJOR, p->upper ? 'U' : 'L', n,
                                                                  a.at, n, pivots));
    set_triangle(p, item, a);
    for (int k = 0; k < n; k++)
        operand_set(p->pivots, 0, k, item, pivots[k]);
}

static void test_kinds(batchlas_queue *queue, problem p) {
    p = prepare(queue, p);
    dense *items = test_memory((size_t)p.batch, sizeof *items);
    for (int item = 0; item < p.batch; item++)
        set_triangle(&p, item, items[item] = indefinite(&p, item % KINDS));
    for (int round = 0; round < 3; round++) {
        const int steps = round == 0 ? FACTOR : round == 1 ? FACTOR | SOLVE : SOLVE;
        for (int item = 0; steps == SOLVE && item < p.batch; item++)
            send_lapacks_factors(&p, items[item], item);
        operand_send(p.a), operand_send(p.b), operand_send(p.pivots);
        call(queue, &p, steps);
        for (int item = 0; item < p.batch; item++) {
            if (steps & FACTOR)
                check_factors(&p, items[item], item);
            if (steps & SOLVE)
                check_solution(&p, items[item], dense_of(&p.b->fetched, item, p.n, p.rhs_count), item);
        }
    }
    assert_untouched(p.a);
    test_release();
}

TEST(ldlt_of_every_kind_and_order) {
    for (int n = 1; n <= by_place(40, 70, 14); n++)
        for (int turn = n; turn < n + by_place(4, 4, 2); turn++)
            test_kinds(queue, (problem){.type = type_for(turn),
                                        n,
                                        random_int(1, n % 4 ? 2 : 9),
                                        KINDS,
                                        random_int(0, 1),
                                        random_int(0, 1)});
}

TEST(smoke_test_of_ldlt) {
    test_kinds(queue, (problem){.type = BATCHLAS_F64, 7, 1, 2 * KINDS});
    test_kinds(queue, (problem){.type = BATCHLAS_C64, 26, 5, 3, true, true});
    test_kinds(queue, (problem){.type = BATCHLAS_F32, 100, 1, 1, true});
}

DEVICE_TEST(smoke_test_of_ldlt_off_chip) {
    hold_shared_memory(queue, 4);
    test_kinds(queue, (problem){.type = BATCHLAS_C128, 30, 2, 2, true});
}

/* There the updates of 8 or 16 steps are applied together. */
DEVICE_TEST(ldlt_of_every_kind_off_chip) {
    hold_shared_memory(queue, 4);
    for (int turn = 0; turn < by_place(0, 32, 4); turn++)
        test_kinds(queue, (problem){.type = type_for(turn),
                                    random_int(44, by_place(0, 100, 50)),
                                    1,
                                    KINDS,
                                    random_int(0, 1),
                                    (turn + turn / 4) % 2});
}

GPU_TEST(ldlt_of_large_items) {
    for (int turn = 0; turn < 8; turn++)
        test_kinds(queue, (problem){.type = type_for(turn),
                                    turn < 4 ? random_int(102, 200) : random_int(340, 400),
                                    3,
                                    3,
                                    turn % 2,
                                    turn % 3});
}

TEST(ldlt_flags_bad_items_and_spares_their_neighbours) {
    enum { SINGULAR = 1, BROKEN, LAST, N = 5 };
    for (int turn = 0; turn < 8; turn++) {
        const problem p = prepare(queue, (problem){.type = type_for(turn), N, 2, LAST + 1, turn / 4, true});
        const dense good = indefinite(&p, HOLLOW), singular = indefinite(&p, SADDLE);
        for (int k = 0; k < N; k++)
            AT(singular, 3, k) = AT(singular, k, 3) = 0;
        for (int item = 0; item <= LAST; item++)
            set_triangle(&p, item, item == SINGULAR ? singular : good);
        operand_set(p.a, 2, 2, BROKEN, turn % 2 ? NAN : INFINITY);
        operand_send(p.a);
        for (int steps = FACTOR | SOLVE; steps >= SOLVE; steps--) {
            operand_send(p.b);
            call(queue, &p, steps);
            check_solution(&p, good, dense_of(&p.b->fetched, LAST, N, 2), LAST);
            assert_true(creal(operand_get(p.info, 0, 0, SINGULAR)) > 0 &&
                        operand_get(p.inertia, 0, 2, SINGULAR) == 1);
            assert_true(operand_get(p.info, 0, 0, BROKEN) == BATCHLAS_INFO_NOT_FINITE &&
                        operand_get(p.inertia, 0, 0, BROKEN) == 0);
            assert_true(isnan(creal(operand_get(p.b, 0, 1, SINGULAR))) &&
                        isnan(creal(operand_get(p.b, N - 1, 0, BROKEN))));
        }
        static const int32_t wrong[][N] = {
            {0, 2, 3, 4, 5}, {1, 2, 3, 4, 6}, {1, 2, -3, 4, 5}, {1, 2, 3, INT32_MIN, INT32_MIN}};
        for (int item = 0; item <= LAST; item++)
            for (int k = 0; k < N; k++)
                operand_set(p.pivots, 0, k, item, wrong[item][k]);
        operand_send(p.pivots);
        call(queue, &p, SOLVE);
        for (int item = 0; item <= LAST; item++)
            assert_true(operand_get(p.info, 0, 0, item) == BATCHLAS_INFO_SHAPES_DISAGREE);
    }
}

TEST(ldlt_with_subnormal_pivots) {
    for (int upper = 0; upper < 2; upper++) {
        const problem p = prepare(queue, (problem){.type = BATCHLAS_F64, 3, 1, 1, upper});
        set_triangle(
            &p, 0,
            dense_shifted(dense_by_rows(3, (const double[]){0, 1, 0.5, 1, 0, 0.25, 0.5, 0.25, 1}), -1030));
        for (int i = 0; i < 3; i++)
            operand_set(p.b, i, 0, 0, ldexp((const double[]){1.5, 1.25, 1.75}[i], -1030));
        operand_send(p.a), operand_send(p.b);
        call(queue, &p, FACTOR | SOLVE);
        for (int i = 0; i < 3; i++)
            assert_true(cabs(operand_get(p.b, i, 0, 0) - 1) < 1e-11 &&
                        operand_get(p.inertia, 0, i, 0) == 2 - i);
    }
}

TEST(ldlt_refuses_bad_arguments) {
    const problem p = prepare(queue, (problem){.type = BATCHLAS_C64, 4, 2, 2});
    const batchlas_view a = p.a->view;
    const batchlas_vector_view pivots = operand_vector(p.pivots);
    assert_invalid(
        batchlas_sytrf(queue, a, pivots, &(batchlas_sytrf_options){.inertia = operand_vector(p.inertia)}),
        "no inertia");
    assert_invalid(
        batchlas_hetrf(queue, a, pivots, &(batchlas_sytrf_options){.inertia = operand_vector(p.info)}),
        "but needs 3");
    assert_invalid(batchlas_sytrf(queue, a, operand_vector(p.inertia), NULL), "pivots has 3 entries");
    assert_invalid(batchlas_hesv(queue, a, pivots, a, NULL), "the same memory");
    assert_invalid(batchlas_sytrs(queue, a, pivots, batchlas_view_rows(p.b->view, batchlas_from(1)), NULL),
                   "b has 3 rows");
    assert_untouched(p.pivots);
}

/* Row-major items hold the transpose, so there `uplo` names the view's other triangle. */
TEST(linalg_solves_symmetric_and_hermitian_items_in_either_order) {
    for (int turn = 0; turn < 8; turn++) {
        const bool transposed = turn % 2;
        const problem p = prepare(
            queue, (problem){.type = turn < 4 ? BATCHLAS_C64 : BATCHLAS_F64, 6, 2, 2, turn / 4, turn / 2 % 2});
        const dense stored = indefinite(&p, HOLLOW), a = dense_shifted(stored, 0);
        for (int at = 0; transposed && at < 36; at++)
            a.at[at] = AT(stored, at / 6, at % 6);
        set_triangle(&p, 0, stored), set_triangle(&p, 1, stored);
        operand_send(p.a);
        operand *x = operand_new(queue, p.type, 6, 2, 2, PACKED);
        batchlas_tensor items = batchlas_tensor_of_view(p.a->view), solution = batchlas_tensor_of_view(x->view);
        const batchlas_strides strides = items.strides;
        items.strides = transposed ? (batchlas_strides){strides.col, strides.row, strides.item} : strides;
        assert_ok((p.hermitian ? batchlas_linalg_solve_hermitian : batchlas_linalg_solve_symmetric)(
            queue, items, batchlas_tensor_of_view(p.b->view), &solution,
            &(batchlas_linalg_options){operand_vector(p.info),
                                       .uplo = p.upper != transposed ? BATCHLAS_UPPER : BATCHLAS_LOWER}));
        assert_untouched(p.a);
        assert_canaries(x);
        operand_fetch(p.info);
        check_solution(&p, a, dense_of(&x->fetched, 1, 6, 2), 1);
    }
}
