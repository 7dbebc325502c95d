#include "device/kernels.cuh"

const device_shape group_shapes[] = {of_group<float, 3>(),
                                     of_group<Complex<double>, 7>(),
                                     of_group<Complex<float>, 21, 9>(),
                                     of_group<double, 32>(),
                                     {}};
