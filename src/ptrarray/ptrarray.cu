#include "ptrarray/ptrarray.h"

#include "device/launch.cuh"

namespace {

constexpr int threads = 256;

struct Addresses {
    void **pointers;
    void *data;
    size_t entry_bytes;
    batchlas_shape shape;
};

__global__ void fill_pointers(const __grid_constant__ Addresses p) {
    const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x;
    if (item < p.shape.batch)
        p.pointers[item] = p.data || p.shape.indirection.inc
                               ? batchlas_detail_entry(p.data, p.entry_bytes, &p.shape, 0, 0, item)
                               : nullptr;
}

} // namespace

batchlas_status batchlas_ptrarray_fill(batchlas_queue *queue, const batchlas_view *view, void **pointers) {
    const Addresses p = {pointers, view->data, batchlas_type_size(view->type), batchlas_shape_of(view)};
    return launch(batchlas_gpu_of(queue), fill_pointers, batchlas_ceil_div(view->batch, threads), threads, 0,
                  p);
}
