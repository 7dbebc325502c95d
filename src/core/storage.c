/* Allocating and freeing owners. */
#include "core/storage.h"

#include <stdlib.h>
#include <unistd.h>

void batchlas_block_free(batchlas_block *block) {
    if (block->data)
        block->release(block);
    *block = (batchlas_block){0};
}

static void release_host(const batchlas_block *block) { free(block->data); }

batchlas_status batchlas_host_block(size_t bytes, batchlas_block *block) {
    enum { SURELY_INSTALLED = 1 << 26 }; /* asking the system takes longer than a small call */
    const bool fits =
        bytes <= SURELY_INSTALLED || bytes <= (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    void *data = fits ? calloc(bytes ? bytes : 1, 1) : NULL;
    if (!data)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "cannot allocate %zu bytes of host memory", bytes);
    *block = (batchlas_block){data, bytes, -1, release_host};
    return BATCHLAS_OK;
}

static void release_nothing(const batchlas_block *block) {}

batchlas_status batchlas_borrow_block(batchlas_queue *queue, size_t bytes, batchlas_block *block) {
    void *data = queue->allocator.allocate(queue->allocator.context, bytes);
    if (!data)
        return batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "cannot allocate %zu bytes of scratch on the device",
                             bytes);
    *block = (batchlas_block){data, bytes, queue->device, release_nothing};
    return BATCHLAS_OK;
}

static size_t checked_bytes(batchlas_call *call, int64_t count, size_t size) {
    int64_t bytes = 0;
    batchlas_require(call, !__builtin_mul_overflow(count, (int64_t)size, &bytes),
                     "the size overflows: %" PRId64 " entries of %zu bytes", count, size);
    return (size_t)bytes;
}

void batchlas_allocate(batchlas_call *call, int64_t count, size_t size, batchlas_memory memory,
                       batchlas_block *block) {
    const size_t bytes = checked_bytes(call, count, size);
    batchlas_check_may_wait(call);
    if (bytes)
        BATCHLAS_STEP(call, call->queue->backend->allocate(call->queue, bytes, memory, block));
}

void batchlas_allocate_host(batchlas_call *call, int64_t count, size_t size, batchlas_block *block) {
    const size_t bytes = checked_bytes(call, count, size);
    BATCHLAS_STEP(call, batchlas_host_block(bytes, block));
}

batchlas_storage *batchlas_storage_create(batchlas_call *call, int64_t count, batchlas_type type,
                                          batchlas_memory memory) {
    batchlas_block entries = {0};
    memory = BATCHLAS_FLAG(call, memory, BATCHLAS_SHARED, BATCHLAS_PINNED);
    batchlas_allocate(call, count, batchlas_type_size(type), memory, &entries);
    if (call->status)
        return NULL;
    batchlas_storage *storage = malloc(sizeof *storage);
    if (!storage) {
        batchlas_block_free(&entries);
        call->status = batchlas_fail(BATCHLAS_OUT_OF_MEMORY, "no host memory is left");
        return NULL;
    }
    *storage = (batchlas_storage){.memory = memory,
                                  .host_reaches = memory != BATCHLAS_DEVICE || call->queue->device < 0,
                                  .entries = entries};
    return storage;
}

void batchlas_storage_free(batchlas_storage *storage) {
    if (!storage)
        return;
    batchlas_block_free(&storage->entries);
    batchlas_block_free(&storage->indices);
    batchlas_block_free(&storage->pointers);
    free(storage);
}

