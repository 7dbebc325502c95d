#include "census/families.cuh"
#include "device/launch.cuh"

namespace {

// A view without its error, which is too large to pass around.
struct Entries {
    void *data;
    batchlas_type type;
    int64_t rows, cols, batch, ld, stride;

    BATCHLAS_DEVICE_FUNCTION Wide get(int64_t i, int64_t j, int64_t item) const {
        const int64_t at = item * stride + j * ld + i;
        const float *singles = static_cast<float *>(data);
        const double *doubles = static_cast<double *>(data);
        if (i >= rows || j >= cols)
            return {0, 0};
        return type == BATCHLAS_F32   ? Wide{singles[at], 0}
               : type == BATCHLAS_F64 ? Wide{doubles[at], 0}
               : type == BATCHLAS_C64 ? Wide{singles[2 * at], singles[2 * at + 1]}
                                      : Wide{doubles[2 * at], doubles[2 * at + 1]};
    }

    BATCHLAS_DEVICE_FUNCTION void set(int64_t i, int64_t j, int64_t item, Wide x) const {
        const int64_t at = item * stride + j * ld + i;
        if (type == BATCHLAS_F32)
            static_cast<float *>(data)[at] = float(x.re);
        else if (type == BATCHLAS_F64)
            static_cast<double *>(data)[at] = x.re;
        else if (type == BATCHLAS_C64)
            static_cast<Complex<float> *>(data)[at] = {float(x.re), float(x.im)};
        else
            static_cast<Wide *>(data)[at] = x;
    }
};

Entries entries_of(const batchlas_view &v) { return {v.data, v.type, v.rows, v.cols, v.batch, v.ld, v.stride}; }

template <class Work> struct Loop {
    Work work;
    unsigned count;
};

template <class Work> __global__ void loop_kernel(Loop<Work> loop) {
    for (unsigned at = blockIdx.x * blockDim.x + threadIdx.x; at < loop.count; at += gridDim.x * blockDim.x)
        loop.work(at);
}

// Calls work(at) for each index below `count`.
template <class Work> batchlas_status for_each(batchlas_queue *queue, int64_t count, Work work) {
#ifdef BATCHLAS_STANDIN
    constexpr int threads = 1, most_blocks = 1;
#else
    constexpr int threads = 256, most_blocks = 1 << 16;
#endif
    if (count > INT32_MAX)
        return batchlas_fail(BATCHLAS_UNSUPPORTED, "the census counts entries in 32 bits");
    return launch(batchlas_gpu_of(queue), loop_kernel<Work>,
                  batchlas_min(batchlas_ceil_div(count, threads), most_blocks), threads, 0,
                  Loop<Work>{work, unsigned(count)});
}

// Sets each entry of `to` to formula(i, j, item).
template <class Formula> struct Assign {
    Entries to;
    Formula formula;

    BATCHLAS_DEVICE_FUNCTION void operator()(unsigned at) const {
        const unsigned column = at / unsigned(to.rows), item = column / unsigned(to.cols);
        const int64_t i = at - column * to.rows, j = column - item * to.cols;
        to.set(i, j, item, formula(i, j, item));
    }
};

template <class Formula>
batchlas_status assign(batchlas_queue *queue, const batchlas_view &to, Formula formula) {
    return for_each(queue, to.rows * to.cols * to.batch, Assign<Formula>{entries_of(to), formula});
}

struct Generate {
    census_items items;
    census_structure structure;
    int64_t m, n;

