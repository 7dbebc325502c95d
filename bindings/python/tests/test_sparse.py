"""batchlas.sparse, against dense arithmetic."""

import importlib

import numpy as np
import pytest
import scipy.linalg
import scipy.sparse
from conftest import adjoint, assert_orthonormal, assert_same, load

import batchlas
from batchlas import sparse

SOLVERS = [sparse.cg, sparse.bicgstab, sparse.gmres]


def grid(side):
    line = scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(side, side))
    return scipy.sparse.kronsum(line, line, format="csr")


def shifted_grids(kind, dtype, side, shifts):
    """A batch that shares its pattern, and its dense items."""
    pattern = grid(side)
    items = [(pattern + shift * scipy.sparse.identity(side**2)).tocsr().astype(dtype) for shift in shifts]
    return sparse.CSRBatch(pattern, kind.put([x.data for x in items])), np.array([x.toarray() for x in items])


@pytest.mark.parametrize("name", ["numpy", "cupy"])
@pytest.mark.parametrize("layout", ["csr", "coo", "csc"])
def test_a_list_whose_patterns_differ(name, layout, dtype, matrices):
    kind = load(name)
    module = importlib.import_module("cupyx.scipy.sparse" if kind.on_gpu else "scipy.sparse")
    dense = matrices(4, 5, 7, dtype=dtype)
    dense = dense * (abs(dense) > np.array([9, 0.06, 0.03, 0])[:, None, None])
    items = [module.csr_matrix(kind.put(x)).asformat(layout) for x in dense]
    x, batch = matrices(4, 7, 2, dtype=dtype), sparse.CSRBatch(items)
    assert (batch.shape, batch.dtype) == ((4, 5, 7), dtype)
    assert_same(kind.get(batch @ kind.put(x)), dense @ x)
    assert_same(kind.get(batch @ kind.put(x[0, :, 0])), dense @ x[0, :, 0])
    assert_same(kind.get(sparse.CSRBatch(items[2]) @ kind.put(x)), dense[2] @ x)
    assert_same(kind.get(sparse.CSRBatch(items[0]) @ kind.put(x)), dense[0] @ x)


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize("preconditioner", [None, "jacobi", "ilu", "ic"])
def test_solvers(kind, dtype, matrices, solver, preconditioner):
    (a, dense), b = shifted_grids(kind, dtype, 6, [0.1, 1, 10]), matrices(3, 36, dtype=dtype)
    x, info = map(kind.get, solver(a, kind.put(b), M=preconditioner))
    assert (x.dtype, info.tolist()) == (dtype, [0, 0, 0])
    assert (
        np.linalg.norm((dense @ x[..., None])[..., 0] - b, axis=1) <= 1.1e-5 * np.linalg.norm(b, axis=1)
    ).all()


@pytest.mark.parametrize("solver", SOLVERS)
def test_info_and_guesses(kind, solver):
    (a, dense), b = shifted_grids(kind, "d", 12, [0, 1e9, 0]), np.ones((3, 144))
    b[2, 5] = np.nan
    x, info = map(
        kind.get,
        solver(a, kind.put(b), rtol=1e-12, maxiter=2, **({"restart": 3} if solver is sparse.gmres else {})),
    )
    assert info.tolist() == [2, 0, batchlas.NOT_FINITE]
    assert np.isfinite(x).all()
    exact = np.linalg.solve(dense, b[0])
    x, info = map(kind.get, solver(a, kind.put(b[0]), kind.put(exact), maxiter=1))
    np.testing.assert_array_equal(x, exact)
    assert not info.any()


def test_one_matrix_is_solved_as_in_scipy():
    a, b = grid(5), np.arange(25.0)
    for rhs in (b, b[:, None]):
        x, info = sparse.cg(a, rhs, rtol=1e-13)
        assert (info, x.shape) == (0, (25,))
        np.testing.assert_allclose(a @ x, b, atol=1e-10)
    assert sparse.cg([a, 2 * a], b, M="ic")[1].tolist() == [0, 0]
    assert sparse.gmres(scipy.sparse.csr_matrix([[0.0, 1], [1, 0]]), b[:2], M="jacobi")[1] == -1


@pytest.mark.parametrize("which", ["SA", "LA", "LM", "BE"])
@pytest.mark.parametrize(("side", "k"), [(2, 3), (14, 5)])
def test_eigsh(kind, which, side, k):
    a, dense = shifted_grids(kind, "d", side, [0.3, -4.05, -9])
    w, v = map(kind.get, sparse.eigsh(a, k, which=which))
    exact = np.linalg.eigvalsh(dense)
    largest = np.sort(np.take_along_axis(exact, np.argsort(abs(exact))[:, -k:], 1))
    ends = np.concatenate([exact[:, : k // 2], exact[:, k // 2 - k :]], 1)
    assert_same(w, {"SA": exact[:, :k], "LA": exact[:, -k:], "LM": largest, "BE": ends}[which])
    np.testing.assert_allclose(dense @ v, v * w[:, None], atol=2e-9)
    np.testing.assert_allclose(adjoint(v) @ v, np.tile(np.eye(k), (3, 1, 1)), atol=1e-9)


def test_eigsh_with_a_mass_matrix_and_a_guess(kind):
    (a, dense), (m, masses) = shifted_grids(kind, "d", 12, [0.5, 1]), shifted_grids(kind, "d", 12, [20])
    w = kind.get(sparse.eigsh(a, 3, m, which="SA", v0=kind.put(np.ones(144)), return_eigenvectors=False))
    assert_same(w, np.array([scipy.linalg.eigvalsh(x, masses[0])[:3] for x in dense]))


def test_eigsh_that_runs_out_of_steps(kind):
    a, _ = shifted_grids(kind, "d", 14, [0.5, 1])
    with pytest.raises(batchlas.ItemError, match=r"eigsh: item \[0\] did not converge"):
        sparse.eigsh(a, 3, which="SA", maxiter=2)
    (_, v), info = sparse.eigsh(a, 3, which="SA", maxiter=2, return_info=True)
    assert kind.get(info).tolist() == [1, 1]
    assert_orthonormal(kind.get(v))


def test_bad_arguments():
    a, broken, b = grid(2), grid(2), np.ones(4)
    broken.indices[3] = 4
    for error, message, call in [
        (TypeError, "not a ndarray", lambda: sparse.CSRBatch(np.eye(2))),
        (TypeError, "must be one CSR matrix", lambda: sparse.CSRBatch(a.tocoo(), a.data)),
        (ValueError, "12 entries, but there are 4", lambda: sparse.CSRBatch(a, b)),
        (ValueError, "one shape", lambda: sparse.CSRBatch([a, grid(3)])),
        (ValueError, "column index", lambda: sparse.CSRBatch(broken)),
        (ValueError, "x has 3 rows", lambda: sparse.CSRBatch(a) @ b[1:]),
        (ValueError, "not square", lambda: sparse.cg(a[1:], b)),
        (ValueError, "b has 3 entries, but needs 4", lambda: sparse.cg(a, b[1:])),
        (ValueError, "M is 'amg'", lambda: sparse.cg(a, b, M="amg")),
        (ValueError, "maxiter is 0", lambda: sparse.cg(a, b, maxiter=0)),
        (NotImplementedError, "callback", lambda: sparse.cg(a, b, callback=print)),
        (NotImplementedError, "shift and invert", lambda: sparse.eigsh(a, 1, sigma=0)),
        (ValueError, "k is 6", lambda: sparse.eigsh(a)),
    ]:
        with pytest.raises(error, match=message):
            call()
