"""Batches of sparse matrices, with the solvers of scipy.sparse.linalg.

A is a `CSRBatch`, or anything that makes one. There are no gradients.
"""

import operator
import sys
from typing import Any

from numpy.linalg import LinAlgError

from ._call import Call
from ._csr import CSR_OPERANDS, CSRBatch
from ._libraries import Array
from ._routines import Routine, Sizes

__all__ = ["CSRBatch", "bicgstab", "cg", "eigsh", "gmres"]

_MOST_STEPS = 2**30
_PRECONDITIONERS = (None, "jacobi", "ilu", "ic")  # in the order of native/sparse.c
_FAILED_SET_UP = 2  # the library's info


def _order(sizes: Sizes, *options: float) -> Sizes:
    return {"n": sizes["o"] - 1}


def _order_and_count(sizes: Sizes, count: int, *options: float) -> Sizes:
    return {**_order(sizes), "k": count}


_CG, _BICGSTAB, _GMRES = (
    Routine(
        name,
        f"{CSR_OPERANDS} b:n x0:n -> x:n steps::int",
        "float rtol, float atol, int most_steps, int restart, int preconditioner, bool guess",
        "did not converge",
        derive=_order,
    )
    for name in ("cg", "bicgstab", "gmres")
)
_EIGSH, _EIGSH_GENERALIZED = (
    Routine(
        name,
        f"{CSR_OPERANDS} {of_m} v0:ng -> w:k:real v:nk",
        "int count, bool highest, float tol, int most_steps",
        fault,
        derive=_order_and_count,
    )
    for name, of_m, fault in [
        ("eigsh", "", "did not converge"),
        (
            "eigsh_generalized",
            "M:y M_offsets:o:int M_columns:y:int",
            "did not converge, or has an M that is not positive definite",
        ),
    ]
)


def _square_batch(function: str, matrices: Any) -> CSRBatch:
    batch = matrices if isinstance(matrices, CSRBatch) else CSRBatch(matrices)
    if batch.shape[-2] != batch.shape[-1]:
        raise LinAlgError(f"{function}: the items are {batch.shape[-2]} x {batch.shape[-1]}, not square")
    return batch


def _step_limit(function: str, maxiter: int | None, default: int, steps_each: int = 1) -> int:
    if maxiter is not None and operator.index(maxiter) < 1:
        raise ValueError(f"{function}: maxiter is {maxiter}, and must be positive")
    return min((default if maxiter is None else maxiter) * steps_each, _MOST_STEPS)


def _solve(
    routine: Routine,
    matrices: Any,
    b: Array,
    x0: Array,
    tolerances: tuple[float, float],
    maxiter: int | None,
    preconditioner: str | None,
    callback: None,
    restart: int = 1,
) -> tuple[Array, Array]:
    name, a = routine.name, _square_batch(routine.name, matrices)
    if callback is not None:
        raise NotImplementedError(f"{name}: there is no callback, since all steps run in one kernel")
    if not isinstance(preconditioner, str | None) or preconditioner not in _PRECONDITIONERS:
        raise ValueError(f"{name}: M is {preconditioner!r}, not None, 'jacobi', 'ilu' or 'ic'")
    call, n = Call(name, a.data, b, b if x0 is None else x0, return_info=True), a.shape[-1]
    values, *vectors = call.arrays
    vectors = [x[..., 0] if n > 1 and x.shape[-2:] == (n, 1) else x for x in vectors]
    restart = min(restart, max(n, 1))
    options = (
        float(tolerances[0]),
        float(tolerances[1]) or sys.float_info.min,  # two zeros would mean the library's default
        _step_limit(name, maxiter, 10 * n, restart),
        restart,
        _PRECONDITIONERS.index(preconditioner),
        x0 is not None,
    )
    x, steps = call.run(routine, values, *a._pattern, *vectors, options=options)
    where, info = call.library.xp.where, call.info
    counts = steps if restart == 1 else (steps + (restart - 1)) // restart
    info = where(info == 1, counts.clip(1), where(info == _FAILED_SET_UP, -1, info))
    return x, call.library.present(call.library.convert(info, "i"))


def cg(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: str | None = None,
    callback: None = None,
) -> tuple[Array, Array]:
    """(x, info) of A x = b by conjugate gradients, for Hermitian positive definite items. b is a stack of
    vectors.

    Each item stops once |b - A x| <= max(rtol |b|, atol), and then has the info 0. Otherwise its info is the
    number of its iterations, `NOT_FINITE`, or -1 if its preconditioner has a bad pivot. `maxiter` defaults to
    10 n. M is "jacobi", or where the items share a pattern "ilu" or "ic". Nothing is raised for an item.
    """
    return _solve(_CG, A, b, x0, (rtol, atol), maxiter, M, callback)


