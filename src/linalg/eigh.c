/* Hermitian eigenproblems. A row-major call solves the transposed problem, which is the conjugate one: it has
 * the same values, and the conjugate vectors. */
#include "linalg/layer.h"

/* The standard problem has no b. */
static batchlas_status run(batchlas_queue *queue, const char *name, batchlas_tensor a, batchlas_tensor *b,
                           batchlas_tensor *w, batchlas_tensor *v, const batchlas_linalg_options *options) {
    batchlas_layer layer;
    batchlas_layer_begin(&layer, queue, name, &a, b, options);
    batchlas_check_square(&layer.call, "a", a.rows, a.cols);
    if (b) {
        batchlas_check_square(&layer.call, "b", b->rows, b->cols);
        batchlas_check_equal(&layer.call, "b", b->rows, "rows", "a", a.rows, "rows");
    }
    batchlas_output *values =
                        batchlas_layer_output(&layer, "w", w, batchlas_real_type(a.type), a.rows, 1, NULL),
                    *vectors = v ? batchlas_layer_output(&layer, "v", v, a.type, a.rows, a.cols, &a) : NULL;
    if (!batchlas_layer_settle(&layer, !batchlas_tensor_is_empty(&a)))
        return batchlas_layer_finish(&layer);

    /* syevx leaves a alone, so it needs no copy of it. */
    if (!b && vectors && layer.interleaves && batchlas_is_interleaved(&a) && a.data != vectors->tensor.data) {
        const batchlas_order order = BATCHLAS_COLUMN_MAJOR;
        const batchlas_view result = batchlas_layer_writable_view(&layer, vectors, order);
        const batchlas_vector_view spectrum = batchlas_layer_writable_vectors(&layer, values);
        BATCHLAS_STEP(&layer.call, batchlas_syevx(queue, batchlas_view_in(&a, order), spectrum, result,
                                                  &(batchlas_syevx_options){.uplo = layer.options.uplo,
                                                                            .info = layer.options.info}));
        return batchlas_layer_finish(&layer);
    }
    const bool b_in_place = b && b->given_up && batchlas_fits(b, layer.order);
    const batchlas_order order = vectors || b_in_place ? layer.order : batchlas_layer_order_for(&layer, &a);
    const bool transposed = order == BATCHLAS_ROW_MAJOR && a.rows > 1;
    const batchlas_vector_view spectrum = batchlas_layer_writable_vectors(&layer, values);
    const batchlas_tensor metric = b ? batchlas_layer_overwritable(&layer, b, order) : (batchlas_tensor){0};
    batchlas_tensor work = {0};
    if (vectors && transposed) {
        work = batchlas_layer_overwritable(&layer, &a, order);
    } else if (vectors) {
        work = batchlas_layer_writable(&layer, vectors, order);
        batchlas_layer_copy(&layer, a, work, false);
    }
    const batchlas_view matrix =
        vectors ? batchlas_view_in(&work, order) : batchlas_layer_readable(&layer, &a, order);
    const batchlas_job job = vectors ? BATCHLAS_VECTORS : BATCHLAS_VALUES_ONLY;
    const batchlas_uplo uplo = batchlas_uplo_in(layer.options.uplo, order);
    if (b) {
        BATCHLAS_STEP(&layer.call,
                      batchlas_sygv(queue, matrix, batchlas_view_in(&metric, order), spectrum,
                                    &(batchlas_sygv_options){job, uplo, .info = layer.options.info}));
    } else {
        BATCHLAS_STEP(&layer.call, batchlas_syev(queue, matrix, spectrum,
                                                 &(batchlas_syev_options){job, uplo, layer.options.info}));
    }
    if (vectors && transposed)
        batchlas_layer_copy(&layer, batchlas_transposed(work), vectors->tensor, true);
    return batchlas_layer_finish(&layer);
}

batchlas_status batchlas_linalg_eigh(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor *w,
                                     batchlas_tensor *v, const batchlas_linalg_options *options) {
    return run(queue, __func__, a, NULL, w, v, options);
}

batchlas_status batchlas_linalg_eigh_generalized(batchlas_queue *queue, batchlas_tensor a, batchlas_tensor b,
                                                 batchlas_tensor *w, batchlas_tensor *v,
                                                 const batchlas_linalg_options *options) {
    return run(queue, __func__, a, &b, w, v, options);
}
