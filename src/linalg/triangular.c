/* The triangular solve and the Cholesky factor. Flags alone adapt both to either order. */
#include "linalg/layer.h"

batchlas_status batchlas_linalg_solve_triangular(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                 batchlas_tensor *x, const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, &b, options);
    const bool right = layer.options.side == BATCHLAS_RIGHT;
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_check_equal(&layer.call, "b", right ? b.cols : b.rows, right ? "columns" : "rows", "a", a.rows,
                         "rows");
    batchlas_output *solution = batchlas_layer_output(&layer, "x", x, b.type, b.rows, b.cols, &b);
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&b)))
        return batchlas_layer_finish(&layer);
    /* A row-major a x = b is x^T a^T = b^T. */
    const batchlas_order order = batchlas_layer_order_for(&layer, &solution->tensor),
                         a_order = batchlas_layer_order_for(&layer, &a);
    const batchlas_trsm_options flags = {.side = right == (order == BATCHLAS_ROW_MAJOR) ? BATCHLAS_LEFT
                                                                                        : BATCHLAS_RIGHT,
                                         .uplo = batchlas_uplo_in(layer.options.uplo, a_order),
                                         .trans = a_order == order ? BATCHLAS_NO_TRANS : BATCHLAS_TRANS,
                                         .diag = layer.options.diag,
                                         .info = layer.options.info};
    const batchlas_view triangle = batchlas_layer_readable(&layer, &a, a_order);
    const batchlas_tensor rhs = batchlas_layer_writable(&layer, solution, order);
    batchlas_layer_copy(&layer, b, rhs, false);
    BATCHLAS_STEP(&layer.call,
                  batchlas_trsm(queue, batchlas_real(1), triangle, batchlas_view_in(&rhs, order), &flags));
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_cholesky(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *factor,
                                         const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, __func__, &a, NULL, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_output *output = batchlas_layer_output(&layer, "factor", factor, a.type, a.rows, a.cols, &a);
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a)))
        return batchlas_layer_finish(&layer);
    /* If a = L L^H, then a^T = U^H U for U = L^T. */
    const batchlas_potrf_options flags = {batchlas_uplo_in(layer.options.uplo, layer.order),
                                          layer.options.info};
    const batchlas_tensor work = batchlas_layer_writable(&layer, output, layer.order);
    batchlas_layer_copy_triangle(&layer, a, work, layer.options.uplo);
    BATCHLAS_STEP(&layer.call, batchlas_potrf(queue, batchlas_view_in(&work, layer.order), &flags));
    return batchlas_layer_finish(&layer);
}
