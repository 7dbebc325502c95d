"""Failed items and bad arguments."""

import pickle

import numpy as np
import pytest
from cases import CASES, leaves
from conftest import load

import batchlas

FALLIBLE = "cholesky det eigh eigvalsh inv lstsq pinv qr slogdet solve svd svdvals".split()


def call(name, a, **options):
    return getattr(batchlas, name)(*[a] * (2 if name in ("solve", "lstsq") else 1), **options)


@pytest.mark.parametrize("name", FALLIBLE)
def test_an_item_that_is_not_finite(kind, matrices, name):
    a = matrices(2, 3, 4, 4, hermitian=True)
    a[1, 0, 3, 0] = np.nan
    wanted = [[0, 0, 0], [batchlas.NOT_FINITE, 0, 0]]
    with pytest.raises(np.linalg.LinAlgError, match=rf"^{name}: item \[1, 0\] is not finite, or") as caught:
        call(name, kind.put(a))
    assert caught.value.index == (1, 0)
    np.testing.assert_array_equal(caught.value.info, wanted)

    result, info = call(name, kind.put(a), return_info=True)
    np.testing.assert_array_equal(kind.get(info), wanted)
    sound = call(name, kind.put(a[0]))  # no failure is left over
    first, reference = (kind.get(x[0] if isinstance(x, tuple) else x) for x in (result, sound))
    np.testing.assert_allclose(first[0], reference, atol=1e-13, equal_nan=False)


@pytest.mark.parametrize(
    ("name", "fault"),
    [("inv", "is singular"), ("solve", "is singular"), ("cholesky", "is not positive definite")],
)
def test_a_singular_item(kind, name, fault):
    a = kind.put([np.eye(2), np.ones((2, 2)), np.ones((2, 2))])
    with pytest.raises(batchlas.ItemError, match=rf"item \[1\] {fault} \(2 items failed\)") as caught:
        call(name, a)
    np.testing.assert_array_equal(caught.value.info, [0, 2, 2])
    assert str(pickle.loads(pickle.dumps(caught.value))) == str(caught.value)
    with pytest.raises(batchlas.ItemError, match=f"the matrix {fault}$"):
        call(name, a[1])
    assert kind.get(call(name, a[1], return_info=True)[1]) == 2


@pytest.mark.parametrize(
    ("error", "message", "name", "shapes", "options"),
    [
        (np.linalg.LinAlgError, "2 x 3, not square", "inv", [(2, 3)], {}),
        (np.linalg.LinAlgError, "1 axes", "svd", [(2,)], {}),
        (np.linalg.LinAlgError, "0 axes", "matmul", [(2, 2), ()], {}),
        (ValueError, "b has 3 rows, but a has 2 rows", "solve", [(2, 2), (3, 1)], {}),
        (ValueError, "b has 2 rows, but a has 3 columns", "matmul", [(2, 3), (2,)], {}),
        (ValueError, "broadcast", "matmul", [(2, 1, 1), (3, 1, 1)], {}),
        (ValueError, "UPLO is 'X'", "eigh", [(2, 2)], {"UPLO": "X"}),
        (np.linalg.LinAlgError, "b has 3 rows, but a has 2 rows", "lstsq", [(2, 2), (3,)], {}),
        (np.linalg.LinAlgError, "dl has 3 entries, but needs 2", "solve_tridiagonal", [(3,)] * 4, {}),
        (np.linalg.LinAlgError, "b has 3 rows, but a has 2", "solve_triangular", [(2, 2), (3,)], {}),
        (np.linalg.LinAlgError, "empty", "cond", [(0, 0)], {}),
        (ValueError, "no range within 0 to 1", "eigh", [(2, 2)], {"subset_by_index": (1, 2)}),
        (ValueError, "trans is 3", "solve_triangular", [(2, 2), (2,)], {"trans": 3}),
        (ValueError, "order is 3", "matrix_norm", [(2, 2)], {"ord": 3}),
        (ValueError, "side is 'top'", "polar", [(2, 2)], {"side": "top"}),
        (NotImplementedError, "sort is 'ouc'", "schur", [(2, 2)], {"sort": "ouc"}),
        (TypeError, "not integers", "ldl_solve", [(2, 2), (2,), (2,)], {}),
        (TypeError, "integer", "matrix_power", [(2, 2)], {"n": 1.5}),
        (ValueError, "mode is 'thin'", "qr", [(2, 2)], {"mode": "thin"}),
        (ValueError, "not both", "pinv", [(2, 2)], {"rcond": 1, "rtol": 1}),
        (ValueError, "cutoff is nan", "pinv", [(2, 2)], {"rcond": np.nan}),
        (NotImplementedError, "one number", "pinv", [(2, 2, 2)], {"rtol": np.ones(2)}),
    ],
)
def test_bad_arguments(kind, error, message, name, shapes, options):
    with pytest.raises(error, match=message):
        getattr(batchlas, name)(*(kind.put(np.ones(shape)) for shape in shapes), **options)


