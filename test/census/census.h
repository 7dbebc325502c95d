/* The census: items made on the device, and every item's LAPACK ratios computed there. docs/design.md describes
 * it. */
#pragma once

#include "census/kernels.h"
#include "support/test.h"

typedef struct census census;

enum { CENSUS_RATIO_LIMIT = 30, CENSUS_MOST_MEASURES = 8 };

enum {
    CENSUS_SQUARE = 1,             /* it ignores m */
    CENSUS_TALL = 2,               /* it needs m >= n */
    CENSUS_REAL = 4,               /* it takes no complex type */
    CENSUS_SUBNORMALS = 8,         /* it scales its items, so it gets subnormal ones too */
    CENSUS_MAY_FLAG = 16,          /* a positive info may be right, for a few items */
    CENSUS_PRODUCT = 32,           /* it is no factorisation or solver */
    CENSUS_ITERATIVE = 64,         /* it costs many times what a factorisation does */
    CENSUS_VENDOR_SQUARE = 128,    /* the vendor's route takes only square items */
    CENSUS_NO_VENDOR = 256,        /* it has no vendor route */
    CENSUS_ROUNDS = 512,           /* it takes hundreds of launches, on one route, so it gets fewer batches */
    CENSUS_ONE_BLOCK = 1024,       /* a large item takes long, so it gets fewer routes and types */
    CENSUS_COMPLEX_RESULTS = 2048, /* even of real items, so its references are complex */
    CENSUS_FIXED_SHAPES = 4096,    /* those of device/calls.h */
};

typedef struct census_routine {
    const char *name;
    void (*run)(census *c); /* makes the operands, calls the routine, and measures the result */
    int traits;
} census_routine;

/* Each list ends with an entry that has no name. */
extern const census_routine census_products[], census_solvers[], census_spectral[], census_systems[],
    census_general[], census_device[];

const census_routine *census_next_routine(const census_routine *routine); /* NULL starts, and ends */
const census_routine *census_routine_named(const char *name);

#define FOR_EACH_CENSUS_ROUTINE(r) for (const census_routine *r = NULL; ((r) = census_next_routine(r));)

/* One batch. Items are m x n, and k is the inner dimension, or counts right-hand sides or eigenpairs. */
typedef struct census_case {
    const census_routine *routine;
    batchlas_type type;
    batchlas_route route;
    int64_t m, n, k;
    int variant; /* its bits choose the side, the triangle and the transpositions */
    int64_t batch;
    uint64_t seed, step; /* a step of 1 takes the families in turn, and one of FAMILY_COUNT stays in one */
} census_case;

/* The worst item so far, by one measure. */
typedef struct census_worst {
    const char *measure;
    double ratio;
    census_case where; /* its first item is the one */
} census_worst;

struct census {
    batchlas_queue *queue;
    bool dry;        /* only the routine's own calls are made */
    int64_t watched; /* the item whose operands go into `digest`, or -1 */
    uint64_t digest;
    int64_t items, singular; /* so far */
    census_worst worst[CENSUS_MOST_MEASURES];

    /* For routines. */
    census_case at;
    int64_t m, n, k;
    batchlas_vector_view info;

    /* Private. */
    batchlas_queue *checker; /* on the same stream */
    batchlas_vector arena;
    size_t used;
    census_tally *tallies;
    const char *measures[CENSUS_MOST_MEASURES];
    batchlas_view operands[12];
    int measure_count, operand_count;
};

/* With so much device memory for operands. It is freed when the test ends. */
census *census_new(batchlas_queue *queue, size_t bytes);

/* Whether the routine takes the type and the shape. */
bool census_takes(const census_case *at);

static inline batchlas_type census_reference_type(const census_case *at) {
    return at->type >= BATCHLAS_C64 || at->routine->traits & CENSUS_COMPLEX_RESULTS ? BATCHLAS_C128
                                                                                    : BATCHLAS_F64;
}

/* The largest batch that fits. */
int64_t census_capacity(const census *c, const census_case *at);

/* Runs the batch, and adds it to c->worst. */
void census_run(census *c, census_case at);

/* The case as BATCHLAS_CENSUS_CASE takes it. Valid until the next call. */
const char *census_describe(const census_case *at);
census_case census_parse(const char *text);

/* Prints the worst items if `verbose` or if any is above the limit, and then fails in that case. Starts afresh.
 */
void census_report(census *c, bool verbose);
