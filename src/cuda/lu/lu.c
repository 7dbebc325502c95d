/* The LU routines on the GPU: the choice of route, and the workspace and checks around it.
 *
 * The vendor's routines and trsm overlook NaN, and may fail on pivots near the ends of the range. So a route
 * that uses them saves its input and inspects its result, and our kernels then redo the items in doubt and
 * report on all. A failure thus looks the same on every route. */
#include "cuda/vendor/lu.h"
#include "core/call.h"
#include "cuda/lu/lu_blocked.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"
#include "cuda/triangular/triangular.h"
#include "ptrarray/ptrarray.h"

/* ON_CHIP and KERNEL are one launch of ours each, the first for many right-hand sides. BLAS is made of gemm and
 * trsm. */
typedef enum method { NONE, ON_CHIP, KERNEL, BLAS, CUBLAS, CUSOLVER } method;

typedef struct route {
    method factor, solve;
} route;

/* The workspace, for a chunk of the batch. A route acquires only the arrays that it uses. */
typedef struct buffers {
    void *a, *b; /* packed copies */
    int32_t *infos;
    batchlas_lu_arrays arrays;
    void *work;
} buffers;

/* getrsBatched puts the items, and the right-hand sides, along axes of its grid that end here. */
enum { CUBLAS_MOST = 65535 };

static bool is_vendor(method m) { return m == CUBLAS || m == CUSOLVER; }

static bool fits_registers(const batchlas_lu_task *t) {
    const batchlas_view *a = &t->a;
    return batchlas_max(a->rows, a->cols) <=
           BATCHLAS_LU_MOST_ORDER(t->factors, batchlas_is_complex(a->type), a->type == BATCHLAS_F32);
}

/* Whether two calls of trsm beat the kernels that take a right-hand side at a time. */
static bool trsm_is_faster(batchlas_queue *queue, const batchlas_view *b, const batchlas_tuning *tuning) {
    if (b->rows <= BATCHLAS_LU_REGISTERS)
        return b->cols > tuning->lu.small_trsm_rhs_above;
    return b->cols > tuning->lu.trsm_rhs_above ||
           (b->cols && b->rows > tuning->lu.trsm_order_above &&
            batchlas_planned_batch(batchlas_gpu_of(queue), b->batch) < tuning->few_items_below);
}

static bool fuses_inverse(const batchlas_lu_task *t) {
    return t->factors && t->inverts && t->a.rows <= BATCHLAS_LU_FUSED_INVERSE(batchlas_is_complex(t->a.type));
}

/* Whether a block should keep the right-hand sides on chip: those of one item, or of several that share
 * factors. */
static bool solves_on_chip(batchlas_queue *queue, const batchlas_lu_task *t) {
    if (!t->solves || t->rhs.type || fuses_inverse(t))
        return false;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->a.type);
    const bool shared = batchlas_view_is_shared(&t->a) && batchlas_view_is_shared(&t->pivots) &&
                        !batchlas_view_is_irregular(&t->b);
    const bool fills_card =
        t->b.cols <= tuning.trsm.most_rhs ||
        batchlas_planned_batch(batchlas_gpu_of(queue), t->b.batch) >= tuning.lu.on_chip_items_from;
    return t->b.cols >= (shared ? 1 : tuning.lu.on_chip_rhs_from) && fills_card &&
           batchlas_fits_on_chip_solve(queue, &t->a);
}

static batchlas_status choose(batchlas_queue *queue, const batchlas_lu_task *t, route *r) {
    const batchlas_view *a = &t->a;
    *r = (route){t->factors ? KERNEL : NONE, t->solves ? KERNEL : NONE};
    if (batchlas_view_is_empty(a))
        return BATCHLAS_OK;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const int64_t steps = batchlas_min(a->rows, a->cols), one_block = tuning.lu.one_block_to;
    const bool vendor_fits = !t->no_pivoting && !batchlas_dense_obstacle(a, &t->pivots, &t->b);
    const bool by_cusolver = vendor_fits && !batchlas_view_is_indirect(a) &&
                             steps / a->batch / a->batch >= tuning.lu.cusolver_order &&
                             queue->route != BATCHLAS_ROUTE_VENDOR_POINTERS;
    /* Left to itself, the queue takes only the factorisation from the vendor. */
    const bool served = vendor_fits && (by_cusolver || a->rows == a->cols) &&
                        (t->b.cols <= CUBLAS_MOST || queue->route == BATCHLAS_ROUTE_AUTO);
    const char *obstacle = "cuBLAS takes square items of one size and one ld, with pivoting, dimensions of 32 "
                           "bits and at most 65535 right-hand sides";
    const batchlas_choice choice = batchlas_choose_route(
        queue, (batchlas_routes){.vendor_obstacle = served ? NULL : obstacle, .vendor_is_faster = by_cusolver});
    if (t->factors && choice.vendor)
        r->factor = by_cusolver ? CUSOLVER : CUBLAS;
    else if (t->factors && a->rows * a->cols > one_block * one_block && steps > tuning.lu.panel)
        r->factor = BLAS;
    if (choice.vendor && choice.forced)
        r->solve = t->b.cols ? CUBLAS : r->solve;
    else if (solves_on_chip(queue, t))
        r->solve = ON_CHIP;
    else if (t->solves && trsm_is_faster(queue, &t->b, &tuning))
        r->solve = BLAS;
    return choice.status;
}

