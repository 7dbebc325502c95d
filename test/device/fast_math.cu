#include "device/kernels.cuh"

const device_shape fast_math_shapes[] = {
    of_thread<float, 5>(true), of_thread<Complex<float>, 2>(true), of_group<float, 13>(true), {}};
