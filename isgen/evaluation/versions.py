"""Importing somebody's class, and its version. That changes with the code, so edited code is run again."""

import sys
from dataclasses import dataclass
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from types import ModuleType
from typing import Any, Self

from isgen.errors import InputError
from isgen.evaluation.fingerprint import digest, file_of, fingerprint, is_library, release_of
from isgen.evaluation.outcome import UnavailableError, described

_WITH_HELPERS = " with "


@dataclass(frozen=True, kw_only=True)
class Reference:
    """Where another process finds a class or a function."""

    source: str
    """``module:name``."""
    folder: str
    """Searched for the module first."""
    version: str

    @classmethod
    def to(cls, thing: Any) -> Self | None:
        """None for what cannot be imported, such as a lambda or a notebook's class."""
        module, name = getattr(thing, "__module__", None) or "", getattr(thing, "__qualname__", "")
        file = file_of(module)
        if getattr(sys.modules.get(module), name, None) is not thing or not (file or is_library(module)):
            return None
        folder = file.parents[module.count(".") + (file.stem == "__init__")] if file else Path(sys.prefix)
        return cls(source=f"{module}:{name}", folder=str(folder), version=version_of(thing))

    def load(self) -> Any:
        try:
            thing = imported(self.source, Path(self.folder))
        except InputError as error:
            raise UnavailableError(str(error)) from None
        version = version_of(thing)
        # The first release's versions say nothing of helpers.
        if self.version not in (version, version.partition(_WITH_HELPERS)[0]):
            raise UnavailableError(f"{self.source} has changed since it was added. Add it again.")
        return thing


def imported(source: str, folder: Path) -> Any:
    module, _, attribute = source.partition(":")
    if str(folder) not in sys.path:
        sys.path.insert(0, str(folder))  # As with `python -m`, the user's own modules come first.
    try:
        return attrgetter(attribute)(import_module(module))
    except (Exception, SystemExit) as error:
        raise InputError(f"Cannot import {source!r}: {described(error)}") from None


def version_of(thing: Any) -> str:
    """The package's release, with hashes of the module's file and of the user's files that it imports."""
    module = thing.__module__
    file = file_of(module)
    code = digest(file.read_bytes()) if file else fingerprint(thing)
    version = " ".join(filter(None, [module.partition(".")[0], release_of(module), code]))
    helpers = sorted(_own_modules(module, set()) - {module})
    contents = b"".join(file.read_bytes() for name in helpers if (file := file_of(name)))
    return f"{version}{_WITH_HELPERS}{digest(contents)}" if helpers else version


def _own_modules(module: object, found: set[str]) -> set[str]:
    """The user's modules that this one reaches through its names."""
    if isinstance(module, str) and module not in found and file_of(module) and not is_library(module):
        found.add(module)
        for value in list(vars(sys.modules[module]).values()):
            home = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", None)
            _own_modules(home, found)
    return found
