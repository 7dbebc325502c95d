"""Failed items and bad arguments."""

import pickle

import numpy as np
import pytest

import batchlas

FALLIBLE = [name for name in batchlas.__all__ if name.islower() and name != "matmul"]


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
