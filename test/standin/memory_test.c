/* Which of CUDA's calls stand behind owners and hints. */
#include "standin/machine.h"

#include "core/workspace.h"

#include <string.h>

static batchlas_vector bytes_of(batchlas_queue *queue, int64_t bytes, batchlas_memory memory) {
    const batchlas_vector_options options = {.memory = memory};
    return batchlas_vector_create(queue, BATCHLAS_F32, bytes / 4, batchlas_batch(1), &options);
}

static enum cudaMemoryType kind_behind(batchlas_queue *queue, batchlas_memory memory) {
    batchlas_vector v = bytes_of(queue, 64, memory);
    assert_ok(v.view.error.status);
    struct cudaPointerAttributes found;
    assert_int_equal(cudaPointerGetAttributes(&found, v.view.data), cudaSuccess);
    batchlas_vector_free(&v);
    return found.type;
}

STANDIN_TEST(memory_of_each_kind_comes_from_its_allocator) {
    assert_ok(batchlas_queue_set_shared_memory(queue, BATCHLAS_SHARED));
    assert_int_equal(kind_behind(queue, 0), cudaMemoryTypeManaged);
    assert_int_equal(kind_behind(queue, BATCHLAS_DEVICE), cudaMemoryTypeDevice);
    assert_int_equal(kind_behind(queue, BATCHLAS_PINNED), cudaMemoryTypeHost);
    assert_ok(batchlas_queue_set_shared_memory(queue, BATCHLAS_PINNED));
    standin_forget_calls();
    assert_int_equal(kind_behind(queue, 0), cudaMemoryTypeHost);
    assert_int_equal(kind_behind(queue, BATCHLAS_DEVICE), cudaMemoryTypeDevice);
    assert_int_equal(standin_calls("cudaMallocManaged"), 0);
}

STANDIN_TEST(memory_managed_is_never_oversubscribed) {
    restore_machine_later();
    standin_hardware.memory_bytes = 1 << 20;
    assert_ok(batchlas_queue_set_shared_memory(queue, BATCHLAS_SHARED));
    batchlas_vector most = bytes_of(queue, 600 << 10, BATCHLAS_SHARED);
    assert_ok(most.view.error.status);
    standin_forget_calls();
    assert_status(bytes_of(queue, 600 << 10, BATCHLAS_SHARED).view.error.status, BATCHLAS_OUT_OF_MEMORY,
                  "614400 bytes of shared storage exceed");
    assert_int_equal(standin_calls("cudaMallocManaged"), 0);
    assert_status(bytes_of(queue, 2 << 20, BATCHLAS_DEVICE).view.error.status, BATCHLAS_OUT_OF_MEMORY,
                  "2097152 bytes of device memory");
    assert_int_equal(cudaGetLastError(), cudaSuccess);
    batchlas_vector_free(&most);
}

STANDIN_TEST(memory_outlives_its_queue_and_is_freed_from_any_device) {
    restore_machine_later();
    const int64_t before = standin_live_objects();
    for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_PINNED; memory++) {
        batchlas_queue *other = NULL;
        assert_ok(batchlas_queue_create_cuda(&other, 1));
        batchlas_vector v = bytes_of(other, 64, memory);
        batchlas_queue_destroy(other);
        assert_int_equal(standin_live_objects(), before + 1);
        batchlas_vector_free(&v);
        assert_int_equal(standin_live_objects(), before);
        assert_int_equal(current_device(), 0);
    }
}

STANDIN_TEST(memory_of_another_device_is_refused_unless_shared) {
    batchlas_queue *other = NULL;
    assert_ok(batchlas_queue_create_cuda(&other, 1));
    for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_PINNED; memory++) {
        batchlas_vector v = bytes_of(other, 64, memory);
        const batchlas_status status = batchlas_fill(queue, batchlas_as_row(v.view), batchlas_real(1));
        batchlas_vector_free(&v);
        if (memory == BATCHLAS_DEVICE)
            assert_invalid(status, "device 0 cannot reach");
        else
            assert_ok(status);
    }
    batchlas_queue_destroy(other);
}

static void assert_hints(const void *data, bool read_mostly, int preferred, int accessing) {
    const standin_hints hints = standin_hints_at(data);
    assert_int_equal(hints.read_mostly, read_mostly);
    assert_int_equal(hints.preferred_device, preferred);
    assert_int_equal(hints.accessing_device, accessing);
}

STANDIN_TEST(memory_hints_name_the_queues_device) {
    batchlas_queue *other = NULL;
    assert_ok(batchlas_queue_create_cuda(&other, 1));
    assert_ok(batchlas_queue_set_shared_memory(other, BATCHLAS_SHARED));
    batchlas_vector v = bytes_of(other, 400, BATCHLAS_SHARED);
    const batchlas_span span = batchlas_vector_view_span(v.view);
    assert_ok(batchlas_advise(other, span, BATCHLAS_ADVISE_READ_MOSTLY));
    assert_hints(span.data, true, -1, -1);
    assert_ok(batchlas_advise(other, span, BATCHLAS_ADVISE_PREFER_DEVICE));
    assert_hints(span.data, true, 1, -1);
    assert_ok(batchlas_advise(other, span, BATCHLAS_ADVISE_ACCESSED_BY_DEVICE));
    assert_hints(span.data, true, 1, 1);
    assert_ok(batchlas_advise(other, span, BATCHLAS_ADVISE_NOTHING));
    assert_hints(span.data, false, -1, -1);
    assert_ok(batchlas_prefetch(other, batchlas_span_slice(span, batchlas_range(10, 30))));
    assert_int_equal(standin_hints_at(span.data).prefetched_to, 1);
    assert_int_equal(standin_hints_at(span.data).bytes, 80);
    batchlas_vector_free(&v);
    batchlas_queue_destroy(other);
}

