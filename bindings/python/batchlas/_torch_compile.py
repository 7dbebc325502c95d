"""What torch.compile calls. It is apart because it imports Dynamo, which takes seconds."""

from typing import Any

import torch

from ._libraries import Array, Options
from ._routines import ROUTINES
from .torch import _TORCH


def apply_in_graph(name: str, operands: tuple[Array, ...], options: Options, function: str | None) -> Any:
    """Dynamo cannot read a Function that has a forward mode, so it leaves this to the next stage's tracing."""
    return tuple(_TORCH.apply(ROUTINES[name], operands, options, function))


torch.compiler.allow_in_graph(apply_in_graph)
