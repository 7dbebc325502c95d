// Per-item info: how threads, blocks and launches merge theirs, and how it reaches the caller.
#pragma once

#include "device/gpu.h"
#include "device/number.cuh"
#include <batchlas/detail/group.cuh>

namespace {

struct Reporter {
    int32_t *info;
    int64_t stride;
    batchlas_record *record;
    volatile int *dirty;
    unsigned long long first_key;
    const int32_t *items;

    // Items count from report.first_item, and so does report.info. The steps within a size class find its
    // vacant slots to be bad items, so only the class's own report reaches the queue's record.
    static Reporter of(const batchlas_gpu *gpu, const batchlas_report &report) {
        using Key = unsigned long long;
        return {report.info,
                report.stride,
                gpu->base.in_size_class && !report.items ? nullptr : gpu->record,
                gpu->dirty,
                Key(gpu->serial) << BATCHLAS_KEY_SERIAL | Key(report.routine) << BATCHLAS_KEY_ROUTINE |
                    Key(report.first_item) << BATCHLAS_KEY_ITEM,
                report.items};
    }

    // One thread calls this once for each item.
    BATCHLAS_DEVICE_FUNCTION void operator()(int64_t item, int32_t outcome) const {
        if (items && (item = items[item]) < 0)
            return;
        if (info) {
            info[item * stride] = outcome;
        } else if (outcome && record) {
            const int kind = outcome == BATCHLAS_INFO_NOT_FINITE        ? BATCHLAS_KIND_NOT_FINITE
                             : outcome == BATCHLAS_INFO_SHAPES_DISAGREE ? BATCHLAS_KIND_SHAPES_DISAGREE
                                                                        : BATCHLAS_KIND_POSITIVE;
            atomicMax(&record->first,
                      ~(first_key + (static_cast<unsigned long long>(item) << BATCHLAS_KEY_ITEM) + kind));
            __threadfence();
            atomicAdd(&record->count, 1ULL);
            __threadfence_system();
            *dirty = 1;
        }
    }
};

// Of two indices the lower wins, and any failure wins over 0. Between an index and a named code, the routine's
// contract decides: the triangular routines put the index first, and LU the code.
enum class Precedence { index, code };

template <Precedence First = Precedence::index>
BATCHLAS_DEVICE_FUNCTION int32_t merge_info(int32_t x, int32_t y) {
    if constexpr (First == Precedence::index)
        return 0U - unsigned(x) > 0U - unsigned(y) ? x : y;
    else
        return !y || (x && x < y) ? x : y;
}

// Over each group of `size` lanes. Nearly always all are 0, and one vote is enough.
template <Precedence First = Precedence::index>
BATCHLAS_DEVICE_FUNCTION int32_t group_merge_info(int32_t info, int size) {
    return __any_sync(all_lanes, info)
               ? group_reduce(info, size, [](int32_t x, int32_t y) { return merge_info<First>(x, y); })
               : 0;
}

// Any number of threads may do this at once.
template <Precedence First = Precedence::index>
BATCHLAS_DEVICE_FUNCTION void merge_info_into(int32_t *entry, int32_t info) {
    for (int32_t expected = 0; merge_info<First>(expected, info) != expected;) {
        const int32_t found = atomicCAS(entry, expected, info);
        expected = found == expected ? info : found;
    }
}

struct InfoSink {
    Reporter report;
    int32_t *info_buffer;
    int32_t offset;
    bool reports, indexes;

    static InfoSink of(const batchlas_gpu *gpu, const batchlas_info_sink &f) {
        return {f.report ? Reporter::of(gpu, *f.report) : Reporter{}, f.info_buffer, int32_t(f.offset),
                f.report != nullptr, !f.no_index};
    }

    // Without an info buffer, one thread calls this once for each item.
    BATCHLAS_DEVICE_FUNCTION void operator()(int64_t item, int32_t info) const {
        if (info_buffer)
            merge_info_into(info_buffer + item, info > 0 ? info + offset : info);
        else if (reports)
            report(item, info);
    }
};

} // namespace
