/* Times a few large items beside a loop of the vendor's routine for one matrix, and prints a CSV. The loop
 * takes its time for one item times the batch. Results are not checked here: the census does that.
 *
 * Usage: batchlas_few_large s|d [OP...] */
#include "clock.h"

#include <batchlas/batchlas.h>

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SMALLEST = 128, LARGEST = 2048, MOST_ITEMS = 64, LOOPED_ITEMS = 4, WORK_ENTRIES = 1 << 27 };

static const double budget_ms = 3;    /* for the repetitions of one call */
static const double patience_ms = 80; /* after a call this slow, larger cases are left out */

/* Each call finds `a` as `original` is, and `b` and `c` as `other` is. */
typedef struct operands {
    batchlas_queue *queue;
    batchlas_view original, other, a, b, c;
    batchlas_vector_view w, pivots;
    cublasHandle_t blas;
    cusolverDnHandle_t solver;
    void *work;
    int *info;
} operands;

/* One item's, as the vendor takes them. */
typedef struct item {
    int n;
    void *a, *b, *c, *w, *pivots;
    const void *one;
} item;

typedef struct routine {
    const char *name;
    batchlas_status (*ours)(const operands *);
    int (*theirs)(const operands *, item);
    batchlas_status (*factor)(const operands *); /* optional: what has been done to `a` beforehand */
    bool definite;                               /* `a` has a dominant diagonal, and is otherwise random */
} routine;

static void require(batchlas_status status) {
    if (status) {
        fprintf(stderr, "%s\n", batchlas_last_error());
        exit(EXIT_FAILURE);
    }
}

static void require_cuda(int status) {
    if (status) {
        fprintf(stderr, "A routine of CUDA returned %d\n", status);
        exit(EXIT_FAILURE);
    }
}

