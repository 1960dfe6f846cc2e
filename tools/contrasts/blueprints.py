"""The members of the suite: a pattern each, with a size and challenges."""

import zlib
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from isgen.generator import Recipe
from isgen.generator.model.challenges import NO_CHALLENGES, Challenges
from tools.contrasts.patterns import (
    Blobs,
    Rng,
    corners,
    knots,
    ledges,
    needles,
    spokes,
    stripes,
    threads,
)

Pattern = Callable[[int, int, float, Rng], Blobs]
FAVOURED: dict[Pattern, str] = {
    ledges: "linear",
    knots: "kernel",
    threads: "neighbours",
    stripes: "trees",
    corners: "network",
    spokes: "network",
    needles: "bayes",
}


class Blueprint(NamedTuple):
    pattern: Pattern
    variant: str
    rows: int
    continuous: int
    classes: int
    gap: float
    categorical: int = 0
    challenges: Challenges = NO_CHALLENGES

    @property
    def name(self) -> str:
        return f"{self.pattern.__name__}-{self.variant}"

    @property
    def recipe(self) -> Recipe:
        seed = zlib.crc32(self.name.encode()) % 10**6
        rng = np.random.default_rng(seed)
        blobs = self.pattern(self.continuous, self.classes, self.gap, rng)
        return Recipe(blobs.mixture(self.categorical, rng), self.rows, seed, self.challenges)


BLUEPRINTS = (
    Blueprint(ledges, "plain", 300, 20, 2, 2.5),
    Blueprint(ledges, "small", 120, 14, 2, 3),
    Blueprint(ledges, "wide", 600, 50, 2, 2.5),
    Blueprint(ledges, "classes", 400, 16, 5, 3.5),
    Blueprint(ledges, "mixed", 400, 16, 3, 3, 6),
    Blueprint(ledges, "imbalanced", 500, 24, 2, 2.5, 0, Challenges(imbalance=4)),
    Blueprint(ledges, "noisy", 400, 20, 2, 3.5, 0, Challenges(label_noise=0.1)),
    Blueprint(ledges, "padded", 300, 10, 3, 3, 0, Challenges(irrelevant=15)),
    Blueprint(knots, "plain", 700, 40, 2, 1.35),
    Blueprint(knots, "small", 300, 30, 2, 1.6),
    Blueprint(knots, "wide", 600, 60, 2, 1.35),
    Blueprint(knots, "classes", 400, 40, 3, 1.5),
    Blueprint(knots, "mixed", 500, 40, 2, 1.45, 3),
    Blueprint(knots, "noisy", 600, 40, 2, 1.5, 0, Challenges(label_noise=0.05)),
    Blueprint(knots, "gappy", 500, 44, 2, 1.5, 0, Challenges(missing_share=0.05)),
    Blueprint(threads, "plain", 600, 8, 2, 0.2),
    Blueprint(threads, "small", 300, 4, 2, 0.4),
    Blueprint(threads, "large", 2000, 4, 2, 0.07),
    Blueprint(threads, "classes", 1000, 8, 3, 0.17),
    Blueprint(threads, "imbalanced", 800, 8, 2, 0.17, 0, Challenges(imbalance=2)),
    Blueprint(threads, "noisy", 800, 8, 2, 0.17, 0, Challenges(label_noise=0.05)),
    Blueprint(threads, "skewed", 600, 8, 2, 0.2, 0, Challenges(skew=0.3)),
    Blueprint(stripes, "plain", 300, 8, 2, 4),
    Blueprint(stripes, "small", 150, 5, 2, 4),
    Blueprint(stripes, "large", 3000, 6, 2, 3),
    Blueprint(stripes, "classes", 600, 6, 8, 4),
    Blueprint(stripes, "labels", 400, 1, 3, 4, 10),
    Blueprint(stripes, "imbalanced", 600, 8, 2, 4, 0, Challenges(imbalance=5)),
    Blueprint(stripes, "noisy", 500, 6, 2, 5, 0, Challenges(label_noise=0.2)),
    Blueprint(stripes, "gappy", 500, 6, 3, 4, 4, Challenges(missing_share=0.2)),
    Blueprint(stripes, "skewed", 400, 4, 2, 4, 0, Challenges(skew=1, irrelevant=20)),
    Blueprint(corners, "plain", 1400, 15, 2, 6),
    Blueprint(corners, "mixed", 1300, 14, 2, 5, 3),
    Blueprint(corners, "noisy", 1500, 16, 2, 6, 0, Challenges(label_noise=0.05)),
    Blueprint(spokes, "plain", 1600, 14, 2, 6),
    Blueprint(spokes, "short", 1000, 9, 2, 6),
    Blueprint(spokes, "imbalanced", 1500, 10, 2, 6, 0, Challenges(imbalance=2)),
    Blueprint(spokes, "classes", 2400, 12, 3, 6),
    Blueprint(needles, "plain", 300, 14, 2, 4),
    Blueprint(needles, "classes", 600, 14, 6, 6),
    Blueprint(needles, "small", 160, 10, 2, 6),
    Blueprint(needles, "imbalanced", 600, 14, 3, 5, 0, Challenges(imbalance=3)),
)
