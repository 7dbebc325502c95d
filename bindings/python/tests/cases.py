"""A call of every dense function, for the tests of gradients and transforms.

A case's results are smooth functions of all its inputs' entries: it makes Hermitian operands itself, and
returns nothing that depends on the choice of vectors.
"""

import numpy as np
from conftest import adjoint


def hermitian(x):
    return (x + adjoint(x)) / 2


def leaves(result):
    return list(result) if isinstance(result, tuple | list) else [result]


class Case:
    """`shapes` are those of the inputs' items. The first input is a stack of 2, and the others broadcast."""

    def __init__(self, name, shapes, call, *, real=False, can_fail=True, differentiable=True):
        self.name, self.shapes, self.call = name, shapes, call
        self.dtypes = ["float64"] if real else ["float64", "complex128"]
        self.can_fail, self.differentiable = can_fail, differentiable

    def __str__(self):
        return self.name

    def __call__(self, functions, *inputs):
        return self.call(functions, *inputs)

    def inputs(self, dtype, seed=0):
        """Matrices have well separated values between 1 and 3."""
        rng, arrays = np.random.default_rng(seed), []
        for k, shape in enumerate(self.shapes):
            whole = (*[(2,), (1,), (2,), ()][k], *shape)
            x = rng.uniform(-0.1, 0.1, whole) + (1j * rng.uniform(-0.1, 0.1, whole) if dtype[0] == "c" else 0)
            ramp = np.linspace(1, 3, shape[-1]) ** (1 if k == 0 else 0.25)
            arrays.append((x + (np.eye(*shape) if len(shape) == 2 else 1) * ramp).astype(dtype))
        return arrays

    def assert_only_item_1_failed(self, got, wanted):
        for x, y in zip(got, wanted, strict=True):
            np.testing.assert_allclose(x[0], y[0], atol=1e-12, equal_nan=False)
            assert x.dtype.kind == "i" or np.isnan(x[1]).any()


def rolled(x):
    """With its last row first, so that LU must pivot."""
    return x.roll(1, -2) if hasattr(x, "roll") else x[..., [-1, *range(x.shape[-2] - 1)], :]


def eigenpairs(pairs):
    w, v = pairs
    return w, v[..., :1, :].conj() * v


def singular_triplets(la, a, full):
    u, s, vh = la.svd(a, full_matrices=full)
    k = s.shape[-1]
    rest = u[..., k:] @ adjoint(u[..., k:]) if a.shape[-2] > k else adjoint(vh[..., k:, :]) @ vh[..., k:, :]
    return s, u[..., :k] * vh[..., None, :k, 0], u[..., :k] @ vh[..., :k, :], *([rest] if full else [])


def complete_qr(la, a):
    q, r = la.qr(a, "complete")
    return q[..., :3], r, q[..., 3:] @ adjoint(q[..., 3:])


def shifted_band(ab, row):
    """With the diagonal's row raised, so that the matrix is far from singular."""
    return ab * 0.2 + 2 * ((ab.real * 0 + 1).cumsum(-2) == row + 1)


N, TALL, WIDE, RHS = (4, 4), (5, 3), (3, 5), (4, 2)

