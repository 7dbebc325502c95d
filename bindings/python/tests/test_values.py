"""Results against numpy.linalg, and against their definitions where they are not unique."""

import inspect

import numpy as np
import pytest
from conftest import adjoint, assert_orthonormal, assert_same

import batchlas

LEADING = [(), (3,), (2, 1, 3), (0,)]
RECTANGLES = [(5, 3), (3, 5), (4, 4), (1, 1), (0, 2), (2, 0)]


def compare(kind, name, *arrays, **options):
    """Calls ours and NumPy's, and checks the shapes, the types, and that the inputs are as they were."""
    inputs = [kind.put(x) for x in arrays]
    ours, theirs = getattr(batchlas, name)(*inputs, **options), getattr(np.linalg, name)(*arrays, **options)
    for given, x in zip(inputs, arrays, strict=True):
        np.testing.assert_array_equal(kind.get(given), x)
    assert getattr(ours, "_fields", None) == getattr(theirs, "_fields", None)
    pairs = zip(ours, theirs, strict=True) if isinstance(theirs, tuple) else [(ours, theirs)]
    got, wanted = zip(*((kind.get(x), np.asarray(y)) for x, y in pairs), strict=True)
    assert [(x.shape, x.dtype) for x in got] == [(y.shape, y.dtype) for y in wanted]
    return got, wanted


def assert_like_numpy(kind, name, *arrays, **options):
    for got, wanted in zip(*compare(kind, name, *arrays, **options), strict=True):
        assert_same(got, wanted)


@pytest.mark.parametrize(
    "name", [name for name in batchlas.__all__ if name.islower() and hasattr(np.linalg, name)]
)
def test_signature_is_numpys(name):
    own_keywords = ["return_info", *(["b", "subset_by_index"] if name in ("eigh", "eigvalsh") else [])]
    ours = [
        p for p in inspect.signature(getattr(batchlas, name)).parameters.values() if p.name not in own_keywords
    ]
    theirs = inspect.signature(getattr(np.linalg, name)).parameters.values()
    for mine, other in zip(ours, theirs, strict=True):
        assert (mine.name, mine.kind) == (other.name, other.kind)
        assert mine.default == other.default or mine.name == "rtol"


@pytest.mark.parametrize("name", ["inv", "det", "slogdet"])
def test_square(kind, dtype, matrices, name):
    for leading in LEADING:
        for n in (0, 1, 3, 6):
            assert_like_numpy(kind, name, matrices(*leading, n, n, dtype=dtype)[..., ::-1, :])


@pytest.mark.parametrize("name", ["svdvals", "pinv"])
def test_rectangular(kind, dtype, matrices, name):
    for leading in LEADING:
        for shape in RECTANGLES:
            assert_like_numpy(kind, name, matrices(*leading, *shape, dtype=dtype))


@pytest.mark.parametrize("name", ["matmul", "solve"])
def test_broadcasting(kind, dtype, matrices, name):
    for left, right in [((), ()), ((3,), (3,)), ((), (2, 3)), ((2, 3), ()), ((2, 1), (3,)), ((0,), (1,))]:
        a, b = matrices(*left, 4, 4, dtype=dtype), matrices(*right, 4, 2, dtype=dtype)
        assert_like_numpy(kind, name, a, b)
        assert_like_numpy(kind, name, a, b[..., :0])
        assert_like_numpy(kind, name, a, np.arange(4).astype(dtype))


def test_matmul_of_vectors_and_of_nothing(kind, dtype, matrices):
    v = np.arange(4).astype(dtype)
    assert_like_numpy(kind, "matmul", v, v)
    assert_like_numpy(kind, "matmul", v, matrices(2, 4, 3, dtype=dtype))
    assert_like_numpy(kind, "matmul", matrices(2, 3, 0, dtype=dtype), matrices(2, 0, 4, dtype=dtype))


@pytest.mark.parametrize("upper", [False, True])
def test_hermitian_routines_read_one_triangle(kind, dtype, matrices, upper):
    for leading in LEADING:
        for n in (0, 1, 5):
            whole = matrices(*leading, n, n, dtype=dtype, hermitian=True)
            a, uplo = (np.triu(whole), "U") if upper else (np.tril(whole), "L")
            assert_like_numpy(kind, "cholesky", a, upper=upper)
            assert_like_numpy(kind, "eigvalsh", a, UPLO=uplo)
            (w, v), (values, _) = compare(kind, "eigh", a, UPLO=uplo)
            assert_same(w, values)
            assert_same(whole @ v, v * w[..., None, :])
            assert_orthonormal(v)


@pytest.mark.parametrize("full", [False, True])
def test_svd(kind, dtype, matrices, full):
    for leading in LEADING:
        for shape in RECTANGLES:
            a, k = matrices(*leading, *shape, dtype=dtype), min(shape)
            (u, s, vh), (_, values, _) = compare(kind, "svd", a, full_matrices=full)
            assert_same(s, values)
            assert_same(u[..., :k] * s[..., None, :] @ vh[..., :k, :], a)
            assert_orthonormal(u)
            assert_orthonormal(adjoint(vh))
    assert_like_numpy(
        kind, "svd", matrices(2, 3, 3, dtype=dtype, hermitian=True), compute_uv=False, hermitian=True
    )


@pytest.mark.parametrize("mode", ["reduced", "complete", "r", "raw"])
def test_qr(kind, dtype, matrices, mode):
    for leading in LEADING:
        for shape in RECTANGLES:  # both use LAPACK's reflectors, so even the signs agree
            assert_like_numpy(kind, "qr", matrices(*leading, *shape, dtype=dtype), mode=mode)


def assert_same_solution(got, wanted):
    for index in (0, 1, 3):
        assert_same(got[index], wanted[index])
    assert got[2] == wanted[2]


