"""Fitting a space: standardise a table, choose among its features, find the axes, and judge them."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.errors import InputError
from isgen.features.registry import PAPER_FEATURES
from isgen.space.differences import Differences
from isgen.space.families import shared_weights
from isgen.space.fitting.axes import Axes, axes_of_differences, axes_of_errors, regressed
from isgen.space.fitting.boundary import boundary
from isgen.space.fitting.options import USUAL_FIT, FitOptions
from isgen.space.fitting.selection import FOLDS, HeldOut
from isgen.space.metadata.table import Metadata
from isgen.space.projection import Fit, ForeignSpace, KeptFeature, PowerScaling, Projection
from isgen.space.space import PAPER_SPACE, Space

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
        features.values, wanted, shared_weights(table.families), table.relatives, options.dimensions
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
