/* The results of trmm, symm, hemm and the rank updates, through every route. */
#include "support/product.h"
#include "support/routes.h"
#include "support/structured.h"

/* These have one route through cuBLAS, so forcing the pointer arrays adds nothing. */
#define TWO_ROUTE_TEST_ON(places, name)                                                                        \
    static void routed_##name(batchlas_queue *queue, batchlas_route route);                                    \
    ONE_ROUTE((places)&ON_HOST, name, name, BATCHLAS_ROUTE_AUTO)                                               \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_own, BATCHLAS_ROUTE_OWN)                                       \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_vendor, BATCHLAS_ROUTE_VENDOR)                                 \
    static void routed_##name(batchlas_queue *queue, batchlas_route route)
#define TWO_ROUTE_TEST(name) TWO_ROUTE_TEST_ON(ON_HOST | ON_GPU | ON_STANDIN, name)

#define FOR_EACH_CASE(routine, type) FOR_EACH_STRUCTURED(routine) FOR_EACH_TYPE(type)

static structured plain(structured_routine routine, batchlas_type type, int64_t order, int64_t other,
                        int64_t batch) {
    return (structured){.routine = routine,
                        .type = type,
                        .order = order,
                        .other = other,
                        .batch = batch,
                        .alpha = 0.75 - 1.25 * I,
                        .beta = -0.5 + 0.375 * I};
}

/* Random, but for an alpha that is not 0. */
static structured varied(structured_routine routine, batchlas_type type, int64_t order, int64_t other,
                         int64_t batch) {
    structured s = random_structured(routine, type, order, other, batch);
    s.alpha = s.alpha == 0 ? -1 : s.alpha;
    return s;
}

/* With the defaults, on a = [1 2; 3i 4] and b = [5 6; 7 8]; 99 marks what must stay as it was. */
ROUTE_TEST(structured_products_give_known_results) {
    static const double complex of_a[] = {1, 3 * I, 2, 4}, of_b[] = {5, 7, 6, 8};
    static const double complex wanted[][4] = {[TRMM] = {5, 28 + 15 * I, 6, 32 + 18 * I},
                                               [SYMM] = {5 + 21 * I, 28 + 15 * I, 6 + 24 * I, 32 + 18 * I},
                                               [HEMM] = {5 - 21 * I, 28 + 15 * I, 6 - 24 * I, 32 + 18 * I},
                                               [SYRK] = {5, 8 + 3 * I, 99, 7},
                                               [HERK] = {5, 8 + 3 * I, 99, 25},
                                               [SYR2K] = {34, 47 + 15 * I, 99, 64 + 42 * I},
                                               [HER2K] = {34, 47 + 15 * I, 99, 64}};
    operand *operands[3];
    for (int i = 0; i < 3; i++) {
        operands[i] = operand_new(queue, BATCHLAS_C64, 2, 2, 1, PACKED);
        for (int at = 0; at < 4; at++)
            operand_set(operands[i], at % 2, at / 2, 0, i == 0 ? of_a[at] : i == 1 ? of_b[at] : 99);
        operand_send(operands[i]);
    }
    const batchlas_view a = operands[0]->view, b = operands[1]->view, c = operands[2]->view;
    const batchlas_scalar one = batchlas_real(1), zero = batchlas_real(0);
    FOR_EACH_STRUCTURED(routine) {
        test_case("routine %d", routine);
        operand_send(operands[2]);
        assert_ok(routine == TRMM    ? batchlas_trmm(queue, one, a, b, c, NULL)
                  : routine == SYMM  ? batchlas_symm(queue, one, a, b, zero, c, NULL)
                  : routine == HEMM  ? batchlas_hemm(queue, one, a, b, zero, c, NULL)
                  : routine == SYRK  ? batchlas_syrk(queue, one, a, zero, c, NULL)
                  : routine == HERK  ? batchlas_herk(queue, one, a, zero, c, NULL)
                  : routine == SYR2K ? batchlas_syr2k(queue, one, a, b, zero, c, NULL)
                                     : batchlas_her2k(queue, one, a, b, zero, c, NULL));
        assert_string_equal(batchlas_queue_last_route(queue), test_place() == ON_HOST ? "host"
                                                              : is_vendor(route)      ? "cublas"
                                                                                      : "own");
        assert_canaries(operands[2]);
        for (int at = 0; at < 4; at++)
            assert_that(operand_get(operands[2], at % 2, at / 2, 0) == wanted[routine][at], "entry %d is wrong",
                        at);
    }
}