def test_lstsq(kind, dtype, matrices):
    for m, n in RECTANGLES:
        a, b = matrices(3, m, n, dtype=dtype), matrices(m, 2, dtype=dtype)
        for sides in (b, b[:, 1]):
            stacked = [kind.get(x) for x in batchlas.lstsq(kind.put(a), kind.put(sides))]
            single = [kind.get(x) for x in batchlas.lstsq(kind.put(a[2]), kind.put(sides))]
            assert_same_solution(single, np.linalg.lstsq(a[2], sides))
            assert_same_solution([x[2] for x in stacked], np.linalg.lstsq(a[2], sides))


def test_lstsq_of_deficient_rank(kind):
    a = kind.put(np.arange(1.0, 13).reshape(4, 3))
    x, residuals, rank, _ = map(kind.get, batchlas.lstsq(a, a))
    assert_same(x[0], np.array([5 / 6, 1 / 3, -1 / 6]))
    assert (rank, residuals.shape) == (2, (0,))


def test_cutoffs(kind):
    values = np.array([1, 1e-3, 4e-16, 1e-20])
    a = kind.put(np.diag(values))
    for rcond, rank in [(None, 2), (1e-2, 1), (-1, 3), (0, 4)]:
        assert kind.get(batchlas.lstsq(a, a, rcond)[2]) == rank
    for options, rank in [({}, 2), ({"rcond": 1e-2}, 1), ({"rtol": 1e-2}, 1), ({"rtol": 0}, 4)]:
        assert_same(np.diag(kind.get(batchlas.pinv(a, **options))) * values, 1.0 * (np.arange(4) < rank))


def test_determinants_at_the_ends_of_the_range(kind, dtype):
    huge = float(np.finfo(dtype).max) / 2
    a = kind.put(np.array([np.ones((2, 2)), np.diag([huge, -huge]), np.diag([1 / huge**0.6] * 2)], dtype))
    np.testing.assert_array_equal(kind.get(batchlas.det(a)), [0, -np.inf, 0])
    sign, logabsdet = map(kind.get, batchlas.slogdet(a))
    np.testing.assert_array_equal(sign, [0, -1, 1])
    np.testing.assert_allclose(logabsdet, [-np.inf, 2 * np.log(huge), -1.2 * np.log(huge)], rtol=1e-6)


def test_types_are_promoted(kind, matrices):
    a = 8 * matrices(2, 3, 3)
    for left, right in ["ll", "if", "fd", "fF", "Fd", "d?"]:
        assert_like_numpy(kind, "solve", a.astype(left), a.astype(right))


def test_many_items_and_large_ones(kind, matrices):
    for count, n in [(70_000 if kind.on_gpu else 300, 2), (3, 70)]:
        a = matrices(count, n, n, hermitian=True)
        for name in ("inv", "cholesky", "eigvalsh", "svdvals", "qr"):
            assert_like_numpy(kind, name, a)
        for name in ("matmul", "solve"):
            assert_like_numpy(kind, name, a, a[::-1])


def test_eig(kind, dtype, matrices):
    for leading in LEADING:
        for n in (0, 1, 2, 5):
            a = matrices(*leading, n, n, dtype=dtype)
            w, v = map(kind.get, batchlas.eig(kind.put(a)))
            assert w.dtype == v.dtype == np.result_type(dtype, np.complex64)
            assert_same(a @ v, v * w[..., None, :])
            assert_same(np.linalg.norm(v, axis=-2), np.ones(w.shape, w.real.dtype))
            values = kind.get(batchlas.eigvals(kind.put(a)))
            for power in range(1, n + 1):  # these sums fix the values, in any order
                assert_same((values**power).sum(-1) / n, (w**power).sum(-1) / n)


@pytest.mark.parametrize("order", ["fro", "nuc", 1, -1, 2, -2, np.inf, -np.inf])
def test_norms_and_condition_numbers(kind, dtype, matrices, order):
    for leading in LEADING:
        for shape in RECTANGLES[:4]:
            a = matrices(*leading, *shape, dtype=dtype)
            assert_like_numpy(kind, "matrix_norm", a, ord=order, keepdims=len(leading) == 1)
            if order in (2, -2) or shape[0] == shape[1]:
                assert_like_numpy(kind, "cond", a, p=order)


@pytest.mark.parametrize("order", [None, "fro", "nuc", 1, -1, np.inf])
def test_a_singular_item_has_an_infinite_condition_number(kind, order):
    conditions = kind.get(batchlas.cond(kind.put([np.zeros((2, 2)), np.diag([1.0, 0]), np.eye(2)]), order))
    np.testing.assert_array_equal(np.isinf(conditions), [True, True, False])


def test_matrix_rank(kind, dtype):
    a = np.array([np.diag(x) for x in ([1, 1e-2, 1e-4], [100, 1, 0], [0, 0, 0])], dtype)
    for options in ({}, {"tol": 1e-3}, {"rtol": 0.1}, {"tol": np.array([0.1, 10, 0])}, {"hermitian": True}):
        (got,), (wanted,) = compare(kind, "matrix_rank", a, **options)
        np.testing.assert_array_equal(got, wanted)
    assert [int(batchlas.matrix_rank(kind.put(x))) for x in (np.ones(3), np.zeros(3))] == [1, 0]


@pytest.mark.parametrize("exponent", [-3, -1, 0, 1, 2, 4, 7])
def test_matrix_power(kind, dtype, matrices, exponent):
    for leading in LEADING:
        assert_like_numpy(kind, "matrix_power", matrices(*leading, 4, 4, dtype=dtype), n=exponent)


def test_powers_of_numpys_integers_are_exact():
    assert batchlas.matrix_power([[1, 1], [1, 0]], 90)[0, 1] == 2880067194370816120
