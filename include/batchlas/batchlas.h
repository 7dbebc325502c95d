/* BatchLAS: batched dense and sparse linear algebra for NVIDIA GPUs. This header includes all the others. */
#ifndef BATCHLAS_BATCHLAS_H
#define BATCHLAS_BATCHLAS_H

#include <batchlas/array.h>
#include <batchlas/band.h>
#include <batchlas/blas.h>
#include <batchlas/cholesky.h>
#include <batchlas/condition.h>
#include <batchlas/csr.h>
#include <batchlas/eigen.h>
#include <batchlas/eigsh.h>
#include <batchlas/elementwise.h>
#include <batchlas/factory.h>
#include <batchlas/fill.h>
#include <batchlas/flags.h>
#include <batchlas/function.h>
#include <batchlas/indirection.h>
#include <batchlas/io.h>
#include <batchlas/iterative.h>
#include <batchlas/kernel_view.h>
#include <batchlas/ldlt.h>
#include <batchlas/linalg.h>
#include <batchlas/lu.h>
#include <batchlas/nonsymmetric.h>
#include <batchlas/ortho.h>
#include <batchlas/owner.h>
#include <batchlas/pointers.h>
#include <batchlas/qr.h>
#include <batchlas/queue.h>
#include <batchlas/scalar.h>
#include <batchlas/slice.h>
#include <batchlas/span.h>
#include <batchlas/sparse.h>
#include <batchlas/status.h>
#include <batchlas/svd.h>
#include <batchlas/tags.h>
#include <batchlas/triangular.h>
#include <batchlas/version.h>
#include <batchlas/view.h>

#endif
