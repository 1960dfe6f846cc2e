"""Fit a space to datasets and their errors: choose the features, find the axes, and outline the result."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import numpy as np
from pydantic import Field

from isgen._support.arrays import Bools, Floats, Ints, Point
from isgen._support.validation import Flag, Whole, validated
from isgen.errors import InputError
from isgen.features.registry import PAPER_FEATURES
from isgen.space.metadata import Metadata
from isgen.space.ranks import Differences
from isgen.space.selector import Moments, centred, usual_penalty
from isgen.space.sources import folds, shared_weights
from isgen.space.space import PAPER_SPACE, Fit, ForeignSpace, KeptFeature, PowerScaling, Projection, Space

if TYPE_CHECKING:
    from scipy import sparse

MOST_SELECTED = 30


@validated(kw_only=True)
class FitOptions:
    select: Annotated[Whole, Field(ge=2, le=MOST_SELECTED, title="The number of features to keep")] | None = (
        None
    )
    differences: Flag = False
    dimensions: Annotated[Literal[2, 3], Field(title="The number of dimensions")] = 2

    def __post_init__(self) -> None:
        if self.select is not None and self.select < self.dimensions:
            raise InputError(
                f"{self.dimensions} dimensions need {self.dimensions} features, not {self.select}."
            )


USUAL_FIT = FitOptions()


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
    from scipy.linalg import orthogonal_procrustes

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
    weights = shared_weights(table.source_ids)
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
    from scipy.optimize import minimize
    from scipy.spatial.distance import pdist

    rows = np.random.default_rng(0).permutation(len(z))[:MOST_ROWS_FOR_DISTANCES]
    wanted = pdist(features[rows])
    if wanted.std() <= 1e-9 * wanted.mean():
        return np.eye(2)

    def mapping(shape: Floats) -> Floats:
        return np.array([[1, 0], [shape[0], np.exp(shape[1])]])

    def mismatch(shape: Floats) -> float:
        from scipy.spatial.distance import pdist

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


DIRECTIONS = 36
LEAST_CORRELATION, MOST_PAIRS = 0.3, 500


def boundary(features: Floats, matrix: Floats) -> tuple[Point, ...]:
    """The corners of a convex outline, from standardised features and the matrix that projects them.

    It holds every mix of values in which each feature keeps to its known range, and each correlated pair
    strays from its line no further than a known dataset does.
    """
    from scipy import sparse
    from scipy.optimize import linprog
    from scipy.spatial import ConvexHull

    used = matrix.any(axis=1) & (features.std(axis=0) > 0)
    features, matrix = features[:, used], matrix[used]
    strays = _strays(features)
    known = strays @ features.T
    limits = {
        "A_ub": sparse.vstack([strays, -strays]),
        "b_ub": np.r_[known.max(axis=1), -known.min(axis=1)],
        "bounds": np.c_[features.min(axis=0), features.max(axis=0)],
    }
    angles = np.linspace(0, 2 * np.pi, DIRECTIONS, endpoint=False)
    furthest = [linprog(-matrix @ (np.cos(angle), np.sin(angle)), **limits).x for angle in angles]
    corners = np.vstack([*furthest, features]) @ matrix
    return tuple((z1, z2) for z1, z2 in corners[ConvexHull(corners).vertices].tolist())


def _strays(features: Floats) -> "sparse.csr_array":
    """A row for each correlated pair: the one feature less the other, or plus it if they run opposite."""
    from scipy import sparse

    correlations = np.triu(np.corrcoef(features.T), 1)
    first, second = np.nonzero(np.abs(correlations) >= LEAST_CORRELATION)
    strongest = np.argsort(-np.abs(correlations[first, second]))[:MOST_PAIRS]
    first, second = first[strongest], second[strongest]
    each = sparse.eye_array(features.shape[1], format="csr")
    return each[first] - each[second] * np.sign(correlations[first, second])[:, None]


FOLDS = 10


class Step(NamedTuple):
    feature: int
    r2: Floats
    """For each target, held out, with this feature and those chosen before it."""


class HeldOut:
    """Regressions through a few axes, each tested on the sources that it was not fitted to."""

    def __init__(self, features: Floats, targets: Floats, weights: Floats, sources: Ints, axes: int) -> None:
        fold, self._axes = folds(sources, FOLDS), axes
        trained, tested, self._total = [], [], np.zeros(targets.shape[1])
        for held in (fold == number for number in np.unique(fold)):
            inputs, wanted = (centred(columns, weights * ~held) for columns in (features, targets))
            trained.append(Moments.of(inputs[~held], wanted[~held], weights[~held]))
            tested.append(Moments.of(inputs[held], wanted[held], weights[held]))
            self._total += weights[held] @ wanted[held] ** 2
        self._trained, self._tested = (
            Moments(*map(np.stack, zip(*each, strict=True))) for each in (trained, tested)
        )

    def r2(self, chosen: Ints) -> Floats:
        """The share of each target's variation that these features explain."""
        to_axes, to_targets = self._trained.among(chosen).axes(usual_penalty(len(chosen)), self._axes)
        explained = self._tested.among(chosen).explained(to_axes @ to_targets).sum(axis=0)
        return np.asarray(explained / self._total)

    def forward(self, offered: Ints, count: int) -> Iterator[Step]:
        """Add the feature that raises the mean R² most, until there are so many."""
        chosen: list[int] = []
        for _ in range(count):
            steps = (
                Step(each, self.r2(np.array([*chosen, each])))
                for each in offered.tolist()
                if each not in chosen
            )
            best = max(steps, key=lambda step: step.r2.mean())
            chosen.append(best.feature)
            yield best


