"""Determinants, norms, ranks and condition numbers: one number for each matrix."""

import math
from typing import Any, Literal, NamedTuple, overload

from numpy.linalg import LinAlgError

from . import _routines as routines
from ._call import Call
from ._entry import entry_point
from ._errors import NOT_FINITE
from ._libraries import Array


class SlogdetResult(NamedTuple):
    sign: Array
    logabsdet: Array


@entry_point
def det(a: Array, *, return_info: bool = False) -> Array:
    """The determinant. A singular item gets 0, and has not failed."""
    call = Call("det", a, return_info=return_info)
    return call.result(call.library.present(*call.run(routines.DET, *call.arrays)))


@overload
def slogdet(a: Array, *, return_info: Literal[False] = ...) -> SlogdetResult: ...
@overload
def slogdet(a: Array, *, return_info: Literal[True]) -> tuple[SlogdetResult, Array]: ...
@entry_point
def slogdet(a: Array, *, return_info: bool = False) -> Any:
    """The determinant, as sign * exp(logabsdet). A singular item gets 0 and -inf, and has not failed."""
    call = Call("slogdet", a, return_info=return_info)
    sign, logabsdet = call.run(routines.SLOGDET, *call.arrays)
    return call.result(SlogdetResult(call.library.present(sign), call.library.present(logabsdet)))


def _singular_values(call: Call) -> Array:
    return call.run(routines.SVDVALS, *call.arrays, options=(False,))[0]


def _norm_of_entries(call: Call, a: Array, order: float | str | None) -> Array:
    if order in ("fro", "f", None):
        return call.run(routines.NORM, a, options=(False,))[0]
    if order not in (1, -1, math.inf, -math.inf):
        raise ValueError(
            f"{call.function}: the order is {order!r}, not 'fro', 'nuc', or plus or minus 1, 2 or inf"
        )
    a = a if order in (1, -1) else a.swapaxes(-1, -2)
    if order in (1, math.inf):
        return call.run(routines.NORM, a, options=(True,))[0]
    return call.library.xp.amin(abs(a).sum(-2), -1)


@entry_point
def matrix_norm(
    x: Array, /, *, keepdims: bool = False, ord: float | str = "fro", return_info: bool = False
) -> Array:
    """The norm of the order "fro", "nuc", or plus or minus 1, 2 or inf. Only "nuc" and the 2s wait and can
    fail."""
    call = Call("matrix_norm", x, return_info=return_info)
    call.item_shape()
    if ord in ("nuc", 2, -2):
        s = _singular_values(call)
        norm = (s if ord == "nuc" else s[..., :1] if ord == 2 else s[..., -1:]).sum(-1)
    else:
        norm = _norm_of_entries(call, call.arrays[0], ord)
    return call.result(norm[..., None, None] if keepdims else call.library.present(norm))


@entry_point
def matrix_rank(
    A: Array, tol: Array = None, hermitian: bool = False, *, rtol: Array = None, return_info: bool = False
) -> Array:
    """The number of singular values above `tol`, or else above `rtol` times the largest.

    The default `rtol` is max(m, n) times the machine epsilon. `hermitian` changes nothing.
    """
    if tol is not None and rtol is not None:
        raise ValueError("matrix_rank: give tol or rtol, not both")
    call = Call("matrix_rank", A, return_info=return_info)
    if call.arrays[0].ndim < 2:
        call.arrays = [call.arrays[0].reshape(1, -1)]
    s, default = _singular_values(call), max(call.item_shape()) * call.epsilon
    limit = tol if tol is not None else default if rtol is None else rtol
    if not isinstance(limit, int | float):
        limit = call.library.upload(limit, s)[..., None]
    return call.result((s > (s[..., :1] * limit if tol is None else limit)).sum(-1))


def _quotient(call: Call, dividend: Array, divisor: Array) -> Array:
    """Infinite where the divisor is 0, with no warning."""
    where = call.library.xp.where
    return where(divisor == 0, math.inf, dividend / where(divisor == 0, 1, divisor))


@entry_point
def cond(x: Array, p: float | str | None = None, *, return_info: bool = False) -> Array:
    """The condition number in a norm of `matrix_norm`; None means 2. A singular item gets inf, and has not
    failed."""
    call = Call("cond", x, return_info=return_info)
    (a,), library, xp = call.arrays, call.library, call.library.xp
    if 0 in call.item_shape(square=p not in (None, 2, -2)):
        raise LinAlgError("cond: empty items have no condition number")
    if p in (None, 2, -2, "nuc"):
        s = _singular_values(call)
        if p == "nuc":
            return call.result(_quotient(call, s.sum(-1)[..., None], s).sum(-1))
        largest, least = s[..., 0], s[..., -1]
        return call.result(
            library.present(_quotient(call, *((least, largest) if p == -2 else (largest, least))))
        )
    norm, (inverse, info) = _norm_of_entries(call, a, p), library.apply(routines.INV, (a,), (), None)
    finite = xp.isfinite(norm if p not in (-1, -math.inf) else _norm_of_entries(call, a, 1))
    call.report(routines.INV, library.convert(~finite, "i") * NOT_FINITE)
    return call.result(
        library.present(xp.where(finite & (info != 0), math.inf, norm * _norm_of_entries(call, inverse, p)))
    )
