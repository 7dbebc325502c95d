"""Products, powers and functions of matrices, which are the last two axes of an array."""

import operator

from numpy.linalg import matrix_power as _exact_power

from . import _routines as routines
from ._call import Call, is_upper
from ._entry import entry_point
from ._libraries import NUMPY, Array
from ._routines import Routine


@entry_point
def matmul(x1: Array, x2: Array, /) -> Array:
    """The product of two stacks. A vector is a row on the left and a column on the right. It does not wait."""
    call = Call("matmul", x1, x2)
    a, b = call.arrays
    if a.ndim != 1 and b.ndim != 1:
        return call.library.apply(routines.MATMUL, call.arrays, (), "matmul")[0]
    (c,) = call.solve(routines.MATMUL, a[None] if a.ndim == 1 else a, b)
    if a.ndim == 1:
        c = c[..., 0] if b.ndim == 1 else c[..., 0, :]
    return call.library.present(c)


def _power(call: Call, a: Array, exponent: int) -> Array:
    """For any positive exponent. The routine takes it as a double."""
    high, low = exponent // 2**53, exponent % 2**53
    if not high:
        return a if low == 1 else call.run(routines.MATRIX_POWER, a, options=(low,))[0]
    (power,) = call.run(routines.MATRIX_POWER, _power(call, a, high), options=(2**53,))
    return call.run(routines.MATMUL, power, _power(call, a, low))[0] if low else power


@entry_point
def matrix_power(a: Array, n: int, *, return_info: bool = False) -> Array:
    """a to an integer power, by repeated squaring. Only a negative power can fail, as `inv` does."""
    call, original = Call("matrix_power", a, return_info=return_info), a
    (a,), library, (order, _) = call.arrays, call.library, call.item_shape(square=True)
    exponent = operator.index(n)
    if exponent >= 0 and library is NUMPY and library.is_integer(given := library.adopt(original)):
        return call.result(_exact_power(given, exponent))
    if exponent == 0:
        return call.result(library.zeros(a.shape, a) + library.eye(order, a))
    (base,) = call.run(routines.INV, a) if exponent < 0 else (a,)
    return call.result(_power(call, base, abs(exponent)))


@entry_point
def expm(A: Array, *, return_info: bool = False) -> Array:
    """The exponential."""
    call = Call("expm", A, return_info=return_info)
    return call.result(*call.run(routines.EXPM, *call.arrays))


def _hermitian_function(routine: Routine, a: Array, uplo: str, return_info: bool, *numbers: float) -> Array:
    call = Call(routine.name, a, return_info=return_info)
    options = (is_upper(routine.name, uplo), *map(float, numbers))
    return call.result(*call.run(routine, *call.arrays, options=options))


@entry_point
def hermitian_power(
    a: Array, exponent: float, UPLO: str = "L", *, floor: float = 0.0, return_info: bool = False
) -> Array:
    """Hermitian matrices to a real power, from the triangle `UPLO`: 0.5 gives the square root.

    Eigenvalues below a positive `floor` are raised to it first. An item with one outside the domain fails.
    """
    return _hermitian_function(routines.HERMITIAN_POWER, a, UPLO, return_info, floor, exponent)


@entry_point
def hermitian_exp(a: Array, UPLO: str = "L", *, return_info: bool = False) -> Array:
    """The exponential of Hermitian matrices, from the triangle `UPLO`."""
    return _hermitian_function(routines.HERMITIAN_EXP, a, UPLO, return_info, 0.0)


@entry_point
def hermitian_log(a: Array, UPLO: str = "L", *, floor: float = 0.0, return_info: bool = False) -> Array:
    """The logarithm of positive definite matrices, with the arguments of `hermitian_power`."""
    return _hermitian_function(routines.HERMITIAN_LOG, a, UPLO, return_info, floor)
