"""Turn a family's dials until its table has the original's errors, or lies where it should."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.generator.lookalike.drafts import Brief, Draft, Drafter
from isgen.generator.lookalike.family import N_DIALS
from isgen.generator.model.size import Size
from isgen.generator.search.evolution import evolve, while_improving

DETAIL_STEP = 0.4
"""Relative to a dial's."""
FAITHFULNESS = 0.0002
"""The price of turning a dial, so that the table stays as near the fitted one as its aim allows."""
NEAR_LOSS = 0.02
STAND_IN_ROWS, STAND_IN_CELLS = 1200, 30_000
CORRECTIONS, CORRECTION_COST = 6, 20.0

Drafting = Generator[None, None, Draft]
"""Yields after each evaluation, and returns its best draft."""


class TuningEffort(NamedTuple):
    step: float
    cost: float
    patience: int
    fewest_evaluations: int = 60


CORRECTING = TuningEffort(step=0.08, cost=1.0, patience=60, fewest_evaluations=30)


@dataclass
class Tuner:
    drafter: Drafter
    rank: Callable[[Draft], tuple[float, ...]]
    rng: np.random.Generator
    best: Draft | None = None
    """Of all the drafts at full size."""

    def draft(self, theta: Floats, brief: Brief) -> Draft:
        draft = self.drafter.draft(theta, brief)
        if brief.stand_in_rows is None:
            self.best = min(self.best or draft, draft, key=self.rank)
        return draft

    def tune(self, start: Floats, is_free: Bools, brief: Brief, effort: TuningEffort) -> Drafting:
        """Tune the free parameters. A large table uses a smaller stand-in, with a corrected aim."""
        best = whole = self.draft(start, brief)
        yield
        rows = _stand_in_rows(whole.recipe.size)
        if whole.is_good:
            return whole
        if 1.5 * rows > brief.rows:
            return (yield from self._evolve(start, is_free, brief, effort))
        smaller = brief._replace(stand_in_rows=rows)
        part = self.draft(start, smaller)
        for _ in range(int(np.clip(CORRECTION_COST / whole.recipe.cost, 1, CORRECTIONS))):
            aim = brief.objective.shifted(part.features, whole.features)
            part = yield from self._evolve(part.theta, is_free, smaller._replace(objective=aim), effort)
            whole, effort = self.draft(part.theta, brief), CORRECTING
            best = min(best, whole, key=self.rank)
            yield
            if whole.is_hit or part.mse > NEAR_LOSS:
                break
        return best

    def _evolve(self, start: Floats, is_free: Bools, brief: Brief, effort: TuningEffort) -> Drafting:
        """Run CMA-ES until a draft is good, the effort is spent, or the loss has stopped falling."""
        best = self.draft(start, brief)
        yield

        def loss(free: Floats) -> float:
            nonlocal best
            theta = start.copy()
            theta[is_free] = free
            draft = self.draft(theta, brief)
            best = min(best, draft, key=lambda each: (not each.is_good, each.loss))
            return draft.loss + FAITHFULNESS * float(theta @ theta)

        if best.is_good:
            return best
        steps = effort.step * np.where(np.arange(len(start)) < N_DIALS, 1, DETAIL_STEP)[is_free]
        limit, evaluations = self.drafter.cost + effort.cost, evolve(loss, start[is_free], steps, self.rng)
        for count, _ in enumerate(while_improving(evaluations, effort.patience), 1):
            yield
            if best.is_good or (self.drafter.cost >= limit and count >= effort.fewest_evaluations):
                break
        return best


def _stand_in_rows(size: Size) -> int:
    affordable = min(STAND_IN_ROWS, STAND_IN_CELLS // size.attributes)
    return max(affordable, 300, 20 * size.classes, 2 * size.labels[1])
