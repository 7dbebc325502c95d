// How a kernel gives an item's outcome.
#pragma once

#include "device/gpu.h"
#include "device/number.cuh"

namespace {

struct Reporter {
    int32_t *info;
    int64_t stride;
    batchlas_record *record;
    volatile int *dirty;
    unsigned long long first_key;

    // Items count from report.first_item, and so does report.info.
    static Reporter of(const batchlas_gpu *gpu, const batchlas_report &report) {
        using Key = unsigned long long;
        return {report.info, report.stride, gpu->record, gpu->dirty,
                Key(gpu->serial) << BATCHLAS_KEY_SERIAL | Key(report.routine) << BATCHLAS_KEY_ROUTINE |
                    Key(report.first_item) << BATCHLAS_KEY_ITEM};
    }

    // One thread calls this once for each item.
    BATCHLAS_DEVICE_FUNCTION void operator()(int64_t item, int32_t outcome) const {
        if (info) {
            info[item * stride] = outcome;
        } else if (outcome) {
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

} // namespace
