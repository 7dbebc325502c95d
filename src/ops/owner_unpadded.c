/* Owners of unpadded items. Their block of indices holds the offsets, then the rows, and then the columns. */
#include "ops/ops.h"

typedef struct tables {
    int64_t *offsets;
    int32_t *rows, *cols;
} tables;

enum { TABLE_BYTES = sizeof(int64_t) + 2 * sizeof(int32_t) };

static tables tables_in(void *block, int64_t batch) {
    int32_t *const rows = (int32_t *)((int64_t *)block + batch);
    return (tables){block, rows, rows + batch};
}

/* Brings an axis's active extents to the host. Returns the largest. */
static int32_t fetch_sizes(batchlas_call *call, const char *name, batchlas_axis axis, int64_t batch,
                           int32_t *sizes) {
    batchlas_queue *queue = call->queue;
    int32_t largest = 0;
    if (axis.active.sizes) {
        BATCHLAS_STEP(call,
                      queue->backend->transfer(queue, sizes, axis.active.sizes, (size_t)batch * sizeof *sizes));
        axis.active.sizes = sizes;
    }
    for (int64_t item = 0; !call->status && item < batch; item++) {
        const int64_t size = batchlas_extent_of(axis.active, axis.length, item);
        batchlas_require(call, size >= 0, "item %" PRId64 " has %d %s, outside 0 to %" PRId64, item,
                         sizes[item], name, axis.active.capacity);
        sizes[item] = (int32_t)size;
        largest = sizes[item] > largest ? sizes[item] : largest;
    }
    return largest;
}

/* With `shrinks`, the capacity is that of the largest items, and not that of `like`. */
static batchlas_matrix unpadded(batchlas_call *call, batchlas_type type, batchlas_view like, bool vectors,
                                const batchlas_matrix_options *options, bool shrinks) {
    const batchlas_matrix_options o = options ? *options : (batchlas_matrix_options){0};
    batchlas_require(call, !o.ld && !o.stride, "unpadded items take no ld, inc or stride");
    batchlas_require(call, batchlas_type_size(type) != 0, "%d is not a scalar type", (int)type);
    batchlas_check_may_wait(call);
    batchlas_block block = {0};
    batchlas_allocate_host(call, like.batch, TABLE_BYTES, &block);
    if (call->status)
        return (batchlas_matrix){0};
    const tables host = tables_in(block.data, like.batch);
    const int32_t cols = fetch_sizes(call, vectors ? "entries" : "columns", batchlas_cols_of(&like), like.batch,
                                     host.cols),
                  rows = fetch_sizes(call, "rows", batchlas_rows_of(&like), like.batch, host.rows);
    int64_t length = 0;
    for (int64_t item = 0; !call->status && item < like.batch; item++) {
        host.offsets[item] = length;
        batchlas_require(call,
                         !__builtin_add_overflow(length, (int64_t)host.rows[item] * host.cols[item], &length),
                         "the size overflows at item %" PRId64, item);
    }
    batchlas_matrix m = {.storage = batchlas_storage_create(call, length, type, o.memory)};
    if (m.storage)
        batchlas_allocate(call, like.batch, TABLE_BYTES, m.storage->memory, &m.storage->indices);
    if (m.storage && !call->status && !like.batch) {
        m.view = batchlas_view_packed(batchlas_ptr_as(NULL, type), vectors, 0, batchlas_batch(0));
    } else if (m.storage && !call->status) {
        const tables own = tables_in(m.storage->indices.data, like.batch);
        const batchlas_span entries = batchlas_span_of(batchlas_ptr_as(m.storage->entries.data, type), length),
                            of_rows = batchlas_span_of(BATCHLAS_PTR(own.rows), like.batch),
                            of_cols = batchlas_span_of(BATCHLAS_PTR(own.cols), like.batch);
        call->status = call->queue->backend->transfer(call->queue, own.offsets, block.data, block.bytes);
        m.view =
            batchlas_view_of_offsets(entries, own.offsets, shrinks && !vectors ? rows : like.rows,
                                     shrinks ? cols : like.cols, batchlas_batch(like.batch), batchlas_ld(0));
        m.view = vectors ? batchlas_view_with_active(m.view, of_rows, of_cols)
                         : batchlas_view_unpadded(m.view, of_rows, of_cols);
        batchlas_adopt(call, &m.view.error);
    }
    batchlas_block_free(&block);
    return m;
}

batchlas_matrix batchlas_new_unpadded(batchlas_call *call, batchlas_type type, const batchlas_view *like,
                                      bool vectors, const batchlas_matrix_options *options) {
    return unpadded(call, type, *like, vectors, options, false);
}

static batchlas_extent extent_from(batchlas_call *call, const char *name, batchlas_span sizes) {
    const batchlas_view column = batchlas_span_as_column(sizes);
    batchlas_check_view(call, name, &column, BATCHLAS_READ | BATCHLAS_ALLOW_I32 | BATCHLAS_ALLOW_HOST);
    batchlas_check_type(call, name, sizes.type, BATCHLAS_I32);
    return (batchlas_extent){sizes.data, 0, INT32_MAX};
}

batchlas_matrix batchlas_matrix_create_unpadded(batchlas_queue *queue, batchlas_type type, batchlas_span rows,
                                                batchlas_span cols, const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_view like = {.rows = INT32_MAX, .cols = INT32_MAX, .batch = rows.size};
    like.active_rows = extent_from(&call, "rows", rows);
    like.active_cols = extent_from(&call, "cols", cols);
    batchlas_check_equal(&call, "cols", cols.size, "entries", "rows", rows.size, "entries");
    return batchlas_finish_matrix(&call, unpadded(&call, type, like, false, options, true));
}

batchlas_vector batchlas_vector_create_unpadded(batchlas_queue *queue, batchlas_type type, batchlas_span sizes,
                                                const batchlas_vector_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    const batchlas_view like = {
        .rows = 1, .cols = INT32_MAX, .batch = sizes.size, .active_cols = extent_from(&call, "sizes", sizes)};
    const batchlas_matrix_options row = batchlas_row_options(options);
    return batchlas_row_as_owner(batchlas_finish_matrix(&call, unpadded(&call, type, like, true, &row, true)));
}
