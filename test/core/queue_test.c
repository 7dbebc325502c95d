/* Making queues, their settings, and how failures reach the caller. */
#include "support/eigenproblem.h"
#include "support/product.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>

static void destroy_queue(void *queue) { batchlas_queue_destroy(queue); }

TEST(queue_says_where_it_runs) {
    const bool on_host = test_place() == ON_HOST;
    assert_int_equal(batchlas_queue_device(queue), on_host ? -1 : 0);
    assert_true((batchlas_queue_stream(queue) == NULL) == on_host);
    assert_string_equal(batchlas_queue_last_route(queue), "");
    assert_int_equal(batchlas_queue_workspace_bytes(queue), 0);
    assert_ok(batchlas_queue_wait(queue));
    assert_ok(batchlas_queue_check(queue));
}

HOST_TEST(queue_by_default_is_on_the_gpu_where_there_is_one) {
    batchlas_queue *gpu, *chosen;
    const bool have_gpu = batchlas_queue_create_cuda(&gpu, 0) == BATCHLAS_OK;
    assert_true(have_gpu == (gpu != NULL));
    batchlas_queue_destroy(gpu);
    assert_ok(batchlas_queue_create_default(&chosen));
    test_defer(destroy_queue, chosen);
    assert_int_equal(batchlas_queue_device(chosen), have_gpu ? 0 : -1);
}

DEVICE_TEST(queue_refuses_a_device_that_does_not_exist) {
    batchlas_queue *other = queue;
    assert_invalid(batchlas_queue_create_cuda(&other, 999), "batchlas_queue_create_cuda: device is 999");
    assert_null(other);
    assert_invalid(batchlas_queue_wrap_stream(&other, -1, NULL), "device is -1");
    product_test(queue, random_product(BATCHLAS_F32, 4, 2));
}

TEST(queue_refuses_bad_settings) {
    assert_invalid(batchlas_queue_create_host(NULL),
                   "batchlas_queue_create_host: the place for the queue is NULL");
    assert_invalid(batchlas_queue_wait(NULL), "batchlas_queue_wait: the queue is NULL");
    assert_invalid(batchlas_queue_check(NULL), "batchlas_queue_check: the queue is NULL");
    assert_invalid(batchlas_queue_set_workspace_cap(NULL, 1), "the queue is NULL");
    assert_invalid(batchlas_queue_set_route(queue, (batchlas_route)BATCHLAS_DEVICE), "route is 252");
    assert_invalid(batchlas_queue_set_shared_memory(queue, BATCHLAS_DEVICE), "BATCHLAS_DEVICE");
    product_test(queue, random_product(BATCHLAS_F32, 4, 2));
}

HOST_TEST(status_codes_have_distinct_names) {
    for (batchlas_status a = BATCHLAS_OK; a <= BATCHLAS_INTERNAL_ERROR; a++)
        for (batchlas_status b = a + 1; b <= BATCHLAS_INTERNAL_ERROR + 1; b++)
            assert_string_not_equal(batchlas_status_name(a), batchlas_status_name(b));
    assert_string_equal(batchlas_status_name(BATCHLAS_OUT_OF_MEMORY), "out of memory");
}

HOST_TEST(version_matches_the_header) {
    char wanted[32];
    snprintf(wanted, sizeof wanted, "%d.%d.%d", BATCHLAS_VERSION_MAJOR, BATCHLAS_VERSION_MINOR,
             BATCHLAS_VERSION_PATCH);
    assert_string_equal(batchlas_version(), wanted);
}

DEVICE_TEST(queue_refuses_plain_host_memory) {
    product p = {.type = BATCHLAS_F32, .m = 2, .n = 2, .k = 2, .batch = 3, .alpha = 1, .with_info = true};
    product_prepare(queue, &p);
    const operand *const operands[] = {p.a, p.b, p.c};
    for (int i = 0; i < 3; i++) {
        product stray = p;
        stray.views[i] = operands[i]->sent;
        assert_invalid(product_call(queue, &stray), "is in plain host memory");
    }
    const int32_t sizes[] = {2, 2, 2};
    const batchlas_span on_host = batchlas_span_of(BATCHLAS_PTR(&sizes[0]), 3);
    product stray = p;
    stray.views[0] = batchlas_view_with_active(p.views[0], on_host, on_host);
    assert_invalid(product_call(queue, &stray), "the active extents of a");
    int32_t info[3] = {0};
    float values[6] = {0};
    const batchlas_syev_options options = {
        .info = batchlas_vector_view_packed(BATCHLAS_PTR(&info[0]), 1, batchlas_batch(3))};
    operand *w = operand_new(queue, BATCHLAS_F32, 1, 2, 3, PACKED);
    assert_invalid(batchlas_syev(queue, p.a->view, operand_vector(w), &options), "batchlas_syev: info (");
    assert_invalid(batchlas_syev(queue, p.a->view,
                                 batchlas_vector_view_packed(BATCHLAS_PTR(&values[0]), 2, batchlas_batch(3)),
                                 NULL),
                   "batchlas_syev: w (");
    assert_untouched(p.c);
    assert_ok(product_call(queue, &p));
    product_check(&p);
}

