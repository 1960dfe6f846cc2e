"""A version for somebody's class. It changes with the code, so that edited code is run again."""

import hashlib
import inspect
import sys
from collections.abc import Iterator
from pathlib import Path
from types import CodeType, FunctionType
from typing import Any


def version_of(kind: type[Any]) -> str:
    package = kind.__module__.partition(".")[0]
    release = str(getattr(sys.modules.get(package), "__version__", ""))
    return " ".join(filter(None, [package, release, hashlib.sha256(_code(kind)).hexdigest()[:12]]))


def _code(kind: type[Any]) -> bytes:
    """A module's file. A script's or a notebook's class has only its compiled code, and what that names."""
    if kind.__module__ != "__main__":
        try:
            return Path(inspect.getfile(kind)).read_bytes()
        except (OSError, TypeError):
            pass
    return repr(list(_parts(kind, set()))).encode()


def _parts(thing: object, seen: set[int]) -> Iterator[object]:
    if isinstance(thing, bool | int | float | str | bytes | None):
        yield thing
    elif isinstance(thing, frozenset):
        yield sorted(map(repr, thing))
    elif id(thing) not in seen:
        seen.add(id(thing))
        for inner in _inside(thing):
            yield from _parts(inner, seen)


def _inside(thing: object) -> list[object]:
    if isinstance(thing, tuple):
        return list(thing)
    if isinstance(thing, CodeType):
        return [thing.co_code, *thing.co_names, *thing.co_consts]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    if getattr(thing, "__module__", None) != "__main__":
        return []
    if isinstance(thing, FunctionType):
        return [thing.__code__, *map(thing.__globals__.get, thing.__code__.co_names)]
    if isinstance(thing, type):
        own = (value for name, value in vars(thing).items() if callable(value) or not name.startswith("_"))
        return [*thing.__bases__, *own]
    return []
