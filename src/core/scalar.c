#include "core/scalar.h"

size_t batchlas_type_size(batchlas_type type) { return (size_t)batchlas_entry_bytes(type); }

const char *batchlas_type_name(batchlas_type type) {
    static const char *const names[] = {"F32", "F64", "C64", "C128", "I32"};
    return batchlas_entry_bytes(type) ? names[batchlas_type_index(type)] : "no type";
}
