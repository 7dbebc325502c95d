"""The routines under the public functions: their operands, options and shapes. native/ computes them.

Every routine takes stacks, whose leading axes broadcast. PyTorch has an operator of each name, and exported
programs refer to those, so a routine's name, operands and options do not change once it is released.
"""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeAlias

from numpy.linalg import LinAlgError

Shape: TypeAlias = tuple[int, ...]
Sizes: TypeAlias = dict[str, int]


class Operand(NamedTuple):
    """Written as name:axes, with a letter for the size of each of an item's axes, and then any of these words:

    real, complex, int    its type, where that is not the first operand's
    rows, any             an output is row-major, or has the first input's order; others are column-major
    """

    name: str
    axes: str
    words: tuple[str, ...]

    def scalar_type(self, first: str) -> str:
        """Types go by NumPy's characters: f, d, F and D, and i for int32."""
        if "int" in self.words:
            return "i"
        return first.lower() if "real" in self.words else first.upper() if "complex" in self.words else first


def _operands(text: str) -> tuple[Operand, ...]:
    return tuple(
        Operand(name, axes, tuple(words)) for name, axes, *words in (x.split(":") for x in text.split())
    )


class Routine:
    """`fault` says what a positive info means, and is None if no item can fail. `derive` takes the inputs'
    sizes and the options, and gives the sizes that follow from them. `with_vectors` begins with the same
    outputs, and stands in where derivatives are wanted. A routine with a `formula` is computed by that, from
    others."""

    def __init__(
        self,
        name: str,
        signature: str,
        options: str = "",
        fault: str | None = None,
        *,
        derive: Callable[..., Sizes] | None = None,
        with_vectors: "Routine | None" = None,
        formula: Callable[..., Any] | None = None,
    ) -> None:
        self.name, self.options, self.fault = name, options, fault
        self.inputs, self.outputs = map(_operands, signature.split("->"))
        self.derive, self.with_vectors, self.formula = derive, with_vectors, formula
        ROUTINES[name] = self

    def __repr__(self) -> str:
        return self.name

    def shapes(self, inputs: Sequence[Shape], options: Sequence[float]) -> tuple[Shape, list[Shape]]:
        """Checks the inputs' shapes. Returns the leading axes, and the shape of an item of each output."""
        sizes: Sizes = {}
        origins: dict[str, str] = {}
        leading: Shape = ()
        for operand, shape in zip(self.inputs, inputs, strict=True):
            stack, item = split_shape(self.name, shape, len(operand.axes))
            if operand.axes == "nn" and item[0] != item[1]:
                raise LinAlgError(f"{self.name}: the items are {item[0]} x {item[1]}, not square")
            units = ["entries"] if len(item) == 1 else ["rows", "columns"]
            for axis, size, unit in zip(operand.axes, item, units, strict=True):
                origin = origins.setdefault(axis, f"{operand.name} has {{}} {unit}")
                if sizes.setdefault(axis, size) != size:
                    other = origin.format(sizes[axis])
                    raise LinAlgError(
                        f"{self.name}: Incompatible dimensions: {operand.name} has {size} {unit}, but {other}"
                    )
            leading = _broadcast(self.name, leading, stack)
        for axis, size in (self.derive(sizes, *options) if self.derive else {}).items():
            if sizes.setdefault(axis, size) != size:
                raise LinAlgError(f"{self.name}: {origins[axis].format(sizes[axis])}, but needs {size}")
        return leading, [tuple(sizes[axis] for axis in output.axes) for output in self.outputs]


ROUTINES: dict[str, Routine] = {}


def split_shape(function: str, shape: Sequence[int], item_axes: int = 2) -> tuple[Shape, Shape]:
    """The leading axes, and those of an item."""
    count = len(shape) - item_axes
    if count < 0:
        raise LinAlgError(f"{function}: an array has {len(shape)} axes, but needs {item_axes} or more")
    return tuple(shape[:count]), tuple(shape[count:])


def _broadcast(function: str, first: Shape, second: Shape) -> Shape:
    """numpy.broadcast_shapes would fix the sizes that torch.compile keeps symbolic."""
    pairs = list(
        zip((1,) * (len(second) - len(first)) + first, (1,) * (len(first) - len(second)) + second, strict=True)
    )
    if any(x != y and x != 1 and y != 1 for x, y in pairs):
        raise LinAlgError(f"{function}: stacks of the shapes {first} and {second} do not broadcast")
    return tuple(y if x == 1 else x for x, y in pairs)


def _smaller_side(sizes: Sizes, full: bool = False) -> Sizes:
    k = min(sizes["m"], sizes["n"])
    return {"k": k, "p": sizes["m"] if full else k, "q": sizes["n"] if full else k}


def _least_squares(sizes: Sizes, cutoff: float) -> Sizes:
    return {**_smaller_side(sizes), "e": sizes["r"] if sizes["m"] > sizes["n"] else 0}


def _band(sizes: Sizes, below: int, above: int, adjoint: bool) -> Sizes:
    return {"w": below + above + 1}


def _off_diagonal(sizes: Sizes) -> Sizes:
    return {"p": max(sizes["n"] - 1, 0)}


def _from_two(sizes: Sizes, exponent: int) -> Sizes:
    if not 2 <= exponent <= 2**53:
        raise ValueError(f"matrix_power: the exponent's magnitude is {exponent}, not from 2 to 2^53")
    return {}


def _subset(sizes: Sizes, upper: bool, first: int, count: int) -> Sizes:
    return {"k": count}


_SINGULAR, _DIVERGED, _FAILED = "is singular", "did not converge", "failed"

