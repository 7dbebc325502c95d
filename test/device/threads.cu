#include "device/kernels.cuh"

const device_shape thread_shapes[] = {of_thread<float, 1>(),           of_thread<float, 3>(),
                                      of_thread<double, 8>(),          of_thread<Complex<float>, 7, 4>(),
                                      of_thread<Complex<double>, 4>(), {}};
