"""How well the map of winners and the selector predict: ``python -m benchmarks.winners [OPTIONS]``."""

import argparse
import time
import warnings
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import combinations, product

import numpy as np
from scipy.stats import spearmanr

import isgen
from isgen._support.arrays import Bools, Floats
from isgen.data import Dataset
from isgen.data.corpus import load_table
from isgen.data.tidy import tidy
from isgen.evaluation.folds import standard_splits
from isgen.evaluation.naming import built_in
from isgen.evaluation.outcome import Outcome, Success
from isgen.evaluation.shipped import shipped_part
from isgen.evaluation.validation import Trial
from isgen.features.registry import ALL_FEATURES, PAPER_FEATURES
from isgen.learners.families import FAMILY_OF, FAMILY_TITLES
from isgen.learners.registry import ON_THE_MAP, TUNED_VERSIONS
from isgen.space import PAPER_SPACE, footprints, measure_dataset
from isgen.space.fitting import FitOptions, fit_space
from isgen.space.metadata import Metadata
from isgen.space.ranks import Differences
from isgen.space.selector import Evidence, Moments, Selector
from isgen.space.sources import shared_weights
from isgen.space.study import Study
from isgen.space.winners import winners
from tools.fit_winners import axes_of_families, corpus_table, fit_winners

SHUFFLES, FOLDS, CLEAR = 5, 10, 0.02
BOOSTERS = ("HistGB", "LightGBM", "XGBoost", "CatBoost")
HALF_ROWS, HALVED_LEARNERS = 400, ("LogReg", "LDA", "NB", "KNN", "CART", "RBF_SVM", "MLP", "LightGBM")
Pairs = Sequence[tuple[int, int]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--halves", action="store_true", help="Also check on disjoint halves of large tables."
    )
    parser.add_argument("--generated", type=int, default=0, help="Also train on so many generated tables.")
    options, table = parser.parse_args(), corpus_table()
    print_maps(table)
    print_tuned_regions()
    print_selector(table)
    if options.halves:
        print_halves(table)
    if options.generated:
        print_with_generated(table, *generated_runs(table, options.generated))


def print_tuned_regions() -> None:
    table = corpus_table((*ON_THE_MAP, *TUNED_VERSIONS.values()))
    space, best, weights = (
        fit_winners(table).space,
        footprints.best(table.errors),
        shared_weights(table.source_ids),
    )
    print(f"With the tuned learners, these have a region: {', '.join(space.regions.families)}.")
    for family in FAMILY_TITLES:
        wins = best[:, [FAMILY_OF[name] == family for name in table.algorithms]].any(axis=1)
        print(f"  {family}: best on {np.average(wins, weights=weights):.0%} of the sources")


def print_maps(table: Metadata) -> None:
    assert table.profiles is not None
    paper = PAPER_SPACE.project(PAPER_FEATURES.pick(table.profiles))
    maps: dict[str, Callable[[Bools], Floats]] = {
        "paper": lambda _trains: paper,
        "winners": lambda trains: _refitted(table, trains, 2),
        "three dimensions": lambda trains: _refitted(table, trains, 3),
        "all landmarkers": lambda _trains: winners().space.standardise(table.features),
    }
    named = table.algorithms.index
    groups = {
        "unlike families": _unlike(table.algorithms),
        "boosting, MLP": [(named(each), named("MLP")) for each in BOOSTERS],
        "boosting, LogReg": [(named(each), named("LogReg")) for each in BOOSTERS],
    }
    weights = shared_weights(table.source_ids)
    for name, positions in maps.items():
        shuffles = [_held_out(table, positions, seed) for seed in range(SHUFFLES)]
        for group, pairs in groups.items():
            rho, side = np.mean([_agreement(each, table.errors, weights, pairs) for each in shuffles], axis=0)
            print(f"{name:17} {group:17} {len(pairs):3} pairs: ρ {rho:.3f}, right side {side:.1%}")


def _unlike(algorithms: Sequence[str]) -> Pairs:
    pairs = combinations(range(len(algorithms)), 2)
    return [(i, j) for i, j in pairs if FAMILY_OF[algorithms[i]] != FAMILY_OF[algorithms[j]]]


