/* One public call in progress. Its status sticks: after the first failure every check and step does nothing, so
 * a routine lists its checks in order and tests the status once. */
#pragma once

#include "core/backend.h"

#include <batchlas/batchlas.h>

typedef struct batchlas_call {
    batchlas_queue *queue;
    batchlas_status status;
    const char *outer_name; /* set when one public call makes another, whose messages then carry this name */
    bool entered;
} batchlas_call;

batchlas_call batchlas_begin(batchlas_queue *queue, const char *name);
batchlas_status batchlas_end(batchlas_call *call);

/* Whether the back end should now be called: nothing failed, there is work, and a host queue is not sizing. */
bool batchlas_ready(batchlas_call *call, bool has_work);

/* The name of the route of a routine that has only one. */
static inline const char *batchlas_own_route(const batchlas_queue *queue) {
    return queue->device < 0 ? "host" : "own";
}

void batchlas_refuse(batchlas_call *call, batchlas_status status, const char *format, ...)
    BATCHLAS_PRINTF(3, 4);

/* Refuses as an invalid argument unless `condition` holds. Returns whether the call is still good. */
#define batchlas_require(call, condition, ...)                                                                 \
    ((call)->status ? false                                                                                    \
     : (condition)  ? true                                                                                     \
                    : (batchlas_refuse(call, BATCHLAS_INVALID_ARGUMENT, __VA_ARGS__),                          \
                      (call)->status = BATCHLAS_INVALID_ARGUMENT, false))

/* Takes on the error that a view or an owner carries. */
void batchlas_check_carried(batchlas_call *call, const char *name, const batchlas_error *error);

/* The same for an operand, which is refused if the caller has left it out. */
void batchlas_check_given(batchlas_call *call, const char *name, const batchlas_error *error,
                          batchlas_type type);

/* Takes on the error of something that this call has just made, whose message is already set. */
static inline void batchlas_adopt(batchlas_call *call, const batchlas_error *error) {
    BATCHLAS_STEP(call, error->status);
}

/* `value` if it lies in the family from `first` to `last`; `first` for 0. */
int batchlas_check_flag(batchlas_call *call, const char *name, int value, int first, int last);
#define BATCHLAS_FLAG(call, value, first, last) batchlas_check_flag(call, #value, (int)(value), first, last)

/* For calls that wait or allocate, which neither graph capture nor sizing allows. */
void batchlas_check_may_wait(batchlas_call *call);

/* Checks that the queue's work can reach the address. */
void batchlas_check_address(batchlas_call *call, const char *name, const void *address);

enum {
    BATCHLAS_READ = 0,
    BATCHLAS_WRITE = 1,
    BATCHLAS_ALLOW_I32 = 2,
    BATCHLAS_ALLOW_HOST = 4, /* plain host memory, on a CUDA queue */
    BATCHLAS_ALLOW_ONE_BASED = 8,
};

/* Everything that can be wrong with one operand alone. */
void batchlas_check_view(batchlas_call *call, const char *name, const batchlas_view *view, int use);

void batchlas_check_type(batchlas_call *call, const char *name, batchlas_type type, batchlas_type wanted);

/* Refuses with "<name> has <count> <unit>, but <other> has <other_count> <other_unit>" unless the two agree. */
void batchlas_check_equal(batchlas_call *call, const char *name, int64_t count, const char *unit,
                          const char *other, int64_t other_count, const char *other_unit);

/* The same for an axis that follows the smaller side of a's items. On mixed sizes it may be shorter than that
 * of a's capacity, as it is in an unpadded owner. */
void batchlas_check_smaller_side(batchlas_call *call, const char *name, batchlas_axis axis, const char *unit,
                                 const char *a_name, const batchlas_view *a);

static inline void batchlas_check_square(batchlas_call *call, const char *name, int64_t rows, int64_t cols) {
    batchlas_require(call, rows == cols, "%s is %" PRId64 " x %" PRId64 ", not square", name, rows, cols);
}

/* Checks that `view` has the type and the batch of `other`. */
void batchlas_check_alike(batchlas_call *call, const char *name, const batchlas_view *view,
                          const char *other_name, const batchlas_view *other);

/* Refuses an output that starts where an input does. Blocks of one matrix interleave, so no more can be told.
 */
void batchlas_check_distinct(batchlas_call *call, const char *name, const batchlas_view *output,
                             const char *other, const batchlas_view *input);

/* `value` rounded to `type`, which must be able to hold it. */
batchlas_scalar batchlas_check_scalar(batchlas_call *call, const char *name, batchlas_scalar value,
                                      batchlas_type type);

/* An optional operand is absent if it is all zero. */
static inline bool batchlas_is_given(const batchlas_vector_view *v) {
    return v->type || v->data || v->error.status;
}

static inline bool batchlas_view_is_given(const batchlas_view *v) {
    return v->type || v->data || v->error.status;
}

/* An optional vector of one factor for each item of `output`, as a row; all zero if it is absent. */
batchlas_view batchlas_check_item_scalars(batchlas_call *call, const char *name,
                                          const batchlas_vector_view *scalars, const char *output_name,
                                          const batchlas_view *output);

/* A vector of one size that has so many entries of a type for each of a's `batch` items, as a row. */
batchlas_view batchlas_check_row(batchlas_call *call, const char *name, batchlas_vector_view vector, int use,
                                 batchlas_type type, int64_t size, int64_t batch);

/* The report for an `info` option. */
batchlas_report batchlas_check_info(batchlas_call *call, const batchlas_vector_view *info, int64_t batch,
                                    batchlas_routine routine);
