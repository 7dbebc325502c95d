"""One call of a public function: its library, its operands in one type, and its failures."""

from collections.abc import Sequence
from typing import Any

from numpy.linalg import LinAlgError

from ._libraries import Array, Options, library_of
from ._routines import Routine, split_shape


class Call:
    """`arrays` has the given arrays in their common type."""

    __slots__ = ("arrays", "function", "info", "library", "return_info")

    def __init__(self, function: str, *arrays: Array, return_info: bool = False) -> None:
        self.function, self.return_info = function, return_info
        self.info: Array = None
        self.library = library = library_of(arrays[0])
        for x in arrays:
            if type(x) is not type(arrays[0]):
                self._check_library(x)
        self.arrays = library.promote(function, [library.adopt(x) for x in arrays])

    def _check_library(self, x: Array) -> None:
        if (other := library_of(x)) is not self.library:
            raise TypeError(f"cannot mix {self.library.name} and {other.name} arrays")

    @property
    def scalar_type(self) -> str:
        return self.library.floating_types[self.arrays[0].dtype]

    @property
    def epsilon(self) -> float:
        return self.library.epsilon(self.arrays[0])

    def item_shape(self, *, square: bool = False) -> tuple[int, int]:
        """Of the first array."""
        _, (rows, cols) = split_shape(self.function, self.arrays[0].shape)
        if square and rows != cols:
            raise LinAlgError(f"{self.function}: the items are {rows} x {cols}, not square")
        return rows, cols

    def pivots(self, x: Array) -> Array:
        self._check_library(x)
        x = self.library.adopt(x)
        if not self.library.is_integer(x):
            raise TypeError(f"{self.function}: the pivots are {x.dtype}, not integers")
        return self.library.convert(x, "i")

    def run(self, routine: Routine, *operands: Array, options: Options = ()) -> Sequence[Array]:
        if not self.return_info or routine.fault is None:
            return self.library.apply(routine, operands, options, self.function)
        *outputs, info = self.library.apply(routine, operands, options, None)
        self.report(routine, info)
        return outputs

    def solve(self, routine: Routine, *operands: Array, options: Options = ()) -> list[Array]:
        """For a routine whose last operand is right-hand sides, and whose first output is their solutions. One
        vector serves as a column."""
        *others, b = operands
        x, *rest = self.run(routine, *others, b[:, None] if b.ndim == 1 else b, options=options)
        return [x[..., 0] if b.ndim == 1 else x, *rest]

    def report(self, routine: Routine, info: Array) -> None:
        """Keeps each item's first failure for `result`, or raises for it."""
        if self.return_info:
            self.info = info if self.info is None else self.library.xp.where(self.info != 0, self.info, info)
        elif self.library.can_read(info):
            self.library.raise_if_failed(self.function, routine, info)

    def result(self, value: Any) -> Any:
        if not self.return_info:
            return value
        library, first = self.library, self.arrays[0]
        info = (
            library.convert(library.zeros(first.shape[:-2], first.real), "i")
            if self.info is None
            else self.info
        )
        return value, library.present(info)


def is_upper(function: str, uplo: str) -> bool:
    if uplo not in ("L", "U", "l", "u"):
        raise ValueError(f"{function}: UPLO is {uplo!r}, not 'L' or 'U'")
    return uplo in "Uu"


def transposition(function: str, trans: int | str) -> str:
    """SciPy's `trans` as N, T or C."""
    if trans not in (0, 1, 2, "N", "T", "C"):
        raise ValueError(f"{function}: trans is {trans!r}, not 0, 1, 2, 'N', 'T' or 'C'")
    return trans if isinstance(trans, str) else "NTC"[trans]
