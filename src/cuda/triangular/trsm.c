/* trsm on the GPU: the choice of route, and the halving of large triangles. */
#include "core/size_classes.h"
#include "cuda/blas/blas.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"
#include "cuda/triangular/kernels.h"
#include "cuda/triangular/triangular.h"

/* Halves begin on multiples of the kernel's tiles. */
enum { TILE = 32 };

/* The right-hand sides of a group in which a lane holds one of them. */
enum { MOST_COLUMNS = 16 };

static bool has_work(const batchlas_trsm_task *t) {
    return !batchlas_view_is_empty(&t->b) && !batchlas_is_zero(t->alpha);
}

static int64_t rhs_in_batch(batchlas_queue *queue, const batchlas_trsm_task *t) {
    return batchlas_trsm_count(t) * batchlas_planned_batch(batchlas_gpu_of(queue), t->b.batch);
}

/* Whether to give an item's many right-hand sides to many warps, since the batch would leave the card idle. */
static bool spreads_rhs(batchlas_queue *queue, const batchlas_tuning *tuning, const batchlas_trsm_task *t) {
    return batchlas_min(batchlas_trsm_count(t), t->a.rows) > MOST_COLUMNS &&
           rhs_in_batch(queue, t) <= tuning->trsm.spread_rhs_to;
}

static batchlas_trsm_plan plan_for(batchlas_queue *queue, const batchlas_tuning *tuning,
                                   const batchlas_trsm_task *t) {
    const int64_t count = batchlas_trsm_count(t);
    const bool spreads = spreads_rhs(queue, tuning, t);
    const bool one_each = count <= 1 || (spreads && rhs_in_batch(queue, t) <= tuning->trsm.one_rhs_a_warp_to);
    batchlas_trsm_plan p = {.by_rows = spreads || count <= BATCHLAS_TRSM_FEW, .lanes = 4};
    while (p.lanes < (p.by_rows ? TILE : MOST_COLUMNS) && p.lanes < t->a.rows)
        p.lanes *= 2;
    p.width = one_each ? 1 : p.by_rows ? BATCHLAS_TRSM_FEW : p.lanes;
    p.groups = batchlas_max(1, batchlas_ceil_div(count, p.width));
    return p;
}

/* Whether to halve the triangle, with a gemm between the halves, rather than solve in one launch. A few
 * right-hand sides are bound by reading the triangle, which a warp for each item does well. */
static bool takes_halves(batchlas_queue *queue, const batchlas_tuning *tuning, const batchlas_trsm_task *t) {
    const bool unchecked =
        !queue->in_size_class && (batchlas_view_is_irregular(&t->a) || batchlas_view_is_irregular(&t->b));
    if (!has_work(t) || unchecked)
        return false;
    if (batchlas_trsm_count(t) > BATCHLAS_TRSM_FEW)
        return t->a.rows >
               (spreads_rhs(queue, tuning, t) ? tuning->trsm.few_rhs_halves_above : tuning->trsm.halves_above);
    return t->a.rows > tuning->trsm.few_rhs_halves_above &&
           batchlas_planned_batch(batchlas_gpu_of(queue), t->a.batch) < tuning->few_items_below;
}

static batchlas_trsm_task diagonal_block(batchlas_trsm_task t, batchlas_slice range) {
    t.a = batchlas_view_block(t.a, range, range);
    t.b = batchlas_view_block(t.b, t.right ? batchlas_all() : range, t.right ? range : batchlas_all());
    return t;
}

static batchlas_status by_halves(batchlas_queue *queue, const batchlas_trsm_task *t, batchlas_info_sink sink) {
    const int64_t cut = batchlas_round_up(t->a.rows / 2, TILE);
    const batchlas_slice halves[] = {batchlas_range(0, cut), batchlas_from(cut)};
    const bool backwards = (t->upper != (t->trans != BATCHLAS_NO_TRANS)) != t->right;
    const batchlas_trsm_task first = diagonal_block(*t, halves[backwards]);
    batchlas_trsm_task second = diagonal_block(*t, halves[!backwards]);
    second.alpha = batchlas_real(1);
    batchlas_info_sink of_half[] = {sink, sink};
    of_half[1].offset += cut;

    const batchlas_view between = batchlas_view_block(t->a, halves[!t->upper], halves[t->upper]);
    const batchlas_gemm_task update = {.a = t->right ? first.b : between,
                                       .b = t->right ? between : first.b,
                                       .c = second.b,
                                       .alpha = batchlas_real(-1),
                                       .beta = t->alpha,
                                       .trans_a = t->right ? BATCHLAS_NO_TRANS : t->trans,
                                       .trans_b = t->right ? t->trans : BATCHLAS_NO_TRANS,
                                       .k = first.a.rows};
    batchlas_status status = batchlas_trsm_by_own(queue, &first, false, of_half[backwards]);
    if (!status)
        status = batchlas_inner_gemm(queue, &update);
    return status ? status : batchlas_trsm_by_own(queue, &second, false, of_half[!backwards]);
}

