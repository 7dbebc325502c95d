"""QR, the SVD and the polar decomposition. Matrices are the last two axes of an array."""

from typing import Any, Literal, NamedTuple, overload

from . import _routines as routines
from ._call import Call
from ._entry import entry_point
from ._libraries import Array


class QRResult(NamedTuple):
    Q: Array
    R: Array


class SVDResult(NamedTuple):
    U: Array
    S: Array
    Vh: Array


@overload
def svd(
    a: Array,
    full_matrices: bool = ...,
    compute_uv: Literal[True] = ...,
    hermitian: bool = ...,
    *,
    return_info: Literal[False] = ...,
) -> SVDResult: ...
@overload
def svd(
    a: Array,
    full_matrices: bool = ...,
    compute_uv: bool = ...,
    hermitian: bool = ...,
    *,
    return_info: bool = ...,
) -> Any: ...
@entry_point
def svd(
    a: Array,
    full_matrices: bool = True,
    compute_uv: bool = True,
    hermitian: bool = False,
    *,
    return_info: bool = False,
) -> Any:
    """a = U diag(S) Vh, with S descending. `hermitian` changes nothing: both triangles are read."""
    call = Call("svd", a, return_info=return_info)
    call.item_shape(square=hermitian)
    if not compute_uv:
        return call.result(*call.run(routines.SVDVALS, *call.arrays, options=(False,)))
    s, u, vh = call.run(routines.SVD, *call.arrays, options=(bool(full_matrices),))
    return call.result(SVDResult(u, s, vh))


@entry_point
def svdvals(x: Array, /, *, return_info: bool = False) -> Array:
    """The singular values of `svd` alone."""
    call = Call("svdvals", x, return_info=return_info)
    return call.result(*call.run(routines.SVDVALS, *call.arrays, options=(False,)))


@overload
def qr(
    a: Array, mode: Literal["reduced", "complete"] = ..., *, return_info: Literal[False] = ...
) -> QRResult: ...
@overload
def qr(a: Array, mode: str = ..., *, return_info: bool = ...) -> Any: ...
@entry_point
def qr(a: Array, mode: str = "reduced", *, return_info: bool = False) -> Any:
    """a = Q R. The mode is "reduced", "complete", "r" for R alone, or "raw" for LAPACK's h^T and tau."""
    if mode not in ("reduced", "complete", "r", "raw"):
        raise ValueError(f"qr: mode is {mode!r}, not 'reduced', 'complete', 'r' or 'raw'")
    call = Call("qr", a, return_info=return_info)
    if mode == "raw":
        h, tau = call.run(routines.QR_RAW, *call.arrays)
        return call.result((h.swapaxes(-1, -2), tau))
    if mode == "r":
        return call.result(*call.run(routines.QR_R, *call.arrays, options=(False,)))
    r, q = call.run(routines.QR, *call.arrays, options=(mode == "complete",))
    return call.result(QRResult(q, r))


@entry_point
def polar(a: Array, side: str = "right", *, rotation: bool = False, return_info: bool = False) -> Any:
    """(u, p) of a = u p, or on the "left" side of a = p u, where p is Hermitian and positive semi-definite.

    u is the nearest matrix to a with orthonormal columns or rows. With `rotation`, for real square items, it is
    the nearest with det u = 1, and p has a negative eigenvalue where det a < 0.
    """
    if side not in ("right", "left"):
        raise ValueError(f"polar: side is {side!r}, not 'right' or 'left'")
    call = Call("polar", a, return_info=return_info)
    (a,), (m, n), adjoint = call.arrays, call.item_shape(square=rotation), call.library.adjoint
    # The routine takes tall items, and gives the p on their right.
    flipped = m < n or (m == n and side == "left")
    u, p = call.run(routines.POLAR, adjoint(a) if flipped else a, options=(bool(rotation),))
    if flipped != (side == "left"):
        (p,) = call.run(routines.MATMUL, *call.run(routines.MATMUL, u, p), adjoint(u))
        p = (p + adjoint(p)) / 2
    return call.result((adjoint(u) if flipped else u, p))