CASES = [
    Case("matmul", [TALL, (3, 2)], lambda la, a, b: la.matmul(a, b), can_fail=False),
    Case("matrix_power", [N], lambda la, a: la.matrix_power(a, -5)),
    Case("solve", [N, RHS], lambda la, a, b: la.solve(rolled(a), b)),
    Case("solve of a shared matrix", [RHS, N], lambda la, b, a: la.solve(a, b)),
    Case("inv", [N], lambda la, a: la.inv(rolled(a))),
    Case("solve_triangular", [N, RHS], lambda la, a, b: la.solve_triangular(a, b)),
    Case("solve_triangular C", [N, RHS], lambda la, a, b: la.solve_triangular(a, b, "C", True, True)),
    Case("solve_banded", [(4, 5), (5, 2)], lambda la, ab, b: la.solve_banded((2, 1), shifted_band(ab, 1), b)),
    Case(
        "solve_tridiagonal",
        [(4,), (3,), (3,), RHS],
        lambda la, d, dl, du, b: la.solve_tridiagonal(dl / 4, d, du / 5, b),
    ),
    Case("pinv tall", [TALL], lambda la, a: la.pinv(a)),
    Case("pinv wide", [WIDE], lambda la, a: la.pinv(a)),
    Case("pinv of rank 2", [(4, 2), (2, 3)], lambda la, a, b: la.pinv(a @ b, 1e-8)),
    Case("lstsq tall", [TALL, (5, 2)], lambda la, a, b: [la.lstsq(a, b)[k] for k in (0, 1, 3)]),
    Case("lstsq wide", [WIDE, (3, 2)], lambda la, a, b: la.lstsq(a, b)[0]),
    Case("det", [N], lambda la, a: la.det(rolled(a))),
    Case("slogdet", [N], lambda la, a: la.slogdet(rolled(a))),
    Case(
        "matrix_norm",
        [TALL],
        lambda la, a: [la.matrix_norm(a + 0.5, ord=p) for p in ("fro", 1, np.inf, -1)],
        can_fail=False,
    ),
    Case("matrix_norm by values", [TALL], lambda la, a: [la.matrix_norm(a, ord=p) for p in ("nuc", 2)]),
    Case("cond", [N], lambda la, a: la.cond(a)),
    Case("cond 1", [N], lambda la, a: la.cond(a + 0.5, 1)),
    Case("matrix_rank", [TALL], lambda la, a: la.matrix_rank(a), differentiable=False),
    Case("cholesky", [N], lambda la, a: la.cholesky(hermitian(a))),
    Case("cho_factor", [N], lambda la, a: la.cho_factor(hermitian(a))[0]),
    Case("cho_solve", [N, RHS], lambda la, c, b: la.cho_solve((c, False), b)),
    Case("cho_solve lower", [N, RHS], lambda la, c, b: la.cho_solve((c, True), b)),
    Case("lu_factor tall", [TALL], lambda la, a: la.lu_factor(rolled(a))[0]),
    Case("lu_factor wide", [WIDE], lambda la, a: la.lu_factor(rolled(a))[0]),
    Case("lu_solve", [N, RHS], lambda la, a, b: [la.lu_solve(la.lu_factor(rolled(a)), b, t) for t in (0, 1)]),
    Case("ldl_solve", [N, RHS], lambda la, a, b: la.ldl_solve(*la.ldl_factor(a), b), differentiable=False),
    Case("qr tall", [TALL], lambda la, a: la.qr(a)),
    Case("qr wide", [WIDE], lambda la, a: la.qr(a)),
    Case("qr r", [TALL], lambda la, a: la.qr(a, "r")),
    Case("qr complete", [TALL], complete_qr),
    Case("qr raw", [TALL], lambda la, a: la.qr(a, "raw"), differentiable=False),
    Case("svd tall", [TALL], lambda la, a: singular_triplets(la, a, False)),
    Case("svd wide and full", [WIDE], lambda la, a: singular_triplets(la, a, True)),
    Case("svdvals", [WIDE], lambda la, a: la.svdvals(a)),
    Case("polar", [TALL], lambda la, a: la.polar(a)),
    Case("polar wide", [WIDE], lambda la, a: la.polar(a)),
    Case("polar rotation", [N], lambda la, a: la.polar(rolled(a), rotation=True), real=True),
    Case("eigh", [N], lambda la, a: eigenpairs(la.eigh(hermitian(a)))),
    Case("eigvalsh", [N], lambda la, a: la.eigvalsh(hermitian(a), "U")),
    Case("eigh subset", [N], lambda la, a: eigenpairs(la.eigh(hermitian(a), subset_by_index=(1, 2)))),
    Case("eigvalsh subset", [N], lambda la, a: la.eigvalsh(hermitian(a), subset_by_index=(1, 2))),
    Case("eigh with b", [N, N], lambda la, a, b: eigenpairs(la.eigh(hermitian(a), b=hermitian(b)))),
    Case("eigvalsh with b", [N, N], lambda la, a, b: la.eigvalsh(hermitian(a), b=hermitian(b))),
    Case("eigh_tridiagonal", [(4,), (3,)], lambda la, d, e: eigenpairs(la.eigh_tridiagonal(d, e)), real=True),
    Case("eigvalsh_tridiagonal", [(4,), (3,)], lambda la, d, e: la.eigh_tridiagonal(d, e, True), real=True),
    Case("eig", [N], lambda la, a: eigenpairs(la.eig(a))),
    Case("eigvals", [N], lambda la, a: (la.eigvals(rolled(a)) ** 5).sum(-1)),
    Case("schur", [N], lambda la, a: la.schur(a), differentiable=False),
    Case("expm", [N], lambda la, a: la.expm(rolled(a))),
    Case("hermitian_power", [N], lambda la, a: la.hermitian_power(hermitian(a), -0.25)),
    Case("hermitian_power floored", [N], lambda la, a: la.hermitian_power(hermitian(a), 0.5, "U", floor=2.0)),
    Case("hermitian_exp", [N], lambda la, a: la.hermitian_exp(hermitian(a))),
    Case("hermitian_log", [N], lambda la, a: la.hermitian_log(hermitian(a))),
]
