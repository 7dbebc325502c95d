/* gemm's results, through every route. */
#include "support/card.h"
#include "support/product.h"
#include "support/routes.h"

static const double complex some_alpha = 0.75 - 1.25 * I, some_beta = -0.5 + 0.375 * I;

static product plain(batchlas_type type, int64_t m, int64_t n, int64_t k, int64_t batch) {
    return (product){
        .type = type, .m = m, .n = n, .k = k, .batch = batch, .alpha = some_alpha, .beta = some_beta};
}

static product in_layout(product p, layout l) {
    p.layout_a = p.layout_b = p.layout_c = l;
    return p;
}

ROUTE_TEST(gemm_gives_a_known_product) {
    static const double left[2][3] = {{1, 2, 3}, {4, 5, 6}}, right[3][2] = {{7, 8}, {9, 10}, {11, 12}};
    static const double wanted[2][2] = {{58, 64}, {139, 154}};
    FOR_EACH_TYPE(type) {
        operand *a = operand_new(queue, type, 2, 3, 1, PACKED), *b = operand_new(queue, type, 3, 2, 1, PACKED);
        operand *c = operand_new(queue, type, 2, 2, 1, PACKED);
        for (int i = 0; i < 6; i++) {
            operand_set(a, i % 2, i / 2, 0, left[i % 2][i / 2]);
            operand_set(b, i % 3, i / 3, 0, right[i % 3][i / 3]);
        }
        operand_send(a);
        operand_send(b);
        assert_ok(batchlas_gemm(queue, batchlas_real(1), a->view, b->view, batchlas_real(0), c->view, NULL));
        assert_canaries(c);
        for (int i = 0; i < 4; i++)
            assert_true(operand_get(c, i % 2, i / 2, 0) == wanted[i % 2][i / 2]);
    }
    static const char *const names[] = {NULL, "own", "cublas", "cublas_pointers"};
    const char *name = test_place() == ON_HOST ? "host" : names[route - BATCHLAS_ROUTE_AUTO];
    if (name)
        assert_string_equal(batchlas_queue_last_route(queue), name);
}

ROUTE_TEST(gemm_at_every_square_size) {
    for (int64_t n = 1; n <= 70; n++) {
        FOR_EACH_TYPE(type) {
            if (test_place() != ON_GPU && n > 17 && (n + type) % 4)
                continue;
            product p = plain(type, n, n, n, n <= 16 ? 37 : by_place(2, 5, 2));
            p.alpha = n % 3 ? 1 : some_alpha;
            p.beta = n % 3 ? 0 : some_beta;
            product_test(queue, p);
        }
    }
}

ROUTE_TEST(gemm_with_every_transposition) {
    static const int64_t shapes[][3] = {{2, 3, 4}, {8, 8, 8}, {13, 5, 9}, {19, 33, 21}};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 9 * COUNT(shapes); i++) {
            const int64_t *shape = shapes[i / 9];
            product p = in_layout(plain(type, shape[0], shape[1], shape[2], 3), i % 2 ? PADDED : PACKED);
            p.trans_a = BATCHLAS_NO_TRANS + i % 3;
            p.trans_b = BATCHLAS_NO_TRANS + i / 3 % 3;
            product_test(queue, p);
            p.row_major = true;
            product_test(queue, p);
        }
    }
}

/* With more items than multiprocessors, these are one tile each. */
DEVICE_TEST(gemm_on_the_largest_whole_tiles) {
    static const int64_t shapes[][3] = {{65, 65, 65}, {72, 72, 40}, {96, 96, 40}, {93, 18, 7}};
    const int64_t batch = fill_the_card(queue, 1) + 1;
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    for (int i = 0; i < 4 * COUNT(shapes); i++) {
        const int64_t *shape = shapes[i / 4];
        product p = plain(i % 2 ? BATCHLAS_C64 : BATCHLAS_F32, shape[0], shape[1], shape[2], batch);
        p.beta = i / 2 % 2;
        p.trans_a = BATCHLAS_NO_TRANS + i % 3;
        product_test(queue, in_layout(p, i % 3 ? PADDED : PACKED));
    }
}

