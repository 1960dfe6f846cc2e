"""Rebuild the generator's surrogate: ``python -m tools.train_surrogate FOLDER``.

Run it whenever the knobs, the features or the quick learners change. The folder keeps the measured batches,
so an interrupted run resumes. Start with an empty one after such a change.
"""

import argparse
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from rich.progress import track
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from isgen._support.arrays import Floats
from isgen.data import Dataset, complete
from isgen.data.corpus import catalogue, load_table, shipped_measurements
from isgen.errors import InputError
from isgen.features.registry import (
    FEATURE_KEYS,
    LANDMARKER_FEATURES,
    LANDMARKER_KEYS,
    PAPER_FEATURES,
    SPACE_FEATURES,
)
from isgen.generator import surrogate as shipped
from isgen.generator.knobs import N_KNOBS, KnobModels
from isgen.generator.model.recipe import Recipe
from isgen.generator.planning import LOG_UNIT, N_SIZES, Planner, Scope
from isgen.generator.quality import LEAST_ATTRIBUTES, LEAST_ROWS, PLANNED, judge
from isgen.generator.search import Objective
from isgen.generator.settings import GeneratorSettings
from isgen.generator.surrogate import PROFILE_KEYS, RealTables, Surrogate, profile_columns
from isgen.space import PAPER_SPACE
from isgen.space.winners import winners

BATCH = 250
BATCHES = (48, 48, 64)
"""In each round. The first tries random models, and the others models near plans of the network so far."""
NEAR_A_PLAN, MOST_EXAMPLE_ATTRIBUTES = 20, 80
CHEAP_SECONDS = 0.005
"""A model that costs more is measured less often, or the costly ones would take nearly all of the time."""
LANDMARKED_SHARE = 0.25
"""Landmarkers cost ten times the features. The other models' are filled in from their measured profiles."""
LANDMARKERS = profile_columns(*LANDMARKER_KEYS)


class Model(NamedTuple):
    scope: Scope
    choice: Floats
    is_landmarked: bool


def column_statistics(table: Dataset) -> Floats:
    """In the order of ``COLUMN_STATISTICS``. A column of two values counts as one of labels."""
    counts = [np.unique(column, return_counts=True)[1] for column in table.values.T]
    distinct, commonest = np.array([(len(each), each.max()) for each in counts]).T / table.n_rows
    is_number = (table.label_counts == 0) & (distinct * table.n_rows > 2.5)
    numbers = table.values[:, is_number]
    statistics = np.full(len(shipped.COLUMN_STATISTICS), np.nan)
    statistics[0] = 1 - is_number.mean()
    if is_number.any():
        skewness = np.log(
            0.2 + np.abs(np.mean(((numbers - numbers.mean(axis=0)) / numbers.std(axis=0)) ** 3, axis=0))
        )
        statistics[1:4] = (
            np.log(distinct[is_number]).mean(),
            skewness.mean(),
            np.sqrt(commonest[is_number]).mean(),
        )
    if is_number.sum() > 1:
        statistics[4] = np.sqrt(np.abs(np.corrcoef(numbers.T))[np.triu_indices(is_number.sum(), 1)].mean())
    if not is_number.all():
        statistics[5] = commonest[~is_number].mean()
    return statistics


def profile(table: Dataset, values: dict[str, float]) -> Floats:
    features = SPACE_FEATURES.transform(SPACE_FEATURES.vector(values))
    return np.concatenate([features, column_statistics(table), judge(table).soundness])


def real_tables() -> RealTables:
    measured = {each.name: each.values for each in shipped_measurements()}
    # A toy cannot be followed by a sound table, and a table of thousands of genes not by a quick search.
    entries = [
        entry
        for entry in catalogue()
        if not (entry.rule_made or entry.flaw)
        and measured[entry.name]["rows"] >= 1.5 * LEAST_ROWS
        and LEAST_ATTRIBUTES <= measured[entry.name]["attributes"] <= MOST_EXAMPLE_ATTRIBUTES
    ]
    profiles = [profile(complete(load_table(entry.name)), measured[entry.name]) for entry in entries]
    return RealTables(np.array([entry.source for entry in entries]), np.array(profiles))


