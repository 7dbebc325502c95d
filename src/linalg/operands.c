/* Bringing operands into the order that a routine needs. */
#include "linalg/layer.h"

batchlas_tensor batchlas_layer_scratch(batchlas_layer *layer, batchlas_type type, int64_t rows, int64_t cols,
                                       int64_t batch, batchlas_order order) {
    const batchlas_tensor t = batchlas_layer_allocate(layer, type, rows, cols, batch, order);
    layer->scratch[layer->scratch_count++] = t.pooled;
    return t;
}

batchlas_vector_view batchlas_layer_vectors(batchlas_layer *layer, batchlas_type type, int64_t size,
                                            int64_t batch) {
    const batchlas_tensor t = batchlas_layer_scratch(layer, type, size, 1, batch, BATCHLAS_COLUMN_MAJOR);
    return batchlas_vectors_of(&t);
}

/* The back ends write down the columns, and have faster copies than `gather` for tensors that fit an order. */
static batchlas_status move(batchlas_queue *queue, batchlas_gather_task t) {
    const batchlas_order down = BATCHLAS_COLUMN_MAJOR, across = BATCHLAS_ROW_MAJOR;
    if (t.to.cols > 1 && t.to.strides.col < t.to.strides.row) {
        t.from = batchlas_transposed(t.from);
        t.to = batchlas_transposed(t.to);
        t.triangle = t.triangle ? batchlas_uplo_in(t.triangle, across) : 0;
    }
    if (!batchlas_fits(&t.to, down))
        return queue->backend->gather(queue, &t);
    const batchlas_view to = batchlas_view_in(&t.to, down);
    const batchlas_mirror_task clear = {to, t.triangle == BATCHLAS_UPPER, BATCHLAS_MIRROR_ZERO};
    if (batchlas_same_entries(&t.from, &t.to))
        return queue->backend->mirror(queue, &clear);
    if (batchlas_fits(&t.from, down) && !t.conjugates && !t.triangle)
        return queue->backend->copy(queue,
                                    &(batchlas_copy_task){.from = batchlas_view_in(&t.from, down), .to = to});
    if (!batchlas_fits(&t.from, across) || batchlas_preference(&t.from) != across)
        return queue->backend->gather(queue, &t);
    const batchlas_add_task transpose = {.a = batchlas_view_in(&t.from, across),
                                         .b = to,
                                         .alpha = {1, 0},
                                         .trans = t.conjugates ? BATCHLAS_CONJ_TRANS : BATCHLAS_TRANS};
    const batchlas_status status = queue->backend->add(queue, &transpose);
    return status || !t.triangle ? status : queue->backend->mirror(queue, &clear);
}

static void gather(batchlas_layer *layer, batchlas_gather_task task) {
    batchlas_queue *queue = layer->call.queue;
    if (layer->call.status || queue->sizing || batchlas_tensor_is_empty(&task.to))
        return;
    const bool in_place = batchlas_same_entries(&task.from, &task.to);
    queue->operand_copies += !in_place;
    if (!in_place || task.triangle)
        layer->call.status = move(queue, task);
}

void batchlas_layer_copy(batchlas_layer *layer, batchlas_tensor from, batchlas_tensor to, bool conjugates) {
    gather(layer, (batchlas_gather_task){from, to, .conjugates = conjugates && batchlas_is_complex(to.type)});
}

void batchlas_layer_copy_triangle(batchlas_layer *layer, batchlas_tensor from, batchlas_tensor to,
                                  batchlas_uplo triangle) {
    gather(layer, (batchlas_gather_task){from, to, .triangle = triangle});
}

static batchlas_tensor clone(batchlas_layer *layer, const batchlas_tensor *t, batchlas_order order) {
    const batchlas_tensor copy = batchlas_layer_scratch(layer, t->type, t->rows, t->cols, t->batch, order);
    batchlas_layer_copy(layer, *t, copy, false);
    return copy;
}

batchlas_view batchlas_layer_readable(batchlas_layer *layer, const batchlas_tensor *input,
                                      batchlas_order order) {
    batchlas_tensor t = *input;
    if (!batchlas_layer_takes(layer, &t, order)) {
        /* One clone of a repeated item serves for all. */
        t.batch = input->strides.item ? t.batch : 1;
        t = clone(layer, &t, order);
        t.strides.item = input->strides.item ? t.strides.item : 0;
        t.batch = input->batch;
    }
    return batchlas_view_in(&t, order);
}

batchlas_tensor batchlas_layer_overwritable(batchlas_layer *layer, const batchlas_tensor *input,
                                            batchlas_order order) {
    return input->given_up && batchlas_layer_takes(layer, input, order) ? *input : clone(layer, input, order);
}

batchlas_tensor batchlas_layer_writable(batchlas_layer *layer, batchlas_output *output, batchlas_order order) {
    const batchlas_tensor *t = &output->tensor;
    if (batchlas_layer_takes(layer, t, order))
        return *t;
    output->bridge = batchlas_layer_scratch(layer, t->type, t->rows, t->cols, t->batch, order);
    return output->bridge;
}

batchlas_view batchlas_layer_writable_view(batchlas_layer *layer, batchlas_output *output,
                                           batchlas_order order) {
    const batchlas_tensor t = batchlas_layer_writable(layer, output, order);
    return batchlas_view_in(&t, order);
}

batchlas_vector_view batchlas_layer_writable_vectors(batchlas_layer *layer, batchlas_output *output) {
    if (!output)
        return (batchlas_vector_view){0};
    const batchlas_tensor t = batchlas_layer_writable(layer, output, BATCHLAS_COLUMN_MAJOR);
    return batchlas_vectors_of(&t);
}

static batchlas_view in_any_order(batchlas_layer *layer, batchlas_output *output) {
    return batchlas_layer_writable_view(layer, output, batchlas_layer_order_for(layer, &output->tensor));
}

void batchlas_layer_fill(batchlas_layer *layer, batchlas_output *output, double value) {
    if (!output || layer->call.status)
        return;
    const batchlas_view view = in_any_order(layer, output);
    BATCHLAS_STEP(&layer->call, batchlas_fill(layer->call.queue, view, batchlas_real(value)));
}

void batchlas_layer_fill_identity(batchlas_layer *layer, batchlas_output *output) {
    if (!output || layer->call.status)
        return;
    const batchlas_view view = in_any_order(layer, output);
    BATCHLAS_STEP(&layer->call, batchlas_fill_identity(layer->call.queue, view));
}
