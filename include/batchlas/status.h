/* How calls report failure. The library never prints or aborts. */
#ifndef BATCHLAS_STATUS_H
#define BATCHLAS_STATUS_H

#ifdef __cplusplus
extern "C" {
#endif

typedef enum batchlas_status {
    BATCHLAS_OK = 0,
    BATCHLAS_INVALID_ARGUMENT = 1,
    BATCHLAS_OUT_OF_RANGE = 2,
    BATCHLAS_UNSUPPORTED = 3,
    BATCHLAS_OUT_OF_MEMORY = 4,
    BATCHLAS_NUMERICAL_FAILURE = 5, /* an item failed; see batchlas_queue_wait */
    BATCHLAS_BACKEND_FAILURE = 6,   /* CUDA or a vendor library failed */
    BATCHLAS_IO_ERROR = 7,
    BATCHLAS_INTERNAL_ERROR = 8
} batchlas_status;

/* Per-item info is 0 for success, has LAPACK's meaning where it is positive, or is one of these. */
enum {
    BATCHLAS_INFO_NOT_FINITE = -2001,     /* the item holds a NaN or an Inf */
    BATCHLAS_INFO_SHAPES_DISAGREE = -2002 /* its active extents fit neither each other nor the capacity, or
 its pointer, offset or ld is bad */
};

/* Why a view or an owner could not be made. The first operation that is given it returns this status. */
typedef struct batchlas_error {
    batchlas_status status;
    char reason[156];
} batchlas_error;

/* A few words for a status, such as "out of memory". */
const char *batchlas_status_name(batchlas_status status);

/* The message of this thread's latest failure: the call, the argument and the values. Success leaves it alone.
 */
const char *batchlas_last_error(void);

#ifdef __cplusplus
}
#endif
#endif
