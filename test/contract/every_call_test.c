/* What a host program may do to any routine: run it on many threads, starve it of memory, capture it, and
 * destroy its queue early. */
#include "support/calls.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

static batchlas_queue *another_queue(void) {
    batchlas_queue *queue = NULL;
    assert_ok(test_queue_create(&queue));
    test_defer(destroy_queue, queue);
    return queue;
}

enum { THREADS = 8, MOST_CALLS = 256 };

typedef struct worker {
    pthread_t thread;
    workload *workload;
    const call *calls[MOST_CALLS];
    uint64_t digests[MOST_CALLS];
    int count, first;
    char complaint[400];
} worker;

static void *work(void *argument) {
    worker *w = argument;
    batchlas_queue *queue = NULL;
    test_queue_create(&queue);
    for (int i = 0; i < w->count && !*w->complaint; i++) {
        const int k = (w->first + i) % w->count;
        if (call_digest(queue, w->calls[k], w->workload) != w->digests[k])
            snprintf(w->complaint, sizeof w->complaint, "%s differs; the latest message is \"%s\"",
                     w->calls[k]->name, batchlas_last_error());
    }
    batchlas_queue_destroy(queue);
    return NULL;
}

/* Pairs of threads start at the same call, so that both like and unlike calls meet. */
TEST(every_call_gives_the_same_bits_on_eight_threads) {
    worker *workers = test_memory(THREADS, sizeof *workers);
    for (int i = 0; i < THREADS; i++) {
        worker *w = &workers[i];
        w->workload = workload_new(queue, by_place(7 + i, 9 + 3 * i, 7), by_place(3, 6, 2));
        FOR_EACH_CALL(c) {
            assert_true(w->count < MOST_CALLS);
            w->calls[w->count] = c;
            w->digests[w->count++] = call_reference(queue, c, w->workload);
        }
        w->first = i / 2 * 2 * w->count / THREADS;
    }
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    test_case("on threads");
    for (int i = 0; i < THREADS; i++)
        assert_that(!*workers[i].complaint, "thread %d: %s", i, workers[i].complaint);
}

/* A smaller chunk of the batch may take another route, so the bits may differ. */
TEST(every_call_works_under_a_cap_of_one_byte) {
    workload *o = workload_new(queue, by_place(9, 20, 9), 5);
    batchlas_queue *capped = another_queue();
    assert_ok(batchlas_queue_set_workspace_cap(capped, 1));
    FOR_EACH_CALL(c) {
        call_reference(queue, c, o);
        const double *wanted = workload_snapshot(o);
        call_reference(capped, c, o);
        assert_that(workload_resembles(o, wanted), "the result changed");
    }
    assert_true(batchlas_queue_workspace_bytes(capped) <= batchlas_queue_workspace_bytes(queue));
}

TEST(every_kind_of_owner_is_freed_after_its_queue) {
    workload *o = workload_new(queue, 7, 3);
    batchlas_queue *maker = NULL;
    assert_ok(test_queue_create(&maker));
    batchlas_matrix matrix = batchlas_matrix_copy_of(maker, with_sizes(o, o->a), NULL);
    batchlas_vector vector = batchlas_vector_copy_of(maker, o->w, NULL);
    batchlas_csr csr = batchlas_csr_clone(maker, &o->sparse);
    batchlas_array array = batchlas_array_create(maker, BATCHLAS_F64, 7);
    void **pointers = NULL;
    const batchlas_status status = batchlas_matrix_pointers(maker, &matrix, matrix.view, &pointers);
    batchlas_queue_destroy(maker);
    assert_ok(status);

    assert_ok(batchlas_copy(queue, matrix.view, o->c));
    assert_ok(batchlas_copy(queue, batchlas_as_row(vector.view), batchlas_as_row(o->w)));
    assert_true(workload_digest(queue, o) && workload_untouched(o));
    assert_ok(batchlas_csr_validate(queue, csr.view));
    assert_ok(batchlas_array_resize(queue, &array, 100, batchlas_real(1)));
    batchlas_matrix_free(&matrix);
    batchlas_vector_free(&vector);
    batchlas_csr_free(&csr);
    batchlas_array_free(&array);
    assert_ok(batchlas_queue_wait(queue));
}

