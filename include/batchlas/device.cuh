// Small dense linear algebra for calls from your own CUDA kernels. It is header-only C++17, and compiles under
// nvcc and NVRTC. All but the groups also compile for the host. docs/device.md is its manual.
//
// Sizes are template arguments. A routine returns LAPACK's info: 0, a positive index or count, or `not_finite`.
#pragma once

#ifndef __CUDACC_RTC__
#pragma GCC system_header // or a host compiler would warn of each "#pragma unroll"
#endif

#include <batchlas/device/linear.cuh>
#include <batchlas/device/matrix.cuh>
#include <batchlas/device/memory.cuh>
#include <batchlas/device/qr.cuh>
#include <batchlas/device/spectral.cuh>

#ifdef __CUDACC__
#include <batchlas/device/group.cuh>
#endif
