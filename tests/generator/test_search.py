import itertools
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris
from sklearn.ensemble import RandomForestClassifier
from sklearn.metrics import balanced_accuracy_score
from sklearn.model_selection import cross_val_predict

import isgen
from isgen.data import content_hash, to_csv
from isgen.data.corpus import shipped_measurements
from isgen.generator import Request, position, search_for
from isgen.generator.surrogate import shipped_surrogate
from isgen.space import PAPER_SPACE

pytestmark = pytest.mark.slow

IRIS, HEART = (-1.028, 0.598), (0.858, 1.722)
MIXES = {
    "continuous": {"continuous": 4},
    "binary": {"categorical": 6, "labels": (2, 2)},
    "categorical": {"categorical": 4},
    "mixed": {"continuous": 3, "categorical": 3},
}


def reread(generated, folder):
    path = folder / "generated.csv"
    path.write_bytes(to_csv(generated.dataset))
    return isgen.read_dataset(path)


@pytest.mark.parametrize("method", ["auto", "paper"])
@pytest.mark.parametrize("mix", MIXES)
def test_the_written_file_lands_on_the_target(method, mix, tmp_path):
    # Binary attributes hold too little entropy to rise as high as Iris at this size.
    target = (-0.6, 0.1) if mix == "binary" else IRIS
    generated = isgen.generate(target, rows=150, classes=3, method=method, seed=1, **MIXES[mix])
    table = reread(generated, tmp_path)
    assert generated.reached
    assert content_hash(table) == content_hash(generated.dataset)
    assert isgen.measure(table).z == generated.z
    assert generated.mse == pytest.approx(np.mean((np.array(generated.z) - target) ** 2))


@pytest.mark.parametrize("target", [(0, 0), (-1.5, -1), (1.5, -0.5), (1.8, 0.5), (-1.5, 1.2), (0, -1.3)])
def test_a_target_among_the_known_datasets_gets_a_sound_table(target):
    generated = isgen.generate(target, seed=0)
    table = generated.dataset
    assert (generated.reached, generated.quality.sound, generated.notes) == (True, True, ())
    assert min(table.n_rows / 100, table.n_attributes / 4, table.class_counts.min() / 10) >= 1
    assert generated.frame.iloc[:, :-1].duplicated().mean() <= 0.05
    forest = RandomForestClassifier(30, random_state=0)
    predicted = cross_val_predict(forest, pd.get_dummies(generated.frame.iloc[:, :-1]), table.y)
    assert balanced_accuracy_score(table.y, predicted, adjusted=True) >= 0.1


def test_a_search_goes_on_past_a_hit_that_forests_may_not_find_sound(monkeypatch):
    usual = isgen.generate((0, 0), seed=0)
    judge, doubted = position.judge, usual.dataset.values.shape

    def doubting(table):
        verdict = judge(table)
        if table.values.shape != doubted:
            return verdict
        return verdict._replace(scores=verdict.scores._replace(shared_mistakes=0))

    monkeypatch.setattr(position, "judge", doubting)
    monkeypatch.setattr(position, "SAFE_HIT_COST", 0)  # A hit that is only just sound now ends a search.
    wary = isgen.generate((0, 0), seed=0)
    assert (wary.reached, wary.quality.sound) == (True, True)
    assert wary.dataset.values.shape != doubted


def test_seeds_at_one_spot_give_different_kinds_of_table_with_the_sizes_of_real_ones_there():
    spot = (0.3, -0.3)
    tables = [isgen.generate(spot, seed=seed).dataset for seed in range(10)]
    sizes = np.array([(each.n_rows, each.n_attributes) for each in tables])
    real = sorted(shipped_measurements(), key=lambda each: math.dist(PAPER_SPACE.locate(each.values), spot))
    low, high = np.quantile([(each.rows, each.attributes) for each in real[:20]], (0.1, 0.9), axis=0)
    assert np.all((low <= np.median(sizes, axis=0)) & (np.median(sizes, axis=0) <= high))
    assert np.all(sizes.max(axis=0) >= 2 * sizes.min(axis=0))
    assert np.ptp([np.mean(each.label_counts > 0) for each in tables]) >= 0.4
    assert len({each.n_classes for each in tables}) > 1


def test_an_unsound_table_is_a_last_resort_that_says_so_and_can_be_forbidden():
    generated = isgen.generate((1.0, 2.7), seed=0)
    assert (generated.reached, generated.quality.sound) == (True, False)
    assert f"only {generated.dataset.n_rows} rows" in generated.quality.warnings[0]
    assert generated.notes[1:] == generated.quality.warnings
    strict = isgen.generate((1.0, 2.7), seed=0, sound=True, max_evals=300)
    assert (strict.reached, strict.quality.sound) == (False, True)


def test_the_papers_method_gains_only_the_warnings():
    generated = isgen.generate(HEART, method="paper", rows=43, classes=5, seed=0, max_evals=50)
    assert "only 43 rows" in generated.quality.warnings[0]
    as_first_format = generated.recipe.to_text().replace('"version": 6', '"version": 1')
    assert isgen.Recipe.from_text(as_first_format).rebuild().to_frame().equals(generated.frame)


