"""Rules for the exponential and the functions of Hermitian matrices, through their Frechet derivatives.

The derivative of f at a = V diag(w) V^H multiplies each entry of V^H e V by a divided difference of f at w
(Daleckii and Krein). Those have limits at multiple eigenvalues, where the eigenvectors' own derivatives have
none.
"""

import math
from collections.abc import Sequence
from functools import partial

from .. import _routines as routines
from .._libraries import Array, Library
from .._routines import Routine
from .spectra import differences
from .step import Algebra, Gradients, Step, rule


def _block_triangle(s: Algebra, diagonal: Array, corner: Array) -> Array:
    zeros = s.library.zeros(s.xp.broadcast_shapes(diagonal.shape, corner.shape), corner)
    rows = [diagonal + zeros, corner + zeros], [zeros, diagonal + zeros]
    return s.xp.concatenate([s.xp.concatenate(row, -1) for row in rows], -2)


def _derivative_of_expm(library: Library, a: Array, e: Array) -> list[Array]:
    """The corner of exp([a e; 0 a]). e is scaled down, so that it adds no squarings."""
    s, n = Algebra(library), a.shape[-1]
    size = n * s.xp.amax(abs(e), (-2, -1))[..., None, None]
    block = _block_triangle(s, a, e / s.xp.where(size == 0, 1, size))
    return [s.run(routines.EXPM, block)[..., :n, n:] * size]


_EXPM_DERIVATIVE = Routine("expm_derivative", "a:nn e:nn -> x:nn", formula=_derivative_of_expm)


@rule(routines.EXPM)
def _expm(s: Step) -> Gradients:
    return [s.run(_EXPM_DERIVATIVE, s.adjoint(*s.inputs), *s.gradients)]


@rule(_EXPM_DERIVATIVE)
def _expm_derivative(s: Step) -> Gradients:
    (a, e), (g,), n = s.inputs, s.gradients, s.inputs[0].shape[-1]
    ga = None
    if s.needs[0]:
        corner = _block_triangle(s, s.library.zeros((n, n), g), g)
        whole = s.run(_EXPM_DERIVATIVE, s.adjoint(_block_triangle(s, a, e)), corner)
        ga = whole[..., :n, :n] + whole[..., n:, n:]
    return ga, s.run(_EXPM_DERIVATIVE, s.adjoint(a), g) if s.needs[1] else None


class _Function(Algebra):
    """The scalar function of a Hermitian routine, with its options after `upper`."""

    def __init__(self, library: Library, routine: Routine, floor: float, exponent: float = 0.0) -> None:
        super().__init__(library)
        self.routine, self.floor, self.exponent = routine, floor, exponent

    def derivative(self, x: Array, order: int) -> Array:
        """Without the floor."""
        if self.routine is routines.HERMITIAN_EXP:
            return self.xp.exp(x)
        if self.routine is routines.HERMITIAN_LOG:
            return (-1) ** (order - 1) / x**order if order else self.xp.log(x)
        factor = math.prod(self.exponent - k for k in range(order))
        power = x ** (self.exponent - order if factor else 0)
        return power if factor == 1 else factor * power

    def is_small(self, gap: Array, middle: Array, w: Array, root: int) -> Array:
        """Whether the gap between two of the eigenvalues w is within that root of the machine epsilon, on the
        scale on which the function changes. That shrinks towards 0, unless the function is smooth there."""
        tolerance = self.library.epsilon(w) ** (1 / root)
        if self.routine is routines.HERMITIAN_EXP:
            return abs(gap) <= tolerance
        if self.routine is routines.HERMITIAN_POWER and self.exponent >= 0 and self.exponent % 1 == 0:
            scale = self.xp.amax(abs(w), -1)[(..., *[None] * (gap.ndim - w.ndim + 1))]
        else:
            scale = abs(middle) + self.floor if self.floor > 0 else abs(middle)
        return abs(gap) <= scale * (tolerance / (1 + abs(self.exponent)))

    def first_differences(self, w: Array) -> Array:
        """Between close values the quotient would cancel, so Simpson's rule averages the derivative."""
        raised = self.xp.where(w < self.floor, self.floor, w) if self.floor > 0 else w
        slopes, values = self.derivative(raised, 1), self.derivative(raised, 0)
        x, y = raised[..., :, None], raised[..., None, :]
        width, middle = y - x, (x + y) / 2
        close = self.is_small(width, middle, w, 5)
        mean = (slopes[..., :, None] + 4 * self.derivative(middle, 1) + slopes[..., None, :]) / 6
        quotients = self.xp.where(close, mean, differences(values, values) / self.xp.where(close, 1, width))
        if self.floor <= 0:
            return quotients
        gaps, above = differences(w, w), (w >= self.floor)[..., None]
        return quotients * self.xp.where(gaps == 0, above, width / self.xp.where(gaps == 0, 1, gaps))

    def second_differences(self, w: Array) -> Array:
        """f[w_i, w_j, w_k] along the last three axes. It is symmetric, so any pair that is apart gives it."""
        where, first = self.xp.where, self.first_differences(w)
        i, j, k = w[..., :, None, None], w[..., None, :, None], w[..., None, None, :]
        ij, ik, jk = first[..., :, :, None], first[..., :, None, :], first[..., None, :, :]
        middle = (i + j + k) / 3
        floored = middle < (self.floor if self.floor > 0 else -math.inf)
        result = where(floored, 0, self.derivative(where(floored, 1, middle), 2) / 2)
        for x, y, rise in ((i, k, ij - jk), (i, j, ik - jk)):
            gap = x - y
            close = self.is_small(gap, (x + y) / 2, w, 3)
            result = where(close, result, rise / where(close, 1, gap))
        return result


def _derivative_of_function(
    routine: Routine, library: Library, a: Array, e: Array, upper: bool, *numbers: float
) -> list[Array]:
    f = _Function(library, routine, *numbers)
    w, v = library.run(routines.EIGH, a, options=(upper,))
    return [f.from_basis(v, f.to_basis(v, f.hermitian_part(e)) * f.first_differences(w))]


def _second_derivative(s: Step, routine: Routine, upper: bool, numbers: Sequence[float]) -> Array:
    w, v = s.library.run(routines.EIGH, s.inputs[0], options=(upper,))
    e, g = (s.to_basis(v, s.hermitian_part(x)) for x in (s.inputs[1], *s.gradients))
    weights = _Function(s.library, routine, *numbers).second_differences(w)
    half = (weights * e[..., :, :, None] * g[..., None, :, :]).sum(-2)
    return s.from_basis(v, half + s.adjoint(half))


def _add_rules(routine: Routine) -> None:
    formula = partial(_derivative_of_function, routine)
    derivative = Routine(f"{routine.name}_derivative", "a:nn e:nn -> x:nn", formula=formula)

    @rule(routine)
    def _function(s: Step, *options: float) -> Gradients:
        return [s.run(derivative, *s.inputs, *s.gradients, options=options)]

    @rule(derivative)
    def _derivative(s: Step, upper: bool, *numbers: float) -> Gradients:
        ga = _second_derivative(s, routine, upper, numbers) if s.needs[0] else None
        return ga, s.run(derivative, s.inputs[0], *s.gradients, options=(upper, *numbers)) if s.needs[
            1
        ] else None


_add_rules(routines.HERMITIAN_POWER)
_add_rules(routines.HERMITIAN_EXP)
_add_rules(routines.HERMITIAN_LOG)
