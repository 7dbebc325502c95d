// Follows many simulated tracks with the filter of kalman.cuh. A filter is right if its errors are as large as
// its covariances say: then e^T P^-1 e has the mean 6. The program fails unless it finds that. Without a GPU
// the same code runs on the host. It needs only the library's headers.
#include "kalman.cuh"

#include <cstdio>
#include <random>
#include <vector>

using namespace kalman;

namespace {

constexpr int count = 4000, steps = 20, threads = 128;

__global__ void step_all(Model model, Tracks tracks) {
    const long long track = blockIdx.x * threads + threadIdx.x;
    if (track < tracks.count)
        step(model, tracks, track);
}

// The states, the covariances and the measurements follow one another.
constexpr int entries = (states + states * states + measured) * count;

Tracks tracks_in(double *memory) {
    return {memory, memory + states * count, memory + (entries - measured * count), count};
}

// `device` is null where there is no GPU.
bool filter(const Model &model, std::vector<double> &host, double *device) {
    if (!device) {
        for (int track = 0; track < count; track++)
            step(model, tracks_in(host.data()), track);
        return true;
    }
    cudaMemcpy(device, host.data(), entries * sizeof(double), cudaMemcpyHostToDevice);
    step_all<<<(count + threads - 1) / threads, threads>>>(model, tracks_in(device));
    return cudaMemcpy(host.data(), device, entries * sizeof(double), cudaMemcpyDeviceToHost) == cudaSuccess;
}

} // namespace

int main() {
    const Model model = {make_matrix<states, states>([](int i, int j) {
                             return i == j ? 1 : j == i + measured ? 0.1 : 0;
                         }),
                         0.01, 0.25};
    std::mt19937 engine;
    const auto noise = [&](double variance) {
        return make_matrix<states, 1>(
            [&](int, int) { return std::normal_distribution<>(0, sqrt(variance))(engine); });
    };
    std::vector<double> host(entries);
    std::vector<Vector<double, states>> truth(count);
    const Tracks tracks = tracks_in(host.data());
    for (int track = 0; track < count; track++) {
        truth[track] = noise(1);
        store(interleaved<states, states>(tracks.covariances, track, count), identity<double, states>());
    }

    double *device = nullptr;
    const bool on_gpu = cudaMalloc(&device, entries * sizeof(double)) == cudaSuccess;
    for (int time = 0; time < steps; time++) {
        for (int track = 0; track < count; track++) {
            truth[track] = model.transition * truth[track] + noise(model.process_variance);
            store(interleaved<measured, 1>(&host[entries - measured * count], track, count),
                  block<measured, 1>(truth[track] + noise(model.measurement_variance)));
        }
        if (!filter(model, host, on_gpu ? device : nullptr))
            return fprintf(stderr, "kalman_filter: %s\n", cudaGetErrorString(cudaGetLastError())), 1;
    }
    cudaFree(device);

    double mean = 0;
    for (int track = 0; track < count; track++) {
        auto p = load(interleaved<states, states>(tracks.covariances, track, count));
        const auto error = load(interleaved<states, 1>(tracks.states, track, count)) - truth[track];
        auto weighed = error;
        posv(p, weighed);
        mean += (transpose(error) * weighed)[0] / count;
    }
    printf("On the %s, the mean of e^T P^-1 e over %d tracks is %.2f\n", on_gpu ? "GPU" : "host", count, mean);
    return !(fabs(mean - states) < 0.25);
}
