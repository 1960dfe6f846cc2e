import json

import numpy as np
import pytest
from scipy.stats import norm

import isgen
from isgen import InputError, Recipe
from isgen.data import to_csv

MIXES = [{"continuous": 4}, {"categorical": 4}, {"continuous": 2, "categorical": 3, "method": "paper"}]


def component(label, mean, chances=()):
    factor = np.eye(len(mean)).tolist()
    return {"class": label, "weight": 1, "mean": mean, "factor": factor, "label_probabilities": list(chances)}


def written(components, **changes):
    head = {"format": "isgen-recipe", "version": 1, "rows": 50, "seed": 3, "class_shares": [0.5, 0.5]}
    return json.dumps(head | {"components": components} | changes)


PAIR = [component(0, [0.0], [[0.8, 0.2]]), component(1, [2.0], [[0.8, 0.2]])]
SCALE = {"mean": 0, "deviation": 1, "weights": [1, 0]}


@pytest.mark.parametrize("mix", MIXES)
def test_a_recipe_rebuilds_the_same_file(mix):
    generated = isgen.generate((0.3, 0.2), seed=0, max_evals=40, **mix)
    assert to_csv(Recipe.from_text(generated.recipe.to_text()).rebuild()) == to_csv(generated.dataset)


def test_version_1_always_draws_these_rows():
    lines = to_csv(Recipe.from_text(written(PAIR, rows=4)).rebuild()).decode().split()
    assert lines == ["x1,c1,class", "1.7886,b,A", "0.4365,b,A", "2.0965,a,B", "0.1365,a,B"]


@pytest.mark.parametrize("rows", [4, 51, 3000])
def test_a_fresh_sample_has_any_size_and_every_class(rows):
    recipe = Recipe.from_text(written(PAIR, class_shares=[0.99, 0.01]))
    fresh = recipe.sample(rows, seed=1)
    assert (fresh.n_rows, fresh.n_classes) == (rows, 2)
    assert to_csv(fresh) == to_csv(recipe.sample(rows, seed=1)) != to_csv(recipe.sample(rows, seed=2))


def test_fresh_samples_land_around_the_dataset():
    generated = isgen.generate((0, 0), seed=0)
    landings = np.array(generated.recipe.fresh_positions())
    assert len(np.unique(landings, axis=0)) == 20
    assert np.linalg.norm(landings.mean(axis=0) - generated.z) < 0.5


def test_the_bayes_error_of_two_gaussians():
    assert Recipe.from_text(written(PAIR)).bayes_error() == pytest.approx(norm.cdf(-1), abs=0.003)


def test_the_bayes_error_of_labels_with_unequal_classes():
    labels = [component(0, [], [[0.9, 0.1]]), component(1, [], [[0.3, 0.7]])]
    recipe = Recipe.from_text(written(labels, class_shares=[0.7, 0.3]))
    assert recipe.bayes_error() == pytest.approx(0.3 * 0.3 + 0.7 * 0.1, abs=0.003)


def test_the_bayes_error_follows_the_covariance():
    along = [component(label, [0.0, 2.0 * label]) | {"factor": [[3, 3], [0, 1]]} for label in (0, 1)]
    assert Recipe.from_text(written(along)).bayes_error() == pytest.approx(norm.cdf(-1), abs=0.003)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("x1,class", "not JSON"),
        ("[]", "not an isgen recipe"),
        (written(PAIR, version=7), "version 7"),
        (written(PAIR, space="ours"), "'ours' needs a projection"),
        (written(PAIR, space="ours", projection={"n1": SCALE | {"deviation": 0}}), "number above 0"),
        (written(PAIR, space="ours", projection={"n1": SCALE | {"weights": [1]}}), "two weights"),
        (written(PAIR, projection={"n1": SCALE}), "cannot be named 'paper'"),
        (written(PAIR, rows="many"), "Rows must be a whole number"),
        (written(PAIR, rows=10**9), "Rows must be"),
        (written(PAIR, seed=-1), "Seed must be"),
        (written(PAIR, class_shares=[0.5, 0.6]), "sum to 1"),
        (written(PAIR[:1]), "Every class needs a component"),
        (written([]), "Every class needs a component"),
        (written([PAIR[0], component(1, [1.0, 2.0], [[0.5, 0.5]])]), "mean must hold numbers"),
        (written([PAIR[0], component(1, [float("nan")], [[0.5, 0.5]])]), "means must be a number.*not nan"),
        (written([PAIR[0], component(1, [1.0], [[0.5, 0.25, 0.25]])]), "numbers of labels"),
        (written([PAIR[0], {"class": 1}]), "weight must be given"),
        (written([PAIR[0], 7]), "Each of the components must be a set of names and values, not 7"),
        (written([each | {"missing": [0, 2]} for each in PAIR]), "gap must be a number from 0 to 1, not 2"),
        (written([component(0, []), component(1, [])]), "at least one attribute"),
    ],
)
def test_a_damaged_recipe_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        Recipe.from_text(text)
