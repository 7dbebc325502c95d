/* One call of the layer in progress. A routine takes its inputs, declares its outputs, settles, asks for each
 * operand in the order that it needs, and finishes. The call's status sticks, as in core/call.h. */
#pragma once

#include "linalg/layout.h"

typedef struct batchlas_output {
    const char *name;
    batchlas_tensor *place; /* the caller's */
    batchlas_tensor *replaces;
    batchlas_tensor tensor;
    batchlas_tensor bridge; /* if it has data, it is copied to `tensor` at the end */
    bool fresh;
} batchlas_output;

typedef struct batchlas_layer {
    batchlas_call call;
    batchlas_linalg_options options; /* with every default resolved */
    batchlas_order order;
    bool interleaves; /* the items are small enough for the GPU kernels that take interleaved operands */
    batchlas_tensor *inputs[2];
    batchlas_output outputs[4];
    void *scratch[12];
    int input_count, output_count, scratch_count;
} batchlas_layer;

/* Begins a call on a, and on b unless it is NULL. The layer keeps the pointers. */
void batchlas_layer_begin(batchlas_layer *layer, batchlas_queue *queue, const char *name, batchlas_tensor *a,
                          batchlas_tensor *b, const batchlas_linalg_options *options);

/* `replaces` is NULL, or the input whose buffer the output may take. */
batchlas_output *batchlas_layer_output(batchlas_layer *layer, const char *name, batchlas_tensor *place,
                                       batchlas_type type, int64_t rows, int64_t cols,
                                       batchlas_tensor *replaces);

/* Chooses the order, and gives the fresh outputs their memory. Returns whether the routine should be called.
 * Without work, every item has succeeded. */
bool batchlas_layer_settle(batchlas_layer *layer, bool has_work);

/* Copies the bridges back, frees the scratch, and hands over the fresh outputs. */
batchlas_status batchlas_layer_finish(batchlas_layer *layer);

/* Packed items from the pool, which the caller must free. */
batchlas_tensor batchlas_layer_allocate(batchlas_layer *layer, batchlas_type type, int64_t rows, int64_t cols,
                                        int64_t batch, batchlas_order order);

/* The same until the call ends. */
batchlas_tensor batchlas_layer_scratch(batchlas_layer *layer, batchlas_type type, int64_t rows, int64_t cols,
                                       int64_t batch, batchlas_order order);
batchlas_vector_view batchlas_layer_vectors(batchlas_layer *layer, batchlas_type type, int64_t size,
                                            int64_t batch);

/* to = from, or its conjugate, unless they are the same entries. */
void batchlas_layer_copy(batchlas_layer *layer, batchlas_tensor from, batchlas_tensor to, bool conjugates);

/* to = the triangle of from, and zeros. */
void batchlas_layer_copy_triangle(batchlas_layer *layer, batchlas_tensor from, batchlas_tensor to,
                                  batchlas_uplo triangle);

/* An input in `order`, or a clone of it. */
batchlas_view batchlas_layer_readable(batchlas_layer *layer, const batchlas_tensor *input,
                                      batchlas_order order);

/* The same, where only an input that was given up will do. */
batchlas_tensor batchlas_layer_overwritable(batchlas_layer *layer, const batchlas_tensor *input,
                                            batchlas_order order);

/* An output in `order`, or its bridge. */
batchlas_tensor batchlas_layer_writable(batchlas_layer *layer, batchlas_output *output, batchlas_order order);
batchlas_view batchlas_layer_writable_view(batchlas_layer *layer, batchlas_output *output,
                                           batchlas_order order);

/* An output of one column as contiguous vectors. For NULL, the zero that stands for an absent option. */
batchlas_vector_view batchlas_layer_writable_vectors(batchlas_layer *layer, batchlas_output *output);

/* Fills an output with one value, or with ones on the diagonal. Both pass over NULL. */
void batchlas_layer_fill(batchlas_layer *layer, batchlas_output *output, double value);
void batchlas_layer_fill_identity(batchlas_layer *layer, batchlas_output *output);

/* Whether this call's routines can take the tensor as it is, in that order. */
static inline bool batchlas_layer_takes(const batchlas_layer *layer, const batchlas_tensor *t,
                                        batchlas_order order) {
    return batchlas_fits(t, order) || (layer->interleaves && batchlas_is_interleaved(t));
}

/* For routines that take either order: the other one where only that spares a copy, and else the call's. */
static inline batchlas_order batchlas_layer_order_for(const batchlas_layer *layer, const batchlas_tensor *t) {
    const batchlas_order other = batchlas_other_order(layer->order);
    return !batchlas_fits(t, layer->order) && batchlas_fits(t, other) ? other : layer->order;
}
