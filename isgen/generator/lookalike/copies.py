"""Keep the original's rows out of its look-alike."""

from dataclasses import replace

import numpy as np

from isgen.data import Dataset
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.draws import MOST_ATTEMPTS, Draws
from isgen.generator.model.recipe import Recipe
from isgen.generator.quality.rules import MOST_REPEATED, row_keys

MOST_COPIED = 0.01
ROOM = 10
"""There is room if the attributes' values combine in this many times more ways than there are rows."""


class Copies:
    def __init__(self, original: Dataset, must_be_sound: bool) -> None:
        self._keys = np.unique(row_keys(original.values))
        self._width = original.n_attributes
        self._may_repeat = not must_be_sound and len(self._keys) < (1 - MOST_REPEATED) * original.n_rows
        distinct = [len(np.unique(column)) for column in original.values.T]
        self._log_combinations = float(np.log(distinct).sum())

    @property
    def has_room(self) -> bool:
        return self._has_room_for(len(self._keys))

    def share_in(self, table: Dataset) -> float:
        return float(np.isin(row_keys(table.values[:, : self._width]), self._keys).mean())

    def avoided(self, recipe: Recipe, draws: Draws) -> tuple[Recipe, int]:
        """The recipe with its copies drawn again, and how many rounds that took.

        So are its repeated rows, unless the original has many. The challenges would only disguise a copy.
        """
        if not self.has_room:
            return recipe, 0
        bare = replace(recipe, challenges=Challenges(imbalance=recipe.challenges.imbalance))
        may_repeat = self._may_repeat or not self._has_room_for(recipe.rows)
        attempts: dict[int, int] = {}
        for turn in range(1, MOST_ATTEMPTS):
            keys = row_keys(replace(bare, redrawn=attempts).draw(draws).values)
            is_unwanted = self._keys[np.searchsorted(self._keys, keys) % len(self._keys)] == keys
            if not may_repeat:
                order = np.argsort(keys, kind="stable")
                is_unwanted[order[1:]] |= keys[order[1:]] == keys[order[:-1]]
            if is_unwanted.mean() <= (MOST_COPIED / 2 if turn > 4 else 0):
                break
            attempts |= dict.fromkeys(np.flatnonzero(is_unwanted).tolist(), turn)
        return replace(recipe, redrawn=attempts), turn

    def _has_room_for(self, rows: int) -> bool:
        return bool(self._log_combinations >= np.log(ROOM * rows))
