/* Norms, against sums in long double. */
#include "support/held.h"

#define FOR_EACH_KIND(kind)                                                                                    \
    for (batchlas_norm_kind kind = BATCHLAS_NORM_FROBENIUS; kind <= BATCHLAS_NORM_MAX; kind++)

static double reference(const subject *a, int64_t item, batchlas_norm_kind kind) {
    long double *row_sums = test_memory((size_t)a->rows[item], sizeof *row_sums);
    long double squares = 0, one = 0, infinity = 0, largest = 0;
    for (int64_t j = 0; j < a->cols[item]; j++) {
        long double column_sum = 0;
        for (int64_t i = 0; i < a->rows[item]; i++) {
            const long double size = cabsl(operand_sent(a->o, i, j, item));
            squares += size * size;
            one = fmaxl(one, column_sum += size);
            infinity = fmaxl(infinity, row_sums[i] += size);
            largest = fmaxl(largest, size);
        }
    }
    const long double norms[] = {sqrtl(squares), one, infinity, largest};
    return (double)norms[kind - BATCHLAS_NORM_FROBENIUS];
}

static operand *norms_of(batchlas_queue *queue, batchlas_view a, batchlas_norm_kind kind) {
    operand *norms = operand_new(queue, type_real(a.type), 1, 1, a.batch, random_layout());
    assert_ok(batchlas_norm(queue, a, operand_vector(norms), &(batchlas_norm_options){kind}));
    assert_canaries(norms);
    return norms;
}

/* Rounding errors in a sum grow as the root of its length. A subnormal result is good to its last place. */
static void check_norms(batchlas_queue *queue, const subject *a, batchlas_norm_kind kind) {
    const batchlas_type type = type_real(a->view.type);
    operand *norms = norms_of(queue, a->view, kind);
    for (int64_t item = 0; item < a->view.batch; item++) {
        const double wanted = creal(rounded_to(type, reference(a, item, kind)));
        const double error = (4 + sqrt((double)a->rows[item] * a->cols[item])) * type_epsilon(type) *
                             fmax(wanted, type_is_single(type) ? FLT_MIN : DBL_MIN);
        expect_near(norms, 0, 0, item, wanted, wanted == 0 || isinf(wanted) ? 0 : error);
    }
}

TEST(norm_of_each_kind) {
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, true);
        check_norms(queue, &a, (batchlas_norm_kind)random_int(BATCHLAS_NORM_FROBENIUS, BATCHLAS_NORM_MAX));
        assert_untouched(a.o);
    }
}

/* On a GPU these are summed in pieces, and the cap then cuts the batch. */
TEST(norm_of_large_items) {
    static const int64_t shapes[][2] = {{290, 230}, {17000, 2}, {2, 17000}};
    assert_ok(batchlas_queue_set_workspace_cap(queue, 1));
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < COUNT(shapes); k++, test_release()) {
            const trial t = {.batch = 3, .mixed = (type + k) % 2, .layouts = ANY_LAYOUT};
            const subject a = subject_new(queue, &t, type, shapes[k][0], shapes[k][1], true);
            FOR_EACH_KIND(kind) {
                test_case("shape %d, kind %d", k, (int)kind);
                check_norms(queue, &a, kind);
            }
        }
    }
}

/* Each item has a scale of its own, and some hold one entry far above the rest. */
TEST(norm_at_the_ends_of_the_range) {
    static const double single[] = {1e30, 1e-30, 1e-41, 1, 0, 1e19, 1e-21},
                        wide[] = {1e300, 1e-300, 1e-312, 1, 0, 1e154, 1e-158};
    FOR_EACH_TRIAL(t) {
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, false);
        const double *scales = type_is_single(t.type) ? single : wide;
        const int64_t first = random_int(0, COUNT(single) - 1);
        FOR_EACH_ACTIVE(a, i, j, b)
            operand_set(a.o, i, j, b, random_entry(t.type) * scales[(first + b) % COUNT(single)]);
        if (is_active(&a, t.rows / 2, t.cols - 1, 0) && random_int(0, 1))
            operand_set(a.o, t.rows / 2, t.cols - 1, 0, -scales[0]);
        operand_send(a.o);
        check_norms(queue, &a,
                    random_int(0, 1) ? BATCHLAS_NORM_FROBENIUS
                                     : (batchlas_norm_kind)random_int(BATCHLAS_NORM_ONE, BATCHLAS_NORM_MAX));
    }
}

