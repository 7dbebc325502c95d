/* Which cases the census runs. BATCHLAS_CENSUS=long chooses the long form. */
#include "census/census.h"
#include "device/calls.h"
#include "support/routes.h"

#include "core/backend.h"

#include <stdlib.h>
#include <string.h>

static const batchlas_route routes[] = {BATCHLAS_ROUTE_AUTO, BATCHLAS_ROUTE_OWN, BATCHLAS_ROUTE_VENDOR};

/* Both ends of each of the kernels' size buckets. */
static const int64_t orders[] = {1,  2,  3,  4,  5,  6,  7,  8,  9,   12,  13,  16,  17,  24,  25,  32, 33,
                                 48, 49, 64, 65, 72, 80, 96, 97, 128, 129, 160, 194, 256, 257, 384, 512};

static const int64_t long_shapes[][2] = {{1000, 3},   {5, 3000},   {4096, 24}, {40, 20000},
                                         {20000, 40}, {4096, 256}, {17000, 9}};

static bool is_long(void) {
    const char *form = getenv("BATCHLAS_CENSUS");
    return form && !strcmp(form, "long");
}

static census *new_census(batchlas_queue *queue) {
    return census_new(queue, (size_t)by_place(0, 4096, 32) << 20);
}

static census_case new_case(const census_routine *routine, batchlas_type type, batchlas_route route, int64_t m,
                            int64_t n) {
    static const int64_t sides[] = {1, 1, 2, 3, 8, 17, 40};
    return (census_case){routine,
                         type,
                         route,
                         m,
                         n,
                         .k = sides[random_int(0, COUNT(sides) - 1)],
                         .variant = (int)random_int(0, 7),
                         .batch = 1,
                         .seed = random_bits() >> 16,
                         .step = 1};
}

static void run_cases(batchlas_queue *queue, const char *const *cases, int count) {
    census *c = new_census(queue);
    for (int i = 0; i < count; i++) {
        census_run(c, census_parse(cases[i]));
        census_report(c, true);
    }
}

/* Runs so many items, in batches that fit. */
static void run_items(census *c, census_case at, int64_t items) {
    for (; items > 0; items -= at.batch, at.seed += (uint64_t)at.batch * at.step) {
        at.batch = batchlas_min(items, census_capacity(c, &at));
        census_run(c, at);
    }
}

/* Lone items, and then as many as a fixed amount of work allows: the whole card's worth, up to n = 256. */
static void run_shape(census *c, census_case at) {
    if (!census_takes(&at))
        return;
    const bool iterative = at.routine->traits & CENSUS_ITERATIVE, vendor = at.route == BATCHLAS_ROUTE_VENDOR,
               rounds = at.routine->traits & CENSUS_ROUNDS;
    const int64_t steps = batchlas_min(at.m, at.n), cost = (at.m * at.n + 8) * batchlas_max(steps, 16);
    for (int i = rounds ? 4 - is_long() : is_long() && steps <= 128 ? 0 : 3; i < 4; i++, at.seed++)
        census_run(c, at);
    const int64_t work =
        (int64_t)1 << ((is_long() ? 30 : 28) - (iterative ? 2 : 0) - (vendor || rounds ? 4 : 0));
    const int64_t least = !vendor && cost <= (is_long() ? 1 << 25 : 1 << 22) ? 144
                          : is_long() || !vendor                             ? FAMILY_COUNT
                                                                             : 4;
    run_items(c, at,
              vendor && iterative && (batchlas_max(at.m, at.n) > 32 || at.routine->traits & CENSUS_ONE_BLOCK)
                  ? least
                  : batchlas_max(work / cost, least));
}

/* The long form takes every type on every route. The short one takes them all on the automatic route while
 * items are small, and otherwise in turn. */