static void assert_hints_are_dropped(batchlas_queue *queue, batchlas_span span) {
    standin_forget_calls();
    assert_ok(batchlas_prefetch(queue, span));
    assert_ok(batchlas_advise(queue, span, BATCHLAS_ADVISE_PREFER_DEVICE));
    assert_int_equal(standin_calls("cudaMemAdvise") + standin_calls("cudaMemPrefetchAsync"), 0);
}

STANDIN_TEST(memory_hints_are_dropped_where_cuda_would_refuse_them) {
    restore_machine_later();
    float plain[4] = {0};
    assert_hints_are_dropped(queue, batchlas_span_of(BATCHLAS_PTR(plain), 4));
    for (batchlas_memory memory = BATCHLAS_DEVICE; memory <= BATCHLAS_PINNED; memory++) {
        batchlas_vector v = bytes_of(queue, 64, memory);
        assert_hints_are_dropped(queue, batchlas_vector_view_span(v.view));
        batchlas_vector_free(&v);
    }

    assert_ok(batchlas_queue_set_shared_memory(queue, BATCHLAS_SHARED));
    batchlas_vector managed = bytes_of(queue, 64, BATCHLAS_SHARED);
    cudaGraph_t graph = NULL;
    assert_int_equal(cudaStreamBeginCapture(batchlas_queue_stream(queue), cudaStreamCaptureModeGlobal), 0);
    assert_hints_are_dropped(queue, batchlas_vector_view_span(managed.view));
    assert_int_equal(cudaStreamEndCapture(batchlas_queue_stream(queue), &graph), cudaSuccess);
    cudaGraphDestroy(graph);

    standin_hardware.concurrent_managed = false;
    batchlas_queue *plainer = NULL;
    assert_ok(batchlas_queue_create_cuda(&plainer, 0));
    assert_hints_are_dropped(plainer, batchlas_vector_view_span(managed.view));
    batchlas_queue_destroy(plainer);
    batchlas_vector_free(&managed);
}

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

/* A queue on the hardware as the test has changed it. */
static batchlas_queue *queue_on_this_machine(void) {
    batchlas_queue *made = NULL;
    assert_ok(batchlas_queue_create_cuda(&made, 0));
    test_defer(destroy_queue, made);
    return made;
}

STANDIN_TEST(memory_shared_is_pinned_where_managed_memory_is_not_concurrent) {
    restore_machine_later();
    standin_hardware.concurrent_managed = false;
    assert_int_equal(kind_behind(queue_on_this_machine(), BATCHLAS_SHARED), cudaMemoryTypeHost);
}

STANDIN_TEST(memory_from_malloc_serves_a_card_that_reaches_it) {
    restore_machine_later();
    standin_hardware.reaches_pageable = true;
    batchlas_queue *reaching = queue_on_this_machine();
    float plain[4] = {0};
    assert_ok(
        batchlas_fill_identity(reaching, batchlas_view_packed(BATCHLAS_PTR(plain), 2, 2, batchlas_batch(1))));
    assert_ok(batchlas_queue_wait(reaching));
    assert_true(plain[0] == 1 && plain[1] == 0 && plain[3] == 1);
}

STANDIN_TEST(memory_of_an_integrated_card_is_limited_only_by_its_total) {
    restore_machine_later();
    standin_hardware.integrated = true;
    standin_hardware.memory_bytes = 1 << 20;
    batchlas_queue *integrated = queue_on_this_machine();
    for (batchlas_memory memory = BATCHLAS_SHARED; memory <= BATCHLAS_PINNED; memory += 2) {
        assert_ok(batchlas_queue_set_shared_memory(integrated, memory));
        batchlas_vector most = bytes_of(integrated, 600 << 10, BATCHLAS_SHARED);
        assert_ok(most.view.error.status);
        batchlas_vector_free(&most);
        assert_status(bytes_of(integrated, 2 << 20, BATCHLAS_SHARED).view.error.status, BATCHLAS_OUT_OF_MEMORY,
                      "exceed");
    }
}

STANDIN_TEST(memory_that_was_refused_is_not_asked_for_again_until_some_is_freed) {
    restore_machine_later();
    standin_hardware.memory_bytes = 1 << 20;
    const batchlas_need need = {.batch = 4096, .per_item = 1024};
    assert_invalid(batchlas_queue_set_route(queue, 1), "route");
    const int64_t capacity = batchlas_acquire(queue, need).capacity;
    assert_true(capacity > 0 && capacity < need.batch);
    assert_non_null(strstr(batchlas_last_error(), "route"));
    standin_forget_calls();
    assert_int_equal(batchlas_acquire(queue, need).capacity, capacity);
    assert_int_equal(standin_calls("cudaMalloc") + standin_calls("cudaFree"), 0);
    standin_hardware.memory_bytes = 8 << 20;
    assert_int_equal(batchlas_acquire(queue, need).capacity, need.batch);
}
