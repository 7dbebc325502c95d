"""Batched linear algebra with NumPy's and SciPy's interface, on CuPy, PyTorch and NumPy arrays.

GPU arrays are used where they are, on their library's current stream, and results are arrays of the same kind.
A function waits, and raises `ItemError` if an item of the stack has failed. With `return_info=True` it does
neither, and returns `(result, info)`, where info has a code for each item that is 0 for success.

`batchlas.jax` has the same functions for JAX, and `batchlas.sparse` those for sparse matrices.
"""

from numpy.linalg import LinAlgError

from . import sparse as sparse
from ._decompositions import QRResult, SVDResult, polar, qr, svd, svdvals
from ._eigen import EighResult, EigResult, eig, eigh, eigh_tridiagonal, eigvals, eigvalsh, schur
from ._errors import NOT_FINITE, ItemError
from ._factors import cho_factor, cho_solve, cholesky, ldl_factor, ldl_solve, lu_factor, lu_solve
from ._loading import native as _extension
from ._measures import SlogdetResult, cond, det, matrix_norm, matrix_rank, slogdet
from ._products import expm, hermitian_exp, hermitian_log, hermitian_power, matmul, matrix_power
from ._solvers import inv, lstsq, pinv, solve, solve_banded, solve_triangular, solve_tridiagonal

__version__ = _extension.VERSION

__all__ = [
    "NOT_FINITE",
    "EigResult",
    "EighResult",
    "ItemError",
    "LinAlgError",
    "QRResult",
    "SVDResult",
    "SlogdetResult",
    "cho_factor",
    "cho_solve",
    "cholesky",
    "cond",
    "det",
    "eig",
    "eigh",
    "eigh_tridiagonal",
    "eigvals",
    "eigvalsh",
    "expm",
    "hermitian_exp",
    "hermitian_log",
    "hermitian_power",
    "inv",
    "ldl_factor",
    "ldl_solve",
    "lstsq",
    "lu_factor",
    "lu_solve",
    "matmul",
    "matrix_norm",
    "matrix_power",
    "matrix_rank",
    "pinv",
    "polar",
    "qr",
    "schur",
    "slogdet",
    "solve",
    "solve_banded",
    "solve_triangular",
    "solve_tridiagonal",
    "svd",
    "svdvals",
]
