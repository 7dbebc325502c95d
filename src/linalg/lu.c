/* The solve and the inverse. */
#include "linalg/layer.h"
#include "ops/ops.h"

/* For factors of a^T, or of one item that the whole batch shares. getrs finds all that can be wrong with them,
 * so it alone reports. */
static void factor_then_solve(batchlas_layer *layer, batchlas_view a, batchlas_vector_view pivots,
                              batchlas_view x, batchlas_trans trans) {
    batchlas_queue *queue = layer->call.queue;
    const batchlas_getrf_options quiet = {.info = batchlas_layer_vectors(layer, BATCHLAS_I32, 1, a.batch)};
    BATCHLAS_STEP(&layer->call, batchlas_getrf(queue, a, pivots, &quiet));
    if (a.batch != x.batch) {
        a.batch = pivots.batch = x.batch;
        a.stride = pivots.stride = 0;
    }
    BATCHLAS_STEP(&layer->call,
                  batchlas_getrs(queue, a, pivots, x, &(batchlas_getrs_options){trans, layer->options.info}));
}

batchlas_status batchlas_linalg_solve(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                      batchlas_tensor *x, const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, &b, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_check_equal(&layer.call, "b", b.rows, "rows", "a", a.rows, "rows");
    batchlas_output *solution = batchlas_layer_output(&layer, "x", x, b.type, b.rows, b.cols, &b);
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&b)))
        return batchlas_layer_finish(&layer);
    if (layer.interleaves && batchlas_is_interleaved(&a)) {
        const batchlas_order order = BATCHLAS_COLUMN_MAJOR;
        const batchlas_view result = batchlas_layer_writable_view(&layer, solution, order),
                            rhs = batchlas_layer_readable(&layer, &b, order);
        BATCHLAS_STEP(&layer.call,
                      batchlas_solve_into(queue, batchlas_view_in(&a, order), rhs, result, layer.options.info));
        return batchlas_layer_finish(&layer);
    }
    const bool transposed = a.given_up && batchlas_preference(&a) == BATCHLAS_ROW_MAJOR;
    const batchlas_order a_order = transposed ? BATCHLAS_ROW_MAJOR : BATCHLAS_COLUMN_MAJOR;
    a.batch = a.strides.item ? a.batch : 1;
    const batchlas_vector_view pivots = batchlas_layer_vectors(&layer, BATCHLAS_I32, a.rows, a.batch);
    const batchlas_tensor writable = batchlas_layer_writable(&layer, solution, BATCHLAS_COLUMN_MAJOR),
                          factors = batchlas_layer_overwritable(&layer, &a, a_order);
    const batchlas_view lu = batchlas_view_in(&factors, a_order),
                        rhs = batchlas_view_in(&writable, BATCHLAS_COLUMN_MAJOR);
    batchlas_layer_copy(&layer, b, writable, false);
    if (transposed || a.batch != b.batch)
        factor_then_solve(&layer, lu, pivots, rhs, transposed ? BATCHLAS_TRANS : BATCHLAS_NO_TRANS);
    else
        BATCHLAS_STEP(&layer.call, batchlas_gesv(queue, lu, pivots, rhs,
                                                 &(batchlas_gesv_options){.info = layer.options.info}));
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_inverse(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *inverse,
                                        const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_output *output = batchlas_layer_output(&layer, "inverse", inverse, a.type, a.rows, a.cols, &a);
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a)))
        return batchlas_layer_finish(&layer);
    const batchlas_tensor work = batchlas_layer_writable(&layer, output, layer.order);
    if (!batchlas_layer_takes(&layer, &a, layer.order)) {
        batchlas_layer_copy(&layer, a, work, false);
        a = work;
    }
    BATCHLAS_STEP(&layer.call, batchlas_inverse_in(layer.order, queue, batchlas_view_in(&a, layer.order),
                                                   batchlas_view_in(&work, layer.order),
                                                   &(batchlas_inverse_options){.info = layer.options.info}));
    return batchlas_layer_finish(&layer);
}
