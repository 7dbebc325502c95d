/* The thresholds that decide which kernels are compiled. They were measured on an H100. */
#pragma once

/* In trsm, up to this many right-hand sides, a lane takes a row of the triangle. Above, it takes a right-hand
 * side. */
enum { BATCHLAS_TRSM_FEW = 4 };

/* The largest order that potrf keeps in registers. */
enum { BATCHLAS_POTRF_REGISTERS = 32 };

/* The orders at which it keeps two rows in each lane, for the lower triangles of plain batches. Complex doubles
 * have none. */
#define BATCHLAS_POTRF_TWO_ROWS_ABOVE(scalar_bytes) ((scalar_bytes) > 4 ? 16 : 8)
#define BATCHLAS_POTRF_TWO_ROWS_TO(scalar_bytes) ((scalar_bytes) > 8 ? 0 : (scalar_bytes) > 4 ? 32 : 64)

/* The most rows and columns that LU keeps in registers, for any task and for one that factors real items.
 * Beyond these the unrolled elimination outgrows the instruction cache, and a block for each item is faster. */
enum { BATCHLAS_LU_REGISTERS = 32 };
#define BATCHLAS_LU_MOST_ORDER(factors, is_complex, is_single)                                                 \
    (!(factors) || (is_complex) ? BATCHLAS_LU_REGISTERS : (is_single) ? 44 : 36)

/* The largest order whose inverse is one kernel, in which a lane keeps a column. */
#define BATCHLAS_LU_FUSED_INVERSE(is_complex) ((is_complex) ? 16 : BATCHLAS_LU_REGISTERS)

/* The largest order that syev gives to one thread. */
enum { BATCHLAS_SYEV_JACOBI_LARGEST = 4 };

/* The same for a group of threads. Past it, too few items share a multiprocessor. */
#define BATCHLAS_SYEV_LARGEST(scalar_bytes) ((scalar_bytes) > 8 ? 64 : (scalar_bytes) > 4 ? 80 : 96)

/* The tiles of 16 x 16 along a side of the triangle that a block of syev's reduction keeps in registers. */
#define BATCHLAS_SYEV_MOST_TILES(scalar_bytes) ((scalar_bytes) > 8 ? 8 : (scalar_bytes) > 4 ? 12 : 16)
