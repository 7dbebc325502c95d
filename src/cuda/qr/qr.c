/* geqrf, orgqr, ormqr and gels on the GPU: their workspace, and the order of their steps. On chip, the first
 * three are one launch each. Every other route measures and scales its input first, and reports at the end. */
#include "cuda/vendor/qr.h"
#include "cuda/operations.h"
#include "cuda/qr/job.h"
#include "cuda/runtime/route.h"
#include "cuda/tuning/tuning.h"

enum { ARRAYS = 11, POINTER_WORDS = 6 };

static batchlas_view buffer_for(batchlas_type type, int64_t rows, int64_t cols) {
    return (batchlas_view){.type = type, .rows = rows, .cols = cols, .ld = rows, .stride = rows * cols};
}

/* A buffer of one item, which all items share. */
static batchlas_view shared(batchlas_view buffer) {
    buffer.stride = 0;
    return buffer;
}

static batchlas_magnitudes magnitudes_from(const batchlas_qr_job *job, int64_t first) {
    return (batchlas_magnitudes){batchlas_entry(&job->magnitudes, first, 0, 0), job->magnitudes.stride};
}

/* Buffers for block reflectors of a that are applied to so many vectors. */
static void plan_blocks(batchlas_qr_job *job, const batchlas_view *a, int64_t count, int64_t vectors) {
    const int64_t width = batchlas_min(count, batchlas_qr_block_width(job->gpu, a));
    job->v = buffer_for(a->type, a->rows, width);
    job->triangle = buffer_for(a->type, width, width);
    job->products = buffer_for(a->type, batchlas_max(width * vectors, job->products.rows), 2);
}

static void plan_factoring(batchlas_qr_job *job, const batchlas_view *a) {
    const int64_t count = batchlas_min(a->rows, a->cols);
    job->factor_route = batchlas_route_to_factor(job->gpu, a);
    if (job->factor_route == BATCHLAS_QR_BLOCKED)
        plan_blocks(job, a, count, a->cols);
    if (job->factor_route != BATCHLAS_QR_CUBLAS && job->factor_route != BATCHLAS_QR_CUSOLVER)
        return;
    job->vendor_tau = buffer_for(a->type, 1, count);
    job->pointers = buffer_for(BATCHLAS_I32, POINTER_WORDS, 1);
    if (job->factor_route == BATCHLAS_QR_CUSOLVER)
        BATCHLAS_STEP(job, batchlas_cusolver_geqrf_bytes(&job->gpu->base, a, &job->solver_bytes));
}

static void plan_applying(batchlas_qr_job *job, const batchlas_view *a, int64_t count, int64_t vectors) {
    job->apply_route = batchlas_route_to_apply(job->gpu, a, vectors);
    if (job->apply_route != BATCHLAS_QR_ON_CHIP)
        plan_blocks(job, a, count, vectors);
}

/* For orgqr and ormqr themselves, which may go to cuSOLVER. */
static void plan_q(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t vectors) {
    if (batchlas_route_to_apply(job->gpu, &t->a, vectors) != BATCHLAS_QR_BLOCKED ||
        !batchlas_cusolver_applies_faster(job->gpu, t)) {
        plan_applying(job, &t->a, t->tau.cols, vectors);
        return;
    }
    job->apply_route = BATCHLAS_QR_CUSOLVER;
    job->vendor_tau = buffer_for(t->a.type, 1, t->tau.cols);
    job->pointers = buffer_for(BATCHLAS_I32, 1, 1);
    BATCHLAS_STEP(job, batchlas_cusolver_ormqr_bytes(&job->gpu->base, t, &job->solver_bytes));
}

static void use_q(batchlas_qr_job *job, const batchlas_qr_task *t, batchlas_qr_kind kind) {
    if (job->apply_route == BATCHLAS_QR_CUSOLVER)
        batchlas_ormqr_by_vendor(job, t);
    else
        batchlas_qr_blocked(job, t, kind);
}

static const char *route_name(const batchlas_qr_job *job) {
    return job->factor_route == BATCHLAS_QR_CUSOLVER || job->apply_route == BATCHLAS_QR_CUSOLVER ? "cusolver"
           : job->factor_route == BATCHLAS_QR_CUBLAS ? "cublas_pointers"
           : job->apply_route == BATCHLAS_QR_CUBLAS  ? "cublas"
                                                     : "own";
}

static batchlas_qr_task chunk_of(const batchlas_qr_task *task, int64_t first, int64_t count) {
    batchlas_qr_task chunk = *task;
    chunk.a = batchlas_view_chunk(&task->a, first, count);
    chunk.tau = batchlas_view_chunk(&task->tau, first, count);
    chunk.c = batchlas_view_chunk(&task->c, first, count);
    chunk.report = batchlas_report_from(task->report, first);
    return chunk;
}

