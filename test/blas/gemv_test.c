/* gemv's results through every route, and what it refuses. */
#include "support/product.h"
#include "support/routes.h"

static product plain(batchlas_type type, int64_t m, int64_t k, int64_t batch, int trans) {
    return (product){.as_gemv = true,
                     .type = type,
                     .m = m,
                     .n = 1,
                     .k = k,
                     .batch = batch,
                     .alpha = 0.75 - 1.25 * I,
                     .beta = -0.5 + 0.375 * I,
                     .trans_a = BATCHLAS_NO_TRANS + trans};
}

static product random_gemv(batchlas_type type, int64_t m, int64_t k, int64_t batch) {
    product p = random_product(type, 1, batch);
    p.as_gemv = true;
    p.m = m;
    p.k = k;
    p.trans_b = BATCHLAS_NO_TRANS;
    p.row_major = false;
    return p;
}

/* Our kernel has the most paths, so it gets the most cases. */
static int thinning(batchlas_route route) { return route == BATCHLAS_ROUTE_OWN ? 1 : 7; }

ROUTE_TEST(gemv_gives_a_known_product) {
    FOR_EACH_TYPE(type) {
        operand *a = operand_new(queue, type, 2, 3, 1, PACKED), *x = operand_new(queue, type, 1, 3, 1, PADDED);
        operand *y = operand_new(queue, type, 1, 2, 1, PADDED);
        for (int i = 0; i < 6; i++) {
            operand_set(a, i / 3, i % 3, 0, i + 1);
            operand_set(x, 0, i % 3, 0, 7 + i % 3);
        }
        operand_send(a);
        operand_send(x);
        assert_ok(batchlas_gemv(queue, batchlas_real(1), a->view, operand_vector(x), batchlas_real(0),
                                operand_vector(y), NULL));
        assert_canaries(y);
        assert_true(operand_get(y, 0, 0, 0) == 50 && operand_get(y, 0, 1, 0) == 122);
    }
    static const char *const names[] = {"own", "own", "cublas", "cublas_pointers"};
    assert_string_equal(batchlas_queue_last_route(queue),
                        test_place() == ON_HOST ? "host" : names[route - BATCHLAS_ROUTE_AUTO]);
}

ROUTE_TEST(gemv_at_every_square_size) {
    for (int64_t n = 1; n <= 70; n += thinning(route)) {
        FOR_EACH_TYPE(type) {
            product_test(queue, plain(type, n, n, n <= 12 ? 67 : 3, 0));
            product_test(queue, plain(type, n, n, n <= 12 ? 67 : 3, 1 + n % 2));
        }
    }
}

/* A full card keeps the groups small, so each lane makes several rounds. */
ROUTE_TEST_ON(ON_GPU, gemv_on_batches_that_fill_the_card) {
    if (route == BATCHLAS_ROUTE_AUTO) {
        product_test(queue, plain(BATCHLAS_F32, 23, 23, 12000, 0));
        return;
    }
    product_test(queue, plain(BATCHLAS_C64, 2, 2, 65536, 0));
    product p = plain(BATCHLAS_F32, 2, 2, 524281, 1);
    p.with_info = true;
    p.mixed = !is_vendor(route);
    product_test(queue, p);
}

ROUTE_TEST(gemv_on_tall_and_wide_items) {
    static const int64_t shapes[][2] = {{1, 300},  {300, 1},  {8, 128},  {128, 8},
                                        {3, 1023}, {4, 1024}, {1030, 6}, {132, 260}};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 3 * COUNT(shapes); i++)
            product_test(queue, plain(type, shapes[i / 3][0], shapes[i / 3][1], 2, i % 3));
    }
}

/* Extents that are multiples of 2 or 4 reach the wider loads. */
ROUTE_TEST(gemv_on_random_shapes_layouts_and_factors) {
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < 90; round += thinning(route)) {
            const int64_t unit = 1 << round % 3;
            product_test(queue, random_gemv(type, unit * random_int(1, 12), unit * random_int(1, 12),
                                            random_int(1, 40)));
        }
    }
}

ROUTE_TEST(gemv_with_empty_dimensions) {
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 32; i += thinning(route)) {
            product p = plain(type, i & 1 ? 0 : 4, i & 2 ? 0 : 8, i & 4 ? 0 : 7, i & 8 ? 1 : 0);
            p.with_info = i & 16;
            product_test(queue, p);
        }
    }
}

ROUTE_TEST(gemv_on_mixed_sizes) {
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < 45; round += thinning(route)) {
            const int64_t unit = 1 << round % 3;
            product p =
                random_gemv(type, unit * random_int(1, 18), unit * random_int(1, 18), random_int(1, 40));
            p.mixed = true;
            p.disagree_every = p.with_info ? (int)random_int(2, 5) : 0;
            if (!is_vendor(route) || p.alpha == 0) {
                product_test(queue, p);
                continue;
            }
            product_prepare(queue, &p);
            assert_status(product_call(queue, &p), BATCHLAS_UNSUPPORTED, "batchlas_gemv");
            assert_untouched(p.c);
            break;
        }
    }
}

