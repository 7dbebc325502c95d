"""The functions that have SciPy's or PyTorch's names, against those, item by item."""

import inspect

import numpy as np
import pytest
import scipy.linalg
from conftest import adjoint, assert_orthonormal, assert_same, load

import batchlas

NAMES = (
    "cho_factor cho_solve eigh_tridiagonal expm lu_factor lu_solve polar schur solve_banded solve_triangular"
)


def each(function, *stacks):
    return np.array([function(*items) for items in zip(*stacks, strict=True)], stacks[0].dtype)


@pytest.mark.parametrize("name", NAMES.split())
def test_signature_is_scipys(name):
    ours, theirs = (inspect.signature(getattr(x, name)).parameters.values() for x in (batchlas, scipy.linalg))
    assert [(p.name, p.default) for p in ours if p.kind != p.KEYWORD_ONLY] == [
        (p.name, p.default) for p in theirs
    ]


@pytest.mark.parametrize("lower", [False, True])
@pytest.mark.parametrize("trans", [0, "T", 2])
def test_solve_triangular(kind, dtype, matrices, lower, trans):
    whole, b = matrices(3, 5, 5, dtype=dtype), matrices(3, 5, 2, dtype=dtype)
    a = np.where(np.tri(5, dtype=bool) if lower else np.tri(5, dtype=bool).T, whole, np.nan)
    for unit in (False, True):
        got = kind.get(batchlas.solve_triangular(kind.put(a), kind.put(b), trans, lower, unit))
        assert_same(
            got, each(lambda x, y, u=unit: scipy.linalg.solve_triangular(x, y, trans, lower, u), whole, b)
        )


@pytest.mark.parametrize("shape", [(5, 5), (5, 3), (3, 5)])
def test_lu_factor(kind, dtype, matrices, shape):
    a = np.roll(matrices(3, *shape, dtype=dtype), 1, -2)
    lu, piv = map(kind.get, batchlas.lu_factor(kind.put(a)))
    assert_same(lu, each(lambda x: scipy.linalg.lu_factor(x)[0], a))
    assert piv.tolist() == [scipy.linalg.lu_factor(x)[1].tolist() for x in a]


def test_lu_solve_takes_scipys_factors(kind, dtype, matrices):
    a, b = np.roll(matrices(5, 5, dtype=dtype), 2, 0), matrices(3, 5, 2, dtype=dtype)
    factors = tuple(map(kind.put, scipy.linalg.lu_factor(a)))
    for trans, matrix in enumerate([a, a.T, adjoint(a)]):
        assert_same(matrix @ kind.get(batchlas.lu_solve(factors, kind.put(b), trans)), b)
        assert_same(matrix @ kind.get(batchlas.lu_solve(factors, kind.put(b[0, :, 0]), trans)), b[0, :, 0])


@pytest.mark.parametrize("lower", [False, True])
def test_cho_factor_and_solve(kind, dtype, matrices, lower):
    a, b = matrices(3, 5, 5, dtype=dtype, hermitian=True), matrices(3, 5, 2, dtype=dtype)
    c, flag = batchlas.cho_factor(kind.put(a), lower)
    assert flag is lower
    assert_same(kind.get(c), np.linalg.cholesky(a, upper=not lower))
    assert_same(a @ kind.get(batchlas.cho_solve((c, flag), kind.put(b))), b)


@pytest.mark.parametrize("hermitian", [False, True])
def test_ldl_is_pytorchs(kind, dtype, matrices, hermitian):
    torch = load("torch-cpu").xp
    a, b = matrices(3, 6, 6, dtype=dtype)[..., ::-1], matrices(3, 6, 2, dtype=dtype)
    a = a + (adjoint(a) if hermitian else a.swapaxes(-1, -2))
    ld, pivots = batchlas.ldl_factor(kind.put(np.tril(a)), hermitian=hermitian)
    theirs = torch.linalg.ldl_factor(torch.tensor(a), hermitian=hermitian)
    assert_same(kind.get(ld), theirs.LD.numpy())
    np.testing.assert_array_equal(kind.get(pivots), theirs.pivots)
    assert (theirs.pivots < 0).any()
    assert_same(a @ kind.get(batchlas.ldl_solve(ld, pivots, kind.put(b), hermitian=hermitian)), b)


@pytest.mark.parametrize("widths", [(0, 0), (1, 1), (2, 1), (0, 3), (7, 8)])
def test_solve_banded(kind, dtype, matrices, widths):
    (below, above), n = widths, 6
    a, b = np.triu(np.tril(matrices(3, n, n, dtype=dtype), above), -below), matrices(3, n, 2, dtype=dtype)
    ab = np.full((3, below + above + 1, n), np.nan, dtype)
    for i, j in np.argwhere(a[0]):
        ab[:, above + i - j, j] = a[:, i, j]
    assert_same(a @ kind.get(batchlas.solve_banded(widths, kind.put(ab), kind.put(b))), b)


@pytest.mark.parametrize("n", [1, 2, 7])
def test_solve_tridiagonal(kind, dtype, matrices, n):
    a, b = np.triu(np.tril(matrices(3, n, n, dtype=dtype), 1), -1), matrices(3, n, 2, dtype=dtype)
    diagonals = [kind.put(np.diagonal(a, k, -2, -1)) for k in (-1, 0, 1)]
    assert_same(a @ kind.get(batchlas.solve_tridiagonal(*diagonals, kind.put(b))), b)
    assert_same(a[1] @ kind.get(batchlas.solve_tridiagonal(*(x[1] for x in diagonals), kind.put(b))), b)


