/* How a queue finds, uses and leaves its device. */
#include "standin/machine.h"

#include "device/gpu.h"
#include "support/operand.h"

STANDIN_TEST(device_streams_are_non_blocking_or_the_callers) {
    unsigned flags = 0;
    assert_int_equal(cudaStreamGetFlags(batchlas_queue_stream(queue), &flags), cudaSuccess);
    assert_int_equal(flags, cudaStreamNonBlocking);

    cudaStream_t stream = NULL;
    assert_int_equal(cudaStreamCreate(&stream), cudaSuccess);
    const int64_t before = standin_live_objects();
    batchlas_queue *wrapper = NULL;
    assert_ok(batchlas_queue_wrap_stream(&wrapper, 0, stream));
    batchlas_queue_destroy(wrapper);
    assert_int_equal(standin_live_objects(), before);
    assert_int_equal(cudaStreamDestroy(stream), cudaSuccess);
}

STANDIN_TEST(device_of_the_default_queue_is_the_current_one_or_the_host) {
    restore_machine_later();
    batchlas_queue *made = NULL;
    cudaSetDevice(1);
    assert_ok(batchlas_queue_create_default(&made));
    assert_int_equal(batchlas_queue_device(made), 1);
    batchlas_queue_destroy(made);

    standin_hardware.devices = 0;
    assert_ok(batchlas_queue_create_default(&made));
    assert_int_equal(batchlas_queue_device(made), -1);
    batchlas_queue_destroy(made);
    assert_status(batchlas_queue_create_cuda(&made, 0), BATCHLAS_BACKEND_FAILURE, "no such device");
    assert_int_equal(cudaGetLastError(), cudaSuccess);
}

STANDIN_TEST(device_that_is_absent_or_old_is_refused) {
    restore_machine_later();
    batchlas_queue *made = queue;
    assert_invalid(batchlas_queue_create_cuda(&made, 2), "device is 2, but the devices are 0 to 1");
    assert_null(made);
    standin_hardware.major = 7;
    assert_status(batchlas_queue_create_cuda(&made, 0), BATCHLAS_UNSUPPORTED, "sm_70, but sm_80");
}

STANDIN_TEST(device_queue_is_not_made_during_capture) {
    cudaStream_t stream = batchlas_queue_stream(queue);
    batchlas_queue *made = NULL;
    cudaGraph_t graph = NULL;
    assert_int_equal(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal), cudaSuccess);
    const batchlas_status status = batchlas_queue_wrap_stream(&made, 0, stream);
    assert_int_equal(cudaStreamEndCapture(stream, &graph), cudaSuccess);
    cudaGraphDestroy(graph);
    assert_status(status, BATCHLAS_UNSUPPORTED, "graph capture");
}

STANDIN_TEST(device_queue_leaks_nothing_when_any_step_of_its_making_fails) {
    restore_machine_later();
    const int64_t before = standin_live_objects();
    int64_t nth = 1;
    for (;; nth++) {
        batchlas_queue *made = NULL;
        standin_fail_call(nth);
        const batchlas_status status = batchlas_queue_create_cuda(&made, 0);
        const char *failed = standin_failed_call();
        standin_forget_calls();
        assert_that(!status == !failed && !made == !!failed, "call %" PRId64 " gave status %d", nth, status);
        batchlas_queue_destroy(made);
        assert_int_equal(standin_live_objects(), before);
        assert_int_equal(cudaGetLastError(), cudaSuccess);
        if (!failed)
            break;
    }
    assert_true(nth > 5);
}

/* Fails one item of five: its 3 entries exceed the capacity. */
static void fail_item(batchlas_queue *queue, int64_t item) {
    operand *dense = operand_new(queue, BATCHLAS_F32, 3, 1, 5, PACKED);
    assert_ok(batchlas_fill(queue, dense->view, batchlas_real(0)));
    assert_ok(batchlas_fill(queue, batchlas_view_item(dense->view, item), batchlas_real(1)));
    batchlas_csr sparse =
        batchlas_csr_create(queue, BATCHLAS_F32, 3, 1, batchlas_nnz(2), batchlas_batch(5), NULL);
    assert_ok(batchlas_sparsify(queue, dense->view, sparse.view, NULL));
    batchlas_csr_free(&sparse);
}

STANDIN_TEST(device_check_costs_nothing_until_an_item_fails) {
    standin_forget_calls();
    assert_ok(batchlas_queue_check(queue));
    assert_int_equal(standin_calls("cudaStreamSynchronize") + standin_calls("cudaLaunchKernel"), 0);
}

STANDIN_TEST(device_failures_survive_a_failed_check) {
    restore_machine_later();
    for (int64_t nth = 1;; nth++) {
        fail_item(queue, 3);
        standin_fail_call(nth);
        batchlas_status status = batchlas_queue_check(queue);
        const char *failed = standin_failed_call();
        standin_forget_calls();
        if (status == BATCHLAS_BACKEND_FAILURE)
            status = batchlas_queue_check(queue);
        assert_status(status, BATCHLAS_NUMERICAL_FAILURE,
                      "1 item failed; the first, item 3 of batchlas_sparsify");
        assert_ok(batchlas_queue_check(queue));
        if (!failed)
            break;
    }
}

STANDIN_TEST(device_failures_keep_their_order_after_millions_of_calls) {
    batchlas_gpu_of(queue)->serial = BATCHLAS_LAST_SERIAL;
    assert_ok(batchlas_queue_wait(queue));
    fail_item(queue, 4);
    fail_item(queue, 1);
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE, "2 items failed; the first, item 4 ");
}

STANDIN_TEST(device_0_gets_no_context_from_a_queue_on_another) {
    standin_forget_calls();
    batchlas_queue *other = NULL;
    assert_ok(batchlas_queue_create_cuda(&other, 1));
    batchlas_matrix a = batchlas_matrix_create(other, BATCHLAS_F32, 3, 3, batchlas_batch(2), NULL);
    assert_ok(batchlas_fill_identity(other, a.view));
    assert_ok(batchlas_potrf(other, a.view, NULL));
    assert_ok(batchlas_queue_wait(other));
    batchlas_queue_destroy(other);
    batchlas_matrix_free(&a);
    assert_true(standin_started_context(1) && !standin_started_context(0));
    assert_int_equal(current_device(), 0);
}

STANDIN_TEST(device_that_is_old_leaves_the_default_queue_on_the_host) {
    restore_machine_later();
    standin_hardware.major = 7;
    batchlas_queue *made = NULL;
    assert_ok(batchlas_queue_create_default(&made));
    assert_int_equal(batchlas_queue_device(made), -1);
    batchlas_queue_destroy(made);
}
