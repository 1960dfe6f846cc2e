"""The Bayes error of a mixture: the least plain error that any classifier can expect on it."""

from dataclasses import replace

import numpy as np

from isgen.arrays import Floats
from isgen.generator.model.mixture import Mixture
from isgen.generator.model.sampling import ROUNDING_VARIANCE, Draws, sample
from isgen.generator.model.size import Size

_MOST_ROWS, _FEWEST_ROWS, _WORK = 40_000, 4_000, 2e8


def bayes_error(model: Mixture, size: Size) -> float:
    """The true posterior's mean doubt over a large sample, which is steadier than counting errors."""
    work_per_row = size.components * (size.continuous**2 + 20 * size.attributes)
    rows = int(np.clip(_WORK / work_per_row, _FEWEST_ROWS, _MOST_ROWS))
    columns = sample(model, Draws.of(replace(size, rows=rows), 0)).columns
    evidence = np.full((size.classes, rows), -np.inf)
    for component, owner in enumerate(model.owners):
        prior = _log(model.class_shares[owner] * model.weights[component])
        evidence[owner] = np.logaddexp(evidence[owner], prior + _log_density(model, component, columns))
    return float(np.mean(1 - 1 / np.exp(evidence - evidence.max(axis=0)).sum(axis=0)))


def _log_density(model: Mixture, component: int, columns: Floats) -> Floats:
    """Up to a constant that all components share."""
    mean = model.means[component]
    _, widths, axes = np.linalg.svd(model.factors[component])
    # The rounding of the values keeps a flat component's density finite.
    widths = np.sqrt(widths**2 + ROUNDING_VARIANCE)
    standard = (axes / widths[:, None]) @ (columns[: len(mean)] - mean[:, None])
    density: Floats = -0.5 * (standard**2).sum(axis=0) - np.log(widths).sum()
    for chances, codes in zip(model.label_probabilities[component], columns[len(mean) :], strict=True):
        density += _log(chances)[codes.astype(np.int64)]
    return density


def _log(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, 1e-300))
