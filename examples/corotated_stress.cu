// The stress of a corotated elastic material at many points. With the deformation gradient F, its nearest
// rotation R and J = det F, the first Piola-Kirchhoff stress is
//
//     P = 2 mu (F - R) + lambda (J - 1) J F^-T.
//
// Each F here is a known rotation times known stretches, and some are inverted, so P is known. The program
// fails unless it finds that. Without a GPU the same code runs on the host. It needs only the library's
// headers.
#include <batchlas/device.cuh>

#include <cstdio>
#include <vector>

using namespace batchlas::device;
using Tensor = Matrix<double, 3, 3>;

namespace {

constexpr int points = 10000, threads = 128;
constexpr double mu = 1, lambda = 2;

__host__ __device__ Tensor stress(const Tensor &f) {
    Tensor rotation;
    nearest_rotation(f, rotation);
    // J F^-T is the matrix of cofactors, which exists even where an element is flat.
    const Tensor cofactors = make_matrix<3, 3>([&](int i, int j) {
        return f((i + 1) % 3, (j + 1) % 3) * f((i + 2) % 3, (j + 2) % 3) -
               f((i + 1) % 3, (j + 2) % 3) * f((i + 2) % 3, (j + 1) % 3);
    });
    return 2 * mu * (f - rotation) + lambda * (determinant(f) - 1) * cofactors;
}

// In place, on packed tensors. A warp loads and stores its 32 together.
__global__ void stress_of_all(double *tensors) {
    __shared__ PackedScratch<double, 3, 3> scratch[threads / 32];
    const int warp = threadIdx.x / 32, first = blockIdx.x * threads + 32 * warp;
    if (first < points)
        store_packed(tensors + 9 * first, points - first,
                     stress(load_packed(tensors + 9 * first, points - first, scratch[warp])), scratch[warp]);
}

// The point's rotation times a diagonal matrix.
Tensor rotated(int point, const double (&diagonal)[3]) {
    Tensor rotation;
    expm(make_matrix<3, 3>([&](int i, int j) { return sin(point + i + 3.0 * j) - sin(point + j + 3.0 * i); }),
         rotation);
    return make_matrix<3, 3>([&](int i, int j) { return rotation(i, j) * diagonal[j]; });
}

} // namespace

int main() {
    std::vector<Tensor> tensors(points), known(points);
    for (int point = 0; point < points; point++) {
        const double s[] = {1.3, 0.9, 0.1 * (point % 12 - 4)}, j = s[0] * s[1] * s[2];
        const auto principal = [&](int k) {
            return 2 * mu * (s[k] - 1) + lambda * (j - 1) * s[(k + 1) % 3] * s[(k + 2) % 3];
        };
        tensors[point] = rotated(point, s);
        known[point] = rotated(point, {principal(0), principal(1), principal(2)});
    }

    double *device = nullptr;
    const bool on_gpu = cudaMalloc(&device, points * sizeof(Tensor)) == cudaSuccess;
    if (on_gpu) {
        cudaMemcpy(device, tensors.data(), points * sizeof(Tensor), cudaMemcpyHostToDevice);
        stress_of_all<<<(points + threads - 1) / threads, threads>>>(device);
        cudaMemcpy(tensors.data(), device, points * sizeof(Tensor), cudaMemcpyDeviceToHost);
        cudaFree(device);
    }
    int wrong = 0;
    for (int point = 0; point < points; point++)
        wrong += !(norm((on_gpu ? tensors[point] : stress(tensors[point])) - known[point]) < 1e-13);
    printf("On the %s, %d of %d stresses are wrong\n", on_gpu ? "GPU" : "host", wrong, points);
    return wrong > 0;
}
