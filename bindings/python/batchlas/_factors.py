"""Cholesky, LU and LDL factors, and solves with them. The notes of _solvers.py hold here too."""

from typing import Any

from . import _routines as routines
from ._call import Call, transposition
from ._entry import entry_point
from ._libraries import Array


@entry_point
def cholesky(a: Array, /, *, upper: bool = False, return_info: bool = False) -> Array:
    """The factor of a = L L^H, from a's lower triangle; or with `upper` of a = U^H U, from its upper one."""
    call = Call("cholesky", a, return_info=return_info)
    return call.result(*call.run(routines.CHOLESKY, *call.arrays, options=(bool(upper),)))


@entry_point
def cho_factor(
    a: Array,
    lower: bool = False,
    overwrite_a: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """(c, lower) for `cho_solve`, where c is the factor of `cholesky`. The default is the upper triangle."""
    call = Call("cho_factor", a, return_info=return_info)
    return call.result((*call.run(routines.CHOLESKY, *call.arrays, options=(not lower,)), lower))


@entry_point
def cho_solve(
    c_and_lower: tuple[Array, bool],
    b: Array,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Array:
    """The x of a x = b, from the result of `cho_factor`."""
    c, lower = c_and_lower
    call = Call("cho_solve", c, b, return_info=return_info)
    return call.result(*call.solve(routines.CHO_SOLVE, *call.arrays, options=(not lower,)))


@entry_point
def lu_factor(
    a: Array, overwrite_a: bool = False, check_finite: bool = True, *, return_info: bool = False
) -> Any:
    """(lu, piv) of a = P L U. Row i was exchanged with row piv[i], counted from 0.

    A singular item fails, but where that does not raise, it keeps its factors.
    """
    call = Call("lu_factor", a, return_info=return_info)
    return call.result(tuple(call.run(routines.LU_FACTOR, *call.arrays)))


@entry_point
def lu_solve(
    lu_and_piv: tuple[Array, Array],
    b: Array,
    trans: int = 0,
    overwrite_b: bool = False,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Array:
    """The x of a x = b, from the result of `lu_factor`. `trans` is 1 for a^T x = b, and 2 for a^H x = b."""
    lu, piv = lu_and_piv
    call = Call("lu_solve", lu, b, return_info=return_info)
    (lu, b), how, conj = call.arrays, transposition(call.function, trans), call.library.conj
    (x,) = call.solve(
        routines.LU_SOLVE, lu, call.pivots(piv), conj(b) if how == "T" else b, options=(how != "N",)
    )
    return call.result(conj(x) if how == "T" else x)


@entry_point
def ldl_factor(A: Array, *, hermitian: bool = False, return_info: bool = False) -> Any:
    """(LD, pivots) of symmetric or `hermitian` matrices, from their lower triangle, in the form of LAPACK's
    sytrf.

    A singular item fails, but where that does not raise, it keeps its factors.
    """
    call = Call("ldl_factor", A, return_info=return_info)
    return call.result(tuple(call.run(routines.LDL_FACTOR, *call.arrays, options=(bool(hermitian),))))


@entry_point
def ldl_solve(
    LD: Array, pivots: Array, B: Array, *, hermitian: bool = False, return_info: bool = False
) -> Array:
    """The X of A X = B, from the result of `ldl_factor`."""
    call = Call("ldl_solve", LD, B, return_info=return_info)
    ld, b = call.arrays
    return call.result(*call.solve(routines.LDL_SOLVE, ld, call.pivots(pivots), b, options=(bool(hermitian),)))
