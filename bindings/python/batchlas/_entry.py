"""What happens around every public function: lists of mixed sizes, and shortcuts for repeated calls.

On small stacks a function's own Python takes longer than its work. So if a call turns out to be one routine on
its arguments as they are, the next call with the same layouts launches that routine at once.
"""

import functools
from collections.abc import Callable
from typing import Any, TypeVar, cast

from ._libraries import NUMPY, launches, library_of
from ._lists import call_for_each_size, is_mixed
from ._plans import Plan

_Function = TypeVar("_Function", bound=Callable[..., Any])

_MOST_SHORTCUTS = 1024
_PLAIN_VALUES = (bool, int, float, str, type(None))

# The plan and the device, or () for a call that has no shortcut.
_shortcuts: dict[object, tuple[Plan, int] | tuple[()]] = {}


def _call_and_watch(
    function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any], key: object
) -> Any:
    token = launches.set([])
    try:
        result = function(*args, **kwargs)
        seen = launches.get() or []
    finally:
        launches.reset(token)
    if len(_shortcuts) >= _MOST_SHORTCUTS:
        _shortcuts.clear()
    direct = [
        (plan, device) for plan, device, *arrays in seen if [*map(id, arrays)] == [*map(id, (*args, result))]
    ]
    _shortcuts[key] = direct[0] if direct and len(seen) == 1 else ()
    return result


def entry_point(function: _Function) -> _Function:
    @functools.wraps(function)
    def wrapper(*args: Any, **kwargs: Any) -> Any:
        library = library_of(args[0]) if args and type(args[0]) not in (list, tuple) else NUMPY
        layouts = library.plain_layouts(args)
        if layouts and (not kwargs or all(type(x) in _PLAIN_VALUES for x in kwargs.values())):
            key = (function, library, *layouts, *kwargs.items())
            shortcut = _shortcuts.get(key)
            if shortcut is None:
                return _call_and_watch(function, args, kwargs, key)
            if shortcut:
                outputs, succeeded = library.launch(*shortcut, args)
                if succeeded:
                    return outputs[0]
        elif any(is_mixed(x) for x in (*args, *kwargs.values())):
            return call_for_each_size(function, args, kwargs)
        return function(*args, **kwargs)

    return cast(_Function, wrapper)
