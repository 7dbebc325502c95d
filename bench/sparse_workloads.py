"""batchlas.sparse beside CuPy and JAX, on the Laplacians of n x 16 grids with random diagonals.

CuPy takes the batch as one block-diagonal matrix, or for eigenpairs loops over the items. JAX maps its solvers
over the items, with a product that gathers each row's five entries.
"""

import importlib
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse

from batchlas import sparse

NAMES = ["product", "cg", "bicgstab", "gmres", "eigsh"]
RELATIVE_TOLERANCE = 1e-5


def _cupy_call(name: str, pattern: Any, values: Any, b: Any) -> Callable[[], Any] | None:
    cupy, module = importlib.import_module("cupy"), importlib.import_module("cupyx.scipy.sparse")
    solvers, (batch, rows) = importlib.import_module("cupyx.scipy.sparse.linalg"), b.shape
    whole = scipy.sparse.kron(scipy.sparse.identity(batch), pattern, "csr")
    whole.data = values.ravel()
    a, rhs = module.csr_matrix(whole), cupy.asarray(b.ravel())
    if name == "eigsh":
        items = [module.csr_matrix(whole[k : k + rows, k : k + rows]) for k in range(0, batch * rows, rows)]
        return lambda: cupy.stack([solvers.eigsh(x, 4, which="SA", tol=RELATIVE_TOLERANCE)[0] for x in items])
    if name == "product":
        return lambda: a @ rhs
    return partial(getattr(solvers, name), a, rhs, rtol=RELATIVE_TOLERANCE) if hasattr(solvers, name) else None


def _jax_call(name: str, pattern: Any, values: Any, b: Any) -> Callable[[], Any] | None:
    jax, solvers = importlib.import_module("jax"), importlib.import_module("jax.scipy.sparse.linalg")
    slots = pattern.indptr[:-1] + np.arange(5)[:, None]
    stored = slots < pattern.indptr[1:]
    slots, columns = slots * stored, pattern.indices[slots * stored]

    def on_item(entries: Any, rhs: Any) -> Any:
        def product(x: Any) -> Any:
            return (entries * x[columns]).sum(0)

        return (
            product(rhs)
            if name == "product"
            else getattr(solvers, name)(product, rhs, tol=RELATIVE_TOLERANCE)[0]
        )

    operands = jax.device_put((values[:, slots] * stored, b))
    return None if name == "eigsh" else partial(jax.jit(jax.vmap(on_item)), *operands)


def sparse_calls(
    name: str, n: int, batch: int, dtype: str, put: Callable[[Any], Any], peers: list[str]
) -> dict[str, Any]:
    """Ours on the arrays that `put` makes, and the peers' that exist."""
    rng = np.random.default_rng(0)
    lines = (scipy.sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(k, k)) for k in (n, 16))
    pattern = scipy.sparse.kronsum(*lines, format="csr")
    pattern.eliminate_zeros()
    values = (pattern.data + (pattern.data > 0) * rng.uniform(size=(batch, pattern.nnz))).astype(dtype)
    b = rng.normal(size=(batch, 16 * n)).astype(dtype)
    a, rhs = sparse.CSRBatch(pattern, put(values)), put(b)
    calls: dict[str, Any] = {
        "batchlas": partial(a.__matmul__, rhs[..., None])
        if name == "product"
        else partial(sparse.eigsh, a, 4, which="SA", tol=RELATIVE_TOLERANCE)
        if name == "eigsh"
        else partial(getattr(sparse, name), a, rhs, rtol=RELATIVE_TOLERANCE)
    }
    calls |= {
        peer: make(name, pattern, values, b)
        for peer, make in (("cupy", _cupy_call), ("jax", _jax_call))
        if peer in peers
    }
    return {who: call for who, call in calls.items() if call}