static void run_types_and_routes(census *c, const census_routine *routine, int64_t m, int64_t n, int turn) {
    const int64_t size = batchlas_max(m, n);
    const int types = routine->traits & CENSUS_REAL ? 2 : 4;
    const bool slow = routine->traits & CENSUS_ONE_BLOCK && size > (is_long() ? 129 : 33),
               few = slow || routine->traits & CENSUS_ROUNDS;
    if (slow && size > (is_long() ? 384 : 129))
        return;
    for (int t = 0; few && t < (is_long() && !slow ? types : 1); t++)
        run_shape(c, new_case(routine, type_for(turn + t), BATCHLAS_ROUTE_AUTO, m, n));
    for (int r = 0; !few && r < COUNT(routes); r++) {
        const bool all = is_long() ? size <= 256 || routes[r] != BATCHLAS_ROUTE_VENDOR : r == 0 && size <= 128;
        for (int t = 0; t < (all ? types : 1); t++)
            if (is_long() || size <= 128 || (turn + r) % COUNT(routes) == 0)
                run_shape(c, new_case(routine, type_for((turn + r + t) % types), routes[r], m, n));
    }
}

/* The stand-in only shows that the census itself works: one item of each family. */
static void run_routine(batchlas_queue *queue, const char *name) {
    const census_routine *routine = census_routine_named(name);
    const bool square = routine->traits & CENSUS_SQUARE;
    census *c = new_census(queue);
    for (int i = 0; test_place() == ON_STANDIN && i < 4; i++) {
        const int64_t n = random_int(2, 10);
        const census_case at =
            new_case(routine, type_for(i), routes[i % 3], square ? n : random_int(n - 1, 12), n);
        if (census_takes(&at))
            run_items(c, at, FAMILY_COUNT);
    }
    for (int i = 0; test_place() == ON_GPU && i < COUNT(orders); i++) {
        const int64_t n = orders[i], longer = n + random_int(1, n + 4);
        run_types_and_routes(c, routine, n, n, i);
        if (!square && n <= 256 && (is_long() || i % 3 == 0))
            run_types_and_routes(c, routine, i % 2 ? n : longer, i % 2 ? longer : n, i + 1);
    }
    for (int i = 0; test_place() == ON_GPU && !square && i < COUNT(long_shapes); i++)
        run_types_and_routes(c, routine, long_shapes[i][0], long_shapes[i][1], i);
    census_report(c, test_place() == ON_GPU);
}

