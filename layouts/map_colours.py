"""The choices under "Colour by"."""

from collections.abc import Mapping
from itertools import groupby
from typing import Any, NamedTuple

from isgen.plots.colourings import ByValue


class _Option(NamedTuple):
    key: str
    label: str
    meaning: str
    group: str = "Algorithms"


_BY_PERFORMANCE = (
    _Option("error", "An algorithm's error", "All algorithms share one scale."),
    _Option("best", "Best algorithm", "The one with the lowest error."),
    _Option("good", "Good algorithms", "How many are good. The Layers tab has the rule."),
    _Option("difference", "Difference of two", "One algorithm's error minus another's."),
)


def colour_options(values: Mapping[str, ByValue]) -> dict[str, _Option | ByValue]:
    """``values`` are the sizes and features that the datasets on the map have."""
    return {**{option.key: option for option in _BY_PERFORMANCE}, **values}


def colouring_options(values: Mapping[str, ByValue]) -> list[Any]:
    return [
        {"group": group, "items": [{"value": option.key, "label": option.label} for option in members]}
        for group, members in groupby(colour_options(values).values(), lambda option: option.group)
    ]