def _refitted(table: Metadata, trains: Bools, dimensions: int) -> Floats:
    """Every dataset's position in a space that was fitted to some of them."""
    names, sources = (tuple(np.array(each)[trains]) for each in (table.names, table.sources))
    part = replace(
        table, names=names, sources=sources, features=table.features[trains], errors=table.errors[trains]
    )
    space, fit = fit_space(
        part, "part", FitOptions(differences=True, dimensions=dimensions), axes_of_families
    )
    return space.standardise(table.features) @ np.column_stack([space.matrix, *filter(None, [fit.depth])])


def _held_out(table: Metadata, positions: Callable[[Bools], Floats], seed: int) -> Floats:
    fold = np.random.default_rng(seed).permutation(table.source_ids.max() + 1)[table.source_ids] % FOLDS
    predicted = np.empty(table.errors.shape)
    for held in (fold == number for number in range(FOLDS)):
        z = positions(~held)
        predicted[held] = _leads_at(
            z[held], z[~held], table.errors[~held], shared_weights(table.source_ids)[~held]
        )
    return predicted


def _leads_at(queries: Floats, z: Floats, errors: Floats, weights: Floats) -> Floats:
    leads = np.nan_to_num(Differences.of(errors).leads)
    slopes = Moments.of(np.c_[z, np.ones(len(z))], leads, weights).slopes(1.0)
    return np.c_[queries, np.ones(len(queries))] @ slopes


def _agreement(predicted: Floats, errors: Floats, weights: Floats, pairs: Pairs) -> tuple[float, float]:
    """The pairs' median ρ, and how often the winner is right where two differ clearly, as the pairs' mean."""
    rhos, sides = [], []
    for i, j in pairs:
        guessed, real = predicted[:, i] - predicted[:, j], errors[:, i] - errors[:, j]
        rhos.append(spearmanr(guessed, real, nan_policy="omit").statistic)
        clear = np.abs(real) > CLEAR
        sides.append(np.average(guessed[clear] * real[clear] > 0, weights=weights[clear]))
    return float(np.median(rhos)), float(np.mean(sides))


def print_selector(table: Metadata) -> None:
    selector = Study.of(table, winners().space).selector
    assert selector is not None
    for name, score in (("features", selector.feature_score), ("position", selector.point_score)):
        print(f"Selector by {name}: {score.error:.4f}. {score.progress} {score.verdict}")
        print(f"{score.best_single}: {score.best_single_error:.4f}. Oracle: {score.oracle_error:.4f}.")
    evidence, closed = selector.evidence, []
    for seed in range(SHUFFLES):
        renamed = np.random.default_rng(seed).permutation(evidence.source_ids.max() + 1)[evidence.source_ids]
        closed.append(replace(selector, evidence=evidence._replace(source_ids=renamed)).feature_score.closed)
    print("With other folds it closes", ", ".join(f"{each:.0%}" for each in closed))
    print(f"Its 90% intervals hold {_coverage(selector):.1%} of the errors of sources that it has not seen.")
    shipped = shipped_part(0).defaults()
    shares = [
        _cost_share(name, [shipped[name, each].outcome for each in table.algorithms])
        for name in table.names[::4]
    ]
    print(f"Measuring costs a median of {np.median(shares):.2%} of the runs, and at most {max(shares):.1%}.")


def _coverage(selector: Selector) -> float:
    inside = np.empty(len(selector.z))
    for held in (selector.evidence.source_ids % FOLDS == number for number in range(FOLDS)):
        evidence = Evidence(*(each[~held] for each in selector.evidence))
        trained = replace(selector, evidence=evidence, z=selector.z[~held], features=selector.features[~held])
        for row in np.flatnonzero(held):
            intervals = trained.for_features(selector.features[row]).intervals
            low, high = np.array([intervals[name] for name in selector.algorithms]).T
            errors = selector.evidence.errors[row]
            inside[row] = np.mean((low <= errors) & (errors <= high))
    return float(np.average(inside, weights=selector.evidence.weights))


def generated_runs(table: Metadata, count: int) -> tuple[Floats, Floats]:
    """The features and errors of tables that are generated near the corpus's, with at most 600 rows."""
    rng, profiles, errors = np.random.default_rng(0), [], []
    spots = rng.choice(PAPER_SPACE.project(PAPER_FEATURES.pick(table.profiles)), count)
    for seed, spot in enumerate(spots + rng.normal(0, 0.1, spots.shape)):
        made = isgen.generate(tuple(spot), rows=int(rng.integers(300, 601)), seed=seed, max_evals=200).dataset
        profiles.append(ALL_FEATURES.vector(measure_dataset(made, landmarkers=True).values))
        errors.append([run_error(name, made) for name in table.algorithms])
    return np.array(profiles), np.array(errors)


