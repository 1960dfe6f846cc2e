import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats import multivariate_normal, norm, skew

import isgen
from isgen import InputError, Recipe
from isgen.data import content_hash, to_arff, to_csv
from isgen.generator.model.challenges import falling_counts
from tests.generator.test_recipe import PAIR, written
from tests.generator.test_search import reread

ALL = {"imbalance": 4, "label_noise": 0.1, "irrelevant": 3, "missing_share": 0.15, "skew": 1}


def challenged(recipe, **challenges):
    stored = json.loads(recipe.to_text())
    changed = {"version": max(stored["version"], 2), "challenges": stored.get("challenges", {}) | challenges}
    return Recipe.from_text(json.dumps(stored | changed))


def classes_of(table):
    return table.to_frame().iloc[:, -1].astype(str)


@pytest.mark.parametrize(
    "aim", [{}, {"target": (0.6, -0.7)}, {"favour": "QDA", "over": "LDA", "max_evals": 30}], ids=str
)
def test_all_challenges_hold_together_in_the_file(aim, tmp_path):
    made = isgen.generate(**aim, **ALL, rows=400, continuous=6, categorical=2, seed=0)
    table, frame = reread(made, tmp_path), made.frame
    assert content_hash(table) == content_hash(made.dataset)
    assert isgen.measure(table).z == made.z
    assert (made.mse or 0) < 0.001
    assert (table.n_rows, table.n_attributes, np.count_nonzero(table.label_counts)) == (400, 8, 2)
    assert table.class_counts.max() == 4 * table.class_counts.min()
    assert frame.isna().sum().sum() == 0.15 * 400 * 8
    assert made.recipe.irrelevant_attributes == ("x5", "x6", "c2")

    recipe = Recipe.from_text(made.recipe.to_text())
    assert to_csv(recipe.rebuild()) == to_csv(table)
    assert (classes_of(challenged(recipe, label_noise=0).rebuild()) != classes_of(table)).sum() == 40
    whole = challenged(recipe, missing_share=0).rebuild().values[:, :6]
    assert skew(whole) == pytest.approx([3] * 6, abs=0.3)


@pytest.mark.parametrize("challenge", ALL)
def test_one_challenge_alone_gives_a_sound_table(challenge):
    made = isgen.generate(seed=1, **{challenge: ALL[challenge]})
    assert (made.quality.sound, made.notes, made.target, made.mse) == (True, (), None, None)
    assert json.loads(made.recipe.to_text())["challenges"][challenge] == ALL[challenge]


@pytest.mark.parametrize(
    "settings", [{"imbalance": 50}, {"imbalance": 7.5}, {"imbalance": 20, "label_noise": 0.2}]
)
def test_free_sizes_make_room_for_an_imbalance(settings):
    made = isgen.generate(seed=0, **settings)
    counts = made.dataset.class_counts
    assert abs(counts.max() - settings["imbalance"] * counts.min()) <= 0.5
    assert made.quality.sound


@pytest.mark.parametrize("seed", range(40))
def test_uneven_classes_fill_the_rows_in_order(seed):
    rng = np.random.default_rng(seed)
    imbalance, classes = 100 ** rng.random() ** 2, int(rng.integers(3, 30))
    rows = int(imbalance * classes * rng.uniform(1, 30)) + 1
    counts = falling_counts(imbalance, classes, rows)
    assert (counts.sum(), counts.max(), counts.min()) == (rows, counts[0], counts[-1])
    assert counts[0] / counts[-1] == pytest.approx(imbalance, rel=1 / counts[-1])


def test_irrelevant_attributes_say_nothing_of_the_class():
    recipe = challenged(Recipe.from_text(written(PAIR)), irrelevant=2)
    frame = recipe.sample(20_000, seed=0).to_frame()
    assert recipe.irrelevant_attributes == ("x2", "c2")
    assert np.ptp(frame.groupby("class")[["x1", "x2"]].mean().to_numpy(), axis=0) == pytest.approx(
        [2, 0], abs=0.06
    )


