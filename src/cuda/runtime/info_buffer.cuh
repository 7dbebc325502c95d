// How kernels rank their sink and hand them in.
#pragma once

#include "cuda/runtime/info_buffer.h"
#include "device/info.cuh"
#include "device/precision.cuh"

namespace {

template <class T> BATCHLAS_DEVICE_FUNCTION bool is_finite(T x) {
    return Scaling<Real<T>>::of(magnitude_of(x)).finite;
}

BATCHLAS_DEVICE_FUNCTION int32_t merge_info(int32_t x, int32_t y) {
    return unsigned(-x) > unsigned(-y) ? x : y;
}

// The gravest info in each aligned run of `lanes` lanes.
BATCHLAS_DEVICE_FUNCTION int32_t group_merge_info(int32_t info, int lanes) {
    if (__any_sync(all_lanes, info))
        for (int bit = 1; bit < lanes; bit *= 2)
            info = merge_info(info, shuffle_xor(info, bit));
    return info;
}

// Any number of threads may do this at once.
BATCHLAS_DEVICE_FUNCTION void enter_finding(int32_t *entry, int32_t info) {
    for (int32_t expected = 0; merge_info(expected, info) != expected;) {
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

    // Without a info_buffer, one thread calls this once for each item.
    BATCHLAS_DEVICE_FUNCTION void operator()(int64_t item, int32_t info) const {
        if (info_buffer)
            enter_finding(info_buffer + item, info > 0 ? info + offset : info);
        else if (reports)
            report(item, info);
    }
};

} // namespace
