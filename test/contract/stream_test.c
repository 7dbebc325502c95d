/* The caller's own streams, and capture into CUDA graphs. */
#include "support/eigenproblem.h"
#include "support/lu_problem.h"
#include "support/product.h"
#include "support/routes.h"
#include "support/structured.h"
#include "support/svd_problem.h"

#if TEST_WITH_CUDA
#include "support/graph.h"

#define GRAPH_TEST(name) ROUTE_TEST_ON(ON_GPU | ON_STANDIN, name)

DEVICE_TEST(stream_of_the_caller_orders_the_work_and_outlives_the_queue) {
    cudaStream_t streams[] = {NULL, NULL};
    assert_cuda(cudaStreamCreateWithFlags(&streams[1], cudaStreamNonBlocking));
    for (int i = 0; i < COUNT(streams); i++) {
        batchlas_queue *wrapped;
        assert_ok(batchlas_queue_wrap_stream(&wrapped, 0, streams[i]));
        assert_ptr_equal(batchlas_queue_stream(wrapped), streams[i]);
        product p = {.type = BATCHLAS_F64, .m = 8, .n = 8, .k = 8, .batch = by_place(0, 5000, 3), .alpha = 1};
        product_prepare(queue, &p);
        /* The product is right only if it runs between the copy that restores a and the memset that spoils it.
         */
        const size_t bytes = (size_t)(p.a->view.stride * p.batch) * sizeof(double);
        p.views[0] = operand_new(queue, p.type, p.m, p.k, p.batch, PACKED)->view;
        assert_cuda(cudaMemcpyAsync(p.views[0].data, p.a->view.data, bytes, cudaMemcpyDefault, streams[i]));
        assert_ok(product_call(wrapped, &p));
        assert_cuda(cudaMemsetAsync(p.views[0].data, 0xff, bytes, streams[i]));
        assert_cuda(cudaStreamSynchronize(streams[i]));
        product_check(&p);
        assert_ok(batchlas_queue_check(wrapped));
        batchlas_queue_destroy(wrapped);
        assert_cuda(cudaStreamSynchronize(streams[i]));
    }
    assert_cuda(cudaStreamDestroy(streams[1]));
}

DEVICE_TEST(stream_of_the_queue_does_not_block_on_the_default_stream) {
    unsigned flags = 0;
    assert_cuda(cudaStreamGetFlags(batchlas_queue_stream(queue), &flags));
    assert_int_equal(flags, cudaStreamNonBlocking);
}

/* The eigensystem of x x^H. */
static batchlas_status gram_then_syev(batchlas_queue *queue, operand *x, operand *a, operand *w) {
    const batchlas_status status =
        batchlas_gemm(queue, batchlas_real(1), x->view, x->view, batchlas_real(0), a->view,
                      &(batchlas_gemm_options){.trans_b = BATCHLAS_CONJ_TRANS});
    return status ? status : batchlas_syev(queue, a->view, operand_vector(w), NULL);
}

GRAPH_TEST(graph_of_gemm_then_syev_replays_on_new_data) {
    static const int64_t orders[] = {3, 8, 16, 20, 32, 40, 64, 80, 100};
    for (int i = 0; i < by_place(0, COUNT(orders), 4); i++) {
        const batchlas_type type = type_for(i);
        const int64_t n = orders[i], batch = by_place(0, i % 2 ? 600 : 40, 3);
        test_case("%s, n %d, batch %d", type_name(type), (int)n, (int)batch);
        operand *x = operand_random(queue, type, n, n + 1, batch, PACKED);
        operand *a = operand_new(queue, type, n, n, batch, PACKED);
        operand *w = operand_new(queue, type_real(type), 1, n, batch, PACKED);
        assert_ok(gram_then_syev(queue, x, a, w));
        operand_send(w);
        begin_capture(queue);
        const batchlas_status status = gram_then_syev(queue, x, a, w);
        cudaGraphExec_t graph = end_capture(queue);
        assert_ok(status);
        assert_untouched(w);
        for (int round = 0; round < 2; round++) {
            for (int64_t item = 0; item < batch; item++)
                operand_set(x, round, 0, item, random_entry(type));
            operand_send(x);
            replay(queue, graph);
            assert_canaries(a);
            assert_canaries(w);
            const void *vectors = operand_snapshot(a), *values = operand_snapshot(w);
            operand_send(a);
            operand_send(w);
            assert_ok(gram_then_syev(queue, x, a, w));
            assert_ok(batchlas_queue_wait(queue));
            assert_that(operand_matches(a, vectors) && operand_matches(w, values),
                        "the replay differs from direct calls");
        }
        test_release();
    }
}