TWO_ROUTE_TEST(structured_with_every_flag) {
    FOR_EACH_CASE(routine, type) {
        for (int i = 0; i < (routine == TRMM ? 48 : routine < SYRK ? 4 : 12); i++) {
            structured s = plain(routine, type, random_int(2, 9), random_int(1, 9), 3);
            s.upper = i & 1;
            s.right = i & 2;
            s.trans = i / 4 % 3;
            s.unit = i / 12 & 1;
            s.in_place = i / 24;
            structured_test(queue, s);
        }
    }
}

TWO_ROUTE_TEST(structured_at_every_order) {
    for (int64_t n = 1; n <= 70; n++) {
        FOR_EACH_CASE(routine, type) {
            if ((n + type + routine) % (is_vendor(route) ? 11 : by_place(2, 3, n > 16 ? 11 : 3)) == 0)
                structured_test(queue,
                                varied(routine, type, n, n <= 32 ? n : random_int(1, 9), n <= 8 ? 37 : 2));
        }
    }
}

/* Packed items of odd size straddle the words of a wide load, and a block takes many. */
TWO_ROUTE_TEST(structured_on_long_packed_runs) {
    FOR_EACH_CASE(routine, type) {
        structured s = varied(routine, type, random_int(1, 5), random_int(1, 5), by_place(30, 3001, 301));
        s.layouts[0] = s.layouts[1] = s.layouts[2] = PACKED;
        structured_test(queue, s);
    }
}

TWO_ROUTE_TEST(structured_across_several_tiles) {
    static const int64_t shapes[][2] = {{65, 3}, {5, 133}, {70, 67}, {131, 2}, {128, 128}, {150, 97}};
    FOR_EACH_CASE(routine, type) {
        for (int i = 0; i < by_place(4, COUNT(shapes), 4); i++)
            if (test_place() != ON_STANDIN || (i + type + routine) % 2)
                structured_test(queue, varied(routine, type, shapes[i][0], shapes[i][1], i < 2 ? 2 : 1));
    }
}

DEVICE_TEST(structured_goes_to_cublas_for_large_items_of_one_size) {
    FOR_EACH_STRUCTURED(routine) {
        structured s = plain(routine, BATCHLAS_C128, 200, by_place(0, 200, 70), 1);
        s.mixed = routine % 2;
        structured_test(queue, s);
        assert_string_equal(batchlas_queue_last_route(queue), s.mixed ? "own" : "cublas");
    }
}

/* An operand whose factor is 0 holds only NaN. */
TWO_ROUTE_TEST(structured_with_special_factors_and_empty_dimensions) {
    static const double complex factors[] = {0, 1, 0.5 - I};
    FOR_EACH_CASE(routine, type) {
        for (int i = 0; i < 9; i++) {
            structured s = random_structured(routine, type, i % 2 ? 5 : 66, 3, 2);
            s.alpha = factors[i % 3];
            s.beta = factors[i / 3];
            if (s.order < 66 || s.alpha == 0)
                structured_test(queue, s);
        }
        for (int empty = 1; empty < 8; empty++)
            structured_test(queue,
                            varied(routine, type, empty & 1 ? 0 : 5, empty & 2 ? 0 : 4, empty & 4 ? 0 : 3));
    }
}

TWO_ROUTE_TEST(structured_on_mixed_sizes) {
    static const int64_t largest[] = {4, 16, 40, 72}, batches[] = {40, 12, 5, 4};
    FOR_EACH_CASE(routine, type) {
        for (int round = 0; round < by_place(8, 8, 4); round++) {
            const int64_t most = largest[round % 4];
            structured s =
                varied(routine, type, random_int(most - 3, most), random_int(1, most), batches[round % 4]);
            s.mixed = true;
            s.disagree_every = s.with_info ? 3 : 0;
            if (!is_vendor(route)) {
                structured_test(queue, s);
                continue;
            }
            structured_prepare(queue, &s);
            assert_status(structured_call(queue, &s), BATCHLAS_UNSUPPORTED, "mixed sizes");
            assert_untouched(s.operands[2]);
            break;
        }
    }
}

