/* The SVD, and what is made from it. */
#include "linalg/layer.h"

batchlas_status batchlas_linalg_svd(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *s,
                                    batchlas_tensor *u, batchlas_tensor *vh,
                                    const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_require(&layer.call, layer.options.form != BATCHLAS_REFLECTORS, "only QR has BATCHLAS_REFLECTORS");
    const bool vectors = u || vh, full = layer.options.form == BATCHLAS_FULL;
    const int64_t k = batchlas_min(a.rows, a.cols);
    batchlas_output *values = batchlas_layer_output(&layer, "s", s, batchlas_real_type(a.type), k, 1, NULL),
                    *left = NULL, *right = NULL;
    if (vectors) {
        left = batchlas_layer_output(&layer, "u", u, a.type, a.rows, full ? a.rows : k, NULL);
        right = batchlas_layer_output(&layer, "vh", vh, a.type, full ? a.cols : k, a.cols, NULL);
    }
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a))) {
        batchlas_layer_fill_identity(&layer, left);
        batchlas_layer_fill_identity(&layer, right);
        return batchlas_layer_finish(&layer);
    }
    /* a^T = vh^T diag(s) u^T, so in row-major order the factors change places. */
    const bool swap = layer.order == BATCHLAS_ROW_MAJOR;
    batchlas_view factors[2] = {{0}, {0}};
    if (vectors) {
        factors[swap] = batchlas_layer_writable_view(&layer, left, layer.order);
        factors[!swap] = batchlas_layer_writable_view(&layer, right, layer.order);
    }
    const batchlas_vector_view spectrum = batchlas_layer_writable_vectors(&layer, values);
    const batchlas_view matrix =
        batchlas_layer_readable(&layer, &a, vectors ? layer.order : batchlas_layer_order_for(&layer, &a));
    const batchlas_gesvd_options flags = {vectors ? BATCHLAS_VECTORS : BATCHLAS_VALUES_ONLY,
                                          .info = layer.options.info};
    BATCHLAS_STEP(&layer.call, batchlas_gesvd(queue, matrix, spectrum, factors[0], factors[1], &flags));
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_pinv(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *inverse,
                                     const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_output *output = batchlas_layer_output(&layer, "inverse", inverse, a.type, a.cols, a.rows, NULL);
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a)))
        return batchlas_layer_finish(&layer);
    /* The pseudo-inverse of a^T is the transposed one. */
    const batchlas_view result = batchlas_layer_writable_view(&layer, output, layer.order),
                        matrix = batchlas_layer_readable(&layer, &a, layer.order);
    const batchlas_pinv_options flags = {.cutoff = layer.options.cutoff, .info = layer.options.info};
    BATCHLAS_STEP(&layer.call, batchlas_pinv(queue, matrix, result, &flags));
    return batchlas_layer_finish(&layer);
}

/* Each column of b - a x, read as real numbers, is multiplied by itself. */
static void sum_residuals(batchlas_layer *layer, batchlas_view a, batchlas_view x, batchlas_tensor b,
                          const batchlas_tensor *residuals) {
    batchlas_call *call = &layer->call;
    const batchlas_order order = BATCHLAS_COLUMN_MAJOR;
    const batchlas_tensor r = batchlas_layer_overwritable(layer, &b, order),
                          sums = batchlas_layer_scratch(layer, residuals->type, b.cols, 1, b.batch, order);
    if (a.cols)
        BATCHLAS_STEP(call, batchlas_gemm(call->queue, batchlas_real(-1), a, x, batchlas_real(1),
                                          batchlas_view_in(&r, order), NULL));
    const batchlas_batch_tag count = batchlas_batch(b.cols * b.batch);
    const batchlas_ptr parts = batchlas_ptr_as(r.data, residuals->type);
    const int64_t length = batchlas_is_complex(b.type) ? 2 * b.rows : b.rows;
    BATCHLAS_STEP(call,
                  batchlas_gemv(call->queue, batchlas_real(1), batchlas_view_packed(parts, length, 1, count),
                                batchlas_vector_view_packed(parts, length, count), batchlas_real(0),
                                batchlas_vector_view_packed(batchlas_ptr_as(sums.data, sums.type), 1, count),
                                &(batchlas_gemv_options){.trans = BATCHLAS_TRANS}));
    batchlas_layer_copy(layer, sums, *residuals, false);
}

batchlas_status batchlas_linalg_lstsq(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                      batchlas_tensor *x, batchlas_tensor *residuals, batchlas_tensor *rank,
                                      batchlas_tensor *s, const batchlas_linalg_options *options) {
    const batchlas_order order = BATCHLAS_COLUMN_MAJOR;
    const batchlas_type real = batchlas_real_type(a.type);
    b.given_up = false; /* the residuals need a packed copy */
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, &b, options);
    batchlas_check_equal(&layer.call, "b", b.rows, "rows", "a", a.rows, "rows");
    batchlas_output *solution = batchlas_layer_output(&layer, "x", x, a.type, a.cols, b.cols, NULL);
    batchlas_output *sums =
        residuals ? batchlas_layer_output(&layer, "residuals", residuals, real, b.cols, 1, NULL) : NULL;
    batchlas_output *ranks =
        rank ? batchlas_layer_output(&layer, "rank", rank, BATCHLAS_I32, 1, 1, NULL) : NULL;
    batchlas_output *values =
        s ? batchlas_layer_output(&layer, "s", s, real, batchlas_min(a.rows, a.cols), 1, NULL) : NULL;
    if (sums && !batchlas_tensor_is_empty(&b) && !layer.call.status && !queue->allocator.allocate)
        batchlas_check_may_wait(&layer.call); /* their scratch is taken last, too late to refuse */
    batchlas_view matrix = {0}, result = {0};
    if (batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a))) {
        const batchlas_gelss_options flags = {.cutoff = layer.options.cutoff,
                                              .rank = batchlas_layer_writable_vectors(&layer, ranks),
                                              .singular_values =
                                                  batchlas_layer_writable_vectors(&layer, values),
                                              .info = layer.options.info};
        result = batchlas_layer_writable_view(&layer, solution, order);
        matrix = batchlas_layer_readable(&layer, &a, order);
        const batchlas_view rhs = batchlas_layer_readable(&layer, &b, order);
        BATCHLAS_STEP(&layer.call, batchlas_gelss(queue, matrix, rhs, result, &flags));
    } else {
        batchlas_layer_fill(&layer, solution, 0);
        batchlas_layer_fill(&layer, ranks, 0);
    }
    if (batchlas_tensor_is_empty(&b))
        batchlas_layer_fill(&layer, sums, 0);
    else if (sums && !layer.call.status)
        sum_residuals(&layer, matrix, result, b, &sums->tensor);
    return batchlas_layer_finish(&layer);
}
