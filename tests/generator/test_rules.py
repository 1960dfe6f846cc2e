"""The default model: its rules, its recorded numbers, its Bayes error and its explanation."""

import json
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import norm, skew

from isgen import InputError, Recipe
from isgen.data import content_hash, to_csv
from isgen.generator.knobs import N_KNOBS, KnobModels, Knobs
from isgen.generator.model.challenges import Challenges
from isgen.generator.model.mixture import Size
from tests.needs import ROOT

NUMBER = {
    "flatness": 0.001,
    "bend": 0.001,
    "gain": 100,
    "origin": 0,
    "floor": -1e9,
    "ceiling": 1e9,
    "decimals": 2,
}


def by_hand(linear=0.0, step=0.0, recording=(NUMBER, NUMBER), **rules):
    """Two classes with the same standard normal x1 and x2. Class A gains from x1, or from x2 > 0.5."""
    cloud = {"weight": 1, "mean": [0, 0], "factor": [[0, 0]], "residuals": [1, 1], "label_probabilities": []}
    own = {
        "label_scores": [],
        "linear": [[linear, 0], [0, 0]],
        "thresholds": [{"conditions": [{"attribute": 1, "above": 0.5}], "effects": [2 * step, 0]}],
        "waves": [{"weights": [0, 0], "phase": 0, "effects": [0, 0]}],
        "offsets": [-step, 0],
        "peaks": [1, 1],
    }
    head = {"format": "isgen-recipe", "version": 5, "rows": 400, "seed": 3, "class_shares": [0.5, 0.5]}
    components = [cloud | {"class": 0}, cloud | {"class": 1}]
    return json.dumps(head | {"components": components, "recording": recording, "rules": own | rules})


def made(knobs, continuous=6, categorical=0, classes=2, rows=500, seed=0, **challenges):
    size = Size(rows, continuous, categorical, classes, 3 * classes, (2, 3), 1)
    model = KnobModels(size, None, np.random.default_rng(seed)).mixture(np.array(knobs, dtype=float))
    return Recipe(model, rows, seed, Challenges(**challenges))


def test_a_linear_rule_gives_the_logistic_chances():
    frame = Recipe.from_text(by_hand(linear=2)).sample(60_000, seed=0).to_frame()
    for x1 in (-1, 0, 0.5):
        near = frame[(frame.x1 - x1).abs() < 0.1]
        assert (near["class"] == "A").mean() == pytest.approx(1 / (1 + np.exp(-2 * x1)), abs=0.025)
    assert (frame.x1.mean(), frame.x1.std()) == pytest.approx((0, 1), abs=0.02)


def test_a_sharp_threshold_reads_the_value_that_the_table_shows():
    recipe = Recipe.from_text(by_hand(step=30))
    frame = recipe.sample(5000, seed=0).to_frame()
    assert ((frame.x2 > 0.5) == (frame["class"] == "A")).all()
    assert recipe.bayes_error() == 0
    assert recipe.explanation() == [
        "The class is decided by threshold rules such as “x2 > 0.5”.",
        "Taken one at a time, x2 tells most about the class, and 1 other next to nothing.",
    ]


def test_a_number_is_bent_rounded_and_floored():
    count = NUMBER | {"bend": 0.8, "gain": 2, "floor": 0, "decimals": 0}
    x1 = Recipe.from_text(by_hand(recording=[count, NUMBER])).sample(40_000, seed=0).values[:, 0]
    assert np.array_equal(x1, np.rint(x1))
    assert (x1 == 0).mean() == pytest.approx(norm.cdf(np.log1p(0.8 * 0.5 / 2) / 0.8), abs=0.01)
    assert (x1.min(), skew(x1) > 2) == (0, True)


def test_version_5_always_draws_these_rows():
    recipe = replace(Recipe.from_text(by_hand(linear=2)), rows=4)
    assert to_csv(recipe.rebuild()).decode().split() == [
        "x1,x2,class",
        "-0.64,-1.62,B",
        "1.5,0.48,A",
        "-0.06,0.38,B",
        "0.94,0.52,A",
    ]


@pytest.mark.parametrize(
    "challenges", [{}, {"missing_share": 0.3}, {"imbalance": 6, "label_noise": 0.1}], ids=str
)
@pytest.mark.parametrize("seed", range(2))
def test_the_bayes_error_is_that_of_looking_each_row_up(seed, challenges):
    """The columns are so coarse that a large sample shows the best class for every possible row."""
    knobs = Knobs(0.3, 0, 0.2, 0.2, 0.6, 0.2, 0.3, 0.4, 0.3, 0.2, 0.3, 0.5, 0.2, 0.2, 0.3, 1, 0.3, 0.5)
    recipe = made(knobs, continuous=2, categorical=1, classes=3, rows=2600, seed=seed, **challenges)
    known, fresh = (
        recipe.sample(rows, each).to_frame().astype(str).fillna("")
        for rows, each in ((100_000, 1), (40_000, 2))
    )
    columns = ["x1", "x2", "c1"]
    best = known.value_counts().reset_index().drop_duplicates(columns).rename(columns={"class": "best"})
    looked_up = fresh.merge(best, on=columns)
    assert len(looked_up) > 0.99 * len(fresh)
    assert recipe.bayes_error() == pytest.approx((looked_up["class"] != looked_up.best).mean(), abs=0.017)


