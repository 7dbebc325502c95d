/* The operations, the cases that have a speed target, and the choice among them. */
#include "options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const operation *operations[MOST_OPERATIONS + 1] = {&gemm_op,
                                                    &gemm_padded_op,
                                                    &gemm_mixed_op,
                                                    &syev_op,
                                                    &syev_singular_op,
                                                    &syev_cycle_op,
                                                    &syev_values_op,
                                                    &spmm_k1_op,
                                                    &spmm_k8_op,
                                                    &fill_op,
                                                    &fill_random_op,
                                                    &to_row_major_op,
                                                    &gemv_op,
                                                    &gemv_trans_op,
                                                    &trmm_op,
                                                    &hemm_op,
                                                    &herk_op,
                                                    &her2k_op,
                                                    &potrf_op,
                                                    &getrf_op,
                                                    &gesv_op,
                                                    &getrs_op,
                                                    &geqrf_op,
                                                    &geqrf_tall_op,
                                                    &gels_tall_op,
                                                    &gesvd_op,
                                                    &gesvd_tall_op,
                                                    &syevx_op,
                                                    &gemm_shaped_op,
                                                    &gemm_transposed_op,
                                                    &gemm_shared_op,
                                                    &syrk_transposed_op,
                                                    &gemm_pointers_op,
                                                    &getrs_many_op,
                                                    &inverse_op,
                                                    &getrf_pointers_op,
                                                    &condense_op,
                                                    &syev_outlier_op,
                                                    &matmul_interleaved_op,
                                                    &solve_interleaved_op,
                                                    &eigh_interleaved_op,
                                                    &gtsv_op,
                                                    &gtsv_interleaved_op,
                                                    &gtsv_pivoting_op,
                                                    &gtsv_pivoting_interleaved_op,
                                                    &gbsv_op,
                                                    &pbsv_op,
                                                    &bicgstab_3pt_op,
                                                    &bicgstab_9pt_op,
                                                    &bicgstab_irregular_op,
                                                    &bicgstab_ilu_op,
                                                    &gmres_9pt_op,
                                                    &cg_5pt_op,
                                                    &cg_ic_op,
                                                    &lowest_op,
                                                    &lobpcg_op,
                                                    &lobpcg_ic_op,
                                                    &eigsh_chebyshev_op,
                                                    &eigsh_lobpcg_op,
                                                    &eigsh_dense_op,
                                                    &eigsh_stored_densely_op,
                                                    &ortho_op,
                                                    &ortho_ill_op,
                                                    &ortho_singular_op,
                                                    &geev_op,
                                                    &geev_values_op,
                                                    &expm_op,
                                                    &sytrf_op,
                                                    &polar_op,
                                                    &device_kalman_op,
                                                    &device_polar_op,
                                                    &device_gesv_op,
                                                    &device_syev_op};

/* Reads `name` as the operation's own, with a number in the place of each M, N and K. */
static bool matches(operation *op, const char *name) {
    enum { LARGEST = 1 << 24 };
    for (const char *letter = op->name; *letter; letter++) {
        int *dimension = *letter == 'M'   ? &op->rows
                         : *letter == 'N' ? &op->cols
                         : *letter == 'K' ? &op->depth
                                          : NULL;
        if (!dimension && *letter != *name++)
            return false;
        if (dimension) {
            char *end = NULL;
            const long value = *name >= '1' && *name <= '9' ? strtol(name, &end, 10) : 0;
            if (!value || value > LARGEST)
                return false;
            *dimension = (int)value;
            name = end;
        }
    }
    return !*name;
}

int operation_named(const char *name) {
    static operation made[MOST_OPERATIONS];
    int count = 0;
    for (; operations[count]; count++)
        if (!strcmp(name, operations[count]->name) && !strpbrk(name, "MNK"))
            return count;
    if (count == MOST_OPERATIONS)
        refuse("--op takes at most %d operations", MOST_OPERATIONS);
    for (int i = 0; i < count; i++) {
        made[count] = *operations[i];
        if (matches(&made[count], name)) {
            made[count].name = name;
            operations[count] = &made[count];
            return count;
        }
    }
    return -1;
}