#if TEST_WITH_CUDA
#include "support/graph.h"

static void replay_on_new_data(batchlas_queue *queue, const call *c, workload *o) {
    call_reference(queue, c, o);
    workload_vary(o);
    assert_ok(workload_reset(queue, o));
    begin_capture(queue);
    const batchlas_status status = c->run(queue, o);
    cudaGraphExec_t graph = end_capture(queue);
    assert_ok(status);
    assert_that(workload_digest(queue, o) && workload_untouched(o), "it ran during capture");
    for (int round = 0; round < 2; round++) {
        workload_vary(o);
        const uint64_t wanted = call_reference(queue, c, o);
        assert_ok(workload_reset(queue, o));
        replay(queue, graph);
        assert_ok(batchlas_queue_check(queue));
        assert_that(workload_digest(queue, o) == wanted, "the replay differs from a direct call");
    }
}

DEVICE_TEST(every_call_that_does_not_wait_replays_from_a_graph) {
    static const int64_t orders[] = {9, 44, 100};
    for (int i = 0; i < by_place(0, COUNT(orders), 1); i++) {
        workload *o = workload_new(queue, orders[i], 3);
        FOR_EACH_ENQUEUING_CALL(c) {
            const bool declines = i && c->route != BATCHLAS_ROUTE_AUTO && !call_prepare(queue, c, o) &&
                                  c->run(queue, o) == BATCHLAS_UNSUPPORTED;
            if (!declines && !c->refuses_capture)
                replay_on_new_data(queue, c, o);
        }
        test_release();
    }
}

DEVICE_TEST(every_other_call_is_refused_during_capture) {
    workload *o = workload_new(queue, 7, 3);
    FOR_EACH_CALL(c) {
        if (!c->refuses_capture)
            continue;
        call_reference(queue, c, o);
        assert_ok(workload_reset(queue, o));
        begin_capture(queue);
        const batchlas_status status = c->run(queue, o);
        replay(queue, end_capture(queue));
        assert_status(status, BATCHLAS_UNSUPPORTED, "");
        assert_true(workload_digest(queue, o) && workload_untouched(o));
    }
}

#ifndef BATCHLAS_STANDIN
typedef struct gate {
    atomic_bool open, gave_up;
} gate;

/* Holds up its stream until a little after the gate opens, or for about a second. */
static void wait_at(void *argument) {
    gate *g = argument;
    for (int tries = 0; !g->open && !g->gave_up; tries++) {
        g->gave_up = tries == 2000;
        usleep(500);
    }
    usleep(2000);
}

/* The stream is the caller's, so it can be blocked, and asked afterwards whether its work is done. */
GPU_TEST(every_call_returns_on_a_blocked_stream_and_outlasts_its_queue) {
    workload *o = workload_new(queue, 20, 4);
    cudaStream_t stream = batchlas_queue_stream(queue);
    FOR_EACH_ENQUEUING_CALL(c) {
        if (c->refuses_capture)
            continue;
        batchlas_queue *doomed = NULL;
        assert_ok(batchlas_queue_wrap_stream(&doomed, 0, stream));
        const uint64_t wanted = call_reference(doomed, c, o);
        assert_ok(workload_reset(queue, o));
        gate g = {false, false};
        assert_cuda(cudaLaunchHostFunc(stream, wait_at, &g));
        const batchlas_status status = c->run(doomed, o);
        g.open = true;
        batchlas_queue_destroy(doomed);
        const cudaError_t state = cudaStreamQuery(stream);
        assert_cuda(cudaStreamSynchronize(stream));
        assert_ok(status);
        assert_that(!g.gave_up, "it waited for the stream");
        assert_that(state == cudaSuccess, "the queue went before its work was done");
        assert_that(workload_digest(queue, o) == wanted, "the result changed");
    }
}
#else
#include "standin/machine.h"

