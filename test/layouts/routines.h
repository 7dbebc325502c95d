/* The dense routines, described so that one test can call each on operands that are held in any way. */
#pragma once

#include "support/scattered.h"

typedef enum content {
    BLANK, /* NaN: an output alone */
    RANDOM,
    DOMINANT, /* well conditioned, as are both of its triangles */
    SHUFFLED, /* the same with its rows in another order, so that LU must pivot */
    GRADED,   /* Hermitian where square, positive definite, with a spectrum whose gaps are near 2 */
    TRIANGLE, /* the upper triangle of the same, whose eigenvalues have one order */
} content;

typedef struct operand_spec {
    /* Two letters, for the rows and the columns: m, n, r; k for min(m, n) and x for max(m, n); e for m - 1;
     * 1; 3. A vector has 'v' for its rows. Capitals swap the two where the call's first flag is set. */
    const char *shape;
    content content;
    bool written;
    batchlas_type type; /* 0 for the call's; BATCHLAS_F64 and BATCHLAS_C128 for its real and its complex type */
} operand_spec;

enum { MOST_OPERANDS = 5 };

typedef struct arguments {
    batchlas_view v[MOST_OPERANDS];
    bool flags[3];
    batchlas_vector_view info;
} arguments;

typedef struct routine {
    const char *name;
    batchlas_status (*call)(batchlas_queue *, const arguments *);
    operand_spec operands[MOST_OPERANDS];
    batchlas_status (*prepare)(batchlas_queue *host,
                               const arguments *item); /* optional: makes factors in place */
    int shared;                                        /* so many leading operands may be broadcasts */
    bool idles;                                        /* it need not touch its first operand where r is 0 */
    bool tall;                                         /* it needs n + r <= m */
    bool real;                                         /* it takes real types alone */
    bool moduli;                                       /* the signs of its results are arbitrary */
    bool entrywise;                                    /* it has no info, and takes any extents */
    bool flags_extents;                                /* like that, but a bad extent is a failure */
    bool full_svd;                                     /* its last two operands are unitary, but not unique */
    bool own_only;                                     /* the vendor's route may refuse it */
} routine;

/* Ends with an entry that has no name. */
extern const routine routines[];
