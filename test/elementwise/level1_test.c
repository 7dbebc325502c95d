/* Scaling by vectors, entrywise products and quotients, and sums down columns. */
#include "support/operand.h"

static void assert_near(double complex got, double complex wanted, double size, batchlas_type type) {
    assert_that(cabs(got - wanted) <= 4 * type_epsilon(type) * size, "got %g, but wanted %g", creal(got),
                creal(wanted));
}

#define FOR_EACH_ENTRY_OF(o, i, j, item)                                                                       \
    for (int64_t item = 0; item < (o)->view.batch; item++)                                                     \
        for (int64_t j = 0; j < (o)->view.cols; j++)                                                           \
            for (int64_t i = 0; i < (o)->view.rows; i++)

TEST(level1_scales_rows_and_columns) {
    for (int round = 0; round < 16; round++) {
        const batchlas_type type = type_for(round);
        const bool rows = round & 4;
        const int64_t m = random_int(1, 40), n = random_int(1, 40), batch = random_int(1, 9);
        operand *a = operand_random(queue, type, m, n, batch, random_layout());
        operand *d =
            operand_random(queue, round & 8 ? type_real(type) : type, 1, rows ? m : n, batch, random_layout());
        assert_ok((rows ? batchlas_scale_rows : batchlas_scale_columns)(queue, operand_vector(d), a->view));
        assert_canaries(a);
        FOR_EACH_ENTRY_OF(a, i, j, item)
        assert_near(operand_get(a, i, j, item),
                    operand_sent(a, i, j, item) * operand_sent(d, 0, rows ? i : j, item), 1, type);
        test_release();
    }
}

TEST(level1_multiplies_and_divides_entries) {
    for (int round = 0; round < 24; round++) {
        const batchlas_type type = type_for(round);
        const bool divides = round & 4;
        const int64_t m = random_int(1, 40), n = random_int(1, 40), batch = random_int(1, 9);
        operand *a = operand_random(queue, type, m, n, batch, random_layout()),
                *b = operand_random(queue, type, m, n, batch, random_layout());
        operand *c = round < 8 ? a : round < 16 ? b : operand_new(queue, type, m, n, batch, random_layout());
        assert_ok(
            (divides ? batchlas_divide_entries : batchlas_multiply_entries)(queue, a->view, b->view, c->view));
        assert_canaries(c);
        FOR_EACH_ENTRY_OF(a, i, j, item) {
            const double complex x = operand_sent(a, i, j, item), y = operand_sent(b, i, j, item),
                                 wanted = divides ? x / y : x * y;
            assert_near(operand_get(c, i, j, item), wanted, cabs(wanted), type);
        }
        test_release();
    }
}

TEST(level1_divides_at_the_ends_of_the_range) {
    FOR_EACH_TYPE(type) {
        const double far = type_is_single(type) ? 0x1p125 : 0x1p1021;
        operand *a = operand_new(queue, type, 3, 1, 1, PACKED), *b = operand_new(queue, type, 3, 1, 1, PACKED);
        for (int i = 0; i < 3; i++) {
            operand_set(a, i, 0, 0, (i ? 1 / far : far) * CMPLX(6, 2));
            operand_set(b, i, 0, 0, (i == 2 ? 0 : i ? 1 / far : far) * CMPLX(3, 1));
        }
        operand_send(a);
        operand_send(b);
        assert_ok(batchlas_divide_entries(queue, a->view, b->view, a->view));
        assert_ok(batchlas_queue_wait(queue));
        operand_fetch(a);
        assert_near(operand_get(a, 0, 0, 0), 2, 2, type);
        assert_near(operand_get(a, 1, 0, 0), 2, 2, type);
        assert_true(isinf(creal(operand_get(a, 2, 0, 0))));
    }
}