/* The sums of the column's first runs are within the range, and those after are not. */
TEST(norm_of_a_long_column_with_a_late_huge_entry) {
    FOR_EACH_TYPE(type) {
        const subject a = subject_new(queue, &(trial){.batch = 2, .layouts = ANY_LAYOUT}, type, 700, 2, true);
        operand_set(a.o, 600, 0, 0, type_is_single(type) ? 1e30 : 1e300);
        operand_send(a.o);
        check_norms(queue, &a, BATCHLAS_NORM_FROBENIUS);
    }
}

TEST(norm_overflows_only_when_the_result_does) {
    FOR_EACH_TYPE(type) {
        const double most = type_is_single(type) ? FLT_MAX : DBL_MAX;
        const subject a = subject_new(queue, &(trial){.batch = 3}, type, 2, 2, true);
        operand_set(a.o, 1, 0, 0, -most);
        operand_set(a.o, 0, 1, 1, CMPLX(most / 2, most / 2));
        operand_set(a.o, 0, 0, 2, most);
        operand_set(a.o, 1, 0, 2, most);
        operand_send(a.o);
        FOR_EACH_KIND(kind) {
            test_case("%s, kind %d", type_name(type), (int)kind);
            check_norms(queue, &a, kind);
        }
    }
}

TEST(norm_of_a_non_finite_item_leaves_its_neighbours) {
    FOR_EACH_TRIAL(t) {
        t.batch = 3;
        t.mixed = false;
        const subject a = subject_new(queue, &t, t.type, t.rows, t.cols, true);
        const batchlas_norm_kind kind =
            (batchlas_norm_kind)random_int(BATCHLAS_NORM_FROBENIUS, BATCHLAS_NORM_MAX);
        const operand *before = norms_of(queue, a.view, kind);
        /* Infinity, NaN, or both, where the NaN wins. */
        const int64_t bad = random_int(0, 2);
        for (int nan = bad == 1; nan <= (bad > 0); nan++) {
            const double x = nan ? NAN : -INFINITY;
            const int64_t i = random_int(0, t.rows - 1), j = random_int(0, t.cols - 1);
            operand_set(a.o, i, j, 1, type_is_complex(t.type) && random_int(0, 1) ? CMPLX(1, x) : x);
        }
        operand_send(a.o);
        operand *after = norms_of(queue, a.view, kind);
        const double got = creal(operand_get(after, 0, 0, 1));
        assert_that(bad ? isnan(got) : got == INFINITY, "kind %d gave %g for case %d", (int)kind, got,
                    (int)bad);
        for (int64_t item = 0; item < 3; item += 2)
            expect_near(after, 0, 0, item, operand_get(before, 0, 0, item),
                        4 * type_epsilon(t.type) * cabs(operand_get(before, 0, 0, item)));
    }
}

TEST(norm_defaults_to_frobenius_and_is_zero_for_empty_items) {
    operand *a = operand_new(queue, BATCHLAS_C128, 2, 2, 1, PACKED),
            *norm = operand_new(queue, BATCHLAS_F64, 1, 1, 1, PACKED);
    assert_ok(
        batchlas_fill_triangular(queue, a->view, BATCHLAS_UPPER, batchlas_complex(2, -2), batchlas_real(3)));
    assert_ok(batchlas_norm(queue, a->view, operand_vector(norm), NULL));
    assert_canaries(norm);
    expect_near(norm, 0, 0, 0, 5, 10 * DBL_EPSILON);
    FOR_EACH_KIND(kind) {
        for (int64_t rows = 0; rows <= 3; rows += 3) {
            operand *zeros = norms_of(
                queue,
                batchlas_view_packed(batchlas_ptr_as(NULL, BATCHLAS_F32), rows, 3 - rows, batchlas_batch(2)),
                kind);
            expect(zeros, 0, 0, 0, 0);
            expect(zeros, 0, 0, 1, 0);
        }
    }
}

TEST(norm_refusals_change_nothing) {
    operand *norms = operand_new(queue, BATCHLAS_F32, 1, 2, 3, PACKED);
    const batchlas_view a = operand_random(queue, BATCHLAS_C64, 2, 2, 3, PACKED)->view;
    const batchlas_vector_view fits = batchlas_vector_view_slice(operand_vector(norms), batchlas_from(1));
    assert_invalid(batchlas_norm(queue, a, operand_vector(norms), NULL), "norms has size 2");
    assert_invalid(batchlas_norm(queue, a, batchlas_vector_view_item(fits, 0), NULL),
                   "norms has 1 items, but a has 3");
    assert_invalid(batchlas_norm(queue, operand_new(queue, BATCHLAS_F64, 2, 2, 3, PACKED)->view, fits, NULL),
                   "norms is F32, but must be F64");
    assert_invalid(batchlas_norm(queue, a, fits, &(batchlas_norm_options){(batchlas_norm_kind)1}), "kind is 1");
    assert_untouched(norms);
}
