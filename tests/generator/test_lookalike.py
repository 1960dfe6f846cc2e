import json
import math
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

import isgen
from isgen import InputError, Recipe
from isgen.data import content_hash, from_arrays, from_frame, to_arff, to_csv
from isgen.data.corpus import load_table
from tests.generator.test_duel import evaluated

pytestmark = pytest.mark.slow


@cache
def customers():
    """Every kind of column, in no order, with gaps."""
    rng = np.random.default_rng(0)
    y = rng.choice(3, 300, p=[0.6, 0.3, 0.1])
    frame = pd.DataFrame(
        {
            "plan": np.array(["basic", "=gold", "1", "Plus, new"])[(y + rng.integers(2, size=300)) % 4],
            "age": np.rint(rng.normal(40 + 8 * y, 9)),
            "label": rng.choice(["x", "y"], 300),
            "spend": np.round(rng.lognormal(3 + y / 2, 1) * (rng.random(300) < 0.7), 2),
            "children": rng.integers(3, size=300) * 10,
            "tiny": rng.normal(y, 1) * 1e-12,
            "huge": rng.normal(y, 2) * 1e100,
        }
    )
    frame = frame.mask(rng.random(frame.shape) < [0.1, 0.2, 0, 0, 0.05, 0, 0])
    return from_frame(frame.assign(Outcome=np.array(["stays", "leaves", "?!"])[y]), "Outcome")


def lookalike(original, *target, **settings):
    return isgen.generate(*target, like=original, match="table", **{"seed": 0} | settings)


def copied(table, original):
    rows, own = (each.attribute_frame().drop_duplicates().astype(object) for each in (table, original))
    return len(rows.merge(own)) / table.n_rows


def class_counts(table):
    return dict(zip(table.classes, table.class_counts.tolist(), strict=True))


@pytest.mark.parametrize("name", ["iris", "hepatitis", "customers"])
def test_a_lookalike_has_its_originals_form_place_and_errors_but_not_its_rows(name, tmp_path):
    original = customers() if name == "customers" else load_table(name)
    made = lookalike(original)
    table = made.dataset
    assert (table.attributes, table.class_name) == (original.attributes, original.class_name)
    assert class_counts(table) == class_counts(original)
    for column, own in zip(table.values.T, original.values.T, strict=True):
        assert np.nanmin(own) <= np.nanmin(column) < np.nanmax(column) <= np.nanmax(own)
        assert np.nanmax(column) - np.nanmin(column) >= 0.9 * (np.nanmax(own) - np.nanmin(own))
        assert (np.nan_to_num(column) % 1 == 0).all() == (np.nan_to_num(own) % 1 == 0).all()
        assert np.isnan(column).mean() == pytest.approx(np.isnan(own).mean(), abs=0.08)
    assert copied(table, original) <= 0.01
    assert math.dist(made.z, isgen.measure(original).z) < 0.1
    differences = [
        evaluated(table, each) - evaluated(original, each) for each in ("LDA", "J48", "L_SVM", "KNN")
    ]
    assert np.abs(differences).mean() < 0.04

    recipe, path = Recipe.from_text(made.recipe.to_text()), tmp_path / "made.csv"
    path.write_bytes(to_csv(recipe.rebuild()))
    assert content_hash(isgen.read_dataset(path, table.class_name)) == content_hash(table)
    assert to_arff(recipe.sample(60, seed=1)).partition(b"@data")[0] == to_arff(table).partition(b"@data")[0]
    assert 0 <= recipe.bayes_error() < evaluated(recipe.sample(2000, seed=1), "LDA") + 0.02


def test_the_seed_decides_the_lookalike():
    first, again, other = (lookalike(customers(), seed=seed, max_evals=15) for seed in (1, 1, 2))
    assert first.recipe.to_text() == again.recipe.to_text() != other.recipe.to_text()
    assert first.evaluations == 15


def test_what_is_fixed_is_obeyed_and_copies_are_still_avoided():
    iris = load_table("iris")
    made = lookalike(iris, rows=900, imbalance=4, components=7, max_evals=10)
    counts = made.dataset.class_counts
    assert (counts.sum(), counts.max() / counts.min()) == (900, pytest.approx(4, abs=0.02))
    assert (len(made.recipe.model.owners), made.target, made.mse) == (7, None, None)
    assert copied(made.dataset, iris) <= 0.01


