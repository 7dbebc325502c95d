"""PyTorch's tensors, as far as they lie in memory. torch.py adds derivatives, transforms and operators."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch.autograd import forward_ad
from torch.compiler import is_dynamo_compiling

from ._errors import ItemError
from ._libraries import HOST, Array, Library
from ._loading import native
from ._plans import Plan
from ._routines import Shape


class TensorItemError(ItemError, torch.linalg.LinAlgError):
    """An ItemError that code written for torch.linalg catches too."""


_PLAIN_TYPES = (torch.Tensor, torch.nn.Parameter)
_state, _PRE_DISPATCH = torch._C, torch._C.DispatchKey.PreDispatch
_guards: Any = torch._C._dynamo.guards


def _is_recording() -> bool:
    """Whether a tracer or a dispatch mode wants to see each operator."""
    if _state._len_torch_dispatch_stack() or _state._is_tracing():
        return True
    return bool(
        _state._is_torch_function_mode_enabled()
        and _state._dispatch_tls_is_dispatch_key_included(_PRE_DISPATCH)
    )


def is_transformed() -> bool:
    """Whether torch.compile, torch.func or forward mode is at work."""
    if is_dynamo_compiling() or _state._are_functorch_transforms_active():
        return True
    return bool(forward_ad._current_level >= 0)


def are_in_memory(tensors: Sequence[Array]) -> bool:
    """Whether the tensors have entries at an address, and nothing is recording what is done with them."""
    for x in tensors:
        if type(x) not in _PLAIN_TYPES or not _state._has_storage(x) or x.is_meta or x._is_zerotensor():
            return False
    return not _is_recording()


def _allocator(device: int) -> Any:
    """A function of the shape, the strides and the dtype. Those that compiled programs use take half the
    time of torch.empty_strided, but serve only the host and the current device."""
    if device == HOST:
        return _guards._empty_strided_cpu
    if device == _state._cuda_getDevice():
        return _guards._empty_strided_cuda
    return lambda shape, strides, dtype: torch.empty_strided(shape, strides, dtype=dtype, device=device)


class Tensors(Library):
    name = "Torch"
    error = TensorItemError
    strides_in_bytes = False

    def __init__(self) -> None:
        types = torch.float32, torch.float64, torch.complex64, torch.complex128, torch.int32
        super().__init__(torch, dict(zip("fdFDi", types, strict=True)))

    def adopt(self, x: Array) -> Array:
        if x.layout is not torch.strided:
            raise TypeError(f"tensors must be dense, not {x.layout}")
        if not (x.is_cuda or x.is_cpu or x.is_meta):
            raise TypeError(f"tensors must be on the CPU or a CUDA device, not on {x.device}")
        return x

    def is_integer(self, x: Array) -> bool:
        return not (x.dtype.is_floating_point or x.dtype.is_complex)

    def scalar_type(self, x: Array) -> str:
        return "d" if self.is_integer(x) else self.floating_types.get(x.dtype, "?")

    def convert(self, x: Array, scalar_type: str) -> Array:
        return x.to(self.dtypes[scalar_type])

    def stacks_lists(self, x: Array) -> bool:
        return bool(x.is_cpu and not x.requires_grad)

    def conj(self, x: Array) -> Array:
        return x.conj().resolve_conj() if x.is_complex() else x

    def adjoint(self, x: Array) -> Array:
        return x.mH.resolve_conj() if x.is_complex() else x.mT

    def move_to_front(self, x: Array, axis: int) -> Array:
        return x.movedim(axis, 0)  # vmap has no rule for its synonym moveaxis

    def zeros(self, shape: Shape, like: Array) -> Array:
        return torch.zeros(shape, dtype=like.dtype, device=like.device)

    def eye(self, n: int, like: Array) -> Array:
        return torch.eye(n, dtype=like.dtype, device=like.device)

    def arange(self, n: int, like: Array) -> Array:
        return torch.arange(n, device=like.device)

    def upload(self, x: Array, like: Array) -> Array:
        return torch.as_tensor(x, device=like.device)

    def can_read(self, x: Array) -> bool:
        if torch.compiler.is_compiling() or not are_in_memory([x]):
            return False
        return not (x.is_cuda and torch.cuda.is_current_stream_capturing())

    def download(self, x: Array) -> NDArray[Any]:
        return np.asarray(x.cpu().numpy())

    def describe(self, x: Array) -> tuple[Shape, Shape, object, int]:
        return x.shape, x.stride(), x.dtype, x.get_device()

    def plain_layouts(self, arguments: Sequence[Any]) -> list[object] | None:
        if is_transformed() or not are_in_memory(arguments):
            return None
        layouts: list[object] = []
        for x in arguments:
            if (x.requires_grad and torch.is_grad_enabled()) or x.is_conj() or x.is_neg():
                return None
            layouts += x.shape, x.stride(), x.dtype, x.get_device(), x.is_cuda
        return layouts

    def packed(self, x: Array, shape: Shape) -> Array:
        return x.expand(shape).contiguous()

    def allocate_scratch(self, device: int, size: int) -> tuple[object, int]:
        block = _allocator(device)((size,), (1,), torch.uint8)
        return block, block.data_ptr()

    def launch(self, plan: Plan, device: int, operands: Sequence[Array]) -> tuple[list[Array], bool]:
        allocate, outputs = _allocator(device), []
        for shape, strides, char, _ in plan.outputs:
            outputs.append(allocate(shape, strides, self.dtypes[char]))
        stream = 0 if device == HOST else _state._cuda_getCurrentRawStream(device)
        addresses = map(torch.Tensor.data_ptr, (*operands, *outputs))
        return outputs, native.run(plan.request, device, stream, self.allocate_scratch, *addresses)
