"""Rules for Cholesky, LU and QR, the solves with their factors, and determinants.

A Hermitian input gets a Hermitian gradient, as in PyTorch and JAX, although only one triangle is read.
"""

from .. import _routines as routines
from .._libraries import Array, Library
from .._routines import Routine
from .step import Algebra, Gradients, Step, rule, total


def _mirror_lower(s: Algebra, x: Array) -> Array:
    """The Hermitian matrix that has x's lower triangle."""
    mirrored = s.xp.tril(x) + s.adjoint(s.xp.tril(x, -1))
    return s.hermitian_part(mirrored) if s.library.is_complex(x) else mirrored


@rule(routines.CHOLESKY)
def _cholesky(s: Step, upper: bool) -> Gradients:
    c, g = map(s.adjoint, (*s.outputs, *s.gradients)) if upper else (*s.outputs, *s.gradients)
    left = s.divide_left(c, _mirror_lower(s, s.inner(c, g)) * 0.5, upper=False)
    return [s.divide_left(c, s.adjoint(left), upper=False)]


@rule(routines.CHO_SOLVE)
def _cho_solve(s: Step, upper: bool) -> Gradients:
    y = s.run(routines.CHO_SOLVE, s.inputs[0], *s.gradients, options=(upper,))
    if not s.needs[0]:
        return None, y
    c, ga = s.triangle(s.inputs[0], upper), s.outer(-y, *s.outputs)
    both = ga + s.adjoint(ga)
    return s.triangle(s.product(c, both) if upper else s.product(both, c), upper), y


def _exchange_rows(s: Algebra, pivots: Array, x: Array, *, undo: bool) -> Array:
    """P^T x, or P x, as a solve whose L and U are the identity."""
    m, k = x.shape[-2], pivots.shape[-1]
    rest = s.library.convert(s.library.arange(m, x)[k:], "i")
    pivots = (
        s.xp.concatenate([pivots, s.xp.broadcast_to(rest, (*pivots.shape[:-1], m - k))], -1)
        if m > k
        else pivots
    )
    return s.run(routines.LU_SOLVE, s.library.eye(m, x), pivots, x, options=(undo,))


def _split_lu(s: Algebra, lu: Array) -> tuple[Array, Array]:
    return s.xp.tril(lu, -1) + s.identity(lu), s.xp.triu(lu)


@rule(routines.LU_FACTOR)
def _lu_factor(s: Step) -> Gradients:
    """The leading k x k block is a square problem, to which the rest of L or of U adds a term."""
    (lu, pivots), g = s.outputs, s.gradients[0]
    (m, n), k = lu.shape[-2:], pivots.shape[-1]
    (lower, upper), square = _split_lu(s, lu[..., :k, :k]), g[..., :k, :k]
    of_lower, of_upper = s.inner(lower, s.xp.tril(square, -1)), s.outer(s.xp.triu(square), upper)
    if n > k:
        of_lower = of_lower - s.outer(g[..., k:], lu[..., k:])
    if m > k:
        of_upper = of_upper - s.inner(lu[..., k:, :], g[..., k:, :])
    x = s.xp.tril(of_lower, -1) + s.xp.triu(of_upper)
    if m > k:
        x = s.xp.concatenate([s.divide_left(lower, x, upper=False, unit=True), g[..., k:, :]], -2)
        return [_exchange_rows(s, pivots, s.divide_right(x, upper, upper=True), undo=True)]
    x = s.divide_right(x, upper, upper=True)
    x = s.xp.concatenate([x, g[..., k:]], -1) if n > k else x
    return [
        s.run(routines.LU_SOLVE, lower, pivots, x, options=(True,))
    ]  # P L^-H x, since this U is the identity


@rule(routines.LU_SOLVE)
def _lu_solve(s: Step, adjoint: bool) -> Gradients:
    lu, pivots, _ = s.inputs
    y = s.run(routines.LU_SOLVE, lu, pivots, *s.gradients, options=(not adjoint,))
    if not s.needs[0]:
        return None, None, y
    left, right = (s.outputs[0], y) if adjoint else (y, s.outputs[0])
    left, (lower, upper) = _exchange_rows(s, pivots, -left, undo=False), _split_lu(s, lu)
    of_lower, of_upper = s.outer(left, s.product(upper, right)), s.outer(s.inner(lower, left), right)
    return s.xp.tril(of_lower, -1) + s.xp.triu(of_upper), None, y


