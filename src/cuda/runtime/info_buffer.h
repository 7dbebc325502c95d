/* A routine in which several blocks or launches judge one item collects their findings in a ledger: one info
 * for each item, in workspace. A lower index outranks a higher one, and any index the two named codes. */
#pragma once

#include "device/gpu.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Where a kernel's findings go: to `ledger` if there is one, else to `report` if there is one, else nowhere. */
typedef struct batchlas_findings {
    const batchlas_report *report;
    int32_t *ledger;
    int64_t offset; /* added to an index, where the kernel sees a diagonal block of the item */
    bool no_index;  /* an earlier step has settled any index */
} batchlas_findings;

/* A run of items, whose ledger starts at 0. */
typedef struct batchlas_ledger_part {
    int64_t first, count;
    int32_t *ledger;
    char *room; /* fixed + per_item * count bytes, aligned to 256 */
} batchlas_ledger_part;

typedef struct batchlas_ledger_job {
    batchlas_status (*run)(batchlas_queue *, const void *argument, batchlas_ledger_part);
    const void *argument;
    int64_t batch, most_items; /* in all, and in a part */
    size_t fixed, per_item;    /* further workspace; `run` must claim none */
    batchlas_report report;
} batchlas_ledger_job;

/* Cuts the batch to fit the workspace, runs each part, and reports its ledger. While sizing it only claims. */
batchlas_status batchlas_with_ledger(batchlas_queue *queue, const batchlas_ledger_job *job);

#ifdef __cplusplus
}
#endif
