// A matrix in global or shared memory, and the loads and stores between that and the registers.
#pragma once

#include <batchlas/device/matrix.cuh>

namespace batchlas::detail {

// The scalar type of entries in memory. The C interface's complex structs stand for Complex.
template <class Stored, class = void> struct ScalarOf { using type = Stored; };
template <class Stored> struct ScalarOf<Stored, decltype(void(Stored::im))> {
    using type = Complex<decltype(Stored::re)>;
};

template <class T> BATCHLAS_ANYWHERE T conjugated_entry(bool wanted, T x) {
    if constexpr (is_complex<T>)
        return conjugate_if(wanted, x);
    else
        return x;
}

} // namespace batchlas::detail

namespace batchlas::device {

// An M x N matrix somewhere in memory, which it does not own. T may be const. With null data it is absent: it
// loads as NaN, is not stored to, and makes a group's routine return shapes_disagree.
template <class T, int M, int N> struct MatrixRef {
    using Scalar = decltype(detail::by_value(*static_cast<T *>(nullptr)));

    T *data;
    long long row_stride = 1, col_stride = M; // in entries, and of any sign
    bool conjugated = false;

    BATCHLAS_ANYWHERE explicit operator bool() const { return data; }

    BATCHLAS_ANYWHERE Scalar get(int i, int j) const {
        return detail::conjugated_entry<Scalar>(conjugated, data[i * row_stride + j * col_stride]);
    }
    BATCHLAS_ANYWHERE void set(int i, int j, Scalar x) const {
        data[i * row_stride + j * col_stride] = detail::conjugated_entry(conjugated, x);
    }
};

// An item of a batch whose column-major items follow one another.
template <int M, int N, class T> BATCHLAS_ANYWHERE MatrixRef<T, M, N> packed(T *data, long long item = 0) {
    return {data + item * (M * N)};
}

// An item of a batch in which entry (i, j) of item b is data[(i + j M) batch + b]. Neighbouring threads' loads
// and stores then coalesce.
template <int M, int N, class T>
BATCHLAS_ANYWHERE MatrixRef<T, M, N> interleaved(T *data, long long item, long long batch) {
    return {data + item, batch, batch * M};
}

// An item of one of the views or vectors of <batchlas/kernel_view.h>, where a vector is M x 1. It is absent
// unless the item exists, is sound, and has exactly that size.
template <int M, int N, class View> BATCHLAS_ANYWHERE auto item_of(View view, long long item) {
    using T = typename detail::ScalarOf<decltype(detail::by_value(*view.data))>::type;
    T *const data = static_cast<T *>(batchlas_detail_item(view.data, sizeof(T), &view.shape, item));
    const bool vector = N == 1 && view.shape.rows == 1 && view.shape.cols == M;
    return MatrixRef<T, M, N>{vector || (view.shape.rows == M && view.shape.cols == N) ? data : nullptr,
                              vector ? view.shape.ld : 1, view.shape.ld};
}

// These three refer to the same entries.
template <class T, int M, int N> BATCHLAS_ANYWHERE MatrixRef<T, N, M> transpose(MatrixRef<T, M, N> a) {
    return {a.data, a.col_stride, a.row_stride, a.conjugated};
}

template <class T, int M, int N> BATCHLAS_ANYWHERE MatrixRef<T, N, M> adjoint(MatrixRef<T, M, N> a) {
    return {a.data, a.col_stride, a.row_stride, !a.conjugated};
}

template <int Rows, int Cols, class T, int M, int N>
BATCHLAS_ANYWHERE MatrixRef<T, Rows, Cols> block(MatrixRef<T, M, N> a, int row = 0, int col = 0) {
    static_assert(Rows <= M && Cols <= N, "the block is larger than the matrix");
    return {a ? a.data + (row * a.row_stride + col * a.col_stride) : nullptr, a.row_stride, a.col_stride,
            a.conjugated};
}

// Absent integers load as 0.
template <class T, int M, int N> BATCHLAS_ANYWHERE auto load(MatrixRef<T, M, N> from) {
    using Scalar = typename MatrixRef<T, M, N>::Scalar;
    if (from)
        return make_matrix<M, N>([&](int i, int j) { return from.get(i, j); });
    return make_matrix<M, N>([](int, int) {
        if constexpr (Real<Scalar>(0.5) == 0)
            return Scalar{};
        else
            return detail::not_a_number<Scalar>();
    });
}

template <class T, int M, int N>
BATCHLAS_ANYWHERE void store(MatrixRef<T, M, N> to, const Matrix<T, M, N> &from) {
    if (to)
        detail::unrolled<M * N>([&](int at) { to.set(at % M, at / M, from[at]); });
}

} // namespace batchlas::device
