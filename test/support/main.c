/* Runs the registered tests whose PLACE/NAME matches one of the patterns on the command line, or all of them.
 */
#include "support/test.h"

#if TEST_WITH_CUDA
#include "device/gpu.h"
#endif

#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#ifdef BATCHLAS_STANDIN
enum { DEVICE_PLACE = ON_STANDIN };
static const char device_name[] = "standin";
#else
enum { DEVICE_PLACE = ON_GPU };
static const char device_name[] = "gpu";
#endif

enum { MOST_RUNS = 4096, ALL_SKIPPED = 77 };

typedef struct run {
    char name[128];
    void (*body)(batchlas_queue *);
    int place;
} run;

static run runs[MOST_RUNS];
static int run_count, runs_without_gpu;
static const run *current;
static batchlas_queue *current_queue;

static void add_run(const char *prefix, const char *name, void (*body)(batchlas_queue *), int place) {
    if (run_count == MOST_RUNS)
        abort();
    run *r = &runs[run_count++];
    *r = (run){.body = body, .place = place};
    snprintf(r->name, sizeof r->name, "%s/%s", prefix, name);
}

void test_register(const char *name, void (*body)(batchlas_queue *), int places) {
    if (places & ON_HOST)
        add_run("host", name, body, ON_HOST);
    if (places & DEVICE_PLACE)
        add_run(device_name, name, body, DEVICE_PLACE);
}

int test_place(void) { return current->place; }

/* BATCHLAS_TEST_SHARED_KB holds a card to a smaller one's shared memory. The tests of plain host memory expect
 * a card that cannot reach it. */
static void lower_limits(batchlas_queue *queue) {
#if TEST_WITH_CUDA
    batchlas_card *card = &batchlas_gpu_of(queue)->card;
    const char *kilobytes = getenv("BATCHLAS_TEST_SHARED_KB");
    if (kilobytes)
        card->shared_per_block = (int)batchlas_min(card->shared_per_block, strtol(kilobytes, NULL, 10) << 10);
    card->reaches_pageable = false;
#endif
}

batchlas_status test_queue_create(batchlas_queue **queue) {
    if (current->place == ON_HOST)
        return batchlas_queue_create_host(queue);
    const batchlas_status status = batchlas_queue_create_cuda(queue, 0);
    if (!status)
        lower_limits(*queue);
    return status;
}

static double seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static void execute(void **state) {
    current = *state;
    test_begin(strchr(current->name, '/'));
    const char *required = getenv("BATCHLAS_REQUIRE_GPU");
    const batchlas_status status = test_queue_create(&current_queue);
    if (status && current->place == ON_GPU && !(required && !strcmp(required, "1"))) {
        if (!runs_without_gpu++)
            print_message("No GPU: %s\n", batchlas_last_error());
        skip();
    }
    assert_ok(status);
    const double start = seconds();
    current->body(current_queue);
    /* A kernel that faults is blamed on the test that launched it. */
    if (current->place == ON_GPU)
        assert_that(batchlas_queue_wait(current_queue) != BATCHLAS_BACKEND_FAILURE, "%s",
                    batchlas_last_error());
    if (seconds() - start > 1)
        print_message("[   TIME   ] %s took %.1f s\n", current->name, seconds() - start);
}

static int clean_up(void **state) {
    test_release();
    batchlas_queue_destroy(current_queue);
    current_queue = NULL;
    return 0;
}

/* These run only for a pattern that spells out alone_. On a GPU they take all the card's memory, and the sweeps
 * of plans are for other cards than the stand-in's default. */
static bool selected(const char *name, int count, char **patterns) {
    const bool alone = strstr(name, "gpu/alone_") || strstr(name, "standin/alone_plans_");
    for (int i = 0; i < count; i++)
        if (!fnmatch(patterns[i], name, 0) && (!alone || strstr(patterns[i], "alone_")))
            return true;
    return count == 0 && !alone;
}

int main(int argc, char **argv) {
    static struct CMUnitTest tests[MOST_RUNS];
    int count = 0;
    for (int i = 0; i < run_count; i++)
        if (selected(runs[i].name, argc - 1, argv + 1))
            tests[count++] = (struct CMUnitTest){runs[i].name, execute, NULL, clean_up, &runs[i]};
    if (!count) {
        fprintf(stderr, "No test matches. Usage: %s [PATTERN...], such as 'host/*' or '%s/gemm_*'\n", argv[0],
                device_name);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    if (_cmocka_run_group_tests("batchlas", tests, (size_t)count, NULL, NULL))
        return EXIT_FAILURE;
    return runs_without_gpu == count ? ALL_SKIPPED : EXIT_SUCCESS;
}