/* Acquires the workspace that has been planned, and runs `steps` on as many items at a time as it holds. */
static batchlas_status run(batchlas_qr_job *job, const batchlas_qr_task *task,
                           void (*steps)(batchlas_qr_job *, const batchlas_qr_task *)) {
    enum { MOST_ITEMS = 1 << 22 };
    batchlas_queue *queue = &job->gpu->base;
    const char *obstacle = batchlas_dense_obstacle(&task->a, &task->tau, &task->c);
    if (obstacle && (job->factor_route == BATCHLAS_QR_CUBLAS || job->apply_route == BATCHLAS_QR_CUBLAS))
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "%s", obstacle);
    batchlas_view *const buffers[ARRAYS - 1] = {
        &job->magnitudes, &job->adjoint,    &job->tau,      &job->v,        &job->triangle,
        &job->products,   &job->vendor_tau, &job->pointers, &job->original, &job->shared_magnitudes};
    size_t bytes[ARRAYS - 1], fixed = job->solver_bytes, per_item = 0;
    for (int i = 0; i < ARRAYS - 1; i++) {
        bytes[i] = batchlas_item_bytes(buffers[i]);
        *(buffers[i]->stride ? &per_item : &fixed) += bytes[i];
    }
    if (job->status)
        return job->status;
    batchlas_chunks chunks =
        batchlas_acquire(queue, (batchlas_need){task->a.batch, MOST_ITEMS, fixed, per_item, ARRAYS});
    char *cursor = chunks.workspace;
    job->solver_work = batchlas_carve(&cursor, job->solver_bytes);
    for (int i = 0; i < ARRAYS - 1; i++)
        buffers[i]->data =
            batchlas_carve(&cursor, bytes[i] * (buffers[i]->stride ? (size_t)chunks.capacity : 1));
    while (batchlas_next_chunk(&chunks)) {
        const batchlas_qr_task chunk = chunk_of(task, chunks.first, chunks.count);
        for (int i = 0; i < ARRAYS - 1; i++)
            buffers[i]->batch = chunks.count;
        steps(job, &chunk);
        chunks.status = job->status;
    }
    queue->last_route = route_name(job);
    return chunks.status;
}

static batchlas_status run_on_chip(batchlas_qr_job *job, const batchlas_qr_task *task, batchlas_qr_kind kind) {
    batchlas_qr_run_on_chip(job, task, (batchlas_qr_step){.kind = kind});
    return job->status;
}

static void prescale(batchlas_qr_job *job, batchlas_qr_prescaling task, int64_t first_magnitude) {
    task.magnitudes = magnitudes_from(job, first_magnitude);
    BATCHLAS_STEP(job, batchlas_qr_prescale(job->gpu, &task));
}

static void finalise(batchlas_qr_job *job, const batchlas_qr_task *t, batchlas_qr_finalisation finalisation) {
    finalisation.factors.type = t->a.type;
    finalisation.magnitudes = magnitudes_from(job, 0);
    finalisation.report = t->report;
    BATCHLAS_STEP(job, batchlas_qr_finalise(job->gpu, &finalisation, t->a.batch));
}

/* Leaves R scaled, as the first magnitudes say. */
static void factor_scaled(batchlas_qr_job *job, const batchlas_qr_task *t) {
    if (job->factor_route == BATCHLAS_QR_ON_CHIP) {
        batchlas_qr_run_on_chip(
            job, t,
            (batchlas_qr_step){BATCHLAS_QR_FACTOR, .quiet = true, .magnitudes = magnitudes_from(job, 0)});
        return;
    }
    prescale(job, (batchlas_qr_prescaling){.view = t->a, .scales = true}, 0);
    if (job->factor_route == BATCHLAS_QR_BLOCKED)
        batchlas_qr_blocked(job, t, BATCHLAS_QR_FACTOR);
    else
        batchlas_geqrf_by_vendor(job, t);
}

static void factor(batchlas_qr_job *job, const batchlas_qr_task *t) {
    factor_scaled(job, t);
    finalise(job, t, (batchlas_qr_finalisation){.factors = t->a, .tau = t->tau});
}

batchlas_status batchlas_cuda_geqrf(batchlas_queue *queue, const batchlas_geqrf_task *t) {
    batchlas_qr_job job = {.gpu = batchlas_gpu_of(queue), .magnitudes = buffer_for(BATCHLAS_I32, t->a.cols, 1)};
    plan_factoring(&job, &t->a);
    if (job.vendor_tau.cols)
        job.original = buffer_for(t->a.type, t->a.rows, t->a.cols);
    return job.factor_route == BATCHLAS_QR_ON_CHIP ? run_on_chip(&job, t, BATCHLAS_QR_FACTOR)
                                                   : run(&job, t, factor);
}

