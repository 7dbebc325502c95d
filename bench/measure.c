#include "measure.h"
#include "clock.h"
#include "machine.h"
#include "operands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const double budget_ms = 25;     /* for the repetitions of one call */
static const double one_run_ms = 250;   /* a call this slow is timed once */
static const double vendor_error = 1e4; /* above this ratio the vendor's answer is wrong, not merely rough */
static const double lapack_error = 30;

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Enqueues the runs without waiting between them, so that each one's launch overlaps the run before. */
static bool time_runs(problem *p, bool (*call)(void *), void *state, int runs, double *times) {
    for (int run = 0; run < runs; run++) {
        if (p->op && p->op->restore)
            p->op->restore(p);
        this_machine->mark(2 * run);
        if (!call(state))
            return false;
        this_machine->mark(2 * run + 1);
    }
    for (int run = 0; run < runs; run++)
        times[run] = this_machine->elapsed_ms(2 * run, 2 * run + 1);
    return true;
}

/* The median time after a warm-up, or NaN if the call fails. One run is enough for a call that takes longer
 * than `hopeless_ms`. */
static double median_ms(problem *p, bool (*call)(void *), void *state, double hopeless_ms) {
    double times[MARKS / 2];
    for (int pass = 0; pass < 2; pass++) /* the first warms up, and the second sets the number of runs */
        if (!time_runs(p, call, state, 1, times))
            return NAN;
    if (times[0] > fmin(hopeless_ms, one_run_ms))
        return times[0];
    const int more = 2 * (int)fmax(1, fmin(budget_ms / (2 * times[0]), 10));
    if (!time_runs(p, call, state, more, times + 1))
        return NAN;
    qsort(times, (size_t)more + 1, sizeof *times, ascending);
    return times[more / 2];
}

static void poison_output(problem *p) { must(batchlas_fill(p->queue, p->c, batchlas_real(NAN))); }

/* The worst ratio over evenly spread items, from the last one down. Large items take the host long to check. */
static double sampled_error(problem *p) {
    const double cube = pow((double)p->n, 3);
    const int64_t samples = smaller(clamped((int64_t)(2e6 / cube), 2, 8), p->batch);
    double worst = p->op->error(p, p->batch - 1);
    for (int64_t i = 0; i < samples - 1 && !isnan(worst); i++) {
        const double error = p->op->error(p, i * (p->batch - 1) / (samples - 1));
        worst = error <= worst ? worst : error;
    }
    return worst;
}

static bool call_library(void *state) {
    problem *p = state;
    const double start = host_clock_ms();
    must(p->op->call(p));
    p->host_ms = fmin(p->host_ms, host_clock_ms() - start);
    return true;
}

bool measure_library(problem *p, batchlas_route route, const ceilings *limits, result *r) {
    must(batchlas_queue_set_route(p->queue, route));
    p->op->prepare(p);

    must(batchlas_queue_begin_sizing(p->queue));
    const batchlas_status served = p->op->call(p);
    must(batchlas_queue_end_sizing(p->queue, &r->workspace_bytes));
    if (served == BATCHLAS_UNSUPPORTED && (route != BATCHLAS_ROUTE_AUTO || p->op->is_user_kernel))
        return false;
    must(p->op->may_allocate && served == BATCHLAS_UNSUPPORTED ? BATCHLAS_OK : served);

    poison_output(p);
    p->host_ms = INFINITY;
    r->ms = median_ms(p, call_library, p, INFINITY);
    snprintf(r->route, sizeof r->route, "%s",
             p->op->is_user_kernel ? "own" : batchlas_queue_last_route(p->queue));
    must(batchlas_queue_wait(p->queue));
    r->error = sampled_error(p);
    const double rate = type_is_single(p->type) ? limits->single_flops_per_ms : limits->double_flops_per_ms;
    r->floor_ms = fmax(p->bytes / limits->bytes_per_ms, p->flops / rate);
    return true;
}

static void enter(problem *p, const char *name, bool (*routine)(void *), void *state, bool approximate) {
    poison_output(p);
    const double ms = median_ms(p, routine, state, p->vendor ? 1.5 * p->vendor_ms + 0.05 : INFINITY);
    if (isnan(ms)) {
        printf("note: %s failed on the next case\n", name);
    } else if (!p->vendor || ms < p->vendor_ms) {
        const double error = approximate ? sampled_error(p) : p->op->error(p, p->batch - 1);
        if (error < (approximate ? lapack_error : vendor_error)) {
            p->vendor = name;
            p->vendor_ms = ms;
        } else {
            printf("note: %s is left out of the next case, since its error is %.3g\n", name, error);
        }
    }
}

void race(problem *p, const char *name, bool (*routine)(void *), void *state) {
    enter(p, name, routine, state, false);
}

void race_approximate(problem *p, const char *name, bool (*routine)(void *), void *state) {
    enter(p, name, routine, state, true);
}

static bool copy_operand(void *state) {
    const problem *p = state;
    this_machine->copy(p->c.data, p->a.data, operand_bytes(p->a));
    return true;
}

static double product_rate(problem *p, batchlas_type type) {
    const int64_t n = this_machine->ceiling_n;
    *p = (problem){.op = &gemm_op, .queue = p->queue, .type = type, .n = n, .batch = 1};
    gemm_op.prepare(p);
    const double ms = median_ms(p, this_machine->product, p, INFINITY);
    if (isnan(ms))
        abandon("the large product failed");
    recycle_memory(false);
    return p->flops / ms;
}

ceilings measure_ceilings(problem *p) {
    ceilings limits;
    const int64_t entries = (int64_t)(2 * this_machine->fill_bytes / sizeof(double));
    *p = (problem){.queue = p->queue, .type = BATCHLAS_F64, .batch = entries / 1024};
    p->a = random_operand(p, 32, 32, 1);
    p->c = new_operand(p, p->type, 32, 32);
    limits.bytes_per_ms = 2 * (double)operand_bytes(p->a) / median_ms(p, copy_operand, p, INFINITY);
    recycle_memory(false);
    limits.single_flops_per_ms = product_rate(p, BATCHLAS_F32);
    limits.double_flops_per_ms = product_rate(p, BATCHLAS_F64);
    return limits;
}
