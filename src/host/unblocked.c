#include "host/unblocked.h"

#define T float
#define R float
#define COMPLEX 0
#define NAME(name) name##_f32
#include "host/unblocked_template.h"

#define T double
#define R double
#define COMPLEX 0
#define NAME(name) name##_f64
#include "host/unblocked_template.h" /* NOLINT(readability-duplicate-include) */

#define T float complex
#define R float
#define COMPLEX 1
#define NAME(name) name##_c64
#include "host/unblocked_template.h" /* NOLINT(readability-duplicate-include) */

#define T double complex
#define R double
#define COMPLEX 1
#define NAME(name) name##_c128
#include "host/unblocked_template.h" /* NOLINT(readability-duplicate-include) */

const batchlas_unblocked *batchlas_unblocked_for(batchlas_type type) {
    static const batchlas_unblocked *const tables[] = {&table_f32, &table_f64, &table_c64, &table_c128};
    return tables[batchlas_type_index(type)];
}