@pytest.mark.parametrize("seed", range(25))
def test_any_knobs_give_a_table_that_its_recipe_rebuilds_and_explains(seed):
    rng = np.random.default_rng(seed)
    continuous, categorical = [(5, 0), (0, 4), (1, 1), (12, 3)][seed % 4]
    sizes = {"classes": int(rng.integers(2, 6)), "rows": int(rng.choice([8, 40, 300]))}
    recipe = made(np.clip(rng.uniform(-0.3, 1.3, N_KNOBS), 0, 1), continuous, categorical, seed=seed, **sizes)
    again = Recipe.from_text(recipe.to_text())
    table = again.rebuild()
    assert content_hash(table) == content_hash(recipe.rebuild())
    assert (table.n_attributes, table.n_classes) == (continuous + categorical, sizes["classes"])
    assert again.sample(seed=1).attributes == table.attributes
    assert all(sentence.endswith(".") for sentence in again.explanation())


@pytest.mark.parametrize(
    ("knob", "words"),
    [
        ("linear", "a weighted sum"),
        ("thresholds", "threshold rules"),
        ("smooth", "a smooth curve"),
        ("separation", "the clusters"),
    ],
)
def test_the_explanation_names_the_one_cause(knob, words):
    recipe = made(Knobs(**{knob: 0.6}), irrelevant=2, label_noise=0.1)
    cause, _, irrelevant, noise = recipe.explanation()
    assert cause.startswith(f"The class is decided by {words}")
    assert (irrelevant, "10%" in noise) == ("x7 and x8 say nothing of the class.", True)


def test_a_class_of_pure_chance_is_called_so():
    assert made(Knobs()).explanation() == [
        "The class is all but pure chance.",
        "No attribute tells much of the class by itself.",
    ]


def test_a_row_that_is_drawn_again_changes_alone():
    recipe = made(Knobs(linear=0.5))
    before, after = recipe.rebuild(), replace(recipe, redrawn={7: 3}).rebuild()
    assert np.flatnonzero((before.values != after.values).any(axis=1)).tolist() == [7]
    assert np.array_equal(before.y, after.y)


def test_rules_that_accept_no_row_still_give_a_table():
    assert Recipe.from_text(by_hand(offsets=[-900, 0])).rebuild().class_counts.tolist() == [200, 200]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"recording": [NUMBER]}, "an entry for each continuous attribute"),
        ({"recording": [NUMBER, NUMBER | {"bend": 0}]}, "a bend of at least"),
        ({"recording": [NUMBER, NUMBER | {"ceiling": -1e9}]}, "a floor below its ceiling"),
        ({"recording": [NUMBER, NUMBER | {"decimals": 400}]}, "decimals must be"),
        ({"offsets": [0]}, "offsets must hold numbers, in the size 2"),
        ({"peaks": [0, 1]}, "peaks must be"),
        ({"label_scores": [[0, 1]]}, "Every label needs a score"),
        ({"waves": []}, "1 to 32"),
        ({"thresholds": [{"conditions": [{"attribute": 2}], "effects": [0, 0]}]}, "attributes that exist"),
    ],
)
def test_damaged_rules_are_refused_with_their_cause(changes, cause):
    with pytest.raises(InputError, match=cause):
        Recipe.from_text(by_hand(**changes))


def test_a_stored_recipe_of_version_5_draws_the_same_tables():
    recipe = Recipe.from_text((ROOT / "tests" / "formats" / "recipe-5.json").read_text())
    assert content_hash(recipe.rebuild()).startswith("389834a60bde456b")
    assert content_hash(recipe.sample(rows=200, seed=1)).startswith("220e89f1bb862e38")
    assert "threshold rules such as “x2 > 22”" in recipe.explanation()[0]


def test_a_stored_recipe_of_version_6_draws_the_same_tables_with_their_forms_and_rules():
    recipe = Recipe.from_text((ROOT / "tests" / "formats" / "recipe-6.json").read_text())
    assert content_hash(recipe.rebuild()).startswith("166a688c492358e5")
    assert content_hash(recipe.sample(rows=200, seed=1)).startswith("6bc66a5baf88d580")
    assert to_csv(recipe.rebuild()).splitlines()[1] == b"2024-05-09,2024-05-11,no,24.93,0.0,24.93,Lyon,FR"
