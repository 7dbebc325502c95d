/* What gesvd refuses, and what it promises whatever the numbers. */
#include "support/held.h"
#include "support/svd_problem.h"
#include "support/svd_ratios.h"

static void assert_outputs_untouched(const svd_problem *p) {
    operand *const outputs[] = {p->s, p->u, p->vh, p->info};
    for (int i = 0; i < COUNT(outputs); i++)
        assert_untouched(outputs[i]);
}

TEST(gesvd_refuses_bad_arguments) {
    svd_problem p = {BATCHLAS_C64, 6, 3, .batch = 2, SVD_FULL};
    svd_prepare(queue, &p);
    const batchlas_view a = p.a->view, u = p.u->view, vh = p.vh->view, none = {0};
    const batchlas_vector_view s = operand_vector(p.s);
    const batchlas_slice one = batchlas_range(0, 1), two = batchlas_range(0, 2), all = batchlas_all();
    const batchlas_view real = operand_new(queue, BATCHLAS_F32, 3, 3, 2, PACKED)->view;

    assert_invalid(batchlas_gesvd(NULL, a, s, u, vh, NULL), "the queue is NULL");
    assert_invalid(batchlas_gesvd(queue, a, batchlas_vector_view_slice(s, two), u, vh, NULL),
                   "batchlas_gesvd: s has 2 entries, but a has 3 columns");
    assert_invalid(batchlas_gesvd(queue, batchlas_view_rows(a, two), s, u, vh, NULL), "but a has 2 rows");
    assert_invalid(batchlas_gesvd(queue, a, batchlas_vector_view_items(s, one), u, vh, NULL), "s has 1 items");
    assert_invalid(batchlas_gesvd(queue, a, batchlas_view_row(u, 1, batchlas_range(0, 3)), u, vh, NULL),
                   "s is C64, but must be F32");
    assert_invalid(batchlas_gesvd(queue, a, s, batchlas_view_rows(u, two), vh, NULL),
                   "u has 2 rows, but a has 6 rows");
    assert_invalid(batchlas_gesvd(queue, a, s, batchlas_view_block(u, all, batchlas_range(0, 4)), vh, NULL),
                   "u has 4 columns, but needs 3 (thin) or 6 (full)");
    assert_invalid(batchlas_gesvd(queue, a, s, u, batchlas_view_rows(vh, two), NULL),
                   "vh has 2 rows, but needs 3");
    assert_invalid(batchlas_gesvd(queue, a, s, u, batchlas_view_block(vh, all, two), NULL), "vh has 2 columns");
    assert_invalid(batchlas_gesvd(queue, a, s, u, real, NULL), "vh is F32, but a is C64");
    assert_invalid(batchlas_gesvd(queue, a, s, batchlas_view_items(u, one), vh, NULL), "u has 1 items");
    assert_invalid(batchlas_gesvd(queue, a, s, a, vh, NULL), "u and a are the same memory");
    assert_invalid(batchlas_gesvd(queue, a, s, u, u, NULL), "vh and u are the same memory");
    assert_invalid(batchlas_gesvd(queue, a, s, u,
                                  batchlas_view_broadcast(batchlas_view_item(vh, 0), batchlas_batch(2)), NULL),
                   "vh is read-only");
    assert_invalid(batchlas_gesvd(queue, a, s, none, none, NULL), "batchlas_gesvd: u ");
    assert_invalid(batchlas_gesvd(queue, a, s, u, vh, &(batchlas_gesvd_options){.job = (batchlas_job)'A'}),
                   "job is 65");
    const batchlas_gesvd_options short_info = {.info = batchlas_vector_view_items(operand_vector(p.info), one)};
    assert_invalid(batchlas_gesvd(queue, a, s, u, vh, &short_info), "info has 1 items");
    assert_status(batchlas_gesvd(queue, a, s, batchlas_view_item(u, 2), vh, NULL), BATCHLAS_OUT_OF_RANGE,
                  "u carries an error");

    assert_outputs_untouched(&p);

    p.form = SVD_VALUES;
    assert_ok(
        batchlas_gesvd(queue, a, s, none, none,
                       &(batchlas_gesvd_options){.job = BATCHLAS_VALUES_ONLY, .info = operand_vector(p.info)}));
    svd_check(&p);
}

DEVICE_TEST(gesvd_refuses_a_size_that_the_forced_route_lacks) {
    svd_problem p = {BATCHLAS_F32, OWN_GESVD_LIMIT + 1, OWN_GESVD_LIMIT + 1, .batch = 1};
    svd_prepare(queue, &p);
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    assert_status(svd_call(queue, &p), BATCHLAS_UNSUPPORTED, "up to 1024");
    assert_outputs_untouched(&p);
}

/* Sizing needs no memory for it. */
DEVICE_TEST(gesvd_refuses_a_size_that_the_vendor_gets_wrong) {
    const batchlas_ptr none = batchlas_ptr_as(NULL, BATCHLAS_F32);
    const batchlas_view a = batchlas_view_packed(none, 19000, 19000, batchlas_batch(1));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_status(
        batchlas_gesvd(queue, a, batchlas_vector_view_packed(none, 19000, batchlas_batch(1)), a, a, NULL),
        BATCHLAS_UNSUPPORTED, "up to 18000");
    size_t bytes = 0;
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
}