FEWEST_ROWS = 5


class _Columns(NamedTuple):
    """Standardised values, of which those that are not live are 0."""

    values: Floats
    live: Bools


def fit_space(
    table: Metadata, name: str, options: FitOptions = USUAL_FIT, axes: Axes | None = None
) -> tuple[Projection, Fit]:
    """``axes`` finds the positions, in place of the way that the options name."""
    if len(table.names) < FEWEST_ROWS:
        raise InputError(
            f"A space needs at least {FEWEST_ROWS} datasets with results, and there are {len(table.names)}."
        )
    unfitted, features = _standardised_features(table, name)
    targets = _differences(table, options.dimensions) if options.differences else _errors(table)
    names = np.array(_column_names(table))
    constant = tuple(names[~np.r_[features.live, targets.live]].tolist())
    kept = _selected(table, features, targets, options) if options.select else ()
    if kept:
        live = np.isin(table.feature_names, [each.name for each in kept])
        features = _Columns(features.values * live, live)
    axes = axes or (axes_of_differences if options.differences else axes_of_errors)
    z = axes(table, features.values, targets.values[:, targets.live], options.dimensions)
    # The paper's scale, which the generator's tolerance and the map's grid assume.
    z /= np.sqrt(z[:, :2].var(axis=0, ddof=1).mean())
    matrix = np.linalg.lstsq(features.values, z, rcond=1e-10)[0] * features.live[:, None]
    live = np.r_[features.live, targets.live]
    loss, r2 = _judged(features.values @ matrix, np.c_[features.values, targets.values][:, live])
    fit = Fit(
        loss,
        dict(zip(names[live].tolist(), r2.tolist(), strict=True)),
        constant,
        options.differences,
        kept,
        depth=tuple(matrix[:, 2:].ravel().tolist()),
        boundary=boundary(features.values, matrix[:, :2]),
    )
    return replace(unfitted, matrix=matrix[:, :2]), fit


def _varies(columns: Floats) -> Bools:
    return np.asarray(np.fmax.reduce(columns) > np.fmin.reduce(columns))


