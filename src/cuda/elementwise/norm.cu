// Norms. An item is a set of lines: its rows for the infinity norm, and otherwise its columns. A group of lanes
// owns a tile of an item, with some lanes along the lines and some across them, and adds in double in a fixed
// order. A small item is one tile. A large one is cut into strips of whole lines, or its lines into segments,
// and a second launch takes the norm of the tiles' norms.
#include "cuda/operations.h"
#include "device/map_items.cuh"

namespace {

constexpr int least_threads = 128, most_threads = Group::most_warps * warp_size;

// A lane's entries: what it aims for, and the most that it takes to spare the second launch.
constexpr int64_t usual_share = 64, largest_share = 128;

// A lane's entries of one line, where the line is that long.
constexpr int64_t least_share_of_line = 8;

// The loads that a lane issues together. More would spill registers.
template <class T> constexpr int in_flight = is_complex<T> ? 4 : 8;

bool sums_lines(batchlas_norm_kind kind) { return kind == BATCHLAS_NORM_ONE || kind == BATCHLAS_NORM_INFINITY; }

template <class T> struct Norms {
    Batch<T> a;
    batchlas_norm_kind kind;
    bool by_rows;
    int64_t segment, strip;      // a tile's entries along a line, and its lines
    int64_t segments, strips;    // in an item
    int along, across;           // a group's lanes, powers of two
    Batch<double> results;       // a column of segments x strips entries for each item
    Batch<float> single_results; // the same view, for where it is in single precision
    bool is_single, is_last;
    batchlas_shape input, norms; // the caller's
    Reporter report;
};

// The larger of the two, and NaN if either is.
BATCHLAS_DEVICE_FUNCTION double larger(double x, double y) { return x != x || x > y ? x : y; }

template <class T> BATCHLAS_DEVICE_FUNCTION double magnitude(T x) {
    const double re = real_part(x), im = imaginary_part(x);
    if constexpr (!is_complex<T>)
        return fabs(re);
    else if constexpr (sizeof(Real<T>) == sizeof(float))
        return sqrt(re * re + im * im);
    else
        return re != re || im != im ? re + im : hypot(re, im);
}

template <class T> __global__ void __launch_bounds__(most_threads, 2) norms_of_tiles(Norms<T> p) {
    Group group = {p.along * p.across, shared_memory()};
    const int lane = int(threadIdx.x) & (group.count - 1);
    const int64_t tile = int64_t(blockIdx.x) * (int(blockDim.x) / group.count) + int(threadIdx.x) / group.count;
    const int64_t tiles = p.segments * p.strips, item = tile / tiles, within = tile - item * tiles;
    const bool exists = item < p.a.shape.batch;
    const bool present =
        exists && !batchlas_is_misplaced(&p.input, item) && !batchlas_is_misplaced(&p.norms, item);
    if (exists && !present && p.is_last && !lane)
        p.report(item, BATCHLAS_INFO_SHAPES_DISAGREE);
    const int64_t rows = present ? p.a.rows(item) : 0, cols = present ? p.a.cols(item) : 0;
    const int64_t first = within % p.segments * p.segment, first_line = within / p.segments * p.strip;
    const int64_t end = min_of(first + p.segment, p.by_rows ? cols : rows),
                  end_line = min_of(first_line + p.strip, p.by_rows ? rows : cols);

    // Neighbouring lanes go down a column.
    const int my_entry = p.by_rows ? lane / p.across : lane % p.along;
    const int my_line = p.by_rows ? lane % p.across : lane / p.along;
    const Matrix<T> lines = p.a.matrix(present ? item : 0, p.by_rows);
    const auto fold_line = [&](int64_t line, double result, auto step) {
        if (line >= end_line)
            return result;
        int64_t k = first + my_entry;
#pragma unroll 1
        for (; k + (in_flight<T> - 1) * p.along < end; k += in_flight<T> * p.along) {
            T entries[in_flight<T>];
#pragma unroll
            for (int i = 0; i < in_flight<T>; i++)
                entries[i] = lines(k + i * p.along, line);
#pragma unroll
            for (const T x : entries)
                result = step(result, x);
        }
#pragma unroll 1
        for (; k < end; k += p.along)
            result = step(result, lines(k, line));
        return result;
    };
    const auto fold_tile = [&](auto step, auto combine) {
        double result[1] = {};
        for (int64_t line = first_line + my_line; line < end_line; line += p.across)
            result[0] = fold_line(line, result[0], step);
        group.reduce<0>(result, combine);
        return result[0];
    };

    const auto most = [](double x, double y) { return larger(x, y); };

    double norm = 0;
    if (p.kind == BATCHLAS_NORM_MAX) {
        norm = fold_tile([](double so_far, T x) { return larger(so_far, magnitude(x)); }, most);
    } else if (p.kind == BATCHLAS_NORM_FROBENIUS) {
        const auto scaled_norm = [&](double scale) {
            const auto add_scaled_square = [&](double so_far, T x) {
                const double re = scale * real_part(x), im = scale * imaginary_part(x);
                return fma(re, re, is_complex<T> ? fma(im, im, so_far) : so_far);
            };
            return sqrt(fold_tile(add_scaled_square, Plus{})) / scale;
        };
        norm = scaled_norm(1);
        // Double's range holds the square of any float. Doubles are read again only near its ends.
        if constexpr (sizeof(Real<T>) == sizeof(double)) {
            const bool unsafe = present && !(norm > 0x1p-450 && norm < INFINITY);
            if (group.any(unsafe)) {
                const double largest = fold_tile(
                    [](double so_far, T x) {
                        return fmax(so_far, fmax(fabs(real_part(x)), fabs(imaginary_part(x))));
                    },
                    most);
                norm = scaled_norm(unsafe ? ldexp(1.0, -max_of(-1000, min_of(1000, ilogb(largest)))) : 1);
            }
        }
    } else {
        // Every group takes as many turns, since the warp shuffles together.
        for (int64_t turn = 0; turn < p.strip; turn += p.across) {
            const double sum = fold_line(first_line + turn + my_line, 0.0,
                                         [](double so_far, T x) { return so_far + magnitude(x); });
            norm = larger(norm, group_reduce(sum, p.along, Plus{}, all_lanes, p.by_rows ? p.across : 1));
        }
        norm = group_reduce(norm, group.count, most);
    }
    if (!present || lane)
        return;
    if (p.is_single)
        p.single_results.start(item)[within] = float(norm);
    else
        p.results.start(item)[within] = norm;
}

// The most lanes, a power of two up to `limit`, that `work` keeps busy.
int lanes_for(int64_t work, int limit) {
    int lanes = 1;
    while (2 * lanes <= min_of<int64_t>(work, limit))
        lanes *= 2;
    return lanes;
}

template <class T> Norms<T> plan(const batchlas_view &a, batchlas_norm_kind kind, bool may_cut) {
    Norms<T> p = {};
    p.kind = kind;
    p.by_rows = kind == BATCHLAS_NORM_INFINITY || (kind != BATCHLAS_NORM_ONE && a.rows == 1);
    const int64_t length = batchlas_max(1, p.by_rows ? a.cols : a.rows),
                  lines = batchlas_max(1, p.by_rows ? a.rows : a.cols);
    // A line's sum stays within a warp.
    const int most_lanes = sums_lines(kind) ? warp_size : most_threads;
    const bool is_whole = length <= most_lanes * largest_share / lines;
    const int64_t tile_entries =
        is_whole || sums_lines(kind) ? most_lanes * largest_share : most_lanes * usual_share;
    p.segment = may_cut ? min_of(length, tile_entries) : length;
    p.strip = p.segment < length ? 1
              : may_cut ? min_of(lines, max_of<int64_t>(tile_entries / length, p.by_rows ? warp_size : 1))
                        : lines;
    p.segments = ceil_div(length, p.segment);
    p.strips = ceil_div(lines, p.strip);
    const int lanes = max_of(warp_size, lanes_for(p.segment * p.strip / usual_share, most_lanes));
    p.along = lanes_for(p.segment / least_share_of_line, lanes / (p.by_rows ? lanes_for(p.strip, lanes) : 1));
    p.across = lanes_for(p.strip, lanes / p.along);
    return p;
}

template <class T>
batchlas_status run(batchlas_queue *queue, Norms<T> p, const batchlas_view &a, const batchlas_view &results,
                    const batchlas_norm_task &t, int64_t first_item) {
    p.a = Batch<T>::of(a);
    p.results = Batch<double>::of(results);
    p.single_results = Batch<float>::of(results);
    p.is_single = results.type == BATCHLAS_F32;
    p.is_last = p.segments * p.strips == 1;
    p.input = batchlas_shape_of(&t.a);
    p.norms = batchlas_shape_of(&t.norms);
    p.report = elementwise_reporter(queue, first_item);
    const int lanes = p.along * p.across, threads = max_of(lanes, least_threads);
    return launch(batchlas_gpu_of(queue), norms_of_tiles<T>,
                  ceil_div<int64_t>(a.batch * p.segments * p.strips, threads / lanes), threads,
                  Group::exchange_bytes(lanes), p);
}

template <class T> batchlas_status norms_of(batchlas_queue *queue, const batchlas_norm_task *t) {
    const Norms<T> p = plan<T>(t->a, t->kind, !batchlas_view_is_empty(&t->a));
    if (p.segments * p.strips == 1)
        return run(queue, p, t->a, t->norms, *t, 0);
    batchlas_view tiles = {};
    tiles.type = BATCHLAS_F64;
    tiles.rows = tiles.ld = p.segments;
    tiles.cols = p.strips;
    tiles.stride = p.segments * p.strips;
    // The segments of a line make a column of `tiles`.
    const Norms<double> rest =
        plan<double>(tiles, t->kind == BATCHLAS_NORM_INFINITY ? BATCHLAS_NORM_ONE : t->kind, false);
    batchlas_chunks chunks = batchlas_acquire(queue, {t->a.batch, 0, 0, sizeof(double) * tiles.stride, 0});
    tiles.data = chunks.workspace;
    while (batchlas_next_chunk(&chunks)) {
        tiles.batch = chunks.count;
        const batchlas_norm_task chunk = {batchlas_view_chunk(&t->a, chunks.first, chunks.count),
                                          batchlas_view_chunk(&t->norms, chunks.first, chunks.count), t->kind};
        BATCHLAS_STEP(&chunks, run(queue, p, chunk.a, tiles, chunk, chunks.first));
        BATCHLAS_STEP(&chunks, run(queue, rest, tiles, chunk.norms, chunk, chunks.first));
    }
    return chunks.status;
}

} // namespace

batchlas_status batchlas_cuda_norm(batchlas_queue *queue, const batchlas_norm_task *task) {
    batchlas_norm_task t = *task;
    // Where lines do not matter, one long one keeps more loads in flight.
    if (!sums_lines(t.kind) && !batchlas_view_is_irregular(&t.a) && t.a.ld == t.a.rows && t.a.cols > 1) {
        t.a.ld = t.a.rows *= t.a.cols;
        t.a.cols = 1;
    }
    return with_type(t.a.type, [&](auto zero) { return norms_of<decltype(zero)>(queue, &t); });
}
