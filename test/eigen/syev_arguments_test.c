/* What syev, syevx and stev refuse, and what they say. A refused call changes nothing. */
#include "support/eigenproblem.h"
#include "support/routes.h"

static void assert_all_untouched(const eigenproblem *e) {
    assert_untouched(e->a);
    assert_untouched(e->v);
    assert_untouched(e->w);
    assert_untouched(e->info);
}

TEST(syev_refuses_bad_arguments) {
    eigenproblem e = {.type = BATCHLAS_C64, .n = 4, .batch = 3, .with_info = true};
    eigenproblem_prepare(queue, &e);
    const batchlas_view a = e.a_view;
    const batchlas_vector_view w = e.w_view;
    const batchlas_slice two = batchlas_range(0, 2);
    const batchlas_batch_tag batch = batchlas_batch(3);
    assert_invalid(batchlas_syev(NULL, a, w, NULL), "the queue is NULL");
    assert_invalid(batchlas_syev(queue, batchlas_view_rows(a, two), w, NULL),
                   "batchlas_syev: a is 2 x 4, not square");
    assert_invalid(batchlas_syev(queue, a, batchlas_vector_view_slice(w, two), NULL),
                   "w has 2 entries, but a has 4 rows");
    assert_invalid(batchlas_syev(queue, a, batchlas_vector_view_items(w, two), NULL),
                   "w has 2 items, but a has 3 items");
    assert_invalid(
        batchlas_syev(queue, a, operand_vector(operand_new(queue, BATCHLAS_C64, 1, 4, 3, PACKED)), NULL),
        "w is C64, but must be F32");
    assert_invalid(batchlas_syev(queue, batchlas_view_broadcast(batchlas_view_item(a, 0), batch), w, NULL),
                   "a is read-only");
    assert_invalid(batchlas_syev(queue, a,
                                 batchlas_vector_view_packed(batchlas_const_ptr_as(w.data, w.type), 4, batch),
                                 NULL),
                   "w is read-only");
    assert_invalid(
        batchlas_syev(queue, a, batchlas_vector_view_packed(batchlas_ptr_as(a.data, w.type), 4, batch), NULL),
        "w and a are the same memory");
    assert_invalid(
        batchlas_syev(queue, a, batchlas_vector_view_packed(batchlas_ptr_as(NULL, w.type), 4, batch), NULL),
        "w has null data");
    const batchlas_vector_view overlapping = batchlas_vector_view_strided(
        batchlas_ptr_as(w.data, w.type), 4, batch, batchlas_inc(1), batchlas_stride(3));
    assert_invalid(batchlas_syev(queue, a, overlapping, NULL), "the items of w overlap");
    assert_invalid(batchlas_syev(queue, a, w, &(batchlas_syev_options){.job = (batchlas_job)BATCHLAS_LOWER}),
                   "job is 211");
    assert_invalid(batchlas_syev(queue, a, w, &(batchlas_syev_options){.uplo = (batchlas_uplo)'U'}),
                   "uplo is 85");
    const batchlas_syev_options short_info = {.info = batchlas_vector_view_items(operand_vector(e.info), two)};
    assert_invalid(batchlas_syev(queue, a, w, &short_info), "info has 2 items");
    assert_status(batchlas_syev(queue, batchlas_view_item(a, 3), w, NULL), BATCHLAS_OUT_OF_RANGE,
                  "a carries an error");
    assert_all_untouched(&e);
    assert_ok(eigenproblem_call(queue, &e));
    eigenproblem_check(&e);
}

TEST(syevx_refuses_bad_arguments) {
    eigenproblem e = {.routine = SYEVX, .type = BATCHLAS_C64, .n = 5, .k = 3, .batch = 3, .with_info = true};
    eigenproblem_prepare(queue, &e);
    const batchlas_view a = e.a_view, v = e.v->view;
    const batchlas_vector_view w = e.w_view;
    const batchlas_slice two = batchlas_range(0, 2);
    assert_invalid(batchlas_syevx(queue, batchlas_view_block(a, batchlas_all(), two), w, v, NULL),
                   "batchlas_syevx: a is 5 x 2, not square");
    assert_invalid(batchlas_syevx(queue, a, w, batchlas_view_block(v, batchlas_all(), two), NULL),
                   "v has 2 columns, but w has 3 entries");
    assert_invalid(batchlas_syevx(queue, a, w, batchlas_view_rows(v, two), NULL),
                   "v has 2 rows, but a has 5 rows");
    assert_invalid(batchlas_syevx(queue, a, w, batchlas_view_items(v, two), NULL), "v has 2 items");
    assert_invalid(batchlas_syevx(queue, a, w, operand_new(queue, BATCHLAS_F32, 5, 3, 3, PACKED)->view, NULL),
                   "v is F32, but a is C64");
    assert_invalid(
        batchlas_syevx(queue, a, w, batchlas_view_block(a, batchlas_all(), batchlas_range(0, 3)), NULL),
        "v and a are the same memory");
    const int64_t firsts[] = {-1, 3, INT64_MAX, INT64_MIN};
    for (int i = 0; i < COUNT(firsts); i++)
        assert_status(batchlas_syevx(queue, a, w, v, &(batchlas_syevx_options){.first = firsts[i]}),
                      BATCHLAS_OUT_OF_RANGE, "but a has 5 eigenvalues");
    assert_all_untouched(&e);
}

TEST(stev_refuses_bad_arguments) {
    eigenproblem p = {.routine = STEV, .type = BATCHLAS_F64, .n = 5, .batch = 3, .with_info = true};
    eigenproblem_prepare(queue, &p);
    const batchlas_vector_view d = p.tridiagonal_views[0], e = p.tridiagonal_views[1], w = p.w_view;
    const batchlas_vector_view other = operand_vector(operand_new(queue, BATCHLAS_C128, 1, 5, 3, PACKED));
    const batchlas_view z = p.v->view;
    const batchlas_slice two = batchlas_range(0, 2);
    assert_invalid(batchlas_stev(queue, other, e, w, z, NULL), "batchlas_stev: d is C128, but must be F64");
    assert_invalid(batchlas_stev(queue, d, d, w, z, NULL), "e has 5 entries, but needs one fewer than d");
    assert_invalid(batchlas_stev(queue, d, batchlas_vector_view_items(e, two), w, z, NULL), "e has 2 items");
    assert_invalid(batchlas_stev(queue, d, e, other, z, NULL), "w is C128, but d is F64");
    assert_invalid(batchlas_stev(queue, d, e, batchlas_vector_view_slice(w, two), z, NULL),
                   "w has 2 entries, but d has 5 entries");
    assert_invalid(batchlas_stev(queue, d, e, d, z, NULL), "w and d are the same memory");
    assert_invalid(batchlas_stev(queue, d, e, w, batchlas_view_rows(z, two), NULL), "z has 2 rows");
    assert_invalid(batchlas_stev(queue, d, e, w, batchlas_view_block(z, batchlas_all(), two), NULL),
                   "z has 2 columns");
    assert_all_untouched(&p);
}

DEVICE_TEST(syev_refuses_an_order_that_the_forced_route_lacks) {
    eigenproblem e = {.type = BATCHLAS_F32, .n = OWN_SYEV_LIMIT + 1, .batch = 1, .with_info = true};
    eigenproblem_prepare(queue, &e);
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    assert_status(eigenproblem_call(queue, &e), BATCHLAS_UNSUPPORTED, "batchlas_syev");
    assert_all_untouched(&e);
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_AUTO));
    assert_ok(eigenproblem_call(queue, &e));
    eigenproblem_check(&e);
}
