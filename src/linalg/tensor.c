/* Making and freeing tensors, and the queue's settings for them. */
#include "linalg/layout.h"

static batchlas_tensor make(const char *name, batchlas_ptr data, int64_t rows, int64_t cols, int64_t batch,
                            batchlas_strides strides) {
    const batchlas_tensor tensor = {.data = data.data,
                                    .type = data.type,
                                    .read_only = data.read_only,
                                    .rows = rows,
                                    .cols = cols,
                                    .batch = batch,
                                    .strides = strides};
    const batchlas_error error = batchlas_tensor_fault(name, &tensor);
    return error.status ? (batchlas_tensor){.error = error} : tensor;
}

batchlas_tensor batchlas_tensor_strided(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                        batchlas_strides strides) {
    return make(__func__, data, rows, cols, batch.value, strides);
}

batchlas_tensor batchlas_tensor_packed(batchlas_ptr data, int64_t rows, int64_t cols, batchlas_batch_tag batch,
                                       batchlas_order order) {
    if (order && order != BATCHLAS_COLUMN_MAJOR && order != BATCHLAS_ROW_MAJOR)
        return (batchlas_tensor){
            .error = batchlas_refusal(__func__, BATCHLAS_INVALID_ARGUMENT, "%d is not an order", (int)order)};
    const int64_t item = batchlas_view_make(__func__, data, rows, cols, batch.value, 0, 0).stride;
    return make(__func__, data, rows, cols, batch.value,
                order == BATCHLAS_ROW_MAJOR ? (batchlas_strides){cols, 1, item}
                                            : (batchlas_strides){1, rows, item});
}

batchlas_tensor batchlas_tensor_of_view(batchlas_view view) {
    if (view.error.status)
        return (batchlas_tensor){.error = view.error};
    if (batchlas_view_is_irregular(&view))
        return (batchlas_tensor){.error = batchlas_refusal(__func__, BATCHLAS_UNSUPPORTED,
                                                           "the view has active extents, or is indirect")};
    return make(__func__, (batchlas_ptr){view.data, view.type, view.read_only}, view.rows, view.cols,
                view.batch, (batchlas_strides){1, view.ld, view.stride});
}

batchlas_tensor batchlas_tensor_give_up(batchlas_tensor tensor) {
    tensor.given_up = true;
    return tensor;
}

batchlas_status batchlas_tensor_free(batchlas_queue *queue, batchlas_tensor *tensor) {
    batchlas_call call = batchlas_begin(queue, __func__);
    if (tensor && tensor->pooled) {
        batchlas_check_may_wait(&call);
        batchlas_require(&call, tensor->pool_device == queue->device,
                         "the tensor is from device %d, but the queue is on device %d", tensor->pool_device,
                         queue->device);
        BATCHLAS_STEP(&call, queue->backend->free_pooled(queue, &(batchlas_block){.data = tensor->pooled}));
    }
    if (tensor && !call.status)
        *tensor = (batchlas_tensor){0};
    return batchlas_end(&call);
}

batchlas_status batchlas_queue_set_order(batchlas_queue *queue, batchlas_order order) {
    batchlas_call call = batchlas_begin(queue, __func__);
    order = BATCHLAS_FLAG(&call, order, BATCHLAS_COLUMN_MAJOR, BATCHLAS_ROW_MAJOR);
    if (!call.status)
        queue->order = order;
    return batchlas_end(&call);
}

int64_t batchlas_queue_operand_copies(const batchlas_queue *queue) { return queue ? queue->operand_copies : 0; }
