"""Imports that wait for their first use, so that a command pays only for the parts that it needs.

A module that takes a library from here postpones its annotations, or those would be that first use.
"""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["lazy_names", "pa", "pc", "pd", "shapely"]


def lazy_names(package: str, homes: Mapping[str, str]) -> Callable[[str], object]:
    """A package's ``__getattr__``. ``homes`` gives each of its modules' names, with spaces between them."""
    home_of = {name: home for home, names in homes.items() for name in names.split()}

    def find(name: str) -> object:
        if name not in home_of:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        value = getattr(import_module(f"{package}.{home_of[name]}"), name)
        setattr(import_module(package), name, value)
        return value

    return find


class _LazyModule:
    """Unlike ``importlib.util.LazyLoader``, this is safe where several threads come to it at once."""

    def __init__(self, module: str) -> None:
        self._module = module

    def __getattr__(self, name: str) -> object:
        value = vars(self)[name] = getattr(import_module(self._module), name)
        return value


if TYPE_CHECKING:
    import pandas as pd
    import pyarrow as pa
    import pyarrow.compute as pc
    import shapely
else:
    pd, pa, pc, shapely = map(_LazyModule, ("pandas", "pyarrow", "pyarrow.compute", "shapely"))
