// One thread for each entry of an info buffer.
#include "cuda/runtime/info_buffer.h"

#include "cuda/operations.h"
#include "device/info.cuh"
#include "device/launch.cuh"

namespace {

constexpr int threads = 256;

struct Entries {
    int32_t *info_buffer;
    int64_t count;
    Reporter report;
};

template <bool Closing> __global__ void visit_buffer(Entries e) {
    const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (item >= e.count)
        return;
    if constexpr (Closing)
        e.report(item, e.info_buffer ? e.info_buffer[item] : 0);
    else
        e.info_buffer[item] = 0;
}

} // namespace

batchlas_status batchlas_cuda_report_success(batchlas_queue *queue, const batchlas_success_task *t) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    return launch(gpu, visit_buffer<true>, t->report.info ? ceil_div<int64_t>(t->batch, threads) : 0, threads,
                  0, Entries{nullptr, t->batch, Reporter::of(gpu, t->report)});
}

batchlas_status batchlas_with_info_buffer(batchlas_queue *queue, const batchlas_info_job *job) {
    batchlas_gpu *gpu = batchlas_gpu_of(queue);
    batchlas_chunks chunks =
        batchlas_acquire(queue, {job->batch, job->most_items, job->fixed, job->per_item + sizeof(int32_t), 1});
    char *rest = chunks.workspace;
    auto *info_buffer = static_cast<int32_t *>(batchlas_carve(&rest, chunks.capacity * sizeof(int32_t)));
    while (batchlas_next_chunk(&chunks)) {
        const Entries entries = {info_buffer, chunks.count,
                                 Reporter::of(gpu, batchlas_report_from(job->report, chunks.first))};
        const int64_t blocks = ceil_div<int64_t>(entries.count, threads);
        BATCHLAS_STEP(&chunks, launch(gpu, visit_buffer<false>, blocks, threads, 0, entries));
        BATCHLAS_STEP(&chunks, job->run(queue, job->argument, {chunks.first, chunks.count, info_buffer, rest}));
        BATCHLAS_STEP(&chunks, launch(gpu, visit_buffer<true>, blocks, threads, 0, entries));
    }
    return chunks.status;
}
