/* The operands of the static condensation, which the vendor's routines work on too. */
#pragma once

#include "operands.h"

enum { ELEMENT_KINDS = 5 };

typedef struct condensation {
    unpadded a, b, c, d, pivots;
    unpadded old_a, old_b, old_d;
    const int32_t *kinds; /* of each item, on the host */
} condensation;
