"""The axes of a fitted space. For errors they solve Eq. 1 of Muñoz and Smith-Miles (2017)."""

from collections.abc import Callable

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

from isgen.arrays import Floats
from isgen.errors import InputError
from isgen.features.registry import PAPER_FEATURES
from isgen.space.families import shared_weights
from isgen.space.metadata.table import Metadata
from isgen.space.regression import Moments, centred, usual_penalty
from isgen.space.space import PAPER_SPACE

Axes = Callable[[Metadata, Floats, Floats, int], Floats]
"""Gives positions in so many dimensions, from a table and its standardised features and targets."""
MOST_ROWS_FOR_DISTANCES = 600
MOST_STRETCH = 2.0
"""Bounds the logarithm of the 2×2 map's stretch, so that the plane cannot collapse into a line."""


def regressed(inputs: Floats, column: Floats) -> Floats:
    """The least-squares prediction for every row, learnt from the rows that have a value."""
    known = ~np.isnan(column)
    design = np.c_[inputs, np.ones(len(inputs))]
    return np.asarray(design @ np.linalg.lstsq(design[known], column[known])[0])


def axes_of_errors(table: Metadata, features: Floats, errors: Floats, dimensions: int) -> Floats:
    """The datasets' positions. A failed run takes its column's prediction, which changes no regression."""
    explained = np.column_stack([regressed(features, column) for column in errors.T])
    fitted = np.c_[features, explained - explained.mean(axis=0)]
    scores, strengths, _ = np.linalg.svd(fitted, full_matrices=False)
    _require_span(strengths, dimensions)
    plane, depth = np.split(scores[:, :dimensions] * strengths[:dimensions], [2], axis=1)
    plane = plane @ _distance_preserving(plane, features)
    if table.feature_set == PAPER_FEATURES:
        facing = PAPER_SPACE.project(table.features)
        plane = plane @ orthogonal_procrustes(plane, facing - facing.mean(axis=0))[0]
    else:
        plane = _harder_to_the_right(plane, explained.mean(axis=1))
    return np.column_stack([plane, _longer_tail_up(depth)])


def axes_of_differences(table: Metadata, features: Floats, leads: Floats, dimensions: int) -> Floats:
    """The positions from which the leads are predicted best. Each source counts once."""
    filled = np.where(
        np.isnan(leads), np.column_stack([regressed(features, each) for each in leads.T]), leads
    )
    weights = shared_weights(table.families)
    moments = Moments.of(centred(features, weights), centred(filled, weights), weights)
    z = features @ moments.axes(usual_penalty(int(features.any(axis=0).sum())), dimensions)[0]
    _require_span(z.std(axis=0), dimensions)
    return _longer_tail_up(z / z.std(axis=0))


def _require_span(strengths: Floats, dimensions: int) -> None:
    if strengths[1] <= 1e-6 * strengths[0]:
        raise InputError("The features vary along one line only, so they do not span a plane.")
    if strengths[dimensions - 1] <= 1e-6 * strengths[0]:
        raise InputError("The features vary in one plane only, so they do not span three dimensions.")


def _distance_preserving(z: Floats, features: Floats) -> Floats:
    """The 2×2 map under which distances correlate best with those between the features."""
    rows = np.random.default_rng(0).permutation(len(z))[:MOST_ROWS_FOR_DISTANCES]
    wanted = pdist(features[rows])
    if wanted.std() <= 1e-9 * wanted.mean():
        return np.eye(2)

    def mapping(shape: Floats) -> Floats:
        return np.array([[1, 0], [shape[0], np.exp(shape[1])]])

    def mismatch(shape: Floats) -> float:
        return -float(np.corrcoef(wanted, pdist(z[rows] @ mapping(shape)))[0, 1])

    return mapping(minimize(mismatch, np.zeros(2), bounds=[(-MOST_STRETCH, MOST_STRETCH)] * 2).x)


def _harder_to_the_right(z: Floats, difficulty: Floats) -> Floats:
    """Turn the axes so that hard datasets lie to the right, and the other axis's longer tail points up."""
    across, up = np.linalg.lstsq(z, difficulty)[0]
    angle = np.arctan2(up, across)
    turned = z @ np.array([[np.cos(angle), -np.sin(angle)], [np.sin(angle), np.cos(angle)]])
    return np.column_stack([turned[:, 0], _longer_tail_up(turned[:, 1])])


def _longer_tail_up(z: Floats) -> Floats:
    return np.asarray(z * np.copysign(1, (z**3).sum(axis=0)))