static batchlas_view integers(int32_t *data, int64_t size, int64_t batch) {
    return batchlas_view_packed(batchlas_ptr_as(data, BATCHLAS_I32), 1, size, batchlas_batch(batch));
}

/* Pivots in the workspace, with the active extents of the task's. */
static batchlas_view pivots_at(int32_t *data, const batchlas_lu_task *t) {
    const batchlas_axis steps =
        t->a.rows == t->a.cols && t->solves ? batchlas_cols_of(&t->a) : batchlas_cols_of(&t->pivots);
    return batchlas_leading_block(integers(data, steps.length, t->a.batch), batchlas_axis_of_length(1), steps);
}

static batchlas_chunks acquire(batchlas_queue *queue, const batchlas_lu_task *t, route r, buffers *w) {
    enum { ARRAYS = 6 };
    const bool inspects = r.factor > KERNEL || r.solve > KERNEL;
    const bool by_vendor = is_vendor(r.factor) || is_vendor(r.solve);
    const size_t steps = (size_t)batchlas_min(t->a.rows, t->a.cols);
    const size_t a = t->inverts || is_vendor(r.factor) ? batchlas_item_bytes(&t->a) : 0;
    const size_t b = !t->inverts && r.solve > KERNEL ? batchlas_item_bytes(&t->b) : 0;
    const size_t pivots = inspects || t->inverts ? steps * sizeof(int32_t) : 0;
    const size_t infos = inspects ? sizeof(int32_t) : 0, info = by_vendor ? sizeof(int32_t) : 0;
    const size_t pointers = by_vendor ? 2 * sizeof(void *) : 0,
                 per_item = a + b + pivots + infos + info + pointers;
    size_t work = 0;
    if (r.factor == CUSOLVER) {
        const batchlas_view factored = t->inverts ? batchlas_packed_at(t->a, NULL) : t->a;
        const batchlas_status status = batchlas_cusolver_getrf_bytes(queue, &factored, &work);
        if (status)
            return (batchlas_chunks){.status = status};
    }
    const batchlas_chunks chunks = batchlas_acquire(
        queue, (batchlas_need){t->a.batch, by_vendor ? CUBLAS_MOST : INT32_MAX, work, per_item, ARRAYS});
    const size_t items = (size_t)chunks.capacity;
    char *cursor = chunks.workspace;
    w->a = batchlas_carve(&cursor, items * a);
    w->b = batchlas_carve(&cursor, items * b);
    w->infos = batchlas_carve(&cursor, items * infos);
    w->arrays.pivots = batchlas_carve(&cursor, items * pivots);
    w->arrays.info = batchlas_carve(&cursor, items * info);
    w->arrays.a = batchlas_carve(&cursor, items * pointers);
    w->arrays.b = w->arrays.a && by_vendor ? w->arrays.a + items : NULL;
    w->work = cursor;
    return chunks;
}

static void copy(batchlas_call *call, batchlas_view from, batchlas_view to) {
    BATCHLAS_STEP(call, batchlas_cuda_copy(call->queue, &(batchlas_copy_task){.from = from, .to = to}));
}

static void inspect(batchlas_call *call, batchlas_lu_inspection inspection, bool afresh) {
    const batchlas_fill_task clear = {.a = integers(inspection.infos, 1, inspection.a.batch), .uniform = true};
    if (afresh)
        BATCHLAS_STEP(call, batchlas_cuda_fill(call->queue, &clear));
    BATCHLAS_STEP(call, batchlas_lu_inspect(batchlas_gpu_of(call->queue), &inspection));
}

