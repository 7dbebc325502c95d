/* Runs a case of the census, and keeps the worst items. */
#include "census/algebra.h"

#include "core/backend.h"

#include <cuda_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const type_names[] = {"F32", "F64", "C64", "C128"};
static const char *const route_names[] = {"auto", "own", "vendor", "pointers"};
static const batchlas_route routes[] = {BATCHLAS_ROUTE_AUTO, BATCHLAS_ROUTE_OWN, BATCHLAS_ROUTE_VENDOR,
                                        BATCHLAS_ROUTE_VENDOR_POINTERS};
static const char *const family_names[FAMILY_COUNT] = {
    "Gaussian", "graph",     "Laplacian", "cycle",     "grid",     "star", "Wilkinson", "ones",
    "constant", "min(i, j)", "graded",    "clustered", "low rank", "huge", "tiny",      "subnormal"};

static const char *family_of(const census_case *at) {
    const uint64_t family = at->seed % FAMILY_COUNT;
    return family_names[family == FAMILY_SUBNORMAL && !(at->routine->traits & CENSUS_SUBNORMALS) ? FAMILY_TINY
                                                                                                 : family];
}

const census_routine *census_next_routine(const census_routine *routine) {
    const census_routine *const lists[] = {
        census_products, census_solvers, census_spectral, census_systems, census_general, census_device, NULL};
    if (!routine || routine[1].name)
        return routine ? routine + 1 : lists[0];
    for (int i = 0; lists[i]; i++)
        for (const census_routine *r = lists[i]; r->name; r++)
            if (r == routine)
                return lists[i + 1];
    return NULL;
}

const census_routine *census_routine_named(const char *name) {
    FOR_EACH_CENSUS_ROUTINE(routine)
        if (!strcmp(routine->name, name))
            return routine;
    test_fail(__FILE__, __LINE__, "the census has no routine named %s", name);
}

static void release(void *resource) {
    census *c = resource;
    batchlas_queue_destroy(c->checker);
    batchlas_vector_free(&c->arena);
}

census *census_new(batchlas_queue *queue, size_t bytes) {
    census *c = test_memory(1, sizeof *c);
    *c = (census){.queue = queue, .watched = -1};
    test_defer(release, c);
    assert_ok(
        batchlas_queue_wrap_stream(&c->checker, batchlas_queue_device(queue), batchlas_queue_stream(queue)));
    c->arena = batchlas_vector_create(queue, BATCHLAS_F64, (int64_t)(bytes / sizeof(double)), batchlas_batch(1),
                                      &(batchlas_vector_options){.memory = BATCHLAS_DEVICE});
    assert_ok(c->arena.view.error.status);
    return c;
}

bool census_takes(const census_case *at) {
    const int traits = at->routine->traits;
    const bool square =
        traits & CENSUS_SQUARE || (traits & CENSUS_VENDOR_SQUARE && at->route == BATCHLAS_ROUTE_VENDOR);
    return !(traits & CENSUS_REAL && batchlas_is_complex(at->type)) &&
           !(traits & CENSUS_TALL && at->m < at->n) && !(square && at->m != at->n) &&
           !(traits & CENSUS_NO_VENDOR && at->route == BATCHLAS_ROUTE_VENDOR);
}

int64_t census_capacity(const census *c, const census_case *at) {
    enum { MOST_MATRICES = 16 }; /* that any routine keeps, counted as wide ones of the largest shape */
    const int64_t entries = at->m * at->n + batchlas_max(at->m, at->n) * at->k + 4;
    return c->arena.view.size /
           (MOST_MATRICES * entries * (census_reference_type(at) == BATCHLAS_C128 ? 2 : 1));
}

const char *census_describe(const census_case *at) {
    static char text[160];
    int route = 0;
    while (routes[route] != at->route)
        route++;
    snprintf(text, sizeof text,
             "%s %s %s m=%" PRId64 " n=%" PRId64 " k=%" PRId64 " variant=%d batch=%" PRId64 " seed=%" PRIu64
             " step=%" PRIu64,
             at->routine->name, type_names[batchlas_type_index(at->type)], route_names[route], at->m, at->n,
             at->k, at->variant, at->batch, at->seed, at->step);
    return text;
}

