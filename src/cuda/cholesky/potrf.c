/* potrf, potrs and posv on the GPU: the choice of route, and the blocked factorisation. */
#include "cuda/blas/blas.h"
#include "cuda/cholesky/kernels.h"
#include "cuda/cholesky/potrf_vendor.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"
#include "cuda/triangular/triangular.h"

typedef struct plan {
    const batchlas_cholesky_task *task;
    batchlas_choice choice;
    bool singles; /* cuSOLVER's potrf, an item at a time, rather than potrfBatched */
    bool blocked; /* panels, with gemm and trsm between them */
} plan;

static bool is_few(batchlas_queue *queue, const batchlas_view *a) {
    return batchlas_planned_batch(batchlas_gpu_of(queue), a->batch) <
           batchlas_tuning_of(queue, a->type).few_items_below;
}

static plan plan_for(batchlas_queue *queue, const batchlas_cholesky_task *t) {
    const batchlas_view *a = &t->a;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const bool few_and_large =
        a->batch < tuning.potrf.cusolver_items_below && a->rows >> a->batch >= tuning.potrf.cusolver_order;

    plan p = {.task = t};
    if (a->rows)
        p.choice = batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(a, a, &t->b),
                                     .vendor_is_faster = few_and_large});
    p.singles = few_and_large && !p.choice.pointers;
    p.blocked = a->rows > (is_few(queue, a) ? tuning.potrf.few_items_one_block_to : tuning.potrf.one_block_to);
    return p;
}

static bool takes_two_rows(batchlas_queue *queue, const batchlas_potrf_step *step) {
    const batchlas_cholesky_task *t = step->task;
    const bool plain =
        !queue->in_size_class && !batchlas_view_is_indirect(&t->a) && !batchlas_view_is_indirect(&t->b);
    const size_t bytes = batchlas_type_size(t->a.type);
    return plain && !t->upper && !step->fused && t->a.rows > BATCHLAS_POTRF_TWO_ROWS_ABOVE(bytes) &&
           t->a.rows <= BATCHLAS_POTRF_TWO_ROWS_TO(bytes);
}

static batchlas_status in_one_launch(batchlas_queue *queue, batchlas_potrf_step step) {
    static batchlas_potrf_kernel *const small[] = {BATCHLAS_EACH_TYPE(batchlas_potrf_in_registers)};
    static batchlas_potrf_kernel *const large[] = {BATCHLAS_EACH_TYPE(batchlas_potrf_by_panels)};
    static batchlas_potrf_kernel *const two_rows[] = {BATCHLAS_EACH_TYPE(batchlas_potrf_two_rows)};
    const batchlas_view *a = &step.task->a;
    step.on_chip =
        is_few(queue, a) || a->rows <= batchlas_tuning_of(queue, a->type).potrf.on_chip_to[step.task->upper];
    return (takes_two_rows(queue, &step) ? two_rows
            : a->rows <= BATCHLAS_POTRF_REGISTERS
                ? small
                : large)[batchlas_type_index(a->type)](batchlas_gpu_of(queue), &step);
}

/* The stored block for these rows and columns of L. */
static batchlas_view block_of(const batchlas_cholesky_task *t, batchlas_slice rows, batchlas_slice cols) {
    return batchlas_view_block(t->a, t->upper ? cols : rows, t->upper ? rows : cols);
}

/* Takes the columns before `panel` off the given rows of it. */
static batchlas_gemm_task update_of(const batchlas_cholesky_task *t, batchlas_slice rows,
                                    batchlas_slice panel) {
    const batchlas_slice earlier = batchlas_range(0, panel.begin);
    return (batchlas_gemm_task){.a = block_of(t, t->upper ? panel : rows, earlier),
                                .b = block_of(t, t->upper ? rows : panel, earlier),
                                .c = block_of(t, rows, panel),
                                .alpha = batchlas_real(-1),
                                .beta = batchlas_real(1),
                                .trans_a = t->upper ? BATCHLAS_CONJ_TRANS : BATCHLAS_NO_TRANS,
                                .trans_b = t->upper ? BATCHLAS_NO_TRANS : BATCHLAS_CONJ_TRANS,
                                .k = panel.begin};
}

static batchlas_status factor_diagonal(batchlas_queue *queue, const batchlas_cholesky_task *t,
                                       batchlas_slice panel, int32_t *info_buffer) {
    batchlas_status status = BATCHLAS_OK;
    if (panel.begin)
        status = batchlas_structured_own(
            queue, &(batchlas_structured_task){.product = update_of(t, panel, panel),
                                               .form = BATCHLAS_ONE_TRIANGLE,
                                               .upper = t->upper,
                                               .hermitian = batchlas_is_complex(t->a.type)});
    const batchlas_view block = block_of(t, panel, panel);
    const batchlas_cholesky_task task = {.a = block, .b = block, .upper = t->upper};
    return status
               ? status
               : in_one_launch(queue, (batchlas_potrf_step){&task,
                                                            {.info_buffer = info_buffer, .offset = panel.begin},
                                                            .inner = true});
}