    BATCHLAS_DEVICE_FUNCTION Wide operator()(int64_t i, int64_t j, int64_t index) const {
        const Item item(items, index);
        const bool hermitian = structure == CENSUS_HERMITIAN || structure == CENSUS_DOMINANT ||
                               structure == CENSUS_INDEFINITE,
                   mirrored = hermitian && i < j;
        const int64_t row = mirrored ? j : i, col = mirrored ? i : j;
        Wide x = structure == CENSUS_NOISE || structure == CENSUS_DOMINANT
                     ? item.gaussian(row, col, 7)
                     : item.entry(row, col, m, n, hermitian,
                                  structure == CENSUS_SHIFTED || structure == CENSUS_INDEFINITE ? 0.3713 : 0);
        if (hermitian && i == j)
            x = {x.re + (structure == CENSUS_DOMINANT ? 8 + 6 * sqrt(double(n)) : 0), 0};
        return mirrored ? conjugate(x) : x;
    }
};

struct Convert {
    census_items items;
    Entries from, scales;
    census_part part;
    double power;
    bool adjoint;

    BATCHLAS_DEVICE_FUNCTION Wide of_part(const Item &item, int64_t i, int64_t j, int64_t index) const {
        if (part == CENSUS_IDENTITY || (part == CENSUS_UNIT_LOWER && i <= j))
            return {double(i == j), 0};
        if ((part == CENSUS_LOWER && i < j) || (part == CENSUS_UPPER && i > j) ||
            (part == CENSUS_TRIDIAGONAL && (i > j + 1 || j > i + 1)))
            return {0, 0};
        if (part == CENSUS_DEFINITE && i < j)
            return conjugate(from.get(j, i, index));
        const Wide x = from.get(i, j, index);
        if (part == CENSUS_DEFINITE && i == j)
            return {x.re > 0 ? x.re * (item.is_single ? 1 + 0x1p-9 : 1 + 0x1p-30) : 1, 0};
        if (part != CENSUS_FALLS && part != CENSUS_RISES)
            return x;
        const double rise = j ? x.re - from.get(i, j - 1, index).re : 0;
        return {fmax(part == CENSUS_RISES ? rise : -rise, 0.0), 0};
    }

    BATCHLAS_DEVICE_FUNCTION Wide operator()(int64_t i, int64_t j, int64_t index) const {
        const Item item(items, index);
        Wide x = adjoint ? conjugate(of_part(item, j, i, index)) : of_part(item, i, j, index);
        if (scales.data)
            x = x * scales.get(0, j, index);
        const int exponent = int(power * item.exponent());
        return exponent ? Wide{ldexp(x.re, exponent), ldexp(x.im, exponent)} : x;
    }
};

struct KeepBand {
    Entries from;
    census_band band;

    BATCHLAS_DEVICE_FUNCTION Wide inside(int64_t i, int64_t j, int64_t item) const {
        const int64_t distance = i > j ? i - j : j - i;
        return distance <= band.width || (band.periodic && from.rows - distance <= band.width)
                   ? from.get(i, j, item)
                   : Wide{0, 0};
    }

    BATCHLAS_DEVICE_FUNCTION Wide operator()(int64_t i, int64_t j, int64_t item) const {
        if (i != j || band.dominance == 0)
            return inside(i, j, item);
        double sum = 0;
        for (int64_t col = 0; col < from.cols; col++) {
            const Wide x = inside(i, col, item);
            sum += col == i ? 0 : hypot(x.re, x.im);
        }
        return {sum > 0x1p-20 ? band.dominance * sum : 1, 0};
    }
};

struct Diagonals {
    Entries from;
    int64_t row, col;

    BATCHLAS_DEVICE_FUNCTION Wide operator()(int64_t r, int64_t j, int64_t item) const {
        const int64_t n = from.rows;
        return from.get(((j + r + row) % n + n) % n, (j + col) % n, item);
    }
};

struct ExchangeRows {
    Entries a;
    const int32_t *pivots;
    int64_t steps;

    BATCHLAS_DEVICE_FUNCTION void operator()(unsigned at) const {
        const int64_t j = at % a.cols, item = at / a.cols;
        for (int64_t i = 0; i < steps; i++) {
            const int64_t other = pivots[item * steps + i] - 1;
            const bool valid = other >= i && other < a.rows;
            const Wide x = a.get(i, j, item);
            a.set(i, j, item, valid ? a.get(other, j, item) : Wide{NAN, 0});
            if (valid)
                a.set(other, j, item, x);
        }
    }
};

// Numbers that are not negative order as their bits do.
struct Norms {
    Entries a;
    bool adjoint;
    double *norms;

