"""What every reader gives: a table as its file describes it, before a class is chosen and anything tidied."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import NamedTuple, TypeAlias

import pandas as pd

from isgen.arrays import Floats

Column: TypeAlias = "Floats | pd.Categorical[str]"


class RawTable(NamedTuple):
    frame: pd.DataFrame
    """A column that the file declares as nominal is a pandas Categorical with the declared categories."""
    class_column: str | None = None
    """The class that the file declares, if it does."""
    notes: tuple[str, ...] = ()
    left_out: Mapping[str, str] = MappingProxyType({})
    """The frame's columns that are not data, each with the reason."""
    problem: str | None = None
    """Why the table can be shown but not used."""


def frame_of(names: Sequence[str], columns: Sequence[Column]) -> pd.DataFrame:
    """Build a frame that keeps repeated names, so that they can be refused."""
    return pd.DataFrame(dict(enumerate(columns)), copy=False).set_axis(list(names), axis="columns")
