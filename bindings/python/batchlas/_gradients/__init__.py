"""Derivatives, written once for PyTorch and JAX.

A rule is a routine's vector-Jacobian product in PyTorch's convention: for a real loss L, it takes each output's
g in dL = Re tr(g^H dy), and gives each input's. Rules are made of routines, and so can be differentiated again.
They are linear in g, so their transposes give forward mode.
"""

from collections.abc import Sequence

from .._libraries import Array, Library, Options
from .._routines import Routine
from . import factors, functions, solvers, spectra  # noqa: F401 (they fill RULES)
from .step import RULES, Step


def _fit(library: Library, gradient: Array, operand: Array) -> Array:
    """Sums over the axes along which the operand was broadcast."""
    if gradient.shape != operand.shape:
        extra = gradient.ndim - operand.ndim
        gradient = gradient.sum(tuple(range(extra))) if extra else gradient
        spread = tuple(axis for axis, size in enumerate(operand.shape) if size != gradient.shape[axis])
        gradient = gradient.sum(spread, keepdims=True) if spread else gradient
    return gradient if library.is_complex(operand) else gradient.real


def pull_back(
    library: Library,
    routine: Routine,
    options: Options,
    inputs: Sequence[Array],
    outputs: Sequence[Array],
    gradients: Sequence[Array],
    needs: Sequence[bool],
) -> list[Array]:
    """The gradient of each input that `needs` one. Among the outputs' and the inputs', None stands for 0."""
    if routine not in RULES:
        raise NotImplementedError(f"batchlas has no derivative of {routine.name}")
    if all(g is None for g in gradients):
        return [None] * len(inputs)
    if all(g is None or 0 in g.shape for g in gradients):
        return [library.zeros(x.shape, x) if need else None for x, need in zip(inputs, needs, strict=True)]
    found = RULES[routine](Step(library, inputs, outputs, gradients, needs), *options)
    return [_fit(library, g, x) if need else None for g, x, need in zip(found, inputs, needs, strict=True)]
