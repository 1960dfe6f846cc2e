"""Fitting a space: Eq. 1 of Muñoz and Smith-Miles (2017), which is a regression of rank two."""

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.optimize import minimize
from scipy.spatial.distance import pdist

from isgen.arrays import Bools, Floats
from isgen.errors import InputError
from isgen.features.registry import paper_transform
from isgen.space.metadata.table import Metadata
from isgen.space.projection import Fit, ForeignSpace, PowerScaling, Projection
from isgen.space.space import PAPER_SPACE, Space

FEWEST_ROWS = 5
MOST_ROWS_FOR_DISTANCES = 600
MOST_STRETCH = 2.0
"""Bounds the logarithm of the 2×2 map's stretch, so that the plane cannot collapse into a line."""


def fit_space(table: Metadata, name: str) -> tuple[Projection, Fit]:
    if len(table.names) < FEWEST_ROWS:
        raise InputError(
            f"A space needs at least {FEWEST_ROWS} datasets with results, and there are {len(table.names)}."
        )
    varies = _varies(np.c_[table.features, table.errors])
    live_features, live_errors = np.split(varies, [len(table.feature_names)])
    if not live_errors.any():
        raise InputError("No algorithm's errors differ between the datasets, so there is nothing to fit.")
    errors = _standardised_errors(table.errors[:, live_errors], table.measurable and table.scale.is_error)
    projection: Projection
    if table.measurable:
        transformed = paper_transform(table.features)
        mean = transformed.mean(axis=0)
        deviation = np.where(live_features, transformed.std(axis=0, ddof=1), PAPER_SPACE.deviation)
        features = (transformed - mean) / deviation * live_features
        matrix = _matrix(features, errors, facing=PAPER_SPACE.project(table.features))
        projection = Space(name, mean, deviation, matrix)
    else:
        scaling = PowerScaling.of(table.features)
        features = scaling(table.features)
        projection = ForeignSpace(name, scaling, _matrix(features, errors, facing=None))
    columns = np.c_[features[:, live_features], errors]
    return projection, _judged(features @ projection.matrix, columns, _column_names(table), varies)


def _varies(columns: Floats) -> Bools:
    return np.asarray(np.fmax.reduce(columns) > np.fmin.reduce(columns))


def _standardised_errors(errors: Floats, as_the_paper: bool) -> Floats:
    if not as_the_paper:
        return PowerScaling.of(errors)(errors)
    roots = np.sqrt(errors)
    return np.asarray((roots - np.nanmean(roots, axis=0)) / np.nanstd(roots, axis=0, ddof=1))


def _regressed(inputs: Floats, column: Floats) -> Floats:
    """The least-squares prediction for every row, learnt from the rows that have a value."""
    known = ~np.isnan(column)
    design = np.c_[inputs, np.ones(len(inputs))]
    return np.asarray(design @ np.linalg.lstsq(design[known], column[known])[0])


def _matrix(features: Floats, errors: Floats, facing: Floats | None) -> Floats:
    """Fit the projection matrix. A failed run takes its column's prediction, which changes no regression."""
    explained = np.column_stack([_regressed(features, column) for column in errors.T])
    fitted = np.c_[features, explained - explained.mean(axis=0)]
    scores, strengths, _ = np.linalg.svd(fitted, full_matrices=False)
    if strengths[1] <= 1e-6 * strengths[0]:
        raise InputError("The features vary along one line only, so they do not span a plane.")
    z = scores[:, :2] * strengths[:2]
    z = z @ _distance_preserving(z, features)
    if facing is None:
        z = _harder_to_the_right(z, explained.mean(axis=1))
    else:
        z = z @ orthogonal_procrustes(z, facing - facing.mean(axis=0))[0]
    # The paper's scale, which the generator's tolerance and the map's grid assume.
    z /= np.sqrt(z.var(axis=0, ddof=1).mean())
    return np.asarray(np.linalg.lstsq(features, z, rcond=1e-10)[0])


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
    return np.asarray(turned * [1, np.copysign(1, (turned[:, 1] ** 3).sum())])


def _column_names(table: Metadata) -> list[str]:
    """Name the columns, keeping a prefix only where a feature and an algorithm share a name."""
    shared = set(table.feature_names) & set(table.algorithms)
    groups = (("feature_", table.feature_names), ("algo_", table.algorithms))
    return [prefix + name if name in shared else name for prefix, names in groups for name in names]


def _judged(z: Floats, columns: Floats, names: list[str], varies: Bools) -> Fit:
    residuals = np.array([np.nansum((column - _regressed(z, column)) ** 2) for column in columns.T])
    r2 = 1 - residuals / np.nansum(columns**2, axis=0)
    return Fit(
        float(residuals.sum()),
        dict(zip((names[index] for index in np.flatnonzero(varies)), r2.tolist(), strict=True)),
        tuple(names[index] for index in np.flatnonzero(~varies)),
    )
