/* Files whose names end in .typed.cu are compiled once for each scalar type, since their unrolled loops are
 * slow to compile. There, BATCHLAS_SCALAR is the type and BATCHLAS_TYPED(name) is name_f32, name_f64, name_c64
 * or name_c128. */
#pragma once

#define BATCHLAS_JOIN_NOW(name, suffix) name##_##suffix
#define BATCHLAS_JOIN(name, suffix) BATCHLAS_JOIN_NOW(name, suffix)
#define BATCHLAS_TYPED(name) BATCHLAS_JOIN(name, BATCHLAS_SUFFIX)

/* All four names, in the order of batchlas_type_index. */
#define BATCHLAS_EACH_TYPE(name) name##_f32, name##_f64, name##_c64, name##_c128
