#include "operands.h"
#include "machine.h"

#include <stdlib.h>

enum { DEVICE_BLOCKS = 40, HOST_BLOCKS = 256 };

/* The nth request of a case reuses the nth block of the case before, since allocation is slower than most
 * calls.
 */
static batchlas_vector device_blocks[DEVICE_BLOCKS];
static void *host_blocks[HOST_BLOCKS];
static int device_used, host_used;

void *device_memory(const problem *p, size_t bytes) {
    if (device_used == DEVICE_BLOCKS)
        abandon("the case has too many operands");
    batchlas_vector *block = &device_blocks[device_used++];
    const int64_t words = (int64_t)(bytes / sizeof(int32_t)) + 1;
    if (block->view.size < words) {
        const int64_t granule = 1 << 20;
        batchlas_vector_free(block);
        *block =
            batchlas_vector_create(p->queue, BATCHLAS_I32, (words / granule + 1) * granule, batchlas_batch(1),
                                   &(batchlas_vector_options){.memory = BATCHLAS_DEVICE});
        if (block->view.error.status)
            abandon("%s", block->view.error.reason);
    }
    return block->view.data;
}

void *host_memory(size_t bytes) {
    void *data = host_used < HOST_BLOCKS ? calloc(bytes + 1, 1) : NULL;
    if (!data)
        abandon("cannot allocate %zu bytes on the host", bytes);
    return host_blocks[host_used++] = data;
}

void recycle_memory(bool release) {
    while (host_used)
        free(host_blocks[--host_used]);
    for (int i = 0; release && i < DEVICE_BLOCKS; i++)
        batchlas_vector_free(&device_blocks[i]);
    device_used = 0;
}

size_t operand_bytes(batchlas_view view) {
    return (size_t)(view.rows * view.cols * view.batch) * batchlas_type_size(view.type);
}

batchlas_view new_operand(const problem *p, batchlas_type type, int64_t rows, int64_t cols) {
    batchlas_view view =
        batchlas_view_packed(batchlas_ptr_as(NULL, type), rows, cols, batchlas_batch(p->batch));
    if (view.error.status)
        abandon("%s", view.error.reason);
    view.data = device_memory(p, operand_bytes(view));
    return view;
}

batchlas_view random_operand(const problem *p, int64_t rows, int64_t cols, uint64_t seed) {
    const batchlas_view view = new_operand(p, p->type, rows, cols);
    must(batchlas_fill_random(p->queue, view, seed, NULL));
    return view;
}

/* Fills the items after the first with copies of it. */
static batchlas_view repeat_first(const problem *p, batchlas_view view) {
    const batchlas_view first =
        batchlas_view_broadcast(batchlas_view_item(view, 0), batchlas_batch(view.batch - 1));
    must(batchlas_copy(p->queue, first, batchlas_view_items(view, batchlas_range(1, view.batch))));
    return view;
}

batchlas_view repeated_column(const problem *p, batchlas_type type, batchlas_ptr column, int64_t size) {
    const batchlas_view view = new_operand(p, type, size, 1);
    must(batchlas_copy(p->queue, batchlas_view_packed(column, size, 1, batchlas_batch(1)),
                       batchlas_view_item(view, 0)));
    return repeat_first(p, view);
}

batchlas_view input_operand(const problem *p) {
    const batchlas_csr_view *sparse = &p->input->matrix.view;
    const batchlas_view view = new_operand(p, p->type, sparse->rows, sparse->cols);
    batchlas_matrix dense = batchlas_matrix_from_csr(p->host, *sparse, NULL);
    const batchlas_status status = batchlas_copy(p->queue, dense.view, batchlas_view_item(view, 0));
    batchlas_matrix_free(&dense);
    must(status);
    return repeat_first(p, view);
}

void *device_copy(const problem *p, const void *host, size_t bytes) {
    void *device = device_memory(p, bytes);
    this_machine->copy(device, host, bytes);
    return device;
}