def test_eigh_with_b_and_a_subset(kind, dtype, matrices):
    a, b = (matrices(3, 5, 5, dtype=dtype, hermitian=True) for _ in range(2))
    for metric in (None, b):
        options = {"b": None if metric is None else kind.put(np.triu(b)), "subset_by_index": [1, 3]}
        w, v = map(kind.get, batchlas.eigh(kind.put(np.triu(a)), "U", **options))
        images = v if metric is None else b @ v
        assert_same(w[0], scipy.linalg.eigvalsh(a[0], None if metric is None else b[0], subset_by_index=[1, 3]))
        assert_same(kind.get(batchlas.eigvalsh(kind.put(np.triu(a)), "U", **options)), w)
        assert_same(a @ v, images * w[:, None])
        assert_same(adjoint(v) @ images, np.tile(np.eye(3, dtype=dtype), (3, 1, 1)))


def test_eigh_tridiagonal(kind):
    d, e = np.array([[2.0] * 5, [0.0] * 5]), -np.ones(4)
    exact = d - 2 * np.cos(np.arange(1, 6) * np.pi / 6)
    w, v = map(kind.get, batchlas.eigh_tridiagonal(kind.put(d), kind.put(e)))
    assert_same(w, exact)
    assert_same((np.diag(d[0]) + np.diag(e, 1) + np.diag(e, -1)) @ v[0], v[0] * w[0])
    assert_orthonormal(v)
    assert_same(kind.get(batchlas.eigh_tridiagonal(kind.put(d), kind.put(e), True, "i", (1, 2))), exact[:, 1:3])
    w, v = map(kind.get, batchlas.eigh_tridiagonal(kind.put(d[0]), kind.put(e), False, "v", (0.5, 2.5)))
    assert_same(w, exact[0, 1:3])
    assert v.shape == (5, 2)


@pytest.mark.parametrize("sort", [None, "lhp", "rhp", "iuc"])
@pytest.mark.parametrize("output", ["real", "complex"])
def test_schur(kind, dtype, matrices, output, sort):
    a = np.roll(matrices(3, 5, 5, dtype=dtype), 1, -2) - np.eye(5, dtype=dtype) / 2
    t, z, *count = map(kind.get, batchlas.schur(kind.put(a), output, sort=sort))
    assert t.dtype == (dtype if output == "real" else np.result_type(dtype, np.complex64))
    assert_same(z @ t @ adjoint(z), a.astype(t.dtype))
    assert_orthonormal(z)
    assert not np.tril(t, -1 if t.dtype.kind == "c" else -2).any()
    if sort:
        inside = {"lhp": lambda w: w.real < 0, "rhp": lambda w: w.real > 0, "iuc": lambda w: abs(w) < 1}[sort]
        for item, k in zip(t, count[0], strict=True):
            assert 0 < k == inside(np.linalg.eigvals(item)).sum()
            assert inside(np.linalg.eigvals(item[:k, :k])).all()


@pytest.mark.parametrize("side", ["right", "left"])
@pytest.mark.parametrize("shape", [(4, 4), (5, 3), (3, 5)])
def test_polar(kind, dtype, matrices, shape, side):
    a = matrices(3, *shape, dtype=dtype)
    for k, got in enumerate(batchlas.polar(kind.put(a), side)):
        assert_same(kind.get(got), each(lambda x, k=k: scipy.linalg.polar(x, side)[k], a))


def test_the_rotation_nearest_to_a_reflection(kind):
    u, p = map(kind.get, batchlas.polar(kind.put(np.diag([2, 1, -0.5])), rotation=True))
    assert_same(u, np.eye(3))
    assert_same(p, np.diag([2, 1, -0.5]))


def test_matrix_functions(kind, dtype, matrices):
    a, h = matrices(3, 5, 5, dtype=dtype), matrices(3, 5, 5, dtype=dtype, hermitian=True)
    for given in (kind.put(a), kind.put(a.swapaxes(1, 2).copy()).swapaxes(1, 2)):
        assert_same(kind.get(batchlas.expm(given)), each(scipy.linalg.expm, a))
    assert_same(kind.get(batchlas.hermitian_exp(kind.put(np.tril(h)))), each(scipy.linalg.expm, h))
    assert_same(each(scipy.linalg.expm, kind.get(batchlas.hermitian_log(kind.put(np.triu(h)), "U"))), h)
    root = kind.get(batchlas.hermitian_power(kind.put(np.tril(h)), -0.5))
    assert_same(root @ h @ root @ h, h)
    floored = batchlas.hermitian_power(kind.put(np.diag([-1, 9]).astype(dtype)), 0.5, floor=4)
    assert_same(kind.get(floored), np.diag([2, 3]).astype(dtype))


def test_empty_items_and_stacks(kind):
    for shape in [(2, 0, 0), (0, 3, 3)]:
        a, d = kind.put(np.zeros(shape)), kind.put(np.zeros(shape[:2]))
        results = [batchlas.expm(a), batchlas.hermitian_log(a), *batchlas.polar(a), *batchlas.schur(a)]
        results += [batchlas.eigh(a, b=a)[1], batchlas.eigh_tridiagonal(d, d[:, 1:])[1]]
        results += [batchlas.lu_solve(batchlas.lu_factor(a), a), batchlas.cho_solve(batchlas.cho_factor(a), a)]
        results += [batchlas.ldl_solve(*batchlas.ldl_factor(a), a), batchlas.solve_triangular(a, a)]
        results += [
            batchlas.solve_tridiagonal(d[:, 1:], d, d[:, 1:], a),
            batchlas.solve_banded((0, 0), d[:, None], a),
        ]
        assert {kind.get(x).shape for x in results} == {shape}
        np.testing.assert_array_equal(kind.get(batchlas.matrix_norm(a)), np.zeros(shape[0]))
