// What the stages with a block for each item share.
#pragma once

#include "cuda/eigen/problem.cuh"
#include "cuda/eigen/syev_blocks.h"

namespace {

template <class T> struct Stage {
    Problem<T> problem;
    batchlas_blocks_work work;
    int blocks_per_item; // blocks for each item

    static Stage of(const batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work,
                    int blocks_per_item = 1) {
        return {Problem<T>::of(gpu, task), *work, blocks_per_item};
    }

    // Each row's diagonal entry, and its coupling to the next.
    BATCHLAS_DEVICE_FUNCTION Vec<Real<T>, 2> *tridiagonal(int64_t item) const {
        return static_cast<Vec<Real<T>, 2> *>(work.tridiagonal) + item * work.n;
    }

    // T's wanted eigenvectors, by rows of `padded` entries.
    BATCHLAS_DEVICE_FUNCTION const Real<T> *eigenvectors(int64_t item) const {
        return static_cast<const Real<T> *>(work.tree) + batchlas_vectors_start(&work, 0) +
               item * work.padded * work.padded + problem.first();
    }

    BATCHLAS_DEVICE_FUNCTION T *reflectors(int64_t item) const {
        return static_cast<T *>(work.reflectors) + item * work.reflector_entries;
    }
};

} // namespace