MATMUL = Routine("matmul", "a:mk b:kn -> c:mn:rows")
MATRIX_POWER = Routine("matrix_power", "a:nn -> x:nn:rows", "int exponent", derive=_from_two)
NORM = Routine("norm", "a:mn -> norm::real", "bool column_sums")
DET = Routine("det", "a:nn -> det:", fault=_FAILED)
SLOGDET = Routine("slogdet", "a:nn -> sign: log::real", fault=_FAILED)

SOLVE = Routine("solve", "a:nn b:nr -> x:nr", fault=_SINGULAR)
INV = Routine("inv", "a:nn -> x:nn:any", fault=_SINGULAR)
SOLVE_TRIANGULAR = Routine("solve_triangular", "a:nn b:nr -> x:nr:rows", "bool upper, bool unit", _SINGULAR)
SOLVE_BANDED = Routine(
    "solve_banded", "ab:wn b:nr -> x:nr", "int below, int above, bool adjoint", _SINGULAR, derive=_band
)
SOLVE_TRIDIAGONAL = Routine(
    "solve_tridiagonal", "dl:p d:n du:p b:nr -> x:nr", fault=_SINGULAR, derive=_off_diagonal
)
PINV = Routine("pinv", "a:mn -> x:nm:any", "float cutoff", _DIVERGED)
LSTSQ = Routine(
    "lstsq",
    "a:mn b:mr -> x:nr sums:e:real rank::int s:k:real",
    "float cutoff",
    _DIVERGED,
    derive=_least_squares,
)

CHOLESKY = Routine("cholesky", "a:nn -> c:nn:any", "bool upper", "is not positive definite")
CHO_SOLVE = Routine("cho_solve", "c:nn b:nr -> x:nr", "bool upper", _SINGULAR)
# The pivots of LU count from 0, as in SciPy.
LU_FACTOR = Routine("lu_factor", "a:mn -> lu:mn pivots:k:int", fault=_SINGULAR, derive=_smaller_side)
LU_SOLVE = Routine("lu_solve", "lu:nn pivots:n:int b:nr -> x:nr", "bool adjoint", _SINGULAR)
LDL_FACTOR = Routine("ldl_factor", "a:nn -> ld:nn pivots:n:int", "bool hermitian", _SINGULAR)
LDL_SOLVE = Routine("ldl_solve", "ld:nn pivots:n:int b:nr -> x:nr", "bool hermitian", _SINGULAR)

QR = Routine("qr", "a:mn -> r:pn q:mp", "bool full", _FAILED, derive=_smaller_side)
QR_R = Routine("qr_r", "a:mn -> r:pn", QR.options, _FAILED, derive=_smaller_side, with_vectors=QR)
QR_RAW = Routine("qr_raw", "a:mn -> h:mn tau:k", fault=_FAILED, derive=_smaller_side)
SVD = Routine("svd", "a:mn -> s:k:real u:mp:any vh:qn:any", "bool full", _DIVERGED, derive=_smaller_side)
SVDVALS = Routine("svdvals", "a:mn -> s:k:real", SVD.options, _DIVERGED, derive=_smaller_side, with_vectors=SVD)
POLAR = Routine("polar", "a:mn -> u:mn p:nn", "bool rotation", _DIVERGED)

EIGH = Routine("eigh", "a:nn -> w:n:real v:nn", "bool upper", _DIVERGED)
EIGVALSH = Routine("eigvalsh", "a:nn -> w:n:real", EIGH.options, _DIVERGED, with_vectors=EIGH)
EIGH_SUBSET = Routine(
    "eigh_subset", "a:nn -> w:k:real v:nk", "bool upper, int first, int count", _DIVERGED, derive=_subset
)
EIGVALSH_SUBSET = Routine(
    "eigvalsh_subset",
    "a:nn -> w:k:real",
    EIGH_SUBSET.options,
    _DIVERGED,
    derive=_subset,
    with_vectors=EIGH_SUBSET,
)
_BAD_B = "has a b that is not positive definite, or did not converge"
EIGH_GENERALIZED = Routine("eigh_generalized", "a:nn b:nn -> w:n:real v:nn", EIGH.options, _BAD_B)
EIGVALSH_GENERALIZED = Routine(
    "eigvalsh_generalized", "a:nn b:nn -> w:n:real", EIGH.options, _BAD_B, with_vectors=EIGH_GENERALIZED
)
EIGH_TRIDIAGONAL = Routine("eigh_tridiagonal", "d:n e:p -> w:n v:nn", fault=_DIVERGED, derive=_off_diagonal)
EIGVALSH_TRIDIAGONAL = Routine(
    "eigvalsh_tridiagonal",
    "d:n e:p -> w:n",
    fault=_DIVERGED,
    derive=_off_diagonal,
    with_vectors=EIGH_TRIDIAGONAL,
)
EIG = Routine("eig", "a:nn -> w:n:complex v:nn:complex", fault=_DIVERGED)
EIGVALS = Routine("eigvals", "a:nn -> w:n:complex", fault=_DIVERGED, with_vectors=EIG)
# `sort` is 0 for none, 1 for the left half plane, and 2 for the unit disc.
SCHUR = Routine("schur", "a:nn -> t:nn z:nn count::int", "int sort", "did not converge, or cannot be sorted")

EXPM = Routine("expm", "a:nn -> x:nn:any", fault=_FAILED)
_FUNCTION, _OUTSIDE = "a:nn -> x:nn:any", "has an eigenvalue outside the function's domain, or did not converge"
HERMITIAN_POWER = Routine("hermitian_power", _FUNCTION, "bool upper, float floor, float exponent", _OUTSIDE)
HERMITIAN_EXP = Routine("hermitian_exp", _FUNCTION, "bool upper, float floor", _DIVERGED)
HERMITIAN_LOG = Routine("hermitian_log", _FUNCTION, "bool upper, float floor", _OUTSIDE)
