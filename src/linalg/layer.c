/* The checks of a call, its order, and the memory of its outputs. */
#include "linalg/layer.h"

#include <math.h>

static void check_tensor(batchlas_call *call, const char *name, const batchlas_tensor *t, int use) {
    batchlas_check_given(call, name, &t->error, t->type);
    if (call->status)
        return;
    const char *outer = batchlas_swap_call_name(NULL);
    const batchlas_error fault = batchlas_tensor_fault("its fields are not a layout", t);
    batchlas_swap_call_name(outer);
    batchlas_check_carried(call, name, &fault);
    const batchlas_view first_entry = {.data = t->data,
                                       .type = t->type,
                                       .read_only = t->read_only,
                                       .rows = 1,
                                       .cols = 1,
                                       .ld = 1,
                                       .batch = !batchlas_tensor_is_empty(t)};
    batchlas_check_view(call, name, &first_entry, use);
}

static bool start_together(const batchlas_tensor *a, const batchlas_tensor *b) {
    return a->data && a->data == b->data && !batchlas_tensor_is_empty(a) && !batchlas_tensor_is_empty(b);
}

static bool is_small(const batchlas_tensor *t) {
    enum { LARGEST_INTERLEAVED = 8 };
    return t->rows <= LARGEST_INTERLEAVED && t->cols <= LARGEST_INTERLEAVED;
}

void batchlas_layer_begin(batchlas_layer *layer, batchlas_queue *queue, const char *name, batchlas_tensor *a,
                          batchlas_tensor *b, const batchlas_linalg_options *options) {
    static const batchlas_linalg_options defaults;
    options = options ? options : &defaults;
    *layer = (batchlas_layer){.call = batchlas_begin(queue, name),
                              .options = *options,
                              .order = BATCHLAS_COLUMN_MAJOR,
                              .inputs = {a, b},
                              .input_count = b ? 2 : 1};
    batchlas_call *call = &layer->call;
    check_tensor(call, "a", a, BATCHLAS_READ);
    if (b) {
        check_tensor(call, "b", b, BATCHLAS_READ);
        batchlas_check_type(call, "b", b->type, a->type);
        batchlas_check_equal(call, "b", b->batch, "items", "a", a->batch, "items");
    }
    layer->options.uplo = BATCHLAS_FLAG(call, options->uplo, BATCHLAS_LOWER, BATCHLAS_UPPER);
    layer->options.side = BATCHLAS_FLAG(call, options->side, BATCHLAS_LEFT, BATCHLAS_RIGHT);
    layer->options.diag = BATCHLAS_FLAG(call, options->diag, BATCHLAS_NON_UNIT, BATCHLAS_UNIT);
    layer->options.form = BATCHLAS_FLAG(call, options->form, BATCHLAS_THIN, BATCHLAS_REFLECTORS);
    batchlas_require(call, isfinite(options->cutoff), "the cutoff is %g", options->cutoff);
    batchlas_check_info(call, &options->info, a->batch, BATCHLAS_ROUTINE_GEMM);
    layer->interleaves = !call->status && queue->device >= 0 &&
                         (queue->route == BATCHLAS_ROUTE_AUTO || queue->route == BATCHLAS_ROUTE_OWN) &&
                         is_small(a) && (!b || is_small(b));
    /* What cannot safely be overwritten counts as borrowed. */
    for (int k = 0; k < layer->input_count && !call->status; k++) {
        batchlas_tensor *t = layer->inputs[k];
        t->given_up =
            t->given_up && !t->read_only && batchlas_entries_are_distinct(t) && !(b && start_together(a, b));
    }
}

static void check_explicit(batchlas_layer *layer, const batchlas_output *output) {
    batchlas_call *call = &layer->call;
    const batchlas_tensor *t = output->place, *wanted = &output->tensor;
    const char *name = output->name;
    check_tensor(call, name, t, BATCHLAS_WRITE | BATCHLAS_ALLOW_I32);
    batchlas_check_type(call, name, t->type, wanted->type);
    batchlas_check_equal(call, name, t->batch, "items", "a", wanted->batch, "items");
    batchlas_require(call, t->rows == wanted->rows && t->cols == wanted->cols,
                     "%s is %" PRId64 " x %" PRId64 ", but must be %" PRId64 " x %" PRId64, name, t->rows,
                     t->cols, wanted->rows, wanted->cols);
    batchlas_require(call, batchlas_entries_are_distinct(t),
                     "the strides of %s (%" PRId64 ", %" PRId64 ", %" PRId64
                     ") are negative, or let entries overlap",
                     name, t->strides.row, t->strides.col, t->strides.item);
    for (int k = 0; k < layer->input_count; k++) {
        const batchlas_tensor *input = layer->inputs[k];
        batchlas_require(
            call, !start_together(t, input) || (input == output->replaces && batchlas_same_entries(t, input)),
            "%s and %s are the same memory", name, k ? "b" : "a");
    }
}

