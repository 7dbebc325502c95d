"""Registers the operators in torch.ops.batchlas. The first call on a tensor imports this.

Import it yourself only to load an exported program in a process that makes no such call.

A call takes the shortest way that serves it. Plain tensors go straight to the extension. Derivatives and
torch.func's transforms go through an autograd Function, and whatever traces the call sees an operator.
"""

from collections.abc import Sequence
from typing import Any

import torch
from torch.autograd import forward_ad

from ._gradients import pull_back
from ._libraries import Array, Options
from ._plans import info_output, outputs_of
from ._routines import EIGVALS, ROUTINES, Routine
from ._torch_library import Tensors, are_in_memory, is_transformed

__all__: list[str] = []


def _transforms() -> list[str]:
    """Those of torch.func that are in progress."""
    return [x.key().name for x in torch._C._functorch.get_interpreter_stack() or ()]


class _Torch(Tensors):
    def apply(  # type: ignore[override]
        self, routine: Routine, operands: Sequence[Array], options: Options, function: str | None
    ) -> Sequence[Array]:
        if torch.compiler.is_dynamo_compiling():
            from ._torch_compile import apply_in_graph

            return apply_in_graph(routine.name, tuple(operands), options, function)  # type: ignore[no-any-return]
        transformed = torch._C._are_functorch_transforms_active()
        tracked = forward_ad._current_level >= 0
        if torch.is_grad_enabled():
            for x in operands:
                tracked = tracked or x.requires_grad
        if not (tracked or transformed) or torch._C._is_tracing():
            return _compute(routine, operands, options, function)
        chosen = (
            routine.with_vectors if routine.with_vectors and (tracked or "Grad" in _transforms()) else routine
        )
        outputs = (_Transformed if transformed else _Tracked).apply(chosen, options, function, *operands)
        return (*outputs[: len(routine.outputs)], *outputs[len(chosen.outputs) :])


class _Untracked(Tensors):
    """For a backward pass that nothing differentiates or records, and whose tensors lie in memory."""

    def run(self, routine: Routine, *operands: Array, options: Options = ()) -> Sequence[Array]:
        if routine.formula:
            return routine.formula(self, *operands, *options)  # type: ignore[no-any-return]
        return self.execute(routine, _resolved(operands), options, None)[: len(routine.outputs)]


_TORCH, _UNTRACKED = _Torch(), _Untracked()


def _resolved(tensors: Sequence[Array]) -> list[Array]:
    """With their lazy conjugation and negation carried out."""
    return [x.resolve_conj().resolve_neg() if x.is_conj() or x.is_neg() else x for x in tensors]


def _compute(
    routine: Routine, operands: Sequence[Array], options: Options, function: str | None
) -> Sequence[Array]:
    if routine.formula:
        return routine.formula(_TORCH, *operands, *options)  # type: ignore[no-any-return]
    if are_in_memory(operands):
        return _TORCH.execute(routine, _resolved(operands), options, function)
    outputs = getattr(torch.ops.batchlas, routine.name).default(*operands, *options)
    outputs = outputs if isinstance(outputs, tuple) else (outputs,)
    return outputs if function is None else outputs[: len(routine.outputs)]


def _remember(
    ctx: Any, routine: Routine, options: Options, inputs: Sequence[Array], outputs: Sequence[Array]
) -> None:
    ctx.routine, ctx.options = routine, options
    ctx.set_materialize_grads(False)
    ctx.save_for_backward(*inputs, *outputs)
    if is_transformed():
        ctx.save_for_forward(*inputs, *outputs)


def _saved(ctx: Any) -> tuple[Sequence[Array], Sequence[Array]]:
    tensors, count = ctx.saved_tensors, len(ctx.routine.inputs)
    return tensors[:count], tensors[count:]


def _backward(ctx: Any, gradients: Sequence[Array], needs: Sequence[bool]) -> list[Array]:
    routine, (inputs, outputs) = ctx.routine, _saved(ctx)
    gradients = gradients[: len(routine.outputs)]
    # Only an exported program comes here without the vectors. Unsorted values might come back in another order.
    if routine.with_vectors and routine is not EIGVALS:
        routine = routine.with_vectors
        outputs = _TORCH.run(routine, *inputs, options=ctx.options)
        gradients = [*gradients, *[None] * (len(outputs) - len(gradients))]
    watched = torch.is_grad_enabled() or is_transformed()
    untracked = not watched and are_in_memory([*inputs, *(g for g in gradients if g is not None)])
    library = _UNTRACKED if untracked else _TORCH
    return pull_back(library, routine, ctx.options, inputs, outputs[: len(gradients)], gradients, needs)