static void factor_by_vendor(batchlas_call *call, const batchlas_lu_task *t, method m, const buffers *w) {
    const batchlas_lu_arrays *arrays = &w->arrays;
    if (m == CUBLAS) {
        BATCHLAS_STEP(call, batchlas_ptrarray_fill(call->queue, &t->a, arrays->a));
        BATCHLAS_STEP(call, batchlas_cublas_getrf(call->queue, &t->a, arrays));
    }
    for (int64_t item = 0; m == CUSOLVER && item < t->a.batch; item++)
        BATCHLAS_STEP(call,
                      batchlas_cusolver_getrf(call->queue, &t->a, item, arrays->pivots + item * t->pivots.cols,
                                              arrays->info, w->work));
    /* getrfBatched does not factor a singular item to the end. */
    const batchlas_lu_subject subject =
        m == CUBLAS ? BATCHLAS_LU_FRAGILE_FACTORS : BATCHLAS_LU_UNSCALED_FACTORS;
    const batchlas_view pivots = pivots_at(arrays->pivots, t);
    inspect(call, (batchlas_lu_inspection){subject, t->a, pivots, t->pivots, w->infos}, true);
}

static batchlas_status in_registers(batchlas_queue *queue, const batchlas_lu_job *job) {
    static batchlas_lu_kernel *const kernels[2][4] = {{BATCHLAS_EACH_TYPE(batchlas_lu_small)},
                                                      {BATCHLAS_EACH_TYPE(batchlas_lu_invert)}};
    return kernels[fuses_inverse(&job->task)][batchlas_type_index(job->task.a.type)](batchlas_gpu_of(queue),
                                                                                     job);
}

/* A solve finds all that can be wrong with the factors, so where one follows, it reports. */
static void factor(batchlas_call *call, batchlas_lu_job job, method m, const buffers *w) {
    const batchlas_lu_task *t = &job.task;
    job.quiet = t->solves;
    job.infos = m == KERNEL ? NULL : w->infos;
    if (m == KERNEL && fits_registers(t)) {
        job.task.solves = job.task.inverts = false;
        job.task.b = (batchlas_view){0};
        BATCHLAS_STEP(call, in_registers(call->queue, &job));
        return;
    }
    if (m != KERNEL && t->row_major) {
        const batchlas_add_task transpose = {
            .a = job.source, .b = t->a, .alpha = {1, 0}, .trans = BATCHLAS_TRANS};
        BATCHLAS_STEP(call, batchlas_cuda_add(call->queue, &transpose));
    } else if (m != KERNEL && t->inverts) {
        copy(call, job.source, t->a);
    } else if (is_vendor(m)) {
        job.source = batchlas_packed_at(t->a, w->a);
        copy(call, t->a, job.source);
    }
    if (m == BLAS) {
        BATCHLAS_STEP(call, batchlas_lu_factor_by_gemm(call->queue, t));
        if (job.quiet)
            return;
        inspect(call, (batchlas_lu_inspection){BATCHLAS_LU_SOUND_FACTORS, t->a, .infos = w->infos}, true);
    } else if (is_vendor(m)) {
        factor_by_vendor(call, t, m, w);
        /* cuSOLVER can answer a column of NaN with finite factors. */
        inspect(call, (batchlas_lu_inspection){BATCHLAS_LU_ENTRIES, job.source, .infos = w->infos}, false);
    }
    BATCHLAS_STEP(call, batchlas_lu_factor_by_block(call->queue, &job));
}

static batchlas_status solve_on_chip(batchlas_queue *queue, const batchlas_lu_task *t) {
    const bool transposed = t->trans != BATCHLAS_NO_TRANS, conjugated = t->trans == BATCHLAS_CONJ_TRANS;
    return batchlas_solve_on_chip(
        queue, &(batchlas_on_chip_solve){.a = t->a,
                                         .b = t->b,
                                         .pivots = t->pivots,
                                         .alpha = {1, 0},
                                         .passes = {{transposed, transposed, conjugated, !transposed},
                                                    {!transposed, transposed, conjugated, transposed}},
                                         .pass_count = 2,
                                         .identity = t->inverts,
                                         .report = t->report});
}