batchlas_output *batchlas_layer_output(batchlas_layer *layer, const char *name, batchlas_tensor *place,
                                       batchlas_type type, int64_t rows, int64_t cols,
                                       batchlas_tensor *replaces) {
    batchlas_output *output = &layer->outputs[layer->output_count++];
    *output = (batchlas_output){
        .name = name,
        .place = place,
        .replaces = replaces,
        .tensor = {.type = type, .rows = rows, .cols = cols, .batch = layer->inputs[0]->batch}};
    if (!batchlas_require(&layer->call, place != NULL, "%s is NULL", name))
        return output;
    output->fresh = !place->type && !place->data && !place->error.status;
    if (!output->fresh) {
        check_explicit(layer, output);
        output->tensor = *place;
    }
    for (const batchlas_output *earlier = layer->outputs; earlier < output; earlier++)
        batchlas_require(&layer->call, place != earlier->place && !start_together(place, earlier->place),
                         "%s and %s are the same memory", name, earlier->name);
    return output;
}

static batchlas_order elect(const batchlas_layer *layer) {
    for (int k = 0; k < layer->output_count; k++)
        if (!layer->outputs[k].fresh && batchlas_preference(&layer->outputs[k].tensor))
            return batchlas_preference(&layer->outputs[k].tensor);
    const batchlas_order first = batchlas_preference(layer->inputs[0]),
                         last = batchlas_preference(layer->inputs[layer->input_count - 1]);
    if (first == last || !first || !last)
        return first ? first : last ? last : layer->call.queue->order;
    return layer->call.queue->order;
}

batchlas_tensor batchlas_layer_allocate(batchlas_layer *layer, batchlas_type type, int64_t rows, int64_t cols,
                                        int64_t batch, batchlas_order order) {
    batchlas_call *call = &layer->call;
    if (call->status)
        return (batchlas_tensor){0};
    batchlas_tensor t =
        batchlas_tensor_packed(batchlas_ptr_as(NULL, type), rows, cols, batchlas_batch(batch), order);
    batchlas_adopt(call, &t.error);
    if (batchlas_tensor_is_empty(&t))
        return t;
    batchlas_block block = {0};
    const size_t bytes = (size_t)(rows * cols * batch) * batchlas_type_size(type);
    if (call->queue->allocator.allocate) {
        BATCHLAS_STEP(call, batchlas_borrow_block(call->queue, bytes, &block));
    } else {
        batchlas_check_may_wait(call);
        BATCHLAS_STEP(call, call->queue->backend->allocate_pooled(call->queue, bytes, &block));
        t.pooled = block.data;
    }
    t.data = block.data;
    t.pool_device = call->queue->device;
    return t;
}

static void provide(batchlas_layer *layer, batchlas_output *output) {
    batchlas_tensor *t = &output->tensor, *input = output->replaces;
    if (output->fresh && input && input->given_up && batchlas_fits(input, layer->order)) {
        *t = *input;
        t->pooled = NULL;
        t->given_up = false;
    } else if (output->fresh) {
        *t = batchlas_layer_allocate(layer, t->type, t->rows, t->cols, t->batch, layer->order);
    }
    /* Its buffer is now the output's, and cannot serve as scratch too. */
    if (input && start_together(t, input))
        input->given_up = false;
}

bool batchlas_layer_settle(batchlas_layer *layer, bool has_work) {
    batchlas_call *call = &layer->call;
    if (call->status)
        return false;
    layer->order = elect(layer);
    for (int k = 0; k < layer->output_count; k++)
        provide(layer, &layer->outputs[k]);
    if (!has_work && layer->options.info.type)
        BATCHLAS_STEP(call, batchlas_fill(call->queue, batchlas_as_row(layer->options.info), batchlas_real(0)));
    call->queue->last_route = "";
    return !call->status && has_work;
}

static void release(batchlas_call *call, void *pooled) {
    if (!pooled)
        return;
    const batchlas_status status =
        call->queue->backend->free_pooled(call->queue, &(batchlas_block){.data = pooled});
    BATCHLAS_STEP(call, status);
}

batchlas_status batchlas_layer_finish(batchlas_layer *layer) {
    batchlas_call *call = &layer->call;
    for (int k = 0; k < layer->output_count; k++)
        if (layer->outputs[k].bridge.data)
            batchlas_layer_copy(layer, layer->outputs[k].bridge, layer->outputs[k].tensor, false);
    for (int k = 0; k < layer->scratch_count; k++)
        release(call, layer->scratch[k]);
    for (int k = 0; k < layer->output_count; k++) {
        const batchlas_output *output = &layer->outputs[k];
        if (output->fresh && call->status)
            release(call, output->tensor.pooled);
        else if (output->fresh)
            *output->place = output->tensor;
    }
    return batchlas_end(call);
}
