"""Rebuild the atlas: ``python -m isgen.generator.steering.surveying``.

Run it whenever the knobs, the landmarkers or the map of winners change.
"""

from collections import defaultdict
from itertools import islice

import numpy as np
from rich.progress import track

from isgen.arrays import Floats, Ints
from isgen.features.registry import ALL_FEATURES
from isgen.generator.duel.family import N_SHAPES
from isgen.generator.duel.starts import varied_knobs
from isgen.generator.request import Request
from isgen.generator.steering.atlas import ATLAS_FILE, SIZE_CHOICES, Atlas, entrant_of
from isgen.generator.steering.course import Course, unsoundness
from isgen.space.winners import winners

ROUNDS, MODELS_PER_ROUND, SAMPLES = 6, 600, 3
CELL, KEPT_PER_CELL, MUTATION = 0.4, 3, 0.12
_FREE = Request(target=(0, 0))


def survey(rng: np.random.Generator) -> Atlas:
    """Each round varies the best models in every cell of the map, which fills the cells beside them."""
    knobs = np.array(list(islice(varied_knobs(rng), 2 * MODELS_PER_ROUND)))
    knobs *= rng.uniform(0.4, 1, knobs.shape) ** (knobs != 0.5)
    choices = np.c_[rng.random((len(knobs), SIZE_CHOICES)), knobs]
    atlas = _best_by_cell(_measured(choices, rng.integers(2**31, size=len(choices)), rng))
    for _ in range(ROUNDS):
        parents = rng.integers(len(atlas.choices), size=MODELS_PER_ROUND)
        choices = atlas.choices[parents]
        choices = np.clip(
            choices + rng.normal(0, MUTATION, choices.shape) * (rng.random(choices.shape) < 0.5), 0, 1
        )
        choices[:, SIZE_CHOICES + N_SHAPES :][:, :2] = 0  # The classes stay even.
        children = _measured(choices, atlas.patterns[parents], rng)
        atlas = _best_by_cell(Atlas._make(map(np.concatenate, zip(atlas, children, strict=True))))
    return atlas


def _measured(choices: Floats, patterns: Ints, rng: np.random.Generator) -> Atlas:
    profiles = []
    for row in track(range(len(choices))):
        entrant = entrant_of(choices[row], int(patterns[row]), _FREE)
        seeds = rng.integers(2**31, size=SAMPLES).tolist()
        samples = [ALL_FEATURES.measure(entrant.table(seeds[0]))]
        if unsoundness(samples[0]) < 1:
            samples += [ALL_FEATURES.measure(entrant.table(seed)) for seed in seeds[1:]]
        profiles.append(np.mean(samples, axis=0))
    return Atlas(choices, patterns, np.array(profiles))


def _best_by_cell(atlas: Atlas) -> Atlas:
    space, cells = winners().space, defaultdict(list)
    for row, z in enumerate(atlas.positions(space)):
        if unsoundness(atlas.profiles[row]) < 0.3:
            shortfall = Course.to((z[0], z[1]), space).bearing(atlas.profiles[row][None]).shortfall
            cells[tuple(z // CELL)].append((float(shortfall), -row))
    kept = [-row for members in cells.values() for _, row in sorted(members)[:KEPT_PER_CELL]]
    return Atlas._make(each[kept] for each in atlas)


if __name__ == "__main__":
    found = survey(np.random.default_rng(0))
    np.savez_compressed(
        ATLAS_FILE,
        choices=found.choices.astype(np.float32),
        patterns=found.patterns,
        profiles=found.profiles.astype(np.float32),
    )