def bicgstab(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    maxiter: int | None = None,
    M: str | None = None,
    callback: None = None,
) -> tuple[Array, Array]:
    """The same as `cg` by BiCGSTAB, for any square items."""
    return _solve(_BICGSTAB, A, b, x0, (rtol, atol), maxiter, M, callback)


def gmres(
    A: Any,
    b: Array,
    x0: Array = None,
    *,
    rtol: float = 1e-5,
    atol: float = 0.0,
    restart: int | None = None,
    maxiter: int | None = None,
    M: str | None = None,
    callback: None = None,
    callback_type: None = None,
) -> tuple[Array, Array]:
    """The same as `cg` by GMRES, for any square items. `maxiter` and info count cycles of `restart` steps, or
    20."""
    if restart is not None and operator.index(restart) < 1:
        raise ValueError(f"gmres: restart is {restart}, and must be positive")
    return _solve(_GMRES, A, b, x0, (rtol, atol), maxiter, M, callback, restart or 20)


def _largest_in_magnitude(call: Call, k: int, w: Array, v: Array, lowest: int) -> tuple[Array, Array]:
    """Of ascending pairs, whose first `lowest` come from a run of their own. A value near 0 is taken from the
    other run, since two runs' vectors of one eigenvalue need not be orthogonal."""
    xp, places = call.library.xp, call.library.arange(k, w)
    margin = 100 * call.epsilon * xp.amax(abs(w), -1)[..., None]
    low_count = (-w[..., :lowest] - margin > w[..., -k:][..., :lowest]).sum(-1)[..., None]
    chosen = xp.where(places < low_count, places, places + lowest)
    take = getattr(xp, "take_along_dim", None) or xp.take_along_axis
    return take(w, chosen, -1), take(v, chosen[..., None, :], -1)


def eigsh(
    A: Any,
    k: int = 6,
    M: Any = None,
    sigma: None = None,
    which: str = "LM",
    v0: Array = None,
    ncv: int | None = None,
    maxiter: int | None = None,
    tol: float = 0,
    return_eigenvectors: bool = True,
    *,
    return_info: bool = False,
) -> Any:
    """(w, v): k eigenpairs of Hermitian items, in ascending order. With a sparse M they are those of A v = w M
    v.

    `which` is "SA" for the lowest, "LA" for the highest, "LM" for the largest in magnitude, or "BE" for half
    from each end. The last two take two runs. `tol` bounds the residuals relative to |A|, and 0 means 1e-5 in
    single precision and 1e-10 in double. `maxiter` counts products with A. v0 is a vector or a stack of n x g
    guesses. `ncv` changes nothing. Items fail as in the dense functions.
    """
    if which not in ("SA", "LA", "LM", "BE") or sigma is not None:
        error = NotImplementedError if which == "SM" or sigma is not None else ValueError
        raise error(
            "eigsh: which must be 'SA', 'LA', 'LM' or 'BE', with no sigma: there is no shift and invert"
        )
    batches = [_square_batch("eigsh", x) for x in (A, M) if x is not None]
    n, k = batches[0].shape[-1], operator.index(k)
    if not 0 < k <= n:
        raise ValueError(f"eigsh: k is {k}, not from 1 to {n}")
    call = Call("eigsh", *(x.data for x in batches), *(() if v0 is None else (v0,)), return_info=return_info)
    operands = [
        x for batch, values in zip(batches, call.arrays, strict=False) for x in (values, *batch._pattern)
    ]
    guess = call.library.zeros((n, 0), operands[0]) if v0 is None else call.arrays[-1]
    operands.append(guess[:, None] if guess.ndim == 1 else guess)
    routine, limits = (
        _EIGSH if M is None else _EIGSH_GENERALIZED,
        (float(tol), _step_limit("eigsh", maxiter, 0)),
    )
    low, high = {"SA": (k, 0), "LA": (0, k), "BE": (k // 2, k - k // 2), "LM": (k, k)}[which]
    # Ends that meet come from one run of the whole spectrum, in which the vectors are orthogonal.
    runs = [(n, False)] if low and high and 4 * k >= n else [(low, False), (high, True)]
    ends = [call.run(routine, *operands, options=(*run, *limits)) for run in runs if run[0]]
    w, v = (
        call.library.xp.concatenate([first[..., :low], last[..., last.shape[-1] - high :]], -1)
        for first, last in zip(ends[0], ends[-1], strict=True)
    )
    if which == "LM":
        w, v = _largest_in_magnitude(call, k, w, v, low)
    return call.result((w, v) if return_eigenvectors else w)
