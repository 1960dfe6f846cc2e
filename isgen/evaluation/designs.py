"""Vanschoren and Blockeel's three ways to choose the settings that a sweep runs."""

import random
from collections.abc import Iterator, Sequence
from itertools import product
from typing import Literal, NamedTuple

from isgen.evaluation.setups import LearnerInfo, Params
from isgen.learners import learner_named

Design = Literal["defaults", "one-at-a-time", "random"]
DESIGNS: dict[Design, str] = {
    "defaults": "Default settings",
    "one-at-a-time": "One parameter at a time",
    "random": "Random settings",
}


class Variation(NamedTuple):
    params: Params
    """Those that differ from the defaults."""
    seed: int


def variations(
    learner: LearnerInfo, design: Design, *, count: int, repeats: int, seed: int
) -> list[Variation]:
    """List the settings that a sweep runs, the defaults first.

    ``random`` draws ``count`` different combinations of suggested values. A randomised learner has each with
    the seeds 0 to ``repeats`` - 1.
    """
    settings: list[Params] = [{}]
    if design == "one-at-a-time":
        settings += [{name: value} for name, values in learner.suggested.items() for value in values]
    elif design == "random":
        grid = list(_grid(learner))
        random.Random(seed).shuffle(grid)  # Not sample: this way, a larger count extends a smaller one.
        settings += grid[:count]
    changes = [
        {name: value for name, value in each.items() if value != learner.defaults[name]} for each in settings
    ]
    distinct = [{}, *filter(None, changes)]
    return [
        Variation(params, each) for params in distinct for each in range(repeats if learner.randomised else 1)
    ]


def _grid(learner: LearnerInfo) -> Iterator[Params]:
    exclusive: Sequence[str] = learner_named(learner.name).exclusive if learner.origin == "built-in" else ()
    for values in product(*learner.suggested.values()):
        settings = dict(zip(learner.suggested, values, strict=True))
        if sum(bool(settings[name]) for name in exclusive) <= 1:
            yield settings
