/* The plans on the card that BATCHLAS_TEST_CARD names. A dry sweep shows that none is refused, and finds those
 * that differ from an H100's. Each of those then runs for real, on the smallest shape that takes it. */
#include "standin/machine.h"

#include "census/census.h"
#include "device/gpu.h"

enum { LARGEST = 140, MOST_PLANS = 512 };

typedef struct sweep {
    census *census;
    batchlas_card card, h100;
    int shared_per_block;
    struct plan {
        uint64_t kernels;
        census_case at;
        int multiprocessors;
    } plans[MOST_PLANS];
    int count;
} sweep;

static standin_plan dry_run(const sweep *s, census_case at, batchlas_card card, int multiprocessors) {
    card.multiprocessors = multiprocessors ? multiprocessors : card.multiprocessors;
    batchlas_gpu_of(s->census->queue)->card = card;
    standin_hardware.shared_per_block = card.shared_per_block;
    standin_forget_calls();
    census_run(s->census, at);
    return standin_launched();
}

static int64_t cost_of(const census_case *at) {
    return at->m * at->n * at->batch * (batchlas_min(at->m, at->n) + at->k);
}

/* On a card of one multiprocessor, a few items take the plans for a large batch. */
static void compare(sweep *s, census_case at, int multiprocessors) {
    const standin_plan here = dry_run(s, at, s->card, multiprocessors);
    if (here.launches == dry_run(s, at, s->h100, multiprocessors).launches)
        return;
    struct plan *plan = s->plans;
    while (plan < s->plans + s->count && plan->kernels != here.kernels)
        plan++;
    const bool is_new = plan == s->plans + s->count;
    s->count += is_new;
    assert_true(s->count < MOST_PLANS);
    if (is_new || cost_of(&at) < cost_of(&plan->at))
        *plan = (struct plan){here.kernels, at, multiprocessors};
}

static void try_shape(sweep *s, const census_routine *routine, int64_t m, int64_t n, int64_t k, int variant) {
    FOR_EACH_TYPE(type) {
        census_case at = {routine, type,       BATCHLAS_ROUTE_OWN,  m, n, k,
                          variant, .batch = 1, .step = FAMILY_COUNT};
        if (!census_takes(&at))
            continue;
        at.batch = routine->traits & CENSUS_PRODUCT ? 5 : 1;
        compare(s, at, 1);
        at.route = BATCHLAS_ROUTE_AUTO;
        at.batch = (m + n + type) % 2 ? 1 : 500;
        dry_run(s, at, s->card, 0);
    }
}

/* A product takes every pair of its first two extents. The others take every n, with a few m. */
static void sweep_routine(sweep *s, const census_routine *routine) {
    const int traits = routine->traits;
    for (int64_t n = 1; n <= LARGEST; n++) {
        const int64_t step = traits & CENSUS_SQUARE ? LARGEST : traits & CENSUS_PRODUCT ? 1 : 35;
        for (int64_t m = (n - 1) % step + 1; m <= LARGEST; m += step)
            try_shape(s, routine, m, n,
                      m == n && traits & CENSUS_PRODUCT ? n : random_int(1, n % 2 ? LARGEST : 8),
                      (int)random_int(0, 7));
    }
}

static sweep *sweep_routines(batchlas_queue *queue, const char *const *names) {
    restore_machine_later();
    sweep *s = test_memory(1, sizeof *s);
    s->card = s->h100 = batchlas_gpu_of(queue)->card;
    s->h100.shared_per_block = standin_sm90.shared_per_block;
    standin_hardware.dry = true;
    s->census = census_new(queue, (size_t)1 << 30);
    s->census->dry = true;
    for (; *names; names++)
        sweep_routine(s, census_routine_named(*names));
    return s;
}

static void test_plans(batchlas_queue *queue, const char *const *names) {
    sweep *s = sweep_routines(queue, names);
    try_shape(s, census_routine_named("gemm"), 15, 63, 64, 1);

    standin_hardware.dry = s->census->dry = false;
    for (const struct plan *plan = s->plans; plan < s->plans + s->count; plan++)
        dry_run(s, plan->at, s->card, plan->multiprocessors);
    print_message("  %d plans differ from an H100's\n", s->count);
    census_report(s->census, false);
}

STANDIN_TEST(alone_plans_of_the_products) {
    test_plans(queue, (const char *[]){"gemm", "gemv", "trmm", "hemm", "herk", "her2k", NULL});
}

STANDIN_TEST(alone_plans_of_the_factorisations) {
    test_plans(queue, (const char *[]){"potrf", "potrs", "posv", "trsm", "getrf", "getrs", "gesv", "getri",
                                       "inverse", "geqrf", "ormqr", "gels", NULL});
}

/* The composite routines only call these. */
STANDIN_TEST(alone_plans_of_the_eigensolvers_and_the_svd) {
    test_plans(queue, (const char *[]){"syev", "syevx", "stev", "gesvd", NULL});
}

/* Their plans that differ would take minutes to run. The smoke tests run those kernels on small items. */
STANDIN_TEST(alone_plans_of_the_routines_for_general_items) {
    sweep_routines(queue, (const char *[]){"geev", "gees", "expm", "hesv", NULL});
}

STANDIN_TEST(alone_plans_of_the_banded_and_iterative_solvers) {
    test_plans(queue, (const char *[]){"gtsv", "gbsv", "pbsv", "krylov", NULL});
}