static void test_column_sums(batchlas_queue *queue, batchlas_type type, int64_t m, int64_t n, int64_t batch) {
    const bool unconjugated = random_int(0, 1);
    test_case("%s, %d x %d", type_name(type), (int)m, (int)n);
    operand *a = operand_random(queue, type, m, n, batch, random_layout()),
            *b = operand_random(queue, type, m, n, batch, random_layout());
    operand *dots = operand_new(queue, type, 1, n, batch, random_layout()),
            *norms = operand_new(queue, type_real(type), 1, n, batch, random_layout());
    assert_ok(batchlas_column_dots(queue, a->view, b->view, operand_vector(dots),
                                   &(batchlas_column_dots_options){unconjugated}));
    assert_ok(batchlas_column_norms(queue, a->view, operand_vector(norms)));
    assert_canaries(dots);
    assert_canaries(norms);
    FOR_EACH_ENTRY_OF(dots, unused, j, item) {
        long double complex dot = 0;
        long double squares = 0, size = 0;
        for (int64_t i = 0; i < m; i++) {
            const long double complex x = operand_sent(a, i, j, item), y = operand_sent(b, i, j, item);
            dot += (unconjugated ? x : conjl(x)) * y;
            squares += creall(conjl(x) * x);
            size += cabsl(x * y);
        }
        assert_near(operand_get(dots, 0, j, item), (double complex)dot, (double)size, type);
        assert_near(operand_get(norms, 0, j, item), (double)sqrtl(squares), (double)sqrtl(squares), type);
    }
    test_release();
}

TEST(smoke_test_of_the_sums_down_columns) {
    static const int64_t heights[] = {0, 1, 3, 17, 130, 1100, 5000};
    for (int round = 0; round < 2 * COUNT(heights); round++)
        test_column_sums(queue, type_for(round), heights[round / 2], random_int(1, 5), random_int(1, 4));
    test_column_sums(queue, BATCHLAS_F32, 140000, 1, 2);
    test_column_sums(queue, BATCHLAS_C128, 66000, 2, 1);
}

TEST(level1_norms_overflow_only_if_they_must) {
    FOR_EACH_TYPE(type) {
        const double far = type_is_single(type) ? 0x1p124 : 0x1p1020,
                     scales[] = {far, 1 / far / 1024, 1, 0, NAN, INFINITY};
        operand *a = operand_new(queue, type, 2, COUNT(scales), 1, PADDED),
                *norms = operand_new(queue, type_real(type), 1, COUNT(scales), 1, PACKED);
        FOR_EACH_ENTRY_OF(a, i, j, item)
        operand_set(a, i, j, item, (double)(3 + i) * scales[j]);
        operand_send(a);
        assert_ok(batchlas_column_norms(queue, a->view, operand_vector(norms)));
        operand_fetch(norms);
        for (int j = 0; j < COUNT(scales); j++)
            assert_true(creal(operand_get(norms, 0, j, 0)) == 5 * scales[j] ||
                        (isnan(scales[j]) && isnan(creal(operand_get(norms, 0, j, 0)))));
    }
}

TEST(level1_names_the_operand_that_does_not_fit) {
    const batchlas_view a = operand_random(queue, BATCHLAS_C64, 3, 2, 4, PACKED)->view,
                        b = operand_random(queue, BATCHLAS_C64, 2, 2, 4, PACKED)->view;
    const batchlas_vector_view two = operand_vector(operand_random(queue, BATCHLAS_C64, 1, 2, 4, PACKED)),
                               doubles = operand_vector(operand_random(queue, BATCHLAS_F64, 1, 2, 4, PACKED));
    assert_invalid(batchlas_scale_rows(queue, two, a), "factors has 2 entries, but a has 3 rows");
    assert_invalid(batchlas_scale_columns(queue, doubles, a), "factors is F64");
    assert_invalid(batchlas_multiply_entries(queue, a, b, a), "b has 2 rows");
    assert_invalid(batchlas_column_dots(queue, a, a, doubles, NULL), "dots is F64");
    assert_invalid(batchlas_column_norms(queue, a, two), "norms is C64, but must be F32");
}
