/* The state of the calling thread while it works for a device. */
#pragma once

#include "device/gpu.h"

typedef struct batchlas_scope {
    bool switched;                           /* from another device */
    enum cudaStreamCaptureMode capture_mode; /* the caller's */
} batchlas_scope;

/* Makes the device current, and relaxes the thread's capture mode. Otherwise a graph capture on any other
 * stream, even in another thread, would be spoilt by our allocating, freeing or waiting. */
batchlas_status batchlas_scope_open(batchlas_scope *scope, int device);
void batchlas_scope_close(batchlas_scope *scope);
