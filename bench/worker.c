#include "worker.h"
#include "machine.h"
#include "operands.h"
#include "report.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

static const double error_limit = 30;

const machine *this_machine = &host_machine;

static jmp_buf abandoned;
static char reason[512];

void abandon(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(reason, sizeof reason, format, arguments);
    va_end(arguments);
    longjmp(abandoned, 1);
}

void must(batchlas_status status) {
    if (status)
        abandon("%s", batchlas_last_error());
}

static int64_t resolve_batch(const bench_case *c, const input *file) {
    if (c->batch > 0 && !c->is_of_suite)
        return c->batch;
    const int64_t cols = file ? file->matrix.view.cols : c->n, widest = cols > c->n ? cols : c->n;
    const int64_t entries = (int64_t)(this_machine->fill_bytes / batchlas_type_size(c->type));
    const int64_t across = c->op->cols ? c->op->cols : cols, depth = c->op->depth  ? c->op->depth
                                                                     : c->op->cols ? c->n
                                                                                   : 0;
    /* Operands of different shapes share the bytes of two. */
    const int64_t item = depth ? (c->n * (across + depth) + depth * across + 1) / 2 : widest * cols;
    const int64_t filled = clamped(entries / (item > 1 ? item : 1), 1, c->op->most_items);
    if (c->batch == BATCH_FILL || (c->batch == BATCH_USUAL && !c->op->usual_batch))
        return filled;
    return smaller(c->batch ? c->batch : c->op->usual_batch(c->n), this_machine->most_items);
}

/* Opens the queues in `base`. The first worker also measures the ceilings. */
static bool start(problem *base, progress *state) {
    if (setjmp(abandoned)) {
        fprintf(stderr, "batchlas_bench: %s\n", reason);
        return false;
    }
    char description[512];
    must(batchlas_queue_create_host(&base->host));
    must(batchlas_queue_create_default(&base->queue));
#if BENCH_CUDA
    if (batchlas_queue_device(base->queue) >= 0)
        this_machine = &cuda_machine;
#endif
    this_machine->open(base->queue, description, sizeof description);
    if (!state->started) {
        state->limits = measure_ceilings(&(problem){.queue = base->queue});
        report_heading(description, &state->limits, base->input);
        state->started = true;
    }
    return true;
}

/* A vendor that fails does not cost us our own result. */
static void compete(problem *p) {
    if (setjmp(abandoned))
        printf("note: the vendor failed on the next case: %s\n", reason);
    else
        p->op->compete(p);
}

static bool run_case(problem *p, const bench_case *c, const ceilings *limits, bool with_vendor) {
    if (setjmp(abandoned)) {
        report_absence(c, "FAILED", reason);
        return false;
    }
    result r;
    if (!measure_library(p, c->route, limits, &r)) {
        report_absence(c, "skipped",
                       p->op->is_user_kernel ? "it needs a GPU, and one of its usual sizes"
                                             : batchlas_last_error());
        return true;
    }
    if (with_vendor && p->op->compete)
        compete(p);
    report_result(p, &r);
    return r.error < error_limit;
}

outcome work(const options *o, const input *file, const plan *cases, progress *state) {
    problem base = {.input = file};
    alarm(o->time_limit_s + 60); /* loading the vendor's libraries is not a case's time */
    if (!start(&base, state))
        return CANNOT_RUN;
    while (state->next < cases->count) {
        bench_case c = cases->cases[state->next];
        c.batch = resolve_batch(&c, file);
        state->current = c;
        problem p = base;
        p.op = c.op, p.type = c.type, p.n = c.n, p.batch = c.batch;
        alarm(o->time_limit_s);
        const bool passed = run_case(&p, &c, &state->limits, !o->no_vendor && this_machine != &host_machine);
        batchlas_queue_wait(base.queue); /* clears what an abandoned case left behind */
        state->failures += !passed;
        state->current.op = NULL;
        state->next++;
        if (!this_machine->is_alive())
            return LOST_DEVICE;
        recycle_memory(!passed);
    }
    alarm(0);
    recycle_memory(true);
    batchlas_queue_destroy(base.queue);
    batchlas_queue_destroy(base.host);
    return report_is_written() ? FINISHED : CANNOT_RUN;
}
