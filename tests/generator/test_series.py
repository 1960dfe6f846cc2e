import numpy as np
import pytest

import isgen
from isgen import InputError
from isgen.generator.quality import judge
from tests.generator.test_challenges import classes_of
from tests.needs import ROOT


def test_only_the_labels_change_with_label_noise():
    members = isgen.series({"label_noise": [0, 0.1, 0.3]}, target=(-0.5, 0), rows=300, seed=0)
    first, *later = members
    assert (first.reached, first.target, later[0].target) == (True, (-0.5, 0), None)
    wrong = [classes_of(member.dataset) != classes_of(first.dataset) for member in later]
    assert [int(each.sum()) for each in wrong] == [30, 90]
    assert wrong[1][wrong[0]].all()
    assert all(np.array_equal(member.dataset.values, first.dataset.values) for member in later)
    assert (np.diff([member.recipe.bayes_error() for member in members]) > 0.05).all()


def test_the_rows_suit_the_largest_imbalance():
    members = isgen.series({"imbalance": [1, 9, 49]}, seed=0)
    assert [sorted(member.dataset.class_counts) for member in members] == [
        [750, 750],
        [150, 1350],
        [30, 1470],
    ]
    assert all(member.quality.sound for member in members)


def test_irrelevant_attributes_are_added_and_gaps_only_grow():
    few, many = isgen.series({"irrelevant": [1, 12]}, continuous=5, seed=0)
    assert many.frame[few.frame.columns].equals(few.frame)
    assert (many.dataset.n_attributes, many.recipe.bayes_error()) == (16, few.recipe.bayes_error())
    some, more = isgen.series({"missing-share": [0.1, 0.4]}, seed=0)
    assert more.frame.equals(some.frame.mask(more.frame.isna()))


@pytest.mark.usefixtures("seeded_sqlite")
def test_a_lookalike_can_grow():
    members = isgen.series({"rows": [150, 600]}, like="iris", match="table", seed=0, max_evals=5)
    assert [member.dataset.class_counts.tolist() for member in members] == [[50] * 3, [200] * 3]


@pytest.mark.parametrize(
    ("vary", "settings", "cause"),
    [
        ({"colour": [1, 2]}, {}, "Choose from imbalance"),
        ({"skew": [0.5]}, {}, "2 to 100 different"),
        ({"skew": [0, 0.0]}, {}, "2 to 100 different"),
        ({"skew": [0, 3]}, {}, "Skew must be"),
        ({"skew": 1}, {}, "list of numbers"),
        ({"skew": [0, 1], "rows": [100, 200]}, {}, "one setting"),
        ({"skew": [0, 1]}, {"skew": 0.5}, "fixed, and is also the setting to vary"),
        ({"skew": [0, 1]}, {"categorical": 9}, "Skew needs continuous"),
        ({"imbalance": [1, 5]}, {"balanced": True}, "Balanced.*imbalance"),
        ({"label_noise": [0, 0.5]}, {"sound": True, "classes": 2, "rows": 2000}, "No sound table"),
    ],
)
def test_an_impossible_series_names_its_cause(vary, settings, cause):
    with pytest.raises(InputError, match=cause):
        isgen.series(vary, seed=0, **settings)


def test_a_delivered_table_is_not_judged_again(monkeypatch):
    members = isgen.series({"label noise": [0, 0.2]}, rows=120, seed=0, max_evals=3)
    expected = [judge(member.dataset).quality for member in members]
    monkeypatch.delattr("isgen.generator.search.judge")
    assert [member.quality for member in members] == expected


@pytest.mark.parametrize("version", [1, 2, 3, 4, 5, 6])
@pytest.mark.parametrize("setting", ["label_noise", "missing_share", "rows"])
def test_any_recipe_starts_a_series_that_holds_its_own_table(version, setting):
    path = ROOT / "tests" / "formats" / f"recipe-{version}.json"
    recipe = isgen.Recipe.from_text(path.read_bytes())
    own, step = (recipe.rows, 50) if setting == "rows" else (getattr(recipe.challenges, setting), 0.05)
    changed, same = isgen.series({setting: [own + step, own]}, recipe=path)
    assert same.frame.equals(recipe.rebuild().to_frame())
    assert not changed.frame.equals(same.frame)
    assert (changed.evaluations, getattr(changed.request.settings, setting)) == (0, own + step)


def test_a_recipe_takes_no_other_keyword():
    with pytest.raises(InputError, match="Leave out seed="):
        isgen.series({"skew": [0, 1]}, recipe="any", seed=0)