/* In registers, on chip, through gemm and trsm, and one item that is large enough for cuSOLVER. */
GRAPH_TEST(graph_of_gesv_replays_on_new_data) {
    static const int64_t sizes[][3] = {{10, 1, 9}, {40, 1, 2}, {300, 20, 3}, {600, 1, 1}};
    for (int i = 0; i < by_place(0, COUNT(sizes), 2); i++) {
        lu_problem p = {GESV, BATCHLAS_F32 + i, .n = sizes[i][0], .sides = sizes[i][1], .batch = sizes[i][2]};
        lu_solve(queue, &p);
        lu_send(&p);
        begin_capture(queue);
        const batchlas_status status = lu_call(queue, &p);
        cudaGraphExec_t graph = end_capture(queue);
        assert_ok(status);
        assert_untouched(p.b);
        for (int64_t j = 0; j < p.n; j++)
            entry_set(&p.original, 0, j, p.batch - 1, random_entry(p.type));
        lu_load(&p);
        lu_send(&p);
        replay(queue, graph);
        lu_check(&p);
        const void *factors = operand_snapshot(p.a), *solution = operand_snapshot(p.b);
        lu_run(queue, &p);
        assert_that(operand_matches(p.a, factors) && operand_matches(p.b, solution),
                    "the replay differs from a direct call");
        test_release();
    }
}

/* The operands are a and tau for geqrf, and then a and b for gels, whose a meets the first one's Q beforehand.
 */
static batchlas_status factor_then_solve(batchlas_queue *queue, operand *const *o) {
    batchlas_status status = batchlas_geqrf(queue, o[0]->view, operand_vector(o[1]), NULL);
    status = status ? status : batchlas_ormqr(queue, o[0]->view, operand_vector(o[1]), o[2]->view, NULL);
    return status ? status : batchlas_gels(queue, o[2]->view, o[3]->view, NULL);
}

/* On chip, by blocks, and through cuSOLVER. */
GRAPH_TEST(graph_of_qr_routines_replays_on_new_data) {
    static const int64_t sizes[][3] = {{9, 5, 30}, {6, 40, 3}, {4100, 10, 3}, {300, 260, 1}};
    for (int i = 0; i < by_place(0, COUNT(sizes), 2); i++) {
        const batchlas_type type = BATCHLAS_F32 + i;
        const int64_t m = sizes[i][0], n = sizes[i][1], batch = sizes[i][2];
        operand *const o[] = {operand_random(queue, type, m, n, batch, PACKED),
                              operand_new(queue, type, 1, m < n ? m : n, batch, PACKED),
                              operand_random(queue, type, m, n, batch, PACKED),
                              operand_random(queue, type, m < n ? n : m, 2, batch, PACKED)};
        assert_ok(factor_then_solve(queue, o));
        begin_capture(queue);
        const batchlas_status status = factor_then_solve(queue, o);
        cudaGraphExec_t graph = end_capture(queue);
        assert_ok(status);
        const void *replayed[COUNT(o)];
        for (int k = 0; k < COUNT(o); k++) {
            operand_set(o[k], 0, 0, batch - 1, 3);
            operand_send(o[k]);
        }
        replay(queue, graph);
        for (int k = 0; k < COUNT(o); k++) {
            assert_canaries(o[k]);
            replayed[k] = operand_snapshot(o[k]);
            operand_send(o[k]);
        }
        assert_ok(factor_then_solve(queue, o));
        assert_ok(batchlas_queue_wait(queue));
        for (int k = 0; k < COUNT(o); k++)
            assert_that(operand_matches(o[k], replayed[k]), "the replay of shape %d differs from direct calls",
                        i);
        test_release();
    }
}

/* Directly, after QR, and by panels. */
DEVICE_TEST(graph_of_gesvd_replays_on_new_data) {
    static const int64_t sizes[][3] = {{9, 5, 30}, {6, 90, 3}, {44, 44, 3}, {70, 70, 2}};
    for (int i = 0; i < by_place(0, COUNT(sizes), 2); i++) {
        svd_problem p = {BATCHLAS_F32 + i, sizes[i][0], sizes[i][1], .batch = sizes[i][2]};
        svd_solve(queue, &p);
        operand_send(p.s);
        begin_capture(queue);
        const batchlas_status status = svd_call(queue, &p);
        cudaGraphExec_t graph = end_capture(queue);
        assert_ok(status);
        assert_untouched(p.s);
        operand_set(p.a, 0, 0, p.batch - 1, 3);
        operand_send(p.a);
        replay(queue, graph);
        svd_check(&p);
        const void *values = operand_snapshot(p.s), *vectors = operand_snapshot(p.u);
        assert_ok(svd_call(queue, &p));
        assert_that(operand_matches(p.s, values) && operand_matches(p.u, vectors),
                    "the replay differs from a direct call");
        test_release();
    }
}

