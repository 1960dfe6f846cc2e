"""Rebuild the atlas: ``python -m isgen.generator.steering.surveying``.

Run it whenever the knobs, the landmarkers or the map of winners change.
"""

from collections import defaultdict
from itertools import islice

import numpy as np
from rich.progress import track

from isgen.arrays import Floats, Ints
from isgen.features.registry import ALL_FEATURES
from isgen.generator.duel.family import N_SHAPES, Entrant
from isgen.generator.duel.starts import varied_knobs
from isgen.generator.request import Request
from isgen.generator.steering.atlas import ATLAS_FILE, SIZE_CHOICES, Atlas, entrant_of
from isgen.generator.steering.course import CLEAR_LEAD, STAND_INS, Course, lead_of, unsoundness
from isgen.generator.steering.proving import real_leads
from isgen.space.winners import winners

ROUNDS, MODELS_PER_ROUND, SAMPLES = 6, 600, 3
MODELS_PER_PROVING = 250
CELL, KEPT_PER_CELL, MUTATION = 0.4, 3, 0.12
MOST_UNSOUNDNESS = 0.3
CORPUS_RADIUS = 3.0
"""Further from the centre there are few real datasets, and no model is proven."""
_FREE = Request(target=(0, 0))


def survey(rng: np.random.Generator) -> Atlas:
    """Each round varies the best models in every cell of the map, which fills the cells beside them."""
    knobs = np.array(list(islice(varied_knobs(rng), 2 * MODELS_PER_ROUND)))
    knobs *= rng.uniform(0.4, 1, knobs.shape) ** (knobs != 0.5)
    choices = np.c_[rng.random((len(knobs), SIZE_CHOICES)), knobs]
    atlas = _best_by_cell(_measured(choices, rng.integers(2**31, size=len(choices)), rng))
    for _ in range(ROUNDS):
        parents = rng.integers(len(atlas.choices), size=MODELS_PER_ROUND)
        atlas = _best_by_cell(_joined(atlas, _children(atlas, parents, rng)))
    return atlas


def prove(atlas: Atlas, rng: np.random.Generator) -> Atlas:
    """Correct the doubtful models' leads by real runs, and vary the best of those that still fall short."""
    atlas = _proven(atlas, rng)
    leaders = (rows[0] for rows in _cells(atlas))
    weak = [row for row in leaders if _is_near(atlas, row) and _lead(atlas, row) < CLEAR_LEAD / 2]
    children = _children(atlas, rng.choice(weak, MODELS_PER_PROVING), rng)
    return _best_by_cell(_joined(atlas, _proven(children, rng)))


def _children(atlas: Atlas, parents: Ints, rng: np.random.Generator) -> Atlas:
    choices = atlas.choices[parents]
    changes = rng.normal(0, MUTATION, choices.shape) * (rng.random(choices.shape) < 0.5)
    choices = np.clip(choices + changes, 0, 1)
    choices[:, SIZE_CHOICES + N_SHAPES :][:, :2] = 0  # The classes stay even.
    return _measured(choices, atlas.patterns[parents], rng)


def _measured(choices: Floats, patterns: Ints, rng: np.random.Generator) -> Atlas:
    profiles = []
    for row in track(range(len(choices))):
        entrant = entrant_of(choices[row], int(patterns[row]), _FREE)
        seeds = rng.integers(2**31, size=SAMPLES).tolist()
        samples = [ALL_FEATURES.measure(entrant.table(seeds[0]))]
        if unsoundness(samples[0]) < 1:
            samples += [ALL_FEATURES.measure(entrant.table(seed)) for seed in seeds[1:]]
        profiles.append(np.mean(samples, axis=0))
    return Atlas(choices, patterns, np.array(profiles), np.zeros((len(choices), len(STAND_INS))))


def _proven(atlas: Atlas, rng: np.random.Generator) -> Atlas:
    surprises = atlas.surprises.copy()
    for row, profile in enumerate(track(atlas.profiles)):
        is_clear = lead_of("trees", profile) > CLEAR_LEAD
        if _is_near(atlas, row) and unsoundness(profile) < MOST_UNSOUNDNESS and not is_clear:
            expected = [lead_of(family, profile) for family in STAND_INS]
            surprises[row] = real_leads(_entrant(atlas, row), rng) - expected
    return atlas._replace(surprises=surprises)


def _best_by_cell(atlas: Atlas) -> Atlas:
    kept = [row for rows in _cells(atlas) for row in rows[:KEPT_PER_CELL]]
    return Atlas._make(each[kept] for each in atlas)


def _cells(atlas: Atlas) -> list[list[int]]:
    """The sound models in each cell, the best first."""
    cells = defaultdict(list)
    for row, z in enumerate(atlas.positions(winners().space)):
        if unsoundness(atlas.profiles[row]) < MOST_UNSOUNDNESS:
            bearing = _course(atlas, row).bearing(atlas.profiles[row][None], atlas.surprises[row])
            cells[tuple(z // CELL)].append((float(bearing.shortfall), -row))
    return [[-row for _, row in sorted(members)] for members in cells.values()]


def _course(atlas: Atlas, row: int) -> Course:
    z1, z2 = atlas.positions(winners().space)[row]
    return Course.to((z1, z2), winners().space)


def _lead(atlas: Atlas, row: int) -> float:
    return float(_course(atlas, row).lead(atlas.profiles[row], atlas.surprises[row]))


def _is_near(atlas: Atlas, row: int) -> bool:
    return bool(np.linalg.norm(atlas.positions(winners().space)[row]) < CORPUS_RADIUS)


def _entrant(atlas: Atlas, row: int) -> Entrant:
    return entrant_of(atlas.choices[row], int(atlas.patterns[row]), _FREE)


def _joined(first: Atlas, second: Atlas) -> Atlas:
    return Atlas._make(map(np.concatenate, zip(first, second, strict=True)))


def save(atlas: Atlas) -> None:
    compact = (each if each is atlas.patterns else each.astype(np.float32) for each in atlas)
    np.savez_compressed(ATLAS_FILE, **Atlas._make(compact)._asdict())


if __name__ == "__main__":
    save(prove(survey(np.random.default_rng(0)), np.random.default_rng(1)))
