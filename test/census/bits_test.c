/* What must not change an item's bits: its batch, on our own route, and cuBLAS's environment on any. */
#include "census/census.h"

#include "core/backend.h"
#include "support/routes.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static uint64_t digest_of(census *c, census_case at, int64_t batch, int64_t item) {
    at.batch = batch;
    at.seed -= (uint64_t)item;
    c->watched = item;
    census_run(c, at);
    return c->digest;
}

DEVICE_TEST(bits_on_the_own_route_do_not_depend_on_the_batch) {
    static const int64_t orders[] = {3, 8, 13, 24, 32, 47, 64, 90, 128, 200, 256, 300};
    census *c = census_new(queue, (size_t)by_place(0, 2048, 32) << 20);
    int turn = 0;
    FOR_EACH_CENSUS_ROUTINE(routine) {
        for (int i = 0; i < by_place(0, COUNT(orders), 2) && !(routine->traits & CENSUS_FIXED_SHAPES);
             i++, turn++) {
            const int64_t n = orders[i],
                          m = routine->traits & CENSUS_SQUARE || turn % 3 == 0 ? n : n + random_int(1, 2 * n);
            const bool wide = turn % 3 == 1 && !(routine->traits & CENSUS_TALL);
            const census_case at = {routine,
                                    type_for(routine->traits & CENSUS_REAL ? turn % 2 : turn),
                                    BATCHLAS_ROUTE_OWN,
                                    wide ? n : m,
                                    wide ? m : n,
                                    random_int(1, n),
                                    (int)random_int(0, 7),
                                    .seed = random_bits() >> 16,
                                    .step = 1};
            if (routine->traits & CENSUS_ITERATIVE && n > own_syev_limit(queue, at.type))
                continue;
            const int64_t most =
                batchlas_min(by_place(0, n > 128 ? 140 : 3000, 9), census_capacity(c, &at) / 2);
            const uint64_t alone = digest_of(c, at, 1, 0);
            for (int64_t batch = most; batch > 1; batch /= 12)
                assert_that(digest_of(c, at, batch, random_int(0, batch - 1)) == alone,
                            "the item with the seed %" PRIu64 " has other bits alone", at.seed);
        }
        census_report(c, false);
    }
}

/* cuBLAS reads its variables as it starts, so the test below runs this one in a process of its own. */
GPU_TEST(bits_through_cublas_are_accurate) {
    static const char *const names[] = {"gemm", "hemm", "trsm", "getri", "geqrf", "syev", "gesvd"};
    census *c = census_new(queue, (size_t)1 << 30);
    for (int i = 0; i < COUNT(names); i++) {
        FOR_EACH_TYPE(type) {
            for (int vendor = 0; vendor < 2; vendor++) {
                const census_case at = {census_routine_named(names[i]),
                                        type,
                                        vendor ? BATCHLAS_ROUTE_VENDOR : BATCHLAS_ROUTE_AUTO,
                                        128,
                                        128,
                                        32,
                                        .batch = 2,
                                        .step = FAMILY_COUNT};
                census_run(c, at);
            }
        }
        /* In TF32 a product's ratio would be near 30, and a factorisation's far above it. */
        assert_true(c->worst[0].ratio < 5);
        census_report(c, false);
    }
}

GPU_TEST(bits_survive_variables_that_lower_cublas_precision) {
    char command[512];
    snprintf(command, sizeof command,
             "NVIDIA_TF32_OVERRIDE=1 CUBLAS_EMULATE_SINGLE_PRECISION=1 CUBLAS_EMULATE_DOUBLE_PRECISION=1 "
             "CUBLAS_EMULATION_STRATEGY=eager CUBLAS_FIXEDPOINT_EMULATION_MANTISSA_BIT_COUNT=20 "
             "/proc/%d/exe gpu/bits_through_cublas_are_accurate >/dev/null",
             (int)getpid());
    assert_int_equal(system(command), 0); /* NOLINT(cert-env33-c) */
}
