/* The routines that others hand a call on to, because they need the whole spectrum. Both end the call. */
#pragma once

#include "ops/composite.h"

/* syevx on an interval, for a task whose operands have been checked. */
batchlas_status batchlas_end_with_interval(batchlas_call *call, const batchlas_syevx_task *task,
                                           const batchlas_syevx_options *options);

/* The largest singular value, or with `condition` its quotient by the smallest, for checked operands. */
batchlas_status batchlas_end_with_extremes(batchlas_call *call, batchlas_view a, batchlas_view result,
                                           bool condition, batchlas_report report);
