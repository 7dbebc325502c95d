/* The Krylov solvers on the GPU: the choice of kernel, and the rounds of launches for systems that span blocks.
 */
#include "csr/csr.h"
#include "cuda/iterative/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/info_buffer.h"
#include "cuda/runtime/route.h"

typedef struct job {
    const batchlas_krylov_task *task;
    bool in_registers;
    batchlas_krylov_plan plan;
} job;

static bool fits_registers(const batchlas_tuning *tuning, const batchlas_krylov_task *t) {
    const batchlas_csr_view *a = &t->a.sparse;
    const int words = (int)batchlas_type_size(t->b.type) / 4, width = batchlas_krylov_width(a);
    const int64_t rows = BATCHLAS_KRYLOV_ROWS(width, t->method == BATCHLAS_BY_CG, words);
    return a->type && t->method != BATCHLAS_BY_GMRES && batchlas_is_diagonal(&t->m) &&
           a->capacity <= tuning->krylov.registers_mean_to * a->rows &&
           a->rows <= rows * BATCHLAS_KRYLOV_REGISTER_THREADS;
}

/* Incomplete factors keep few threads busy and wait on memory, so they want many small blocks at once. */
static int threads_for(const batchlas_tuning *tuning, const batchlas_krylov_task *t) {
    const int64_t n = t->b.rows, by_rows = n / tuning->krylov.rows_per_thread;
    const int64_t wanted =
        t->m.lower.count && n < tuning->krylov.several_blocks_from
            ? batchlas_min(by_rows, tuning->krylov.threads_per_level_row * n / t->m.lower.count)
            : by_rows;
    return (int)batchlas_min(batchlas_round_up(batchlas_max(wanted, 1), 32), BATCHLAS_KRYLOV_THREADS);
}

/* A few systems whose vectors outgrow shared memory would wait on each entry, with most of the card idle. While
 * multiprocessors are left over, a thread takes as little as one row. */
static int blocks_for(batchlas_queue *queue, const batchlas_tuning *tuning, const batchlas_krylov_task *t,
                      bool fits_on_chip) {
    const batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const int64_t n = t->b.rows, systems = batchlas_max(batchlas_planned_batch(gpu, t->b.batch) * t->b.cols, 1);
    const bool few = !fits_on_chip && n >= tuning->krylov.few_systems_rows_from &&
                     systems <= tuning->krylov.few_systems_to && !t->m.lower.count &&
                     !queue->backend->capturing(queue);
    if (!few && n < tuning->krylov.several_blocks_from)
        return 1;
    const int64_t to_fill_card = batchlas_min(n / BATCHLAS_KRYLOV_THREADS, gpu->card.multiprocessors / systems);
    return (int)batchlas_min(batchlas_max(n / tuning->krylov.rows_per_block, to_fill_card),
                             tuning->krylov.most_blocks);
}

/* A graph cannot wait to learn whether more launches are needed, so under capture a system has one block. */
static batchlas_krylov_plan plan_general(batchlas_queue *queue, const batchlas_tuning *tuning,
                                         const batchlas_krylov_task *t) {
    const int64_t n = t->b.rows, size = (int64_t)batchlas_type_size(t->b.type), restart = t->limits.restart;
    const bool gmres = t->method == BATCHLAS_BY_GMRES, diagonal = batchlas_is_diagonal(&t->m);
    const int64_t vectors = gmres ? restart + 2 : t->method == BATCHLAS_BY_CG ? 4 : 6;
    batchlas_krylov_plan p = {
        .threads = threads_for(tuning, t),
        .pitch = batchlas_round_up(n, 4),
        .scalar_entries = gmres ? batchlas_round_up((restart + 9) * restart / 2 + BATCHLAS_KRYLOV_SUMS, 4) : 0};
    p.operand_entries = (diagonal ? 1 : 2) * p.pitch;
    p.vector_entries = (vectors + diagonal) * p.pitch + p.scalar_entries;
    const int64_t all = p.operand_entries + p.vector_entries,
                  on_chip =
                      (batchlas_gpu_of(queue)->card.shared_per_block - BATCHLAS_KRYLOV_EXCHANGE_BYTES) / size;
    p.blocks = blocks_for(queue, tuning, t, all <= on_chip);
    const bool several = p.blocks > 1;
    const int64_t room = several ? 0 : on_chip;
    p.operand_on_chip = p.operand_entries <= room;
    p.vectors_on_chip =
        all <= room &&
        (!t->m.lower.count || all * size <= (int64_t)p.threads * tuning->krylov.factors_on_chip_bytes_to);
    const int64_t handed_on =
        several ? 2 * (BATCHLAS_KRYLOV_STATE_BYTES + (int64_t)p.blocks * BATCHLAS_KRYLOV_SUMS * size) : 0;
    p.system_bytes = (size_t)(size * ((p.operand_on_chip ? 0 : p.operand_entries) +
                                      (p.vectors_on_chip ? 0 : p.vector_entries)) +
                              handed_on);
    p.blocks = several && queue->backend->capturing(queue) ? 1 : p.blocks;
    return p;
}