/* The stand-in runs work at once, so only the order of the calls can be seen. */
STANDIN_TEST(every_queue_waits_when_it_is_destroyed) {
    workload *o = workload_new(queue, 9, 3);
    const int64_t objects = standin_live_objects();
    batchlas_queue *doomed = NULL;
    assert_ok(test_queue_create(&doomed));
    assert_ok(batchlas_syev(doomed, o->c, o->w, NULL));
    standin_forget_calls();
    batchlas_queue_destroy(doomed);
    assert_int_equal(standin_calls("cudaStreamSynchronize"), 1);
    assert_int_equal(standin_live_objects(), objects);
}
#endif

/* Device memory that is taken to keep it from the library. */
typedef struct ballast {
    void *blocks[4096];
    int count;
} ballast;

static void drop(void *resource) {
    for (ballast *b = resource; b->count;)
        cudaFree(b->blocks[--b->count]);
}

/* Takes all but `spared` bytes. */
static ballast *fill_card(size_t spared) {
    ballast *b = test_memory(1, sizeof *b);
    test_defer(drop, b);
    void *reserve = NULL;
    size_t bytes = 0, total = 0;
    assert_cuda(cudaMalloc(&reserve, spared));
    assert_cuda(cudaMemGetInfo(&bytes, &total));
    for (bytes -= bytes / 64; bytes >= 64 && b->count < COUNT(b->blocks);) {
        if (cudaMalloc(&b->blocks[b->count], bytes))
            bytes /= 2;
        else
            b->count++;
    }
    (void)cudaGetLastError();
    assert_cuda(cudaFree(reserve));
    return b;
}

static void shrink_a_simulated_card(void) {
#ifdef BATCHLAS_STANDIN
    restore_machine_later();
    standin_hardware.memory_bytes = 16 << 20;
#endif
}

/* A vendor library that cannot start does not always say that memory is the cause. */
DEVICE_TEST(alone_every_call_survives_a_full_card) {
    shrink_a_simulated_card();
    workload *o = workload_new(queue, 12, 4);
    uint64_t wanted[MOST_CALLS] = {0};
    int count = 0, refusals = 0;
    FOR_EACH_CALL(c)
        wanted[count++] = call_reference(queue, c, o);
    batchlas_queue *starved = another_queue();
    ballast *b = fill_card(0);
    FOR_EACH_CALL(c) {
        test_case("%s, on a full card", c->name);
        assert_ok(call_prepare(starved, c, o));
        const batchlas_status status = c->run(starved, o);
        assert_that(!status || status == BATCHLAS_OUT_OF_MEMORY, "%s", batchlas_last_error());
        refusals += status != BATCHLAS_OK;
        assert_ok(batchlas_queue_wait(starved));
    }
    assert_true(refusals > 0);
    drop(b);
    count = 0;
    FOR_EACH_CALL(c)
        assert_that(call_reference(starved, c, o) == wanted[count++], "the result changed");
}

DEVICE_TEST(alone_syev_settles_for_the_memory_that_is_left) {
    shrink_a_simulated_card();
    workload *o = workload_new(queue, 98, by_place(0, 500, 12));
    batchlas_queue *starved = another_queue();
    assert_ok(batchlas_queue_set_route(queue, BATCHLAS_ROUTE_OWN));
    assert_ok(batchlas_queue_set_route(starved, BATCHLAS_ROUTE_OWN));
    assert_ok(batchlas_syev(queue, o->c, o->w, NULL));
    const uint64_t wanted = workload_digest(queue, o);
    const size_t need = batchlas_queue_workspace_bytes(queue);
    assert_ok(workload_reset(queue, o));
    fill_card(need / 3);
    assert_ok(batchlas_syev(starved, o->c, o->w, NULL));
    assert_ok(batchlas_queue_wait(starved));
    assert_in_range(batchlas_queue_workspace_bytes(starved), 1, need / 2);
    assert_true(wanted && workload_digest(starved, o) == wanted);
}
#endif
