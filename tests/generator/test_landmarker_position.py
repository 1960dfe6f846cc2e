"""Generating on the map of winners."""

import math
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
from sklearn.model_selection import cross_val_score

import isgen
from isgen.data import content_hash
from isgen.data.corpus import shipped_measurements
from isgen.generator import GeneratorSettings, Recipe, Request, Series, reach, search_for
from isgen.learners import learner_named
from isgen.space.winners import WINNERS, winners

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("seeded_sqlite")]

SPACE = winners().space


def search(target, **settings):
    return search_for(Request.of(target=target, space=WINNERS, **{"seed": 0} | settings), SPACE)


@pytest.mark.parametrize(
    ("target", "family", "winner", "loser"),
    [((-1.5, -0.5), "linear", "LDA", "LightGBM"), ((2, 0.5), "trees", "LightGBM", "RBF_SVM")],
)
@pytest.mark.long
def test_the_model_lies_at_the_spot_and_its_family_wins_on_fresh_samples(target, family, winner, loser):
    made = search(target).run()
    assert SPACE.regions.at(target) == family
    assert (made.reached, made.quality.sound) == (True, True)
    assert isgen.measure(made.frame, space=WINNERS).z == pytest.approx(target, abs=0.045)
    assert math.dist(np.mean(made.recipe.fresh_positions(), axis=0), target) < 0.6
    leads = []
    for fresh in (made.recipe.sample(seed=seed) for seed in range(1, 6)):
        one_hot = pd.get_dummies(fresh.to_frame().iloc[:, :-1]).to_numpy(float)
        first, second = (
            cross_val_score(learner_named(name).build(), one_hot, fresh.y).mean() for name in (winner, loser)
        )
        leads.append(first - second)
    assert np.mean(leads) > 0.02
    again = Recipe.from_text(made.recipe.to_text())
    assert content_hash(again.rebuild()) == content_hash(made.dataset)
    assert again.space.locate(made.measurement.values) == made.z


def test_settings_are_obeyed_and_a_seed_repeats():
    settings = {
        "rows": 150,
        "continuous": 3,
        "categorical": 2,
        "classes": 3,
        "missing_share": 0.1,
        "max_evals": 30,
    }
    first, second = (search((0, 0), **settings).run() for _ in range(2))
    assert first.frame.equals(second.frame)
    assert (first.frame.shape, first.dataset.n_classes) == ((150, 6), 3)
    assert first.evaluations <= 30
    assert first.frame.iloc[:, :-1].isna().to_numpy().mean() == pytest.approx(0.1, abs=0.005)


def test_a_spot_beyond_every_model_is_a_miss_and_says_so():
    far = search((40, 40))
    assert "No dataset can lie there" in far.warning
    made = far.run()
    assert not made.reached
    assert made.notes[0].startswith("Not reached.")
    assert far.warning in made.notes[0]


def test_a_search_can_be_cut_short_anywhere():
    assert search((0, 0)).result().evaluations == 1
    assert search((0, 0), max_evals=1).run().dataset.n_rows >= 100


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"original": "iris"}, "look-alike"),
        ({"method": "paper"}, "paper's method"),
    ],
)
def test_what_needs_the_ten_features_is_refused_at_a_spot(settings, cause):
    with pytest.raises(isgen.InputError, match=f"{cause}.*made of landmarkers"):
        search((0, 0), **settings)


def test_other_aims_are_met_and_then_placed_in_the_space():
    made = isgen.generate(features={"n1": 0.4}, rows=120, seed=0, space="Winners")
    assert (made.reached, made.target) == (True, None)
    assert made.z == isgen.measure(made.frame, space=WINNERS).z


def test_a_series_of_fewer_rows_drops_the_redrawn_rows_that_it_lacks():
    series = Series.of("rows", [300, 100], {"target": (0, 0), "space": WINNERS})
    first = replace(search((0, 0), rows=300).result().recipe, redrawn={5: 1, 250: 2})
    _, second = series.later_member(first, 100)
    assert Recipe.from_text(second.to_text()).redrawn == {5: 1}


def test_the_reach_holds_most_of_the_corpus():
    region = reach(GeneratorSettings(), SPACE).usual
    known = np.array([SPACE.locate(each.values) for each in shipped_measurements()])
    assert shapely.contains_xy(region, *known.T).mean() > 0.9
