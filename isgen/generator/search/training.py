"""Rebuild the surrogate's weights: ``python -m isgen.generator.search.training``.

Run it whenever the knobs, the features or the quick learners change.
"""

import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from rich.progress import track
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor
from threadpoolctl import threadpool_limits

from isgen.arrays import Floats, Singles
from isgen.features.registry import paper_transform
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.draws import Draws
from isgen.generator.model.table import draw_table, features_of
from isgen.generator.quality import judge
from isgen.generator.request import Request
from isgen.generator.search import surrogate as limits
from isgen.generator.search.knobs import N_KNOBS, KnobFamily
from isgen.generator.search.objective import Objective
from isgen.generator.search.planning import plan
from isgen.generator.search.scopes import N_CHOICES, Scope, other_scopes, sound_scopes
from isgen.generator.search.surrogate import WEIGHTS_FILE, Candidates, Surrogate
from isgen.space import PAPER_SPACE

RANDOM_SETTINGS, AIMED_ROUNDS, TARGETS_PER_ROUND, SETTINGS_PER_TARGET = 80_000, 2, 6_000, 8
CHEAP_SECONDS = 0.001
BATCH = 500
VITALS_UNIT = np.array([0.12, 1.2, 0.12])

Observation = tuple[Singles, Floats]


def random_challenges(rng: np.random.Generator) -> Challenges:
    has = rng.random(5) < 0.35 * (rng.random() < 0.45)
    noise, missing = limits.MOST_SHARE * rng.random(2) ** 1.5
    return Challenges(
        imbalance=float(200 ** (rng.random() ** 2)) if has[0] else None,
        label_noise=has[1] * noise,
        irrelevant=int(has[2] * limits.MOST_ATTRIBUTES ** rng.random()),
        missing_share=has[3] * missing,
        skew=has[4] * min(1.2 * rng.random(), 1),
    )


def random_scope(rng: np.random.Generator) -> Scope:
    some, none = (1, limits.MOST_ATTRIBUTES if rng.random() < 0.4 else 16), (0, 0)
    continuous, categorical = [(some, none), (some, none), (none, some), (some, some)][rng.integers(4)]
    classes = (2, limits.MOST_CLASSES if rng.random() < 0.4 else 8)
    least = int(rng.choice([2, 10, 10]))
    scope = Scope((6 if least == 2 else 40, limits.MOST_ROWS), continuous, categorical, classes, least)
    if rng.random() < 0.4:
        fewest, most = np.sort(np.geomspace(2, limits.MOST_LABELS)[rng.integers(50, size=2)]).astype(int)
        rows = (max(2 * int(fewest) + 2, scope.rows[0]), scope.rows[1])
        scope = replace(scope, labels=(int(fewest), int(most)), rows=rows)
    if rng.random() < 0.2:
        components = int(rng.integers(2, 25))
        scope = replace(scope, components=components, classes=(2, components))
    challenges = random_challenges(rng)
    return replace(
        scope, imbalance=challenges.imbalance or (rng.random() < 0.1 or None), challenges=challenges
    )


def random_setting(rng: np.random.Generator) -> Candidates:
    while True:
        choices = rng.random((1, N_CHOICES))
        choices[0, -N_KNOBS:] = np.clip(rng.uniform(-0.2, 1.1, N_KNOBS), 0, 1)
        setting = random_scope(rng).settings(choices)
        if rng.random() < keenness(setting):
            return setting


def keenness(setting: Candidates) -> float:
    """The chance of keeping a size: lower for costly ones, or they would take nearly all of the time."""
    size = setting.size(0)
    is_impossible = setting.challenges.imbalance and setting.challenges.worst_noise(size.classes) > 1
    if is_impossible or size.rows > limits.MOST_ROWS:
        return 0
    return float(min(1, (CHEAP_SECONDS / size.cost_with(setting.challenges.irrelevant)) ** 0.95))