static eigenproblem with_a_bad_item(batchlas_queue *queue, int64_t item) {
    eigenproblem e = {.type = BATCHLAS_F64, .n = 3, .batch = 9};
    eigenproblem_prepare(queue, &e);
    eigenproblem_set(&e, 1, 0, item, INFINITY);
    operand_send(e.a);
    return e;
}

TEST(queue_check_reports_failed_items_once) {
    const eigenproblem e = with_a_bad_item(queue, 6);
    for (int round = 0; round < 2; round++) {
        operand_send(e.a);
        assert_ok(eigenproblem_call(queue, &e));
        eigenproblem_check(&e);
        assert_status(batchlas_queue_check(queue), BATCHLAS_NUMERICAL_FAILURE,
                      "batchlas_queue_check: 1 item failed; the first, item 6 of batchlas_syev");
        assert_ok(batchlas_queue_check(queue));
        assert_ok(batchlas_queue_wait(queue));
    }
}

TEST(queue_names_the_earliest_call_that_failed_and_counts_all) {
    const eigenproblem earlier = with_a_bad_item(queue, 8);
    product later = {
        .type = BATCHLAS_F32, .m = 2, .n = 2, .k = 2, .batch = 4, .mixed = true, .disagree_every = 2};
    product_prepare(queue, &later);
    assert_ok(eigenproblem_call(queue, &earlier));
    assert_ok(product_call(queue, &later));
    assert_status(batchlas_queue_wait(queue), BATCHLAS_NUMERICAL_FAILURE,
                  "3 items failed; the first, item 8 of batchlas_syev, is not finite");
}

TEST(queues_keep_their_failures_apart_and_memory_outlives_them) {
    const eigenproblem e = with_a_bad_item(queue, 0);
    batchlas_queue *other;
    assert_ok(test_queue_create(&other));
    batchlas_matrix owner = batchlas_matrix_create(other, BATCHLAS_F64, 3, 3, batchlas_batch(9),
                                                   &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE});
    assert_ok(eigenproblem_call(other, &e));
    assert_ok(batchlas_queue_wait(queue));
    assert_status(batchlas_queue_wait(other), BATCHLAS_NUMERICAL_FAILURE, "item 0");
    assert_ok(batchlas_copy(other, e.a->view, owner.view));
    batchlas_queue_destroy(other);
    operand_send(e.a);
    assert_ok(batchlas_copy(queue, owner.view, e.a->view));
    eigenproblem_check(&e);
    batchlas_matrix_free(&owner);
}

static void *fail_elsewhere(void *passed) {
    const bool started_empty = !*batchlas_last_error();
    batchlas_queue_check(NULL);
    *(bool *)passed = started_empty && strstr(batchlas_last_error(), "batchlas_queue_check");
    return NULL;
}

HOST_TEST(messages_belong_to_their_thread_and_survive_success) {
    assert_invalid(batchlas_queue_wait(NULL), "batchlas_queue_wait");
    bool passed = false;
    pthread_t thread;
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, &passed), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_true(passed);
    assert_status(batchlas_queue_check(queue), BATCHLAS_OK, "batchlas_queue_wait: the queue is NULL");
}

typedef struct worker {
    pthread_t thread;
    product product;
    eigenproblem eigenproblem;
    batchlas_status status;
} worker;

/* The calls leave their inputs alone, so they can be repeated. Assertions stay on the main thread. */
static void *work(void *argument) {
    worker *w = argument;
    batchlas_queue *queue;
    w->status = test_queue_create(&queue);
    for (int round = 0; round < 60 && !w->status; round++) {
        w->status =
            batchlas_queue_set_route(queue, round % 2 ? BATCHLAS_ROUTE_OWN : BATCHLAS_ROUTE_VENDOR_POINTERS);
        if (!w->status)
            w->status = product_call(queue, &w->product);
        if (!w->status)
            w->status = eigenproblem_call(queue, &w->eigenproblem);
        if (!w->status)
            w->status = batchlas_queue_wait(queue);
    }
    batchlas_queue_destroy(queue);
    return NULL;
}

TEST_ON(ON_HOST | ON_GPU, queues_work_on_two_threads_at_once) {
    worker workers[2];
    for (int i = 0; i < COUNT(workers); i++) {
        worker *w = &workers[i];
        const int64_t n = 12 + 3 * i, batch = by_place(8, 300, 0);
        w->product = (product){.type = BATCHLAS_F64, .m = n, .n = n, .k = n, .batch = batch, .alpha = 1};
        w->eigenproblem = (eigenproblem){.type = BATCHLAS_F64, .n = n, .batch = batch, .values_only = true};
        product_prepare(queue, &w->product);
        eigenproblem_prepare(queue, &w->eigenproblem);
    }
    for (int i = 0; i < COUNT(workers); i++)
        assert_int_equal(pthread_create(&workers[i].thread, NULL, work, &workers[i]), 0);
    for (int i = 0; i < COUNT(workers); i++)
        assert_int_equal(pthread_join(workers[i].thread, NULL), 0);
    for (int i = 0; i < COUNT(workers); i++) {
        assert_ok(workers[i].status);
        product_check(&workers[i].product);
        eigenproblem_check(&workers[i].eigenproblem);
    }
}
