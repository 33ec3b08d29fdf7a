"""Steps that are done once for an object, whichever thread asks first, and kept with it."""

import threading
from collections import deque
from collections.abc import Callable, Hashable
from functools import wraps
from typing import TYPE_CHECKING, Any, ParamSpec, TypeVar, cast

Arguments = ParamSpec("Arguments")
Value = TypeVar("Value")

_STEPS, _UNKNOWN = "_remembered", object()
_under_way: dict[Hashable, threading.Lock] = {}


def _once(known: dict[Any, Any], key: Hashable, find: Callable[..., Any], *args: object) -> Any:
    """No lock outlives its step: thousands of them would lengthen every garbage collection."""
    if (found := known.get(key, _UNKNOWN)) is _UNKNOWN:
        with _under_way.setdefault(place := (id(known), key, find), threading.Lock()):
            try:
                if (found := known.get(key, _UNKNOWN)) is _UNKNOWN:
                    found = known[key] = find(*args)
            finally:
                _under_way.pop(place, None)
    return found


def remembered(function: Callable[Arguments, Value]) -> Callable[Arguments, Value]:
    """For a step that pieces share, such as sorting. It is done once, and kept as long as its first argument lives."""

    @wraps(function)
    def once(owner: object, *args: Hashable) -> Any:
        return _once(vars(owner).setdefault(_STEPS, {}), (function, *args), function, owner, *args)

    return cast(Callable[Arguments, Value], once)


class _Lazy:
    """Like `cached_property`, which before Python 3.12 makes all instances wait for one another."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function, self.__doc__ = function, function.__doc__

    def __get__(self, owner: Any, kind: type) -> Any:
        return self if owner is None else _once(vars(owner), self._function.__name__, self._function, owner)


if TYPE_CHECKING:
    lazy = property
else:
    lazy = _Lazy


def is_known(owner: object, name: str) -> bool:
    """Whether a lazy property has been worked out."""
    return name in vars(owner)


def forget(unused: object) -> None:
    """Drop the steps of an object that is no longer used, and of all that it holds, a few at a time.

    Many refer back to their owners, and would wait for the garbage collector, which stops every thread.
    """
    held = _held_by(unused)
    while held:
        if own := _attributes(owner := held.popleft()):
            for name in [*own]:
                if name == _STEPS or isinstance(getattr(type(owner), name, None), _Lazy):
                    own.pop(name, None)


def _attributes(owner: object) -> dict[str, Any]:
    return getattr(owner, "__dict__", {}) if type(owner).__module__.startswith("cutline.") else {}


def _held_by(first: object) -> deque[object]:
    found, waiting = {}, [first]
    while waiting:
        if id(one := waiting.pop()) not in found:
            found[id(one)] = one
            if isinstance(one, dict):
                waiting += [*one, *one.values()]
            else:
                waiting += one if isinstance(one, tuple | list) else _attributes(one).values()
    return deque(found.values())
