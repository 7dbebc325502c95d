/* The symmetric and the Hermitian solve. */
#include "linalg/layer.h"

static batchlas_status solve(const char *name, bool hermitian, batchlas_queue *queue, batchlas_tensor a,
                             batchlas_tensor b, batchlas_tensor *x, const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, name, &a, &b, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    batchlas_check_equal(&layer.call, "b", b.rows, "rows", "a", a.rows, "rows");
    batchlas_output *solution = batchlas_layer_output(&layer, "x", x, b.type, b.rows, b.cols, &b);
    layer.interleaves = false;
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&b)))
        return batchlas_layer_finish(&layer);
    /* A symmetric item is its own transpose, so either order serves. */
    const batchlas_order columns = BATCHLAS_COLUMN_MAJOR, order = hermitian && batchlas_is_complex(a.type)
                                                                      ? columns
                                                                      : batchlas_layer_order_for(&layer, &a);
    const batchlas_vector_view pivots = batchlas_layer_vectors(&layer, BATCHLAS_I32, a.rows, a.batch);
    const batchlas_tensor rhs = batchlas_layer_writable(&layer, solution, columns),
                          factors = batchlas_layer_overwritable(&layer, &a, order);
    batchlas_layer_copy(&layer, b, rhs, false);
    const batchlas_sysv_options flags = {batchlas_uplo_in(layer.options.uplo, order),
                                         .info = layer.options.info};
    BATCHLAS_STEP(&layer.call,
                  (hermitian ? batchlas_hesv : batchlas_sysv)(queue, batchlas_view_in(&factors, order), pivots,
                                                              batchlas_view_in(&rhs, columns), &flags));
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_solve_symmetric(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                batchlas_tensor *x, const batchlas_linalg_options *options) {
    return solve(__func__, false, queue, a, b, x, options);
}

batchlas_status batchlas_linalg_solve_hermitian(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                batchlas_tensor *x, const batchlas_linalg_options *options) {
    return solve(__func__, true, queue, a, b, x, options);
}
