"""Lists of matrices of mixed sizes."""

import numpy as np
import pytest
from conftest import KINDS, assert_same, load

import batchlas

SIZES = [3, 5, 3, 1, 5, 2]


@pytest.fixture(params=[*KINDS, "jax-cpu"])
def kind(request):
    return load(request.param)


def test_each_item_gets_its_own_result(kind, matrices):
    la, items = kind.functions, [matrices(n, n, hermitian=True) for n in SIZES]
    vectors = [np.arange(1.0, n + 1) for n in SIZES]
    a, b = [kind.put(x) for x in items], [kind.put(x) for x in vectors]
    pairs = la.eigh(a)
    solutions = [la.solve(a, b=b), la.lu_solve(la.lu_factor(a), b), la.cho_solve(la.cho_factor(a), b)]
    solutions += [la.lstsq(a, b)[0], la.ldl_solve(*la.ldl_factor(a), b), la.matmul(la.inv(a), b)]
    for k, item in enumerate(items):
        assert_same(kind.get(pairs.eigenvalues[k]), np.linalg.eigvalsh(item))
        assert pairs.eigenvectors[k].shape == item.shape
        assert_same(kind.get(la.det(a)[k]), np.asarray(np.linalg.det(item)))
        for x in solutions:
            assert_same(item @ kind.get(x[k]), vectors[k])


def test_a_matrix_beside_a_list_serves_every_item(kind, matrices):
    a, blocks = matrices(3, 3), [matrices(3, n) for n in SIZES]
    for x, b in zip(kind.functions.solve(kind.put(a), [kind.put(b) for b in blocks]), blocks, strict=True):
        assert_same(a @ kind.get(x), b)


def test_failures_have_the_lists_indices(kind):
    a = [kind.put(np.eye(n) * (k not in (3, 4))) for k, n in enumerate(SIZES)]
    with pytest.raises(batchlas.ItemError, match=r"inv: item \[3\] is singular \(2 items failed\)"):
        kind.functions.inv(a)
    inverses, info = kind.functions.inv(a, return_info=True)
    assert kind.get(info).tolist() == [0, 0, 0, 1, 1, 0]
    assert [x.shape[0] for x in inverses] == SIZES


def test_lists_that_do_not_fit(kind):
    a = [kind.put(np.eye(n)) for n in SIZES]
    with pytest.raises(batchlas.LinAlgError, match="different lengths"):
        kind.functions.solve(a, a[1:])
    with pytest.raises(batchlas.LinAlgError, match="item 0 of a has 1 axes"):
        kind.functions.inv([x[0] for x in a])


def test_a_list_that_numpy_can_stack_is_a_stack():
    assert batchlas.inv([np.eye(2), np.eye(2)]).shape == (2, 2, 2)
    assert batchlas.det([np.array([2, 0]), np.array([0, 4])]) == pytest.approx(8)


def test_gradients_reach_the_items(tensors):
    a = [tensors.put(2 * np.eye(n)).requires_grad_() for n in SIZES]
    sum(batchlas.slogdet(a).logabsdet).backward()
    for x, n in zip(a, SIZES, strict=True):
        assert_same(tensors.get(x.grad), np.eye(n) / 2)
