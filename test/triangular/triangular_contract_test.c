/* What trsm, potrf, potrs and posv all promise: mixed sizes, large batches, workspace, graphs and refusals. */
#include "support/held.h"
#include "support/triangular_problem.h"

#if TEST_WITH_CUDA
#include <cuda_runtime_api.h>
#endif

static void assert_all_untouched(const triangular_problem *p) {
    assert_untouched(p->a);
    assert_untouched(p->b);
    assert_untouched(p->info);
}

TEST(triangular_routines_honour_mixed_sizes) {
    static const int shapes[][3] = {{1, 1, 40},  {4, 2, 70},  {4, 9, 40},  {7, 20, 40},
                                    {12, 1, 30}, {16, 5, 30}, {22, 3, 20}, {32, 1, 20},
                                    {32, 40, 9}, {50, 2, 12}, {90, 18, 7}, {230, 1, 3}};
    for (int s = 0; s < COUNT(shapes); s++) {
        for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
            for (int64_t k = 0; k < (shapes[s][0] > 100 ? 1 : by_place(1, 2, 1)); k++) {
                const batchlas_type type = type_for(s + routine + k);
                triangular_problem p = triangular_draw(routine, type, shapes[s][0], shapes[s][1], shapes[s][2]);
                p.mixed = true;
                triangular_run(queue, p);
            }
        }
    }
}

DEVICE_TEST(triangular_routines_refuse_mixed_sizes_on_the_vendor_route) {
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_VENDOR));
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        triangular_problem p = triangular_draw(routine, BATCHLAS_F32, 5, 2, 4);
        p.mixed = true;
        triangular_prepare(queue, &p);
        assert_status(triangular_call(queue, &p), BATCHLAS_UNSUPPORTED, "mixed sizes");
        assert_all_untouched(&p);
    }
}

ROUTE_TEST(triangular_routines_take_empty_operands) {
    static const int shapes[][3] = {{0, 0, 3}, {0, 7, 3}, {5, 0, 3}, {200, 0, 1}, {5, 2, 0}};
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        for (int s = 0; s < 2 * COUNT(shapes); s++) {
            triangular_problem p =
                triangular_draw(routine, BATCHLAS_F64, shapes[s / 2][0], shapes[s / 2][1], shapes[s / 2][2]);
            p.without_info = s % 2;
            triangular_run(queue, p);
        }
    }
}

ROUTE_TEST(triangular_routines_pass_the_limits_of_a_grid) {
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        triangular_run(queue, triangular_draw(routine, BATCHLAS_F32, 2, 2, by_place(65536, 65536, 300)));
        if (test_place() == ON_GPU && route == BATCHLAS_ROUTE_AUTO)
            triangular_run(queue, triangular_draw(routine, BATCHLAS_F32, 2, 2, 524281));
    }
}

/* 8,209 items of 512 x 512, all alike but the last, whose entries lie past 2^31. */
GPU_TEST(triangular_routines_reach_past_32_bit_offsets) {
    enum { N = 512, BATCH = 8209 };
    const batchlas_matrix_options on_device = {.memory = BATCHLAS_DEVICE};
    const batchlas_view a =
        held_matrix(batchlas_matrix_create(queue, BATCHLAS_F32, N, N + 1, batchlas_batch(BATCH), &on_device))
            ->view;
    const batchlas_view square = batchlas_view_block(a, batchlas_all(), batchlas_range(0, N)),
                        side = batchlas_view_block(a, batchlas_all(), batchlas_from(N));
    triangular_problem p = {POSV, BATCHLAS_F32, N, 1, 1, .without_info = true};
    triangular_prepare(queue, &p);
    assert_ok(batchlas_fill_triangular(queue, square, BATCHLAS_LOWER, batchlas_real(4), batchlas_real(0)));
    assert_ok(batchlas_fill(queue, side, batchlas_real(8)));
    assert_ok(batchlas_copy(queue, p.a->view, batchlas_view_item(square, BATCH - 1)));
    assert_ok(batchlas_copy(queue, p.b->view, batchlas_view_item(side, BATCH - 1)));
    assert_ok(batchlas_posv(queue, square, side, NULL));
    assert_ok(batchlas_copy(queue, batchlas_view_item(square, BATCH - 1), p.a->view));
    assert_ok(batchlas_copy(queue, batchlas_view_item(side, BATCH - 1), p.b->view));
    assert_ok(batchlas_queue_wait(queue));
    triangular_check(&p);
    /* An offset that wrapped would land in the first items. */
    for (int64_t item = 0; item < 20; item++) {
        const batchlas_view host = downloaded(queue, batchlas_view_item(a, item));
        for (int64_t at = 0; at < (int64_t)N * (N + 1); at++)
            assert_that(cabs(entry_get(&host, at % N, at / N, 0) - (at % N == at / N || at / N == N ? 2 : 0)) <
                            1e-6,
                        "entry %" PRId64 " of item %" PRId64 " is wrong", at, item);
    }
}

