/* The operations, the cases that have a speed target, and the choice among them. */
#include "options.h"

#include <stdio.h>
#include <stdlib.h>

const operation *const operations[] = {&gemm_op,        &gemm_padded_op,   &gemm_mixed_op,
                                       &syev_op,        &syev_singular_op, &syev_values_op,
                                       &spmm_k1_op,     &spmm_k8_op,       &fill_op,
                                       &fill_random_op, &to_row_major_op,  &gemv_op,
                                       &gemv_trans_op,  &trmm_op,          &hemm_op,
                                       &herk_op,        &her2k_op,         &potrf_op,
                                       &getrf_op,       &gesv_op,          &getrs_op,
                                       &geqrf_op,       &geqrf_tall_op,    &gels_tall_op,
                                       &gesvd_op,       &syevx_op,         NULL};

static const operation *const usual_operations[] = {&gemm_op, &syev_op, NULL};

enum { MAIN, MODEL, SPARSE, FACTOR, SPECTRAL };
const char *const groups[] = {[MAIN] = "main",     [MODEL] = "model",       [SPARSE] = "sparse",
                              [FACTOR] = "factor", [SPECTRAL] = "spectral", NULL};

/* Each row runs in all four types. */
static const struct {
    int group;
    const operation *op;
    int64_t batch;
    int sizes[16];
} suite[] = {
    {MAIN, &gemm_op, BATCH_FILL, {2, 3, 4, 5, 8, 12, 16, 23, 32, 48, 64, 96, 128, 256}},
    {MAIN, &gemm_padded_op, BATCH_FILL, {4, 9, 16, 32}},
    {MAIN, &syev_op, 16384, {3, 4, 8, 16, 24, 32}},
    {MAIN, &syev_op, 4096, {17, 33, 48, 64}},
    {MAIN, &syev_op, 512, {8, 32, 64}},
    {MAIN, &syev_op, 64, {8, 32, 64, 128}},
    {MAIN, &syev_values_op, 16384, {3, 4, 8, 16, 24, 32}},
    {MAIN, &syev_values_op, 4096, {48, 64}},
    {MAIN, &syev_singular_op, 16384, {8, 16, 32}},
    {MAIN, &syev_singular_op, 4096, {64}},
    {SPARSE, &spmm_k1_op, 32768, {64}},
    {SPARSE, &spmm_k1_op, 4096, {1024}},
    {SPARSE, &spmm_k8_op, 32768, {64}},
    {SPARSE, &spmm_k8_op, 4096, {1024}},
    {MODEL, &fill_op, BATCH_FILL, {5, 32, 100}},
    {MODEL, &fill_random_op, BATCH_FILL, {5, 32, 100}},
    {MODEL, &to_row_major_op, BATCH_FILL, {5, 32, 100}},
    {MODEL, &gemm_mixed_op, BATCH_FILL, {16, 32, 64}},
    {FACTOR, &gemv_op, BATCH_FILL, {4, 8, 16, 32}},
    {FACTOR, &potrf_op, BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, &getrf_op, BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, &gesv_op, BATCH_FILL, {4, 8, 10, 16, 22, 32, 54, 64, 89, 128}},
    {FACTOR, &getrs_op, BATCH_FILL, {10, 22, 54, 89}},
    {FACTOR, &geqrf_op, BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, &geqrf_tall_op, 32768, {8}},
    {FACTOR, &geqrf_tall_op, 2048, {32}},
    {SPECTRAL, &gesvd_op, 16384, {3, 4, 8, 16, 24, 32}},
    {SPECTRAL, &gesvd_op, 128, {64, 128}},
    {SPECTRAL, &syev_op, 2048, {96, 128}},
    {SPECTRAL, &syev_op, 512, {256}},
    {SPECTRAL, &syev_op, 128, {512}},
    {SPECTRAL, &syev_values_op, 2048, {96, 128}},
    {SPECTRAL, &syev_values_op, 512, {256}},
};

/* An option that was not given allows everything. */
static bool allows(const list *values, int64_t value) {
    for (int i = 0; i < values->count; i++)
        if (values->values[i] == value)
            return true;
    return !values->count;
}

static void add_case(plan *to, bench_case c) {
    bench_case *cases = realloc(to->cases, (size_t)(to->count + 1) * sizeof c);
    if (!cases)
        refuse("there are too many cases to hold");
    to->cases = cases;
    to->cases[to->count++] = c;
}

static void add_routes(plan *to, const options *o, bench_case c) {
    for (int i = 0; i == 0 || i < o->routes.count; i++) {
        c.route = o->routes.count ? (batchlas_route)o->routes.values[i] : BATCHLAS_ROUTE_AUTO;
        add_case(to, c);
    }
}

static void add_sizes(plan *to, const options *o, const input *file, const operation *op, const list *sizes,
                      const list *batches) {
    for (batchlas_type type = BATCHLAS_F32; type <= BATCHLAS_C128; type++) {
        if (!allows(&o->types, type) || (file && file->is_complex && !type_is_complex(type)))
            continue;
        for (int i = 0; i < sizes->count; i++)
            for (int j = 0; j == 0 || j < batches->count; j++)
                add_routes(to, o,
                           (bench_case){.op = op,
                                        .type = type,
                                        .n = sizes->values[i],
                                        .is_of_suite = o->suite,
                                        .batch = batches->count ? batches->values[j] : BATCH_USUAL});
    }
}

static list sizes_among(const int *sizes, const list *wanted) {
    list kept = {0};
    for (; *sizes; sizes++)
        if (allows(wanted, *sizes))
            kept.values[kept.count++] = *sizes;
    return kept;
}

static void add_suite(plan *to, const options *o) {
    for (int row = 0; row < COUNT(suite); row++) {
        int index = 0;
        while (operations[index] != suite[row].op)
            index++;
        const list sizes = sizes_among(suite[row].sizes, &o->sizes), batch = {1, {suite[row].batch}};
        if (allows(&o->groups, suite[row].group) && allows(&o->ops, index))
            add_sizes(to, o, NULL, suite[row].op, &sizes, &batch);
    }
    if (!to->count)
        refuse("no case of the suite matches these options");
}

static void add_operation(plan *to, const options *o, const input *file, const operation *op) {
    if (file && !op->takes_input)
        refuse("%s makes its own matrices, so it does not take --input", op->name);
    if (file && op->needs_hermitian && !file->is_hermitian) {
        if (o->ops.count)
            refuse("%s needs a symmetric or Hermitian matrix, and the one in %s is not", op->name, file->path);
        printf("note: %s is left out, since the matrix is not symmetric or Hermitian\n", op->name);
        return;
    }
    const list sizes = file             ? (list){1, {file->matrix.view.rows}}
                       : o->sizes.count ? o->sizes
                                        : sizes_among(op->usual_sizes, &o->sizes);
    add_sizes(to, o, file, op, &sizes, &o->batches);
}

plan make_plan(const options *o, const input *file) {
    plan cases = {0};
    for (int i = 0; file && file->is_complex && i < o->types.count; i++)
        if (!type_is_complex((batchlas_type)o->types.values[i]))
            refuse("the matrix in %s is complex, so --type must be c or z", file->path);
    if (o->suite)
        add_suite(&cases, o);
    else if (o->ops.count)
        for (int i = 0; i < o->ops.count; i++)
            add_operation(&cases, o, file, operations[o->ops.values[i]]);
    else
        for (int i = 0; usual_operations[i]; i++)
            add_operation(&cases, o, file, usual_operations[i]);
    return cases;
}
