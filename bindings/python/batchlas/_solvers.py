"""Products, linear systems and determinants. Matrices are the last two axes of an array."""

from typing import Any, Literal, NamedTuple, TypeAlias, overload

import numpy as np

from . import _native
from ._call import Call
from ._libraries import Array

_SINGULAR = "is singular"

# The cutoffs of batchlas_gelss_options that have a meaning of their own.
_DEFAULT_CUTOFF, _ZEROS_ALONE = 0.0, -1.0

_Solution: TypeAlias = tuple[Array, Array, Array, Array]


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


def _second_as_column(call: Call) -> bool:
    """Makes a matrix of a second input that is a vector, and returns whether it was one."""
    is_vector = bool(call.inputs[1].ndim == 1)
    if is_vector:
        call.inputs[1] = call.inputs[1][:, None]
    return is_vector


def matmul(x1: Array, x2: Array, /) -> Array:
    """The product of two stacks. A vector is a row on the left and a column on the right. It does not wait."""
    call = Call("matmul", x1, x2)
    is_row, is_column = call.inputs[0].ndim == 1, _second_as_column(call)
    if is_row:
        call.inputs[0] = call.inputs[0][None]
    m, _ = call.stack()
    (c,) = call.run(_native.matmul, [call.row_major(m, call.inputs[1].shape[2])], None)
    return call.library.present(c[..., 0 if is_row else slice(None), 0 if is_column else slice(None)])


def solve(a: Array, b: Array, *, return_info: bool = False) -> Array:
    """The x of a x = b. b is a stack of matrices, or one vector."""
    call = Call("solve", a, b, return_info=return_info)
    is_vector = _second_as_column(call)
    n, _ = call.stack(square=True)
    (x,) = call.run(_native.solve, [call.column_major(n, call.inputs[1].shape[2])], _SINGULAR)
    return call.result(x[..., 0] if is_vector else x)


def inv(a: Array, *, return_info: bool = False) -> Array:
    """The inverse."""
    call = Call("inv", a, return_info=return_info)
    n, _ = call.stack(square=True)
    return call.result(*call.run(_native.inverse, [call.like_input(n, n)], _SINGULAR))


def det(a: Array, *, return_info: bool = False) -> Array:
    """The determinant. A singular item gets 0, and has not failed."""
    call = Call("det", a, return_info=return_info)
    call.stack(square=True)
    return call.result(*call.run(_native.det, [call.vectors(scalar_type=call.type)], "failed"))


@overload
def slogdet(a: Array, *, return_info: Literal[False] = ...) -> SlogdetResult: ...
@overload
def slogdet(a: Array, *, return_info: Literal[True]) -> tuple[SlogdetResult, Array]: ...
def slogdet(a: Array, *, return_info: bool = False) -> Any:
    """The determinant, as sign * exp(logabsdet). A singular item gets 0 and -inf, and has not failed."""
    call = Call("slogdet", a, return_info=return_info)
    call.stack(square=True)
    outputs = [call.vectors(scalar_type=call.real_type), call.vectors(scalar_type=call.type)]
    logabsdet, sign = call.run(_native.logdet, outputs, "failed")
    return call.result(SlogdetResult(sign, logabsdet))


def _cutoff(call: Call, tolerance: float | None) -> float:
    if tolerance is None:
        return _DEFAULT_CUTOFF
    if np.ndim(tolerance):
        raise NotImplementedError(f"{call.function}: the tolerance must be one number for the whole stack")
    return float(tolerance) or _ZEROS_ALONE


@overload
def lstsq(a: Array, b: Array, rcond: float | None = ..., *, return_info: Literal[False] = ...) -> _Solution: ...
@overload
def lstsq(
    a: Array, b: Array, rcond: float | None = ..., *, return_info: Literal[True]
) -> tuple[_Solution, Array]: ...
def lstsq(a: Array, b: Array, rcond: float | None = None, *, return_info: bool = False) -> Any:
    """The shortest x that minimises |a x - b|, its squared residuals, a's rank, and a's singular values.

    Singular values up to `rcond` times the largest count as 0. None means max(m, n) times the machine epsilon,
    and a negative number half the epsilon, as in LAPACK. The residuals are empty unless m > n, and for a single
    matrix whose rank is below n. With `return_info` the rank is not read, so m > n is enough.
    """
    call = Call("lstsq", a, b, return_info=return_info)
    cutoff = _cutoff(call, rcond)
    if rcond is not None and rcond < 0:
        cutoff = float(np.finfo(call.real_type).eps) / 2
    is_vector = _second_as_column(call)
    m, n = call.stack()
    sides = call.inputs[1].shape[2]
    outputs = [
        call.column_major(n, sides),
        call.vectors(sides, scalar_type=call.real_type) if m > n else None,
        call.vectors(scalar_type="i"),
        call.vectors(min(m, n), scalar_type=call.real_type),
    ]
    x, *sums, rank, s = call.run(_native.lstsq, outputs, "did not converge", cutoff=cutoff)
    has_sums = sums and (call.leading or return_info or int(rank) == n)
    return call.result((x[..., 0] if is_vector else x, sums[0] if has_sums else s[..., :0], rank, s))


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
    m, n = call.stack(square=hermitian)
    return call.result(*call.run(_native.pinv, [call.like_input(n, m)], "did not converge", cutoff=cutoff))