def _standardised_features(table: Metadata, name: str) -> tuple[Projection, _Columns]:
    live, no_matrix = _varies(table.features), np.empty((0, 2))
    if (measured := table.feature_set) is None:
        scaling = PowerScaling.of(table.features)
        return ForeignSpace(name, scaling, no_matrix), _Columns(scaling(table.features), live)
    transformed = measured.transform(table.features)
    live &= _varies(transformed)
    usual = PAPER_SPACE.deviation if measured == PAPER_FEATURES else 1
    deviation = np.where(live, transformed.std(axis=0, ddof=1), usual)
    space = Space(name, transformed.mean(axis=0), deviation, no_matrix, measured)
    return space, _Columns(space.standardise(table.features) * live, live)


def _errors(table: Metadata) -> _Columns:
    live, values = _varies(table.errors), np.zeros(table.errors.shape)
    if not live.any():
        raise InputError("No algorithm's errors differ between the datasets, so there is nothing to fit.")
    errors = table.errors[:, live]
    as_the_paper = table.measurable and table.scale.is_error
    values[:, live] = _standardised(np.sqrt(errors)) if as_the_paper else PowerScaling.of(errors)(errors)
    return _Columns(values, live)


def _differences(table: Metadata, dimensions: int) -> _Columns:
    has_result, leads = np.isfinite(table.errors).any(axis=1), np.full(table.errors.shape, np.nan)
    leads[has_result] = Differences.of(table.errors[has_result]).leads
    live, values = _varies(leads.round(9)), np.zeros(leads.shape)
    if live.sum() <= dimensions:
        raise InputError(
            f"A fit to differences in {dimensions} dimensions needs {dimensions + 1} algorithms whose "
            f"differences vary, and the table has {live.sum()}."
        )
    values[:, live] = _standardised(leads[:, live])
    return _Columns(values, live)


def _standardised(columns: Floats) -> Floats:
    return np.asarray((columns - np.nanmean(columns, axis=0)) / np.nanstd(columns, axis=0, ddof=1))


def _selected(
    table: Metadata, features: _Columns, targets: _Columns, options: FitOptions
) -> tuple[KeptFeature, ...]:
    offered, count = np.flatnonzero(features.live), options.select or 0
    if count > len(offered):
        raise InputError(f"Cannot keep {count} features of the {len(offered)} whose values vary.")
    if (sources := len(np.unique(table.relatives))) < FOLDS:
        raise InputError(f"Choosing features needs {FOLDS} unrelated datasets, and there are {sources}.")
    wanted = np.nan_to_num(targets.values[:, targets.live])
    held_out = HeldOut(
        features.values, wanted, shared_weights(table.source_ids), table.relatives, options.dimensions
    )
    algorithms, before, kept = np.array(table.algorithms)[targets.live], np.zeros(wanted.shape[1]), []
    for feature, r2 in held_out.forward(offered, count):
        kept.append(
            KeptFeature(
                table.feature_names[feature], float(r2.mean()), _reason(r2 - before, algorithms.tolist())
            )
        )
        before = r2
    return tuple(kept)


def _reason(gains: Floats, algorithms: list[str]) -> str:
    if gains.mean() < 0.0005:
        return "It adds nothing to the held-out fit, and only makes up the number."
    most = int(gains.argmax())
    helped = f"that of {algorithms[most]} by {gains[most]:.3f}"
    return f"It raises the held-out R² by {gains.mean():.3f}, and {helped}."


def _column_names(table: Metadata) -> list[str]:
    """Name the columns, keeping a prefix only where a feature and an algorithm share a name."""
    shared = set(table.feature_names) & set(table.algorithms)
    groups = (("feature_", table.feature_names), ("algo_", table.algorithms))
    return [prefix + name if name in shared else name for prefix, names in groups for name in names]


def _judged(z: Floats, columns: Floats) -> tuple[float, Floats]:
    """The loss, and each column's R²."""
    residuals = np.array([np.nansum((column - regressed(z, column)) ** 2) for column in columns.T])
    return float(residuals.sum()), 1 - residuals / np.nansum(columns**2, axis=0)