static batchlas_status by_kernel(batchlas_queue *queue, const batchlas_trsm_task *t, batchlas_trsm_plan plan,
                                 bool and_adjoint, batchlas_info_sink sink) {
    static batchlas_trsm_kernel *const own[] = {BATCHLAS_EACH_TYPE(batchlas_trsm_own)};
    return own[batchlas_type_index(t->b.type)](batchlas_gpu_of(queue), t, plan, and_adjoint, &sink);
}

batchlas_status batchlas_trsm_by_own(batchlas_queue *queue, const batchlas_trsm_task *t, bool and_adjoint,
                                     batchlas_info_sink sink) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->b.type);
    if (!takes_halves(queue, &tuning, t))
        return by_kernel(queue, t, plan_for(queue, &tuning, t), and_adjoint, sink);
    const batchlas_status status = by_halves(queue, t, sink);
    const batchlas_trsm_task adjoint = batchlas_trsm_adjoint(*t);
    return status || !and_adjoint ? status : by_halves(queue, &adjoint, sink);
}

/* cuBLAS gives a lone item the whole card. Its complex division is not trusted at the ends of the range. */
static bool singly_is_faster(batchlas_queue *queue, const batchlas_trsm_task *t) {
    if (t->b.batch != 1 || queue->route != BATCHLAS_ROUTE_AUTO || !has_work(t) ||
        batchlas_is_complex(t->b.type))
        return false;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->b.type);
    return t->a.rows >= tuning.trsm.singly_from && !spreads_rhs(queue, &tuning, t) &&
           !batchlas_view_is_indirect(&t->a) && !batchlas_view_is_indirect(&t->b) &&
           !batchlas_dense_obstacle(&t->a, &t->b, &t->b) && !queue->backend->capturing(queue);
}

typedef struct solves {
    const batchlas_trsm_task *task;
    bool and_adjoint, vendor, singly;
} solves;

static batchlas_status solve_chunk(batchlas_queue *queue, const void *argument, batchlas_info_chunk chunk) {
    const solves *s = argument;
    batchlas_trsm_task t = *s->task;
    t.a = batchlas_view_chunk(&t.a, chunk.first, chunk.count);
    t.b = batchlas_view_chunk(&t.b, chunk.first, chunk.count);
    const batchlas_info_sink sink = {.info_buffer = chunk.info_buffer};
    const batchlas_status status = s->vendor
                                       ? batchlas_trsm_by_vendor(queue, &t, s->and_adjoint, sink,
                                                                 s->singly ? NULL : (void **)chunk.workspace)
                                       : batchlas_trsm_by_own(queue, &t, s->and_adjoint, sink);
    return status ? status : batchlas_spoil_solutions(queue, &t.b, chunk.info_buffer);
}

/* The two panels, and the fewest right-hand sides worth a block, must fit the shared memory. */
bool batchlas_fits_on_chip_solve(batchlas_queue *queue, const batchlas_view *a) {
    const batchlas_tuning tuning = batchlas_tuning_of(queue, a->type);
    const int64_t beside_rhs = 20 * (a->rows + 12) * (int64_t)batchlas_type_size(a->type) + 2048;
    return a->rows && a->rows <= tuning.trsm.on_chip_to &&
           beside_rhs + tuning.trsm.rhs_bytes <= batchlas_gpu_of(queue)->card.shared_per_block;
}

batchlas_status batchlas_solve_on_chip(batchlas_queue *queue, const batchlas_on_chip_solve *solve) {
    static batchlas_on_chip_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_solve_on_chip)};
    return kernels[batchlas_type_index(solve->a.type)](batchlas_gpu_of(queue), solve);
}

