"""What differs between array libraries. NumPy and CuPy are here, and PyTorch and JAX have modules of their own.

None but NumPy is imported unless the caller has imported it.
"""

import sys
import warnings
from collections.abc import Sequence
from contextvars import ContextVar
from functools import cache, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from ._errors import ItemError
from ._loading import native
from ._plans import Layout, Plan, make_plan
from ._routines import Routine, Shape

Array: TypeAlias = Any
Options: TypeAlias = tuple[float, ...]

HOST = -1

# While it is a list, it receives each launch: its plan, its device, its operands and its outputs.
launches: ContextVar[list[tuple[Any, ...]] | None] = ContextVar("launches", default=None)


def _is_on_a_gpu(x: Array) -> bool:
    is_jax = isinstance(x, getattr(sys.modules.get("jax"), "Array", ()))
    if is_jax:
        return any(device.platform != "cpu" for device in x.devices())
    return hasattr(x, "__cuda_array_interface__")


class Library:
    """NumPy, on the host. The others change what differs. `xp` is the library's module."""

    name = "NumPy"
    error = ItemError
    strides_in_bytes = True

    def __init__(self, xp: Any, dtypes: dict[str, Any] | None = None) -> None:
        self.xp = xp
        self.dtypes = dtypes or {char: np.dtype(char) for char in "fdFDi"}
        self.floating_types = {dtype: char for char, dtype in self.dtypes.items() if char != "i"}

    # Taking the caller's arrays.

    def adopt(self, x: Array) -> Array:
        given, x = x, np.asarray(x)
        if x is not given and _is_on_a_gpu(given):
            warnings.warn(
                f"a {type(given).__name__} on the GPU was copied to the host, and is computed there: "
                "use batchlas.jax, cupy.from_dlpack or torch.from_dlpack to stay on the GPU",
                RuntimeWarning,
                stacklevel=2,
            )
        return x if x.flags.aligned else x.copy()

    def is_integer(self, x: Array) -> bool:
        return bool(x.dtype.kind in "biu")

    def scalar_type(self, x: Array) -> str:
        """The type in which x is computed, which may be none of ours."""
        return "d" if self.is_integer(x) else str(x.dtype.char)

    def convert(self, x: Array, scalar_type: str) -> Array:
        return x.astype(scalar_type, copy=False)

    def promote(self, function: str, arrays: Sequence[Array]) -> Sequence[Array]:
        """Converts the arrays to one of the four types."""
        dtype = arrays[0].dtype
        if dtype in self.floating_types and dtype == arrays[-1].dtype and len(arrays) < 3:
            return arrays
        types = [self.scalar_type(x) for x in arrays]
        for x, scalar_type in zip(arrays, types, strict=True):
            if scalar_type not in "fdFD":
                raise TypeError(f"{function}: arrays of {x.dtype} are not supported")
        real = "d" if "d" in types or "D" in types else "f"
        common = real.upper() if "F" in types or "D" in types else real
        return [self.convert(x, common) for x in arrays]

    def stacks_lists(self, x: Array) -> bool:
        """Whether a list of such arrays, of one shape, is one NumPy array."""
        return self is NUMPY

    # Array operations that the libraries spell differently.

    def is_complex(self, x: Array) -> bool:
        return self.floating_types.get(x.dtype, "").isupper()

    def epsilon(self, x: Array) -> float:
        return 2.0**-23 if self.floating_types[x.dtype] in "fF" else 2.0**-52

    def conj(self, x: Array) -> Array:
        return x.conj() if self.is_complex(x) else x

    def adjoint(self, x: Array) -> Array:
        return self.conj(x.swapaxes(-1, -2))

    def move_to_front(self, x: Array, axis: int) -> Array:
        return self.xp.moveaxis(x, axis, 0)

    def zeros(self, shape: Shape, like: Array) -> Array:
        return self.xp.zeros(shape, like.dtype)

    def eye(self, n: int, like: Array) -> Array:
        return self.xp.eye(n, dtype=like.dtype)

    def arange(self, n: int, like: Array) -> Array:
        return self.xp.arange(n)

    def upload(self, x: Array, like: Array) -> Array:
        """A NumPy or CuPy array as one of this library's, beside `like`."""
        return self.xp.asarray(x)

    def can_read(self, x: Array) -> bool:
        """Whether the host may wait for the values, which it cannot while they are traced or captured."""
        return True

    def download(self, x: Array) -> NDArray[Any]:
        return np.asarray(x)

    def present(self, x: Array) -> Array:
        """NumPy gives a scalar for an array of no axes."""
        return x[()] if self is NUMPY and not x.ndim else x

    # Running routines.

    def run(self, routine: Routine, *operands: Array, options: Options = ()) -> Sequence[Array]:
        """The outputs, without waiting. A failed item gets NaN."""
        return self.apply(routine, operands, options, None)[: len(routine.outputs)]

    def execute(
        self,
        routine: Routine,
        operands: Sequence[Array],
        options: Options,
        function: str | None,
        fixed_order: bool = False,
    ) -> Sequence[Array]:
        """With the name of a `function` it waits, and raises for a failed item. Without, the last output is the
        info, if an item can fail."""
        plan, device = _plan(
            self, routine, options, function is None, fixed_order, *map(self.describe, operands)
        )
        if plan.expanded:
            operands = [
                self.packed(x, plan.expanded[k]) if k in plan.expanded else x for k, x in enumerate(operands)
            ]
            return self.execute(routine, operands, options, function, fixed_order)
        outputs, succeeded = self.launch(plan, device, operands)
        if (watcher := launches.get()) is not None:
            watcher.append((plan, device, operands, outputs))
        if not succeeded:
            # Success needs no info array. The inputs are intact, so a failure can afford a second run.
            self.raise_if_failed(str(function), routine, self.execute(routine, operands, options, None)[-1])
        return outputs

    apply = execute  # libraries with derivatives and tracing put those in between

    def with_mapped_axis_first(
        self, routine: Routine, operands: Sequence[Array], axes: Sequence[int | None]
    ) -> list[Array]:
        """For vmap: the mapped axis becomes one more leading axis, before those of all operands."""
        leading = [
            x.ndim - len(of.axes) - (axis is not None)
            for x, of, axis in zip(operands, routine.inputs, axes, strict=True)
        ]
        return [
            x if axis is None else self.move_to_front(x, axis)[(slice(None), *[None] * (max(leading) - own))]
            for x, axis, own in zip(operands, axes, leading, strict=True)
        ]

    def raise_if_failed(self, function: str, routine: Routine, info: Array) -> None:
        codes = self.download(info)
        if codes.any():
            raise self.error(function, str(routine.fault), codes)

    def describe(self, x: Array) -> tuple[Shape, Shape, object, int]:
        """The shape, strides, dtype and device."""
        return x.shape, x.strides, x.dtype, HOST

    def plain_layouts(self, arguments: Sequence[Any]) -> list[object] | None:
        """What decides a call on the arguments, if all are arrays that a routine could take as they are."""
        layouts: list[object] = []
        for x in arguments:
            if type(x) is not np.ndarray or not x.flags.aligned or self is not NUMPY:
                return None
            layouts += x.shape, x.strides, x.dtype
        return layouts

    def packed(self, x: Array, shape: Shape) -> Array:
        return self.xp.broadcast_to(x, shape).copy(order="C")

    def allocate_outputs(self, plan: Plan) -> list[Array]:
        empty = self.xp.empty
        return [
            empty((*shape[:-2], shape[-1], shape[-2]), char).swapaxes(-1, -2)
            if column_major
            else empty(shape, char)
            for shape, _, char, column_major in plan.outputs
        ]

    def launch(self, plan: Plan, device: int, operands: Sequence[Array]) -> tuple[list[Array], bool]:
        """Returns the outputs, and False if it has waited and an item has failed."""
        outputs = self.allocate_outputs(plan)
        return outputs, native.run(plan.request, HOST, 0, None, *operands, *outputs)