class _Differentiable(torch.autograd.Function):
    """Its arguments are the routine, the options, the function's name and the operands."""

    @staticmethod
    def backward(ctx: Any, *gradients: Array) -> tuple[Array, ...]:
        return None, None, None, *_backward(ctx, gradients, ctx.needs_input_grad[3:])

    @staticmethod
    def jvp(ctx: Any, *tangents: Array) -> tuple[Array, ...]:
        if _transforms().count("Jvp") > 1:
            raise NotImplementedError(
                "PyTorch would drop a forward derivative of a forward one; use jacfwd(jacrev(f))"
            )
        (inputs, outputs), tangents = _saved(ctx), tangents[3:]
        inputs = [
            forward_ad.unpack_dual(x).primal for x in inputs
        ]  # or the rule's own routines would come here
        needs = [x is not None for x in tangents]
        varying = [k for k, x in enumerate(outputs) if not _TORCH.is_integer(x)]
        own = outputs[: len(ctx.routine.outputs)]

        def transposed(*given: Array) -> list[Array]:
            gradients = [*map(dict(zip(varying, given, strict=True)).get, range(len(own)))]
            found = pull_back(_TORCH, ctx.routine, ctx.options, inputs, own, gradients, needs)
            return [x for x in found if x is not None]

        _, push_forward = torch.func.vjp(transposed, *(torch.zeros_like(outputs[k]) for k in varying))
        found = dict(zip(varying, push_forward([x for x in tangents if x is not None]), strict=True))
        return tuple(map(found.get, range(len(outputs))))


class _Tracked(_Differentiable):
    """PyTorch calls this form several times faster than the next."""

    @staticmethod
    def forward(
        ctx: Any, routine: Routine, options: Options, function: str | None, *operands: Array
    ) -> tuple[Array, ...]:
        outputs = tuple(_compute(routine, operands, options, function))
        _remember(ctx, routine, options, operands, outputs)
        return outputs


class _Transformed(_Differentiable):
    @staticmethod
    def forward(
        routine: Routine, options: Options, function: str | None, *operands: Array
    ) -> tuple[Array, ...]:
        return tuple(_compute(routine, operands, options, function))

    @staticmethod
    def setup_context(ctx: Any, inputs: tuple[Any, ...], output: tuple[Array, ...]) -> None:
        _remember(ctx, inputs[0], inputs[1], inputs[3:], output)

    @staticmethod
    def vmap(
        info: Any,
        axes: tuple[Any, ...],
        routine: Routine,
        options: Options,
        function: str | None,
        *operands: Array,
    ) -> tuple[tuple[Array, ...], int]:
        return tuple(
            _TORCH.apply(routine, _TORCH.with_mapped_axis_first(routine, operands, axes[3:]), options, function)
        ), 0


class _Operator:
    """A routine as an operator. It never waits, and ends its outputs with the info if an item can fail."""

    def __init__(self, routine: Routine) -> None:
        self.routine, self.count = routine, len(routine.inputs)

    def register(self) -> None:
        routine, name = self.routine, f"batchlas::{self.routine.name}"
        arguments = ", ".join([*(f"Tensor {x.name}" for x in routine.inputs), *filter(None, [routine.options])])
        results = ", ".join(["Tensor"] * (len(routine.outputs) + (routine.fault is not None)))
        torch.library.define(name, f"({arguments}) -> ({results})", tags=[torch.Tag.pt2_compliant_tag])
        torch.library.impl(name, ("cpu", "cuda"), self.compute)
        torch.library.register_fake(name, self.allocate)
        torch.library.register_autograd(name, self.backward, setup_context=self.remember)
        torch.library.register_vmap(name, self.vmap)

    @staticmethod
    def packed(outputs: Sequence[Array]) -> Any:
        return tuple(outputs) if len(outputs) > 1 else outputs[0]

    def compute(self, *arguments: Any) -> Any:
        if forward_ad._current_level >= 0:
            raise NotImplementedError("forward mode works on batchlas's functions, but not on a traced program")
        return self.packed(
            _TORCH.execute(self.routine, arguments[: self.count], arguments[self.count :], None, True)
        )

    def allocate(self, *arguments: Any) -> Any:
        first, shapes = arguments[0], [x.shape for x in arguments[: self.count]]
        leading, outputs = outputs_of(self.routine, shapes, _TORCH.scalar_type(first), arguments[self.count :])
        outputs += [info_output(leading)] if self.routine.fault else []
        return self.packed(
            [first.new_empty_strided(x.shape, x.strides, dtype=_TORCH.dtypes[x.scalar_type]) for x in outputs]
        )

    def remember(self, ctx: Any, inputs: tuple[Any, ...], output: Any) -> None:
        outputs = output if isinstance(output, tuple) else (output,)
        _remember(ctx, self.routine, inputs[self.count :], inputs[: self.count], outputs)

    def backward(self, ctx: Any, *gradients: Array) -> tuple[Array, ...]:
        return *_backward(ctx, gradients, ctx.needs_input_grad[: self.count]), *[None] * len(ctx.options)

    def vmap(self, info: Any, axes: tuple[Any, ...], *arguments: Any) -> tuple[Any, int]:
        operands = _TORCH.with_mapped_axis_first(self.routine, arguments[: self.count], axes[: self.count])
        return getattr(torch.ops.batchlas, self.routine.name)(*operands, *arguments[self.count :]), 0


for _routine in ROUTINES.values():
    if not _routine.formula:
        _Operator(_routine).register()
