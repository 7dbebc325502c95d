// The ways to solve a tridiagonal system that has been staged. They overwrite all its vectors.
#pragma once

#include "cuda/band/systems.cuh"

namespace {

// Row i is sub[i] x[i - 1] + diagonal[i] x[i] + super[i] x[i + 1] = x[i], with indices modulo n. The corners of
// a system that is not periodic are 0.
template <class T> struct StagedSystem {
    T *sub;
    int64_t apart; // from one vector to the next
    int n;

    BATCHLAS_DEVICE_FUNCTION T *vector(int which) const { return sub + which * apart; }
};

// Whether x is far enough from the ends of the range for its reciprocal to need no care.
template <class T> BATCHLAS_DEVICE_FUNCTION bool is_moderate(T x) {
    constexpr int range = is_complex<T> ? Scaling<Real<T>>::bias / 2 - 26 : Scaling<Real<T>>::bias - 30;
    return unsigned(exponent_of<Real<T>>(magnitude_of(x)) + range) <= 2 * range;
}

// The partition method: Gaussian elimination without pivoting, in an order that a group of lanes can share. A
// lane eliminates all but the last row of its segment. The last rows form a tridiagonal system again, which
// cyclic reduction solves across the lanes. That is backward stable where rows are diagonally dominant.
template <class T> struct Partition {
    using R = Real<T>;

    const int lanes, n;
    T *const sub, *const diagonal, *const super, *const x;
    const int lane = int(threadIdx.x) & (lanes - 1);
    // Segments of an odd multiple of this length put a warp's lanes in different banks.
    const int unit = max_of(int(128 / sizeof(T)) / lanes, 1),
              length = unit * (ceil_div(ceil_div(n, lanes), unit) | 1);
    const int used = ceil_div(n, length), first = lane * length, last = min_of(first + length, n) - 1;
    const R least_pivot = 2 * epsilon<R> * R(max_of(n, 16)); // over its diagonal entry; less may be a rounded 0
    bool sound = true;

    BATCHLAS_DEVICE_FUNCTION Partition(const StagedSystem<T> &s, int lanes)
        : lanes(lanes), n(s.n), sub(s.sub), diagonal(s.vector(1)), super(s.vector(2)), x(s.vector(3)) {}

    BATCHLAS_DEVICE_FUNCTION static R modulus(T z) {
        return is_complex<T> ? sqrt(squared_modulus(z)) : fabs(real_part(z));
    }

    BATCHLAS_DEVICE_FUNCTION static bool dominates(T below, T own, T above) {
        return is_moderate(own) & ((1 + 8 * epsilon<R>)*modulus(own) >= modulus(below) + modulus(above));
    }

    BATCHLAS_DEVICE_FUNCTION bool all_agree(bool vote) const {
        const unsigned against = __ballot_sync(all_lanes, !vote) >> (threadIdx.x % warp_size - lane);
        return !(against << (warp_size - lanes));
    }

    // A few rows turn away nearly all systems that need pivoting.
    BATCHLAS_DEVICE_FUNCTION bool is_promising() const {
        bool dominant = n > 0;
        for (int i = first; i <= min_of(first + 2, last); i++)
            dominant &= dominates(sub[i], diagonal[i], super[i]);
        return all_agree(dominant);
    }

    BATCHLAS_DEVICE_FUNCTION T inverse_of(T pivot, T original) {
        sound &= weight_of(pivot) > least_pivot * weight_of(original);
        return reciprocal(pivot);
    }

    BATCHLAS_DEVICE_FUNCTION int right_of(int distance) const {
        return lane + distance < used ? lane + distance : 0;
    }
    BATCHLAS_DEVICE_FUNCTION int left_of(int distance) const {
        return (lane ? lane - distance : (used - 1) & -distance) & (lanes - 1);
    }

    // Solves a x[left] + b x + c x[right] = r, on the ring of the lanes in use.
    BATCHLAS_DEVICE_FUNCTION T reduce(T a, T b, T c, T r, T original) {
        const int level = lane < used ? lane & -lane : -1; // the distance at which this row is eliminated
#pragma unroll 1
        for (int distance = 1; distance < lanes; distance *= 2) {
            if (level == distance) {
                const T inverse = inverse_of(b, original);
                a = a * inverse, c = c * inverse, r = r * inverse;
            }
            const bool stays = !level || level > distance;
            const int left = left_of(distance), right = right_of(distance);
            const T left_a = shuffle(a, left, lanes), left_c = shuffle(c, left, lanes),
                    left_r = shuffle(r, left, lanes);
            const T right_a = shuffle(a, right, lanes), right_c = shuffle(c, right, lanes),
                    right_r = shuffle(r, right, lanes);
            if (stays && left & distance)
                b = multiply_add(-a, left_c, b), r = multiply_add(-a, left_r, r), a = -a * left_a;
            if (stays && right & distance)
                b = multiply_add(-c, right_a, b), r = multiply_add(-c, right_r, r), c = -c * right_c;
        }
        if (!level)
            r = r * inverse_of(a + b + c, original);
#pragma unroll 1
        for (int distance = lanes / 2; distance; distance /= 2) {
            const T left = shuffle(r, left_of(distance), lanes), right = shuffle(r, right_of(distance), lanes);
            if (level == distance)
                r = multiply_add(-c, right, multiply_add(-a, left, r));
        }
        return r;
    }

    // Returns whether x now holds the solution.
    BATCHLAS_DEVICE_FUNCTION bool solve() {
        // With `before` the unknown before the segment, the row in hand is x[i] = y - spike before - next x[i +
        // 1], and x[first] = first_y - first_spike before + first_next x[i + 1].
        T spike = number<T>(-1), next = {}, y = {}, first_spike = {}, first_next = number<T>(1), first_y = {};
        T a = {}, b = number<T>(1), c = {}, r = {};
        if (first <= last)
            a = sub[first], b = diagonal[first], c = super[first], r = x[first];
#pragma unroll 2
        for (int i = first; i < last; i++) {
            sound &= dominates(a, b, c);
            const T inverse = inverse_of(multiply_add(-a, next, b), b);
            spike = -(a * spike) * inverse, next = c * inverse, y = multiply_add(-a, y, r) * inverse;
            a = sub[i + 1], b = diagonal[i + 1], c = super[i + 1], r = x[i + 1];
            sub[i] = spike, super[i] = next, x[i] = y;
            first_y = multiply_add(first_next, y, first_y);
            first_spike = multiply_add(first_next, spike, first_spike);
            first_next = -(first_next * next);
        }
        sound &= dominates(a, b, c);
        const int right = right_of(1);
        const T reduced_b = multiply_add(-c, shuffle(first_spike, right, lanes), multiply_add(-a, next, b));
        const T reduced_r = multiply_add(-c, shuffle(first_y, right, lanes), multiply_add(-a, y, r));
        T own = reduce(-(a * spike), reduced_b, c * shuffle(first_next, right, lanes), reduced_r, b);
        const T before = shuffle(own, left_of(1), lanes);
        if (first <= last)
            x[last] = own;
#pragma unroll 4
        for (int i = last - 1; i >= first; i--)
            x[i] = own = multiply_add(-super[i], own, multiply_add(-sub[i], before, x[i]));
        return all_agree(sound && is_finite(own));
    }
};

// Gaussian elimination with partial pivoting, by two neighbouring lanes that start from the system's ends. That
// only takes the columns in another order, and is as stable. It gives up on a pivot that is not moderate.
template <class T> struct TwoSidedElimination {
    const StagedSystem<T> &s;
    const bool from_the_end = threadIdx.x % 2;
    bool sound = true;

    // In this lane's direction, from the column to eliminate on.
    struct Row {
        T first, second, third, b;
    };

    BATCHLAS_DEVICE_FUNCTION static Row either(bool which, const Row &x, const Row &y) {
        return {choose(which, x.first, y.first), choose(which, x.second, y.second),
                choose(which, x.third, y.third), choose(which, x.b, y.b)};
    }

    BATCHLAS_DEVICE_FUNCTION Row normalised(const Row &r) {
        const T inverse = reciprocal(r.first);
        sound &= is_moderate(r.first);
        return {number<T>(1), r.second * inverse, r.third * inverse, r.b * inverse};
    }

    // Returns the pivot's row, normalised, and carries what is left of the other.
    BATCHLAS_DEVICE_FUNCTION Row eliminate(Row &carried, const Row &entering) {
        const bool exchanges = weight_of(entering.first) > weight_of(carried.first);
        const Row pivot = normalised(either(exchanges, entering, carried)),
                  other = either(exchanges, carried, entering);
        carried = {multiply_add(-other.first, pivot.second, other.second),
                   multiply_add(-other.first, pivot.third, other.third), T{},
                   multiply_add(-other.first, pivot.b, other.b)};
        return pivot;
    }

    // Each lane is left with one row in the two middle unknowns, and both solve for these alike.
    BATCHLAS_DEVICE_FUNCTION void meet(const Row &own, T &middle, T &beyond) {
        const Row other = {shuffle_xor(own.first, 1), shuffle_xor(own.second, 1), T{}, shuffle_xor(own.b, 1)},
                  last = either(from_the_end, own, other);
        Row carried = either(from_the_end, other, own);
        const Row pivot = eliminate(carried, {last.second, last.first, T{}, last.b});
        const T second = normalised(carried).b, first = multiply_add(-pivot.second, second, pivot.b);
        middle = choose(from_the_end, second, first), beyond = choose(from_the_end, first, second);
    }

    // The whole warp must call this. Returns whether x now holds the solution.
    BATCHLAS_DEVICE_FUNCTION bool solve() {
        const int rows = s.n < 2 ? 0 : (s.n + from_the_end) / 2, step = from_the_end ? -1 : 1;
        T *const behind = s.vector(from_the_end ? 2 : 0), *const diagonal = s.vector(1),
                 *const ahead = s.vector(from_the_end ? 0 : 2), *const x = s.vector(3);
        int i = from_the_end ? s.n - 1 : 0;
        Row carried = {}, entering = {};
        if (rows)
            carried = {diagonal[i], ahead[i], T{}, x[i]};
        const auto load = [&](bool exists, int at) {
            if (exists)
                entering = {behind[at], diagonal[at], ahead[at], x[at]};
        };
        load(rows > 1, i + step);
#pragma unroll 4
        for (int left = rows - 1; left > 0; left--, i += step) {
            const Row next = entering;
            load(left > 1, i + 2 * step);
            const Row pivot = eliminate(carried, next);
            diagonal[i] = pivot.second, ahead[i] = pivot.third, x[i] = pivot.b;
        }
        T near, far;
        meet(carried, near, far);
        if (rows)
            x[i] = near;
        substitute(diagonal + i, ahead + i, x + i, -step, rows - 1, near, far);
        const int solved = sound && is_finite(near); // no product is skipped, so a NaN reaches the end
        return solved & shuffle_xor(solved, 1);
    }

    // Several rows load before any is stored.
    BATCHLAS_DEVICE_FUNCTION static void substitute(const T *second, const T *third, T *x, int step, int count,
                                                    T &near, T far) {
        constexpr int together = 4;
#pragma unroll 1
        for (int done = 0; done < count; done += together) {
            Row rows[together];
#pragma unroll
            for (int k = 0; k < together; k++) {
                const int at = step * min_of(done + k + 1, count);
                rows[k] = {T{}, second[at], third[at], x[at]};
            }
#pragma unroll
            for (int k = 0; k < together && done + k < count; k++) {
                const T found =
                    multiply_add(-rows[k].second, near, multiply_add(-rows[k].third, far, rows[k].b));
                far = near;
                x[step * (done + k + 1)] = near = found;
            }
        }
    }
};

// Gaussian elimination with partial pivoting, by one thread, on a band with `Width` diagonals on each side. A
// periodic system is folded to a width of 2, and needs two more vectors for U. With a width of 1, two
// neighbouring lanes can instead start from both ends, which is the same method on the columns in another
// order.
template <class T, int Width> struct PivotedElimination {
    static constexpr int entries = 2 * Width + 1;

    const StagedSystem<T> &s;

    struct Row {
        T at[entries], b;
    };

    BATCHLAS_DEVICE_FUNCTION int index(int position) const {
        return Width > 1 ? batchlas_folded_index(position, s.n) : position;
    }
    BATCHLAS_DEVICE_FUNCTION T &factor(int k, int i) const { return s.vector(k < 3 ? k : k + 1)[i]; }

    BATCHLAS_DEVICE_FUNCTION Row row(int position) const {
        if (position >= s.n)
            return {};
        const int i = index(position);
        if constexpr (Width == 1) {
            return {{factor(0, i), factor(1, i), factor(2, i)}, s.vector(3)[i]};
        } else {
            const int before = batchlas_folded_position(i ? i - 1 : s.n - 1, s.n),
                      after = batchlas_folded_position(i + 1 < s.n ? i + 1 : 0, s.n);
            Row r = {{}, s.vector(3)[i]};
#pragma unroll
            for (int k = 0; k < entries; k++)
                r.at[k] = choose(position + k - Width == before, factor(0, i), T{}) +
                          choose(k == Width, factor(1, i), T{}) +
                          choose(position + k - Width == after, factor(2, i), T{});
            return r;
        }
    }

    // The row less a multiple of the pivot's, moved one column to the left.
    BATCHLAS_DEVICE_FUNCTION static Row eliminated(const Row &r, T multiplier, const Row &pivot) {
        Row result = {{}, multiply_add(-multiplier, pivot.b, r.b)};
#pragma unroll
        for (int k = 1; k < entries; k++)
            result.at[k - 1] = multiply_add(-multiplier, pivot.at[k], r.at[k]);
        return result;
    }

    BATCHLAS_DEVICE_FUNCTION static void put_larger_first(Row &x, Row &y) {
        const bool exchanges = weight_of(y.at[0]) > weight_of(x.at[0]);
        const auto exchange = [exchanges](T &p, T &q) {
            const T kept = p;
            p = choose(exchanges, q, p);
            q = choose(exchanges, kept, q);
        };
#pragma unroll
        for (int k = 0; k < entries; k++)
            exchange(x.at[k], y.at[k]);
        exchange(x.b, y.b);
    }

    BATCHLAS_DEVICE_FUNCTION int32_t solve() const {
        Row rows[Width + 1];
#pragma unroll
        for (int r = 0; r <= Width; r++) {
            rows[r] = row(r);
#pragma unroll
            for (int shift = r; shift < Width; shift++)
                rows[r] = eliminated(rows[r], T{}, Row{});
        }
#pragma unroll 2
        for (int position = 0; position < s.n; position++) {
            const Row entering = row(position + Width + 1);
#pragma unroll
            for (int r = 1; r <= Width; r++)
                put_larger_first(rows[0], rows[r]);
            const Row pivot = rows[0];
            const auto divide = PivotDivider<T>::of(pivot.at[0]);
#pragma unroll
            for (int r = 0; r < Width; r++)
                rows[r] = eliminated(rows[r + 1], divide(rows[r + 1].at[0]), pivot);
            rows[Width] = entering;
#pragma unroll
            for (int k = 0; k < entries; k++)
                factor(k, index(position)) = pivot.at[k];
            s.vector(3)[index(position)] = pivot.b;
        }
        return substitute();
    }

    // Several rows load before any is stored, so that their dividers are found side by side.
    BATCHLAS_DEVICE_FUNCTION int32_t substitute() const {
        constexpr int together = Width > 1 || sizeof(T) > 8 ? 2 : 4;
        Faults<T> faults;
        T later[entries] = {};
#pragma unroll 1
        for (int top = s.n - 1; top >= 0; top -= together) {
            Row rows[together];
            PivotDivider<T> dividers[together];
#pragma unroll
            for (int r = 0; r < together; r++) {
                const int i = index(max_of(top - r, 0));
#pragma unroll
                for (int k = 0; k < entries; k++)
                    rows[r].at[k] = factor(k, i);
                rows[r].b = s.vector(3)[i];
                dividers[r] = PivotDivider<T>::of(rows[r].at[0]);
                faults.see_pivot(rows[r].at[0], !is_zero(rows[r].at[0]), max_of(top - r, 0));
            }
#pragma unroll
            for (int r = 0; r < together; r++) {
                if (r > top)
                    break;
#pragma unroll
                for (int k = entries - 1; k > 0; k--) {
                    later[k] = later[k - 1];
                    rows[r].b = multiply_add(-rows[r].at[k], later[k], rows[r].b);
                }
                s.vector(3)[index(top - r)] = later[0] = dividers[r](rows[r].b);
            }
        }
        faults.solution.see(later[0]); // no product is skipped, so a NaN reaches the first unknown
        return faults.info();
    }
};

} // namespace
