"""The exception for failed items."""

import numpy as np
from numpy.typing import NDArray

from ._loading import native

NOT_FINITE = native.NOT_FINITE


class ItemError(np.linalg.LinAlgError):
    """Items of a stack have failed.

    `index` is the first of them, and `info` has every item's code: 0 for success, `NOT_FINITE`, or LAPACK's.
    """

    __module__ = "batchlas"

    def __init__(self, function: str, fault: str, info: NDArray[np.int32]) -> None:
        super().__init__(function, fault, info)
        self.info = info
        self.index = tuple(int(i) for i in np.argwhere(info)[0])

    def __str__(self) -> str:
        function, fault, _ = self.args
        item = f"item {list(self.index)}" if self.index else "the matrix"
        if self.info[self.index] == NOT_FINITE:
            fault = "is not finite, or its result overflows"
        elif self.info[self.index] < 0:
            fault = "has pivots that no factorisation could have chosen"
        count = np.count_nonzero(self.info)
        return f"{function}: {item} {fault}" + (f" ({count} items failed)" if count > 1 else "")