batchlas_view by_pointers(const problem *p, batchlas_view view) {
    void **pointers = device_memory(p, (size_t)view.batch * sizeof *pointers);
    must(batchlas_fill_pointers(p->queue, view, pointers));
    return batchlas_view_of_pointers(batchlas_ptrs_as(pointers, view.type), view.rows, view.cols,
                                     batchlas_batch(view.batch), batchlas_ld(view.ld));
}

unpadded new_unpadded(const problem *p, batchlas_type type, const int32_t *rows, const int32_t *cols) {
    int64_t *offsets = host_memory((size_t)(p->batch + 1) * sizeof *offsets), height = 1, width = 0;
    for (int64_t item = 0; item < p->batch; item++) {
        offsets[item + 1] = offsets[item] + (int64_t)(rows ? rows[item] : 1) * cols[item];
        height = rows && rows[item] > height ? rows[item] : height;
        width = cols[item] > width ? cols[item] : width;
    }
    const size_t bytes = (size_t)offsets[p->batch] * batchlas_type_size(type), count = (size_t)p->batch;
    const batchlas_span entries =
                            batchlas_span_of(batchlas_ptr_as(device_memory(p, bytes), type), offsets[p->batch]),
                        of_cols = batchlas_span_of(
                            batchlas_ptr_as(device_copy(p, cols, count * sizeof *cols), BATCHLAS_I32),
                            p->batch);
    const batchlas_view view =
        batchlas_view_of_offsets(entries, device_copy(p, offsets, count * sizeof *offsets), height, width,
                                 batchlas_batch(p->batch), batchlas_ld(0));
    if (!rows)
        return (unpadded){batchlas_as_row(batchlas_vector_view_with_active(
                              batchlas_view_row(view, 0, batchlas_all()), of_cols)),
                          entries.data,
                          bytes,
                          offsets,
                          rows,
                          cols};
    const batchlas_span of_rows =
        batchlas_span_of(batchlas_ptr_as(device_copy(p, rows, count * sizeof *rows), BATCHLAS_I32), p->batch);
    return (unpadded){batchlas_view_unpadded(view, of_rows, of_cols), entries.data, bytes, offsets, rows, cols};
}

unpadded twin_of(const problem *p, unpadded u) {
    u.data = device_copy(p, u.data, u.bytes);
    u.view = (batchlas_view){.type = u.view.type};
    return u;
}

batchlas_view unpadded_item(const unpadded *u, int64_t item) {
    void *data = (char *)u->data + (size_t)u->offsets[item] * batchlas_type_size(u->view.type);
    return batchlas_view_packed(batchlas_ptr_as(data, u->view.type), u->rows ? u->rows[item] : 1, u->cols[item],
                                batchlas_batch(1));
}

batchlas_view fetch_item(const problem *p, batchlas_view view, int64_t item) {
    const batchlas_view from = batchlas_view_item(view, item);
    const size_t bytes = (size_t)batchlas_view_span(from).size * batchlas_type_size(view.type);
    void *data = host_memory(bytes);
    this_machine->copy(data, from.data, bytes);
    must(batchlas_queue_wait(p->queue));
    return batchlas_view_strided(batchlas_ptr_as(data, view.type), view.rows, view.cols, batchlas_batch(1),
                                 batchlas_ld(view.ld), batchlas_stride(0));
}

/* An item's entries are a vector whose inc is the batch. */
batchlas_view fetch_interleaved(const problem *p, batchlas_view memory, int64_t item) {
    const size_t size = batchlas_type_size(memory.type);
    const int64_t entries = memory.rows * memory.cols;
    const batchlas_ptr from = batchlas_ptr_as((char *)memory.data + (size_t)item * size, memory.type),
                       to = batchlas_ptr_as(host_memory((size_t)entries * size), memory.type);
    must(batchlas_copy(
        p->queue,
        batchlas_view_strided(from, 1, entries, batchlas_batch(1), batchlas_ld(p->batch), batchlas_stride(0)),
        batchlas_view_packed(to, 1, entries, batchlas_batch(1))));
    return batchlas_view_packed(to, memory.rows, memory.cols, batchlas_batch(1));
}
