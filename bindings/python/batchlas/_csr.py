"""The batch of sparse matrices."""

from collections.abc import Sequence
from typing import Any

from numpy.linalg import LinAlgError

from ._call import Call
from ._libraries import Array, library_of
from ._routines import Routine, Sizes, split_shape

CSR_OPERANDS = "values:z offsets:o:int columns:z:int"


def _rows(sizes: Sizes) -> Sizes:
    return {"m": sizes["o"] - 1}


_SPMM = Routine("spmm", f"{CSR_OPERANDS} b:nr -> c:mr", derive=_rows)


def _as_csr(matrix: Any) -> Any:
    if not hasattr(matrix, "tocsr") or len(matrix.shape) != 2:
        raise TypeError(f"CSRBatch takes sparse matrices of SciPy or CuPy, not a {type(matrix).__name__}")
    return matrix.tocsr()


def _stack(matrices: Sequence[Any]) -> tuple[Array, Array, Array]:
    """The values, offsets and columns, padded to the most entries. A common pattern is kept once."""
    if len(shapes := {x.shape for x in matrices}) != 1:
        raise ValueError(f"CSRBatch: the matrices must have one shape, but have {sorted(shapes)}")
    if len({type(x.data) for x in matrices}) > 1:
        raise TypeError("CSRBatch: cannot mix SciPy's and CuPy's matrices")
    xp = library_of(matrices[0].data).xp
    offsets, counts = xp.stack([x.indptr for x in matrices]), [len(x.data) for x in matrices]
    stored = xp.arange(max(counts)) < xp.asarray(counts)[:, None]

    def padded(parts: list[Array]) -> Array:
        entries = xp.concatenate(parts)
        rows = xp.zeros(stored.shape, entries.dtype)
        rows[stored] = entries
        return rows

    values, columns = padded([x.data for x in matrices]), padded([x.indices for x in matrices])
    if (offsets == offsets[0]).all() and (columns == columns[0]).all():
        return values, offsets[0], columns[0]
    return values, offsets, columns


def _check_pattern(offsets: Array, columns: Array, shape: tuple[int, int]) -> None:
    """The kernels trust it."""
    if max(*shape, columns.shape[-1]) >= 2**31 - 1:
        raise ValueError("CSRBatch: an item must have fewer than 2^31 - 1 rows, columns and entries")
    steps = offsets[..., 1:] - offsets[..., :-1]
    ends_fit = offsets.shape[-1] == shape[0] + 1 and (offsets[..., -1] <= columns.shape[-1]).all()
    if not ends_fit or offsets[..., 0].any() or (steps < 0).any():
        raise ValueError("CSRBatch: the row offsets must rise from 0 to the number of entries")
    if ((columns < 0) | (columns >= shape[1])).any():
        raise ValueError(f"CSRBatch: a column index lies outside 0 to {shape[1] - 1}")


class CSRBatch:
    """A stack of sparse matrices of one shape, in compressed sparse row form.

    CSRBatch(matrix)           one sparse matrix of SciPy or CuPy, which broadcasts against any stack
    CSRBatch([matrix, ...])    a list of them, whose patterns may differ
    CSRBatch(pattern, values)  a CSR matrix's pattern, with a stack of arrays like its `data`

    `data` has the values, and may be changed in place. Its library, which may be PyTorch in the last form, is
    that of the batch's operands and results.
    """

    __array_ufunc__ = None  # so that NumPy leaves `x @ batch` alone

    def __init__(self, matrices: Any, values: Array = None) -> None:
        is_list = isinstance(matrices, list | tuple)
        if values is not None and getattr(matrices, "format", None) != "csr":
            raise TypeError("CSRBatch: a pattern must be one CSR matrix, since the values follow its order")
        items = [_as_csr(x) for x in (matrices if is_list else [matrices])]
        own, offsets, columns = _stack(items) if is_list else (items[0].data, items[0].indptr, items[0].indices)
        _check_pattern(offsets, columns, items[0].shape)
        call = Call("CSRBatch", own if values is None else values)
        (self.data,) = call.arrays
        leading, (count,) = split_shape("CSRBatch", self.data.shape, 1)
        if count != columns.shape[-1]:
            raise ValueError(
                f"CSRBatch: the pattern has {columns.shape[-1]} entries, but there are {count} values"
            )
        self.shape: tuple[int, ...] = (*leading, *items[0].shape)
        self._pattern = [call.library.upload(x.astype("i"), self.data) for x in (offsets, columns)]

    @property
    def dtype(self) -> Any:
        return self.data.dtype

    def __repr__(self) -> str:
        return f"<CSRBatch of shape {self.shape} and {self.dtype}, {self.data.shape[-1]} slots each>"

    def __matmul__(self, x: Array) -> Array:
        """The product with a stack of dense matrices, or with one vector."""
        call = Call("CSRBatch @", self.data, x)
        values, x = call.arrays
        rows = x.shape[0] if x.ndim == 1 else split_shape(call.function, x.shape)[1][0]
        if rows != self.shape[-1]:
            raise LinAlgError(f"CSRBatch @: x has {rows} rows, but the items have {self.shape[-1]} columns")
        return call.solve(_SPMM, values, *self._pattern, x)[0]
