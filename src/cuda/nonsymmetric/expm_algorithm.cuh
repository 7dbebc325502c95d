// The exponential and phi1 for a group, by the polynomial of batchlas/detail/taylor.cuh.
//
// A lane owns the same register tiles of 4 x 4 in every matrix, and items are padded with zeros to whole tiles.
// Three matrices at a time are factors of products, and lie in memory. Two more are only read by their owners.
// On chip a lane has one tile, and keeps those two in registers.
#pragma once

#include "device/lockstep.cuh"
#include "device/register_tile.cuh"
#include <batchlas/detail/taylor.cuh>

namespace {

// One of a lane's strips of 16 bytes: where it is in the tile, and in the matrix.
struct Place {
    int tile_col, tile_strip, row, col;
};

template <class T> using Strip = Vec<T, per_16_bytes<T>>;

template <class T> struct Stored {
    Matrix<T, int> matrix;

    BATCHLAS_DEVICE_FUNCTION Strip<T> &operator[](Place p) const {
        return matrix.template strip<per_16_bytes<T>>(p.row, p.col);
    }
};

template <class T> struct InRegisters {
    Strip<T> strips[4][4 / per_16_bytes<T>];

    BATCHLAS_DEVICE_FUNCTION Strip<T> &operator[](Place p) { return strips[p.tile_col][p.tile_strip]; }
};

// The strip of entry(i) for each i.
template <class T, class Entry> BATCHLAS_DEVICE_FUNCTION Strip<T> strip_of(Entry entry) {
    Strip<T> strip;
#pragma unroll
    for (int i = 0; i < per_16_bytes<T>; i++)
        strip.at[i] = entry(i);
    return strip;
}

template <class T> BATCHLAS_DEVICE_FUNCTION int raised_magnitude(const Strip<T> &x, int so_far) {
#pragma unroll
    for (int i = 0; i < per_16_bytes<T>; i++)
        so_far = max_of(so_far, magnitude_of(x.at[i]));
    return so_far;
}

template <class T, bool OnChip, class Private> struct Exponential {
    using R = Real<T>;
    using Tile = RegisterTile<T, per_16_bytes<T>, 4, 4>;

    const LockstepGroup &group;
    int n, tiles;           // the latter along a side
    int tile_row, tile_col; // the lane's one tile, on chip; -1 for none
    Stored<T> first, second,
        third; // `first` holds the item, and in the end the exponential; `second` then holds phi1
    Private p, q;

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_tile(bool wanted, Body body) const {
        const auto visit = [&](int i, int j) { body(Tile(i, j, tiles, tiles, 4 * tiles, 4 * tiles)); };
        if constexpr (OnChip) {
            if (wanted && tile_row >= 0)
                visit(tile_row, tile_col);
        } else {
            group.each(0, wanted ? tiles * tiles : 0, [&](int at) { visit(at % tiles, at / tiles); });
        }
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION static void each_place(const Tile &tile, Body body) {
#pragma unroll
        for (int c = 0; c < 4; c++)
#pragma unroll
            for (int s = 0; s < Tile::strips; s++)
                body(Place{c, s, tile.row[s], tile.col[c]});
    }

    template <class Body> BATCHLAS_DEVICE_FUNCTION void each_strip(Body body, bool wanted = true) const {
        each_tile(wanted, [&](const Tile &tile) { each_place(tile, body); });
    }

    // Calls finish(place, start(place) + that strip of a b).
    template <class Start, class Finish>
    BATCHLAS_DEVICE_FUNCTION void multiply(Stored<T> a, Stored<T> b, Start start, Finish finish,
                                           bool wanted = true) const {
        each_tile(wanted, [&](Tile tile) {
            each_place(tile, [&](Place at) {
                const Strip<T> x = start(at);
#pragma unroll
                for (int i = 0; i < Tile::width; i++)
                    tile.sum[at.tile_col][at.tile_strip * Tile::width + i] = x.at[i];
            });
            tile.template multiply<1>(a.matrix, b.matrix, 4 * tiles, false);
            each_place(tile, [&](Place at) { finish(at, vec_of(tile.sum[at.tile_col], at.tile_strip)); });
        });
    }

    // to = a b. Returns the largest magnitude in the lane's share.
    template <class To>
    BATCHLAS_DEVICE_FUNCTION int multiply_into(To &to, Stored<T> a, Stored<T> b, bool wanted = true) const {
        int magnitude = 0;
        multiply(
            a, b, [](Place) { return Strip<T>{}; },
            [&](Place at, Strip<T> x) {
                to[at] = x;
                magnitude = raised_magnitude<T>(x, magnitude);
            },
            wanted);
        return magnitude;
    }

    BATCHLAS_DEVICE_FUNCTION static T identity(Place at, int i, R factor = 1) {
        return number<T>(at.row + i == at.col ? factor : 0);
    }

    // Leaves X^2, X^3 and X^6 in `second`, `third` and p. Returns how often X must be halved.
    BATCHLAS_DEVICE_FUNCTION int form_powers(int magnitude) {
        int magnitudes[3];
        magnitudes[0] = multiply_into(second, first, first);
        group.sync();
        magnitudes[1] = multiply_into(third, second, first);
        group.sync();
        magnitudes[2] = multiply_into(p, third, third);
        group.maximum(magnitudes);
        group.sync();
        return TaylorScaling<T>{n}.halvings(magnitude, magnitudes[0], magnitudes[1], magnitudes[2]);
    }

    BATCHLAS_DEVICE_FUNCTION void evaluate_exponential(R scale) {
        each_strip([&](Place at) {
            Strip<T> x1 = first[at], x2 = second[at], x3 = third[at], x6 = p[at], b2;
            unrolled<Tile::width>([&](int i) {
                const auto terms =
                    TaylorTerms<T>::of(x1.at[i], x2.at[i], x3.at[i], x6.at[i], scale, at.row + i == at.col);
                x1.at[i] = terms.b1, x2.at[i] = terms.b5, x3.at[i] = terms.b3, x6.at[i] = terms.b4,
                b2.at[i] = terms.b2;
            });
            first[at] = x1, second[at] = x2, third[at] = x3, p[at] = x6, q[at] = b2;
        });
        group.sync();
        multiply(
            first, second, [&](Place at) { return p[at]; }, [&](Place at, Strip<T> y) { p[at] = y; });
        group.sync();
        each_strip([&](Place at) {
            const Strip<T> y = p[at], b3 = third[at];
            second[at] = y;
            third[at] = strip_of<T>([&](int i) { return y.at[i] + b3.at[i]; });
        });
        group.sync();
        multiply(
            third, second, [&](Place at) { return q[at]; },
            [&](Place at, Strip<T> x) {
                first[at] = strip_of<T>([&](int i) { return x.at[i] + identity(at, i); });
            });
    }

    // phi1 by Horner's rule in X^3, and then exp(X) = I + X phi1(X) as its last step.
    BATCHLAS_DEVICE_FUNCTION void evaluate_phi1(R scale) {
        each_strip([&](Place at) {
            const Strip<T> x1 = first[at], x2 = second[at], x3 = third[at];
            first[at] = strip_of<T>([&](int i) { return scale * x1.at[i]; });
            q[at] = strip_of<T>([&](int i) { return scale * scale * x2.at[i]; });
            third[at] = strip_of<T>([&](int i) { return scale * scale * scale * x3.at[i]; });
            p[at] = {};
        });
        int64_t factorial = 6402373705728000; // of k + 3
#pragma unroll 1
        for (int k = 15; k >= -3; factorial /= max_of((k + 3) * (k + 2) * (k + 1), 1), k -= 3) {
            const R c2 = k < 0 ? 0 : reciprocal(R(factorial)), c1 = c2 * R(k + 3),
                    c0 = k > 0 ? c1 * R(k + 2) : 1;
            each_strip([&](Place at) { second[at] = p[at]; });
            group.sync();
            multiply(
                k < 0 ? first : third, second,
                [&](Place at) {
                    const Strip<T> x1 = first[at], x2 = q[at];
                    return strip_of<T>([&](int i) { return c2 * x2.at[i] + c1 * x1.at[i]; });
                },
                [&](Place at, Strip<T> x) {
                    p[at] = strip_of<T>([&](int i) { return x.at[i] + identity(at, i, c0); });
                });
            group.sync();
        }
        each_strip([&](Place at) { first[at] = p[at]; });
    }

    // exp(2 X) = exp(X)^2, and phi1(2 X) = (phi1(X) exp(X) + phi1(X)) / 2. `first` and `third` change places.
    BATCHLAS_DEVICE_FUNCTION void square(int squarings, bool with_phi1) {
#pragma unroll 1
        for (int round = 0, rounds = group.longest(squarings); round < rounds; round++) {
            const bool wanted = round < squarings;
            group.sync();
            multiply_into(third, first, first, wanted);
            if (with_phi1) {
                multiply(
                    second, first, [&](Place at) { return second[at]; },
                    [&](Place at, Strip<T> x) { p[at] = strip_of<T>([&](int i) { return R(0.5) * x.at[i]; }); },
                    wanted);
                group.sync();
                each_strip([&](Place at) { second[at] = p[at]; }, wanted);
            }
            if (wanted)
                exchange_values(first.matrix.data, third.matrix.data);
        }
        group.sync();
    }

    // Of the item whose strips are entry(place), which `first` holds already if it is `loaded`. Returns whether
    // it is finite; if not, its results mean nothing.
    template <class Entry> BATCHLAS_DEVICE_FUNCTION bool run(Entry entry, bool loaded, bool with_phi1) {
        using Format = Scaling<R>;
        int magnitude = 0;
        each_strip([&](Place at) {
            const Strip<T> x = entry(at);
            if (!loaded)
                first[at] = x;
            magnitude = raised_magnitude<T>(x, magnitude);
        });
        magnitude = group.largest(magnitude);
        const bool finite = Format::of(magnitude).finite;
        const int halvings = finite ? TaylorScaling<T>{n}.first_halvings(magnitude) : 0;
        each_strip(
            [&](Place at) {
                const Strip<T> x = first[at];
                first[at] = strip_of<T>([&](int i) { return TaylorScaling<T>::factor(halvings) * x.at[i]; });
            },
            halvings);
        group.sync();
        const int found = form_powers(magnitude - (halvings << Format::shift)), more = finite ? found : 0;
        if (with_phi1)
            evaluate_phi1(TaylorScaling<T>::factor(more));
        else
            evaluate_exponential(TaylorScaling<T>::factor(more));
        square(halvings + more, with_phi1);
        return finite;
    }
};

} // namespace
