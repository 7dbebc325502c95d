/* The kernels of the Krylov solvers. Each right-hand side of each item is a system of its own. */
#pragma once

#include "cuda/tuning/tuning.h"
#include "device/typed.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the preconditioner, if there is one, multiplies each row by a number. */
BATCHLAS_INLINE bool batchlas_is_diagonal(const batchlas_approximate_inverse *m) {
    return !m->kind || (m->kind == BATCHLAS_JACOBI && m->block == 1);
}

typedef struct batchlas_krylov_job {
    batchlas_krylov_task task;
    batchlas_info_sink sink;
    int64_t first_item; /* of this chunk, for the preconditioner */
} batchlas_krylov_job;

enum { BATCHLAS_KRYLOV_THREADS = 512 }; /* at most, in a block */

/* For CG and BiCGSTAB on CSR items, with a diagonal preconditioner. The kernel keeps so many entries of each
 * row in registers. A thread has two rows of a small system. Of a larger one it has as many as fit, since each
 * warp repeats the scalar work of a step. */
enum { BATCHLAS_KRYLOV_SMALL = 128, BATCHLAS_KRYLOV_REGISTER_THREADS = 256 };

static inline int batchlas_krylov_width(const batchlas_csr_view *a) {
    const int narrow = a->rows <= BATCHLAS_KRYLOV_SMALL ? 3 : 5;
    return a->capacity <= narrow * a->rows ? narrow : 9;
}

#define BATCHLAS_KRYLOV_ROW_WORDS(width, cg, words) (((width) + ((cg) ? 5 : 7)) * (words) + (width))
#define BATCHLAS_KRYLOV_ROWS(width, cg, words)                                                                 \
    (BATCHLAS_KRYLOV_ROW_WORDS(width, cg, words) > 25 ? 200 / BATCHLAS_KRYLOV_ROW_WORDS(width, cg, words) : 8)

typedef batchlas_status batchlas_krylov_kernel(batchlas_gpu *, const batchlas_krylov_job *);
batchlas_krylov_kernel BATCHLAS_EACH_TYPE(batchlas_krylov_in_registers);

/* Where the general kernel keeps a system. The operand is the vector that the matrix multiplies, together with
 * the input of a preconditioner that is not diagonal. Sizes count entries. */
typedef struct batchlas_krylov_plan {
    int threads, blocks; /* for a system */
    int64_t pitch;       /* from one vector to the next */
    int64_t operand_entries, vector_entries, scalar_entries;
    bool operand_on_chip, vectors_on_chip;
    size_t system_bytes; /* of the workspace */
} batchlas_krylov_plan;

enum { BATCHLAS_KRYLOV_SUMS = 4, BATCHLAS_KRYLOV_EXCHANGE_BYTES = 2048, BATCHLAS_KRYLOV_STATE_BYTES = 256 };

/* With one block for a system, one launch solves. With several, a launch takes one phase, and adds the systems
 * that it ends to *finished. The launches are numbered from 0. */
typedef struct batchlas_krylov_launch {
    batchlas_krylov_plan plan;
    char *workspace;
    unsigned long long *finished;
    int64_t number;
} batchlas_krylov_launch;

typedef batchlas_status batchlas_general_krylov_kernel(batchlas_gpu *, const batchlas_krylov_job *,
                                                       const batchlas_krylov_launch *);
batchlas_general_krylov_kernel BATCHLAS_EACH_TYPE(batchlas_krylov_general);

#ifdef __cplusplus
}
#endif
