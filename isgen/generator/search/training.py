"""Rebuild the surrogate's weights: ``python -m isgen.generator.search.training``.

Run it whenever the knobs or the features change. It takes about ten minutes on one core.
"""

import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
from rich.progress import track
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from isgen.arrays import Floats, Singles
from isgen.generator.model.sampling import Draws, sample
from isgen.generator.request import Request
from isgen.generator.search import surrogate as limits
from isgen.generator.search.knobs import N_KNOBS, KnobFamily
from isgen.generator.search.objective import Objective
from isgen.generator.search.planning import N_CHOICES, Scope, plan, scopes_for
from isgen.generator.search.surrogate import WEIGHTS_FILE, Settings, Surrogate
from isgen.space import PAPER_SPACE
from isgen.space.space import paper_transform

RANDOM_SETTINGS, AIMED_ROUNDS, TARGETS_PER_ROUND, SETTINGS_PER_TARGET = 60_000, 2, 2_500, 6
CHEAP_SECONDS = 0.002


def random_scope(rng: np.random.Generator) -> Scope:
    some, none = (1, limits.MOST_ATTRIBUTES if rng.random() < 0.3 else 16), (0, 0)
    continuous, categorical = [(some, none), (some, none), (none, some), (some, some)][rng.integers(4)]
    classes = (2, limits.MOST_CLASSES if rng.random() < 0.4 else 8)
    scope = Scope((6, limits.MOST_ROWS), continuous, categorical, classes, int(rng.choice([2, 5])))
    if rng.random() < 0.4:
        fewest, most = np.sort(np.geomspace(2, limits.MOST_LABELS)[rng.integers(50, size=2)]).astype(int)
        scope = replace(scope, labels=(int(fewest), int(most)), rows=(2 * int(fewest) + 2, scope.rows[1]))
    if rng.random() < 0.2:
        components = int(rng.integers(2, 25))
        scope = replace(scope, components=components, classes=(2, components))
    return replace(scope, balanced=rng.random() < 0.15)


def random_setting(rng: np.random.Generator) -> Settings:
    while True:
        choices = rng.random((1, N_CHOICES))
        choices[0, -N_KNOBS:] = np.clip(rng.uniform(-0.2, 1.1, N_KNOBS), 0, 1)
        setting = random_scope(rng).settings(choices)
        # Costly sizes are drawn less often, or they would take nearly all of the time.
        if rng.random() < (CHEAP_SECONDS / setting.size(0).cost) ** 0.6:
            return setting


def aimed_settings(surrogate: Surrogate, rng: np.random.Generator) -> list[Settings]:
    """Settings around a plan for a random target, so that the network learns most where searches go."""
    z1, z2 = rng.uniform(-3.2, 3.2, 2)
    scopes = [*scopes_for(Request(target=(z1, z2))), random_scope(rng)]
    scope = scopes[rng.integers(len(scopes))]
    size, knobs, _ = plan(scope, Objective.at((z1, z2), PAPER_SPACE), surrogate, rng)
    dimensions = np.array(
        [[size.rows, size.continuous, size.categorical, size.classes, size.least_per_class]]
    )
    count = rng.binomial(SETTINGS_PER_TARGET, min(1, (CHEAP_SECONDS / size.cost) ** 0.6))
    nearby = np.clip(rng.normal(knobs, 0.07, (count, 1, N_KNOBS)), 0, 1)
    return [Settings._make([*dimensions.T, scope.labels, scope.components, near]) for near in nearby]


def observe(setting: Settings, rng: np.random.Generator) -> tuple[Singles, Floats]:
    size = setting.size(0)
    table = sample(KnobFamily(size, False, rng).mixture(setting.knobs[0]), Draws.of(size, rng))
    return setting.inputs()[0], paper_transform(table.features())


def fit(network: MLPRegressor, observations: list[tuple[Singles, Floats]]) -> Surrogate:
    inputs, features = (np.array(column) for column in zip(*observations, strict=True))
    # A feature counts for more the further it moves a point on the map.
    unit = PAPER_SPACE.deviation / (1 + 4 * np.linalg.norm(PAPER_SPACE.matrix, axis=1))
    outputs = ((features - PAPER_SPACE.mean) / unit).astype(np.float32)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        for rate, epochs in ((2e-3, 25), (5e-4, 10), (1e-4, 5)):
            network.set_params(learning_rate_init=rate, max_iter=epochs).fit(inputs, outputs)
    *weights, last_weights = network.coefs_
    *biases, last_biases = network.intercepts_
    weights.append((last_weights * unit).astype(np.float32))
    biases.append((last_biases * unit + PAPER_SPACE.mean).astype(np.float32))
    return Surrogate([array.copy() for array in weights], [array.copy() for array in biases])


def train(rng: np.random.Generator) -> Surrogate:
    network = MLPRegressor(hidden_layer_sizes=(128, 128, 64), batch_size=256, warm_start=True, random_state=0)
    network.set_params(n_iter_no_change=1000)
    observations = [
        observe(random_setting(rng), rng) for _ in track(range(RANDOM_SETTINGS), "Random settings")
    ]
    surrogate = fit(network, observations)
    for _ in range(AIMED_ROUNDS):
        for _ in track(range(TARGETS_PER_ROUND), "Aimed settings"):
            observations += [observe(setting, rng) for setting in aimed_settings(surrogate, rng)]
        surrogate = fit(network, observations)
    return surrogate


if __name__ == "__main__":
    trained = train(np.random.default_rng(0))
    layers = [array for layer in zip(trained.weights, trained.biases, strict=True) for array in layer]
    np.savez_compressed(Path(__file__).with_name(WEIGHTS_FILE), *layers)
