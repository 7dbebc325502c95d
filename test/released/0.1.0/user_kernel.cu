// A kernel of your own between two library calls, on the queue's stream. It subtracts a sparse batch from the
// dense form of the same batch, so every norm of the result must be 0. Exits with 77 where there is no GPU.
#include <batchlas/batchlas.h>
#include <batchlas/kernel_view.h>

#include <cstdio>

namespace {

constexpr int n = 24, items = 100;

// A block for each item, and a thread for each row.
__global__ void subtract(batchlas_f64_view dense, batchlas_f64_csr sparse) {
    const batchlas_f64_view item = batchlas_f64_item(dense, blockIdx.x);
    for (int64_t i = threadIdx.x; i < item.shape.rows; i += blockDim.x)
        for (int64_t j = 0; j < item.shape.cols; j++)
            *batchlas_f64_at(item, i, j, 0) -= batchlas_f64_get(sparse, i, j, blockIdx.x);
}

// The number of items that are all zero, or -1.
int count_zero_items(batchlas_queue *queue, batchlas_view dense) {
    batchlas_vector norms = batchlas_vector_create(queue, BATCHLAS_F64, 1, batchlas_batch(items), nullptr);
    int zeros = batchlas_norm(queue, dense, norms.view, nullptr) || batchlas_queue_wait(queue) ? -1 : 0;
    for (int item = 0; zeros >= 0 && item < items; item++)
        zeros += *batchlas_f64_entry(batchlas_f64_vector_of(norms.view), 0, item) == 0;
    batchlas_vector_free(&norms);
    return zeros;
}

bool run(batchlas_queue *queue, batchlas_view dense, batchlas_csr_view sparse) {
    const int before = count_zero_items(queue, dense);
    int after = -1;
    if (before >= 0) {
        subtract<<<items, 32, 0, batchlas_queue_stream(queue)>>>(batchlas_f64_view_of(dense),
                                                                 batchlas_f64_csr_of(sparse));
        after = count_zero_items(queue, dense);
    }
    if (after < 0)
        fprintf(stderr, "%s\n", batchlas_last_error());
    else
        printf("Zero items: %d of %d before the kernel, %d after\n", before, items, after);
    return before == 0 && after == items;
}

} // namespace

int main() {
    batchlas_queue *queue = nullptr;
    if (batchlas_queue_create_cuda(&queue, 0)) {
        fprintf(stderr, "%s\n", batchlas_last_error());
        return 77;
    }
    batchlas_csr sparse =
        batchlas_csr_random_hermitian(queue, BATCHLAS_F64, n, 0.2, batchlas_batch(items), 1, nullptr, nullptr);
    batchlas_matrix dense = batchlas_matrix_from_csr(queue, sparse.view, nullptr);
    const bool right = run(queue, dense.view, sparse.view);
    batchlas_matrix_free(&dense);
    batchlas_csr_free(&sparse);
    batchlas_queue_destroy(queue);
    return !right;
}
