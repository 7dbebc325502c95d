#include "cuda/runtime/failures.h"

#include "cuda/runtime/memory.h"
#include "cuda/runtime/queue.h"

enum { AHEAD_OF_OTHER_STREAMS = -1 };

static batchlas_status drain(batchlas_cuda_queue *q) {
    batchlas_mailbox *mailbox = q->failure_reader.mailbox.data;
    batchlas_gpu aside = q->gpu;
    aside.base.stream = q->failure_reader.stream;
    aside.base.sizing = false;
    const batchlas_status status = batchlas_drain_record(&aside, &mailbox->drained);
    return status ? status : BATCHLAS_CUDA_CALL(cudaStreamSynchronize, aside.base.stream);
}

batchlas_status batchlas_failures_open(batchlas_queue *queue) {
    batchlas_cuda_queue *q = batchlas_cuda_queue_of(queue);
    batchlas_failure_reader *reader = &q->failure_reader;
    batchlas_status status =
        batchlas_cuda_allocate(queue, sizeof(batchlas_record), BATCHLAS_DEVICE, &reader->record);
    if (!status)
        status = batchlas_cuda_allocate(queue, sizeof(batchlas_mailbox), BATCHLAS_PINNED, &reader->mailbox);
    if (!status)
        status = BATCHLAS_CUDA_CALL(cudaStreamCreateWithPriority, &reader->stream, cudaStreamNonBlocking,
                                    AHEAD_OF_OTHER_STREAMS);
    if (!status)
        status =
            BATCHLAS_CUDA_CALL(cudaMemsetAsync, reader->record.data, 0, reader->record.bytes, reader->stream);
    if (status)
        return status;
    batchlas_mailbox *mailbox = reader->mailbox.data;
    *mailbox = (batchlas_mailbox){0};
    q->gpu.record = reader->record.data;
    q->gpu.dirty = &mailbox->dirty;
    /* Loading a kernel can wait for the whole device, so load this one now. */
    return drain(q);
}

void batchlas_failures_close(batchlas_queue *queue) {
    batchlas_failure_reader *reader = &batchlas_cuda_queue_of(queue)->failure_reader;
    if (reader->stream)
        batchlas_cuda_succeeded(cudaStreamDestroy(reader->stream));
    batchlas_block_free(&reader->record);
    batchlas_block_free(&reader->mailbox);
}

static int64_t bits(unsigned long long key, int from, int to) {
    return (int64_t)(key >> from & ((1ULL << (to - from)) - 1));
}

static batchlas_failures decode(unsigned long long key, unsigned long long count) {
    static const int32_t infos[] = {[BATCHLAS_KIND_POSITIVE] = 1,
                                    [BATCHLAS_KIND_NOT_FINITE] = BATCHLAS_INFO_NOT_FINITE,
                                    [BATCHLAS_KIND_SHAPES_DISAGREE] = BATCHLAS_INFO_SHAPES_DISAGREE};
    return (batchlas_failures){.count = (int64_t)count,
                               .first_item = bits(key, BATCHLAS_KEY_ITEM, BATCHLAS_KEY_ROUTINE),
                               .routine =
                                   (batchlas_routine)bits(key, BATCHLAS_KEY_ROUTINE, BATCHLAS_KEY_SERIAL),
                               .info = infos[bits(key, 0, BATCHLAS_KEY_ITEM)]};
}

batchlas_status batchlas_cuda_take_failures(batchlas_queue *queue, batchlas_failures *failures) {
    batchlas_cuda_queue *q = batchlas_cuda_queue_of(queue);
    batchlas_failure_reader *reader = &q->failure_reader;
    /* Serial numbers order the failures, so they start again only when no work holds an old one. */
    if (q->gpu.serial > BATCHLAS_LAST_SERIAL / 2 && batchlas_cuda_succeeded(cudaStreamQuery(queue->stream)))
        q->gpu.serial = 0;
    if (!*q->gpu.dirty)
        return BATCHLAS_OK;
    *q->gpu.dirty = 0;
    const batchlas_status status = drain(q);
    if (status) {
        *q->gpu.dirty = 1;
        return status;
    }
    /* A count can come without a key, if the previous drain fell between an item's two writes. */
    batchlas_record *drained = &((batchlas_mailbox *)reader->mailbox.data)->drained;
    if (drained->first)
        reader->latest_key = ~drained->first;
    *failures = decode(reader->latest_key, drained->count);
    *drained = (batchlas_record){0};
    return BATCHLAS_OK;
}