static batchlas_status solve(batchlas_queue *queue, const job *j, const batchlas_krylov_job *part,
                             char *workspace) {
    static batchlas_krylov_kernel *const in_registers[] = {BATCHLAS_EACH_TYPE(batchlas_krylov_in_registers)};
    static batchlas_general_krylov_kernel *const general[] = {BATCHLAS_EACH_TYPE(batchlas_krylov_general)};
    const batchlas_view *b = &part->task.b;
    const int type = batchlas_type_index(b->type);
    if (j->in_registers)
        return in_registers[type](batchlas_gpu_of(queue), part);
    batchlas_krylov_launch launch = {j->plan,
                                     .workspace = workspace ? workspace + BATCHLAS_WORKSPACE_ALIGNMENT : NULL,
                                     .finished = (unsigned long long *)workspace};
    if (j->plan.blocks == 1)
        return general[type](batchlas_gpu_of(queue), part, &launch);
    const int round = batchlas_tuning_of(queue, b->type).krylov.launches_per_wait;
    batchlas_status status = BATCHLAS_OK;
    for (unsigned long long finished = 0;
         !status && finished < (unsigned long long)b->batch * (unsigned long long)b->cols;) {
        status = general[type](batchlas_gpu_of(queue), part, &launch);
        if (!status && ++launch.number % round == 0)
            status = queue->backend->transfer(queue, &finished, launch.finished, sizeof finished);
    }
    return status;
}

static batchlas_status solve_chunk(batchlas_queue *queue, const void *argument, batchlas_info_chunk chunk) {
    const job *j = argument;
    batchlas_krylov_job part = {*j->task, {.info_buffer = chunk.info_buffer}, chunk.first};
    batchlas_krylov_task *t = &part.task;
    batchlas_view *const views[] = {&t->a.dense, &t->b, &t->x, &t->steps, &t->residuals};
    for (size_t i = 0; i < sizeof views / sizeof(batchlas_view *); i++)
        *views[i] = batchlas_view_chunk(views[i], chunk.first, chunk.count);
    t->a.sparse = batchlas_csr_chunk(&t->a.sparse, chunk.first, chunk.count);
    return solve(queue, j, &part, chunk.workspace);
}

batchlas_status batchlas_cuda_krylov(batchlas_queue *queue, const batchlas_krylov_task *t) {
    const batchlas_status status =
        batchlas_choose_route(queue,
                              (batchlas_routes){.vendor_obstacle = "the vendor has no iterative solvers"})
            .status;
    if (status)
        return status;
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->b.type);
    const job j = {t, fits_registers(&tuning, t), plan_general(queue, &tuning, t)};
    const size_t per_item = j.in_registers ? 0 : j.plan.system_bytes * (size_t)t->b.cols;
    if (!per_item && t->b.cols == 1)
        return solve(queue, &j, &(batchlas_krylov_job){*t, {.report = &t->report}, 0}, NULL);
    return batchlas_with_info_buffer(queue, &(batchlas_info_job){solve_chunk, &j, t->b.batch,
                                                                 .fixed = BATCHLAS_WORKSPACE_ALIGNMENT,
                                                                 .per_item = per_item, .report = t->report});
}