@lru_cache(maxsize=1024)
def _plan(
    library: Library,
    routine: Routine,
    options: Options,
    with_info: bool,
    fixed_order: bool,
    *arrays: tuple[Shape, Shape, Any, int],
) -> tuple[Plan, int]:
    """A call on small items takes less time than its plan, so plans are kept."""
    devices = sorted({device for *_, device in arrays})
    if len(devices) > 1:
        names = " and ".join("cpu" if device == HOST else f"cuda:{device}" for device in devices)
        raise ValueError(f"{routine.name}: the arrays are on different devices: {names}")
    types = {dtype: char for char, dtype in library.dtypes.items()}
    layouts, fractional = [], {}
    for k, (shape, strides, dtype, _) in enumerate(arrays):
        unit = dtype.itemsize if library.strides_in_bytes else 1
        layouts.append(Layout(tuple(shape), tuple(stride // unit for stride in strides), types.get(dtype, "?")))
        if any(stride % unit for stride in strides):
            fractional[k] = tuple(shape)
    plan = make_plan(routine, layouts, options, with_info=with_info, fixed_order=fixed_order)
    return plan._replace(expanded=fractional | plan.expanded), devices[0]


class CuPy(Library):
    name = "CuPy"

    def __init__(self, xp: Any) -> None:
        super().__init__(xp)
        # CuPy's pool would hand a graph's scratch to others, and nothing says when the graph is gone.
        self.captured: list[object] = []

    def adopt(self, x: Array) -> Array:
        return x

    def convert(self, x: Array, scalar_type: str) -> Array:
        with x.device:
            return super().convert(x, scalar_type)

    def can_read(self, x: Array) -> bool:
        return not self.xp.cuda.get_current_stream().is_capturing()

    def download(self, x: Array) -> NDArray[Any]:
        with x.device:
            return np.asarray(x.get())

    def describe(self, x: Array) -> tuple[Shape, Shape, object, int]:
        return x.shape, x.strides, x.dtype, x.data.device_id

    def plain_layouts(self, arguments: Sequence[Any]) -> list[object] | None:
        return [*map(self.describe, arguments)] if all(type(x) is self.xp.ndarray for x in arguments) else None

    def packed(self, x: Array, shape: Shape) -> Array:
        with x.device:
            return self.keep_if_captured(super().packed(x, shape))

    def keep_if_captured(self, memory: Any) -> Any:
        if not self.can_read(memory):
            self.captured.append(memory)
        return memory

    def allocate_scratch(self, device: int, size: int) -> tuple[object, int]:
        memory = self.keep_if_captured(self.xp.cuda.alloc(size))
        return memory, memory.ptr

    def launch(self, plan: Plan, device: int, operands: Sequence[Array]) -> tuple[list[Array], bool]:
        with operands[0].device:
            outputs, stream = self.allocate_outputs(plan), self.xp.cuda.get_current_stream().ptr
            addresses = [x.data.ptr for x in (*operands, *outputs)]
            return outputs, native.run(plan.request, device, stream, self.allocate_scratch, *addresses)


NUMPY = Library(np)

# What takes all other arrays. The functions of batchlas.jax change it while they run.
default_library: ContextVar[Library] = ContextVar("default_library", default=NUMPY)


@cache
def _cupy() -> CuPy:
    return CuPy(sys.modules["cupy"])


def library_of(x: Array) -> Library:
    if type(x) is not np.ndarray:
        if isinstance(x, getattr(sys.modules.get("torch"), "Tensor", ())):
            import batchlas.torch  # torch.compile runs an import, so that this works in a first call too

            return batchlas.torch._TORCH
        if isinstance(x, getattr(sys.modules.get("cupy"), "ndarray", ())):
            return _cupy()
    return default_library.get()