TEST(gemv_on_mixed_sizes_takes_the_leading_entries_of_plain_vectors) {
    for (int trans = 0; trans < 2; trans++) {
        product p = plain(BATCHLAS_F32, 12, 8, 50, trans);
        p.mixed = true;
        product_prepare(queue, &p);
        p.views[1] = p.b->view;
        p.views[2] = p.c->view;
        assert_ok(product_call(queue, &p));
        assert_ok(batchlas_queue_wait(queue));
        product_check(&p);
    }
}

TEST(gemv_without_info_reports_disagreeing_items_at_the_wait) {
    product p = plain(BATCHLAS_F64, 70, 6, 23, 0);
    p.mixed = true;
    p.disagree_every = 5;
    product_prepare(queue, &p);
    assert_ok(product_call(queue, &p));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                  "4 items failed; the first, item 4 of batchlas_gemv");
    product_check(&p);
}

ROUTE_TEST(gemv_keeps_a_nan_within_its_entry_and_repeats_its_bits) {
    FOR_EACH_TYPE(type) {
        for (int trans = 0; trans < 2; trans++) {
            product p = plain(type, 8, 8, 3, trans);
            product_prepare(queue, &p);
            operand_set(p.a, 2, 2, 1, NAN);
            operand_send(p.a);
            assert_ok(product_call(queue, &p));
            assert_canaries(p.c);
            for (int at = 0; at < 3 * 8; at++)
                assert_true(!isnan(creal(operand_get(p.c, 0, at % 8, at / 8))) == (at != 8 + 2));
            const void *first = operand_snapshot(p.c);
            operand_send(p.c);
            assert_ok(product_call(queue, &p));
            assert_true(operand_matches(p.c, first));
        }
    }
}

ROUTE_TEST_ON(ON_GPU, gemv_beyond_32_bit_offsets) {
    for (int trans = 0; trans < 2; trans++) {
        product p = plain(BATCHLAS_F32, 8, 8, 8209, trans);
        product_prepare(queue, &p);
        spread_past_32_bits(queue, p.views);
        assert_ok(product_call(queue, &p));
        assert_ok(batchlas_copy(queue, p.views[2], p.c->view));
        product_check(&p);
        test_release();
    }
}

TEST(gemv_refuses_bad_arguments) {
    product p = plain(BATCHLAS_F64, 2, 3, 5, 0);
    product_prepare(queue, &p);
    const batchlas_scalar one = batchlas_real(1);
    const batchlas_view a = p.a->view;
    const batchlas_vector_view x = operand_vector(p.b), y = operand_vector(p.c);
    const batchlas_vector_view two_of_x = batchlas_vector_view_slice(x, batchlas_range(0, 2));
    assert_invalid(batchlas_gemv(queue, one, a, two_of_x, one, y, NULL),
                   "batchlas_gemv: x has 2 entries, but a has 3 columns");
    assert_invalid(batchlas_gemv(queue, one, a, x, one, y, &(batchlas_gemv_options){.trans = BATCHLAS_TRANS}),
                   "y has 2 entries, but a has 3 columns");
    assert_invalid(batchlas_gemv(queue, one, a, x, one, batchlas_vector_view_slice(y, batchlas_from(1)), NULL),
                   "y has 1 entries, but a has 2 rows");
    assert_invalid(batchlas_gemv(queue, one, a, batchlas_vector_view_item(x, 0), one, y, NULL),
                   "x has 1 items");
    assert_invalid(batchlas_gemv(queue, one, a, x, one, two_of_x, NULL), "y and x are the same memory");
    assert_invalid(batchlas_gemv(queue, one, a, x, one, batchlas_view_column(a, batchlas_all(), 0), NULL),
                   "y and a are the same memory");
    assert_invalid(batchlas_gemv(queue, one, a,
                                 operand_vector(operand_new(queue, BATCHLAS_F32, 1, 3, 5, PACKED)), one, y,
                                 NULL),
                   "x is F32");
    assert_invalid(batchlas_gemv(queue, batchlas_complex(1, 2), a, x, one, y, NULL),
                   "alpha has the imaginary part");
    assert_invalid(batchlas_gemv(queue, one, a, x, one, y,
                                 &(batchlas_gemv_options){.trans = (batchlas_trans)BATCHLAS_UPPER}),
                   "trans is 212");
    assert_status(
        batchlas_gemv(queue, one, a, batchlas_vector_view_slice(x, batchlas_range(0, 9)), one, y, NULL),
        BATCHLAS_OUT_OF_RANGE, "x carries an error");
    assert_untouched(p.c);
    assert_ok(product_call(queue, &p));
    product_check(&p);
}