static batchlas_matrix new_owner(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                 int64_t batch, const batchlas_matrix_options *options, bool may_interleave) {
    const batchlas_matrix_options o = options ? *options : (batchlas_matrix_options){0};
    if (call->status)
        return (batchlas_matrix){0};
    batchlas_view view = batchlas_view_make("", batchlas_ptr_as(NULL, type), rows, cols, batch, o.ld, o.stride);
    batchlas_adopt(call, &view.error);
    batchlas_require(call, may_interleave || view.stride >= view.ld * view.cols,
                     "stride is %" PRId64 ", below the %" PRId64 " of one item", view.stride,
                     view.ld * view.cols);
    batchlas_require(call, !batchlas_items_overlap(&view),
                     "the items overlap: size %" PRId64 " with inc %" PRId64 " and stride %" PRId64, view.cols,
                     view.ld, view.stride);
    int64_t count = 0;
    batchlas_require(call, !__builtin_mul_overflow(view.stride, batch, &count),
                     "the size overflows: %" PRId64 " items at stride %" PRId64, batch, view.stride);
    batchlas_storage *storage =
        batchlas_storage_create(call, batchlas_max(count, batchlas_view_length(&view)), type, o.memory);
    if (!storage)
        return (batchlas_matrix){0};
    view.data = storage->entries.data;
    return (batchlas_matrix){view, storage};
}

batchlas_matrix batchlas_new_matrix(batchlas_call *call, batchlas_type type, int64_t rows, int64_t cols,
                                    int64_t batch, const batchlas_matrix_options *options) {
    return new_owner(call, type, rows, cols, batch, options, false);
}

batchlas_matrix batchlas_new_row(batchlas_call *call, batchlas_type type, int64_t size, int64_t batch,
                                 const batchlas_matrix_options *options) {
    return new_owner(call, type, 1, size, batch, options, true);
}

static batchlas_matrix end_with(batchlas_call *call, batchlas_matrix matrix) {
    if (call->status) {
        batchlas_matrix_free(&matrix);
        matrix.view.error = batchlas_current_error(call->status);
    }
    batchlas_end(call);
    return matrix;
}

batchlas_matrix batchlas_finish_matrix(batchlas_call *call, batchlas_matrix matrix) {
    BATCHLAS_STEP(call, call->queue->backend->wait(call->queue));
    return end_with(call, matrix);
}

batchlas_matrix batchlas_matrix_create(batchlas_queue *queue, batchlas_type type, int64_t rows, int64_t cols,
                                       batchlas_batch_tag batch, const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    return end_with(&call, batchlas_new_matrix(&call, type, rows, cols, batch.value, options));
}

void batchlas_matrix_free(batchlas_matrix *matrix) {
    if (!matrix)
        return;
    batchlas_storage_free(matrix->storage);
    *matrix = (batchlas_matrix){0};
}

void *batchlas_matrix_at(const batchlas_matrix *matrix, int64_t row, int64_t col, int64_t item) {
    if (!matrix || !matrix->storage || !matrix->storage->host_reaches) {
        batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT,
                         "the matrix holds no memory that the host can reach");
        return NULL;
    }
    const batchlas_span none = {0};
    const bool unpadded = batchlas_view_is_indirect(&matrix->view);
    return batchlas_view_at(unpadded ? matrix->view : batchlas_view_with_active(matrix->view, none, none), row,
                            col, item);
}

batchlas_matrix_options batchlas_row_options(const batchlas_vector_options *o) {
    return o ? (batchlas_matrix_options){o->memory, o->inc, o->stride} : (batchlas_matrix_options){0};
}

batchlas_vector batchlas_row_as_owner(batchlas_matrix row) {
    return (batchlas_vector){batchlas_row_as_vector(row.view), row.storage};
}

batchlas_vector batchlas_vector_create(batchlas_queue *queue, batchlas_type type, int64_t size,
                                       batchlas_batch_tag batch, const batchlas_vector_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_matrix_options row = batchlas_row_options(options);
    batchlas_require(&call, size >= 0 && row.ld >= 0,
                     "size is %" PRId64 " and inc %" PRId64 "; neither may be negative", size, row.ld);
    return batchlas_row_as_owner(end_with(&call, batchlas_new_row(&call, type, size, batch.value, &row)));
}

void batchlas_vector_free(batchlas_vector *vector) {
    if (!vector)
        return;
    batchlas_storage_free(vector->storage);
    *vector = (batchlas_vector){0};
}