static int index_of(const char *name, const char *const names[4]) {
    for (int i = 0; i < 4; i++)
        if (!strcmp(name, names[i]))
            return i;
    test_fail(__FILE__, __LINE__, "%s is not one of %s, %s, %s and %s", name, names[0], names[1], names[2],
              names[3]);
}

census_case census_parse(const char *text) {
    char routine[32], type[32], route[32];
    census_case at = {0};
    const int fields =
        sscanf(text, /* NOLINT(cert-err34-c) */
               "%31s %31s %31s m=%" SCNd64 " n=%" SCNd64 " k=%" SCNd64 " variant=%d batch=%" SCNd64
               " seed=%" SCNu64 " step=%" SCNu64,
               routine, type, route, &at.m, &at.n, &at.k, &at.variant, &at.batch, &at.seed, &at.step);
    assert_that(fields == 10, "\"%s\" is not a case as the census prints them", text);
    at.routine = census_routine_named(routine);
    at.type = type_for(index_of(type, type_names));
    at.route = routes[index_of(route, route_names)];
    return at;
}

static void keep_worst(census *c, const char *measure, census_tally tally) {
    const uint32_t bits = (uint32_t)(tally.worst >> 32);
    float ratio;
    memcpy(&ratio, &bits, sizeof ratio);
    census_worst *worst = c->worst;
    while (worst->measure && strcmp(worst->measure, measure) != 0)
        assert_true(++worst < c->worst + CENSUS_MOST_MEASURES);
    census_worst found = {measure, isnan(ratio) ? INFINITY : ratio, c->at};
    found.where.seed += (uint32_t)tally.worst * c->at.step;
    if (!worst->measure || found.ratio > worst->ratio)
        *worst = found;
    if (found.ratio >= CENSUS_RATIO_LIMIT)
        print_message("  too large: %s %.3g, %s: %s\n", measure, found.ratio, family_of(&found.where),
                      census_describe(&found.where));
}

void census_run(census *c, census_case at) {
    test_case("%s", census_describe(&at));
    c->at = at;
    c->m = at.m, c->n = at.n, c->k = at.k;
    c->used = 0, c->digest = 0;
    c->measure_count = c->operand_count = 0;
    assert_ok(batchlas_queue_set_route(c->queue, at.route));
    /* cuBLAS checks our kernels. Only our own gemm, though, makes an input that is the same in any batch. */
    assert_ok(
        batchlas_queue_set_route(c->checker, c->watched >= 0 ? BATCHLAS_ROUTE_OWN : BATCHLAS_ROUTE_VENDOR));
    census_tally tallies[CENSUS_MOST_MEASURES];
    c->tallies = census_take(c, sizeof tallies);
    c->info = output_vector(c, BATCHLAS_I32, 1);
    if (!c->dry)
        assert_int_equal(cudaMemsetAsync(c->tallies, 0, sizeof tallies, batchlas_queue_stream(c->queue)),
                         cudaSuccess);
    at.routine->run(c);
    if (c->dry)
        return;
    assert_ok(c->queue->backend->transfer(c->queue, tallies, c->tallies, sizeof tallies));
    assert_true(c->measure_count > 0);
    for (int i = 0; i < c->measure_count; i++)
        keep_worst(c, c->measures[i], tallies[i]);
    c->items += at.batch;
    c->singular += (int64_t)tallies[0].singular;
}

void census_report(census *c, bool verbose) {
    bool right = true;
    for (const census_worst *w = c->worst; w < c->worst + CENSUS_MOST_MEASURES && w->measure; w++) {
        right &= w->ratio < CENSUS_RATIO_LIMIT;
        if (verbose || w->ratio >= CENSUS_RATIO_LIMIT)
            print_message("  worst %s of %" PRId64 " items: %.2f, %s: %s\n", w->measure, c->items, w->ratio,
                          family_of(&w->where), census_describe(&w->where));
    }
    test_case("the whole census of this test");
    assert_that(right, "a ratio reached %d. BATCHLAS_CENSUS_CASE='...' reruns a case in census_of_one_case",
                CENSUS_RATIO_LIMIT);
    assert_that(c->singular <= 1 + c->items / 8, "%" PRId64 " of %" PRId64 " items were flagged", c->singular,
                c->items);
    memset(c->worst, 0, sizeof c->worst);
    c->items = c->singular = 0;
}