def test_challenges_make_the_same_table_harder():
    plain = lookalike(customers(), missing_share=0, max_evals=10)
    hard = lookalike(customers(), missing_share=0.3, label_noise=0.2, irrelevant=2, skew=1, max_evals=10)
    assert not plain.frame.isna().any(axis=None)
    assert hard.frame.columns.tolist() == [*plain.frame.columns[:-1], "noise1", "noise2", "Outcome"]
    assert hard.frame.isna().sum().sum() == 0.3 * 300 * 9
    assert (hard.frame.Outcome.astype(str) != plain.frame.Outcome.astype(str)).sum() == 60
    assert hard.recipe.bayes_error() > plain.recipe.bayes_error() + 0.15


@pytest.mark.parametrize(("step", "is_in_reach"), [((0.5, 0), True), ((0, -1.5), False)])
def test_a_move_keeps_the_rows_the_shares_and_the_distributions_or_is_a_miss(step, is_in_reach):
    wine = load_table("wine")
    made = lookalike(wine, np.add(isgen.measure(wine).z, step), max_evals=400)
    assert (made.reached, made.dataset.attributes) == (is_in_reach, wine.attributes)
    assert class_counts(made.dataset) == class_counts(wine)
    assert np.median(made.dataset.values, axis=0) == pytest.approx(np.median(wine.values, axis=0), rel=0.03)


def test_harder_raises_the_error_of_other_learners_and_keeps_the_columns():
    table = load_table("wdbc")
    original = replace(table, values=table.values[:, :8], attributes=table.attributes[:8])
    made = lookalike(original, harder=0.1, max_evals=40)
    before, after = (
        1
        - cross_val_score(
            LinearDiscriminantAnalysis(), each.values, each.y, scoring="balanced_accuracy"
        ).mean()
        for each in (original, made.dataset)
    )
    assert (made.reached, after - before) == (True, pytest.approx(0.1, abs=0.05))
    assert class_counts(made.dataset) == class_counts(original)
    quartiles = [np.quantile(each.values, [0.25, 0.75], axis=0) for each in (made.dataset, original)]
    assert quartiles[0] == pytest.approx(quartiles[1], rel=0.05)


@pytest.mark.parametrize(("rows", "attributes"), [(40, 700), (6000, 5), (6, 2)])
def test_wide_large_and_tiny_tables_work(rows, attributes):
    rng = np.random.default_rng(0)
    y = np.arange(rows) % 2
    original = from_arrays(rng.normal(size=(rows, attributes)) + 0.3 * y[:, None], y)
    made = lookalike(original, max_evals=12)
    assert made.dataset.values.shape == (rows, attributes)
    assert content_hash(Recipe.from_text(made.recipe.to_text()).rebuild()) == content_hash(made.dataset)


def test_copies_are_owned_up_to_where_the_attributes_leave_no_room():
    made = lookalike(load_table("monk-2"), max_evals=5)
    assert any("100% also occur" in note for note in made.notes)


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"classes": 5}, "classes is 3 in the original, not 5"),
        ({"continuous": 2}, "continuous attributes is 5"),
        ({"labels": (2, 3)}, "2 to 4, not 2 to 3"),
        ({"harder": 0.6}, "at most 0.[0-9]+ harder"),
        ({"harder": -1}, "above 0"),
        ({"harder": 0.1, "target": (0, 0)}, "not both"),
        ({"components": 2}, "3 classes"),
        ({"method": "paper"}, "paper's method cannot match a table"),
        ({"favour": "KNN", "over": "LDA"}, "favoured.*look-alike"),
        ({"rows": 60, "sound": True}, "sound.*100 rows, not 60"),
    ],
)
def test_settings_that_contradict_the_original_are_refused(settings, cause):
    with pytest.raises(InputError, match=cause):
        lookalike(customers(), **settings)


@pytest.mark.parametrize(
    ("key", "damage", "cause"),
    [
        ("columns", lambda columns: columns[1:], "names must be 8 different"),
        ("columns", lambda columns: [each | {"position": 0} for each in columns], "positions"),
        ("columns", lambda columns: [each | {"knots": [1, 0], "values": [0, 1]} for each in columns], "rise"),
        ("classes", lambda _: ["a", "a", "b"], "classes must be 3 different"),
        ("column_rules", lambda _: [{"kind": "flags", "columns": [0, 9], "may_all_be_off": True}], "not fit"),
        ("redrawn", lambda _: [[300, 1]], "redrawn"),
    ],
)
def test_a_damaged_recipe_is_refused(key, damage, cause):
    stored = json.loads(lookalike(customers(), max_evals=1).recipe.to_text())
    with pytest.raises(InputError, match=cause):
        Recipe.from_text(json.dumps(stored | {key: damage(stored.get(key))}))
