"""Rules for eigenproblems, the SVD and polar. The loss must not depend on a vector's phase."""

from .. import _routines as routines
from .._libraries import Array, Library
from .._routines import Routine
from .factors import leading_columns
from .step import Algebra, Gradients, Step, rule, total


def differences(x: Array, y: Array) -> Array:
    """y[j] - x[i]"""
    return y[..., None, :] - x[..., :, None]


def _of_hermitian(s: Step, all_values: Array, all_vectors: Array) -> Array:
    """The gradient for some eigenpairs, which are the outputs, given all of them."""
    (w, v), (gw, gv) = s.outputs, s.gradients
    left = None if gw is None else v * gw[..., None, :]
    if gv is None:
        return s.outer(left, v)
    turns = s.inner(all_vectors, gv) * s.over_gaps(differences(all_values, w), s.noise(all_values))
    return s.hermitian_part(s.outer(total(left, s.product(all_vectors, turns)), v))


@rule(routines.EIGH)
def _eigh(s: Step, upper: bool) -> Gradients:
    return [_of_hermitian(s, *s.outputs)]


@rule(routines.EIGH_SUBSET)
def _eigh_subset(s: Step, upper: bool, first: int, count: int) -> Gradients:
    if s.gradients[1] is None:
        return _eigh(s, upper)
    # The outputs replace their second computation, whose values may differ in the last digits.
    whole = s.library.run(routines.EIGH, *s.inputs, options=(upper,))
    pairs = zip(whole, s.outputs, strict=True)
    return [
        _of_hermitian(
            s, *(s.xp.concatenate([x[..., :first], own, x[..., first + count :]], -1) for x, own in pairs)
        )
    ]


@rule(routines.EIGH_TRIDIAGONAL)
def _eigh_tridiagonal(s: Step) -> Gradients:
    ga = _of_hermitian(s, *s.outputs)
    return s.diagonal(ga), 2 * s.diagonal(ga, 1)


@rule(routines.EIGH_GENERALIZED)
def _eigh_generalized(s: Step, upper: bool) -> Gradients:
    """b also changes the vectors' lengths, and the angles between those of one eigenvalue."""
    (w, v), (gw, gv) = s.outputs, s.gradients
    of_a, lengths = None if gw is None else s.identity(v) * gw[..., None, :], None
    if gv is not None:
        k, over_gaps = s.inner(v, gv), s.over_gaps(differences(w, w), s.noise(w))
        of_a, lengths = total(of_a, k * over_gaps), s.xp.where(over_gaps == 0, k * 0.5, 0)
    terms = of_a, -total(of_a * w[..., None, :], lengths)
    return [
        s.hermitian_part(s.from_basis(v, x)) if need else None for x, need in zip(terms, s.needs, strict=True)
    ]


@rule(routines.EIG)
def _eig(s: Step) -> Gradients:
    (w, v), (gw, gv) = s.outputs, s.gradients
    vh = s.adjoint(v)
    right = None if gw is None else gw[..., None] * vh
    if gv is not None:
        across = gv - v * (s.conj(v) * gv).sum(-2).real[..., None, :]  # the vectors keep their length
        over_gaps = s.over_gaps(differences(w, w), s.noise(w))
        right = total(right, s.product(s.product(vh, across) * s.conj(over_gaps), vh))
    return [s.run(routines.SOLVE, vh, right)]


@rule(routines.SVD)
def _svd(s: Step, full: bool) -> Gradients:
    (values, u, vh), (of_values, gu, gvh) = s.outputs, s.gradients
    k = values.shape[-1]
    u, gu = leading_columns(s, u, gu, k)
    v, gv = leading_columns(s, s.adjoint(vh), None if gvh is None else s.adjoint(gvh), k)
    left = None if of_values is None else u * of_values[..., None, :]
    if gu is None and gv is None:
        return [s.outer(left, v)]
    p, q = (None if g is None else s.inner(x, g) for x, g in ((u, gu), (v, gv)))
    noise, row, column = s.noise(values), values[..., None, :], values[..., None]
    over_gaps, over_sums = s.over_gaps(row - column, noise), s.over_gaps(row + column, noise)
    of_u = None if p is None else (p - s.adjoint(p)) * (over_gaps + over_sums)
    of_v = None if q is None else (q - s.adjoint(q)) * (over_gaps - over_sums)
    left = total(left, s.product(u, total(of_u, of_v) * 0.5))
    if gu is not None and u.shape[-2] > k:
        left = left + (gu - s.product(u, p)) * s.over_gaps(row, noise)
    ga = s.outer(left, v)
    if gv is not None and v.shape[-2] > k:
        ga = ga + s.outer(u * s.over_gaps(row, noise), gv - s.product(v, q))
    return [ga]


def _solve_lyapunov(library: Library, p: Array, c: Array) -> list[Array]:
    """The x of p x + x p = c, for a Hermitian p."""
    s = Algebra(library)
    w, v = library.run(routines.EIGH, p, options=(False,))
    return [s.from_basis(v, s.to_basis(v, c) * s.over_gaps(differences(-w, w), s.noise(w)))]


# Its own rule keeps polar's second derivatives right where singular values are equal, as in a material at rest.
_LYAPUNOV = Routine("lyapunov", "p:nn c:nn -> x:nn", formula=_solve_lyapunov)


@rule(_LYAPUNOV)
def _lyapunov(s: Step) -> Gradients:
    y = s.run(_LYAPUNOV, s.inputs[0], *s.gradients)
    return -s.hermitian_part(s.outer(y, *s.outputs) + s.inner(s.outputs[0], y)) if s.needs[0] else None, y


@rule(routines.POLAR)
def _polar(s: Step, rotation: bool) -> Gradients:
    (a,), (u, p), (gu, gp) = s.inputs, s.outputs, s.gradients
    direct = None
    if gp is not None:  # p = u^H a
        gp = s.hermitian_part(gp)
        direct, gu = s.product(u, gp), total(gu, s.product(a, gp))
    k = s.inner(u, gu)
    ga = total(direct, s.product(u, s.run(_LYAPUNOV, p, k - s.adjoint(k))))
    if a.shape[-2] > a.shape[-1]:
        ga = ga + s.product(gu - s.product(u, k), s.run(routines.PINV, p, options=(0.0,)))
    return [ga]
