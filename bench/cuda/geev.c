/* The fastest peer of geev is no GPU's, but LAPACK on all the host's cores. It is timed on the leading items,
 * once they are on the host, and the time is scaled to the batch. */
#include "clock.h"
#include "operands.h"

#include <lapacke.h>
#include <math.h>
#include <pthread.h>
#include <string.h>
#include <unistd.h>

enum { MOST_THREADS = 16, WORK_PER_ROW = 70 };

typedef struct share {
    const problem *p;
    const char *items;
    char *scratch; /* for a copy of an item, its results and LAPACK's work */
    int64_t count;
    int info;
} share;

static size_t scratch_bytes(const problem *p) {
    return (size_t)((2 * p->n + WORK_PER_ROW + 4) * p->n) * batchlas_type_size(p->type);
}

static void *solve_share(void *argument) {
    share *s = argument;
    const int n = (int)s->p->n;
    const size_t line = (size_t)n * batchlas_type_size(s->p->type), bytes = (size_t)n * line;
    void *a = s->scratch, *v = s->scratch + bytes, *w = s->scratch + 2 * bytes, *spare = (char *)w + line,
         *work = (char *)w + 4 * line;
#define START LAPACK_COL_MAJOR, 'N', s->p->op->variant ? 'V' : 'N', n, a, n, w
#define END NULL, 1, v, n, work, WORK_PER_ROW *n
    for (int64_t item = 0; !s->info && item < s->count; item++) {
        memcpy(a, s->items + (size_t)item * bytes, bytes);
        s->info = s->p->type == BATCHLAS_F32   ? LAPACKE_sgeev_work(START, spare, END)
                  : s->p->type == BATCHLAS_F64 ? LAPACKE_dgeev_work(START, spare, END)
                  : s->p->type == BATCHLAS_C64 ? LAPACKE_cgeev_work(START, END, spare)
                                               : LAPACKE_zgeev_work(START, END, spare);
    }
    return NULL;
}

/* NaN if a thread or LAPACK fails. */
static double time_shares(share *shares, int threads) {
    pthread_t ids[MOST_THREADS];
    int started = 0;
    const double start = host_clock_ms();
    while (started < threads && !pthread_create(&ids[started], NULL, solve_share, &shares[started]))
        started++;
    bool failed = started < threads;
    for (int i = 0; i < started; i++)
        failed |= pthread_join(ids[i], NULL) || shares[i].info;
    return failed ? NAN : host_clock_ms() - start;
}

void compete_geev(problem *p) {
    const int threads = (int)smaller(clamped(sysconf(_SC_NPROCESSORS_ONLN), 1, MOST_THREADS), p->batch);
    const int64_t each = clamped(200000 / (p->n * p->n), 1, p->batch / threads);
    const size_t bytes = (size_t)(each * p->n * p->n) * batchlas_type_size(p->type);
    char *items = host_memory((size_t)threads * bytes);
    share shares[MOST_THREADS];
    must(batchlas_copy(
        p->queue, batchlas_view_items(p->a, batchlas_range(0, threads * each)),
        batchlas_view_packed(batchlas_ptr_as(items, p->type), p->n, p->n, batchlas_batch(threads * each))));
    must(batchlas_queue_wait(p->queue));
    for (int i = 0; i < threads; i++)
        shares[i] = (share){p, items + (size_t)i * bytes, host_memory(scratch_bytes(p)), each, 0};
    const double first = time_shares(shares, threads), ms = fmin(first, time_shares(shares, threads));
    if (isnan(ms))
        return;
    p->vendor = "LAPACK";
    p->vendor_ms = ms * (double)p->batch / (double)(threads * each);
}