DEVICE_TEST(graph_capture_refuses_the_vendors_gesvd) {
    svd_problem p = {BATCHLAS_F64, 5, 4, .batch = 2};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    svd_solve(queue, &p);
    begin_capture(queue);
    const batchlas_status status = svd_call(queue, &p);
    end_capture(queue);
    assert_status(status, BATCHLAS_UNSUPPORTED, "cannot be captured");
}

/* trmm in place, at an order that needs the workspace on every route. */
GRAPH_TEST(graph_of_gemv_and_structured_products_replays) {
    FOR_EACH_STRUCTURED(routine) {
        structured s = random_structured(routine, type_for(routine), routine == TRMM ? 66 : 9, 5, 3);
        product p = {.as_gemv = true, .type = s.type, .m = 9, .n = 1, .k = 5, .batch = 3, .alpha = 1};
        s.alpha = 2;
        s.in_place = true;
        structured_prepare(queue, &s);
        product_prepare(queue, &p);
        assert_ok(structured_call(queue, &s));
        assert_ok(product_call(queue, &p));
        operand_send(s.operands[2]);
        operand_send(p.c);
        begin_capture(queue);
        const batchlas_status statuses[] = {structured_call(queue, &s), product_call(queue, &p)};
        cudaGraphExec_t graph = end_capture(queue);
        assert_ok(statuses[0]);
        assert_ok(statuses[1]);
        assert_untouched(p.c);
        replay(queue, graph);
        structured_check(&s);
        product_check(&p);
        test_release();
    }
}

/* Solves the problem once, captures it, and restores its operands. */
static cudaGraphExec_t captured(batchlas_queue *queue, eigenproblem *e) {
    eigenproblem_solve(queue, e);
    begin_capture(queue);
    const batchlas_status status = eigenproblem_call(queue, e);
    cudaGraphExec_t graph = end_capture(queue);
    assert_ok(status);
    eigenproblem_send(e);
    return graph;
}

/* cuSOLVER changes its method with the order and the batch. */
GPU_TEST(graph_of_the_vendor_syev_replays_up_to_its_limit) {
    static const int64_t orders[] = {1, 2, 7, 16, 32, 33, 64, 65, 128, 129, 200}, batches[] = {1, 2, 40};
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    FOR_EACH_TYPE(type) {
        for (int k = 0; k < COUNT(orders) * COUNT(batches); k++) {
            eigenproblem e = random_eigenproblem(type, orders[k / COUNT(batches)], batches[k % COUNT(batches)]);
            e.batch = e.n > 64 && e.batch > 5 ? 5 : e.batch;
            e.sample = e.batch;
            replay(queue, captured(queue, &e));
            eigenproblem_check(&e);
            test_release();
        }
    }
}

GRAPH_TEST(graph_of_each_eigensolver_replays) {
    const int64_t orders[] = {4, 9, 98, is_vendor(route) ? 100 : by_place(0, 250, 33)};
    for (int i = 0; i < 3 * COUNT(orders); i++) {
        eigenproblem e = random_call((eigen_routine)(i % 3), type_for(i + i / 4), orders[i / 3], 2);
        replay(queue, captured(queue, &e));
        eigenproblem_check(&e);
        test_release();
    }
}

DEVICE_TEST(graph_capture_refuses_the_vendor_syev_above_its_limit) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    eigenproblem e = {.type = BATCHLAS_F32, .n = 201, .batch = 1};
    eigenproblem_solve(queue, &e);
    operand_send(e.a);
    begin_capture(queue);
    const batchlas_status status = eigenproblem_call(queue, &e);
    replay(queue, end_capture(queue));
    assert_status(status, BATCHLAS_UNSUPPORTED, "n <= 200");
    assert_untouched(e.a);
}

GRAPH_TEST(graph_keeps_its_workspace_when_the_queue_grows) {
    eigenproblem small = {.type = BATCHLAS_F32, .n = 97, .batch = 2};
    eigenproblem large = {.type = BATCHLAS_C128, .n = 98, .batch = by_place(0, 100, 3)};
    cudaGraphExec_t graph = captured(queue, &small);
    const size_t bytes = batchlas_queue_workspace_bytes(queue);
    eigenproblem_solve(queue, &large);
    assert_true(batchlas_queue_workspace_bytes(queue) > bytes);
    /* Had the old workspace been freed, this would be likely to take its place. */
    operand *newcomer = operand_new(queue, BATCHLAS_F32, (int64_t)bytes / 4, 1, 1, PACKED);
    replay(queue, graph);
    eigenproblem_check(&small);
    assert_untouched(newcomer);
}

