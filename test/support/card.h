/* For tests of the routes that a batch takes once it fills the card. */
#pragma once

#include "support/test.h"

#if TEST_WITH_CUDA
#include "device/gpu.h"
#endif

/* The batch that gives each multiprocessor of an H100 so many items. The stand-in's card shrinks to one. */
static inline int64_t fill_the_card(batchlas_queue *queue, int64_t items) {
#ifdef BATCHLAS_STANDIN
    batchlas_gpu_of(queue)->card.multiprocessors = 1;
#endif
    return items * by_place(1, 132, 1);
}

/* Leaves a block so little shared memory that small items must do without. */
static inline void hold_shared_memory(batchlas_queue *queue, int kilobytes) {
#if TEST_WITH_CUDA
    batchlas_gpu_of(queue)->card.shared_per_block = kilobytes << 10;
#endif
}