/* An operand whose factor is 0 holds only NaN. */
ROUTE_TEST(gemm_with_special_factors) {
    const double complex factors[] = {0, 1, -1, I, some_alpha};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < COUNT(factors) * COUNT(factors); i++) {
            for (int64_t n = 3; n < 20; n += 15) {
                product p = in_layout(plain(type, n, n + 1, n + 2, 3), random_layout());
                p.alpha = factors[i % COUNT(factors)];
                p.beta = factors[i / COUNT(factors)];
                product_test(queue, p);
            }
        }
    }
}

ROUTE_TEST(gemm_with_empty_dimensions) {
    FOR_EACH_TYPE(type) {
        for (int empty = 1; empty < 16; empty++) {
            product p = plain(type, empty & 1 ? 0 : 5, empty & 2 ? 0 : 4, empty & 4 ? 0 : 3, empty & 8 ? 0 : 7);
            product_test(queue, in_layout(p, PADDED));
            p.with_info = true;
            p.beta = 0;
            product_test(queue, p);
        }
    }
}

ROUTE_TEST(gemm_with_a_broadcast_operand) {
    static const int64_t sizes[] = {1, 3, 8, 23};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 3 * COUNT(sizes); i++) {
            const int64_t n = sizes[i / 3];
            product p = plain(type, n, n, n, n < 10 ? 70 : 5);
            p.broadcast_a = i % 3 != 0;
            p.broadcast_b = i % 3 != 1;
            product_test(queue, p);
            product_test(queue, in_layout(p, PADDED));
        }
    }
}

/* Packed items of odd size straddle the words of a wide load, and the last block has fewer of them. */
ROUTE_TEST(gemm_on_long_packed_runs_of_odd_sizes) {
    static const int64_t shapes[][3] = {{1, 1, 1}, {3, 3, 3}, {5, 5, 5},    {7, 7, 7},
                                        {3, 1, 5}, {1, 9, 3}, {11, 11, 11}, {17, 17, 17}};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < 2 * COUNT(shapes); i++) {
            const int64_t *shape = shapes[i / 2], entries = by_place(2000, 100000, 3000);
            product p = plain(type, shape[0], shape[1], shape[2], (entries / (shape[0] * shape[1] + 4)) | 1);
            if (i % 2) {
                const int64_t which = random_int(1, 7);
                p.layout_a.misaligned = which & 1;
                p.layout_b.misaligned = which & 2;
                p.layout_c.misaligned = which & 4;
            }
            p.beta = random_int(0, 1) ? some_beta : 0;
            product_test(queue, p);
        }
    }
}

ROUTE_TEST(gemm_across_several_tiles) {
    static const int64_t shapes[][3] = {{65, 3, 2},   {2, 129, 3},  {3, 2, 150},     {1, 1, 149},
                                        {150, 1, 67}, {66, 70, 35}, {128, 128, 128}, {131, 150, 97}};
    FOR_EACH_TYPE(type) {
        for (int i = 0; i < by_place(COUNT(shapes), 4 * COUNT(shapes), COUNT(shapes) - 2); i++) {
            const int64_t *shape = shapes[i % COUNT(shapes)];
            product p = random_product(type, 1, 2);
            p.m = shape[0];
            p.n = shape[1];
            p.k = shape[2];
            p.alpha = some_alpha;
            product_test(queue, p);
        }
    }
}

ROUTE_TEST(gemm_on_random_shapes_and_layouts) {
    static const int64_t largest[] = {4, 8, 16, 32, 72}, batches[] = {300, 100, 20, 6, 2};
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < by_place(50, 100, 20); round++) {
            const int i = round % COUNT(largest);
            product_test(queue, random_product(type, largest[i], random_int(1, batches[i])));
        }
    }
}

