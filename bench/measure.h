/* Timing, and the checks that the timed work was right. */
#pragma once

#include "bench.h"

typedef struct ceilings {
    double bytes_per_ms; /* read plus written */
    double single_flops_per_ms, double_flops_per_ms;
} ceilings;

typedef struct result {
    char route[32];
    double ms, floor_ms, error;
    size_t workspace_bytes;
} result;

/* Uses the problem's queue, and overwrites the rest of it. */
ceilings measure_ceilings(problem *p);

/* Prepares, times and checks BatchLAS on the problem. False if the forced route does not serve it. */
bool measure_library(problem *p, batchlas_route route, const ceilings *limits, result *r);

/* Times a vendor routine, which returns false if it fails, and keeps it if it is right and the fastest so far.
 */
void race(problem *p, const char *name, bool (*routine)(void *), void *state);

/* The same for a routine that trades accuracy for speed. It counts only where it passes the test that ours
 * must. */
void race_approximate(problem *p, const char *name, bool (*routine)(void *), void *state);
