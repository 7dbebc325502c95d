#undef NDEBUG
#include "user_kernel.h"

#include <type_traits>

namespace {

static_assert(std::is_trivially_copyable_v<batchlas_f32_view> &&
              std::is_trivially_copyable_v<batchlas_c128_vector>);

/* A block owns an item, and a thread one of its rows. Blocks past the last item find a 0 x 0 view. */
__global__ void flip_rows(batchlas_c64_view batch, batchlas_c64_vector kept) {
    __shared__ batchlas_c64 memory[32 * 32];
    const batchlas_c64_view a = batchlas_c64_item(batch, blockIdx.x);
    const int64_t i = threadIdx.x, rows = a.shape.rows, cols = a.shape.cols;
    const batchlas_c64_view tile =
        batchlas_c64_strided(memory, rows, cols, batchlas_batch(1), batchlas_ld(32), batchlas_stride(0));
    for (int64_t j = 0; i < rows && j < cols; j++)
        *batchlas_c64_at(tile, rows - 1 - i, j, 0) =
            *batchlas_c64_entry(batchlas_c64_row(a, i, batchlas_all()), j, 0);
    __syncthreads();
    for (int64_t j = 0; i < rows && j < cols; j++)
        *batchlas_c64_at(batchlas_c64_block(a, batchlas_from(i), batchlas_from(j)), 0, 0, 0) =
            *batchlas_c64_at(tile, i, j, 0);
    const batchlas_c64_vector column = batchlas_c64_column(batch, batchlas_all(), 1);
    if (blockIdx.x < batch.shape.batch && i < batchlas_active_size(column.shape, blockIdx.x))
        *batchlas_c64_entry(kept, i, blockIdx.x) = *batchlas_c64_entry(column, i, blockIdx.x);
}

/* A block owns an item, and a thread one of its positions. */
__global__ void spread(batchlas_c64_csr sparse, batchlas_c64_view dense) {
    const int64_t i = threadIdx.x % sparse.pattern.rows, j = threadIdx.x / sparse.pattern.rows;
    *batchlas_c64_at(dense, i, j, blockIdx.x) =
        j % 2 ? batchlas_c64_get(sparse, i, j, blockIdx.x)
              : batchlas_c64_get(batchlas_c64_csr_item(sparse, blockIdx.x), i, j, 0);
}

} // namespace

int launch_user_kernel(batchlas_queue *queue, batchlas_view a, batchlas_vector_view kept) {
    flip_rows<<<a.batch + 2, 32, 0, batchlas_queue_stream(queue)>>>(batchlas_c64_view_of(a),
                                                                    batchlas_c64_vector_of(kept));
    return cudaGetLastError();
}

int launch_user_csr_kernel(batchlas_queue *queue, batchlas_csr_view sparse, batchlas_view dense) {
    spread<<<sparse.batch, sparse.rows * sparse.cols, 0, batchlas_queue_stream(queue)>>>(
        batchlas_c64_csr_of(sparse), batchlas_c64_view_of(dense));
    return cudaGetLastError();
}
