"""What differs between NumPy, CuPy and PyTorch. The last two are used only if the caller has imported them."""

import sys
import warnings
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = Any

HOST = -1


def _is_on_a_gpu(x: Array) -> bool:
    is_jax = isinstance(x, getattr(sys.modules.get("jax"), "Array", ()))
    if is_jax:
        return any(device.platform != "cpu" for device in x.devices())
    return hasattr(x, "__cuda_array_interface__")


class NumPy:
    """Arrays on the host. Scalar types go by NumPy's characters: f, d, F and D, and i for int32."""

    xp: Any = np
    device = HOST

    def scope(self) -> AbstractContextManager[object]:
        return nullcontext()

    def stream(self) -> tuple[int, object]:
        """The current stream's handle, and what keeps it alive."""
        return 0, None

    def is_capturing(self) -> bool:
        """Whether the current stream is being captured into a CUDA graph."""
        return False

    def adopt(self, x: Array) -> Array:
        given, x = x, np.asarray(x)
        if x is not given and _is_on_a_gpu(given):
            warnings.warn(
                f"a {type(given).__name__} on the GPU was copied to the host, and is computed there: "
                "pass it through cupy.from_dlpack or torch.from_dlpack to stay on the GPU",
                RuntimeWarning,
                stacklevel=2,
            )
        whole_entries = x.flags.aligned and not (x.itemsize and any(s % x.itemsize for s in x.strides))
        return x if whole_entries else x.copy()

    def scalar_type(self, x: Array) -> str:
        return "d" if x.dtype.kind in "biu" else str(x.dtype.char)

    def convert(self, x: Array, scalar_type: str) -> Array:
        return x.astype(scalar_type, copy=False)

    def empty(self, shape: tuple[int, ...], scalar_type: str) -> Array:
        return self.xp.empty(shape, scalar_type)

    def is_column_major(self, x: Array) -> bool:
        return bool(x.strides[-2] == x.itemsize)

    def export(self, x: Array) -> object:
        return x

    def present(self, x: Array) -> Array:
        return x if x.ndim else x[()]

    def download(self, x: Array) -> NDArray[Any]:
        return np.asarray(x)


class CuPy(NumPy):
    def __init__(self, x: Array) -> None:
        self.xp = sys.modules["cupy"]
        self.device = x.device.id

    def scope(self) -> AbstractContextManager[object]:
        scope: AbstractContextManager[object] = self.xp.cuda.Device(self.device)
        return scope

    def stream(self) -> tuple[int, object]:
        stream = self.xp.cuda.get_current_stream()
        return stream.ptr, stream

    def is_capturing(self) -> bool:
        return bool(self.xp.cuda.get_current_stream().is_capturing())

    def adopt(self, x: Array) -> Array:
        return x

    def export(self, x: Array) -> object:
        return x.__dlpack__(stream=-1)  # the work joins the current stream, so there is nothing to wait for

    def present(self, x: Array) -> Array:
        return x

    def download(self, x: Array) -> NDArray[Any]:
        return np.asarray(x.get())


class Torch(NumPy):
    def __init__(self, x: Array) -> None:
        self.xp = torch = sys.modules["torch"]
        self.place = x.device
        if self.place.type not in ("cpu", "cuda"):
            raise TypeError(f"tensors must be on the CPU or a CUDA device, not on {self.place}")
        self.device = self.place.index if self.place.type == "cuda" else HOST
        self.types = {
            "f": torch.float32,
            "d": torch.float64,
            "F": torch.complex64,
            "D": torch.complex128,
            "i": torch.int32,
        }

    def stream(self) -> tuple[int, object]:
        if self.device == HOST:
            return 0, None
        stream = self.xp.cuda.current_stream(self.device)
        return stream.cuda_stream, stream

    def is_capturing(self) -> bool:
        return self.device != HOST and bool(self.xp.cuda.is_current_stream_capturing())

    def _is_tracing(self) -> bool:
        proxy_mode = getattr(sys.modules.get("torch.fx.experimental.proxy_tensor"), "get_proxy_mode", None)
        return bool(self.xp.jit.is_tracing() or (proxy_mode and proxy_mode()))

    def adopt(self, x: Array) -> Array:
        if x.layout != self.xp.strided:
            raise TypeError(f"tensors must be dense, not {x.layout}")
        if x.requires_grad and self.xp.is_grad_enabled():
            raise TypeError("batchlas computes no gradients: detach the tensor, or use torch.no_grad()")
        if self.xp.autograd.forward_ad.unpack_dual(x).tangent is not None:
            raise TypeError("batchlas computes no forward-mode derivatives: pass the tensor's primal")
        if self._is_tracing():
            raise NotImplementedError("batchlas cannot be traced: the trace would leave out its work")
        # DLPack cannot express PyTorch's lazy conjugation and negation.
        return x.detach().resolve_conj().resolve_neg()

    def scalar_type(self, x: Array) -> str:
        if not (x.dtype.is_floating_point or x.dtype.is_complex):
            return "d"
        return next((char for char, dtype in self.types.items() if dtype == x.dtype), "?")

    def convert(self, x: Array, scalar_type: str) -> Array:
        return x.to(self.types[scalar_type])

    def empty(self, shape: tuple[int, ...], scalar_type: str) -> Array:
        return self.xp.empty(shape, dtype=self.types[scalar_type], device=self.place)

    def is_column_major(self, x: Array) -> bool:
        return bool(x.stride(-2) == 1)

    def export(self, x: Array) -> object:
        return self.xp.to_dlpack(x)  # unlike __dlpack__, it serves any device, and touches no stream

    def present(self, x: Array) -> Array:
        return x

    def download(self, x: Array) -> NDArray[Any]:
        return np.asarray(x.cpu().numpy())


def _library_of(x: Array) -> NumPy:
    if isinstance(x, getattr(sys.modules.get("torch"), "Tensor", ())):
        return Torch(x)
    if isinstance(x, getattr(sys.modules.get("cupy"), "ndarray", ())):
        return CuPy(x)
    return NumPy()


def common_library(arrays: Sequence[Array]) -> NumPy:
    first, *others = map(_library_of, arrays)
    for other in others:
        if type(other) is not type(first):
            raise TypeError(f"cannot mix {type(first).__name__} and {type(other).__name__} arrays")
        if other.device != first.device:
            raise ValueError(f"the arrays are on different devices: {arrays[0].device} and {arrays[-1].device}")
    return first
