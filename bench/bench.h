/* What the benchmark knows of an operation, and what it gives one to work with. A new routine needs a file in
 * ops/, its competitors in cuda/, and its lines in cases.c. */
#pragma once

#include "support/entries.h"

#include <batchlas/batchlas.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum { BATCH_USUAL = 0, BATCH_FILL = -1 }; /* the operation's own choice; a fixed number of bytes per operand */

/* The user's own matrix, in host memory. */
typedef struct input {
    const char *path;
    batchlas_csr matrix;
    bool is_complex, is_hermitian;
} input;

typedef struct problem problem;

typedef struct operation {
    const char *name, *summary;
    int variant;           /* tells apart operations that share their functions */
    int rows, cols, depth; /* that its name gives, as in gemm_8x64x8; 0 stands for the case's n */
    bool takes_input, needs_hermitian;
    bool may_allocate;                 /* for copies, in which case its workspace cannot be sized */
    bool is_user_kernel;               /* it exists on a GPU alone, in double, for a few sizes */
    int64_t most_items;                /* limits BATCH_FILL */
    int64_t (*usual_batch)(int64_t n); /* NULL means BATCH_FILL */
    const int *usual_sizes;            /* ends with 0 */

    void (*prepare)(problem *); /* makes the operands, and counts the work */
    void (*restore)(problem *); /* optional: puts back the input that a call overwrites */
    batchlas_status (*call)(problem *);
    double (*error)(problem *, int64_t item);
    void (*compete)(problem *); /* optional: enters each of the vendor's routines in a race */
} operation;

typedef struct bench_case {
    const operation *op;
    batchlas_type type;
    int64_t n, batch;
    batchlas_route route;
    bool is_of_suite; /* its batch may shrink to suit the machine */
} bench_case;

/* A case in progress. Its operands are in device memory, and last until it ends. */
struct problem {
    const operation *op;
    batchlas_type type;
    int64_t n, batch;
    batchlas_queue *queue, *host;
    const input *input; /* NULL for random data */

    batchlas_view a, b;
    batchlas_view c;          /* an output: filled with NaN before each contestant runs */
    batchlas_view original;   /* what `restore` copies from */
    batchlas_view original_b; /* the same for a right-hand side */
    batchlas_view u, vh;      /* singular vectors */
    bool vh_is_adjoint;       /* the vendor has written V there */
    batchlas_vector_view pivots, tau;
    batchlas_csr_view sparse, pattern;             /* the pattern is that of every item, on the host */
    const int32_t *active_m, *active_n, *active_k; /* mixed sizes, on the host */

    void *state; /* whatever else the operation keeps, in host_memory */

    double bytes, flops; /* the least that the whole batch needs */
    double host_ms;      /* the least time that our call took to return */
    const char *vendor;  /* the fastest so far, or NULL */
    double vendor_ms;
};

extern const operation gemm_op, gemm_padded_op, gemm_mixed_op, syev_op, syev_values_op, spmm_k1_op, spmm_k8_op,
    fill_op, fill_random_op, to_row_major_op, gemv_op, gemv_trans_op, trmm_op, hemm_op, herk_op, her2k_op,
    potrf_op, getrf_op, gesv_op, getrs_op, geqrf_op, geqrf_tall_op, gels_tall_op, gesvd_op, gesvd_tall_op,
    syevx_op, syev_singular_op, syev_cycle_op, gemm_pointers_op, getrf_pointers_op, inverse_op, condense_op,
    syev_outlier_op, matmul_interleaved_op, solve_interleaved_op, eigh_interleaved_op, gtsv_op,
    gtsv_interleaved_op, gtsv_pivoting_op, gtsv_pivoting_interleaved_op, bicgstab_3pt_op, bicgstab_9pt_op,
    bicgstab_irregular_op, bicgstab_ilu_op, gmres_9pt_op, cg_5pt_op, cg_ic_op, lowest_op, lobpcg_op,
    lobpcg_ic_op, geev_op, geev_values_op, expm_op, sytrf_op, polar_op, device_kalman_op, device_polar_op,
    device_gesv_op, device_syev_op;

/* Patterns for operations with numbers in their names. */
extern const operation gemm_shaped_op, gemm_transposed_op, gemm_shared_op, syrk_transposed_op, getrs_many_op,
    gbsv_op, pbsv_op, eigsh_chebyshev_op, eigsh_lobpcg_op, eigsh_dense_op, eigsh_stored_densely_op, ortho_op,
    ortho_ill_op, ortho_singular_op;

enum { GEMM_PLAIN, GEMM_TRANSPOSED, GEMM_SHARED, GEMM_GRAM, GEMM_POINTERS }; /* variants */
enum { LU_FACTORS = 1, LU_SOLVES = 2, LU_INVERTS = 4, LU_POINTERS = 8 };
enum { BAND_DOMINANT = 1, BAND_INTERLEAVED = 2 };

#if BENCH_CUDA
void compete_gemm(problem *p);
void compete_condense(problem *p);
void compete_syev(problem *p);
void compete_spmm(problem *p);
void compete_gemv(problem *p);
void compete_cholesky(problem *p);
void compete_lu(problem *p);
void compete_qr(problem *p);
void compete_gesvd(problem *p);
void compete_tridiagonal(problem *p);
void compete_geev(problem *p);
#define ON_GPU(function) function
#else
#define ON_GPU(function) NULL
#endif

static inline char type_letter(batchlas_type type) { return "sdcz"[type - BATCHLAS_F32]; }
static inline int64_t smaller(int64_t a, int64_t b) { return a < b ? a : b; }
static inline int64_t clamped(int64_t x, int64_t low, int64_t high) { return x < low ? low : smaller(x, high); }

/* Abandon the current case, with a message of their own or the library's. The run goes on with the next. */
_Noreturn void abandon(const char *format, ...) __attribute__((format(printf, 1, 2)));
void must(batchlas_status status);