def random_settings(rng: np.random.Generator, chance: float) -> GeneratorSettings:
    """Each setting is fixed with this chance."""
    while True:
        fewest, most = np.sort(np.rint(2 * (shipped.MOST_LABELS / 2) ** rng.random(2) ** 2))
        values = {
            "rows": round(20 * (shipped.MOST_ROWS / 20) ** rng.random()),
            "continuous": int(rng.choice([0, round(40 ** rng.random())], p=[0.3, 0.7])),
            "categorical": int(rng.choice([0, round(30 ** rng.random())])),
            "classes": round(2 * 12 ** rng.random() ** 2),
            "labels": (int(fewest), int(most)),
            "components": int(rng.integers(2, 25)),
            "imbalance": float(200 ** (rng.random() ** 2)),
            "label_noise": shipped.MOST_SHARE * rng.random() ** 2,
            "irrelevant": int(64 ** rng.random()),
            "missing_share": shipped.MOST_SHARE * rng.random() ** 1.5,
            "skew": float(np.clip(rng.uniform(-0.2, 1.2), 0, 1)),
        }
        try:
            settings = GeneratorSettings(
                **{key: value for key, value in values.items() if rng.random() < chance}
            )
            settings.check_together()
        except InputError:
            continue
        return settings


def random_model(rng: np.random.Generator) -> Model:
    scope = Scope.of(random_settings(rng, rng.choice([0, 0.2])), sound=rng.random() < 0.75)
    choice = scope.random_choices(1, rng)[0]
    choice[[1, 3]] = scope.low[[1, 3]] + (choice - scope.low)[[1, 3]] * rng.random(2)
    choice[2] = rng.uniform(-0.5, 1.15)
    choice[N_SIZES:] = rng.uniform(-0.1, 1.05, N_KNOBS) * np.where(rng.random(N_KNOBS) < 0.5, 0.6, 1)
    return Model(scope, np.clip(choice, scope.low, scope.high), rng.random() < LANDMARKED_SHARE)


def planned_models(surrogate: Surrogate, rng: np.random.Generator) -> list[Model]:
    """Models around a plan for a random target, so that the network learns most where searches go."""
    space = winners().space if rng.random() < 0.25 else PAPER_SPACE
    settings, is_sound = random_settings(rng, rng.choice([0, 0, 0.2])), rng.random() < 0.85
    if rng.random() < 0.5:
        known = space.features.pick(surrogate.real.profiles[rng.integers(len(surrogate.real.sources))])
        target, likeness = space.project_transformed(known) + rng.normal(0, 0.3, 2), 1.0
    else:
        target, likeness = rng.uniform(-3.2, 3.2, 2) * (0.9 if is_sound else 1.1), 0.01 ** rng.random()
    if rng.random() < 0.1 and not settings.rows:
        settings = replace(settings, rows=round(3000 * (shipped.MOST_ROWS / 3000) ** rng.random()))
    scope = Scope.of(settings, sound=is_sound)
    scope = scope.smooth() if rng.random() < 0.06 else scope
    planner = Planner(scope, Objective.at(tuple(target), space), surrogate, PLANNED if is_sound else None)
    nearby = rng.normal(planner.plan(rng, likeness).choice, 0.07, (NEAR_A_PLAN, N_SIZES + N_KNOBS))
    # Some hundreds of rows teach the most for their cost, so most of a large plan's models are smaller.
    fewer = np.minimum(nearby[:, 0], rng.uniform(*np.log((200, 900)) / LOG_UNIT, NEAR_A_PLAN))
    nearby[:, 0] = np.where(rng.random(NEAR_A_PLAN) < 0.7, fewer, nearby[:, 0])
    return [
        Model(scope, choice, space.features.has_landmarkers or rng.random() < LANDMARKED_SHARE)
        for choice in np.clip(nearby, scope.low, scope.high)
    ]


