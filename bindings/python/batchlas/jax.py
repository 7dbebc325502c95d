"""The functions of batchlas on JAX's arrays, for the GPU and the CPU. They work under jit, vmap, grad and jvp.

It can stand in for jax.numpy.linalg, whose other names it passes on.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

import jax.numpy as jnp

import batchlas

from ._jax_library import JAX
from ._libraries import Array, default_library

_Function = TypeVar("_Function", bound=Callable[..., Any])

__all__ = [name for name in batchlas.__all__ if name.islower()]


def _on_jax(function: _Function) -> _Function:
    @functools.wraps(function, assigned=("__name__", "__qualname__", "__doc__"))
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        token = default_library.set(JAX)
        try:
            return function(*args, **kwargs)
        finally:
            default_library.reset(token)

    return cast(_Function, wrapper)


def _symmetrized(a: Array) -> Array:
    if type(a) is list and a and getattr(a[0], "ndim", 0) > 1:
        return [_symmetrized(item) for item in a]
    a = jnp.asarray(a)
    return a / 2 + JAX.adjoint(a) / 2 if a.ndim > 1 and a.shape[-2] == a.shape[-1] else a


@_on_jax
def cholesky(
    a: Array, *, upper: bool = False, symmetrize_input: bool = True, return_info: bool = False
) -> Array:
    """`batchlas.cholesky`, by default of the Hermitian part of a, as in JAX."""
    return batchlas.cholesky(_symmetrized(a) if symmetrize_input else a, upper=upper, return_info=return_info)


@_on_jax
def eigh(a: Array, UPLO: str | None = None, symmetrize_input: bool = True, **keywords: Any) -> Any:
    """`batchlas.eigh`, by default of the Hermitian part of a, as in JAX."""
    return batchlas.eigh(_symmetrized(a) if symmetrize_input else a, UPLO or "L", **keywords)


@_on_jax
def eigvalsh(a: Array, UPLO: str | None = "L", *, symmetrize_input: bool = True, **keywords: Any) -> Array:
    """`batchlas.eigvalsh`, by default of the Hermitian part of a, as in JAX."""
    return batchlas.eigvalsh(_symmetrized(a) if symmetrize_input else a, UPLO or "L", **keywords)


cho_factor = _on_jax(batchlas.cho_factor)
cho_solve = _on_jax(batchlas.cho_solve)
cond = _on_jax(batchlas.cond)
det = _on_jax(batchlas.det)
eig = _on_jax(batchlas.eig)
eigh_tridiagonal = _on_jax(batchlas.eigh_tridiagonal)
eigvals = _on_jax(batchlas.eigvals)
expm = _on_jax(batchlas.expm)
hermitian_exp = _on_jax(batchlas.hermitian_exp)
hermitian_log = _on_jax(batchlas.hermitian_log)
hermitian_power = _on_jax(batchlas.hermitian_power)
inv = _on_jax(batchlas.inv)
ldl_factor = _on_jax(batchlas.ldl_factor)
ldl_solve = _on_jax(batchlas.ldl_solve)
lstsq = _on_jax(batchlas.lstsq)
lu_factor = _on_jax(batchlas.lu_factor)
lu_solve = _on_jax(batchlas.lu_solve)
matmul = _on_jax(batchlas.matmul)
matrix_norm = _on_jax(batchlas.matrix_norm)
matrix_power = _on_jax(batchlas.matrix_power)
matrix_rank = _on_jax(batchlas.matrix_rank)
pinv = _on_jax(batchlas.pinv)
polar = _on_jax(batchlas.polar)
qr = _on_jax(batchlas.qr)
schur = _on_jax(batchlas.schur)
slogdet = _on_jax(batchlas.slogdet)
solve = _on_jax(batchlas.solve)
solve_banded = _on_jax(batchlas.solve_banded)
solve_triangular = _on_jax(batchlas.solve_triangular)
solve_tridiagonal = _on_jax(batchlas.solve_tridiagonal)
svd = _on_jax(batchlas.svd)
svdvals = _on_jax(batchlas.svdvals)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    return getattr(jnp.linalg, name)
