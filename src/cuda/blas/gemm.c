/* gemm on the GPU: the choice of route and of kernel. */
#include "cuda/blas/gemm_vendor.h"
#include "cuda/blas/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/route.h"
#include "cuda/runtime/size_classes.h"

static bool has_scalars(const batchlas_gemm_task *t) { return t->alphas.type || t->betas.type; }

static bool is_long(const batchlas_tuning *tuning, const batchlas_gemm_task *t) {
    return batchlas_max(t->c.rows, t->c.cols) <= tuning->gemm.long_sides_to && t->k >= tuning->gemm.long_from;
}

/* Whether gemm_shared.cu is the kernel: for a broadcast a, or for one very wide item. */
static bool keeps_a_on_chip(batchlas_queue *queue, const batchlas_tuning *tuning, const batchlas_gemm_task *t) {
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const bool shared = batchlas_view_is_shared(&t->a) || batchlas_planned_batch(gpu, t->c.batch) == 1;
    return shared && t->trans_b == BATCHLAS_NO_TRANS &&
           t->c.cols * t->c.batch <= BATCHLAS_GEMM_SHARED_COLUMNS && t->c.type == BATCHLAS_F64 &&
           !has_scalars(t) && !t->vacancies && t->k <= BATCHLAS_GEMM_SHARED_DEPTH &&
           batchlas_min(t->c.rows, t->k) >= tuning->gemm.shared_sides_from &&
           t->c.cols * batchlas_planned_batch(gpu, t->c.batch) >= tuning->gemm.shared_columns_from &&
           batchlas_gemm_shared_bytes(t) <= gpu->card.shared_per_block;
}

static bool is_shallow(const batchlas_tuning *tuning, const batchlas_gemm_task *t) {
    return t->k <= batchlas_min(tuning->gemm.shallow_depth_to, BATCHLAS_GEMM_SHALLOW_DEPTH) &&
           !has_scalars(t) && !t->vacancies && !batchlas_gemm_is_indirect(t) && t->c.cols > 1 &&
           t->c.rows >= tuning->gemm.shallow_rows_from;
}

static bool is_thin(const batchlas_tuning *tuning, const batchlas_gemm_task *t) {
    const int64_t side = batchlas_min(t->c.rows, t->c.cols);
    if (batchlas_max(t->c.rows, t->c.cols) <= tuning->gemm.long_sides_to)
        return true;
    if (side == 1)
        return t->k * (t->trans_a == BATCHLAS_NO_TRANS ? 1 : 2) <= tuning->gemm.vector_depth_to;
    for (size_t i = 0; i < sizeof tuning->gemm.thin / sizeof *tuning->gemm.thin; i++)
        if (side <= tuning->gemm.thin[i].side_to && t->k <= tuning->gemm.thin[i].depth_to)
            return true;
    return false;
}

static bool vendor_is_faster(batchlas_queue *queue, const batchlas_tuning *tuning,
                             const batchlas_gemm_task *t) {
    const int64_t size = batchlas_max(batchlas_max(t->c.rows, t->c.cols), t->k);
    if (keeps_a_on_chip(queue, tuning, t) ||
        (size <= tuning->gemm.brief_size_to && t->c.batch <= tuning->gemm.brief_items_to))
        return false;
    /* cuBLAS cuts a long inner dimension among blocks where the items leave the card idle. */
    if (t->k >= tuning->gemm.long_from && t->c.batch * t->c.rows * t->c.cols < tuning->gemm.few_sums_below)
        return true;
    batchlas_gemm_task wide;
    if (batchlas_min(t->c.rows, t->k) > tuning->gemm.joined_sides_above && batchlas_gemm_joins(t, &wide))
        return true;
    if (is_thin(tuning, t))
        return false;
    if (batchlas_min(t->c.rows, t->c.cols) == 1)
        return true;
    if (tuning->gemm.odd_ld_own_to && (t->a.ld | t->b.ld) % 2)
        return size > tuning->gemm.odd_ld_own_to;
    return size > tuning->gemm.own_to[(size > 32) + (size > 64) + (size > 128)];
}

static batchlas_status multiply_mixed(batchlas_queue *queue, const batchlas_gemm_task *t) {
    static batchlas_gemm_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_gemm_mixed)};
    return kernels[batchlas_type_index(t->c.type)](batchlas_gpu_of(queue), t);
}

