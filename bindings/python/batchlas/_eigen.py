"""Eigenproblems. Matrices are the last two axes of an array."""

import operator
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple, overload

from . import _routines as routines
from ._call import Call, is_upper
from ._entry import entry_point
from ._libraries import Array


class EighResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


class EigResult(NamedTuple):
    eigenvalues: Array
    eigenvectors: Array


def _index_range(function: str, ends: Sequence[int], n: int) -> slice:
    low, high = map(operator.index, ends)
    if not 0 <= low <= high < n:
        raise ValueError(f"{function}: the indices {low} to {high} are no range within 0 to {n - 1}")
    return slice(low, high + 1)


def _eigh(call: Call, uplo: str, subset: Sequence[int] | None, *, vectors: bool) -> Sequence[Array]:
    upper = is_upper(call.function, uplo)
    wanted = None if subset is None else _index_range(call.function, subset, call.item_shape(square=True)[0])
    if len(call.arrays) > 1:
        routine = routines.EIGH_GENERALIZED if vectors else routines.EIGVALSH_GENERALIZED
        outputs = call.run(routine, *call.arrays, options=(upper,))
        return outputs if wanted is None else [x[..., wanted] for x in outputs]
    if wanted is None:
        return call.run(routines.EIGH if vectors else routines.EIGVALSH, *call.arrays, options=(upper,))
    routine = routines.EIGH_SUBSET if vectors else routines.EIGVALSH_SUBSET
    return call.run(routine, *call.arrays, options=(upper, wanted.start, wanted.stop - wanted.start))


@overload
def eigh(
    a: Array,
    UPLO: str = ...,
    *,
    b: Array = ...,
    subset_by_index: Sequence[int] | None = ...,
    return_info: Literal[False] = ...,
) -> EighResult: ...
@overload
def eigh(
    a: Array,
    UPLO: str = ...,
    *,
    b: Array = ...,
    subset_by_index: Sequence[int] | None = ...,
    return_info: Literal[True],
) -> tuple[EighResult, Array]: ...
@entry_point
def eigh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    return_info: bool = False,
) -> Any:
    """The ascending eigenvalues and the eigenvectors of Hermitian matrices, from the triangle `UPLO`.

    With a positive definite `b` they are those of a v = w b v, and v^H b v = I. `subset_by_index` has the first
    and the last index that is wanted.
    """
    call = Call("eigh", *((a,) if b is None else (a, b)), return_info=return_info)
    return call.result(EighResult(*_eigh(call, UPLO, subset_by_index, vectors=True)))


@entry_point
def eigvalsh(
    a: Array,
    UPLO: str = "L",
    *,
    b: Array = None,
    subset_by_index: Sequence[int] | None = None,
    return_info: bool = False,
) -> Array:
    """The eigenvalues of `eigh` alone."""
    call = Call("eigvalsh", *((a,) if b is None else (a, b)), return_info=return_info)
    return call.result(*_eigh(call, UPLO, subset_by_index, vectors=False))


@entry_point
def eigh_tridiagonal(
    d: Array,
    e: Array,
    eigvals_only: bool = False,
    select: str = "a",
    select_range: Any = None,
    check_finite: bool = True,
    tol: float = 0.0,
    lapack_driver: str = "auto",
    *,
    return_info: bool = False,
) -> Any:
    """(w, v) of real symmetric tridiagonal matrices, with d on the diagonal and e beside it, or w alone.

    `select` is "a" for all, "i" for the indices in `select_range`, or for one matrix "v" for the values above
    its first end and up to its second. The other arguments are SciPy's, and change nothing.
    """
    if select not in ("a", "i", "v"):
        raise ValueError(f"eigh_tridiagonal: select is {select!r}, not 'a', 'i' or 'v'")
    call = Call("eigh_tridiagonal", d, e, return_info=return_info)
    if call.library.is_complex(call.arrays[0]):
        raise TypeError("eigh_tridiagonal: d and e must be real")
    outputs = call.run(
        routines.EIGVALSH_TRIDIAGONAL if eigvals_only else routines.EIGH_TRIDIAGONAL, *call.arrays
    )
    w = outputs[0]
    if select == "i":
        outputs = [x[..., _index_range(call.function, select_range, w.shape[-1])] for x in outputs]
    elif select == "v":
        if w.ndim > 1:
            raise NotImplementedError(
                "eigh_tridiagonal: select='v' takes one matrix, since items' counts differ"
            )
        low, high = select_range
        outputs = [x[..., (w > low) & (w <= high)] for x in outputs]
    return call.result(outputs[0] if eigvals_only else tuple(outputs))


@overload
def eig(a: Array, *, return_info: Literal[False] = ...) -> EigResult: ...
@overload
def eig(a: Array, *, return_info: Literal[True]) -> tuple[EigResult, Array]: ...
@entry_point
def eig(a: Array, *, return_info: bool = False) -> Any:
    """The eigenvalues, in no particular order, and the right eigenvectors, of length 1. Both are always
    complex."""
    call = Call("eig", a, return_info=return_info)
    return call.result(EigResult(*call.run(routines.EIG, *call.arrays)))


@entry_point
def eigvals(a: Array, *, return_info: bool = False) -> Array:
    """The eigenvalues of `eig` alone."""
    call = Call("eigvals", a, return_info=return_info)
    return call.result(*call.run(routines.EIGVALS, *call.arrays))


_SORTS = {None: 0, "lhp": 1, "rhp": 1, "iuc": 2}


@entry_point
def schur(
    a: Array,
    output: str = "real",
    lwork: int | None = None,
    overwrite_a: bool = False,
    sort: str | None = None,
    check_finite: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """(T, Z) of a = Z T Z^H. For a real item T has 2 x 2 blocks, unless the `output` is "complex".

    `sort` puts first the eigenvalues strictly inside the left half plane ("lhp"), the right one ("rhp") or the
    unit circle ("iuc"), and adds their number to the result. The other arguments are SciPy's, and change
    nothing.
    """
    if output not in ("real", "complex", "r", "c"):
        raise ValueError(f"schur: output is {output!r}, not 'real' or 'complex'")
    if sort not in _SORTS:
        error = NotImplementedError if sort == "ouc" or callable(sort) else ValueError
        raise error(f"schur: sort is {sort!r}, not None, 'lhp', 'rhp' or 'iuc'")
    call = Call("schur", a, return_info=return_info)
    a = call.library.convert(call.arrays[0], call.scalar_type.upper()) if output[0] == "c" else call.arrays[0]
    t, z, count = call.run(routines.SCHUR, -a if sort == "rhp" else a, options=(_SORTS[sort],))
    t = -t if sort == "rhp" else t
    return call.result((t, z) if sort is None else (t, z, call.library.present(count)))
