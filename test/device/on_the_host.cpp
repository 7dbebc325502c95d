// <batchlas/device.cuh> under a host compiler alone, with no CUDA header: known values, and the functions that
// the census does not reach.
#include <batchlas/device.cuh>
#include <batchlas/kernel_view.h>

#include <cstdio>
#include <initializer_list>

namespace bd = batchlas::device;

// A user's own names must not collide with ours.
struct Matrix {};
template <class T> struct Complex {};
constexpr int warp_size = 1, epsilon = 2;

namespace {

int failures = 0;

#define CHECK(condition) (failures += (condition) ? 0 : fprintf(stderr, "line %d: %s\n", __LINE__, #condition))

template <int M, int N> bd::Matrix<double, M, N> by_rows(std::initializer_list<double> entries) {
    return bd::make_matrix<M, N>([&](int i, int j) { return entries.begin()[i * N + j]; });
}

void test_norms_and_determinants() {
    const auto a = by_rows<2, 3>({1, -2, 2, 0, 4, 0});
    CHECK(norm(a) == 5 && norm_one(a) == 6 && norm_infinity(a) == 5 && norm_max(a) == 4 &&
          trace(bd::block<2, 2>(a, 0, 1)) == -2);
    CHECK(norm(0x1p1000 * a) == 0x5p1000 && norm(0x1p-1060 * a) == 0x5p-1060);
    CHECK(isnan(norm_max(by_rows<1, 2>({NAN, 1}))) && isnan(norm(by_rows<1, 2>({1, NAN}))));
    CHECK(determinant(by_rows<3, 3>({0, 0x1p900, 0, 0x1p900, 0, 0, 0, 0, 0x3p-1000})) == -0x3p800);
    CHECK(determinant(by_rows<2, 2>({1, 2, 2, 4})) == 0 &&
          isnan(determinant(by_rows<2, 2>({1, INFINITY, 0, 4}))));
    const bd::Complex<float> i = {0, 1}, quotient = bd::Complex<float>{0x1p120F, 0x1p120F} / (0x1p120F * i);
    CHECK(determinant(i * bd::identity<bd::Complex<float>, 2>()).re == -1 && quotient.re == 1 &&
          quotient.im == -1);
}

void test_factorisations() {
    auto ones = by_rows<3, 3>({1, 1, 1, 1, 1, 1, 1, 1, 1}), copy = ones;
    bd::Vector<int, 3> pivots;
    CHECK(potrf(copy) == 2 && getrf(ones, pivots) == 2 && pivots[0] == 1 && pivots[1] == 2 && pivots[2] == 3);
    pivots[1] = 4;
    CHECK(getrs(bd::identity<double, 3>(), pivots, copy) == bd::shapes_disagree);

    const auto a = by_rows<3, 2>({3, 1, 4, 1, 0, 2});
    auto q = a;
    bd::Vector<double, 2> tau;
    CHECK(!geqrf(q, tau) && fabs(q(0, 0) + 5) < 1e-15);
    const auto r = by_rows<2, 2>({q(0, 0), q(0, 1), 0, q(1, 1)});
    CHECK(!orgqr(q, tau) && norm(q * r - a) < 1e-14);

    auto b = by_rows<2, 1>({1, 2});
    CHECK(!gtsv(by_rows<1, 1>({1}), by_rows<2, 1>({0, 0}), by_rows<1, 1>({1}), b) && b[0] == 2 && b[1] == 1);
    CHECK(!trsm(bd::Triangle::unit_upper, by_rows<2, 2>({NAN, 3, NAN, NAN}), b) && b[0] == -1 && b[1] == 1);
}

void test_functions() {
    bd::Matrix<double, 3, 3> rotation;
    CHECK(!nearest_rotation(by_rows<3, 3>({2, 0, 0, 0, 1, 0, 0, 0, -0.5}), rotation) &&
          norm(rotation - bd::identity<double, 3>()) < 1e-15);
    CHECK(!nearest_rotation(by_rows<3, 3>({1, 2, 3, 4, 5, 6, 7, 8, 9}), rotation) &&
          fabs(determinant(rotation) - 1) < 1e-14);
    bd::Matrix<double, 2, 2> e;
    CHECK(!expm(by_rows<2, 2>({1, 1e8, 0, -1}), e) && fabs(e(0, 1) / (1e8 * sinh(1)) - 1) < 1e-14 &&
          fabs(e(1, 1) * exp(1) - 1) < 1e-14);
    CHECK(expm(by_rows<2, 2>({1000, 0, 0, 0}), e) == bd::not_finite);
}

void test_references() {
    alignas(16) batchlas_c128 entries[12] = {};
    for (int at = 0; at < 12; at++)
        entries[at] = {double(at), 1};
    const batchlas_c128_view view =
        batchlas_c128_strided(entries, 2, 3, batchlas_batch(2), batchlas_ld(0), batchlas_stride(0));
    const auto second = bd::item_of<2, 3>(view, 1);
    CHECK(second.get(1, 2).re == 11 && adjoint(second).get(2, 1).im == -1 &&
          transpose(bd::block<1, 2>(second, 1, 1)).get(0, 0).re == 9);
    const auto row = bd::item_of<3, 1>(batchlas_c128_row(view, 1, batchlas_all()), 0);
    CHECK(row && load(row)[2].re == 5);
    const auto past = bd::item_of<2, 3>(view, 2);
    CHECK(!past && isnan(load(past)[0].re) && !(bd::item_of<3, 2>(view, 0)));
    double reals[8] = {};
    store(bd::interleaved<2, 2>(reals, 1, 2), by_rows<2, 2>({1, 2, 3, 4}));
    CHECK(reals[1] == 1 && reals[3] == 3 && reals[5] == 2 && reals[7] == 4 && reals[0] == 0 &&
          load(bd::packed<2, 2>(reals, 1))(1, 0) == 2);
}

} // namespace

int main() {
#ifdef TOO_LARGE
    bd::Matrix<float, 9, 9> large = {};
    potrf(large);
#endif
    test_norms_and_determinants();
    test_factorisations();
    test_functions();
    test_references();
    return failures > 0;
}