    BATCHLAS_DEVICE_FUNCTION void operator()(unsigned at) const {
        const int64_t lines = adjoint ? a.rows : a.cols, line = at % lines, item = at / lines;
        double sum = 0;
        for (int64_t i = 0; i < (adjoint ? a.cols : a.rows); i++) {
            const Wide x = adjoint ? a.get(line, i, item) : a.get(i, line, item);
            sum += x.im == 0 ? fabs(x.re) : hypot(x.re, x.im);
        }
        atomicMax(reinterpret_cast<long long *>(norms + item),
                  __double_as_longlong(isnan(sum) ? INFINITY : sum));
    }
};

struct Ratios {
    census_items items;
    const double *errors;
    census_scale scale;
    double unit;
    const int32_t *info;
    bool may_be_singular;
    census_tally *tally;

    BATCHLAS_DEVICE_FUNCTION void operator()(unsigned at) const {
        if (info[at] > 0 && may_be_singular) {
            atomicAdd(&tally->singular, 1ULL);
            return;
        }
        // As in LAPACK's tests, a norm counts as the safe minimum at least: smaller results have fewer digits.
        const Item item(items, at);
        const double least =
            item.family == FAMILY_SUBNORMAL ? ldexp(1.0, item.least_exponent() - item.exponent()) : 0;
        const double size = ((scale.a ? fmax(scale.a[at], least) : 1) * (scale.b ? scale.b[at] : 1) +
                             (scale.plus ? scale.plus[at] : 0)) *
                            (scale.times ? scale.times[at] : 1) * unit;
        const double ratio = info[at] || !isfinite(size) ? INFINITY : errors[at] == 0 ? 0 : errors[at] / size;
        const unsigned long long key = (unsigned long long)__float_as_uint(float(ratio)) << 32 | at;
        if (key > tally->worst)
            atomicMax(&tally->worst, key);
    }
};

} // namespace

batchlas_status census_generate(batchlas_queue *queue, census_items items, census_structure structure,
                                batchlas_view to) {
    return assign(queue, to, Generate{items, structure, to.rows, to.cols});
}

batchlas_status census_convert(batchlas_queue *queue, census_items items, batchlas_view from, batchlas_view to,
                               census_conversion c) {
    return assign(queue, to,
                  Convert{items, entries_of(from), entries_of(c.scales), c.part, c.power, c.adjoint});
}

batchlas_status census_keep_band(batchlas_queue *queue, batchlas_view from, batchlas_view to,
                                 census_band band) {
    return assign(queue, to, KeepBand{entries_of(from), band});
}

batchlas_status census_diagonals(batchlas_queue *queue, batchlas_view from, batchlas_view to, int64_t row,
                                 int64_t col) {
    return assign(queue, to, Diagonals{entries_of(from), row, col});
}

batchlas_status census_exchange_rows(batchlas_queue *queue, batchlas_view a, batchlas_vector_view pivots) {
    return for_each(queue, a.cols * a.batch,
                    ExchangeRows{entries_of(a), static_cast<const int32_t *>(pivots.data), pivots.size});
}

batchlas_status census_norms(batchlas_queue *queue, batchlas_view a, bool adjoint, double *norms) {
    return for_each(queue, (adjoint ? a.rows : a.cols) * a.batch, Norms{entries_of(a), adjoint, norms});
}

batchlas_status census_ratios(batchlas_queue *queue, census_items items, int64_t batch, const double *errors,
                              census_scale scale, double unit, const int32_t *info, bool may_be_singular,
                              census_tally *tally) {
    return for_each(queue, batch, Ratios{items, errors, scale, unit, info, may_be_singular, tally});
}
