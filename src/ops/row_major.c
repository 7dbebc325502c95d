/* Owners that convert to and from row-major storage. */
#include "ops/ops.h"

batchlas_matrix batchlas_matrix_to_row_major(batchlas_queue *queue, batchlas_view source,
                                             const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    batchlas_check_view(&call, "the source", &source, BATCHLAS_READ);
    batchlas_require(&call, !options || (!options->ld && !options->stride),
                     "the result is packed, and takes no ld or stride");
    const batchlas_matrix m = batchlas_new_like(&call, &source, source.type, false, options);
    BATCHLAS_STEP(&call, batchlas_transpose(queue, source, batchlas_view_as_row_major(m.view, batchlas_ld(0))));
    return batchlas_finish_matrix(&call, m);
}

batchlas_matrix batchlas_matrix_to_column_major(batchlas_queue *queue, const batchlas_matrix *source,
                                                batchlas_ld_tag pitch, const batchlas_matrix_options *options) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (source)
        batchlas_check_carried(&call, "the source", &source->view.error);
    if (!batchlas_require(&call, source && source->storage, "the source holds nothing"))
        return batchlas_finish_matrix(&call, (batchlas_matrix){0});
    const batchlas_view *v = &source->view;
    const batchlas_view transposes = batchlas_row_major_within(__func__, v, pitch.value, v->stride * v->batch);
    batchlas_adopt(&call, &transposes.error);
    const batchlas_matrix m = batchlas_new_like(&call, v, v->type, false, options);
    BATCHLAS_STEP(&call, batchlas_transpose(queue, transposes, m.view));
    return batchlas_finish_matrix(&call, m);
}