/* Any listed operands have been checked. */
static batchlas_status multiply(batchlas_queue *queue, const void *argument) {
    static batchlas_gemm_kernel *const uniform[] = {BATCHLAS_EACH_TYPE(batchlas_gemm_uniform)};
    const batchlas_gemm_task *t = argument;
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->c.type);
    const bool multiplies = batchlas_gemm_multiplies(t);
    if (multiplies) {
        const char *obstacle = has_scalars(t) ? "cuBLAS takes no alpha or beta for each item"
                               : t->vacancies ? "cuBLAS cannot skip items"
                                              : batchlas_dense_obstacle(&t->a, &t->b, &t->c);
        const batchlas_choice choice = batchlas_choose_route(
            queue, (batchlas_routes){.vendor_obstacle = obstacle,
                                     .vendor_is_faster = vendor_is_faster(queue, &tuning, t)});
        if (choice.status || choice.vendor)
            return choice.status ? choice.status : batchlas_gemm_by_vendor(queue, t, choice.pointers);
    }
    if (batchlas_gemm_is_mixed(t))
        return multiply_mixed(queue, t);
    if (batchlas_view_is_interleaved(&t->a) || batchlas_view_is_interleaved(&t->b) ||
        batchlas_view_is_interleaved(&t->c))
        return batchlas_gemm_interleaved(gpu, t);
    if (multiplies && keeps_a_on_chip(queue, &tuning, t))
        return batchlas_gemm_shared(gpu, t);
    if (multiplies && is_shallow(&tuning, t))
        return batchlas_gemm_shallow(gpu, t);
    if (multiplies && is_long(&tuning, t))
        return batchlas_gemm_long(gpu, t);
    return uniform[batchlas_type_index(t->c.type)](gpu, t);
}

batchlas_size_classes_task batchlas_product_classes(batchlas_gemm_task *t) {
    const bool ta = t->trans_a != BATCHLAS_NO_TRANS, tb = t->trans_b != BATCHLAS_NO_TRANS;
    return (batchlas_size_classes_task){
        .report = &t->report,
        .operands = {{&t->c, BATCHLAS_DIM_M, BATCHLAS_DIM_N},
                     {&t->a, ta ? BATCHLAS_DIM_R : BATCHLAS_DIM_M, ta ? BATCHLAS_DIM_M : BATCHLAS_DIM_R},
                     {&t->b, tb ? BATCHLAS_DIM_N : BATCHLAS_DIM_R, tb ? BATCHLAS_DIM_R : BATCHLAS_DIM_N},
                     {&t->alphas, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE},
                     {&t->betas, BATCHLAS_DIM_ONE, BATCHLAS_DIM_ONE}}};
}

batchlas_status batchlas_cuda_gemm(batchlas_queue *queue, const batchlas_gemm_task *task) {
    if (!batchlas_gemm_is_mixed(task) && !batchlas_gemm_is_indirect(task))
        return multiply(queue, task);
    /* The kernel for mixed sizes checks each item itself, and its work follows their sizes up to a point. */
    const bool sorts =
        batchlas_sorting_pays(queue, &task->c) &&
        batchlas_max(task->c.rows, task->c.cols) > batchlas_tuning_of(queue, task->c.type).gemm.unsorted_to;
    if (batchlas_gemm_is_mixed(task) && !sorts)
        return multiply(queue, task);
    batchlas_gemm_task part = *task;
    batchlas_size_classes_task classes = batchlas_product_classes(&part);
    classes.run = multiply;
    classes.argument = &part;
    return batchlas_in_size_classes(queue, &classes);
}

batchlas_status batchlas_cuda_gemm_sum(batchlas_queue *queue, const batchlas_gemm_sum_task *task) {
    static batchlas_gemm_sum_kernel *const kernels[] = {BATCHLAS_EACH_TYPE(batchlas_gemm_sums)};
    const batchlas_status status =
        batchlas_choose_route(queue, (batchlas_routes){.vendor_obstacle = "cuBLAS has no sum of products"})
            .status;
    return status ? status : kernels[batchlas_type_index(task->product.c.type)](batchlas_gpu_of(queue), task);
}
