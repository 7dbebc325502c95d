"""Linear systems and least squares. Matrices are the last two axes of an array.

The right-hand side b is a stack of matrices, or one vector. SciPy's `overwrite_` and `check_finite` arguments
change nothing: inputs are never overwritten, and always checked.
"""

import operator
from typing import Any, Literal, TypeAlias, overload

import numpy as np

from . import _routines as routines
from ._call import Call, transposition
from ._entry import entry_point
from ._libraries import Array

# The cutoffs of batchlas_gelss_options that have a meaning of their own.
_DEFAULT_CUTOFF, _ZEROS_ALONE = 0.0, -1.0

_Solution: TypeAlias = tuple[Array, Array, Array, Array]


@entry_point
def solve(a: Array, b: Array, *, return_info: bool = False) -> Array:
    """The x of a x = b."""
    call = Call("solve", a, b, return_info=return_info)
    return call.result(*call.solve(routines.SOLVE, *call.arrays))


@entry_point
def inv(a: Array, *, return_info: bool = False) -> Array:
    """The inverse."""
    call = Call("inv", a, return_info=return_info)
    return call.result(*call.run(routines.INV, *call.arrays))


@entry_point
def solve_triangular(
    a: Array,
    b: Array,
    trans: int | str = 0,
    lower: bool = False,
    unit_diagonal: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Array:
    """The x of a x = b, from one triangle of a. `trans` is 1 or "T" for a^T x = b, and 2 or "C" for a^H x =
    b."""
    call = Call("solve_triangular", a, b, return_info=return_info)
    (a, b), trans = call.arrays, transposition(call.function, trans)
    if trans != "N":
        call.item_shape()
        a = call.library.adjoint(a) if trans == "C" else a.swapaxes(-1, -2)
    options = (bool(lower) != (trans == "N"), bool(unit_diagonal))
    return call.result(*call.solve(routines.SOLVE_TRIANGULAR, a, b, options=options))


@entry_point
def solve_banded(
    l_and_u: tuple[int, int],
    ab: Array,
    b: Array,
    overwrite_ab: bool = False,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Array:
    """The x of a x = b, for l diagonals below the main one and u above. ab[u + i - j, j] is a[i, j]."""
    call = Call("solve_banded", ab, b, return_info=return_info)
    (ab, b), (below, above) = call.arrays, map(operator.index, l_and_u)
    if below < 0 or above < 0:
        raise ValueError(f"solve_banded: l and u are {below} and {above}, and must not be negative")
    if below == above == 1 and call.item_shape()[0] == 3:
        diagonals = ab[..., 2, :-1], ab[..., 1, :], ab[..., 0, 1:]
        return call.result(*call.solve(routines.SOLVE_TRIDIAGONAL, *diagonals, b))
    return call.result(*call.solve(routines.SOLVE_BANDED, ab, b, options=(below, above, False)))


@entry_point
def solve_tridiagonal(dl: Array, d: Array, du: Array, b: Array, *, return_info: bool = False) -> Array:
    """The x of a x = b, where a has the n entries d on its diagonal, the n - 1 entries dl below it, and du
    above."""
    call = Call("solve_tridiagonal", dl, d, du, b, return_info=return_info)
    return call.result(*call.solve(routines.SOLVE_TRIDIAGONAL, *call.arrays))


def _cutoff(call: Call, tolerance: float | None) -> float:
    if tolerance is None:
        return _DEFAULT_CUTOFF
    if not isinstance(tolerance, int | float) and np.ndim(tolerance):
        raise NotImplementedError(f"{call.function}: the tolerance must be one number for the whole stack")
    return float(tolerance) or _ZEROS_ALONE


@overload
def lstsq(a: Array, b: Array, rcond: float | None = ..., *, return_info: Literal[False] = ...) -> _Solution: ...
@overload
def lstsq(
    a: Array, b: Array, rcond: float | None = ..., *, return_info: Literal[True]
) -> tuple[_Solution, Array]: ...
@entry_point
def lstsq(a: Array, b: Array, rcond: float | None = None, *, return_info: bool = False) -> Any:
    """The shortest x that minimises |a x - b|, its squared residuals, a's rank, and a's singular values.

    Singular values up to `rcond` times the largest count as 0. None means max(m, n) times the machine epsilon,
    and a negative number half the epsilon, as in LAPACK. The residuals are empty unless m > n, and for a single
    matrix whose rank is below n. With `return_info`, or while traced, the rank is not read, so m > n is enough.
    """
    call = Call("lstsq", a, b, return_info=return_info)
    cutoff = _cutoff(call, rcond)
    if rcond is not None and rcond < 0:
        cutoff = call.epsilon / 2
    x, sums, rank, s = call.solve(routines.LSTSQ, *call.arrays, options=(cutoff,))
    reads_rank = sums.shape[-1] and not rank.ndim and not return_info and call.library.can_read(rank)
    if reads_rank:  # a new view either way, or the call would get a shortcut
        sums = sums[: 0 if int(rank) < call.item_shape()[1] else None]
    return call.result((x, sums, call.library.present(rank), s))


@entry_point
def pinv(
    a: Array,
    rcond: float | None = None,
    hermitian: bool = False,
    *,
    rtol: float | None = None,
    return_info: bool = False,
) -> Array:
    """The pseudo-inverse. `hermitian` changes nothing: both triangles are read.

    Singular values up to `rcond`, or its synonym `rtol`, times the largest count as 0. The default is max(m, n)
    times the machine epsilon.
    """
    if rcond is not None and rtol is not None:
        raise ValueError("pinv: give rcond or rtol, not both")
    call = Call("pinv", a, return_info=return_info)
    cutoff = _cutoff(call, rtol if rcond is None else rcond)
    call.item_shape(square=hermitian)
    return call.result(*call.run(routines.PINV, *call.arrays, options=(cutoff,)))
