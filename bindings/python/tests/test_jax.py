"""batchlas.jax: eager calls, jit and vmap."""

import numpy as np
import pytest
from cases import CASES, leaves
from conftest import assert_same

import batchlas


@pytest.mark.parametrize("case", CASES, ids=str)
def test_jit_and_vmap_give_a_failed_item_nan(jax_arrays, case):
    jax, (first, *others) = jax_arrays.xp, case.inputs(case.dtypes[-1])
    if case.name == "schur":  # whose vectors' phases differ between the host and the GPU
        wanted = leaves(case(jax_arrays.functions, jax_arrays.put(first)))
    else:
        wanted = leaves(case(batchlas, first, *others))
    stack = np.stack([first, first, first], 1)
    stack[1, 2] = np.nan
    mapped = jax.vmap(lambda *x: leaves(case(jax_arrays.functions, *x)), (1, *[None] * len(others)))
    got = jax.jit(mapped)(*map(jax_arrays.put, (stack, *others)))
    case.assert_only_item_1_failed((jax_arrays.get(x)[2] for x in got), map(np.asarray, wanted))


@pytest.mark.parametrize("name", "cholesky det eigvalsh inv matrix_norm pinv qr slogdet svdvals".split())
def test_it_stands_in_for_jaxs_own(jax_arrays, dtype, matrices, name):
    a = jax_arrays.put(matrices(2, 3, 4, 4, dtype=dtype))  # which is not Hermitian
    with jax_arrays.xp.default_matmul_precision("highest"):
        ours, theirs = (
            leaves(getattr(la, name)(a)) for la in (jax_arrays.functions, jax_arrays.xp.numpy.linalg)
        )
    for x, y in zip(ours, theirs, strict=True):
        assert_same(jax_arrays.get(x), np.asarray(y))


def test_other_names_and_operands(jax_arrays):
    la = jax_arrays.functions
    assert la.cross is jax_arrays.xp.numpy.linalg.cross
    assert all(getattr(la, name).__module__ == "batchlas.jax" for name in la.__all__)
    assert isinstance(la.solve([[2, 0], [0, 4]], np.ones(2)), jax_arrays.xp.Array)
    assert isinstance(batchlas.inv(np.eye(2)), np.ndarray)
    assert la.inv(jax_arrays.put(np.zeros((0, 2, 2)))).shape == (0, 2, 2)
    with pytest.raises(TypeError, match="bfloat16"):
        la.inv(jax_arrays.put(np.eye(2)).astype("bfloat16"))


def test_eager_calls_raise_and_jitted_ones_report(jax_arrays):
    la, a = jax_arrays.functions, jax_arrays.put([np.eye(2), np.ones((2, 2))])
    with pytest.raises(batchlas.ItemError, match=r"cholesky: item \[1\] is not positive definite"):
        la.cholesky(a)
    factor, info = map(jax_arrays.get, jax_arrays.xp.jit(lambda x: la.cholesky(x, return_info=True))(a))
    assert info.tolist() == [0, 2]
    np.testing.assert_array_equal(factor, [np.eye(2), np.full((2, 2), np.nan)])


def test_stacks_that_broadcast_in_part(jax_arrays, matrices):
    a, b = matrices(2, 1, 4, 4), matrices(3, 4, 2)
    assert_same(
        jax_arrays.get(jax_arrays.functions.solve(jax_arrays.put(a), jax_arrays.put(b))), np.linalg.solve(a, b)
    )


def test_items_that_need_workspace_and_the_vendors_routines(jax_arrays, matrices):
    la, a = jax_arrays.functions, matrices(3, 200, 200, hermitian=True)
    root = jax_arrays.xp.jit(lambda x: la.matrix_power(la.hermitian_power(x, 0.5), 2))(jax_arrays.put(a))
    assert_same(jax_arrays.get(root), a)


def test_large_stacks_of_small_items_take_our_product(jax_arrays, dtype, matrices):
    a, b = matrices(20000, 4, 5, dtype=dtype), matrices(20000, 5, 3, dtype=dtype)
    product, operands = jax_arrays.xp.jit(jax_arrays.functions.matmul), (jax_arrays.put(a), jax_arrays.put(b))
    assert "custom_call @batchlas" in product.lower(*operands).as_text()
    assert_same(jax_arrays.get(product(*operands)), a @ b)


@pytest.mark.parametrize("shape", [(20000, 4, 4), (4, 150, 150)], ids=["ours", "xla"])
def test_products_of_large_stacks_and_their_gradients(jax_arrays, matrices, shape):
    jax, a = jax_arrays.xp, jax_arrays.put(matrices(*shape))

    def gradient(la):
        return jax.jit(jax.grad(lambda x: (la.matmul(la.matrix_power(x, 3), x[0]) ** 2).sum()))

    assert_same(jax_arrays.get(gradient(jax_arrays.functions)(a)), np.asarray(gradient(jax.numpy.linalg)(a)))
    program = gradient(jax_arrays.functions).lower(a).as_text()
    assert ("custom_call @batchlas" in program) == (shape[-1] == 4)


def test_transforms_nest(jax_arrays, matrices):
    jax, a = jax_arrays.xp, jax_arrays.put(matrices(3, 4, 4))

    def scanned(la, x):
        return jax.lax.scan(lambda y, _: (jax.checkpoint(la.solve)(x, y), None), x, length=3)[0].sum()

    for function in (
        jax.vmap(jax.grad(scanned, 1), (None, 0)),
        jax.jacfwd(jax.jacfwd(lambda la, x: la.det(x[0]), 1), 1),
    ):
        got, wanted = (
            jax.jit(lambda x, f=function, la=la: f(la, x))(a) for la in (jax_arrays.functions, jax.numpy.linalg)
        )
        assert_same(jax_arrays.get(got), np.asarray(wanted))


def test_a_refusal_of_the_librarys_becomes_an_error(jax_arrays):
    with pytest.raises(Exception, match="cutoff is nan"):
        jax_arrays.get(jax_arrays.functions.pinv(jax_arrays.put(np.eye(2)), np.nan))


def test_shard_map_splits_the_batch(jax_arrays, matrices):
    jax, a, b = jax_arrays.xp, matrices(3, 3), matrices(4, 3, 2)
    mesh, spec = jax.sharding.Mesh(jax.devices(jax_arrays.place)[:2], ["batch"]), jax.sharding.PartitionSpec
    split = jax.shard_map(
        jax_arrays.functions.solve, mesh=mesh, in_specs=(spec(), spec("batch")), out_specs=spec("batch")
    )
    ours, theirs = (
        jax.jit(jax.grad(lambda *x, f=f: (f(*x) ** 2).sum(), (0, 1)))(a, b)
        for f in (split, jax.numpy.linalg.solve)
    )
    for x, y in zip(ours, theirs, strict=True):
        assert_same(np.asarray(x), np.asarray(y))
