#include "support/spectra.h"

#include "support/entries.h"

const char *spectrum_name(spectrum kind) {
    static const char *const names[SPECTRUM_COUNT] = {
        "random",        "zero",      "graded down",    "identity",      "Wilkinson", "diagonal",
        "clustered",     "huge",      "tiny",           "graded up",     "rank one",  "glued",
        "repeated",      "arrowhead", "tridiagonal",    "ones",          "Clement",   "geometric",
        "near overflow", "subnormal", "largest finite", "tiny coupling", "valley",    "null space"};
    return names[kind];
}

/* Whether `entry` gives the eigenvalues alone, for `rotate` to hide. */
static bool is_rotated(spectrum kind) {
    return kind == SPECTRUM_CLUSTERED || kind == SPECTRUM_REPEATED || kind == SPECTRUM_RANK_ONE ||
           kind == SPECTRUM_GEOMETRIC || kind == SPECTRUM_NULL_SPACE;
}

static double complex banded(int64_t i, int64_t j, double complex diagonal, double complex below) {
    return i == j ? diagonal : i == j + 1 ? below : 0;
}

static double complex entry(spectrum kind, batchlas_type type, int64_t n, int64_t i, int64_t j) {
    enum { GLUED_BLOCK = 7 };
    const bool single = type_is_single(type);
    const double eps = type_epsilon(type), largest = single ? FLT_MAX : DBL_MAX,
                 least = single ? FLT_MIN : DBL_MIN;
    const double complex x = random_entry(type);
    const double depth = (double)(i + j) / (double)(2 * n);
    switch (kind) {
    case SPECTRUM_ZERO:
        return 0;
    case SPECTRUM_IDENTITY:
        return i == j;
    case SPECTRUM_ONES:
        return 1;
    case SPECTRUM_DIAGONAL:
        return banded(i, j, x, 0);
    case SPECTRUM_TRIDIAGONAL:
        return banded(i, j, x, x);
    case SPECTRUM_ARROWHEAD:
        return i == j || i == n - 1 ? x : 0;
    case SPECTRUM_GRADED_DOWN:
        return x * pow(eps, 2 * depth);
    case SPECTRUM_GRADED_UP:
        return x * pow(eps, 2 * (1 - depth));
    case SPECTRUM_VALLEY:
        return banded(i, j, x, x) * pow(least, 1 - fabs(2 * depth - 1));
    case SPECTRUM_WILKINSON:
        return banded(i, j, fabs((double)i - (double)(n - 1) / 2), 1);
    case SPECTRUM_GLUED:
        return banded(i, j, fabs((double)(i % GLUED_BLOCK) - 3), i % GLUED_BLOCK ? 1 : sqrt(eps));
    case SPECTRUM_CLEMENT:
        return banded(i, j, 0, sqrt((double)(i * (n - i))));
    case SPECTRUM_CLUSTERED:
        return banded(i, j, 1 + (double)i * 4 * eps, 0);
    case SPECTRUM_REPEATED:
        return banded(i, j, (double)(i % 3 - 1), 0);
    case SPECTRUM_RANK_ONE:
        return i == 0;
    case SPECTRUM_NULL_SPACE:
        return banded(i, j, i % 4 ? fabs(creal(x)) : 0, 0);
    case SPECTRUM_GEOMETRIC:
        return banded(i, j, copysign(pow(eps, depth), creal(x)), 0);
    case SPECTRUM_HUGE:
        return x * (single ? 1e30 : 1e300);
    case SPECTRUM_TINY:
        return x * (single ? 1e-30 : 1e-300);
    case SPECTRUM_NEAR_OVERFLOW:
        return x * (largest / (double)(2 * n));
    case SPECTRUM_SUBNORMAL:
        return x * (least / 16);
    case SPECTRUM_LARGEST_FINITE:
        return banded(i, j, largest * (i == 0 ? 1 : i == 1 ? -1 : creal(x)), 0);
    /* The squares of a column's entries are subnormal, which spoils a reflector made from their plain sum. */
    case SPECTRUM_TINY_COUPLING:
        return i == j || j > 0 ? x : x * sqrt(least) * sqrt(4 * eps);
    default:
        return x;
    }
}

/* a = H a H, for a random reflector H = 1 - u u^H with |u|^2 = 2. */
static void rotate(batchlas_type type, int64_t n, double complex *a) {
    double complex u[n], p[n];
    double length = 0, form = 0;
    for (int64_t i = 0; i < n; i++) {
        u[i] = random_entry(type);
        length = hypot(length, cabs(u[i]));
    }
    for (int64_t i = 0; i < n; i++)
        u[i] *= sqrt(2) / length;
    for (int64_t i = 0; i < n; i++) {
        p[i] = 0;
        for (int64_t j = 0; j < n; j++)
            p[i] += (i >= j ? a[j * n + i] : conj(a[i * n + j])) * u[j];
        form += creal(conj(u[i]) * p[i]);
    }
    for (int64_t j = 0; j < n; j++)
        for (int64_t i = j; i < n; i++)
            a[j * n + i] += form * u[i] * conj(u[j]) - p[i] * conj(u[j]) - u[i] * conj(p[j]);
}

void spectrum_fill(spectrum kind, batchlas_type type, int64_t n, double complex *a) {
    for (int64_t j = 0; j < n; j++) {
        for (int64_t i = j; i < n; i++) {
            const double complex x = kind == SPECTRUM_RANDOM ? random_entry(type) : entry(kind, type, n, i, j);
            a[j * n + i] = i == j ? creal(x) : x;
        }
    }
    for (int round = 0; n > 0 && is_rotated(kind) && round < 3; round++)
        rotate(type, n, a);
}