/* As a gemm the second item's shapes would agree. */
TEST(structured_flags_an_item_that_is_not_square) {
    static const structured_routine routines[] = {TRMM, SYMM, SYR2K};
    static const char *const names[] = {"item 1 of batchlas_trmm", "item 1 of batchlas_symm",
                                        "item 1 of batchlas_syr2k"};
    const batchlas_span full = device_ints(queue, (const int32_t[]){4, 4}, 2),
                        less = device_ints(queue, (const int32_t[]){4, 3}, 2);
    for (int i = 0; i < COUNT(routines); i++) {
        structured s = plain(routines[i], BATCHLAS_F64, 4, 4, 2);
        s.disagree_every = 2;
        structured_prepare(queue, &s);
        s.views[0] = batchlas_view_with_active(s.views[0], less, full);
        s.views[2] = batchlas_view_with_active(s.views[2], less, full);
        assert_ok(structured_call(queue, &s));
        assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, names[i]);
        structured_check(&s);
    }
}

TWO_ROUTE_TEST(structured_keeps_a_nan_within_its_item_and_repeats_its_bits) {
    FOR_EACH_CASE(routine, type) {
        structured s = plain(routine, type, 7, 5, 3);
        structured_prepare(queue, &s);
        operand *a = s.operands[0], *c = s.operands[2];
        operand_set(a, 1, 0, 1, NAN);
        operand_send(a);
        assert_ok(structured_call(queue, &s));
        assert_canaries(c);
        assert_true(isnan(creal(operand_get(c, 1, 0, 1))));
        for (int64_t at = 0; at < 7 * c->view.cols; at++)
            if (at % 7 >= at / 7)
                assert_true(
                    isfinite(cabs(operand_get(c, at % 7, at / 7, 0) + operand_get(c, at % 7, at / 7, 2))));
        const void *first = operand_snapshot(c);
        operand_send(c);
        assert_ok(structured_call(queue, &s));
        assert_true(operand_matches(c, first));
    }
}

/* The cap holds a few items, so the batch is cut; sizing must foresee the bytes. */
TWO_ROUTE_TEST_ON(ON_GPU | ON_STANDIN, structured_cuts_the_batch_to_fit_the_workspace) {
    enum { CAP = 48 * 1024 };
    assert_ok(batchlas_queue_set_workspace_cap(queue, CAP));
    FOR_EACH_STRUCTURED(routine) {
        structured s = plain(routine, BATCHLAS_F32, 66, 50, 7);
        s.in_place = s.with_info = true;
        s.mixed = !is_vendor(route);
        s.disagree_every = s.mixed ? 5 : 0;
        structured_prepare(queue, &s);
        structured shapes = s;
        for (int i = 0; i < 3; i++)
            shapes.views[i].data = NULL;
        size_t bytes;
        assert_ok(batchlas_queue_begin_sizing(queue));
        assert_ok(structured_call(queue, &shapes));
        assert_ok(batchlas_queue_end_sizing(queue, &bytes));
        assert_untouched(s.operands[2]);
        assert_true(bytes > 0 && bytes <= CAP); /* for cuBLAS's copies, or for the size classes */
        const operand *room = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4, 1, 1, PACKED);
        assert_ok(batchlas_queue_set_workspace(queue, room->view.data, bytes));
        assert_ok(structured_call(queue, &s));
        structured_check(&s);
        assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
    }
}

TWO_ROUTE_TEST_ON(ON_GPU, structured_beyond_the_grid_limits_and_32_bit_offsets) {
    FOR_EACH_STRUCTURED(routine) {
        structured_test(queue, plain(routine, type_for(routine), 2, 2, routine == SYRK ? 524281 : 65536));
        structured s = plain(routine, BATCHLAS_F32, 3, 2, 8209);
        structured_prepare(queue, &s);
        spread_past_32_bits(queue, s.views);
        assert_ok(structured_call(queue, &s));
        assert_ok(batchlas_copy(queue, s.views[2], s.operands[2]->view));
        structured_check(&s);
        test_release();
    }
}