def test_fresh_samples_share_the_tables_warp():
    plain = isgen.generate(skew=0, seed=0).recipe
    skewed = challenged(plain, skew=0.7)
    before, after = (
        np.concatenate([recipe.rebuild().values[:, 0], recipe.sample(3000, seed=5).values[:, 0]])
        for recipe in (plain, skewed)
    )
    assert (np.diff(after[np.argsort(before)]) >= 0).all()
    assert skew(after) > skew(before) + 1


def own_classifier(recipe, frame, shares, transitions):
    """The posterior of each label, worked out with scipy for each pattern of missing values."""
    model, numbers = recipe.model, frame[["x1", "x2", "x3"]].to_numpy()
    codes, is_known = frame.c1.cat.codes.to_numpy(), ~np.isnan(numbers)
    joint = np.zeros((len(frame), len(shares)))
    for index, owner in enumerate(model.owners):
        density = np.where(codes < 0, 1, model.label_probabilities[index, 0, codes])
        covariance = model.factors[index].T @ model.factors[index]
        for seen in np.unique(is_known[is_known.any(axis=1)], axis=0):
            rows = (is_known == seen).all(axis=1)
            gaussian = multivariate_normal(model.means[index, seen], covariance[np.ix_(seen, seen)])
            density[rows] *= gaussian.pdf(numbers[np.ix_(rows, seen)])
        joint[:, owner] += shares[owner] * model.weights[index] * density
    return np.array(list("ABC"))[(joint @ transitions).argmax(axis=1)]


@pytest.mark.parametrize(
    "challenges",
    [{"imbalance": 9}, {"label_noise": 0.2}, {"missing_share": 0.4}, {"irrelevant": 3, "skew": 1}, ALL],
    ids=str,
)
def test_the_bayes_error_is_that_of_the_models_own_classifier(challenges):
    sizes = {"rows": 650, "continuous": 3, "categorical": 1, "classes": 3}
    model = isgen.generate((0.2, 0.3), **sizes, method="paper", seed=2, max_evals=30).recipe
    recipe = challenged(model, **challenges)
    # Skew changes no order, so the classifier that knows the model may undo it.
    frame = challenged(recipe, skew=0).sample(60_000, seed=9).to_frame()
    truth = classes_of(challenged(recipe, label_noise=0).sample(60_000, seed=9))
    labels = frame["class"].astype(str)
    shares = truth.value_counts(normalize=True).sort_index().to_numpy()
    transitions = pd.crosstab(truth, labels, normalize="index").to_numpy()
    error = (own_classifier(recipe, frame, shares, transitions) != labels).mean()
    assert recipe.bayes_error() == pytest.approx(error, abs=0.008)


def test_label_noise_enters_the_bayes_error_in_closed_form():
    noisy = challenged(Recipe.from_text(written(PAIR)), label_noise=0.2)
    assert noisy.bayes_error() == pytest.approx(0.2 + 0.6 * norm.cdf(-1), abs=0.003)


@pytest.mark.parametrize("challenges", [{}, {"missing_share": 0.6, "label_noise": 0.3, "irrelevant": 2}])
def test_a_table_and_its_samples_declare_the_same_labels(challenges):
    made = isgen.generate(
        (0, 1), rows=120, continuous=2, categorical=3, classes=6, seed=0, max_evals=20, **challenges
    )
    header = to_arff(made.dataset).partition(b"@data")[0]
    for seed in range(8):
        fresh = made.recipe.sample(40, seed)
        assert to_arff(fresh).partition(b"@data")[0] == header
        assert fresh.to_frame()["class"].cat.categories.equals(made.frame["class"].cat.categories)
        assert classes_of(fresh).tolist() == [line[-1] for line in to_csv(fresh).decode().split()[1:]]


@pytest.mark.parametrize(
    ("challenges", "cause"),
    [
        ({"skew": 7}, "Skew must be"),
        ({"blur": 1}, "no setting 'blur'"),
        ({"imbalance": 200}, "needs at least 201 rows"),
        ({"irrelevant": 2, "irrelevant_categorical": 3}, "irrelevant categorical attributes"),
    ],
)
def test_a_recipe_with_impossible_challenges_is_refused(challenges, cause):
    with pytest.raises(InputError, match=cause):
        Recipe.from_text(written(PAIR, version=2, challenges=challenges))
