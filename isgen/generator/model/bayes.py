"""The Bayes error of a model: the least plain error that any classifier can expect on it."""

from dataclasses import replace

import numpy as np

from isgen.arrays import Bools, Floats, Ints
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.draws import Draws
from isgen.generator.model.mixture import Mixture, softmax
from isgen.generator.model.sampling import ROUNDING_VARIANCE, sample
from isgen.generator.model.size import Size

_MOST_ROWS, _FEWEST_ROWS, _WORK = 40_000, 4_000, 2e8
_MOST_CELLS = 4_000_000


def bayes_error(model: Mixture, size: Size, challenges: Challenges) -> float:
    """Estimate the Bayes error from the true posterior on a large sample: steadier than counting errors.

    Skew and irrelevant attributes change no information, so they are left out.
    """
    sources = model.factors.shape[1]
    work_per_row = size.components * (sources * size.continuous + 20 * size.attributes)
    rows = int(np.clip(_WORK / work_per_row, min(_FEWEST_ROWS, _MOST_CELLS // size.attributes), _MOST_ROWS))
    draws = Draws.of(replace(size, rows=max(rows, size.labels[1], size.classes)), 0)
    draws = draws if model.residuals is None else draws.with_residuals()
    counts = challenges.class_counts(model.class_shares, size.rows)
    shares = model.class_shares if challenges.imbalance is None else counts / size.rows
    columns, components = sample(model, draws, Challenges().class_counts(shares, draws.rows))

    known, patterns = _known_cells(model, components, draws, challenges.missing_share)
    evidence = np.full((draws.rows, size.classes), -np.inf)
    for component, owner in enumerate(model.owners):
        density = _log(shares[owner] * model.weights[component])
        density = density + _log_density(model, component, columns, known, patterns)
        if model.missing is not None and not challenges.missing_share:
            chances = model.missing[component]
            density += _log(1 - chances) @ known + _log(chances) @ ~known
        evidence[:, owner] = np.logaddexp(evidence[:, owner], density)
    return float(1 - (softmax(evidence) @ _transitions(challenges, shares)).max(axis=1).mean())


def _transitions(challenges: Challenges, shares: Floats) -> Floats:
    """For each true class, the chance of each label."""
    wrong = challenges.mislabelling(shares) / np.maximum(shares, 1e-300)[:, None]
    return np.asarray(wrong + np.diag(1 - wrong.sum(axis=1)))


def _known_cells(model: Mixture, components: Ints, draws: Draws, share: float) -> tuple[Bools, list[Ints]]:
    """Which cells are not missing, and the groups of rows that have the same continuous attributes."""
    chances = draws.cell_chances(model.continuous + model.categorical)
    if share:
        # Each pattern costs a factorisation for each component, so the rows share as many as are affordable.
        cost = len(model.owners) * (1e5 + 10 * model.continuous * model.factors.shape[1] ** 2)
        count = min(int(np.clip(10 * _WORK / cost, 20, 2000)), draws.rows)
        evenly = (chances[: model.continuous, :count].argsort(axis=1) + 0.5) / count
        chances[: model.continuous] = evenly[:, np.arange(draws.rows) % count]
        known = chances >= share
    else:
        known = chances >= (0 if model.missing is None else model.missing[components].T)
    _, groups = np.unique(np.packbits(known[: model.continuous or 1], axis=0), axis=1, return_inverse=True)
    order = np.argsort(groups, kind="stable")
    return known, np.split(order, np.flatnonzero(np.diff(groups[order])) + 1)


def _log_density(
    model: Mixture, component: int, columns: Floats, known: Bools, patterns: list[Ints]
) -> Floats:
    """The log density of the known values, up to a constant that all components share."""
    continuous = model.continuous
    density = np.zeros(columns.shape[1])
    # The rounding of the values keeps a flat component's density finite.
    own = np.full(continuous, ROUNDING_VARIANCE)
    own = np.sqrt(own if model.residuals is None else own + model.residuals[component] ** 2)
    offsets = (columns[:continuous] - model.means[component][:, None]) / own[:, None]
    factor = model.factors[component] / own
    for rows in patterns if continuous else ():
        seen = np.flatnonzero(known[:continuous, rows[0]])
        _, widths, axes = np.linalg.svd(factor[:, seen], full_matrices=False)
        values = offsets[np.ix_(seen, rows)]
        along = axes @ values
        squares = ((values - axes.T @ along) ** 2).sum(axis=0) + (1 / (1 + widths**2)) @ along**2
        density[rows] = -0.5 * (squares + np.log1p(widths**2).sum()) - np.log(own[seen]).sum()
    labels = zip(model.label_probabilities[component], columns[continuous:], known[continuous:], strict=True)
    for chances, codes, is_known in labels:
        density += is_known * _log(chances)[codes.astype(np.int64)]
    return density


def _log(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, 1e-300))