/* Three blocks of the same items, as in a blocked factorisation. */
ROUTE_TEST(gemm_on_slices_of_one_batch) {
    FOR_EACH_TYPE(type) {
        operand *o = operand_random(queue, type, 9, 9, 5, PADDED);
        const batchlas_view items = batchlas_view_items(o->view, batchlas_range(1, 4));
        const batchlas_slice head = batchlas_range(0, 3), tail = batchlas_from(3);
        assert_ok(batchlas_gemm(queue, batchlas_real(-1), batchlas_view_block(items, tail, head),
                                batchlas_view_block(items, head, tail), batchlas_real(1),
                                batchlas_view_block(items, tail, tail), NULL));
        assert_canaries(o);
        for (int at = 0; at < 9 * 9 * 5; at++) {
            const int i = at % 9, j = at / 9 % 9, item = at / 81;
            double complex wanted = operand_sent(o, i, j, item);
            for (int l = 0; l < 3; l++)
                wanted -= operand_sent(o, i, l, item) * operand_sent(o, l, j, item);
            if (i >= 3 && j >= 3 && item >= 1 && item < 4)
                assert_true(cabs(operand_get(o, i, j, item) - wanted) < 32 * type_epsilon(type));
            else
                assert_true(operand_kept(o, i, j, item));
        }
    }
}

ROUTE_TEST(gemm_keeps_a_nan_within_its_row_and_item) {
    FOR_EACH_TYPE(type) {
        for (int64_t n = 3; n < 40; n += 15) {
            product p = plain(type, n, n, n, 3);
            product_prepare(queue, &p);
            operand_set(p.a, 0, 0, 1, NAN);
            operand_send(p.a);
            assert_ok(product_call(queue, &p));
            assert_ok(batchlas_queue_wait(queue));
            assert_canaries(p.c);
            for (int64_t at = 0; at < 3 * n * n; at++) {
                const int64_t i = at % n, item = at / (n * n);
                assert_true(!isnan(creal(operand_get(p.c, i, at / n % n, item))) == (i != 0 || item != 1));
            }
        }
    }
}

ROUTE_TEST(gemm_gives_the_same_bits_twice) {
    FOR_EACH_TYPE(type) {
        for (int64_t n = 5; n < 40; n += 28) {
            product p = plain(type, n, n, n, by_place(3, 200, 3));
            product_prepare(queue, &p);
            assert_ok(product_call(queue, &p));
            product_check(&p);
            const void *first = operand_snapshot(p.c);
            operand_send(p.c);
            assert_ok(product_call(queue, &p));
            assert_true(operand_matches(p.c, first));
        }
    }
}

ROUTE_TEST(gemm_on_mixed_sizes) {
    static const int64_t largest[] = {3, 8, 16, 32, 72}, batches[] = {150, 70, 33, 12, 5};
    FOR_EACH_TYPE(type) {
        for (int round = 0; round < by_place(30, 60, 10); round++) {
            product p = random_product(type, largest[round % COUNT(largest)], batches[round % COUNT(largest)]);
            p.mixed = true;
            p.disagree_every = p.with_info ? (int)random_int(2, 5) : 0;
            if (!is_vendor(route)) {
                product_test(queue, p);
                continue;
            }
            p.alpha = 1; /* a call that only scales c needs no route */
            p.m++, p.n++, p.k++;
            product_prepare(queue, &p);
            assert_status(product_call(queue, &p), BATCHLAS_UNSUPPORTED, "batchlas_gemm");
            assert_untouched(p.c);
            break;
        }
    }
}

TEST(gemm_without_info_reports_disagreeing_items_at_the_wait) {
    product p = plain(BATCHLAS_F64, 6, 70, 4, 23);
    p.mixed = true;
    p.disagree_every = 5;
    product_prepare(queue, &p);
    assert_ok(product_call(queue, &p));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                  "4 items failed; the first, item 4 of batchlas_gemm, has shapes that disagree");
    assert_ok(batchlas_queue_wait(queue));
    product_check(&p);
}