#define BY_TYPE(library, name, ...)                                                                            \
    (o->a.type == BATCHLAS_F32 ? (int)library##S##name(__VA_ARGS__) : (int)library##D##name(__VA_ARGS__))
#define BLAS(name, ...) BY_TYPE(cublas, name, o->blas, __VA_ARGS__)
#define SOLVER(name, ...) BY_TYPE(cusolverDn, name, o->solver, __VA_ARGS__, o->info)
#define A x.a, x.n
#define B x.b, x.n
#define C x.c, x.n
#define WORK o->work, WORK_ENTRIES
#define ONE batchlas_real(1)

/* Defines our call and the vendor's. */
#define PAIR(name, ours, theirs)                                                                               \
    static batchlas_status name(const operands *o) { return ours; }                                            \
    static int vendor_##name(const operands *o, item x) { return theirs; }

static const cublasFillMode_t lower = CUBLAS_FILL_MODE_LOWER;
static const cublasSideMode_t left = CUBLAS_SIDE_LEFT;
static const cublasOperation_t plain = CUBLAS_OP_N;
static const cublasDiagType_t non_unit = CUBLAS_DIAG_NON_UNIT;

static batchlas_view first_column(batchlas_view x) {
    return batchlas_view_block(x, batchlas_all(), batchlas_range(0, 1));
}

PAIR(gemm, batchlas_gemm(o->queue, ONE, o->a, o->b, ONE, o->c, NULL),
     BLAS(gemm, plain, plain, x.n, x.n, x.n, x.one, A, B, x.one, C))
PAIR(gemv, batchlas_gemv(o->queue, ONE, o->a, batchlas_view_column(o->b, batchlas_all(), 0), ONE, o->w, NULL),
     BLAS(gemv, plain, x.n, x.n, x.one, A, x.b, 1, x.one, x.w, 1))
PAIR(symm, batchlas_symm(o->queue, ONE, o->a, o->b, ONE, o->c, NULL),
     BLAS(symm, left, lower, x.n, x.n, x.one, A, B, x.one, C))
PAIR(syrk, batchlas_syrk(o->queue, ONE, o->a, ONE, o->c, NULL),
     BLAS(syrk, lower, plain, x.n, x.n, x.one, A, x.one, C))
PAIR(trmm, batchlas_trmm(o->queue, ONE, o->a, o->b, o->c, NULL),
     BLAS(trmm, left, lower, plain, non_unit, x.n, x.n, x.one, A, B, C))
PAIR(trsm, batchlas_trsm(o->queue, ONE, o->a, o->b, NULL),
     BLAS(trsm, left, lower, plain, non_unit, x.n, x.n, x.one, A, B))
PAIR(potrf, batchlas_potrf(o->queue, o->a, NULL), SOLVER(potrf, lower, x.n, A, WORK))
PAIR(potrs, batchlas_potrs(o->queue, o->a, first_column(o->b), NULL), SOLVER(potrs, lower, x.n, 1, A, B))
PAIR(getrf, batchlas_getrf(o->queue, o->a, o->pivots, NULL), SOLVER(getrf, x.n, x.n, A, o->work, x.pivots))
PAIR(getrs, batchlas_getrs(o->queue, o->a, o->pivots, first_column(o->b), NULL),
     SOLVER(getrs, plain, x.n, 1, A, x.pivots, B))
PAIR(inverse, batchlas_inverse(o->queue, o->a, o->b, NULL),
     vendor_getrf(o, x) || SOLVER(getrs, plain, x.n, x.n, A, x.pivots, B))
PAIR(sytrf, batchlas_sytrf(o->queue, o->a, o->pivots, NULL), SOLVER(sytrf, lower, x.n, A, x.pivots, WORK))
PAIR(geqrf, batchlas_geqrf(o->queue, o->a, o->w, NULL), SOLVER(geqrf, x.n, x.n, A, x.w, WORK))
PAIR(orgqr, batchlas_orgqr(o->queue, o->a, o->w, NULL), SOLVER(orgqr, x.n, x.n, x.n, A, x.w, WORK))
PAIR(ormqr, batchlas_ormqr(o->queue, o->a, o->w, o->b, NULL),
     SOLVER(ormqr, left, plain, x.n, x.n, x.n, A, x.w, B, WORK))
PAIR(syev, batchlas_syev(o->queue, o->a, o->w, NULL),
     SOLVER(syevd, CUSOLVER_EIG_MODE_VECTOR, lower, x.n, A, x.w, WORK))
PAIR(syev_values, batchlas_syev(o->queue, o->a, o->w, &(batchlas_syev_options){.job = BATCHLAS_VALUES_ONLY}),
     SOLVER(syevd, CUSOLVER_EIG_MODE_NOVECTOR, lower, x.n, A, x.w, WORK))
PAIR(gesvd, batchlas_gesvd(o->queue, o->a, o->w, o->b, o->c, NULL),
     SOLVER(gesvd, 'S', 'S', x.n, x.n, A, x.w, B, C, WORK, NULL))

#define BOTH(op) .name = #op, .ours = op, .theirs = vendor_##op

static const routine routines[] = {{BOTH(gemm)},
                                   {BOTH(gemv)},
                                   {BOTH(symm)},
                                   {BOTH(syrk)},
                                   {BOTH(trmm)},
                                   {BOTH(trsm), .definite = true},
                                   {BOTH(potrf), .definite = true},
                                   {BOTH(potrs), .factor = potrf, .definite = true},
                                   {BOTH(getrf)},
                                   {BOTH(getrs), .factor = getrf},
                                   {BOTH(inverse)},
                                   {BOTH(sytrf)},
                                   {BOTH(geqrf)},
                                   {BOTH(orgqr), .factor = geqrf},
                                   {BOTH(ormqr), .factor = geqrf},
                                   {BOTH(syev)},
                                   {BOTH(syev_values)},
                                   {BOTH(gesvd)},
                                   {0}};

static void loop(const operands *o, const routine *r) {
    static const float single_one = 1;
    static const double double_one = 1;
    for (int64_t i = 0; i < o->a.batch; i++)
        require_cuda(r->theirs(o, (item){(int)o->a.rows, batchlas_view_item(o->a, i).data,
                                         batchlas_view_item(o->b, i).data, batchlas_view_item(o->c, i).data,
                                         batchlas_vector_view_item(o->w, i).data,
                                         batchlas_vector_view_item(o->pivots, i).data,
                                         o->a.type == BATCHLAS_F32 ? (const void *)&single_one : &double_one}));
}

/* The least of several calls on the first items, each with its wait. */
static double time_of(operands o, const routine *r, int64_t batch, bool ours) {
    const batchlas_slice items = batchlas_range(0, batch);
    batchlas_view *const views[] = {&o.original, &o.other, &o.a, &o.b, &o.c};
    for (int i = 0; i < 5; i++)
        *views[i] = batchlas_view_items(*views[i], items);
    o.w = batchlas_vector_view_items(o.w, items);
    o.pivots = batchlas_vector_view_items(o.pivots, items);
    double least = INFINITY;
    for (int calls = 0; calls < 2 || (calls < 20 && calls * least < budget_ms); calls++) {
        for (int i = 2; i < 5; i++)
            require(batchlas_copy(o.queue, i == 2 ? o.original : o.other, *views[i]));
        require(batchlas_queue_wait(o.queue));
        const double start = host_clock_ms();
        if (ours)
            require(r->ours(&o));
        else
            loop(&o, r);
        require_cuda(cudaStreamSynchronize(batchlas_queue_stream(o.queue)));
        least = fmin(least, host_clock_ms() - start);
    }
    return least;
}

static void prepare(const operands *o, const routine *r) {
    require(batchlas_fill_random(o->queue, o->a, 1, NULL));
    require(batchlas_fill_identity(o->queue, o->b));
    require(batchlas_add(o->queue, batchlas_real(r->definite ? (double)o->a.rows : 0), o->b, ONE, o->a, NULL));
    require(batchlas_fill_random(o->queue, o->other, 2, NULL));
    if (r->factor)
        require(r->factor(o));
    require(batchlas_copy(o->queue, o->a, o->original));
}

static void sweep(operands o, const routine *r, const batchlas_matrix *memory) {
    batchlas_view *const views[] = {&o.original, &o.other, &o.a, &o.b, &o.c};
    double each = 0;
    for (int64_t n = SMALLEST; n <= LARGEST && each < patience_ms; n *= 2) {
        for (int i = 0; i < 5; i++)
            *views[i] = batchlas_view_packed(batchlas_ptr_as(memory[i].view.data, memory[i].view.type), n, n,
                                             batchlas_batch(MOST_ITEMS));
        o.w = batchlas_view_column(memory[5].view, batchlas_range(0, n), 0);
        o.pivots = batchlas_view_column(memory[6].view, batchlas_range(0, n), 0);
        prepare(&o, r);
        const double alone = time_of(o, r, 1, false);
        each = alone < budget_ms ? time_of(o, r, LOOPED_ITEMS, false) / LOOPED_ITEMS : alone;
        double ms = 0;
        for (int64_t batch = 1; batch <= MOST_ITEMS && ms < patience_ms; batch *= 4) {
            const double theirs = batch == 1 ? alone : each * (double)batch;
            ms = time_of(o, r, batch, true);
            printf("%s,%c,%d,%d,%s,%.4g,%.4g,%.3g\n", r->name, o.a.type == BATCHLAS_F32 ? 's' : 'd', (int)n,
                   (int)batch, batchlas_queue_last_route(o.queue), ms, theirs, theirs / ms);
        }
    }
}

int main(int argc, char **argv) {
    if (argc < 2 || (strcmp(argv[1], "s") != 0 && strcmp(argv[1], "d") != 0)) {
        fputs("Usage: batchlas_few_large s|d [OP...]\n", stderr);
        return 2;
    }
    operands o = {0};
    require(batchlas_queue_create_cuda(&o.queue, 0));
    require_cuda(cublasCreate(&o.blas) || cublasSetStream(o.blas, batchlas_queue_stream(o.queue)));
    require_cuda(cusolverDnCreate(&o.solver) || cusolverDnSetStream(o.solver, batchlas_queue_stream(o.queue)));
    require_cuda(cudaMalloc(&o.work, WORK_ENTRIES * sizeof(double)) ||
                 cudaMalloc((void **)&o.info, sizeof(int)));
    const batchlas_type type = *argv[1] == 's' ? BATCHLAS_F32 : BATCHLAS_F64;
    batchlas_matrix memory[7];
    for (int i = 0; i < 7; i++)
        memory[i] = batchlas_matrix_create(o.queue, i < 6 ? type : BATCHLAS_I32, LARGEST, i < 5 ? LARGEST : 1,
                                           batchlas_batch(MOST_ITEMS),
                                           &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE});
    puts("op,type,n,batch,route,ms,loop_ms,speedup");
    for (const routine *r = routines; r->name; r++) {
        bool wanted = argc == 2;
        for (int i = 2; i < argc; i++)
            wanted |= !strcmp(argv[i], r->name);
        if (wanted)
            sweep(o, r, memory);
    }
    for (int i = 0; i < 7; i++)
        batchlas_matrix_free(&memory[i]);
    batchlas_queue_destroy(o.queue);
    return 0;
}
