#include "user_kernels.h"

#include "../../examples/kalman.cuh"

using namespace batchlas::device;

namespace {

constexpr int threads = 128;

__device__ long long own_item(int lanes) {
    return (static_cast<long long>(blockIdx.x) * blockDim.x + threadIdx.x) / lanes;
}

__global__ void __launch_bounds__(threads)
    filter(const __grid_constant__ kalman::Model model, kalman::Tracks tracks) {
    if (own_item(1) < tracks.count)
        kalman::step(model, tracks, own_item(1));
}

__global__ void __launch_bounds__(threads) rotate(long long count, const double *a, double *rotations) {
    if (own_item(1) >= count)
        return;
    Matrix<double, 3, 3> rotation;
    nearest_rotation(load(interleaved<3, 3>(a, own_item(1), count)), rotation);
    store(interleaved<3, 3>(rotations, own_item(1), count), rotation);
}

// Left alone, nvcc takes more registers than these need, and fewer warps fit.
template <int N>
__global__ void __launch_bounds__(threads, N > 16  ? 4
                                           : N > 8 ? 5
                                                   : 7)
    solve(long long count, double *a, int *pivots, double *b) {
    using G = Group<double, N>;
    __shared__ typename G::LuScratch scratch[threads / G::lanes];
    const G group;
    if (const long long item = own_item(G::lanes); item < count)
        group.gesv(packed<N, N>(a, item), packed<N, 1>(pivots, item), packed<N, 1>(b, item),
                   scratch[group.index()]);
}

template <int N>
__global__ void __launch_bounds__(32, N > 16  ? 9
                                      : N > 8 ? 12
                                              : 16) diagonalise(long long count, double *a, double *w) {
    using G = Group<double, N, syev_lanes<double, N>>;
    __shared__ typename G::EigenScratch scratch[32 / G::lanes];
    const G group;
    if (const long long item = own_item(G::lanes); item < count)
        group.syev(packed<N, N>(a, item), packed<N, 1>(w, item), scratch[group.index()]);
}

template <class... Parameters, class... Arguments>
bool start(batchlas_queue *queue, void (*kernel)(Parameters...), int64_t all_threads, int block,
           Arguments... arguments) {
    kernel<<<unsigned((all_threads + block - 1) / block), block, 0, batchlas_queue_stream(queue)>>>(
        arguments...);
    return true;
}

} // namespace

bool user_kalman(batchlas_queue *queue, int64_t n, int64_t count, const double *transition, double variance,
                 double *states, double *covariances, const double *measurements) {
    return n == 6 && start(queue, filter, count, threads,
                           kalman::Model{load(packed<6, 6>(transition)), variance, variance},
                           kalman::Tracks{states, covariances, measurements, count});
}

bool user_polar(batchlas_queue *queue, int64_t n, int64_t count, const double *a, double *rotations) {
    return n == 3 && start(queue, rotate, count, threads, count, a, rotations);
}

bool user_gesv(batchlas_queue *queue, int64_t n, int64_t count, double *a, int *pivots, double *b) {
    const auto kernel = n == 8 ? solve<8> : n == 16 ? solve<16> : n == 32 ? solve<32> : nullptr;
    return kernel && start(queue, kernel, count * n, threads, count, a, pivots, b);
}

bool user_syev(batchlas_queue *queue, int64_t n, int64_t count, double *a, double *w) {
    static_assert(syev_lanes<double, 8> == 4 && syev_lanes<double, 16> == 8 && syev_lanes<double, 32> == 16);
    const auto kernel = n == 8    ? diagonalise<8>
                        : n == 16 ? diagonalise<16>
                        : n == 32 ? diagonalise<32>
                                  : nullptr;
    return kernel && start(queue, kernel, count * n / 2, 32, count, a, w);
}
