"""What happens around every public function: lists of mixed sizes, and shortcuts for repeated calls.

On small stacks a function's own Python takes longer than its work. So if a call turns out to be one routine on
its arrays as they are, and returns that routine's outputs as they are, the next call with the same layouts and
options launches the routine at once.
"""

import functools
from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar, cast

from ._libraries import NUMPY, Array, launches, library_of
from ._lists import call_for_each_size, is_mixed
from ._plans import Plan

_Function = TypeVar("_Function", bound=Callable[..., Any])

_MOST_SHORTCUTS = 1024
_PLAIN_VALUES = frozenset((bool, int, float, str, type(None)))
_NOT_ARRAYS = _PLAIN_VALUES | {tuple}


class _Shortcut(NamedTuple):
    plan: Plan
    device: int
    make_result: Callable[[Sequence[Array]], Any]


# () stands for a call that has none.
_shortcuts: dict[object, _Shortcut | tuple[()]] = {}


def _split(args: tuple[Any, ...]) -> tuple[list[Array], list[object]]:
    """The arrays among the arguments and in their tuples, and what tells the rest apart."""
    arrays, others = [], []
    for argument in args:
        for x in argument if type(argument) is tuple else (argument,):
            if type(x) in _PLAIN_VALUES:
                others.append(x)
            else:
                arrays.append(x)
            others.append(type(x))
        others.append(type(argument))
    return arrays, others


def _result_maker(result: Any, outputs: Sequence[Array]) -> Callable[[Sequence[Array]], Any] | None:
    """What builds such a result from other outputs, if it is one of them or a tuple of several."""
    places = {id(x): k for k, x in enumerate(outputs)}
    parts = result if isinstance(result, tuple) else [result]
    if not all(id(x) in places for x in parts) or (parts is result and len(parts) < 2):
        return None
    pick, kind = itemgetter(*(places[id(x)] for x in parts)), type(result)
    return (lambda others: tuple.__new__(kind, pick(others))) if isinstance(result, tuple) else pick


def _call_and_watch(call: Callable[[], Any], arrays: Sequence[Array], key: object) -> Any:
    token = launches.set([])
    try:
        result = call()
        seen = launches.get() or []
    finally:
        launches.reset(token)
    if len(_shortcuts) >= _MOST_SHORTCUTS:
        _shortcuts.clear()
    _shortcuts[key] = ()
    if len(seen) == 1:
        plan, device, operands, outputs = seen[0]
        if [*map(id, operands)] == [*map(id, arrays)] and (make_result := _result_maker(result, outputs)):
            _shortcuts[key] = _Shortcut(plan, device, make_result)
    return result


def entry_point(function: _Function) -> _Function:
    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        arrays: Sequence[Array] = args
        others: Sequence[object] = ()
        for x in args:
            if type(x) in _NOT_ARRAYS:
                arrays, others = _split(args)
                break
        library = library_of(arrays[0]) if arrays and type(arrays[0]) is not list else NUMPY
        layouts = library.plain_layouts(arrays)
        if layouts and (not kwargs or _PLAIN_VALUES.issuperset(map(type, kwargs.values()))):
            key = (function, library, *layouts, *others, *kwargs.items())
            shortcut = _shortcuts.get(key)
            if shortcut is None:
                return _call_and_watch(functools.partial(function, *args, **kwargs), arrays, key)
            if shortcut:
                plan, device, make_result = shortcut
                outputs, succeeded = library.launch(plan, device, arrays)
                if succeeded:
                    return make_result(outputs)
        elif any(is_mixed(x) for x in (*args, *kwargs.values())):
            return call_for_each_size(function, args, kwargs)
        return function(*args, **kwargs)

    return cast(_Function, wrapper)
