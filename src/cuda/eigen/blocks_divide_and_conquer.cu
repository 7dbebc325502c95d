// Cuppen's divide and conquer, with Gu and Eisenstat's weights, on a tridiagonal, from single rows up. A block
// has an item, a thread has an eigenpair, and all the merges of a level run together. A merge needs only the
// first and last rows of its children's vectors, so above the leaves the vectors are not formed here: each
// merge writes its factor U, with the deflations folded in, for gemm. Padding is a diagonal above the spectrum,
// which deflates and sorts last.
#include "cuda/eigen/blocks_stage.cuh"
#include "cuda/eigen/secular.cuh"

namespace {

constexpr int leaf_rows = BATCHLAS_BLOCKS_LEAF;

// Rows from `first` to `end`, whose children meet at `middle`.
struct Node {
    int first, middle, end;
};

// A column of U is made from its last entry to its first, in the order of the sorted poles. A step takes in y,
// the entry in the basis that deflation left, and mixes it with what is carried from the pole above. The result
// s y + c carry is final, and s carry - c y is carried on.
template <class R> struct alignas(16) Step { R place, weight, c, s; };

struct alignas(8) Links {
    int16_t source;   // of a sorted position: the child's column
    int16_t target;   // of a step: the row of U that it finishes
    int16_t position; // of a thread: poles come first, and then what has deflated
    int16_t poles;    // at the first row of a node: their number
};

template <class R, bool Wide> struct DivideAndConquer {
    using Pair = Vec<R, 2>;
    using Vec16 = Vec<R, per_16_bytes<R>>;
    static constexpr int vecs = leaf_rows / per_16_bytes<R>,
                         pitch = vecs + 1; // odd, to spread over the banks

    static_assert(sizeof(Step<R>) + 10 * sizeof(R) + sizeof(Links) == BATCHLAS_MERGE_ROW_BYTES(sizeof(R)) &&
                  pitch * sizeof(Vec16) == BATCHLAS_LEAF_ROW_BYTES(sizeof(R)));

    const Stage<R> &stage;
    const int64_t item = blockIdx.x;
    const int t = int(threadIdx.x), rows = int(blockDim.x), padded = stage.work.padded,
              leaf = padded >> stage.work.levels;

    // Of the leaves' vectors. A wide item's are in the workspace, and its padding fills whole warps.
    Vec16 *const columns =
        Wide ? reinterpret_cast<Vec16 *>(static_cast<R *>(stage.work.tree) +
                                         stage.work.count * batchlas_tree_entries(&stage.work)) +
                   item * rows * pitch
             : shared_memory<Vec16>();
    Step<R> *const steps = reinterpret_cast<Step<R> *>(shared_memory<Vec16>() + (Wide ? 0 : rows * pitch));
    Pair *const ends = reinterpret_cast<Pair *>(steps + rows); // each vector's first and last entries
    Pole<R> *const sorted = reinterpret_cast<Pole<R> *>(ends + rows), *const poles = sorted + rows;
    Root<R> *const roots = reinterpret_cast<Root<R> *>(poles + rows);
    R *const values = reinterpret_cast<R *>(roots + rows), *const couplings = values + rows;
    Links *const links = reinterpret_cast<Links *>(couplings + rows);

    R tolerance = 0;
    bool converged = true;

    BATCHLAS_DEVICE_FUNCTION explicit DivideAndConquer(const Stage<R> &stage) : stage(stage) {}

    // Tears every row from its neighbours.
    BATCHLAS_DEVICE_FUNCTION void load(int n) {
        const Pair *const tridiagonal = stage.tridiagonal(item);
        R largest = R(0.5);
        for (int i = t % warp_size; i < n; i += warp_size)
            largest = max_of<R>(largest, max_of(fabs(tridiagonal[i].at[0]), fabs(tridiagonal[i].at[1])));
        largest = group_max(largest);
        tolerance = 4 * epsilon<R> * largest;
        const auto coupling = [&](int i) {
            return i >= 0 && i < n && fabs(tridiagonal[i].at[1]) > tolerance ? tridiagonal[i].at[1] : 0;
        };
        couplings[t] = coupling(t);
        values[t] = t < n ? tridiagonal[t].at[0] - (fabs(coupling(t - 1)) + fabs(coupling(t))) : 16 * largest;
        ends[t] = {1, 1};
        R *const column = reinterpret_cast<R *>(columns + t * pitch);
        for (int i = 0; i < leaf_rows; i++)
            column[i] = R(i == t % leaf);
        __syncthreads();
    }

    // Merges the children's values. Beside each goes its entry of z, where the node is D + rho z z^T.
    BATCHLAS_DEVICE_FUNCTION void sort(Node node, R coupling) {
        const bool left = t < node.middle;
        const R value = values[t];
        int low = left ? node.middle : node.first, high = left ? node.end : node.middle;
        while (low < high) {
            const int probe = (low + high) / 2;
            if (left ? values[probe] < value : values[probe] <= value)
                low = probe + 1;
            else
                high = probe;
        }
        const int position = t + low - node.middle;
        const Pair own = ends[t];
        sorted[position] = {value, left ? own.at[1] : coupling < 0 ? -own.at[0] : own.at[0]};
        links[position].source = int16_t(t);
        ends[t] = {left ? own.at[0] : 0, !left || node.middle == node.end ? own.at[1] : 0};
    }

    // One thread drops the poles of no weight, and rotates the weight of each into the next where they are
    // close. What has deflated gets its root at once.
    BATCHLAS_DEVICE_FUNCTION void deflate(Node node, R rho) {
        int kept = node.first, dropped = node.end, pending = -1, lowest = -1;
        Pole<R> before = {};
        const auto drop = [&](int position, R value, R c, R s) {
            links[--dropped].position = int16_t(position);
            roots[dropped] = {value, 0};
            steps[position] = {R(0x1p40), 0, c, s};
        };
        const auto keep = [&] {
            links[kept].position = int16_t(pending);
            poles[kept++] = {before.place, rho * before.weight * before.weight};
            steps[pending] = {before.place, before.weight, 1, 0};
        };
        Pole<R> ahead = sorted[node.first];
        for (int i = node.first; i < node.end; i++) {
            Pole<R> pole = ahead;
            ahead = sorted[min_of(i + 1, node.end - 1)];
            const int16_t source = links[i].source;
            if (rho * fabs(pole.weight) <= tolerance) {
                drop(i, pole.place, 0, 1);
                links[i].target = source;
                continue;
            }
            const R gap = pole.place - before.place,
                    squared = multiply_add(pole.weight, pole.weight, before.weight * before.weight);
            if (pending < 0) {
                lowest = source;
            } else if (fabs(gap * pole.weight * before.weight) <= tolerance * squared) {
                const R inverse = inverse_root(squared), s = before.weight * inverse, shift = gap * s * s;
                drop(pending, before.place + shift, pole.weight * inverse, s);
                pole = {max_of(pole.place - shift, before.place), squared * inverse};
            } else {
                keep();
            }
            if (pending >= 0)
                links[pending].target = source;
            pending = i;
            before = pole;
        }
        // The highest pole's step has nothing to finish, so it names the row that the last carry goes to.
        if (pending >= 0) {
            keep();
            links[pending].target = int16_t(lowest);
        }
        links[node.first].poles = int16_t(kept - node.first);
    }

    // The entry of z for which the computed roots are exact, which is what makes the vectors orthogonal.
    BATCHLAS_DEVICE_FUNCTION void correct_weight(int first, int end) {
        const R place = poles[t].place;
        R product = roots[t].distance_to(place);
#pragma unroll 4
        for (int j = first; j < end; j++) {
            const R ratio = roots[j].distance_to(place) * reciprocal(j == t ? 1 : place - poles[j].place);
            product *= j == t ? 1 : ratio;
        }
        product = fabs(product);
        R &weight = steps[links[t].position].weight;
        weight = copysign(product * inverse_root(product), weight);
    }

    // What has deflated is listed backwards, so this keeps equal values in their order.
    BATCHLAS_DEVICE_FUNCTION int rank_of(Node node, R value) const {
        int rank = node.first;
#pragma unroll 4
        for (int j = node.first; j < node.end; j++)
            rank += int(j > t ? values[j] <= value : values[j] < value);
        return rank;
    }

    // Calls emit(row, entry) for this thread's column of U. One row comes twice, first with a zero.
    template <class Emit> BATCHLAS_DEVICE_FUNCTION void each_entry(Node node, int count, Emit emit) const {
        const bool is_root = t < node.first + count;
        const Root<R> root = is_root ? roots[t] : Root<R>{-R(0x1p40), 0};
        R scale = 0;
        if (is_root) {
            R squared = 0;
#pragma unroll 4
            for (int i = node.first; i < node.end; i++) {
                const R y = steps[i].weight * (root.offset * reciprocal(root.distance_to(steps[i].place)));
                squared = multiply_add(y, y, squared);
            }
            scale = root.offset * inverse_root(squared);
        }
        const int own = is_root ? -1 : links[t].position;
        R carry = 0;
#pragma unroll 2
        for (int i = node.end - 1; i >= node.first; i--) {
            const Step<R> step = steps[i];
            const R y = i == own ? 1 : step.weight * (scale * reciprocal(root.distance_to(step.place)));
            emit(links[i].target, multiply_add(step.s, y, step.c * carry));
            carry = multiply_add(step.s, carry, -step.c * y);
        }
        if (count)
            emit(links[links[node.first + count - 1].position].target, carry);
    }

    // Finds the node's values, and readies its steps. Returns the number of poles.
    BATCHLAS_DEVICE_FUNCTION int solve(Node node) {
        const bool busy = t < padded;
        const R coupling = busy && node.middle < node.end ? couplings[node.middle - 1] : 0,
                rho = fabs(coupling);
        if (busy)
            sort(node, coupling);
        __syncthreads();
        if (busy && t == node.first)
            deflate(node, rho);
        __syncthreads();
        const int count = busy ? links[node.first].poles : 0;
        const bool is_root = t < node.first + count;
        if (is_root) {
            Root<R> root;
            converged &= solve_secular(poles + node.first, count, t - node.first, rho, root);
            roots[t] = root;
        }
        if (busy)
            values[t] = roots[t].origin + roots[t].offset;
        __syncthreads();
        if (is_root)
            correct_weight(node.first, node.first + count);
        __syncthreads();
        return count;
    }

    // Within a leaf, the new vectors replace the old. Above, `factor` is the node's U, with a row for each row
    // of T.
    BATCHLAS_DEVICE_FUNCTION void merge(Node node, R *factor) {
        const int count = solve(node), order = node.end - node.first;
        const bool busy = t < padded;
        const R value = values[t];
        const int rank = busy ? rank_of(node, value) : t;
        Pair own = {};
        Vec16 column[vecs] = {};
        const auto track = [&](int row, R entry) {
            const Pair of_row = ends[row];
            own = {multiply_add(of_row.at[0], entry, own.at[0]), multiply_add(of_row.at[1], entry, own.at[1])};
        };
        if (busy && !factor) {
            each_entry(node, count, [&](int row, R entry) {
                track(row, entry);
#pragma unroll
                for (int vec = 0; vec < vecs; vec++) {
                    const Vec16 old = columns[row * pitch + vec];
#pragma unroll
                    for (int i = 0; i < per_16_bytes<R>; i++)
                        column[vec].at[i] = multiply_add(old.at[i], entry, column[vec].at[i]);
                }
            });
        } else if (busy && (order < padded || unsigned(rank - stage.work.first) < unsigned(stage.work.width))) {
            R *const entries = factor + (rank - node.first);
            each_entry(node, count, [&](int row, R entry) {
                track(row, entry);
                entries[row * order] = entry;
            });
        }
        __syncthreads();
        values[rank] = value;
        ends[rank] = own;
#pragma unroll
        for (int vec = 0; !factor && vec < vecs; vec++)
            columns[rank * pitch + vec] = column[vec];
        __syncthreads();
    }

    BATCHLAS_DEVICE_FUNCTION void run() {
        R *const tree = static_cast<R *>(stage.work.tree);
        const int base = t - t % leaf, within = 32 - __clz(leaf - 1);
#pragma unroll 1
        for (int level = 1; level <= within + stage.work.levels; level++) {
            const int depth = within + stage.work.levels - level;
            const bool in_leaf = level <= within;
            const int order = in_leaf ? 1 << level : padded >> depth,
                      first = t - (in_leaf ? t - base : t) % order;
            const int limit = in_leaf ? base + leaf : padded;
            merge({first, min_of(first + order / 2, limit), min_of(first + order, limit)},
                  in_leaf ? nullptr
                          : tree + batchlas_factors_start(&stage.work, depth) + item * padded * order);
        }
        R *const z = tree + batchlas_vectors_start(&stage.work, stage.work.levels) + item * padded * leaf;
        for (int i = 0; t < padded && i < leaf; i++)
            z[(base + i) * leaf + t - base] = reinterpret_cast<const R *>(columns + t * pitch)[i];
    }
};

template <class R, bool Wide>
__global__ void __launch_bounds__(Wide ? BATCHLAS_BLOCKS_LARGEST : BATCHLAS_BLOCKS_NARROW_TO)
    divide(const __grid_constant__ Stage<R> stage) {
    DivideAndConquer<R, Wide> solver(stage);
    const int64_t item = solver.item;
    if (stage.problem.vacancy(item))
        return;
    const batchlas_syev_item state = stage.work.items[item];
    solver.load(state.info ? 0 : state.order);
    solver.run();
    const int failures = __syncthreads_count(!solver.converged),
              info = state.info ? state.info : min_of<int>(failures, state.order);
    if (solver.t < state.wanted)
        stage.problem.w(0, solver.t, item) =
            info ? R(NAN) : solver.values[stage.problem.first() + solver.t] * R(state.unscale);
    if (solver.t == 0) {
        stage.work.items[item].info = int16_t(info);
        stage.problem.report(item, info);
    }
}

template <class R>
batchlas_status start(batchlas_gpu *gpu, const batchlas_syevx_task *task, const batchlas_blocks_work *work) {
    const int threads = round_up(work->padded, warp_size);
    return launch(gpu, work->wide ? divide<R, true> : divide<R, false>, work->count, threads,
                  batchlas_divide_bytes(work, sizeof(R)), Stage<R>::of(gpu, task, work));
}

} // namespace

batchlas_status batchlas_syev_divide(batchlas_gpu *gpu, const batchlas_syevx_task *task,
                                     const batchlas_blocks_work *work) {
    return batchlas_is_single(task->a.type) ? start<float>(gpu, task, work) : start<double>(gpu, task, work);
}
