"""pandas and Arrow, imported at their first use. They load slowly, and generating a table needs neither.

A module that takes them from here postpones its annotations, or those would be that first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["pa", "pc", "pd"]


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
else:
    pd, pa, pc = map(_LazyModule, ("pandas", "pyarrow", "pyarrow.compute"))