static void solve(batchlas_call *call, batchlas_lu_job job, method m, const buffers *w) {
    static batchlas_lu_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_lu_solve)};
    if (m != KERNEL) {
        batchlas_lu_task safe = job.task;
        safe.pivots = pivots_at(w->arrays.pivots, &safe);
        job.infos = w->infos;
        if (!safe.inverts) {
            job.rhs = batchlas_packed_at(safe.b, w->b);
            copy(call, safe.b, job.rhs);
        }
        inspect(call,
                (batchlas_lu_inspection){BATCHLAS_LU_FRAGILE_FACTORS, safe.a, job.task.pivots, safe.pivots,
                                         w->infos},
                true);
        if (m == BLAS) {
            BATCHLAS_STEP(call, batchlas_lu_solve_by_trsm(call->queue, &safe));
        } else {
            if (safe.row_major) { /* getriBatched cannot transpose */
                BATCHLAS_STEP(call, batchlas_cuda_fill(call->queue, &(batchlas_fill_task){
                                                                        .a = safe.b, .diagonals[2] = {1, 0}}));
                safe.inverts = safe.row_major = false;
            }
            BATCHLAS_STEP(call, batchlas_ptrarray_fill(call->queue, &safe.a, w->arrays.a));
            BATCHLAS_STEP(call, batchlas_ptrarray_fill(call->queue, &safe.b, w->arrays.b));
            BATCHLAS_STEP(call, batchlas_cublas_lu_solve(call->queue, &safe, &w->arrays));
        }
        inspect(call, (batchlas_lu_inspection){BATCHLAS_LU_ENTRIES, safe.b, .infos = w->infos}, false);
    }
    BATCHLAS_STEP(call, kernels[batchlas_type_index(job.task.a.type)](batchlas_gpu_of(call->queue), &job));
}

static void run_chunk(batchlas_call *call, const batchlas_lu_task *whole, int64_t first, int64_t count, route r,
                      const buffers *w) {
    batchlas_lu_job job = {.task = *whole};
    batchlas_lu_task *t = &job.task;
    t->a = job.source = batchlas_view_chunk(&whole->a, first, count);
    t->b = job.rhs = batchlas_view_chunk(&whole->b, first, count);
    t->pivots = batchlas_view_chunk(&whole->pivots, first, count);
    t->report = batchlas_report_from(t->report, first);
    t->trans = t->row_major ? BATCHLAS_TRANS : t->trans; /* b then holds the inverse row by row */
    if (t->inverts) { /* the result may take the place of a, so the factors go to the workspace */
        t->a = batchlas_packed_at(job.source, w->a);
        if (t->factors)
            t->pivots = pivots_at(w->arrays.pivots, t);
        else
            copy(call, job.source, t->a);
    }
    if (r.factor)
        factor(call, job, r.factor, w);
    if (r.solve == ON_CHIP)
        BATCHLAS_STEP(call, solve_on_chip(call->queue, t));
    else if (r.solve)
        solve(call, job, r.solve, w);
}

static batchlas_status run(batchlas_queue *queue, const void *argument) {
    const batchlas_lu_task *t = argument;
    route r;
    batchlas_call call = {.queue = queue, .status = choose(queue, t, &r)};
    if (call.status)
        return call.status;
    if (r.factor <= KERNEL && (!r.solve || r.solve == KERNEL) && fits_registers(t))
        return in_registers(queue,
                            &(batchlas_lu_job){.task = *t, .source = t->a, .rhs = t->rhs.type ? t->rhs : t->b});
    buffers w = {0};
    batchlas_chunks chunks = acquire(queue, t, r, &w);
    while (batchlas_next_chunk(&chunks)) {
        run_chunk(&call, t, chunks.first, chunks.count, r, &w);
        chunks.status = call.status;
    }
    queue->last_route = r.factor == CUSOLVER                      ? "cusolver"
                        : r.factor == CUBLAS || r.solve == CUBLAS ? "cublas_pointers"
                                                                  : "own";
    return chunks.status;
}

batchlas_status batchlas_cuda_lu(batchlas_queue *queue, const batchlas_lu_task *task) {
    if (!batchlas_lu_is_mixed(task) && !batchlas_lu_is_listed(task))
        return run(queue, task);
    /* Only the kernels that keep items in registers check them. */
    const bool few_rhs =
        task->b.cols < batchlas_tuning_of(queue, task->a.type).lu.on_chip_rhs_from || fuses_inverse(task);
    if (few_rhs && fits_registers(task) &&
        batchlas_suits_one_launch(queue, &task->a, batchlas_lu_is_mixed(task), INT64_MAX))
        return run(queue, task);
    batchlas_lu_task t = *task;
    const bool square = t.solves;
    return batchlas_in_size_classes(
        queue, &(batchlas_size_classes_task){
                   run, &t, &t.report,
                   .operands = {{&t.a, BATCHLAS_DIM_M, square ? BATCHLAS_DIM_M : BATCHLAS_DIM_N},
                                {&t.pivots, BATCHLAS_DIM_ONE, square ? BATCHLAS_DIM_M : BATCHLAS_DIM_MIN},
                                {&t.b, BATCHLAS_DIM_M, t.inverts ? BATCHLAS_DIM_M : BATCHLAS_DIM_R}},
                   .writes_first = t.factors && !t.inverts});
}
