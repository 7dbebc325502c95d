"""Derivatives in PyTorch and JAX, against finite differences of the values on NumPy's arrays."""

import numpy as np
import pytest
from cases import CASES, hermitian, leaves
from conftest import adjoint

import batchlas

STEP = 2e-3


class Derivatives:
    """Of a loss f(functions, *inputs), along directions. Gradients are in PyTorch's convention."""

    def __init__(self, kind, loss):
        self.kind, self.loss = kind, lambda *inputs: loss(kind.functions, *inputs)

    def __call__(self, inputs, directions):
        """The gradients; and the first derivative in forward mode, and the second in two modes."""
        is_jax = self.kind.library == "jax"
        transforms = self.kind.xp if is_jax else self.kind.xp.func
        everything = tuple(range(len(inputs)))

        def compute(x, v):
            def gradients(*at):
                return [g.conj() if is_jax else g for g in transforms.grad(self.loss, everything)(*at)]

            def along(found):
                return sum((g.conj() * d).real.sum() for g, d in zip(found, v, strict=True))

            first, forward_over_reverse = transforms.jvp(gradients, x, v)
            twice_reversed = transforms.grad(lambda *at: along(gradients(*at)), everything)(*x)
            twice_reversed = [g.conj() if is_jax else g for g in twice_reversed]
            return first, transforms.jvp(self.loss, x, v)[1], along(forward_over_reverse), along(twice_reversed)

        arguments = [tuple(map(self.kind.put, x)) for x in (inputs, directions)]
        first, *others = (self.kind.xp.jit(compute) if is_jax else compute)(*arguments)
        return [self.kind.get(g) for g in first], *(self.kind.get(x) for x in others)


def assert_derivatives_are_right(kind, loss, inputs, *, second=True):
    rng = np.random.default_rng(1)
    directions = [
        rng.uniform(-1, 1, x.shape) + (1j * rng.uniform(-1, 1, x.shape) if x.dtype.kind == "c" else 0)
        for x in inputs
    ]
    values = [
        loss(batchlas, *(x + k * STEP * v for x, v in zip(inputs, directions, strict=True)))
        for k in range(-3, 4)
    ]
    slope = np.dot(values, [-1, 9, -45, 0, 45, -9, 1]) / (60 * STEP)
    curvature = np.dot(values, [2, -27, 270, -490, 270, -27, 2]) / (180 * STEP**2)
    gradients, forward, *seconds = Derivatives(kind, loss)(inputs, directions)
    reverse = sum(np.vdot(g, v).real for g, v in zip(gradients, directions, strict=True))
    np.testing.assert_allclose([reverse, forward], slope, rtol=1e-7, atol=1e-8)
    if second:
        np.testing.assert_allclose(seconds, curvature, rtol=1e-5, atol=1e-6)


def loss_of(call):
    """It weighs the entries unevenly, and both parts of complex ones."""

    def loss(functions, *inputs):
        sums = [y.reshape(-1).cumsum(0) * (0.6 - 0.8j) + 1 for y in leaves(call(functions, *inputs))]
        return sum((x.real**2 + x.imag).mean() for x in sums)

    return loss


@pytest.mark.parametrize(
    ("case", "scalar_type"), [(case, x) for case in CASES if case.differentiable for x in case.dtypes], ids=str
)
def test_every_function(differentiable, case, scalar_type):
    if (
        differentiable.library == "jax"
        and scalar_type != case.dtypes[-1]
        and "eig" not in case.name.split("vals")
    ):
        pytest.skip("the complex case shows the same, and JAX compiles each for a second")
    assert_derivatives_are_right(differentiable, loss_of(case), case.inputs(scalar_type))


def rotated(values, scalar_type="complex128"):
    rng, shape = np.random.default_rng(2), (len(values), len(values))
    q, _ = np.linalg.qr(rng.normal(size=shape) + (1j * rng.normal(size=shape) if scalar_type[0] == "c" else 0))
    return (q * values) @ adjoint(q)


def projector(la, a):
    v = la.eigh(hermitian(a))[1][..., :2]
    return v @ adjoint(v)


def nearest_unitary(la, a):
    u, _, vh = la.svd(a)
    return u @ vh


AT_MULTIPLE_VALUES = {
    "power": (lambda la, a: la.hermitian_power(hermitian(a), -0.5), [2, 2, 2, 3], True),
    "power of close values": (
        lambda la, a: la.hermitian_power(hermitian(a), 0.5),
        [2, 2 + 1e-9, 2.00001, 2.0005],
        True,
    ),
    "integer power": (lambda la, a: la.hermitian_power(hermitian(a), 3), [-1, -1, 0, 0], True),
    "floor": (lambda la, a: la.hermitian_log(hermitian(a), floor=0.5), [0, 0, 1, 1], True),
    "exp": (lambda la, a: la.hermitian_exp(hermitian(a)), [0, 0, 0, 0], True),
    "log": (lambda la, a: la.hermitian_log(hermitian(a)), [1, 1, 1, 1], True),
    "expm": (lambda la, a: la.expm(a), [1, 1, 1, 1], True),
    "polar": (lambda la, a: la.polar(a), [1, 1, 1, 1], True),
    "det of rank 3": (lambda la, a: la.det(a), [0, 1, 1, 2], True),
    "det of rank 2": (lambda la, a: la.det(a), [0, 0, 1, 2], True),
    "projector": (projector, [1, 1, 3, 3], False),
    "u vh": (nearest_unitary, [2, 2, 2, 2], False),
}


@pytest.mark.parametrize("name", AT_MULTIPLE_VALUES)
@pytest.mark.parametrize("exactly", [False, True], ids=["rotated", "diagonal"])
def test_at_multiple_values(differentiable, name, exactly):
    call, values, second = AT_MULTIPLE_VALUES[name]
    a = np.diag(values).astype(float) if exactly else rotated(values)
    assert_derivatives_are_right(differentiable, loss_of(call), [a], second=second)


def test_known_gradients_at_multiple_values(differentiable):
    rank_3 = rotated([1.0, 2, 3] + [0] * 12, "float64")
    for loss, a, wanted in [
        (lambda la, a: la.eigvalsh(a).sum(), np.eye(3), np.eye(3)),
        (lambda la, a: la.eigh(a)[0].sum(), np.eye(3), np.eye(3)),
        (lambda la, a: la.eigvals(a).sum().real, np.eye(3), np.eye(3)),
        (lambda la, a: la.hermitian_exp(a).diagonal().sum(), np.eye(3), np.e * np.eye(3)),
        (lambda la, a: (la.svd(a)[1] ** 2).sum(), rank_3, 2 * rank_3),
        (lambda la, a: la.matrix_norm(a) + la.det(a), np.zeros((3, 3)), np.zeros((3, 3))),
    ]:
        (gradient,), *_ = Derivatives(differentiable, loss)([a], [a])
        np.testing.assert_allclose(gradient, wanted, atol=1e-13, equal_nan=False)


@pytest.mark.parametrize("name", ["schur", "ldl_factor"])
def test_what_has_no_derivative_says_so(differentiable, name):
    with pytest.raises(NotImplementedError, match=f"no derivative of {name}"):
        Derivatives(differentiable, lambda la, a: getattr(la, name)(a)[0].sum())([np.eye(2)], [np.eye(2)])
