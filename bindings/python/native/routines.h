/* The routines that a request can name. batchlas/_routines.py has their operands and options. */
#pragma once

#include "linalg/layer.h"

/* An operand that this routine does not have is zeroed. Outputs are packed. */
typedef void routine_function(batchlas_layer *layer, batchlas_tensor *operands, const double *options);

typedef struct routine {
    const char *name;
    routine_function *run;
    unsigned unspecified; /* a bit for each output in which the library gives a failed item no NaN */
} routine;

/* Each ends with a zeroed entry. */
extern const routine batchlas_python_dense[], batchlas_python_sparse[];

/* Calls a function of the library on the layer's queue, unless a step has failed. */
#define STEP(layer, function, ...) BATCHLAS_STEP(&(layer)->call, function((layer)->call.queue, __VA_ARGS__))

/* The view of a column-major output. */
static inline batchlas_view columns_of(const batchlas_tensor *t) {
    return t->type ? batchlas_view_in(t, BATCHLAS_COLUMN_MAJOR) : (batchlas_view){0};
}

/* An input in column-major order, or a copy of it. */
static inline batchlas_view read_columns(batchlas_layer *layer, const batchlas_tensor *t) {
    return batchlas_layer_readable(layer, t, BATCHLAS_COLUMN_MAJOR);
}

/* A column-major output that starts as a copy of an input. */
static inline batchlas_view copied_to(batchlas_layer *layer, batchlas_tensor from, batchlas_tensor to) {
    batchlas_layer_copy(layer, from, to, false);
    return columns_of(&to);
}

static inline batchlas_job job_for(const batchlas_tensor *vectors) {
    return vectors->type ? BATCHLAS_VECTORS : BATCHLAS_VALUES_ONLY;
}
