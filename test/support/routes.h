/* Tests that run once for each route, as NAME_auto, NAME_own, NAME_vendor and NAME_pointers. The host has no
 * routes to force, so it runs the first alone. */
#pragma once

#include "support/test.h"

#define ROUTE_TEST(name) ROUTE_TEST_ON(ON_HOST | ON_GPU | ON_STANDIN, name)

#define ROUTE_TEST_ON(places, name)                                                                            \
    static void routed_##name(batchlas_queue *queue, batchlas_route route);                                    \
    ONE_ROUTE(places, name, name##_auto, BATCHLAS_ROUTE_AUTO)                                                  \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_own, BATCHLAS_ROUTE_OWN)                                       \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_vendor, BATCHLAS_ROUTE_VENDOR)                                 \
    ONE_ROUTE((places) & ~ON_HOST, name, name##_pointers, BATCHLAS_ROUTE_VENDOR_POINTERS)                      \
    static void routed_##name(batchlas_queue *queue, batchlas_route route)

#define ONE_ROUTE(places, name, full_name, route)                                                              \
    TEST_ON(places, full_name) {                                                                               \
        assert_ok(batchlas_queue_set_route(queue, route));                                                     \
        routed_##name(queue, route);                                                                           \
    }

static inline bool is_vendor(batchlas_route route) {
    return route == BATCHLAS_ROUTE_VENDOR || route == BATCHLAS_ROUTE_VENDOR_POINTERS;
}

/* The largest order that our own syev serves. */
enum { OWN_SYEV_LIMIT = 1024 };

/* The same with vectors, as docs/eigen.md gives it for the shared memory of the queue's card. */
int64_t own_syev_limit(batchlas_queue *queue, batchlas_type type);