#define CENSUS(name)                                                                                           \
    DEVICE_TEST(census_of_##name) { run_routine(queue, #name); }

CENSUS(potrf)
CENSUS(potrs)
CENSUS(posv)
CENSUS(trsm)
CENSUS(getrf)
CENSUS(getrs)
CENSUS(gesv)
CENSUS(getri)
CENSUS(inverse)
CENSUS(geqrf)
CENSUS(ormqr)
CENSUS(gels)
CENSUS(ortho)
CENSUS(syev)
CENSUS(syevx)
CENSUS(stev)
CENSUS(sygv)
CENSUS(eigsh)
CENSUS(lanczos)
CENSUS(sqrt)
CENSUS(gesvd)
CENSUS(gelss)
CENSUS(pinv)
CENSUS(gtsv)
CENSUS(gbsv)
CENSUS(pbsv)
CENSUS(krylov)
CENSUS(geev)
CENSUS(gees)
CENSUS(expm)
CENSUS(hesv)
CENSUS(polar)

DEVICE_TEST(census_of_device_functions) {
    census *c = new_census(queue);
    for (device_routine routine = 0; routine < DEVICE_ROUTINES; routine++) {
        for (int fast = 0; fast < 2; fast++) {
            int variant = 0;
            FOR_EACH_DEVICE_SHAPE(s) {
                census_case at = new_case(&census_device[routine], s->type, BATCHLAS_ROUTE_AUTO, s->m, s->n);
                const int64_t items = ((int64_t)1 << (is_long() ? 25 : 20)) / (s->m * s->n + 16);
                at.k = DEVICE_RHS;
                for (at.variant = variant, variant += 2; at.variant < variant;
                     at.variant++, at.seed += (uint64_t)items)
                    if (s->fast_math == fast && device_shape_takes(s, routine))
                        run_items(c, at, by_place(0, items, s->m < 20 ? FAMILY_COUNT : 3));
            }
            census_report(c, test_place() == ON_GPU && is_long());
        }
    }
}

static double worst_of(const census *c, const char *measure) {
    const census_worst *w = c->worst;
    while (strcmp(w->measure, measure) != 0)
        w++;
    return w->ratio;
}

/* These orders find their vectors by twisted factorisation, without orthogonalising them, so rare items matter.
 */
GPU_TEST(census_of_syev_on_gaussian_items) {
    static const int64_t bucket_ends[] = {16, 24, 32, 48, 64, 72, 80, 96};
    census *c = new_census(queue);
    for (int b = 1; b < COUNT(bucket_ends); b++) {
        for (int round = 0; round < 8; round++) {
            const int64_t n = random_int(bucket_ends[b - 1] + 1, bucket_ends[b]);
            census_case at = new_case(census_routine_named("syev"), type_for(round), BATCHLAS_ROUTE_AUTO, n, n);
            at.k = 0, at.variant %= 2, at.step = FAMILY_COUNT, at.seed *= FAMILY_COUNT;
            run_items(c, at, (batchlas_is_complex(at.type) ? 1000 : 9000) * (is_long() ? 250 : 1));
        }
        const double orthogonality = worst_of(c, "orthogonality");
        census_report(c, is_long() || orthogonality >= 5);
        assert_true(orthogonality < 5);
    }
}

/* Where the eigensolver's stages take their wide forms: every family, in each type by turns. Several blocks
 * share an item, but not where the own route is forced. */
GPU_TEST(census_of_syev_on_wide_items) {
    static const char *const names[] = {"syev", "syevx", "syev", "stev"};
    static const int64_t ends[] = {513, 1024, 640, 897};
    census *c = new_census(queue);
    for (int turn = 0; turn < (is_long() ? 16 : 2); turn++) {
        const int64_t n = is_long() ? ends[(turn + turn / 4) % 4] : random_int(513, 640);
        const census_case at =
            new_case(census_routine_named(names[turn / 4]), type_for(turn),
                     turn / 4 == 2 && n <= own_syev_limit(queue, type_for(turn)) ? BATCHLAS_ROUTE_OWN
                                                                                 : BATCHLAS_ROUTE_AUTO,
                     n, n);
        if (census_takes(&at))
            run_items(c, at, FAMILY_COUNT);
    }
    census_report(c, true);
}

GPU_TEST(census_of_gesvd_on_wide_items) {
    static const int64_t shapes[][2] = {{513, 513}, {1024, 1024}, {1100, 640}, {700, 897}};
    census *c = new_census(queue);
    for (int turn = 0; turn < (is_long() ? 8 : 1); turn++) {
        const int64_t *shape = shapes[(turn + turn / 4) % 4];
        run_items(
            c, new_case(census_routine_named("gesvd"), type_for(turn), BATCHLAS_ROUTE_AUTO, shape[0], shape[1]),
            FAMILY_COUNT);
    }
    census_report(c, true);
}

/* A large item that is alone takes other routes than one of many. */
GPU_TEST(census_of_lone_large_items) {
    static const char *const names[] = {"trmm",  "hemm",    "herk",  "her2k", "trsm", "potrs",
                                        "getrs", "inverse", "ormqr", "gels",  "ortho"};
    census *c = new_census(queue);
    for (int i = 0; i < COUNT(names); i++) {
        for (int turn = 0; turn < FAMILY_COUNT * (is_long() ? 16 : 4); turn++) {
            const int64_t n = random_int(512, 600);
            census_case at = new_case(census_routine_named(names[i]), type_for(turn / FAMILY_COUNT),
                                      BATCHLAS_ROUTE_AUTO, n, n);
            at.k = random_int(0, 2) ? random_int(200, 600) : 1;
            at.seed = at.seed / FAMILY_COUNT * FAMILY_COUNT + (uint64_t)turn;
            census_run(c, at);
        }
        census_report(c, true);
    }
}

/* At this size ormqr goes to cuSOLVER at any batch, and hesv and expm are far beyond shared memory. */
GPU_TEST(census_of_items_that_fill_the_card) {
    static const char *const cases[] = {
        "ormqr F64 auto m=2048 n=2048 k=0 variant=0 batch=8 seed=0 step=1",
        "ormqr C64 auto m=2050 n=2048 k=0 variant=0 batch=7 seed=8 step=1",
        "hesv F64 auto m=2048 n=2048 k=2 variant=1 batch=4 seed=0 step=1",
        "expm F32 auto m=1025 n=1025 k=1 variant=5 batch=8 seed=0 step=1",
    };
    run_cases(queue, cases, COUNT(cases));
}

/* Equal terms round the same way, so long sums of them lose the most. */
GPU_TEST(census_of_long_sums_of_equal_terms) {
    static const char *const cases[] = {
        "gesvd F32 auto m=4096 n=256 k=0 variant=0 batch=8 seed=7 step=16",
        "gesvd F32 auto m=256 n=4096 k=0 variant=0 batch=8 seed=7 step=16",
        "gesvd F64 auto m=40 n=20000 k=0 variant=0 batch=28 seed=9 step=16",
        "gesvd F64 auto m=20000 n=40 k=0 variant=0 batch=28 seed=9 step=16",
        "geqrf F32 auto m=4096 n=256 k=0 variant=0 batch=8 seed=7 step=16",
        "syev F32 auto m=2048 n=2048 k=0 variant=0 batch=4 seed=5 step=16",
        "syev C128 auto m=600 n=600 k=0 variant=3 batch=16 seed=0 step=1",
        "syevx F32 auto m=600 n=600 k=300 variant=2 batch=16 seed=0 step=1",
        "gesvd F32 auto m=600 n=520 k=0 variant=0 batch=16 seed=0 step=1",
    };
    run_cases(queue, cases, COUNT(cases));
}

/* Singular items, whose dependent columns shrink until their squares underflow. */
GPU_TEST(census_of_items_that_underflow_in_the_vendors_routines) {
    static const char *const cases[] = {
        "geqrf C64 vendor m=160 n=160 k=2 variant=1 batch=16 seed=168496477892152 step=1",
        "ortho F32 vendor m=64 n=64 k=17 variant=3 batch=255 seed=210251841810936 step=1",
        "gesvd C64 vendor m=72 n=72 k=17 variant=7 batch=16 seed=140546717121128 step=1",
        "gesvd C64 vendor m=4 n=5 k=1 variant=3 batch=37449 seed=116621209550193 step=1",
        "gesvd F32 vendor m=5 n=5 k=40 variant=0 batch=31775 seed=230847696780785 step=1",
        "gesvd F32 vendor m=7 n=7 k=1 variant=1 batch=18396 seed=32217063516305 step=1",
    };
    run_cases(queue, cases, COUNT(cases));
}

/* The errors in its images grow from step to step, and at this scale would overflow. */
GPU_TEST(census_of_lobpcg_with_dependent_directions) {
    run_cases(
        queue,
        (const char *[]){"eigsh F64 auto m=12 n=12 k=2 variant=6 batch=100000 seed=195367043543629 step=16"},
        1);
}

/* All its columns but one are lost, and their replacements must span the rest of the space. */
DEVICE_TEST(census_of_a_groups_svd_at_rank_one) {
    run_cases(
        queue,
        (const char *[]){"device_gesvd C128 auto m=7 n=7 k=5 variant=13 batch=1 seed=235052909024776 step=1"},
        1);
}

DEVICE_TEST(census_of_one_case) {
    const char *text = getenv("BATCHLAS_CENSUS_CASE");
    census *c = new_census(queue);
    census_run(c, census_parse(text ? text : "gesv C64 own m=5 n=5 k=2 variant=0 batch=3 seed=10 step=1"));
    const census_worst first = c->worst[0];
    census_report(c, text);
    /* The seed remakes the item. */
    census_case again = census_parse(census_describe(&first.where));
    again.batch = 1;
    census_run(c, again);
    assert_true(text || (first.ratio > 0 && fabs(c->worst[0].ratio - first.ratio) < 1e-3 * first.ratio));
}