GRAPH_TEST(graph_reports_a_bad_item_at_each_replay) {
    eigenproblem e = {.type = BATCHLAS_F64, .n = 6, .batch = 4};
    cudaGraphExec_t graph = captured(queue, &e);
    for (int round = 0; round < 3; round++) {
        eigenproblem_set(&e, 0, 0, 2, round < 2 ? NAN : 1);
        operand_send(e.a);
        replay(queue, graph);
        eigenproblem_check(&e);
        if (round < 2)
            assert_status(batchlas_queue_check(queue), BATCHLAS_NUMERICAL_FAILURE,
                          "1 item failed; the first, item 2");
        assert_ok(batchlas_queue_check(queue));
    }
}

DEVICE_TEST(graph_reads_active_extents_when_it_runs) {
    product p = {.type = BATCHLAS_F32, .m = 9, .n = 9, .k = 9, .batch = 20, .alpha = 1, .mixed = true};
    product_prepare(queue, &p);
    assert_ok(product_call(queue, &p));
    begin_capture(queue);
    const batchlas_status status = product_call(queue, &p);
    cudaGraphExec_t graph = end_capture(queue);
    assert_ok(status);
    for (int which = 0; which < 3; which += 2) {
        for (int64_t item = 0; item < p.batch; item++)
            p.rows[which][item] /= 2;
        assert_cuda(cudaMemcpyAsync((void *)p.views[which].active_rows.sizes, p.rows[which],
                                    (size_t)p.batch * sizeof(int32_t), cudaMemcpyDefault,
                                    batchlas_queue_stream(queue)));
    }
    operand_send(p.c);
    replay(queue, graph);
    product_check(&p);
}

/* Each step feeds the next, and the last one needs workspace. */
static bool entry_by_entry(batchlas_queue *queue, operand *x, operand *y, void **pointers, operand *norms) {
    return !(batchlas_fill_random(queue, y->view, 3, NULL) ||
             batchlas_fill_diagonal(queue, y->view, batchlas_view_row(x->view, 0, batchlas_all()), 1) ||
             batchlas_add(queue, batchlas_real(2), x->view, batchlas_real(1), y->view,
                          &(batchlas_add_options){.trans_a = BATCHLAS_TRANS}) ||
             batchlas_hermitize(queue, y->view, BATCHLAS_UPPER) ||
             batchlas_fill_pointers(queue, y->view, pointers) ||
             batchlas_gather(queue, pointers, batchlas_ld(y->view.ld), x->view) ||
             batchlas_fill_identity(queue, y->view) ||
             batchlas_norm(queue, x->view, operand_vector(norms), NULL));
}

DEVICE_TEST(graph_of_fills_copies_and_norms_equals_the_direct_calls) {
    operand *x = operand_random(queue, BATCHLAS_C64, 140, 140, 2, PACKED),
            *y = operand_new(queue, BATCHLAS_C64, 140, 140, 2, PADDED);
    operand *pointers = operand_new(queue, BATCHLAS_F64, 2, 1, 1, PACKED),
            *norms = operand_new(queue, BATCHLAS_F32, 1, 1, 2, PACKED);
    operand *all[] = {x, y, pointers, norms};
    const void *direct[COUNT(all)];
    assert_true(entry_by_entry(queue, x, y, pointers->view.data, norms));
    for (int k = 0; k < COUNT(all); k++) {
        operand_fetch(all[k]);
        direct[k] = operand_snapshot(all[k]);
    }
    begin_capture(queue);
    const bool captured = entry_by_entry(queue, x, y, pointers->view.data, norms);
    cudaGraphExec_t graph = end_capture(queue);
    assert_that(captured, "%s", batchlas_last_error());
    for (int k = 0; k < COUNT(all); k++)
        operand_send(all[k]);
    replay(queue, graph);
    for (int k = 0; k < COUNT(all); k++)
        assert_true(operand_matches(all[k], direct[k]));
}

GRAPH_TEST(graph_capture_survives_calls_that_would_wait_or_allocate) {
    eigenproblem e = {.type = BATCHLAS_F32, .n = 97, .batch = 3};
    eigenproblem_prepare(queue, &e);
    begin_capture(queue);
    const batchlas_status waited = batchlas_queue_wait(queue), checked = batchlas_queue_check(queue);
    const batchlas_matrix made = batchlas_matrix_create(queue, BATCHLAS_F32, 2, 2, batchlas_batch(1), NULL);
    const batchlas_status cold = eigenproblem_call(queue, &e);
    replay(queue, end_capture(queue));
    assert_status(waited, BATCHLAS_UNSUPPORTED, "");
    assert_status(checked, BATCHLAS_UNSUPPORTED, "");
    assert_status(made.view.error.status, BATCHLAS_UNSUPPORTED, "");
    assert_status(cold, BATCHLAS_UNSUPPORTED, "capture");
    assert_untouched(e.a);
    assert_ok(eigenproblem_call(queue, &e));
    eigenproblem_check(&e);
}
#endif
