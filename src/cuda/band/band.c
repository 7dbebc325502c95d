/* The banded routines on the GPU: the choice of kernel. */
#include "cuda/band/kernels.h"
#include "cuda/operations.h"
#include "cuda/runtime/info_buffer.h"
#include "cuda/runtime/route.h"

/* With a ring, each thread updates a column, finds a multiplier, and moves two rows of the band. */
static void plan_threads(const batchlas_tuning *tuning, const batchlas_band_task *t, batchlas_band_window *w) {
    const int reach = t->kl + t->ku, most_slots = BATCHLAS_BAND_SLOTS(batchlas_type_size(t->ab.type));
    const int64_t least =
        batchlas_max(t->definite ? reach : batchlas_max(reach, t->kl + 1), (w->above + w->below + 3) / 2);
    if (!t->definite && t->kl >= tuning->band.registers_from && t->kl < most_slots)
        w->slots = t->kl < 24 ? 24 : t->kl < 40 ? 40 : most_slots;
    for (w->threads = w->slots ? 32 : 4; w->threads < (w->slots ? 32 + reach + 2 : least);)
        w->threads += (int)batchlas_min(w->threads, 32);
    w->items = w->threads > 32 || w->slots ? 1 : tuning->band.narrow_threads / w->threads;
}

/* Multipliers are read 16 bytes at a time. The pitch puts a row's entries in different banks, also around the
 * ring's end, and the next item goes on where this one's lanes end. */
static batchlas_band_window plan_window(const batchlas_tuning *tuning, const batchlas_band_task *t,
                                        bool fused) {
    const int reach = t->kl + t->ku, size = (int)batchlas_type_size(t->ab.type), unit = size > 4 ? 2 : 4;
    batchlas_band_window w = {
        t->definite ? reach : t->kl, t->definite ? 0 : reach, t->definite ? 0 : t->ku, fused,
        .columns = (int)batchlas_round_up(reach, BATCHLAS_BAND_CHUNK) + 2 * BATCHLAS_BAND_CHUNK};
    plan_threads(tuning, t, &w);
    w.diagonal = (int)batchlas_round_up(w.above + 1, unit) - 1;
    w.pitch = (int)batchlas_round_up(
        w.diagonal + 1 + batchlas_max(w.below + 1, batchlas_round_up(w.below, BATCHLAS_BAND_TOGETHER)),
        size > 8 ? 2 : 4);
    w.item_entries = w.columns * w.pitch;
    w.item_entries += (w.threads * (w.pitch - 1) - w.item_entries) & (128 / size - 1);
    w.bytes = (size_t)size * (size_t)(w.slots ? 0 : w.items * w.item_entries);
    return w;
}

static batchlas_status factor(batchlas_queue *queue, const batchlas_band_task *t, bool fused,
                              batchlas_info_sink sink) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const batchlas_tuning tuning = batchlas_tuning_of(queue, t->ab.type);
    const batchlas_band_window w = plan_window(&tuning, t, fused);
    const bool fits = w.threads <= BATCHLAS_BAND_THREADS && w.bytes <= (size_t)gpu->card.shared_per_block;
    return (!fits     ? batchlas_band_factor_in_place
            : w.slots ? batchlas_gbtrf_in_registers
                      : batchlas_band_factor_on_chip)(gpu, t, &w, sink);
}

/* A solve finds all that can be wrong with the factors, so where one follows, it reports. */
static batchlas_status launch_band(batchlas_queue *queue, const batchlas_band_task *t,
                                   batchlas_info_sink sink) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    const bool fused =
        t->steps.factors && t->steps.solves && !t->definite && batchlas_systems_of(&t->b, t->steps) == 1;
    const batchlas_status status =
        t->steps.factors ? factor(queue, t, fused, t->steps.solves ? (batchlas_info_sink){0} : sink)
                         : BATCHLAS_OK;
    return status || !t->steps.solves ? status : batchlas_band_solve(gpu, t, fused, sink);
}

static batchlas_status run_band_chunk(batchlas_queue *queue, const void *argument, batchlas_info_chunk chunk) {
    batchlas_band_task t = *(const batchlas_band_task *)argument;
    t.ab = batchlas_view_chunk(&t.ab, chunk.first, chunk.count);
    t.pivots = batchlas_view_chunk(&t.pivots, chunk.first, chunk.count);
    t.b = batchlas_view_chunk(&t.b, chunk.first, chunk.count);
    return launch_band(queue, &t, (batchlas_info_sink){.info_buffer = chunk.info_buffer});
}

batchlas_status batchlas_cuda_band(batchlas_queue *queue, const batchlas_band_task *t) {
    const batchlas_status status =
        batchlas_choose_route(queue,
                              (batchlas_routes){.vendor_obstacle = "the band routines have no vendor route"})
            .status;
    if (status)
        return status;
    if (batchlas_systems_of(&t->b, t->steps) == 1)
        return launch_band(queue, t, (batchlas_info_sink){.report = &t->report});
    return batchlas_with_info_buffer(queue,
                                     &(batchlas_info_job){run_band_chunk, t, t->ab.batch, .report = t->report});
}
