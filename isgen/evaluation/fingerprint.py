"""A hash of what an object does: its state, and the user's own code that it holds or calls.

A ``repr`` will not do, since it hides a lambda's body and a distribution's bounds, and cuts long arrays.
"""

import hashlib
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import numpy as np

_LIBRARY_FOLDERS = (
    sysconfig.get_path("stdlib"),
    sysconfig.get_path("purelib"),
    sysconfig.get_path("platlib"),
)
_PASSING_STATE = {"_random_state"}
"""SciPy's distributions hold a copy of NumPy's global generator, which differs from run to run."""


def fingerprint(thing: object) -> str:
    return _hashed([thing], {})


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def file_of(module: str | None) -> Path | None:
    """A module's file. A script or a notebook has none that describes what is in memory."""
    file = module != "__main__" and getattr(sys.modules.get(module or ""), "__file__", None)
    return Path(file) if file and Path(file).is_file() else None


def is_library(module: str | None) -> bool:
    """Whether a module is installed, so that its package's release stands for its code."""
    package = (module or "").partition(".")[0]
    if package in sys.stdlib_module_names or package == "isgen":
        return True
    file = file_of(module)
    return bool(file and ("site-packages" in file.parts or any(map(file.is_relative_to, _LIBRARY_FOLDERS))))


def release_of(module: str) -> str:
    return str(getattr(sys.modules.get(module.partition(".")[0]), "__version__", ""))


def _hashed(thing: object, known: dict[int, tuple[str, object]]) -> str:
    if isinstance(thing, bool | int | float | complex | str | bytes | None):
        return repr(thing)
    if id(thing) not in known:
        known[id(thing)] = "itself", thing  # Holding it keeps its id from being used again.
        parts = [type(thing).__name__, *(_hashed(inner, known) for inner in _inside(thing))]
        known[id(thing)] = digest(repr(parts).encode()), thing
    return known[id(thing)][0]


def _inside(thing: Any) -> list[object]:
    if type(thing) in (list, tuple):
        return list(thing)
    if type(thing) is dict:
        return list(thing.items())
    if isinstance(thing, set | frozenset):
        return [*sorted(map(repr, thing))]
    if isinstance(thing, np.ndarray):
        content = thing.tolist() if thing.dtype.hasobject else digest(thing.tobytes())
        return [str(thing.dtype), thing.shape, content]
    if isinstance(thing, ModuleType):
        file = None if is_library(thing.__name__) else file_of(thing.__name__)
        return [thing.__name__, release_of(thing.__name__), file and digest(file.read_bytes())]
    if _is_named(thing):
        return [thing.__module__, thing.__qualname__, release_of(thing.__module__)]
    return _code_inside(thing) or _state(thing)


def _is_named(thing: object) -> bool:
    """Whether this is a library's class or function, which its name describes in full."""
    return (
        isinstance(thing, type | FunctionType)
        and "<" not in thing.__qualname__
        and is_library(thing.__module__)
    )


def _code_inside(thing: object) -> list[object]:
    if isinstance(thing, CodeType):
        return [thing.co_code, *thing.co_names, *thing.co_consts]
    if isinstance(thing, staticmethod | classmethod):
        return [thing.__func__]
    if isinstance(thing, property):
        return [thing.fget]
    if isinstance(thing, MethodType):
        return [thing.__func__, thing.__self__]
    if isinstance(thing, FunctionType):
        inside: list[object] = [thing.__code__, thing.__defaults__, thing.__kwdefaults__]
        for cell in thing.__closure__ or ():
            with suppress(ValueError):  # The cell is empty.
                inside.append(cell.cell_contents)
        names = () if is_library(thing.__module__) else _names(thing.__code__)
        return [*inside, *map(thing.__globals__.get, names)]
    if isinstance(thing, type):
        own = (pair for pair in vars(thing).items() if callable(pair[1]) or not pair[0].startswith("_"))
        return [thing.__name__, *thing.__bases__, *own]
    return []


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from _names(inner)


def _state(thing: object) -> list[object]:
    """What pickle would store of any other object."""
    try:
        reduced = thing.__reduce_ex__(4)
    except Exception:
        return [type(thing)]
    return [reduced] if isinstance(reduced, str) else list(map(_settled, reduced))


def _settled(part: object) -> object:
    if isinstance(part, Iterator):
        return list(part)
    if isinstance(part, dict):
        return [(key, part[key]) for key in sorted(part, key=repr) if key not in _PASSING_STATE]
    return part
