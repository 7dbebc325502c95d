/* What tests and the fake vendor libraries can ask of the stand-in for CUDA.
 *
 * It has two devices, by default with the limits of an H100. Work runs at once, unless its stream is being
 * captured. Fresh memory is full of NaN. A bug that CUDA would not report, such as a divergent barrier, aborts
 * the program. */
#pragma once

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Forgets the calls so far, and withdraws a planned failure. */
void standin_forget_calls(void);

/* How often the function `name` has been called since then. NULL counts all the calls that can fail. */
int64_t standin_calls(const char *name);

/* Makes the nth call from now fail, counting from 1. Calls that free or destroy never fail. */
void standin_fail_call(int64_t nth);

/* The name of the call that was made to fail, or NULL while none has been. */
const char *standin_failed_call(void);

/* The allocations, streams, events and graphs that exist. */
int64_t standin_live_objects(void);

/* A machine with several cards of one kind. */
typedef struct standin_machine {
    int devices;
    int major, minor;    /* of the compute capability */
    size_t memory_bytes; /* on each device */
    int multiprocessors;
    int shared_per_block; /* the most bytes that a block may opt in to */
    int threads_per_multiprocessor, blocks_per_multiprocessor;
    bool concurrent_managed; /* the host may touch managed memory while kernels run, and hints are taken */
    bool reaches_pageable;   /* kernels may use plain host memory */
    bool integrated;         /* the card shares the host's memory, and counts its page cache as used */
    bool dry;                /* launches are checked and recorded, and no work is done */
} standin_machine;

/* An H100, an A100 and an RTX 3090. */
extern const standin_machine standin_sm90, standin_sm80, standin_sm86;

/* It starts as the one that BATCHLAS_TEST_CARD names: sm90, which is the default, sm80 or sm86. A test that
 * changes this puts it back. */
extern standin_machine standin_hardware;

/* Hashes of the launches since the calls were forgotten: of the set of kernels, and of how each was launched.
 */
typedef struct standin_plan {
    uint64_t kernels, launches;
} standin_plan;

standin_plan standin_launched(void);

/* Whether a call since then would have started the device's context. */
bool standin_started_context(int device);

/* For the fake driver: the calling thread's stack of contexts. */
cudaError_t standin_push_device(int device);
void standin_pop_device(void);

/* What has been said about a managed allocation. Devices are -1 where there is none. */
typedef struct standin_hints {
    bool read_mostly;
    int preferred_device, accessing_device, prefetched_to;
    size_t bytes; /* in the latest hint */
} standin_hints;

standin_hints standin_hints_at(const void *address);

/* For fake vendor libraries: records a call to `name`, a string literal, and returns whether it must fail. */
bool standin_call_fails(const char *name);

/* For fake vendor libraries: calls `work` on a copy of `argument`, now or whenever the captured graph runs. */
cudaError_t standin_enqueue(cudaStream_t stream, void (*work)(const void *argument), const void *argument,
                            size_t bytes);

#ifdef __cplusplus
}
#endif
