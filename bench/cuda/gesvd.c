/* cuSOLVER's SVDs of square items. Above gesvdjBatched's limit, gesvdj is timed on the last few items, and the
 * time is scaled to the batch. gesvdaStridedBatched goes through the eigenvectors of a^H a in double, so it is
 * accurate in single precision, and in double only on items that are well conditioned. */
#include "vendor.h"

enum { BATCHED_LARGEST_N = 32, BATCHED_MOST_ITEMS = 1 << 15, TIMED_ITEMS = 16 };

typedef struct solver {
    const problem *p;
    int64_t first, chunk;
    int *info;
    void *work;
    int entries;
} solver;

static gesvdjInfo_t settings;

/* Calls the routine of the problem's type whose name ends with `ending`. */
#define GESVDJ(ending, ...)                                                                                    \
    (p->type == BATCHLAS_F32   ? cusolverDnSgesvdj##ending(solver_handle(), __VA_ARGS__)                       \
     : p->type == BATCHLAS_F64 ? cusolverDnDgesvdj##ending(solver_handle(), __VA_ARGS__)                       \
     : p->type == BATCHLAS_C64 ? cusolverDnCgesvdj##ending(solver_handle(), __VA_ARGS__)                       \
                               : cusolverDnZgesvdj##ending(solver_handle(), __VA_ARGS__))

/* The batched routine has no thin form. */
static bool is_batched(const problem *p) { return p->a.rows == p->a.cols && p->a.rows <= BATCHED_LARGEST_N; }

/* Asks for the size of the workspace, or once there is one, solves from the item `first` on. */
static bool size_or_solve(solver *s, int64_t first) {
    const problem *p = s->p;
    const cusolverEigMode_t job = CUSOLVER_EIG_MODE_VECTOR;
    const int m = (int)p->a.rows, n = (int)p->a.cols, count = (int)smaller(s->chunk, p->batch - first);
    void *a = item_data(p->a, first), *values = item_data(p->c, first), *u = item_data(p->u, first),
         *v = item_data(p->vh, first);
#define OPERANDS m, n, a, m, values, u, m, v, n
    if (is_batched(p))
        return !(s->work ? GESVDJ(Batched, job, OPERANDS, s->work, s->entries, s->info, settings, count)
                         : GESVDJ(Batched_bufferSize, job, OPERANDS, &s->entries, settings, count));
    return !(s->work ? GESVDJ(, job, m > n, OPERANDS, s->work, s->entries, s->info, settings)
                     : GESVDJ(_bufferSize, job, m > n, OPERANDS, &s->entries, settings));
}

static bool run(void *state) {
    solver *s = state;
    for (int64_t first = s->first; first < s->p->batch; first += s->chunk)
        if (!size_or_solve(s, first))
            return false;
    return true;
}

#define GESVDA(ending, ...)                                                                                    \
    (p->type == BATCHLAS_F32   ? cusolverDnSgesvdaStridedBatched##ending(solver_handle(), __VA_ARGS__)         \
     : p->type == BATCHLAS_F64 ? cusolverDnDgesvdaStridedBatched##ending(solver_handle(), __VA_ARGS__)         \
     : p->type == BATCHLAS_C64 ? cusolverDnCgesvdaStridedBatched##ending(solver_handle(), __VA_ARGS__)         \
                               : cusolverDnZgesvdaStridedBatched##ending(solver_handle(), __VA_ARGS__))

static bool size_or_solve_by_gesvda(solver *s, int64_t first) {
    const problem *p = s->p;
    const cusolverEigMode_t job = CUSOLVER_EIG_MODE_VECTOR;
    const int m = (int)p->a.rows, n = (int)p->a.cols, count = (int)smaller(s->chunk, p->batch - first);
    const int64_t whole = (int64_t)m * n, square = (int64_t)n * n;
    void *a = item_data(p->a, first), *values = item_data(p->c, first), *u = item_data(p->u, first),
         *v = item_data(p->vh, first);
#define STRIDED_OPERANDS job, n, m, n, a, m, whole, values, n, u, m, whole, v, n, square
    return !(s->work ? GESVDA(, STRIDED_OPERANDS, s->work, s->entries, s->info, NULL, count)
                     : GESVDA(_bufferSize, STRIDED_OPERANDS, &s->entries, count));
}

static bool run_gesvda(void *state) {
    solver *s = state;
    for (int64_t first = 0; first < s->p->batch; first += s->chunk)
        if (!size_or_solve_by_gesvda(s, first))
            return false;
    return true;
}

static void compete_gesvda(problem *p, int *info) {
    enum { MOST_ITEMS = 1 << 11 }; /* it counts its workspace in an int */
    solver s = {.p = p, .chunk = MOST_ITEMS, .info = info};
    if (size_or_solve_by_gesvda(&s, 0) && s.entries > 0)
        s.work = vendor_workspace((size_t)s.entries * batchlas_type_size(p->type));
    if (s.work)
        race_approximate(p, "gesvdaStridedBatched", run_gesvda, &s);
}

void compete_gesvd(problem *p) {
    if (!settings)
        MUST_CUDA(cusolverDnCreateGesvdjInfo(&settings));
    const bool batched = is_batched(p);
    solver s = {.p = p,
                .first = batched ? 0 : p->batch - smaller(p->batch, TIMED_ITEMS),
                .chunk = batched ? BATCHED_MOST_ITEMS : 1,
                .info = device_memory(p, BATCHED_MOST_ITEMS * sizeof(int))};
    if (p->a.rows >= p->a.cols && size_or_solve(&s, 0))
        s.work = vendor_workspace((size_t)(s.entries + 1) * batchlas_type_size(p->type));
    if (!s.work)
        return;
    p->vh_is_adjoint = true;
    race(p, batched ? "gesvdjBatched" : "gesvdj", run, &s);
    p->vendor_ms *= (double)p->batch / (double)(p->batch - s.first);
    compete_gesvda(p, s.info);
}
