#include "host/band.h"

#include <string.h>

#define AT(i, j) (*batchlas_host_band_item_at(a, i, j))

static size_t entry_count(const batchlas_host_band_item *a) {
    return (size_t)a->n * (size_t)(a->below + a->above + 1);
}

batchlas_status batchlas_host_band_item_allocate(batchlas_host_band_item *a) {
    const batchlas_status status =
        batchlas_host_block((entry_count(a) + 2 * (size_t)a->n + 1) * sizeof(double complex), &a->block);
    if (!status) {
        a->entries = a->block.data;
        a->x = a->entries + entry_count(a);
        a->pivots = (int32_t *)(a->x + a->n);
    }
    return status;
}

void batchlas_host_band_item_clear(batchlas_host_band_item *a, int n) {
    a->n = n;
    memset(a->entries, 0, entry_count(a) * sizeof *a->entries);
}

static double weight(double complex x) { return fabs(creal(x)) + fabs(cimag(x)); }

static double complex quotient(double complex x, double complex pivot) {
    return pivot == 0 ? 0 * x : (double complex)((long double complex)x / pivot);
}

static bool fits(batchlas_type type, double complex x) {
    return batchlas_host_is_finite(batchlas_is_single(type) ? (float complex)x : x);
}

static void exchange(double complex *x, double complex *y) {
    const double complex kept = *x;
    *x = *y;
    *y = kept;
}

static int64_t last_of(const batchlas_host_band_item *a, int64_t j, int reach) {
    return batchlas_min(j + reach, a->n - 1);
}

static void eliminate(const batchlas_host_band_item *a, int j) {
    const int64_t bottom = last_of(a, j, a->below);
    int p = j;
    for (int i = j + 1; i <= bottom; i++)
        p = weight(AT(i, j)) > weight(AT(p, j)) ? i : p;
    a->pivots[j] = p + 1;
    exchange(&AT(j, j), &AT(p, j));
    for (int i = j + 1; i <= bottom; i++)
        AT(i, j) = quotient(AT(i, j), AT(j, j));
    for (int col = j + 1; col <= last_of(a, j, a->above); col++) {
        exchange(&AT(j, col), &AT(p, col));
        for (int i = j + 1; i <= bottom; i++)
            AT(i, col) -= AT(i, j) * AT(j, col);
    }
}

static void eliminate_definite(const batchlas_host_band_item *a, int j) {
    const int64_t bottom = last_of(a, j, a->below);
    const double root = sqrt(creal(AT(j, j)));
    AT(j, j) = root;
    for (int i = j + 1; i <= bottom; i++)
        AT(i, j) /= root;
    for (int col = j + 1; col <= bottom; col++)
        for (int i = col; i <= bottom; i++)
            AT(i, col) -= AT(i, j) * conj(AT(col, j));
}

static int32_t first_bad_pivot(const batchlas_host_band_item *a) {
    for (int j = 0; j < a->n; j++)
        if (a->definite ? creal(AT(j, j)) <= 0 : AT(j, j) == 0)
            return j + 1;
    return 0;
}

int32_t batchlas_host_band_item_factor(const batchlas_host_band_item *a, batchlas_type type) {
    for (int j = 0; j < a->n && (!a->definite || creal(AT(j, j)) > 0); j++)
        (a->definite ? eliminate_definite : eliminate)(a, j);
    for (size_t k = 0; k < entry_count(a); k++)
        if (!fits(type, a->entries[k]))
            return BATCHLAS_INFO_NOT_FINITE;
    return first_bad_pivot(a);
}

static int32_t check_factors(const batchlas_host_band_item *a) {
    for (int j = 0; !a->definite && j < a->n; j++)
        if (a->pivots[j] <= j || a->pivots[j] > last_of(a, j, a->below) + 1)
            return BATCHLAS_INFO_SHAPES_DISAGREE;
    for (int j = 0; j < a->n; j++)
        if (!batchlas_host_is_finite(AT(j, j)))
            return BATCHLAS_INFO_NOT_FINITE;
    return first_bad_pivot(a);
}

static void solve_lower(const batchlas_host_band_item *a) {
    for (int j = 0; j < a->n; j++) {
        if (a->definite)
            a->x[j] /= creal(AT(j, j));
        else
            exchange(&a->x[j], &a->x[a->pivots[j] - 1]);
        for (int i = j + 1; i <= last_of(a, j, a->below); i++)
            a->x[i] -= AT(i, j) * a->x[j];
    }
}

static void solve_lower_adjoint(const batchlas_host_band_item *a) {
    for (int j = a->n - 1; j >= 0; j--) {
        for (int i = j + 1; i <= last_of(a, j, a->below); i++)
            a->x[j] -= conj(AT(i, j)) * a->x[i];
        if (a->definite)
            a->x[j] /= creal(AT(j, j));
        else
            exchange(&a->x[j], &a->x[a->pivots[j] - 1]);
    }
}

static void solve_upper(const batchlas_host_band_item *a) {
    for (int j = a->n - 1; j >= 0; j--) {
        a->x[j] = quotient(a->x[j], AT(j, j));
        for (int64_t i = batchlas_max(j - a->above, 0); i < j; i++)
            a->x[i] -= AT(i, j) * a->x[j];
    }
}

static void solve_upper_adjoint(const batchlas_host_band_item *a) {
    for (int j = 0; j < a->n; j++) {
        for (int64_t i = batchlas_max(j - a->above, 0); i < j; i++)
            a->x[j] -= conj(AT(i, j)) * a->x[i];
        a->x[j] = quotient(a->x[j], conj(AT(j, j)));
    }
}

/* Returns whether the solution is finite in the type. A^T x = b is A^H conj(x) = conj(b). */
static bool solve_one(const batchlas_host_band_item *a, batchlas_trans trans, batchlas_type type) {
    for (int i = 0; trans == BATCHLAS_TRANS && i < a->n; i++)
        a->x[i] = conj(a->x[i]);
    (trans == BATCHLAS_NO_TRANS ? solve_lower : solve_upper_adjoint)(a);
    (trans == BATCHLAS_NO_TRANS && !a->definite ? solve_upper : solve_lower_adjoint)(a);
    bool finite = true;
    for (int i = 0; i < a->n; i++) {
        a->x[i] = trans == BATCHLAS_TRANS ? conj(a->x[i]) : a->x[i];
        finite &= fits(type, a->x[i]);
    }
    return finite;
}

int32_t batchlas_host_band_item_solve(const batchlas_host_band_item *a, batchlas_band_steps steps, bool folded,
                                      const batchlas_view *b, int64_t item, int64_t rhs_count) {
    const int32_t of_factors = check_factors(a);
    int32_t info = of_factors;
    for (int64_t r = 0; r < rhs_count; r++) {
        for (int i = 0; i < a->n; i++)
            a->x[folded ? batchlas_folded_position(i, a->n) : i] =
                batchlas_host_get(b, steps.row_major ? r : i, steps.row_major ? i : r, item);
        const bool solved = !of_factors && solve_one(a, steps.trans, b->type);
        info = info || solved ? info : BATCHLAS_INFO_NOT_FINITE;
        for (int i = 0; i < a->n; i++)
            batchlas_host_set(b, steps.row_major ? r : i, steps.row_major ? i : r, item,
                              solved ? a->x[folded ? batchlas_folded_position(i, a->n) : i]
                                     : batchlas_host_value(batchlas_complex(NAN, NAN)));
    }
    return info;
}