def leading_columns(s: Algebra, q: Array, g: Array, k: int) -> tuple[Array, Array]:
    """The first k columns of a unitary q, and their gradient. The others turn no more than they must to stay
    orthogonal, which is right for any loss that does not depend on their choice."""
    if q.shape[-1] == k:
        return q, g
    first, others = q[..., :k], q[..., k:]
    return first, None if g is None else g[..., :k] - s.product(others, s.inner(g[..., k:], first))


@rule(routines.QR)
def _qr(s: Step, full: bool) -> Gradients:
    """For items whose first k columns are independent."""
    (a,), k = s.inputs, min(s.inputs[0].shape[-2:])
    r, gr = s.outputs[0][..., :k, :], s.xp.triu(s.gradient_or_zeros(0)[..., :k, :])
    q, gq = leading_columns(s, s.outputs[1], s.gradients[1], k)
    is_wide = a.shape[-1] > k
    if is_wide:
        gq = total(gq, s.outer(a[..., k:], gr[..., k:]))
    m = s.outer(r[..., :k], gr[..., :k])
    m = m if gq is None else m - s.inner(gq, q)
    ga = s.divide_right(total(gq, s.product(q, _mirror_lower(s, m))), r[..., :k], upper=True)
    return [s.xp.concatenate([ga, s.product(q, gr[..., k:])], -1) if is_wide else ga]


@rule(routines.SLOGDET)
def _slogdet(s: Step) -> Gradients:
    (a,), of_sign, weight = s.inputs, s.gradients[0], s.gradient_or_zeros(1)
    if of_sign is not None and s.library.is_complex(a):
        weight = weight + 1j * (s.conj(s.outputs[0]) * of_sign).imag
    return [weight[..., None, None] * s.adjoint(s.run(routines.INV, a))]


def _conjugate_cofactors(library: Library, a: Array) -> list[Array]:
    """conj(det a) a^-H, from the LU factors. A pivot of 0 becomes one of the size of rounding errors."""
    s, xp = Algebra(library), library.xp
    lu, pivots = library.run(routines.LU_FACTOR, a)
    epsilon, identity = library.epsilon(a), s.identity(a)
    least = epsilon * xp.amax(abs(lu), (-2, -1))[..., None] + epsilon**4
    lu = lu + identity * ((s.diagonal(lu) == 0) * least)[..., None, :]
    diagonal = s.diagonal(lu)
    det = xp.where(pivots == library.arange(a.shape[-1], a), diagonal, -diagonal).prod(-1)
    return [s.conj(det)[..., None, None] * s.run(routines.LU_SOLVE, lu, pivots, identity, options=(True,))]


_COFACTORS = Routine("cofactors", "a:nn -> c:nn", formula=_conjugate_cofactors)


@rule(routines.DET)
def _det(s: Step) -> Gradients:
    return [s.gradients[0][..., None, None] * s.run(_COFACTORS, *s.inputs)]


@rule(_COFACTORS)
def _cofactors(s: Step) -> Gradients:
    """In the bases of the SVD, the second derivatives are products of all singular values but two."""
    values, u, vh = s.library.run(routines.SVD, *s.inputs, options=(False,))
    same = s.identity(values) != 0
    products = s.xp.where(same[:, None, :] | same, 1, values[..., None, None, :]).prod(-1)
    products = s.xp.where(same, 0, products)
    e = s.product(s.adjoint(u), *s.gradients, s.adjoint(vh))
    m = s.identity(e) * (products * s.diagonal(e)[..., None, :]).sum(-1)[..., None] - products * e.swapaxes(
        -1, -2
    )
    phase = s.run(routines.DET, s.product(u, vh))[..., None, None]
    return [s.product(u, s.conj(phase * m), vh)]
