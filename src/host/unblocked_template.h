/* The routines of unblocked.h for the type T, whose real type is R, and which may be COMPLEX. NAME gives them
 * that type's suffix. */

/* An entry and its parts. A real one has only the first. */
typedef union NAME(entry) {
    T whole;
    R parts[2];
} NAME(entry);

static inline R NAME(real)(T x) { return (NAME(entry)){x}.parts[0]; }
static inline R NAME(imaginary)(T x) { return COMPLEX ? (NAME(entry)){x}.parts[1] : 0; }
static inline T NAME(number)(R re, R im) { return (NAME(entry)){.parts = {re, im}}.whole; }
static inline T NAME(conjugate)(T x) { return NAME(number)(NAME(real)(x), -NAME(imaginary)(x)); }

/* What LAPACK maximises when it pivots. */
static inline double NAME(weight)(T x) {
    return COMPLEX ? fabs((double)NAME(real)(x)) + fabs((double)NAME(imaginary)(x))
                   : fabs((double)NAME(real)(x));
}

/* Without C's checks for infinities, which would keep the loops scalar. */
static inline T NAME(times)(T x, T y) {
#if COMPLEX
    const R a = NAME(real)(x), b = NAME(imaginary)(x), c = NAME(real)(y), d = NAME(imaginary)(y);
    return NAME(number)(a * c - b * d, a * d + b * c);
#else
    return x * y;
#endif
}

/* y -= factor x, from the entry `first` to `end`. */
static inline void NAME(subtract)(T factor, const T *restrict x, T *restrict y, int64_t first, int64_t end) {
    for (int64_t i = first; i < end; i++)
        y[i] -= NAME(times)(factor, x[i]);
}

static inline void NAME(divide)(T *x, T divisor, int64_t first, int64_t end) {
    const double least = _Generic((R)0, float : 0x1p-120, default : 0x1p-1016), weight = NAME(weight)(divisor);
    if (weight < least || weight > 1 / least) {
        for (int64_t i = first; i < end; i++)
            x[i] /= divisor;
        return;
    }
    const T reciprocal = 1 / divisor;
    for (int64_t i = first; i < end; i++)
        x[i] = NAME(times)(reciprocal, x[i]);
}

static inline void NAME(exchange)(T *x, int64_t i, int64_t j) {
    const T kept = x[i];
    x[i] = x[j];
    x[j] = kept;
}

BATCHLAS_VECTORISED static int NAME(getf2)(batchlas_entries a, int32_t *pivots) {
    int info = 0;
    for (int64_t k = 0; k < batchlas_min(a.rows, a.cols); k++) {
        T *column = (T *)a.data + k * a.ld;
        int64_t pivot = k;
        double largest = NAME(weight)(column[k]);
        for (int64_t i = k + 1; i < a.rows; i++) {
            const double weight = NAME(weight)(column[i]);
            pivot = weight > largest ? i : pivot;
            largest = weight > largest ? weight : largest;
        }
        pivots[k] = (int32_t)pivot + 1;
        if (largest == 0) {
            info = info ? info : (int)k + 1;
            continue;
        }
        for (int64_t j = 0; j < a.cols; j++)
            NAME(exchange)((T *)a.data + j * a.ld, k, pivot);
        NAME(divide)(column, column[k], k + 1, a.rows);
        for (int64_t j = k + 1; j < a.cols; j++) {
            T *other = (T *)a.data + j * a.ld;
            NAME(subtract)(other[k], column, other, k + 1, a.rows);
        }
    }
    return info;
}

/* The upper triangle is read across, as the lower one of the conjugate item. */
static int NAME(potf2)(batchlas_entries a, bool upper) {
    T *const x = a.data;
    const int64_t down = upper ? a.ld : 1, across = upper ? 1 : a.ld;
    for (int64_t j = 0; j < a.cols; j++) {
        R reciprocal = 0;
        for (int64_t i = j; i < a.rows; i++) {
            T rest = x[i * down + j * across];
            for (int64_t k = 0; k < j; k++)
                rest -= NAME(times)(x[i * down + k * across], NAME(conjugate)(x[j * down + k * across]));
            if (i == j && !(NAME(real)(rest) > 0))
                return (int)j + 1;
            if (i == j) {
                rest = (R)sqrt((double)NAME(real)(rest));
                reciprocal = 1 / NAME(real)(rest);
            }
            x[i * down + j * across] = i == j ? rest : reciprocal * rest;
        }
    }
    return 0;
}

static void NAME(laswp)(batchlas_entries x, const int32_t *pivots, int64_t count) {
    enum { TOGETHER = 4 }; /* columns, whose exchanges do not wait for each other */
    for (int64_t first = 0; first < x.cols; first += TOGETHER)
        for (int64_t k = 0, end = batchlas_min(first + TOGETHER, x.cols); k < count; k++)
            for (int64_t j = first, pivot = pivots[k] - 1; j < end; j++)
                NAME(exchange)((T *)x.data + j * x.ld, k, pivot);
}

/* Unrolled, so that a column stays in registers. */
static void NAME(substitute_panel)(batchlas_entries lu, batchlas_entries x) {
    const T *restrict const lower = lu.data;
    for (int64_t j = 0; j < x.cols; j++) {
        T *restrict const b = (T *)x.data + j * x.ld;
#pragma GCC unroll 8
        for (int k = 0; k < BATCHLAS_HOST_PANEL; k++)
#pragma GCC unroll 8
            for (int i = k + 1; i < BATCHLAS_HOST_PANEL; i++)
                b[i] -= NAME(times)(b[k], lower[k * lu.ld + i]);
    }
}

BATCHLAS_VECTORISED static void NAME(substitute)(batchlas_entries lu, batchlas_entries x) {
    const int64_t n = lu.rows;
    for (int64_t k = 0; k < n; k++) {
        for (int64_t j = 0; j < x.cols; j++) {
            T *b = (T *)x.data + j * x.ld;
            NAME(subtract)(b[k], (const T *)lu.data + k * lu.ld, b, k + 1, n);
        }
    }
    for (int64_t k = n - 1; k >= 0; k--) {
        const T *column = (const T *)lu.data + k * lu.ld;
        for (int64_t j = 0; j < x.cols; j++) {
            T *b = (T *)x.data + j * x.ld;
            b[k] /= column[k];
            NAME(subtract)(b[k], column, b, 0, k);
        }
    }
}

static const batchlas_unblocked NAME(table) = {NAME(getf2), NAME(potf2), NAME(laswp), NAME(substitute_panel),
                                               NAME(substitute)};

#undef T
#undef R
#undef COMPLEX
#undef NAME