/* Measures the reflectors and tau, which takes two magnitudes for each reflector. */
static void inspect_reflectors(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t first_magnitude) {
    const batchlas_view v = batchlas_reflectors_of(t);
    prescale(job, (batchlas_qr_prescaling){.view = v, .below_diagonal = true}, first_magnitude);
    prescale(job, (batchlas_qr_prescaling){.view = t->tau}, first_magnitude + v.cols);
}

static void form(batchlas_qr_job *job, const batchlas_qr_task *t) {
    inspect_reflectors(job, t, 0);
    use_q(job, t, BATCHLAS_QR_FORM);
    finalise(job, t, (batchlas_qr_finalisation){0});
}

batchlas_status batchlas_cuda_orgqr(batchlas_queue *queue, const batchlas_orgqr_task *t) {
    batchlas_qr_job job = {.gpu = batchlas_gpu_of(queue),
                           .magnitudes = buffer_for(BATCHLAS_I32, 2 * t->tau.cols, 1)};
    plan_q(&job, t, t->a.cols);
    return job.apply_route == BATCHLAS_QR_ON_CHIP ? run_on_chip(&job, t, BATCHLAS_QR_FORM) : run(&job, t, form);
}

/* Leaves c scaled, as the magnitudes from `first_magnitude` on say. */
static void apply_scaled(batchlas_qr_job *job, const batchlas_qr_task *t, int64_t first_magnitude) {
    if (job->apply_route == BATCHLAS_QR_ON_CHIP) {
        batchlas_qr_run_on_chip(job, t,
                                (batchlas_qr_step){BATCHLAS_QR_APPLY, .quiet = true,
                                                   .magnitudes = magnitudes_from(job, first_magnitude)});
        return;
    }
    prescale(job, (batchlas_qr_prescaling){.view = t->c, .by_rows = t->right, .scales = true}, first_magnitude);
    use_q(job, t, BATCHLAS_QR_APPLY);
}

static void apply(batchlas_qr_job *job, const batchlas_qr_task *t) {
    if (job->shares_q) {
        batchlas_qr_job once = {.gpu = job->gpu, .status = job->status, .magnitudes = job->shared_magnitudes};
        const batchlas_qr_task first = chunk_of(t, 0, 1);
        inspect_reflectors(&once, &first, 0);
        job->status = once.status;
    } else {
        inspect_reflectors(job, t, t->right ? t->c.rows : t->c.cols);
    }
    apply_scaled(job, t, 0);
    finalise(job, t,
             (batchlas_qr_finalisation){.c = t->c,
                                        .shared = {job->shared_magnitudes.data, job->shared_magnitudes.rows},
                                        .by_rows = t->right});
}

batchlas_status batchlas_cuda_ormqr(batchlas_queue *queue, const batchlas_ormqr_task *t) {
    const int64_t vectors = t->right ? t->c.rows : t->c.cols;
    batchlas_qr_job job = {.gpu = batchlas_gpu_of(queue),
                           .magnitudes = buffer_for(BATCHLAS_I32, vectors + 2 * t->tau.cols, 1)};
    plan_q(&job, t, vectors);
    /* On chip, each item would read the reflectors again. */
    const bool rereads =
        t->tau.cols >= vectors * batchlas_tuning_of(queue, t->a.type).qr.shared_reflectors_per_vector;
    job.shares_q = job.apply_route != BATCHLAS_QR_CUSOLVER && batchlas_view_is_shared(&t->a) &&
                   batchlas_view_is_shared(&t->tau) && !batchlas_view_is_irregular(&t->c) &&
                   (rereads || job.apply_route != BATCHLAS_QR_ON_CHIP);
    if (job.shares_q) {
        job.apply_route = job.apply_route == BATCHLAS_QR_ON_CHIP ? BATCHLAS_QR_BLOCKED : job.apply_route;
        plan_blocks(&job, &t->a, t->tau.cols, vectors);
        job.v = shared(job.v);
        job.triangle = shared(job.triangle);
        job.magnitudes = buffer_for(BATCHLAS_I32, vectors, 1);
        job.shared_magnitudes = shared(buffer_for(BATCHLAS_I32, 2 * t->tau.cols, 1));
    }
    return job.apply_route == BATCHLAS_QR_ON_CHIP ? run_on_chip(&job, t, BATCHLAS_QR_APPLY)
                                                  : run(&job, t, apply);
}