def print_with_generated(table: Metadata, profiles: Floats, errors: Floats) -> None:
    """Both selectors are judged on the same held-out real sources."""
    selector, whole = Study.of(table, winners().space).selector, np.isfinite(errors).all(axis=1)
    real, features, errors = selector.evidence, ALL_FEATURES.transform(profiles[whole]), errors[whole]
    sources = real.source_ids.max() + 1 + np.arange(len(errors))
    made = Evidence(errors, np.zeros_like(errors, bool), np.ones(len(errors)), sources, errors >= 0)
    chosen = np.empty((SHUFFLES, 2, len(real.errors)))
    for seed, (side, count), fold in product(range(SHUFFLES), enumerate((0, len(errors))), range(FOLDS)):
        held = np.random.default_rng(seed).permutation(sources[0])[real.source_ids] % FOLDS == fold
        evidence = Evidence(*(np.concatenate([a[~held], b[:count]]) for a, b in zip(real, made, strict=True)))
        trained = replace(
            selector, evidence=evidence, features=np.r_[selector.features[~held], features[:count]]
        )
        for row in np.flatnonzero(held):
            choice = trained.for_features(selector.features[row]).algorithm
            chosen[seed, side, row] = real.errors[row, selector.algorithms.index(choice)]
    alone, both = chosen.mean(axis=0)
    shares = real.weights / real.weights.sum()
    gain = shares @ (alone - both)
    margin = np.linalg.norm(np.bincount(real.source_ids, shares * (alone - both - gain)))
    print(f"On the corpus: {shares @ alone:.4f}. With {len(errors)} generated too: {shares @ both:.4f}.")
    print(f"That is a gain of {gain:.4f}, with a standard error of {margin:.4f}.")


def _cost_share(name: str, runs: Sequence[Outcome]) -> float:
    """Processor time for all features, over that of the shipped runs."""
    table = load_table(name)
    measure_dataset(load_table("iris"), landmarkers=True)
    start = time.process_time()
    measure_dataset(table, landmarkers=True)
    seconds = time.process_time() - start
    return seconds / sum(each.train_seconds + each.test_seconds for each in runs if isinstance(each, Success))


def print_halves(table: Metadata) -> None:
    """Landmarkers share a sample's luck with the errors. On other rows of the same table they cannot."""
    assert table.profiles is not None
    space, rows = winners().space, table.profiles[:, ALL_FEATURES.keys.index("rows")]
    large = {table.source_ids[row]: row for row in np.flatnonzero(rows >= 2 * HALF_ROWS)}
    columns = [table.algorithms.index(name) for name in HALVED_LEARNERS]
    errors, predicted = [], []
    for source, row in large.items():
        halves = _halves(load_table(table.names[row]))
        errors.append([run_error(name, halves[0]) for name in HALVED_LEARNERS])
        others = table.source_ids != source
        known = (
            space.project(table.features[others]),
            table.errors[others],
            shared_weights(table.source_ids[others]),
        )
        z = np.array([measure_dataset(half, space=space).z for half in halves])
        predicted.append(_leads_at(z, *known)[:, columns])
    for name, guesses in zip(("the same", "other"), np.swapaxes(predicted, 0, 1), strict=True):
        rho, side = _agreement(guesses, np.array(errors), np.ones(len(large)), _unlike(HALVED_LEARNERS))
        print(
            f"{len(large)} tables, landmarkers on {name} {HALF_ROWS} rows: ρ {rho:.3f}, right side {side:.1%}"
        )


def _halves(table: Dataset) -> list[Dataset]:
    rows = np.random.default_rng(0).permutation(table.n_rows)[: 2 * HALF_ROWS].reshape(2, -1)
    return [tidy(replace(table, values=table.values[each], y=table.y[each])) for each in rows]


def run_error(algorithm: str, table: Dataset) -> float:
    with warnings.catch_warnings(action="ignore"):
        outcome = Trial(
            built_in(algorithm).make({}, 0).build, table, standard_splits(table), time_limit=180
        ).run()
    return outcome.scores.error if isinstance(outcome, Success) else np.nan


if __name__ == "__main__":
    main()