TEST(structured_products_refuse_bad_arguments) {
    const batchlas_type type = BATCHLAS_C64;
    operand *square = operand_random(queue, type, 3, 3, 2, PACKED),
            *wide = operand_random(queue, type, 3, 4, 2, PACKED);
    const batchlas_view s = square->view, w = wide->view,
                        other = operand_random(queue, type, 3, 4, 2, PACKED)->view;
    const batchlas_view narrow = batchlas_view_block(other, batchlas_all(), batchlas_from(1));
    const batchlas_scalar one = batchlas_real(1), i = batchlas_complex(0, 1);
    assert_invalid(batchlas_trmm(queue, one, other, w, w, NULL), "batchlas_trmm: a is 3 x 4, not square");
    assert_invalid(batchlas_trmm(queue, one, s, w, w, &(batchlas_trmm_options){.side = BATCHLAS_RIGHT}),
                   "a has 3 rows, but b has 4 columns");
    assert_invalid(
        batchlas_trmm(queue, one, s, w, w, &(batchlas_trmm_options){.diag = (batchlas_diag)BATCHLAS_UPPER}),
        "diag is 212");
    assert_invalid(batchlas_trmm(queue, one, s, narrow, s, NULL), "c and a are the same memory");
    const batchlas_view two = batchlas_view_leading(w, 3, 2, batchlas_ld(0), batchlas_stride(0)),
                        spaced = batchlas_view_leading(w, 3, 2, batchlas_ld(6), batchlas_stride(0));
    assert_invalid(batchlas_trmm(queue, one, s, two, spaced, NULL), "c and b are the same memory");
    assert_invalid(batchlas_symm(queue, one, s, w, one, w, NULL), "batchlas_symm: c and b are the same memory");
    assert_invalid(batchlas_hemm(queue, one, s, narrow, one, w, NULL),
                   "batchlas_hemm: c has 4 columns, but b has 3 columns");
    assert_invalid(batchlas_hemm(queue, one, s, batchlas_view_item(other, 0), one, w, NULL), "b has 1 items");
    assert_invalid(batchlas_syrk(queue, one, other, one, w, NULL), "batchlas_syrk: c is 3 x 4, not square");
    assert_invalid(batchlas_syrk(queue, one, s, one, s, NULL), "c and a are the same memory");
    const batchlas_syrk_options plain_trans = {.trans = BATCHLAS_TRANS},
                                conj_trans = {.trans = BATCHLAS_CONJ_TRANS};
    assert_invalid(batchlas_syrk(queue, one, w, one, s, &plain_trans), "c has 3 rows, but a has 4 columns");
    assert_invalid(batchlas_syrk(queue, one, narrow, one, s, &conj_trans), "or BATCHLAS_TRANS");
    assert_invalid(batchlas_herk(queue, one, narrow, one, s, &plain_trans), "or BATCHLAS_CONJ_TRANS");
    assert_invalid(batchlas_herk(queue, i, w, one, s, NULL), "batchlas_herk: alpha has the imaginary part 1");
    assert_invalid(batchlas_her2k(queue, i, w, w, i, s, NULL), "batchlas_her2k: beta has the imaginary part 1");
    assert_invalid(batchlas_syr2k(queue, one, w, narrow, one, s, NULL),
                   "batchlas_syr2k: b has 3 columns, but a has 4 columns");
    assert_status(batchlas_syr2k(queue, one, w, batchlas_view_item(w, 2), one, s, NULL), BATCHLAS_OUT_OF_RANGE,
                  "b carries an error");
    assert_untouched(square);
    assert_untouched(wide);
}

/* cuBLAS's routines for one matrix take these. */
DEVICE_TEST(structured_products_of_one_large_item) {
    FOR_EACH_CASE(routine, type)
    for (int round = 0; round < by_place(0, 4, type == type_for(routine) && routine != TRMM); round++) {
        structured s = varied(routine, type, routine == TRMM ? 513 : 129, 131, 1);
        s.mixed = false;
        structured_test(queue, s);
        assert_string_equal(batchlas_queue_last_route(queue), "cublas");
    }
}
