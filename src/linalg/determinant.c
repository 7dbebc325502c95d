/* Determinants. */
#include "linalg/layer.h"

static void scale_items(batchlas_call *call, batchlas_tensor from, batchlas_tensor to,
                        batchlas_item_factors factors) {
    BATCHLAS_STEP(
        call, call->queue->backend->gather(call->queue, &(batchlas_gather_task){from, to, .factors = factors}));
}

static void factor_and_sum(batchlas_layer *layer, const batchlas_tensor *a, batchlas_vector_view log_modulus,
                           batchlas_vector_view sign) {
    batchlas_call *call = &layer->call;
    /* Transposing changes the pivots, and so which singular items give an exact 0. It is done only to spare the
     * copy of an item that was given up. */
    const batchlas_order order = a->given_up && batchlas_preference(a) == BATCHLAS_ROW_MAJOR
                                     ? BATCHLAS_ROW_MAJOR
                                     : BATCHLAS_COLUMN_MAJOR;
    const batchlas_vector_view pivots = batchlas_layer_vectors(layer, BATCHLAS_I32, a->rows, a->batch),
                               info = batchlas_layer_vectors(layer, BATCHLAS_I32, 1, a->batch);
    const batchlas_tensor factors = batchlas_layer_overwritable(layer, a, order),
                          corner = batchlas_leading(factors, 1, 1);
    const batchlas_view lu = batchlas_view_in(&factors, order);
    /* A singular item is no failure here, so getrf keeps quiet. One that is not finite gets a NaN on its
     * diagonal, which is all that logdet reads. */
    BATCHLAS_STEP(call, batchlas_getrf(call->queue, lu, pivots, &(batchlas_getrf_options){.info = info}));
    scale_items(call, corner, corner, (batchlas_item_factors){.info = info.data});
    BATCHLAS_STEP(call, batchlas_logdet(call->queue, lu, pivots, log_modulus, sign,
                                        &(batchlas_logdet_options){.info = layer->options.info}));
}

batchlas_status batchlas_linalg_logdet(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *log_modulus,
                                       batchlas_tensor *sign, const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_output *logs =
        batchlas_layer_output(&layer, "log_modulus", log_modulus, batchlas_real_type(a.type), 1, 1, NULL);
    batchlas_output *signs = batchlas_layer_output(&layer, "sign", sign, a.type, 1, 1, NULL);
    if (batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a))) {
        factor_and_sum(&layer, &a, batchlas_vectors_of(&logs->tensor), batchlas_vectors_of(&signs->tensor));
    } else {
        batchlas_layer_fill(&layer, logs, 0);
        batchlas_layer_fill(&layer, signs, 1);
    }
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_det(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *det,
                                    const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_output *output = batchlas_layer_output(&layer, "det", det, a.type, 1, 1, NULL);
    if (batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a))) {
        const batchlas_vector_view logs =
            batchlas_layer_vectors(&layer, batchlas_real_type(a.type), 1, a.batch);
        factor_and_sum(&layer, &a, logs, batchlas_vectors_of(&output->tensor));
        scale_items(&layer.call, output->tensor, output->tensor,
                    (batchlas_item_factors){.logarithms = logs.data});
    } else {
        batchlas_layer_fill(&layer, output, 1);
    }
    return batchlas_layer_finish(&layer);
}