TEST(gemm_on_a_block_of_mixed_sizes_uses_the_part_inside) {
    const int32_t sizes[] = {6, 2, 1, 4, 0};
    product p = plain(BATCHLAS_C64, 6, 6, 6, COUNT(sizes));
    product_prepare(queue, &p);
    const batchlas_span active = device_ints(queue, sizes, COUNT(sizes));
    const batchlas_slice part = batchlas_range(2, 5);
    for (int i = 0; i < 3; i++)
        p.views[i] = batchlas_view_block(batchlas_view_with_active(p.views[i], active, active), part, part);
    p.alpha = 1;
    p.beta = 0;
    assert_ok(product_call(queue, &p));
    assert_ok(batchlas_queue_wait(queue));
    assert_canaries(p.c);
    for (int at = 0; at < 36 * COUNT(sizes); at++) {
        const int i = at % 6, j = at / 6 % 6, item = at / 36, end = sizes[item] < 5 ? sizes[item] : 5;
        double complex wanted = 0;
        for (int l = 2; l < end; l++)
            wanted += operand_sent(p.a, i, l, item) * operand_sent(p.b, l, j, item);
        if (i >= 2 && j >= 2 && i < end && j < end)
            assert_true(cabs(operand_get(p.c, i, j, item) - wanted) < 32 * FLT_EPSILON);
        else
            assert_true(operand_kept(p.c, i, j, item));
    }
}

ROUTE_TEST_ON(ON_GPU, gemm_beyond_the_grid_limits) {
    FOR_EACH_TYPE(type) {
        product_test(queue, plain(type, 2, 2, 2, 65536));
    }
    product p = plain(BATCHLAS_F32, 2, 2, 2, 524281);
    p.with_info = true;
    product_test(queue, p);
    p.mixed = !is_vendor(route);
    p.layout_a.pad = 1;
    product_test(queue, p);
}

ROUTE_TEST_ON(ON_GPU, gemm_beyond_32_bit_offsets) {
    product p = plain(BATCHLAS_F32, 7, 7, 7, 8209);
    product_prepare(queue, &p);
    spread_past_32_bits(queue, p.views);
    assert_ok(product_call(queue, &p));
    assert_ok(batchlas_copy(queue, p.views[2], p.c->view));
    product_check(&p);
}

ROUTE_TEST(gemm_on_c_arrays_with_a_row_pitch) {
    /* Row by row, with a pitch of 4 for a. */
    static const double left[] = {1, 2, 3, NAN, 4, 5, 6, NAN}, right[] = {7, 8, 9}, wanted[] = {50, 122};
    operand *a = operand_new(queue, BATCHLAS_F64, 8, 1, 1, PACKED),
            *b = operand_new(queue, BATCHLAS_F64, 3, 1, 1, PACKED);
    operand *c = operand_new(queue, BATCHLAS_F64, 2, 1, 1, PACKED);
    for (int i = 0; i < COUNT(left); i++)
        operand_set(a, i, 0, 0, left[i]);
    for (int i = 0; i < COUNT(right); i++)
        operand_set(b, i, 0, 0, right[i]);
    operand_send(a);
    operand_send(b);
    const batchlas_view wide = batchlas_view_strided(batchlas_ptr_as(a->view.data, BATCHLAS_F64), 2, 3,
                                                     batchlas_batch(1), batchlas_ld(3), batchlas_stride(0));
    assert_ok(batchlas_gemm(queue, batchlas_real(1), batchlas_view_as_row_major(wide, batchlas_ld(4)),
                            batchlas_view_as_row_major(b->view, batchlas_ld(0)), batchlas_real(0),
                            batchlas_view_as_row_major(c->view, batchlas_ld(0)),
                            &(batchlas_gemm_options){.order = BATCHLAS_ROW_MAJOR}));
    assert_canaries(c);
    assert_memory_equal(c->fetched.data, wanted, sizeof wanted);
}
