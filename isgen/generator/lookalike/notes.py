"""Tell the user where a look-alike had to depart from its original."""

import math

import numpy as np

from isgen.arrays import Point
from isgen.data import Dataset
from isgen.generator.lookalike.copies import MOST_COPIED, Copies
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import REACHED_MSE, Request
from isgen.generator.search.advice import miss_note


def miss_notes(request: Request, z: Point, mse: float, is_hopeless: bool) -> list[str]:
    if mse < REACHED_MSE:
        return []
    if request.target is None and request.features is None:
        return [f"It lies {math.sqrt(2 * mse):.2f} from {request.original}. Another seed may come nearer."]
    return [miss_note(request, z, mse, is_hopeless)]


def lookalike_notes(request: Request, original: Dataset, recipe: Recipe, copies: Copies) -> list[str]:
    notes, changes = [], []
    if request.rows is None and recipe.rows != original.n_rows:
        changes.append(f"{recipe.rows:,} rows, where {request.original} has {original.n_rows:,}")
    shares, own_shares = recipe.model.class_shares, original.class_counts / original.n_rows
    if request.fixed_imbalance is None and np.abs(shares - own_shares).max() * recipe.rows >= 1:
        largest = own_shares.argmax()
        changes.append(
            f"other class shares: {shares[largest]:.0%} of {original.classes[largest]!r}, "
            f"instead of {own_shares[largest]:.0%}"
        )
    if changes:
        notes.append(f"To come near the target it has {', and '.join(changes)}.")
    if (copied := copies.share_in(recipe.draw(recipe.draws()))) > MOST_COPIED:
        notes.append(
            f"Of its rows, {copied:.0%} also occur in {request.original}, whose attributes leave little room "
            "for other ones."
        )
    return notes