static batchlas_status solve_below(batchlas_queue *queue, const batchlas_cholesky_task *t,
                                   batchlas_slice panel) {
    const batchlas_slice below = batchlas_from(panel.end);
    batchlas_status status = BATCHLAS_OK;
    if (panel.begin) {
        const batchlas_gemm_task update = update_of(t, below, panel);
        status = batchlas_inner_gemm(queue, &update);
    }
    const batchlas_trsm_task solve = {.a = block_of(t, panel, panel),
                                      .b = block_of(t, below, panel),
                                      .alpha = batchlas_real(1),
                                      .trans = BATCHLAS_CONJ_TRANS,
                                      .right = !t->upper,
                                      .upper = t->upper,
                                      .quiet = true};
    return status ? status : batchlas_cuda_trsm(queue, &solve);
}

static batchlas_status by_blocks(batchlas_queue *queue, const batchlas_cholesky_task *t, int32_t *info_buffer) {
    const int64_t n = t->a.rows, width = batchlas_tuning_of(queue, t->a.type).potrf.panel;
    batchlas_status status = batchlas_sweep_triangles(
        queue, &(batchlas_sweep){.kind = BATCHLAS_SWEEP_HERMITIAN, .a = t->a, .upper = t->upper},
        &(batchlas_info_sink){.info_buffer = info_buffer});
    for (int64_t left = 0; !status && left < n; left += width) {
        const batchlas_slice panel = batchlas_range(left, batchlas_min(left + width, n));
        status = factor_diagonal(queue, t, panel, info_buffer);
        if (!status && panel.end < n)
            status = solve_below(queue, t, panel);
    }
    return status;
}

static batchlas_status run_chunk(batchlas_queue *queue, const void *argument, batchlas_info_chunk chunk) {
    const plan *p = argument;
    batchlas_cholesky_task t = *p->task;
    t.a = batchlas_view_chunk(&t.a, chunk.first, chunk.count);
    t.b = batchlas_view_chunk(&t.b, chunk.first, chunk.count);
    batchlas_status status =
        p->choice.vendor ? batchlas_potrf_by_vendor(queue, &t, p->singles, chunk)
        : p->blocked     ? by_blocks(queue, &t, chunk.info_buffer)
                         : in_one_launch(queue, (batchlas_potrf_step){.task = &t,
                                                                      .sink = {.info_buffer = chunk.info_buffer}});
    if (status || !t.b.cols)
        return status;
    const batchlas_trsm_task solve = batchlas_cholesky_solve(&t, false);
    const batchlas_info_sink sink = {.info_buffer = chunk.info_buffer, .no_index = true};
    status = p->choice.vendor && p->choice.forced
                 ? batchlas_trsm_by_vendor(queue, &solve, true, sink, (void **)chunk.workspace)
                 : batchlas_trsm_by_own(queue, &solve, true, sink);
    return status ? status : batchlas_spoil_solutions(queue, &t.b, chunk.info_buffer);
}

static batchlas_status factor(batchlas_queue *queue, const void *argument) {
    const batchlas_cholesky_task *t = argument;
    const plan p = plan_for(queue, t);
    if (p.choice.status)
        return p.choice.status;
    const bool fused = t->b.cols && t->a.rows <= BATCHLAS_POTRF_REGISTERS &&
                       t->b.cols <= batchlas_tuning_of(queue, t->a.type).potrf.fused_rhs_to;
    if (!p.choice.vendor && !p.blocked && (fused || !t->b.cols))
        return in_one_launch(queue, (batchlas_potrf_step){t, {.report = &t->report}, .fused = fused});

    batchlas_info_job job = {
        .run = run_chunk, .argument = &p, .batch = t->a.batch, .most_items = INT64_MAX, .report = t->report};
    batchlas_status status = BATCHLAS_OK;
    if (p.choice.vendor) {
        queue->last_route = "cusolver";
        status = batchlas_potrf_vendor_needs(queue, &t->a, p.singles, &job);
    }
    return status ? status : batchlas_with_info_buffer(queue, &job);
}

batchlas_status batchlas_cuda_cholesky(batchlas_queue *queue, const batchlas_cholesky_task *task) {
    if (!task->factors) {
        const batchlas_trsm_task solve = batchlas_cholesky_solve(task, false);
        return batchlas_trsm_routed(queue, &solve, true);
    }
    if (batchlas_suits_one_launch(queue, &task->a, batchlas_view_is_mixed(&task->b),
                                  batchlas_tuning_of(queue, task->a.type).trsm.halves_above))
        return factor(queue, task);
    batchlas_cholesky_task t = *task;
    return batchlas_in_size_classes(
        queue, &(batchlas_size_classes_task){
                   factor, &t, &t.report,
                   .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M}, {&t.b, BATCHLAS_DIM_M, BATCHLAS_DIM_R}},
                   .writes_first = true});
}