/* Whether a block can solve for several items with one reading of their triangle. */
static bool shares_triangle(batchlas_queue *queue, const batchlas_tuning *tuning, const batchlas_trsm_task *t) {
    return has_work(t) && batchlas_view_is_shared(&t->a) && !batchlas_view_is_irregular(&t->b) &&
           batchlas_trsm_count(t) <= tuning->trsm.most_rhs && batchlas_fits_on_chip_solve(queue, &t->a);
}

static batchlas_status solve_shared(batchlas_queue *queue, const batchlas_trsm_task *t, bool and_adjoint) {
    const bool transposed = (t->trans != BATCHLAS_NO_TRANS) != t->right,
               conjugated = t->trans == BATCHLAS_CONJ_TRANS;
    return batchlas_solve_on_chip(
        queue, &(batchlas_on_chip_solve){.a = t->a,
                                         .b = t->b,
                                         .alpha = t->alpha,
                                         .passes = {{t->upper, transposed, conjugated, t->unit},
                                                    {t->upper, !transposed, !conjugated, t->unit}},
                                         .pass_count = 1 + and_adjoint,
                                         .right = t->right,
                                         .report = t->report});
}

static batchlas_status solve(batchlas_queue *queue, const void *argument) {
    const batchlas_trsm_task *t = ((const solves *)argument)->task;
    const bool and_adjoint = ((const solves *)argument)->and_adjoint;
    batchlas_choice choice = {0};
    if (has_work(t))
        choice = batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = batchlas_dense_obstacle(&t->a, &t->b, &t->b)});
    if (choice.status)
        return choice.status;
    /* cuBLAS need not divide by a subnormal. No Cholesky factor has one on its diagonal. */
    const bool singly = (and_adjoint || t->unit) && singly_is_faster(queue, t);
    const solves s = {t, and_adjoint, choice.vendor || singly, singly};
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->b.type);
    if (!s.vendor && shares_triangle(queue, &tuning, t))
        return solve_shared(queue, t, and_adjoint);
    const batchlas_trsm_plan plan = plan_for(queue, &tuning, t);
    if (!s.vendor && !takes_halves(queue, &tuning, t) && plan.groups == 1)
        return by_kernel(queue, t, plan, and_adjoint, (batchlas_info_sink){.report = &t->report});
    queue->last_route = singly ? "cublas" : s.vendor ? "cublas_pointers" : "own";
    return batchlas_with_info_buffer(
        queue, &(batchlas_info_job){.run = solve_chunk,
                                    .argument = &s,
                                    .batch = t->b.batch,
                                    .most_items = s.vendor ? BATCHLAS_TRSM_VENDOR_ITEMS : INT64_MAX,
                                    .per_item = choice.vendor ? 2 * sizeof(void *) : 0,
                                    .report = t->report});
}

batchlas_status batchlas_trsm_routed(batchlas_queue *queue, const batchlas_trsm_task *task, bool and_adjoint) {
    const solves whole = {task, .and_adjoint = and_adjoint};
    if (batchlas_suits_one_launch(queue, &task->a, batchlas_view_is_mixed(&task->b),
                                  batchlas_tuning_of(queue, task->a.type).trsm.halves_above))
        return solve(queue, &whole);
    batchlas_trsm_task t = *task;
    return batchlas_in_size_classes(
        queue, &(batchlas_size_classes_task){solve, &(solves){&t, .and_adjoint = and_adjoint}, &t.report,
                                             .operands = {{&t.a, BATCHLAS_DIM_M, BATCHLAS_DIM_M},
                                                          {&t.b, t.right ? BATCHLAS_DIM_R : BATCHLAS_DIM_M,
                                                           t.right ? BATCHLAS_DIM_M : BATCHLAS_DIM_R}}});
}

batchlas_status batchlas_cuda_trsm(batchlas_queue *queue, const batchlas_trsm_task *task) {
    if (task->quiet && singly_is_faster(queue, task))
        return batchlas_trsm_singly(queue, task, false);
    return task->quiet ? batchlas_trsm_by_own(queue, task, false, (batchlas_info_sink){0})
                       : batchlas_trsm_routed(queue, task, false);
}
