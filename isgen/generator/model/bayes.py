"""What a classifier that knows the model makes of a row, and its error, which is the Bayes error."""

from dataclasses import replace

import numpy as np
import scipy

from isgen._support.arrays import Bools, Floats, Ints
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import Mixture, Size, softmax
from isgen.generator.model.sampling import ROUNDING_VARIANCE, Draws, accepted_rows, proposals, sample

_MOST_ROWS, _FEWEST_ROWS, _WORK = 40_000, 4_000, 2e8
_MOST_CELLS = 4_000_000

_RULES_WORK, _MOST_RULES_ROWS, _FEWEST_RULES_ROWS = 1.5e6, 20_000, 1000
_IMPUTATIONS = 8
"""For each component, where values are missing."""


def bayes_error(model: Mixture, size: Size, challenges: Challenges) -> float:
    """Estimate the Bayes error from the true posterior on a large sample: steadier than counting errors.

    Skew and irrelevant attributes change no information, so they are left out.
    """
    counts = challenges.class_counts(model.class_shares, size.rows)
    shares = model.class_shares if challenges.imbalance is None else counts / size.rows
    transitions = _transitions(challenges, shares)
    if model.rules:
        # Its posterior is an approximation, so its errors are counted. That cannot flatter it.
        classes, posterior = judged_sample(model, shares, challenges.missing_share)
        return float(1 - transitions[classes, (posterior @ transitions).argmax(axis=1)].mean())

    sources = model.factors.shape[1]
    work_per_row = size.components * (sources * size.continuous + 20 * size.attributes)
    rows = int(np.clip(_WORK / work_per_row, min(_FEWEST_ROWS, _MOST_CELLS // size.attributes), _MOST_ROWS))
    draws = Draws.of(replace(size, rows=max(rows, size.labels[1], size.classes)), 0)
    draws = draws if model.residuals is None else draws.with_residuals()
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
    return float(1 - (softmax(evidence) @ transitions).max(axis=1).mean())


def is_too_wide(rows: int, attributes: int) -> bool:
    """Whether a model of such a table takes so much chance for signal that its Bayes error misleads."""
    return 10 * attributes > rows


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


def affordable_rows(model: Mixture, work: float = _RULES_WORK) -> int:
    cells = len(model.owners) * (model.continuous + model.categorical + 2)
    return int(np.clip(work / cells, _FEWEST_RULES_ROWS, _MOST_RULES_ROWS))


def judged_sample(model: Mixture, shares: Floats, missing_share: float) -> tuple[Ints, Floats]:
    """A large sample's classes, and for each of its rows the posterior of each class."""
    assert model.rules is not None
    rng, count = np.random.default_rng(0), affordable_rows(model, _RULES_WORK / (3 if missing_share else 1))
    classes = np.searchsorted(np.cumsum(shares)[:-1], (np.arange(count) + 0.5) / count)
    rows = accepted_rows(model, classes, np.arange(count), seed=0)
    if missing_share:
        rows[rng.random(rows.shape) < missing_share] = np.nan
        evidence = mixture_evidence(model, rows, rng)
    else:
        evidence = mixture_evidence(model, rows) + _log(model.rules.acceptance(rows))
    return classes, softmax(evidence + _log(shares / _acceptance_rates(model)))


def mixture_evidence(model: Mixture, rows: Floats, rng: np.random.Generator | None = None) -> Floats:
    """Rows by classes: the log chance that the class's components propose the row's known values.

    With ``rng`` it is the chance that the rules also accept the row, over draws of its missing values.
    """
    assert model.rules is not None
    evidence = np.full((len(rows), len(model.class_shares)), -np.inf)
    for component, owner in enumerate(model.owners):
        density, means, covariances = _component_density(model, component, rows)
        if rng is not None:
            filled = (_filled(model, component, rows, means, covariances, rng) for _ in range(_IMPUTATIONS))
            density += _log(np.mean([model.rules.acceptance(each)[:, owner] for each in filled], axis=0))
        evidence[:, owner] = np.logaddexp(evidence[:, owner], density + _log(model.weights[component]))
    return evidence


def _component_density(model: Mixture, component: int, rows: Floats) -> tuple[Floats, Floats, Floats]:
    """The log chance of each row's known values, and the mean and covariance of its factors given them.

    A recorded number says only in which interval the Gaussian value lay. The intervals are taken in turn,
    and after each the factors are approximated by a Gaussian again (assumed density filtering).
    """
    assert model.recording is not None
    assert model.residuals is not None
    numbers, codes = rows[:, : model.continuous], rows[:, model.continuous :]
    lows, highs = model.recording.intervals(np.nan_to_num(numbers))
    lows[np.isnan(numbers)], highs[np.isnan(numbers)] = -np.inf, np.inf
    sources = model.factors.shape[1]
    means, covariances = np.zeros((len(rows), sources)), np.tile(np.eye(sources), (len(rows), 1, 1))
    density = np.zeros(len(rows))
    for index, loadings in enumerate(model.factors[component].T):
        shared = covariances @ loadings
        deviation = np.sqrt(np.maximum(shared @ loadings, 0) + model.residuals[component, index] ** 2 + 1e-12)
        centre = model.means[component, index] + means @ loadings
        chance, shift, shrinkage = _truncated(
            (lows[:, index] - centre) / deviation, (highs[:, index] - centre) / deviation
        )
        density += chance
        shared /= deviation[:, None]
        means += shared * shift[:, None]
        covariances -= shared[:, :, None] * (shared * shrinkage[:, None])[:, None, :]
    for chances, column in zip(model.label_probabilities[component], codes.T, strict=True):
        density += np.where(np.isnan(column), 0, _log(chances)[np.nan_to_num(column).astype(np.int64)])
    return density, means, covariances


def _truncated(low: Floats, high: Floats) -> tuple[Floats, Floats, Floats]:
    """For a standard normal between two bounds: the log chance, the mean, and one less the variance."""
    # The lower tail is the precise one, so an interval above zero is mirrored.
    low, high = np.clip(low, -1e4, 1e4 - 1), np.clip(high, 1 - 1e4, 1e4)
    sign = np.where(low + high > 0, -1, 1)
    low, high = np.minimum(sign * low, sign * high), np.maximum(sign * low, sign * high)
    below_high = scipy.special.log_ndtr(high)
    chance = below_high + np.log(np.maximum(-np.expm1(scipy.special.log_ndtr(low) - below_high), 1e-12))
    at_low, at_high = (np.exp(-(bound**2) / 2 - chance) / np.sqrt(2 * np.pi) for bound in (low, high))
    mean = np.clip(at_low - at_high, low, high)
    return chance, sign * mean, np.clip(mean**2 + high * at_high - low * at_low, 0, 1)


def _filled(
    model: Mixture, component: int, rows: Floats, means: Floats, covariances: Floats, rng: np.random.Generator
) -> Floats:
    """The rows, with each missing value drawn from the component, given the known ones."""
    assert model.recording is not None
    assert model.residuals is not None
    roots = np.linalg.cholesky(covariances + 1e-8 * np.eye(means.shape[1]))
    factors = means + np.einsum("rij,rj->ri", roots, rng.standard_normal(means.shape))
    own = model.residuals[component] * rng.standard_normal((len(rows), model.continuous))
    numbers = model.recording.numbers(model.means[component] + factors @ model.factors[component] + own)
    bounds = np.cumsum(model.label_probabilities[component], axis=1)
    codes = np.minimum(
        (rng.random((len(rows), model.categorical, 1)) > bounds).sum(axis=2), model.label_counts - 1
    )
    return np.where(np.isnan(rows), np.hstack([numbers, codes]), rows)


def _acceptance_rates(model: Mixture) -> Floats:
    """The share of each class's proposals that the rules accept."""
    assert model.rules is not None
    count = len(model.class_shares)
    classes = np.repeat(np.arange(count), max(10_000 // count, 100))
    rows, _ = proposals(model, classes, np.arange(len(classes)), seed=1)
    chances = model.rules.acceptance(rows)[np.arange(len(classes)), classes]
    return np.asarray(np.maximum(chances.reshape(count, -1).mean(axis=1), 1e-3))


def _log(chances: Floats) -> Floats:
    return np.log(np.maximum(chances, 1e-300))
