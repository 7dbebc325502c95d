"""Each thread's queues, since a queue serves one thread at a time."""

import atexit
import threading

from . import _native
from ._libraries import NumPy

# Each keeps its workspace and its pool.
_MOST = 8


class _Recent(threading.local):
    def __init__(self) -> None:
        self.queues: dict[tuple[int, int], _native.Queue] = {}  # the latest used comes last


_recent = _Recent()

# A graph refers to its queue's workspace, and nothing says when the graph is gone. So these last until exit.
_captured: set[_native.Queue] = set()
atexit.register(_captured.clear)


def current_queue(library: NumPy) -> _native.Queue:
    stream, owner = library.stream()
    queues, key = _recent.queues, (library.device, stream)
    queues[key] = queues.pop(key) if key in queues else _native.Queue(library.device, stream, owner)
    if library.is_capturing():
        _captured.add(queues[key])
    if len(queues) > _MOST:
        del queues[next(iter(queues))]
    return queues[key]