/* Solves with R, or its adjoint, for the leading rows of c. */
static void substitute(batchlas_qr_job *job, const batchlas_qr_task *t, batchlas_trans trans) {
    const batchlas_axis n = batchlas_cols_of(&t->a);
    const batchlas_trsm_task task = {.a = batchlas_leading_block(t->a, n, n),
                                     .b = batchlas_leading_block(t->c, n, batchlas_cols_of(&t->c)),
                                     .alpha = {1, 0},
                                     .trans = trans,
                                     .upper = true,
                                     .quiet = true};
    BATCHLAS_STEP(job, batchlas_cuda_trsm(&job->gpu->base, &task));
}

/* The task that factors a tall a for gels, with tau in the workspace. */
static batchlas_qr_task factoring(const batchlas_qr_job *job, batchlas_view a, batchlas_view b, bool adjoint) {
    return (batchlas_qr_task){
        .a = a,
        .tau = batchlas_leading_block(job->tau, batchlas_axis_of_length(1), batchlas_cols_of(&a)),
        .c = b,
        .adjoint = adjoint};
}

static void solve_tall(batchlas_qr_job *job, const batchlas_qr_task *task) {
    const batchlas_qr_task t = factoring(job, task->a, task->c, true);
    if (job->factor_route == BATCHLAS_QR_CUBLAS) {
        prescale(job, (batchlas_qr_prescaling){.view = t.a, .scales = true}, 0);
        prescale(job, (batchlas_qr_prescaling){.view = t.c, .scales = true}, t.a.cols);
        batchlas_gels_by_vendor(job, &t);
    } else {
        factor_scaled(job, &t);
        apply_scaled(job, &t, t.a.cols);
        substitute(job, &t, BATCHLAS_NO_TRANS);
    }
    finalise(job, task,
             (batchlas_qr_finalisation){.factors = t.a, .c = t.c, .unknowns = true, .needs_full_rank = true});
}

static void copy_adjoint(batchlas_qr_job *job, batchlas_view from, batchlas_view to) {
    const batchlas_add_task task = {.a = from, .b = to, .alpha = {1, 0}, .trans = BATCHLAS_CONJ_TRANS};
    BATCHLAS_STEP(job, batchlas_cuda_add(&job->gpu->base, &task));
}

/* With a^H = Q R, the shortest solution is Q R^-H b. Scaling a row of a scales that row of b. */
static void solve_wide(batchlas_qr_job *job, const batchlas_qr_task *task) {
    const batchlas_axis m = batchlas_rows_of(&task->a), n = batchlas_cols_of(&task->a);
    const batchlas_qr_task t = factoring(job, batchlas_leading_block(job->adjoint, n, m), task->c, false);
    copy_adjoint(job, task->a, t.a);
    factor_scaled(job, &t);
    const batchlas_view b = batchlas_leading_block(t.c, m, batchlas_cols_of(&t.c));
    prescale(job,
             (batchlas_qr_prescaling){
                 .view = b, .of_rows = magnitudes_from(job, 0), .cleared_to = n, .scales = true},
             m.length);
    substitute(job, &t, BATCHLAS_CONJ_TRANS);

    if (job->apply_route == BATCHLAS_QR_ON_CHIP)
        batchlas_qr_run_on_chip(job, &t, (batchlas_qr_step){.kind = BATCHLAS_QR_APPLY, .quiet = true});
    else
        batchlas_qr_blocked(job, &t, BATCHLAS_QR_APPLY);
    finalise(job, task, (batchlas_qr_finalisation){.factors = t.a, .c = t.c, .needs_full_rank = true});
    copy_adjoint(job, t.a, task->a);
}

batchlas_status batchlas_cuda_gels(batchlas_queue *queue, const batchlas_gels_task *t) {
    const bool wide = t->a.rows < t->a.cols;
    const int64_t count = batchlas_min(t->a.rows, t->a.cols);
    batchlas_qr_job job = {.gpu = batchlas_gpu_of(queue),
                           .magnitudes = buffer_for(BATCHLAS_I32, count + t->c.cols, 1),
                           .tau = buffer_for(t->a.type, 1, count)};
    if (wide) {
        job.adjoint = batchlas_leading_block(buffer_for(t->a.type, t->a.cols, t->a.rows),
                                             batchlas_cols_of(&t->a), batchlas_rows_of(&t->a));
        job.adjoint.batch = t->a.batch;
    }
    const batchlas_view *tall = wide ? &job.adjoint : &t->a;
    plan_factoring(&job, tall);
    if (wide || job.factor_route != BATCHLAS_QR_CUBLAS)
        plan_applying(&job, tall, count, t->c.cols);
    return run(&job, t, wide ? solve_wide : solve_tall);
}
