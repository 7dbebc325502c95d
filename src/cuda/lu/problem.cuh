// A job as the LU kernels see it.
#pragma once

#include "cuda/lu/kernels.h"
#include "device/batch.cuh"
#include "device/info.cuh"
#include "device/vacancy.cuh"
#include <batchlas/detail/scaling.cuh>

namespace {

template <class T> struct LuPlan {
    Batch<T> source, a, rhs, b;
    Batch<int32_t> pivots;
    batchlas_lu_shapes shapes;
    bool checks; // each item, since sizes differ or pointers may be bad
    bool transposed, conjugated, row_major, quiet, stores_factors;
    unsigned reach; // how far below the diagonal a pivot may lie
    const int32_t *infos;
    Reporter report;
    Vacancy vacancy;

    static LuPlan of(const batchlas_gpu *gpu, const batchlas_lu_job &job) {
        const batchlas_lu_task &task = job.task;
        return {Batch<T>::of(job.source),
                Batch<T>::of(task.a),
                Batch<T>::of(job.rhs),
                Batch<T>::of(task.b),
                Batch<int32_t>::of(task.pivots),
                batchlas_lu_shapes_of(&task),
                batchlas_lu_is_mixed(&task) || batchlas_lu_is_listed(&task),
                task.trans != BATCHLAS_NO_TRANS,
                task.trans == BATCHLAS_CONJ_TRANS,
                task.row_major,
                job.quiet,
                !task.inverts && !task.rhs.type,
                task.no_pivoting ? 0U : unsigned(INT32_MAX),
                job.infos,
                Reporter::of(gpu, task.report),
                Vacancy::of(gpu, task.a)};
    }

    bool is_plain() const {
        return !source.is_listed() && !a.is_listed() && !rhs.is_listed() && !b.is_listed() &&
               !pivots.is_listed() && reach && !report.items && !vacancy.sizes;
    }

    BATCHLAS_DEVICE_FUNCTION void make_plain() {
        source.make_plain();
        a.make_plain();
        rhs.make_plain();
        b.make_plain();
        pivots.make_plain();
        shapes.a.indirection = shapes.b.indirection = shapes.pivots.indirection = {};
        reach = INT32_MAX;
        report.items = nullptr;
        vacancy = {};
    }

    BATCHLAS_DEVICE_FUNCTION batchlas_lu_size size_of(int64_t item) const {
        return checks ? batchlas_lu_size_of(&shapes, item)
                      : batchlas_lu_size{int(shapes.a.rows), int(shapes.a.cols), shapes.b.cols, 0};
    }

    // For a block that owns the item.
    BATCHLAS_DEVICE_FUNCTION void report_info(int64_t item, int32_t info) const {
        if (!quiet && !threadIdx.x)
            report(item, info);
    }

    // Reports an item that leaves nothing to compute, and says whether this is one.
    BATCHLAS_DEVICE_FUNCTION bool dismisses(int64_t item, const batchlas_lu_size &size) const {
        const int32_t known = infos ? infos[item] : BATCHLAS_LU_REDO;
        if (known == BATCHLAS_LU_REDO && size.m && size.n)
            return false;
        report_info(item, known && known != BATCHLAS_LU_REDO ? known : size.info);
        return true;
    }

    // A^H x = b is solved as A^T conj(x) = conj(b), so both b and x pass through this.
    BATCHLAS_DEVICE_FUNCTION T oriented(T x) const { return choose(conjugated, conjugate(x), x); }

    // Not yet oriented, so that a kernel need not wait for the load here.
    BATCHLAS_DEVICE_FUNCTION T rhs_entry(const Matrix<T> &of_item, int row, int64_t col) const {
        return shapes.inverts ? number<T>(row == col) : of_item(row, col);
    }
};

} // namespace
