"""Turns the layouts of a routine's inputs into a request for the extension, and the layouts of its outputs."""

import math
import struct
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from ._routines import Operand, Routine, Shape

# The layout of `request` in native/request.h, and the values of batchlas_type.
_MOST_OPTIONS, _MOST_OPERANDS = 8, 12
_REQUEST = struct.Struct(f"32s 4q {_MOST_OPTIONS}d {6 * _MOST_OPERANDS}q")
_TYPE_CODES = {"f": 101, "d": 102, "F": 103, "D": 104, "i": 105}


class Layout(NamedTuple):
    """Strides count entries."""

    shape: Shape
    strides: Shape
    scalar_type: str


class Output(NamedTuple):
    """It is packed, and row-major but for the last two axes if it is `column_major`."""

    shape: Shape
    strides: Shape
    scalar_type: str
    column_major: bool = False


class Plan(NamedTuple):
    """`expanded` has the full shape of each input whose leading axes have no single stride. Those must be
    copied and planned again. With info, that is the last output."""

    request: bytes
    outputs: list[Output]
    expanded: dict[int, Shape]


def packed_strides(shape: Shape, column_major: bool = False) -> Shape:
    if column_major:
        return (*packed_strides(shape)[:-2], 1, max(shape[-2], 1))
    return tuple(math.prod(max(size, 1) for size in shape[axis + 1 :]) for axis in range(len(shape)))


def outputs_of(
    routine: Routine,
    shapes: Sequence[Shape],
    scalar_type: str,
    options: Sequence[float],
    *,
    by_columns: bool = False,
) -> tuple[Shape, list[Output]]:
    """The leading axes, and the outputs without the info. `by_columns` is the order of the first input."""
    leading, items = routine.shapes(shapes, options)
    outputs = []
    for output, item in zip(routine.outputs, items, strict=True):
        column_major = len(item) == 2 and (by_columns if "any" in output.words else "rows" not in output.words)
        shape = leading + item
        outputs.append(
            Output(shape, packed_strides(shape, column_major), output.scalar_type(scalar_type), column_major)
        )
    return leading, outputs


def info_output(leading: Shape) -> Output:
    return Output(leading, packed_strides(leading), "i")


def _item_stride(layout: Layout | Output, leading: Shape, item_axes: int) -> int | None:
    """From each item of the broadcast stack to the next, or None if that varies."""
    own = len(layout.shape) - item_axes
    strides = [0] * (len(leading) - own) + [layout.strides[k] if layout.shape[k] > 1 else 0 for k in range(own)]
    axes = [(size, stride) for size, stride in zip(leading, strides, strict=True) if size > 1]
    if not axes or 0 in leading or 0 in layout.shape:
        return 0
    nested = all(outer == size * inner for (_, outer), (size, inner) in pairwise(axes))
    return axes[-1][1] if nested else None


def _fields(operand: Operand, layout: Layout | Output, item_stride: int) -> list[int]:
    own, missing = len(layout.shape) - len(operand.axes), [1] * (2 - len(operand.axes))
    code = _TYPE_CODES[layout.scalar_type]
    return [code, *layout.shape[own:], *missing, *layout.strides[own:], *missing, item_stride]


def make_plan(
    routine: Routine, inputs: Sequence[Layout], options: Sequence[float], *, with_info: bool, fixed_order: bool
) -> Plan:
    """Without info the request waits, if an item can fail. With `fixed_order` the outputs' strides do not
    depend on the inputs', as compilers need."""
    first = inputs[0]
    for operand, layout in zip(routine.inputs, inputs, strict=True):
        if first.scalar_type not in "fdFD" or layout.scalar_type != operand.scalar_type(first.scalar_type):
            raise TypeError(f"{routine.name}: {operand.name} has the wrong type")
    by_columns = not fixed_order and first.strides[-2:-1] == (1,)
    shapes = [x.shape for x in inputs]
    leading, outputs = outputs_of(routine, shapes, first.scalar_type, options, by_columns=by_columns)
    layouts: list[Layout | Output] = [*inputs, *outputs]
    fields, expanded = [], {}
    for k, (operand, x) in enumerate(zip(routine.inputs + routine.outputs, layouts, strict=True)):
        stride = _item_stride(x, leading, len(operand.axes))
        fields += _fields(operand, x, stride or 0)
        if stride is None:
            expanded[k] = leading + x.shape[len(x.shape) - len(operand.axes) :]
    can_fail = routine.fault is not None
    request = _REQUEST.pack(
        routine.name.encode(),
        *(math.prod(leading), len(layouts), can_fail and with_info, can_fail and not with_info),
        *(*options, *[0] * (_MOST_OPTIONS - len(options))),
        *(*fields, *[0] * (6 * _MOST_OPERANDS - len(fields))),
    )
    return Plan(request, [*outputs, info_output(leading)] if can_fail and with_info else outputs, expanded)