@pytest.mark.parametrize("sizes", [{}, {"rows": 3000, "continuous": 20}])
def test_a_hopeless_target_is_called_so_before_a_short_search(sizes):
    search = search_for(Request.of(target=(10, 10), seed=0, **sizes))
    assert "No dataset can lie there" in search.warning
    generated = search.run()
    assert generated.evaluations < 150
    assert search.warning in generated.notes[0]
    assert not any(word in generated.notes[0] for word in ("evaluations", "fixing"))


def test_some_features_are_aimed_at_and_the_rest_left_free():
    generated = isgen.generate(features={"N1": 0.4, "f3": 0.05}, seed=0)
    assert (generated.reached, generated.quality.sound, generated.target) == (True, True, None)
    assert (generated.features["n1"], generated.features["f3"]) == pytest.approx((0.4, 0.05), abs=0.012)


@pytest.mark.parametrize("seed", range(60))
def test_whatever_is_fixed_is_obeyed_exactly(seed, tmp_path):
    rng = np.random.default_rng(seed)
    choices = {
        "rows": [8, 13, 43, 300],
        "continuous": [0, 1, 7],
        "categorical": [1, 5],
        "classes": [2, 5, 7],
        "labels": [(2, 2), (3, 8), (5, 40)],
        "components": [7, 12],
        "balanced": [True],
        "method": ["paper"],
    }
    fixed = {
        name: values[rng.integers(len(values))] for name, values in choices.items() if rng.random() < 0.5
    }
    table = reread(isgen.generate(rng.uniform(-2, 2, 2), seed=seed, max_evals=15, **fixed), tmp_path)
    labels = table.label_counts[table.label_counts > 0]
    actual = {
        "rows": table.n_rows,
        "continuous": table.n_attributes - len(labels),
        "categorical": len(labels),
        "classes": table.n_classes,
    }
    assert all("the class 'class' away" in note for note in table.notes)  # Nothing was left out.
    assert all(actual[name] == fixed[name] for name in actual.keys() & fixed.keys())
    fewest, most = fixed.get("labels", (2, 6))
    assert ((fewest <= labels) & (labels <= most)).all()
    if "balanced" in fixed or "method" in fixed:
        assert np.ptp(table.class_counts) <= 1


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_the_seed_alone_decides_the_file(method):
    def written(seed):
        return to_csv(isgen.generate(IRIS, method=method, seed=seed).dataset)

    assert written(5) == written(5) != written(6)


def test_a_drawn_seed_is_reported_and_repeats_the_table():
    first = isgen.generate((0.5, 0.5))
    assert to_csv(search_for(first.request).run().dataset) == to_csv(first.dataset)


def test_searches_that_run_side_by_side_do_not_disturb_each_other():
    requests = [Request.of(target=HEART, method="paper", seed=seed, max_evals=200) for seed in (1, 2)]
    alone = [list(search_for(request).steps()) for request in requests]
    together = zip(
        *itertools.zip_longest(*(search_for(request).steps() for request in requests)), strict=True
    )
    assert [[step for step in steps if step] for steps in together] == alone


def test_a_miss_gives_the_nearest_table_and_says_what_would_help():
    generated = isgen.generate((0, -2.3), rows=40, balanced=True, seed=0, max_evals=300)
    assert not generated.reached
    assert generated.evaluations == 300
    assert f"{np.hypot(generated.z[0], generated.z[1] + 2.3):.2f} from the target" in generated.notes[0]
    assert "more rows" in generated.notes[0]


def test_a_search_can_be_stopped_at_any_step():
    # No table of 50 rows is sound, so a sound one cannot take the place of a nearer one.
    search = search_for(Request.of(target=(5, 5), rows=50, seed=0))
    steps = list(itertools.islice(search.steps(), 25))
    assert [step.mse for step in steps] == sorted((step.mse for step in steps), reverse=True)
    assert (search.result().z, search.result().evaluations) == (steps[-1].z, 25)


def test_like_another_dataset_by_position_or_by_features():
    iris = load_iris(return_X_y=True)
    wanted = isgen.measure(*iris)
    by_position = isgen.generate(like=iris, seed=0)
    assert by_position.reached
    assert by_position.target == wanted.z
    by_features = isgen.generate(like=iris, match="features", seed=0)
    assert by_features.reached
    assert by_features.features == pytest.approx(wanted.features, abs=0.06)


def test_the_frame_has_its_class_last_and_shuffled():
    frame = isgen.generate((0, 0), seed=0).frame
    assert frame.columns[-1] == "class"
    assert (frame["class"] != frame["class"].shift()).sum() > 2 * frame["class"].nunique()


def test_the_surrogate_has_no_subnormal_weight():
    sizes = np.abs(np.concatenate(shipped_surrogate().weights, axis=None))
    assert sizes[sizes > 0].min() > np.finfo(np.float32).smallest_normal