def aimed_settings(surrogate: Surrogate, rng: np.random.Generator) -> list[Candidates]:
    """Settings around a plan for a random target, so that the network learns most where searches go."""
    is_sound = rng.random() < 0.7
    z1, z2 = rng.uniform(-3.2, 3.2, 2) * (0.85 if is_sound else 1)
    scopes = (sound_scopes if is_sound else other_scopes)(Request(target=(z1, z2)))
    scope = random_scope(rng) if rng.random() < 0.3 else scopes[max(int(rng.integers(-1, len(scopes))), 0)]
    objective = Objective.at((z1, z2), PAPER_SPACE)
    size, knobs, *_ = plan(scope, objective, surrogate, rng, frozenset() if is_sound else None)
    sizes = np.array([[size.rows, size.continuous, size.categorical, size.classes, size.least_per_class]])
    nearby = np.clip(rng.normal(knobs, 0.07, (SETTINGS_PER_TARGET, 1, N_KNOBS)), 0, 1)
    if scope.imbalance:
        nearby[..., :2] = knobs[:2]
    fixed = scope.labels, scope.components, scope.challenges
    settings = (Candidates._make([*sizes.T, *fixed, near]) for near in nearby)
    return [setting for setting in settings if rng.random() < keenness(setting)]


def observe(setting: Candidates, rng: np.random.Generator) -> Observation:
    size, challenges = setting.size(0), setting.challenges
    model = KnobFamily(size, challenges.imbalance, rng).mixture(setting.knobs[0])
    table = draw_table(model, Draws.of(size, rng), challenges)
    return setting.inputs()[0], np.append(paper_transform(features_of(table)), judge(table).vitals)


def fit(network: MLPRegressor, observations: list[Observation]) -> Surrogate:
    inputs, seen = (np.array(column) for column in zip(*observations, strict=True))
    # A feature counts for more the further it moves a point on the map.
    unit = np.append(
        PAPER_SPACE.deviation / (1 + 4 * np.linalg.norm(PAPER_SPACE.matrix, axis=1)), VITALS_UNIT
    )
    centre = np.append(PAPER_SPACE.mean, [0.5, 3, 0])
    outputs = ((seen - centre) / unit).astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, epochs in ((2e-3, 25), (5e-4, 10), (1e-4, 5)):
            network.set_params(learning_rate_init=rate, max_iter=epochs).fit(inputs, outputs)
    *weights, last_weights = network.coefs_
    *biases, last_biases = network.intercepts_
    weights.append((last_weights * unit).astype(np.float32))
    biases.append((last_biases * unit + centre).astype(np.float32))
    return Surrogate([array.copy() for array in weights], [array.copy() for array in biases])


def observe_batch(surrogate: Surrogate | None, seed: int) -> list[Observation]:
    """Measure a batch of random settings, or of aimed ones once there is a surrogate to aim with."""
    rng = np.random.default_rng(seed)
    with threadpool_limits(1):
        if surrogate is None:
            return [observe(random_setting(rng), rng) for _ in range(BATCH)]
        return [observe(setting, rng) for _ in range(BATCH) for setting in aimed_settings(surrogate, rng)]


def train(rng: np.random.Generator) -> Surrogate:
    network = MLPRegressor(hidden_layer_sizes=(160, 160, 96), batch_size=256, warm_start=True, random_state=0)
    network.set_params(n_iter_no_change=1000)
    observations: list[Observation] = []
    surrogate = None
    with ProcessPoolExecutor() as pool:
        for count in (RANDOM_SETTINGS, *[TARGETS_PER_ROUND] * AIMED_ROUNDS):
            seeds = rng.integers(2**32, size=count // BATCH).tolist()
            for batch in track(pool.map(partial(observe_batch, surrogate), seeds), total=len(seeds)):
                observations += batch
            surrogate = fit(network, observations)
    assert surrogate is not None
    return surrogate


if __name__ == "__main__":
    trained = train(np.random.default_rng(0))
    layers = [array for layer in zip(trained.weights, trained.biases, strict=True) for array in layer]
    np.savez_compressed(Path(__file__).with_name(WEIGHTS_FILE), *layers)
