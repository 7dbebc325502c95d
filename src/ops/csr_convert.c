/* Conversions between dense and CSR, and the random CSR generator, which is a conversion from computed entries.
 */
#include "core/random.h"
#include "csr/csr.h"
#include "ops/ops.h"

#include <math.h>

static void check_same_shape(batchlas_call *call, const batchlas_view *dense, const batchlas_csr_view *sparse) {
    const batchlas_view values = batchlas_csr_values(sparse);
    batchlas_check_alike(call, "dense", dense, "sparse", &values);
    batchlas_check_equal(call, "dense", dense->rows, "rows", "sparse", sparse->rows, "rows");
    batchlas_check_equal(call, "dense", dense->cols, "columns", "sparse", sparse->cols, "columns");
}

static batchlas_sparsify_task dense_task(batchlas_call *call, const batchlas_view *dense, bool shared_pattern,
                                         const batchlas_sparsify_options *options) {
    static const batchlas_sparsify_options defaults;
    options = options ? options : &defaults;
    batchlas_check_view(call, "dense", dense, BATCHLAS_READ);
    batchlas_require(call, options->threshold >= 0, "the threshold is %g, and must not be negative",
                     options->threshold);
    if (shared_pattern && dense->batch > 1)
        batchlas_refuse(call, BATCHLAS_UNSUPPORTED, "dense items cannot be converted to a shared pattern");
    const double threshold = options->keep_nonzeros ? 0 : options->threshold ? options->threshold : 1e-7;
    return (batchlas_sparsify_task){
        .dense = *dense,
        .threshold = batchlas_is_single(dense->type) ? (float)threshold : threshold,
        .report = batchlas_check_info(call, &options->info, dense->batch, BATCHLAS_ROUTINE_SPARSIFY)};
}

static void run(batchlas_call *call, batchlas_sparsify_task task, const batchlas_csr_view *to) {
    task.to = *to;
    if (batchlas_ready(call, to->batch > 0))
        call->status = call->queue->backend->sparsify(call->queue, &task);
}

batchlas_status batchlas_sparsify(batchlas_queue *queue, batchlas_view dense, batchlas_csr_view sparse,
                                  const batchlas_sparsify_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_sparsify_task task = dense_task(&call, &dense, batchlas_shares_pattern(&sparse), options);
    batchlas_check_csr(&call, "sparse", &sparse, BATCHLAS_WRITE);
    check_same_shape(&call, &dense, &sparse);
    run(&call, task, &sparse);
    return batchlas_end(&call);
}

/* The count of the fullest item. Converting into no room at all makes every item report what it needs. */
static int64_t largest_count(batchlas_call *call, batchlas_sparsify_task task, int64_t batch) {
    const batchlas_view *shape = &task.dense;
    batchlas_csr none = batchlas_new_csr(call, shape->type, shape->rows, shape->cols, 0, batch,
                                         &(batchlas_csr_options){.memory = BATCHLAS_DEVICE});
    batchlas_matrix needs = batchlas_new_matrix(call, BATCHLAS_I32, 1, 1, batch,
                                                &(batchlas_matrix_options){.memory = BATCHLAS_DEVICE});
    task.report = (batchlas_report){.info = needs.view.data, .stride = 1};
    run(call, task, &none.view);
    batchlas_block block = {0};
    const int32_t *counts = batchlas_download(call, needs.view, &block).data;
    int64_t largest = 0;
    for (int64_t item = 0; !call->status && item < batch; item++)
        largest = batchlas_max(largest, counts[item]);
    batchlas_block_free(&block);
    batchlas_matrix_free(&needs);
    batchlas_csr_free(&none);
    return largest;
}

static batchlas_csr build(batchlas_call *call, const batchlas_sparsify_task *task,
                          const batchlas_csr_options *options) {
    const batchlas_view *shape = &task->dense;
    const int64_t patterns =
        options && options->layout.shared_pattern ? batchlas_min(shape->batch, 1) : shape->batch;
    const int64_t capacity = largest_count(call, *task, patterns);
    const batchlas_csr csr =
        batchlas_new_empty_csr(call, shape->type, shape->rows, shape->cols, capacity, shape->batch, options);
    run(call, *task, &csr.view);
    return batchlas_finish_csr(call, csr);
}

batchlas_csr batchlas_csr_from_dense(batchlas_queue *queue, batchlas_view dense,
                                     const batchlas_sparsify_options *sparsify,
                                     const batchlas_csr_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_sparsify_task task =
        dense_task(&call, &dense, options && options->layout.shared_pattern, sparsify);
    return build(&call, &task, options);
}

batchlas_csr batchlas_csr_random_hermitian(batchlas_queue *queue, batchlas_type type, int64_t n, double density,
                                           batchlas_batch_tag batch, uint64_t seed,
                                           const batchlas_csr_random_options *random,
                                           const batchlas_csr_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_csr_random_options r = random ? *random : (batchlas_csr_random_options){0};
    batchlas_require(&call, density >= 0 && density <= 1, "the density is %g, outside 0 to 1", density);
    batchlas_require(&call, r.boost >= 0 && isfinite(batchlas_is_single(type) ? (float)r.boost : r.boost),
                     "the boost is %g, and must be finite in the type and not negative", r.boost);
    batchlas_require(&call, r.first_item >= 0 && batch.value >= 0,
                     "first_item is %" PRId64 " and the batch %" PRId64 "; neither may be negative",
                     r.first_item, batch.value);
    const uint64_t key = batchlas_random_key(seed),
                   first = batchlas_random_counter(key, 0, 0, (uint64_t)r.first_item);
    const bool shared = options && options->layout.shared_pattern;
    const batchlas_sparsify_task task = {
        .dense = {.type = type, .rows = n, .cols = n, .batch = batch.value},
        .generated = true,
        .generator = {first, shared ? key : first, density, r.boost ? r.boost : 1},
        .report.routine = BATCHLAS_ROUTINE_SPARSIFY};
    return build(&call, &task, options);
}

batchlas_status batchlas_densify(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_view dense) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_csr(&call, "sparse", &sparse, BATCHLAS_READ);
    batchlas_check_view(&call, "dense", &dense, BATCHLAS_WRITE);
    check_same_shape(&call, &dense, &sparse);
    BATCHLAS_STEP(&call, batchlas_fill(queue, dense, batchlas_real(0)));
    if (batchlas_ready(&call, !batchlas_view_is_empty(&dense)))
        call.status = queue->backend->densify(queue, &(batchlas_densify_task){sparse, dense});
    return batchlas_end(&call);
}

batchlas_matrix batchlas_matrix_from_csr(batchlas_queue *queue, batchlas_csr_view sparse,
                                         const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_csr(&call, "sparse", &sparse, BATCHLAS_READ);
    const batchlas_matrix m =
        batchlas_new_padded(&call, sparse.type, sparse.rows, sparse.cols, sparse.batch, options);
    BATCHLAS_STEP(&call, batchlas_densify(queue, sparse, m.view));
    return batchlas_finish_matrix(&call, m);
}
