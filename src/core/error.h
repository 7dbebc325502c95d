/* Raising errors. Messages begin with the name of the public call that this thread is in. */
#pragma once

#include <batchlas/status.h>

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BATCHLAS_PRINTF(format_at, first) __attribute__((format(printf, format_at, first)))

/* Evaluates an expression of type batchlas_status into job->status, unless that holds a failure already. */
#define BATCHLAS_STEP(job, expression) ((job)->status = (job)->status ? (job)->status : (expression))

/* Sets the name that messages begin with, and returns the one it replaces. */
const char *batchlas_swap_call_name(const char *name);

/* While muted, failures leave this thread's message alone. That is for attempts which have a fallback. Returns
 * the setting that it replaces. */
bool batchlas_mute_errors(bool mute);

/* Sets this thread's message, and returns `status`. */
batchlas_status batchlas_fail(batchlas_status status, const char *format, ...) BATCHLAS_PRINTF(2, 3);
batchlas_status batchlas_vfail(batchlas_status status, const char *format, va_list args) BATCHLAS_PRINTF(2, 0);

/* The same for a constructor called `name`, as an error for its result to carry. */
batchlas_error batchlas_refusal(const char *name, batchlas_status status, const char *format, ...)
    BATCHLAS_PRINTF(3, 4);

/* This thread's message, as an error for a result to carry. */
batchlas_error batchlas_current_error(batchlas_status status);

/* The status for a negative info from LAPACKE or cuSOLVER; BATCHLAS_OK for the rest, which belong to an item.
 */
batchlas_status batchlas_map_info(const char *routine, int info);

#ifdef __cplusplus
}
#endif
