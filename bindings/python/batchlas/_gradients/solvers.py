"""Rules for products, solves, least squares and norms.

For a x = b, b's gradient is y = a^-H g, and a's is -y x^H.
"""

from .. import _routines as routines
from .._libraries import Array
from .step import Gradients, Step, rule, total


@rule(routines.MATMUL)
def _matmul(s: Step) -> Gradients:
    (a, b), (g,) = s.inputs, s.gradients
    return s.outer(g, b) if s.needs[0] else None, s.inner(a, g) if s.needs[1] else None


@rule(routines.MATRIX_POWER)
def _matrix_power(s: Step, exponent: int) -> Gradients:
    """The derivative of the power of a^H along g, by the product rule at each step."""
    a, g = s.adjoint(*s.inputs), s.gradients[0]
    power, derivative = a, g
    steps = [by_a for bit in f"{exponent:b}"[1:] for by_a in range(1 + int(bit))]
    for k, by_a in enumerate(steps, 1):
        factor, of_factor = (a, g) if by_a else (power, derivative)
        derivative = s.product(derivative, factor) + s.product(power, of_factor)
        power = s.product(power, factor) if k < len(steps) else None
    return [derivative]


@rule(routines.SOLVE)
def _solve(s: Step) -> Gradients:
    y = s.run(routines.SOLVE, s.adjoint(s.inputs[0]), *s.gradients)
    return s.outer(-y, *s.outputs) if s.needs[0] else None, y


@rule(routines.INV)
def _inv(s: Step) -> Gradients:
    x = s.adjoint(*s.outputs)
    return [-s.product(x, *s.gradients, x)]


@rule(routines.SOLVE_TRIANGULAR)
def _solve_triangular(s: Step, upper: bool, unit: bool) -> Gradients:
    y = s.divide_left(s.inputs[0], s.gradients[0], upper=upper, unit=unit)
    return s.triangle(s.outer(-y, *s.outputs), upper, strict=unit) if s.needs[0] else None, y


def _diagonal_of_outer(s: Step, y: Array, x: Array, below: int) -> Array:
    """The entries (j + below, j) of -y x^H."""
    count, first_row, first_col = max(x.shape[-2] - abs(below), 0), max(below, 0), max(-below, 0)
    return -(y[..., first_row : first_row + count, :] * s.conj(x[..., first_col : first_col + count, :])).sum(
        -1
    )


@rule(routines.SOLVE_TRIDIAGONAL)
def _solve_tridiagonal(s: Step) -> Gradients:
    y = s.run(routines.SOLVE_TRIDIAGONAL, *map(s.conj, reversed(s.inputs[:3])), *s.gradients)
    return [*(_diagonal_of_outer(s, y, s.outputs[0], 1 - k) if s.needs[k] else None for k in range(3)), y]


@rule(routines.SOLVE_BANDED)
def _solve_banded(s: Step, below: int, above: int, adjoint: bool) -> Gradients:
    y = s.run(routines.SOLVE_BANDED, s.inputs[0], *s.gradients, options=(below, above, not adjoint))
    if not s.needs[0]:
        return None, y
    left, right = (s.outputs[0], y) if adjoint else (y, s.outputs[0])
    rows = []
    for offset in range(-above, below + 1):
        entries = _diagonal_of_outer(s, left, right, offset)
        corner = s.library.zeros((*entries.shape[:-1], y.shape[-2] - entries.shape[-1]), y)
        rows.append(s.xp.concatenate([corner, entries] if offset < 0 else [entries, corner], -1))
    return s.xp.stack(rows, -2), y


@rule(routines.PINV)
def _pinv(s: Step, cutoff: float) -> Gradients:
    """At a constant rank (Golub and Pereyra)."""
    (a,), (x,), (g,) = s.inputs, s.outputs, s.gradients
    xh, gh = s.adjoint(x), s.adjoint(g)
    if a.shape[-2] < a.shape[-1]:  # so that no product is square in the longer side
        flipped = Step(s.library, [s.adjoint(a)], [xh], [gh], s.needs)
        return [s.adjoint(*_pinv(flipped, cutoff))]
    left, right = s.product(gh, s.product(x, xh)), s.product(xh, s.product(x, gh))
    outside = left - s.product(a, s.product(x, left)) + right - s.product(right, s.product(x, a))
    return [outside - s.product(xh, s.product(g, xh))]


@rule(routines.LSTSQ)
def _lstsq(s: Step, cutoff: float) -> Gradients:
    (a, b), (x, sums, _, _), (gx, of_sums, _, of_values) = s.inputs, s.outputs, s.gradients
    ga = gb = None
    residual = b - s.product(a, x)
    if gx is not None:
        inverse = s.run(routines.PINV, a, options=(cutoff,))
        gb = s.inner(inverse, gx)
        if s.needs[0]:
            in_null_space = gx - s.product(inverse, s.product(a, gx))
            ga = s.outer(residual, s.product(inverse, gb)) + s.outer(s.inner(inverse, x), in_null_space)
    if of_sums is not None and sums.shape[-1]:
        gb = total(gb, 2 * residual * of_sums[..., None, :])
    gb = s.library.zeros(residual.shape, b) if gb is None else gb
    if of_values is not None and s.needs[0]:
        _, u, vh = s.library.run(routines.SVD, a, options=(False,))
        ga = total(ga, s.product(u * of_values[..., None, :], vh))
    return total(ga, s.outer(-gb, x)) if s.needs[0] else None, gb


@rule(routines.NORM)
def _norm(s: Step, column_sums: bool) -> Gradients:
    (a,), (norm,), (g,) = s.inputs, s.outputs, s.gradients
    if not column_sums:
        return [a * (g / (norm + (norm == 0)))[..., None, None]]  # a matrix of zeros is divided by 1
    sums = abs(a).sum(-2)[..., None, :]
    largest = sums == s.xp.amax(sums, -1)[..., None]  # ties share the gradient
    share = g[..., None] / largest.sum(-1)
    return [s.xp.where(largest, a * s.reciprocal(abs(a), a == 0), 0) * share[..., None]]