/* The full form of an item without entries still has its orthonormal vectors. */
SVD_TEST(gesvd_of_empty_items_succeeds) {
    static const int64_t sizes[][3] = {{0, 0, 2}, {3, 0, 2}, {0, 3, 2}, {3, 3, 0}, {40, 40, 0}};
    for (int i = 0; i < COUNT(sizes); i++)
        for (svd_form form = SVD_THIN; form <= SVD_VALUES; form++)
            svd_test(queue, (svd_problem){BATCHLAS_F64, sizes[i][0], sizes[i][1], .batch = sizes[i][2], form});
}

SVD_TEST(gesvd_reads_a_broadcast_item) {
    for (int64_t m = 4; m <= 400; m *= 100) {
        double complex *a = test_memory((size_t)m * 3, sizeof *a);
        svd_fill(SVD_RANDOM, BATCHLAS_F32, m, 3, a);
        svd_problem p = {BATCHLAS_F32, m, 3, 5, .given = a};
        svd_prepare(queue, &p);
        p.a->view = batchlas_view_broadcast(batchlas_view_item(p.a->view, 0), batchlas_batch(p.batch));
        assert_ok(svd_call(queue, &p));
        svd_check(&p);
    }
}

/* The supplied workspace is full of NaN, and is just as large as sizing said, under a cap that cuts the batch.
 */
static void run_in_a_small_workspace(batchlas_queue *queue, svd_problem p) {
    size_t bytes = 0;
    svd_prepare(queue, &p);
    assert_ok(batchlas_queue_set_workspace_cap(queue, 12000));
    assert_ok(batchlas_queue_begin_sizing(queue));
    assert_ok(svd_call(queue, &p));
    assert_ok(batchlas_queue_end_sizing(queue, &bytes));
    assert_outputs_untouched(&p);
    assert_true(bytes > 0);
    operand *room = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4 + 1, 1, 1, PACKED);
    assert_ok(batchlas_queue_set_workspace(queue, room->view.data, bytes));
    assert_ok(svd_call(queue, &p));
    svd_check(&p);
    const void *s = operand_snapshot(p.s), *u = operand_snapshot(p.u), *vh = operand_snapshot(p.vh);
    operand_set(p.a, 0, 0, p.batch - 1, NAN);
    assert_ok(svd_call(queue, &p));
    assert_true(operand_matches(p.s, s) && operand_matches(p.u, u) && operand_matches(p.vh, vh));
    assert_canaries(room);

    operand_send(p.a);
    p.without_info = true;
    assert_ok(svd_call(queue, &p));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, p.batch == 2 ? "item 1" : "item 22");
    assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
    test_release();
}

DEVICE_TEST(gesvd_repeats_its_bits_in_a_small_workspace) {
    run_in_a_small_workspace(queue, (svd_problem){BATCHLAS_C64, 5, 20, 23, SVD_FULL, .all_kinds = true});
    run_in_a_small_workspace(queue, (svd_problem){BATCHLAS_C128, 66, 66, 2, .kind = SVD_DIAGONAL});
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    run_in_a_small_workspace(queue, (svd_problem){BATCHLAS_F64, 20, 5, .batch = 23});
}

/* Items share warps, and some need more sweeps than others. */
DEVICE_TEST(gesvd_gives_an_item_the_same_bits_beside_any_others) {
    svd_problem p = {BATCHLAS_F32, 7, 7, 8, .all_kinds = true};
    svd_solve(queue, &p);
    double complex first[7][7];
    for (int at = 0; at < 7 * 7; at++) {
        first[at / 7][at % 7] = operand_get(p.u, at % 7, at / 7, 0);
        for (int64_t item = 1; item < p.batch; item++)
            operand_set(p.a, at % 7, at / 7, item, at % 8 == 0);
    }
    operand_send(p.a);
    assert_ok(svd_call(queue, &p));
    svd_check(&p);
    for (int at = 0; at < 7 * 7; at++)
        assert_entry(p.u->fetched, at % 7, at / 7, 0, first[at / 7][at % 7]);
}

/* The last item starts more than 2^32 entries in. Its a, u and vh lie side by side. */
GPU_TEST(gesvd_reaches_past_32_bit_offsets) {
    const int64_t stride = (INT64_C(1) << 31) + 7;
    const batchlas_view memory = batchlas_as_row(
        held_vector(batchlas_vector_create(queue, BATCHLAS_F32, 2 * stride + 8192, batchlas_batch(1),
                                           &(batchlas_vector_options){.memory = BATCHLAS_DEVICE}))
            ->view);
    for (int64_t n = 4; n <= 40; n *= 10) {
        batchlas_view parts[3];
        for (int i = 0; i < COUNT(parts); i++)
            parts[i] = batchlas_view_strided(BATCHLAS_PTR((float *)memory.data + i * n * n), n, n,
                                             batchlas_batch(3), batchlas_ld(n), batchlas_stride(stride));
        operand *s = operand_new(queue, BATCHLAS_F32, 1, n, 3, PACKED);
        assert_ok(batchlas_fill_random(queue, parts[0], 5, NULL));
        assert_ok(batchlas_gesvd(queue, parts[0], operand_vector(s), parts[1], parts[2], NULL));
        assert_canaries(s);
        for (int i = 0; i < COUNT(parts); i++)
            parts[i] = downloaded(queue, batchlas_view_item(parts[i], 2));
        assert_true(svd_ratio(parts[0], item_block(s->fetched, 2, 1, n), parts[1], parts[2]) < SVD_RATIO_LIMIT);
    }
}
