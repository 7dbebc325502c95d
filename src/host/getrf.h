#pragma once

#include "host/entries.h"

/* LAPACK's getrf, for a finite item whose ld fits an int. Returns its info. */
int batchlas_host_getrf(batchlas_entries a, int32_t *pivots);
