/* What must not spoil a graph capture that is in progress. */
#include "support/operand.h"

#if TEST_WITH_CUDA
#include "cuda/vendor/context.h"
#include "support/graph.h"

#include <pthread.h>

static void assert_replay_fills(batchlas_queue *queue, cudaGraphExec_t graph, operand *filled) {
    replay(queue, graph);
    operand_fetch(filled);
    assert_true(operand_get(filled, 0, 0, 0) == 3);
}

DEVICE_TEST(capture_survives_the_freeing_of_owners) {
    operand *filled = operand_new(queue, BATCHLAS_F32, 1, 1, 1, PACKED);
    for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_PINNED; memory++) {
        batchlas_matrix owner = batchlas_matrix_create(queue, BATCHLAS_F32, 4, 4, batchlas_batch(2),
                                                       &(batchlas_matrix_options){.memory = memory});
        assert_ok(owner.view.error.status);
        begin_capture(queue);
        batchlas_matrix_free(&owner);
        const batchlas_status status = batchlas_fill(queue, filled->view, batchlas_real(3));
        assert_replay_fills(queue, end_capture(queue), filled);
        assert_ok(status);
    }
}

/* Each round needs more workspace than the last. Returns NULL if all went well. */
static void *grow_a_workspace(void *unused) {
    batchlas_queue *queue = NULL;
    batchlas_status status = test_queue_create(&queue);
    for (int64_t batch = 1; batch <= 4 && !status; batch *= 2) {
        batchlas_matrix a = batchlas_matrix_create(queue, BATCHLAS_F32, 3, 3, batchlas_batch(batch), NULL);
        status = batchlas_fill_identity(queue, a.view);
        status = status ? status : batchlas_hermitian_exp(queue, a.view, a.view, NULL);
        status = status ? status : batchlas_queue_wait(queue);
        batchlas_matrix_free(&a);
    }
    batchlas_queue_destroy(queue);
    return status ? "failed" : NULL;
}

DEVICE_TEST(capture_in_global_mode_survives_another_threads_allocations) {
    operand *filled = operand_new(queue, BATCHLAS_F32, 1, 1, 1, PACKED);
    pthread_t thread;
    void *failure = "not run";
    begin_capture(queue);
    if (!pthread_create(&thread, NULL, grow_a_workspace, NULL))
        pthread_join(thread, &failure);
    const batchlas_status status = batchlas_fill(queue, filled->view, batchlas_real(3));
    assert_replay_fills(queue, end_capture(queue), filled);
    assert_ok(status);
    assert_null(failure);
}

/* With one GPU no call has to switch, so this takes the switch's steps itself. */
GPU_TEST(context_can_be_pushed_and_popped) {
    operand *filled = operand_new(queue, BATCHLAS_F32, 1, 1, 1, PACKED);
    assert_ok(batchlas_push_context(0));
    const batchlas_status status = batchlas_fill(queue, filled->view, batchlas_real(3));
    batchlas_pop_context();
    assert_ok(status);
    operand_fetch(filled);
    assert_true(operand_get(filled, 0, 0, 0) == 3);
}
#endif