ROUTE_TEST_ON(ON_GPU | ON_STANDIN, triangular_routines_run_in_the_workspace_that_sizing_reports) {
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        /* A cap of one byte leaves room for one item at a time. */
        for (size_t cap = 0; cap < 2; cap++) {
            triangular_problem p = triangular_draw(routine, BATCHLAS_C64, 35, 17, 3);
            triangular_prepare(queue, &p);
            triangular_set(&p, 9, 4, 2, NAN);
            p.wanted[2] = BATCHLAS_INFO_NOT_FINITE;
            triangular_send(&p);
            size_t bytes;
            assert_ok(batchlas_queue_set_workspace_cap(queue, cap));
            assert_ok(batchlas_queue_begin_sizing(queue));
            assert_ok(triangular_call(queue, &p));
            assert_ok(batchlas_queue_end_sizing(queue, &bytes));
            assert_all_untouched(&p);
            operand *room = operand_new(queue, BATCHLAS_F32, (int64_t)(bytes + 3) / 4, 1, 1, PACKED);
            assert_ok(batchlas_queue_set_workspace(queue, room->view.data, bytes));
            triangular_solve(queue, &p);
            assert_canaries(room);
            assert_ok(batchlas_queue_set_workspace(queue, NULL, 0));
        }
    }
}

#if TEST_WITH_CUDA
static void replay_call(batchlas_queue *queue, triangular_problem *p) {
    cudaStream_t stream = batchlas_queue_stream(queue);
    cudaGraph_t graph;
    cudaGraphExec_t executable;
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    const batchlas_status status = triangular_call(queue, p);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    assert_ok(status);
    assert_int_equal(cudaGraphInstantiate(&executable, graph, 0), cudaSuccess);
    triangular_send(p);
    const cudaError_t launched = cudaGraphLaunch(executable, stream), finished = cudaStreamSynchronize(stream);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    assert_int_equal(launched | finished, cudaSuccess);
}

ROUTE_TEST_ON(ON_GPU | ON_STANDIN, triangular_routines_give_the_same_bits_from_a_graph) {
    static const int shapes[][3] = {{9, 2, 5}, {70, 17, 2}, {260, 1, 2}, {260, 1, 1}};
    for (int s = 0; s < by_place(0, COUNT(shapes), 2); s++) {
        for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
            if (s > 1 && routine != POSV)
                continue;
            triangular_problem p =
                triangular_draw(routine, BATCHLAS_F64, shapes[s][0], shapes[s][1], shapes[s][2]);
            triangular_prepare(queue, &p);
            triangular_solve(queue, &p);
            const void *a = operand_snapshot(p.a), *b = operand_snapshot(p.b), *info = operand_snapshot(p.info);
            replay_call(queue, &p);
            assert_that(operand_matches(p.a, a) && operand_matches(p.b, b) && operand_matches(p.info, info),
                        "the graph gave other bits");
            test_release();
        }
    }
}
#endif

static void assert_refused(batchlas_queue *queue, triangular_problem p, batchlas_view a, batchlas_view b,
                           const char *text) {
    p.a_view = a;
    p.b_view = b;
    assert_invalid(triangular_call(queue, &p), text);
}

TEST(triangular_routines_refuse_bad_arguments) {
    const batchlas_slice two = batchlas_range(0, 2);
    for (triangular_routine routine = TRSM; routine <= POSV; routine++) {
        triangular_problem p = {routine, BATCHLAS_F64, 4, routine == POTRF ? 0 : 3, 3, .alpha = 1};
        triangular_prepare(queue, &p);
        const batchlas_view a = p.a_view, b = p.b_view;
        const batchlas_view constant = batchlas_view_broadcast(batchlas_view_item(a, 0), batchlas_batch(3));
        assert_refused(NULL, p, a, b, "the queue is NULL");
        assert_refused(queue, p, batchlas_view_rows(a, two), b, "a is 2 x 4, not square");
        assert_refused(queue, p, batchlas_view_items(a, two), batchlas_view_items(b, two), "info has 3 items");
        if (routine == POTRF || routine == POSV)
            assert_refused(queue, p, constant, b, "a is read-only");
        if (routine != POTRF) {
            assert_refused(queue, p, a, batchlas_view_rows(b, two), "b has 2 rows, but a has 4 rows");
            assert_refused(queue, p, a, batchlas_view_items(b, two), "b has 2 items, but a has 3 items");
            assert_refused(queue, p, a, operand_new(queue, BATCHLAS_F32, 4, 3, 3, PACKED)->view,
                           "b is F32, but a is F64");
            assert_refused(queue, p, a, a, "b and a are the same memory");
            assert_refused(queue, p, a, constant, "b is read-only");
        }
        if (routine == TRSM) {
            const batchlas_scalar one = batchlas_real(1);
            assert_invalid(batchlas_trsm(queue, one, a, b, &(batchlas_trsm_options){.side = BATCHLAS_RIGHT}),
                           "batchlas_trsm: b has 3 columns, but a has 4 rows");
            assert_invalid(batchlas_trsm(queue, one, a, b,
                                         &(batchlas_trsm_options){.diag = (batchlas_diag)BATCHLAS_UPPER}),
                           "diag is 212");
            assert_invalid(batchlas_trsm(queue, batchlas_complex(1, 2), a, b, NULL),
                           "alpha has the imaginary part 2");
        }
        assert_invalid(batchlas_potrf(queue, a, &(batchlas_potrf_options){.uplo = (batchlas_uplo)'U'}),
                       "uplo is 85");
        assert_status(batchlas_posv(queue, a, batchlas_view_item(b, 3), NULL), BATCHLAS_OUT_OF_RANGE,
                      "b carries an error");
        assert_all_untouched(&p);
        triangular_solve(queue, &p);
    }
}
