"""JAX's arrays. One primitive runs every routine, through XLA's foreign function interface."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend.core import Primitive
from jax.interpreters import ad, batching, mlir

from ._gradients import pull_back
from ._libraries import Array, Library, Options
from ._loading import native
from ._plans import Layout, make_plan, packed_strides
from ._routines import MATMUL, MATRIX_POWER, Routine

_TARGET = "batchlas"
for _platform, _handler in native.xla_handlers().items():
    jax.ffi.register_ffi_target(_TARGET, _handler, platform=_platform)

_OWN_PRODUCTS_TO = {"f": 140, "d": 48, "F": 72, "D": 48}  # as in the library's tuning table
_FEW_ENTRIES = 2**18

_primitive = Primitive("batchlas")
_primitive.multiple_results = True


def _varying_like(arrays: Sequence[Array], others: Sequence[Array]) -> list[Array]:
    """Under shard_map, a type says along which devices an array varies. Adding zeros passes that on, and the
    compiler removes them."""
    if not jax.sharding.get_abstract_mesh().manual_axes:
        return list(arrays)
    return [x + sum(jnp.zeros_like(other, x.dtype, ()) for other in others) for x in arrays]


class _Jax(Library):
    name = "JAX"

    def adopt(self, x: Array) -> Array:
        return jnp.asarray(x)

    def scalar_type(self, x: Array) -> str:
        return str(jnp.result_type(float).char) if self.is_integer(x) else self.floating_types.get(x.dtype, "?")

    def can_read(self, x: Array) -> bool:
        return not isinstance(x, jax.core.Tracer)

    def apply(  # type: ignore[override]
        self, routine: Routine, operands: Sequence[Array], options: Options, function: str | None
    ) -> Sequence[Array]:
        if routine is MATRIX_POWER:
            return [_power(*operands, *options)]
        operands = _varying_like(operands, operands)
        outputs: list[Array] = _primitive.bind(*operands, routine=routine, options=options)
        if function is None or routine.fault is None:
            return outputs
        if self.can_read(outputs[-1]):
            self.raise_if_failed(function, routine, outputs[-1])
        return outputs[:-1]


JAX = _Jax(jnp)


@partial(jax.jit, static_argnums=1)
def _power(a: Array, exponent: int) -> Array:
    """By single products, since JAX then keeps the lower powers for the derivative."""
    power = a
    for bit in f"{exponent:b}"[1:]:
        (power,) = JAX.run(MATMUL, power, power)
        if bit == "1":
            (power,) = JAX.run(MATMUL, power, a)
    return power


def _suits_xla(factor: Array) -> bool:
    """XLA's own product absorbs the transposes and sums around it. It gets what our kernels cannot speed up:
    items that are large or fill cuBLAS's tiles, and stacks so small that only the launches count."""
    order = min(factor.shape[-2:])
    return bool(order > _OWN_PRODUCTS_TO[factor.dtype.char] or order % 32 == 0 or factor.size <= _FEW_ENTRIES)


def _compute(*operands: Array, routine: Routine, options: Options) -> list[Array]:
    if routine.formula:
        return routine.formula(JAX, *operands, *options)  # type: ignore[no-any-return]
    layouts = [Layout(x.shape, packed_strides(x.shape), x.dtype.char) for x in operands]
    plan = make_plan(routine, layouts, options, with_info=True, fixed_order=True)
    if routine is MATMUL and all(map(_suits_xla, operands)):
        return [jnp.matmul(*operands, precision="highest")]
    if plan.expanded:
        expanded = (jnp.broadcast_to(x, plan.expanded.get(k, x.shape)) for k, x in enumerate(operands))
        return _compute(*expanded, routine=routine, options=options)
    orders = [[*range(len(x.shape))] for x in plan.outputs]
    call = jax.ffi.ffi_call(
        _TARGET,
        [jax.ShapeDtypeStruct(x.shape, np.dtype(x.scalar_type)) for x in plan.outputs],
        output_layouts=[
            [*order[:-2], order[-1], order[-2]] if x.column_major else order
            for x, order in zip(plan.outputs, orders, strict=True)
        ],
    )
    return _varying_like(call(*operands, request=np.frombuffer(plan.request, np.int64)), operands)


_compiled = jax.jit(_compute, static_argnames=("routine", "options"))


def _abstract(*operands: Any, **parameters: Any) -> Any:
    return jax.make_jaxpr(partial(_compiled, **parameters))(*operands).out_avals


def _batch(operands: Sequence[Array], axes: Sequence[int | None], *, routine: Routine, options: Options) -> Any:
    outputs = _primitive.bind(
        *JAX.with_mapped_axis_first(routine, operands, axes), routine=routine, options=options
    )
    return outputs, [0] * len(outputs)


def _transposed_rule(
    routine: Routine,
    options: Options,
    inputs: Sequence[Any],
    outputs: Sequence[Any],
    cotangents: Sequence[Array],
    needs: list[bool],
) -> list[Array]:
    """JAX's cotangents are the conjugates of the rules' gradients."""
    gradients = [None if x is None else JAX.conj(x) for x in cotangents[: len(routine.outputs)]]
    found = pull_back(JAX, routine, options, inputs, outputs[: len(gradients)], gradients, needs)
    return [None if x is None else JAX.conj(x) for x in found]


def _zero_tangent(x: Array) -> Any:
    return ad.Zero(jax.typeof(x).to_tangent_aval())


def _jvp(inputs: Sequence[Array], tangents: Sequence[Array], *, routine: Routine, options: Options) -> Any:
    chosen = routine.with_vectors or routine
    outputs = _primitive.bind(*inputs, routine=chosen, options=options)
    needs = [type(x) is not ad.Zero for x in tangents]
    varying = [k for k in range(len(routine.outputs)) if not JAX.is_integer(outputs[k])]

    def transposed(*given: Array) -> list[Array]:
        cotangents = [*map(dict(zip(varying, given, strict=True)).get, range(len(outputs)))]
        return [
            x for x in _transposed_rule(chosen, options, inputs, outputs, cotangents, needs) if x is not None
        ]

    push_forward = jax.linear_transpose(transposed, *(outputs[k] for k in varying))
    found = dict(zip(varying, push_forward([x for x in tangents if type(x) is not ad.Zero]), strict=True))
    outputs = [*outputs[: len(routine.outputs)], *outputs[len(chosen.outputs) :]]
    return outputs, [found[k] if k in found else _zero_tangent(x) for k, x in enumerate(outputs)]


def _transpose(cotangents: Sequence[Array], *operands: Any, routine: Routine, options: Options) -> list[Array]:
    """For a routine that a rule has applied to a tangent, in which it is linear."""
    needs = [ad.is_undefined_primal(x) for x in operands]
    inputs = [x.aval if need else x for x, need in zip(operands, needs, strict=True)]
    return _transposed_rule(
        routine, options, inputs, (), [None if type(x) is ad.Zero else x for x in cotangents], needs
    )


_primitive.def_impl(_compiled)
_primitive.def_abstract_eval(_abstract)
mlir.register_lowering(_primitive, mlir.lower_fun(_compute))
batching.primitive_batchers[_primitive] = _batch
ad.primitive_jvps[_primitive] = _jvp
ad.primitive_transposes[_primitive] = _transpose
