// One step of a Kalman filter for a point in space: its state is a position and a velocity, and the position is
// measured. One thread keeps a whole track in its registers.
#pragma once

#include <batchlas/device.cuh>

namespace kalman {

using namespace batchlas::device;

constexpr int states = 6, measured = 3;

struct Model {
    Matrix<double, states, states> transition;
    double process_variance, measurement_variance; // of each entry, independently
};

// Interleaved arrays: neighbouring tracks' entries are neighbours.
struct Tracks {
    double *states, *covariances;
    const double *measurements;
    long long count;
};

// Returns 0, or the info of a track that has diverged, which is left as it was.
__host__ __device__ inline int step(const Model &model, const Tracks &tracks, long long track) {
    const auto state = interleaved<states, 1>(tracks.states, track, tracks.count);
    const auto covariance = interleaved<states, states>(tracks.covariances, track, tracks.count);
    const auto z = load(interleaved<measured, 1>(tracks.measurements, track, tracks.count));

    const auto &f = model.transition;
    const auto x = f * load(state);
    const auto p = f * load(covariance) * transpose(f) + model.process_variance * identity<double, states>();

    // With H = [I 0] and S = H P H^T + R, the gain's transpose is S^-1 H P.
    auto s = block<measured, measured>(p) + model.measurement_variance * identity<double, measured>();
    const auto hp = block<measured, states>(p);
    auto gain = hp;
    if (const int info = posv(s, gain))
        return info;
    store(state, x + transpose(gain) * (z - block<measured, 1>(x)));
    store(covariance, p - transpose(gain) * hp);
    return 0;
}

} // namespace kalman