def observe(scope: Scope, choice: Floats, is_landmarked: bool, rng: np.random.Generator) -> Floats | None:
    """The network's inputs, and then the profile of one sample without its known factors."""
    size, settings = scope.size(choice), scope.settings
    cost = size.cost_with(settings.irrelevant or 0) + 3e-8 * size.rows * size.classes * size.attributes
    if rng.random() > (CHEAP_SECONDS / cost) ** 1.1 or size.rows > shipped.MOST_ROWS:
        return None
    model = KnobModels(size, settings.fixed_imbalance, rng).mixture(choice[N_SIZES:])
    recipe = Recipe(model, size.rows, int(rng.integers(2**32)), settings.challenges)
    try:
        recipe.check()
    except InputError:
        return None
    table = complete(recipe.draw(recipe.draws()))
    values = {"rows": size.rows, "attributes": table.n_attributes, "classes": size.classes}
    for features in [PAPER_FEATURES] + [LANDMARKER_FEATURES] * is_landmarked:
        values |= dict(zip(features.keys, features.measure(table).tolist(), strict=True))
    scope = scope.at_size(size)
    candidate = scope.candidates(np.clip(choice, scope.low, scope.high)[None])
    return np.append(candidate.inputs()[0], profile(table, values) / candidate.known_factors()[0])


def observe_batch(surrogate: Surrogate | None, path: Path) -> Floats:
    if not path.exists():
        rng, seen = np.random.default_rng(list(map(int, path.stem.split("-")))), []
        with threadpool_limits(1):
            while len(seen) < BATCH:
                models = planned_models(surrogate, rng) if surrogate else [random_model(rng)]
                seen += [row for model in models if (row := observe(*model, rng)) is not None]
        np.save(path, seen)
    return np.load(path)


def trained(inputs: Floats, outputs: Floats, layers: tuple[int, ...], activation: str) -> MLPRegressor:
    """Each stage makes about the same number of steps, however many rows there are."""
    network = MLPRegressor(
        hidden_layer_sizes=layers, activation=activation, alpha=0.02, batch_size=128, random_state=0
    )
    network.set_params(warm_start=True, n_iter_no_change=10**6)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, epochs in ((3e-3, 40), (1e-3, 20), (2e-4, 10)):
            network.set_params(learning_rate_init=rate, max_iter=epochs)
            network.fit(inputs.astype(np.float32), outputs.astype(np.float32))
    return network


def fit(observations: Floats, real: RealTables) -> Surrogate:
    inputs, seen = np.split(observations, [-len(PROFILE_KEYS)], axis=1)
    centre, unit = np.nanmean(seen, axis=0), np.nanstd(seen, axis=0)
    # A feature counts for more the further it moves a point on the paper's map.
    unit[profile_columns(*FEATURE_KEYS)] /= 1 + 5 * np.linalg.norm(PAPER_SPACE.matrix, axis=1)
    unit[shipped.SOUNDNESS] /= 2
    outputs = np.nan_to_num((seen - centre) / unit)

    has_landmarkers = ~np.isnan(seen[:, LANDMARKERS[0]])
    clues = np.hstack([inputs, np.delete(outputs, LANDMARKERS, axis=1) / 2])
    filler = trained(clues[has_landmarkers], outputs[has_landmarkers][:, LANDMARKERS], (64,), "tanh")
    outputs[np.ix_(~has_landmarkers, LANDMARKERS)] = filler.predict(clues[~has_landmarkers])

    network = trained(inputs, outputs, (128, 128, 96), "tanh")
    weights, biases = network.coefs_, network.intercepts_
    weights[-1], biases[-1] = weights[-1] * unit, biases[-1] * unit + centre
    # Weights that training has shrunk to subnormal numbers would slow Intel's processors tenfold.
    rounded = ([np.round(each, 7).astype(np.float32) for each in arrays] for arrays in (weights, biases))
    return Surrogate(*rounded, real)


def save(surrogate: Surrogate) -> None:
    layers = {f"weights{index}": each for index, each in enumerate(surrogate.weights)}
    layers |= {f"biases{index}": each for index, each in enumerate(surrogate.biases)}
    np.savez_compressed(shipped.SURROGATE_FILE, **layers, **surrogate.real._asdict())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    folder.mkdir(exist_ok=True)
    real, surrogate, batches = real_tables(), None, []
    with ProcessPoolExecutor() as pool:
        for number, count in enumerate(BATCHES):
            paths = [folder / f"{number}-{batch}.npy" for batch in range(count)]
            batches += track(pool.map(partial(observe_batch, surrogate), paths), f"Round {number + 1}", count)
            surrogate = fit(np.concatenate(batches), real)
            save(surrogate)


if __name__ == "__main__":
    main()