static const operation *const usual_operations[] = {&gemm_op, &syev_op, NULL};

enum { MAIN, MODEL, SPARSE, FACTOR, SPECTRAL, LAYOUTS, SYSTEMS, EIGENPAIRS, GENERAL, DEVICE, PEERS };
const char *const groups[] = {
    [MAIN] = "main",         [MODEL] = "model",     [SPARSE] = "sparse",   [FACTOR] = "factor",
    [SPECTRAL] = "spectral", [LAYOUTS] = "layouts", [SYSTEMS] = "systems", [EIGENPAIRS] = "eigenpairs",
    [GENERAL] = "general",   [DEVICE] = "device",   [PEERS] = "peers",     NULL};

/* Each row runs in all four types, but those of PEERS, which take long, in the real ones. */
static const struct {
    int group;
    const char *op;
    int64_t batch;
    int sizes[16];
} suite[] = {
    {MAIN, "gemm", BATCH_FILL, {2, 3, 4, 5, 8, 12, 16, 23, 32, 48, 64, 96, 128, 256}},
    {MAIN, "gemm_padded", BATCH_FILL, {4, 9, 16, 32}},
    {MAIN, "syev", 16384, {3, 4, 8, 16, 24, 32}},
    {MAIN, "syev", 4096, {17, 33, 48, 64}},
    {MAIN, "syev", 512, {8, 32, 64}},
    {MAIN, "syev", 64, {8, 32, 64, 128}},
    {MAIN, "syev_values", 16384, {3, 4, 8, 16, 24, 32}},
    {MAIN, "syev_values", 4096, {48, 64}},
    {MAIN, "syev_singular", 16384, {8, 16, 32}},
    {MAIN, "syev_singular", 4096, {64}},
    {SPARSE, "spmm_k1", 32768, {64}},
    {SPARSE, "spmm_k1", 4096, {1024}},
    {SPARSE, "spmm_k8", 32768, {64}},
    {SPARSE, "spmm_k8", 4096, {1024}},
    {MODEL, "fill", BATCH_FILL, {5, 32, 100}},
    {MODEL, "fill_random", BATCH_FILL, {5, 32, 100}},
    {MODEL, "to_row_major", BATCH_FILL, {5, 32, 100}},
    {MODEL, "gemm_mixed", BATCH_FILL, {16, 32, 64}},
    {FACTOR, "gemv", BATCH_FILL, {4, 8, 16, 32}},
    {FACTOR, "potrf", BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, "getrf", BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, "gesv", BATCH_FILL, {4, 8, 10, 16, 22, 32, 54, 64, 89, 128}},
    {FACTOR, "getrs", BATCH_FILL, {10, 22, 54, 89}},
    {FACTOR, "geqrf", BATCH_FILL, {4, 8, 16, 32, 64, 128, 256}},
    {FACTOR, "geqrf_tall", 32768, {8}},
    {FACTOR, "geqrf_tall", 2048, {32}},
    {SPECTRAL, "gesvd", 16384, {3, 4, 8, 16, 24, 32}},
    {SPECTRAL, "gesvd", 128, {64, 128}},
    {SPECTRAL, "syev", 2048, {96, 128}},
    {SPECTRAL, "syev", 512, {256}},
    {SPECTRAL, "syev", 128, {512}},
    {SPECTRAL, "syev_values", 2048, {96, 128}},
    {SPECTRAL, "syev_values", 512, {256}},
    {LAYOUTS, "gemm_8x64x8", 58823, {8}},
    {LAYOUTS, "gemm_56x9x35", 23029, {56}},
    {LAYOUTS, "gemm_4x4x1000", 7984, {4}},
    {LAYOUTS, "gemm_992x1x1", 32241, {992}},
    {LAYOUTS, "gemm_1000x3x3", 10650, {1000}},
    {LAYOUTS, "gemm_216x5x5", 29290, {216}},
    {LAYOUTS, "gemm_100x100x1", 6274, {100}},
    {LAYOUTS, "gemm_256x256x8", 919, {256}},
    {LAYOUTS, "gemm_t_36x36x1024", 853, {36}},
    {LAYOUTS, "gemm_shared_4x1x4", 1048576, {4}},
    {LAYOUTS, "gemm_shared_20x1x20", 1048576, {20}},
    {LAYOUTS, "gemm_shared_100x1x100", 320000, {100}},
    {LAYOUTS, "gemm_shared_56x9x35", 78144, {56}},
    {LAYOUTS, "gemm_shared_8x64x8", 62500, {8}},
    {LAYOUTS, "gemm_shared_125x3x64", 112874, {125}},
    {LAYOUTS, "syrk_t_k200", 6666, {40}},
    {LAYOUTS, "syrk_t_k1024", 1677, {36}},
    {LAYOUTS, "getrs_r256", 31007, {4}},
    {LAYOUTS, "getrs_r168", 11363, {16}},
    {LAYOUTS, "getrs_r32", 20833, {32}},
    {LAYOUTS, "getrs_r16", 10416, {64}},
    {LAYOUTS, "getrs_r16", 3125, {128}},
    {LAYOUTS, "inverse", 125000, {16}},
    {LAYOUTS, "inverse", 31250, {32}},
    {LAYOUTS, "inverse", 7812, {64}},
    {LAYOUTS, "getrf_pointers", 500000, {8}},
    {LAYOUTS, "getrf_pointers", 31250, {32}},
    {LAYOUTS, "gemm_pointers", 500000, {8}},
    {LAYOUTS, "gemm_pointers", 125000, {16}},
    {LAYOUTS, "gemm_pointers", 31250, {32}},
    {LAYOUTS, "condense", 100000, {56}},
    {LAYOUTS, "syev_outlier", 20000, {256}},
    {LAYOUTS, "matmul_interleaved", 4194304, {3}},
    {LAYOUTS, "solve_interleaved", 4194304, {3}},
    {LAYOUTS, "eigh_interleaved", 4194304, {3}},
    {SYSTEMS, "gtsv", 262144, {32}},
    {SYSTEMS, "gtsv", 65536, {128}},
    {SYSTEMS, "gtsv", 16384, {512}},
    {SYSTEMS, "gtsv", 4096, {2048}},
    {SYSTEMS, "gtsv_interleaved", 262144, {32}},
    {SYSTEMS, "gtsv_interleaved", 65536, {128}},
    {SYSTEMS, "gtsv_interleaved", 16384, {512}},
    {SYSTEMS, "gtsv_pivoting", 262144, {32}},
    {SYSTEMS, "gtsv_pivoting", 65536, {128}},
    {SYSTEMS, "gtsv_pivoting", 16384, {512}},
    {SYSTEMS, "gtsv_pivoting_interleaved", 262144, {32}},
    {SYSTEMS, "gtsv_pivoting_interleaved", 65536, {128}},
    {SYSTEMS, "gtsv_pivoting_interleaved", 16384, {512}},
    {SYSTEMS, "gbsv_k2", 43690, {128}},
    {SYSTEMS, "gbsv_k8", 14563, {128}},
    {SYSTEMS, "gbsv_k8", 3640, {512}},
    {SYSTEMS, "gbsv_k33", 8192, {992}},
    {SYSTEMS, "pbsv_k8", 14563, {128}},
    {SYSTEMS, "pbsv_k33", 8192, {992}},
    {SYSTEMS, "bicgstab_3pt", 131072, {64}},
    {SYSTEMS, "bicgstab_9pt", 8192, {992}},
    {SYSTEMS, "bicgstab_ilu_9pt", 8192, {992}},
    {SYSTEMS, "gmres_9pt", 8192, {992}},
    {SYSTEMS, "bicgstab_irregular", 8192, {992}},
    {SYSTEMS, "cg_5pt", 8192, {1024}},
    {SYSTEMS, "cg_ic_5pt", 8192, {1024}},
    {EIGENPAIRS, "lowest_5pt", 500, {1024}},
    {EIGENPAIRS, "lobpcg_5pt", 500, {1024}},
    {EIGENPAIRS, "lobpcg_ic_5pt", 500, {1024}},
    {EIGENPAIRS, "ortho_m1024", 868, {36}},
    {EIGENPAIRS, "ortho_ill_m1024", 868, {36}},
    {EIGENPAIRS, "ortho_singular_m1024", 868, {36}},
    {GENERAL, "geev", 131072, {4}},
    {GENERAL, "geev", 32768, {8}},
    {GENERAL, "geev", 16384, {16}},
    {GENERAL, "geev", 8192, {32}},
    {GENERAL, "geev", 4096, {64}},
    {GENERAL, "geev", 512, {128}},
    {GENERAL, "geev_values", 131072, {4}},
    {GENERAL, "geev_values", 32768, {8}},
    {GENERAL, "geev_values", 16384, {16}},
    {GENERAL, "geev_values", 8192, {32}},
    {GENERAL, "geev_values", 4096, {64}},
    {GENERAL, "geev_values", 512, {128}},
    {GENERAL, "expm", 1048576, {4}},
    {GENERAL, "expm", 262144, {8}},
    {GENERAL, "expm", 65536, {16}},
    {GENERAL, "expm", 16384, {32}},
    {GENERAL, "expm", 4096, {64}},
    {GENERAL, "expm", 1024, {128}},
    {GENERAL, "sytrf", 222222, {12}},
    {GENERAL, "sytrf", 55555, {24}},
    {GENERAL, "sytrf", 13888, {48}},
    {GENERAL, "sytrf", 3472, {96}},
    {GENERAL, "polar", 4194304, {3}},
    {GENERAL, "polar", 65536, {8}},
    {DEVICE, "device_kalman", 1048576, {6}},
    {DEVICE, "device_polar", 4194304, {3}},
    {DEVICE, "device_gesv", 524288, {8}},
    {DEVICE, "device_gesv", 131072, {16}},
    {DEVICE, "device_gesv", 32768, {32}},
    {DEVICE, "device_syev", 16384, {8, 16, 32}},
    {PEERS, "gesvd", 16384, {64}},
    {PEERS, "gesvd", 512, {128}},
    {PEERS, "gesvd", 128, {256}},
    {PEERS, "gesvd", 32, {512}},
    {PEERS, "gesvd", 16, {513}},
    {PEERS, "gesvd_m2048", 512, {32}},
    {PEERS, "gesvd_m1000000", 1, {32}},
    {PEERS, "syev", 16, {520, 768}},
    {PEERS, "syev", 4, {1024}},
    {PEERS, "syev", 32, {1024}},
    {PEERS, "syev", 2, {2048}},
    {PEERS, "syev_cycle", 16384, {32}},
    {PEERS, "syev_cycle", 4096, {64}},
    {PEERS, "potrf", 1, {256}},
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
                      const list *batches, batchlas_type last_type) {
    for (batchlas_type type = BATCHLAS_F32; type <= last_type; type++) {
        if (!allows(&o->types, type) || (file && file->is_complex && !type_is_complex(type)) ||
            (op->is_user_kernel && type != BATCHLAS_F64))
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
        const int index = operation_named(suite[row].op);
        const list sizes = sizes_among(suite[row].sizes, &o->sizes), batch = {1, {suite[row].batch}};
        if (allows(&o->groups, suite[row].group) && allows(&o->ops, index))
            add_sizes(to, o, NULL, operations[index], &sizes, &batch,
                      suite[row].group == PEERS ? BATCHLAS_F64 : BATCHLAS_C128);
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
                       : op->rows       ? (list){1, {op->rows}}
                       : o->sizes.count ? o->sizes
                                        : sizes_among(op->usual_sizes, &o->sizes);
    add_sizes(to, o, file, op, &sizes, &o->batches, BATCHLAS_C128);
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
