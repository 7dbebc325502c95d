from collections.abc import Callable

VERSION: str
NOT_FINITE: int

def run(
    request: bytes,
    device: int,
    stream: int,
    allocate: Callable[[int, int], tuple[object, int]] | None,
    /,
    *operands: object,
) -> bool:
    """Each operand is an address or a NumPy array. Returns False if it has waited, and an item has failed."""

def copies() -> int:
    """How many times this thread's calls have copied an operand."""

def xla_handlers() -> dict[str, object]:
    """A capsule for each of XLA's platforms."""
