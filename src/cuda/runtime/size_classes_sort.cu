// A counting sort of the items into size classes, in one pass. A thread owns an item. A block ranks its items
// within each class in shared memory, and then takes its slots with one atomic addition for each class. The
// order of the slots may differ from run to run, but no item's result depends on its slot.
#include "cuda/runtime/size_classes.h"

#include "device/info.cuh"
#include "device/launch.cuh"

namespace {

constexpr int threads = 256;

struct Sorting : batchlas_sorting {
    Reporter report;

    BATCHLAS_DEVICE_FUNCTION int class_of(batchlas_item_dimensions d) const {
        int c = 0;
        while (classes[c].largest < max_of(d.m, d.n) || classes[c].wide != (oriented && d.m < d.n))
            c++;
        return c;
    }

    BATCHLAS_DEVICE_FUNCTION void enter(const batchlas_size_class &c, int slot, int64_t item, bool sound,
                                        batchlas_item_dimensions d) const {
        const auto integer = [&](int array) -> int32_t & {
            return c.integers[int64_t(array) * c.slots + slot];
        };
        integer(0) = !sound ? -1 : report.items ? report.items[item] : int32_t(item);
        for (int which = 0; counts && which < BATCHLAS_DIM_COUNT; which++)
            if (dimensions[which] >= 0)
                integer(dimensions[which]) = batchlas_dimension_of(d, which);
        for (int k = 0; k < rules.count; k++) {
            const batchlas_shape &shape = rules.shapes[k];
            if (lds[k] >= 0)
                integer(lds[k]) = shape.indirection.lds[item];
            if (pointers[k] >= 0)
                c.pointers[int64_t(pointers[k]) * c.slots + slot] =
                    sound ? batchlas_detail_entry(data[k], entry_bytes[k], &shape,
                                                  rules.rows[k] == BATCHLAS_DIM_M_LESS_R ? d.r : 0, 0, item)
                          : spares[k];
        }
    }
};

__global__ void __launch_bounds__(threads) sort_items(const __grid_constant__ Sorting s) {
    const int64_t item = int64_t(blockIdx.x) * threads + threadIdx.x;
    const bool exists = item < s.rules.shapes[0].batch && !(s.left_out && s.left_out[item]);
    batchlas_item_dimensions d = {};
    bool sound = exists && batchlas_measure_item(&s.rules, item, &d);
    const int c = sound && s.counts ? s.class_of(d) : 0;
    int slot = int(item);
    if (s.counts) {
        int *const taken = shared_memory<int>();
        if (int(threadIdx.x) < s.class_count)
            taken[threadIdx.x] = 0;
        __syncthreads();
        slot = sound ? atomicAdd(&taken[c], 1) : 0;
        __syncthreads();
        if (int(threadIdx.x) < s.class_count && taken[threadIdx.x])
            taken[threadIdx.x] = atomicAdd(&s.counts[threadIdx.x], taken[threadIdx.x]) + 1;
        __syncthreads();
        slot += taken[c];
        sound &= slot < s.classes[c].slots; // only outputs that overlap can fill a class
    }
    if (exists && !sound)
        s.report(item, BATCHLAS_INFO_SHAPES_DISAGREE);
    if (s.counts ? sound : exists)
        s.enter(s.classes[c], slot, item, sound, d);
}

} // namespace

batchlas_status batchlas_sort_items(batchlas_gpu *gpu, const batchlas_sorting *sorting,
                                    const batchlas_report *report) {
    return launch(gpu, sort_items, ceil_div<int64_t>(sorting->rules.shapes[0].batch, threads), threads,
                  BATCHLAS_MOST_CLASSES * sizeof(int), Sorting{*sorting, Reporter::of(gpu, *report)});
}
