"""The second built-in space, which is fitted to the differences between algorithms. See docs/winners.md."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from isgen._support.validation import parsed
from isgen.features.registry import LANDMARKER_FEATURES
from isgen.space.regions import Regions
from isgen.space.space import Fit, Space

WINNERS = "winners"
WINNERS_FILE = Path(__file__).with_name("winners.json")
AXIS_WORDS = (
    "← linear models lead · z1 · trees lead →",
    "← each class is one cloud · z2 · near neighbours tell more →",
)


class ShippedSpace(NamedTuple):
    space: Space
    fit: Fit
    instances: int


@cache
def winners() -> ShippedSpace:
    shipped = json.loads(WINNERS_FILE.read_bytes())
    regions = Regions(tuple(shipped["regions"]), np.array(list(shipped["regions"].values())))
    mean, deviation, matrix = (np.array(shipped[key]) for key in ("mean", "deviation", "matrix"))
    space = Space(WINNERS, mean, deviation, matrix, LANDMARKER_FEATURES, regions)
    return ShippedSpace(space, parsed(Fit, shipped["fit"]), shipped["instances"])