def test_half_precision_is_refused(kind):
    with pytest.raises(TypeError, match="float16"):
        batchlas.inv(kind.put(np.eye(2, dtype=np.float16)))


@pytest.mark.parametrize("given", [[["a"]], [[None]], np.eye(2, dtype=np.longdouble)])
def test_other_entries_are_refused(given):
    with pytest.raises(TypeError, match="not supported"):
        batchlas.inv(given)


@pytest.mark.parametrize("by_columns", [False, True])
def test_a_repeated_row_is_singular_in_either_order(kind, dtype, by_columns):
    a = np.array([[0.1, 0.2, 0.3], [0.4, 0.5, 0.7], [0.1, 0.2, 0.3]], dtype)
    given = kind.put(a.T.copy()).T if by_columns else kind.put(a)
    _, solved = batchlas.solve(given, given, return_info=True)
    _, inverted = batchlas.inv(given, return_info=True)
    assert kind.get(inverted) == kind.get(solved)
    assert (kind.get(batchlas.det(given)) == 0) == (kind.get(solved) > 0)
    assert dtype != np.float64 or kind.get(inverted) == 3


def test_a_negative_rcond_is_lapacks_epsilon(kind):
    a, b = np.diag([1, 1.5e-16]), np.ones(2)
    assert (
        kind.get(batchlas.lstsq(kind.put(a), kind.put(b), rcond=-1)[2])
        == np.linalg.lstsq(a, b, rcond=-1)[2]
        == 2
    )


@pytest.mark.parametrize("case", [case for case in CASES if case.can_fail], ids=str)
def test_every_function_raises_for_a_nan(kind, case):
    arrays = case.inputs("float64")
    arrays[0][1] = np.nan
    with pytest.raises(batchlas.ItemError, match=r"item \[1\] is not finite"):
        leaves(case(batchlas, *map(kind.put, arrays)))


def test_a_failed_item_gets_nan_with_return_info(kind):
    a = kind.put([np.eye(2), [[1, 2], [2, 1]]])
    factor, info = map(kind.get, batchlas.cholesky(a, return_info=True))
    np.testing.assert_array_equal(info, [0, 2])
    np.testing.assert_array_equal(factor, [np.eye(2), np.full((2, 2), np.nan)])


def test_a_singular_item_keeps_its_lu_factors(kind):
    (lu, piv), info = batchlas.lu_factor(kind.put(np.ones((2, 2))), return_info=True)
    assert (kind.get(lu).tolist(), kind.get(piv).tolist(), int(info)) == ([[1, 1], [1, 0]], [0, 1], 2)
    with pytest.raises(batchlas.ItemError, match="lu_solve: the matrix is singular"):
        batchlas.lu_solve((lu, piv), kind.put(np.ones(2)))


def test_pivots_out_of_range_fail_their_item(kind):
    with pytest.raises(batchlas.ItemError, match=r"item \[1\] has pivots that no factorisation"):
        batchlas.lu_solve((kind.put(np.eye(2)), kind.put([[0, 1], [0, 7]])), kind.put(np.ones(2)))


def test_a_tensors_failure_is_pytorchs_error_too():
    torch = load("torch-cpu").xp
    with pytest.raises(torch.linalg.LinAlgError, match="is singular") as caught:
        batchlas.inv(torch.ones(2, 2))
    assert isinstance(pickle.loads(pickle.dumps(caught.value)), batchlas.ItemError)
