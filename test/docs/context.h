/* The variables that the manual's fragments take for granted. A fragment's own declarations hide them. */
#include <batchlas/batchlas.h>

#include <cuda_runtime_api.h>
#include <mpi.h>
#include <stdio.h>

extern batchlas_queue *q, *queue;
extern batchlas_status status;
extern batchlas_view a, b, c, g, h, v, view, basis, jacobians, residuals;
extern batchlas_vector_view s, w, x, y, z, info, pivots, tau;
extern batchlas_matrix owner;
extern double *a_data, *b_data, *device_a, *device_b, *device_c, *device_data, *host_data;
extern int64_t m, n, k, batch, count;
extern int device, devices, rank, local_rank, blocks, threads;
extern MPI_Comm node;
extern cudaStream_t stream;
extern cudaGraph_t graph;
extern cudaGraphExec_t executable;
batchlas_status step(batchlas_queue *queue);

#ifdef __CUDACC__
__global__ void assemble(double *a, double *b);
__global__ void update(double *b);
#endif
