"""Lists of matrices of mixed sizes. The items of each size make one stack, and so one call."""

import inspect
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.linalg import LinAlgError

from ._errors import ItemError
from ._libraries import Array, Library, library_of

# The parameters that take something else than matrices, and the numbers of axes that it has.
_RIGHT_HAND_SIDES = ("b", "B", "x2")
_AXES = {**dict.fromkeys(_RIGHT_HAND_SIDES, (1, 2)), **dict.fromkeys(("d", "dl", "du", "e", "pivots"), (1,))}


def _is_list_of_arrays(x: Any) -> bool:
    return type(x) is list and bool(x) and all(getattr(item, "ndim", 0) for item in x)


def is_mixed(x: Any) -> bool:
    """Whether an argument is a list that numpy.asarray would not stack, or a pair that begins with one."""
    x = x[0] if type(x) is tuple and x else x
    return _is_list_of_arrays(x) and (
        any(item.shape != x[0].shape for item in x)
        or not all(library_of(item).stacks_lists(item) for item in x)
    )


def _lists_in(arguments: dict[str, Any]) -> Iterator[tuple[str, list[Array]]]:
    for name, value in arguments.items():
        parts = zip((name, "pivots"), value, strict=False) if type(value) is tuple else [(name, value)]
        yield from ((part, x) for part, x in parts if _is_list_of_arrays(x))


def _group_by_size(function: str, lists: dict[str, list[Array]]) -> list[list[int]]:
    if len(lengths := {len(x) for x in lists.values()}) > 1:
        raise LinAlgError(f"{function}: the lists have different lengths: {sorted(lengths)}")
    groups: dict[object, list[int]] = {}
    for index, items in enumerate(zip(*lists.values(), strict=True)):
        for name, item in zip(lists, items, strict=True):
            if item.ndim not in _AXES.get(name, (2,)):
                raise LinAlgError(f"{function}: item {index} of {name} has {item.ndim} axes")
        groups.setdefault(tuple((item.shape, item.dtype) for item in items), []).append(index)
    return list(groups.values())


def _stacked(library: Library, value: Any, group: list[int]) -> Any:
    if type(value) is tuple:
        return tuple(_stacked(library, part, group) for part in value)
    return library.xp.stack([value[index] for index in group]) if _is_list_of_arrays(value) else value


def _call_on_group(
    function: Callable[..., Any], given: inspect.BoundArguments, library: Library, group: list[int]
) -> Any:
    arguments = {name: _stacked(library, value, group) for name, value in given.arguments.items()}
    vectors = [
        name for name, x in _lists_in(given.arguments) if name in _RIGHT_HAND_SIDES and x[group[0]].ndim == 1
    ]
    bound = given.signature.bind_partial()
    bound.arguments.update(arguments, **{name: arguments[name][..., None] for name in vectors})
    result = function(*bound.args, **bound.kwargs)
    return _first_column(result) if vectors else result


def _first_column(result: Any) -> Any:
    return (_first_column(result[0]), *result[1:]) if isinstance(result, tuple) else result[..., 0]


def _unstacked(results: list[Any], places: list[int]) -> Any:
    """From each group's result, the same with a list in place of each stack."""
    first = results[0]
    if isinstance(first, tuple):
        parts = [_unstacked(list(part), places) for part in zip(*results, strict=True)]
        return getattr(first, "_make", tuple)(parts)
    if not hasattr(first, "shape"):
        return first
    items = [item for stack in results for item in stack]
    return [items[place] for place in places]


def call_for_each_size(function: Callable[..., Any], args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
    given = inspect.signature(function).bind(*args, **kwargs)
    lists = dict(_lists_in(given.arguments))
    library = library_of(next(iter(lists.values()))[0])
    groups = _group_by_size(function.__name__, lists)
    places = np.argsort(np.concatenate(groups))
    results, codes, failure = [], np.zeros(len(places), np.int32), None
    for group in groups:
        try:
            results.append(_call_on_group(function, given, library, group))
        except ItemError as error:
            codes[group], failure = error.info, error
    if failure:
        raise type(failure)(failure.args[0], failure.args[1], codes)
    if not given.arguments.get("return_info"):
        return _unstacked(results, places.tolist())
    values, infos = zip(*results, strict=True)
    return _unstacked(list(values), places.tolist()), library.xp.concatenate(infos)[places]
