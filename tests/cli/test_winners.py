"""The map of winners, the recommendation and the suite contrasts, from the shell and Python."""

from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons
from sklearn.model_selection import cross_val_predict

import isgen as package
from isgen.learners import learner_named
from isgen.learners.families import FAMILY_OF
from isgen.learners.registry import ON_THE_MAP
from isgen.space.winners import winners
from tests.space.tables import frame
from tools.contrasts.blueprints import BLUEPRINTS
from tools.contrasts.trial import trial
from tools.fit_winners import corpus_table, fit_winners

pytestmark = pytest.mark.slow


def test_the_shipped_space_is_the_one_that_the_shipped_runs_give():
    table, shipped = corpus_table(), winners().space
    built = fit_winners(table).space
    assert built.matrix == pytest.approx(shipped.matrix, abs=1e-6)
    assert built.regions.planes == pytest.approx(shipped.regions.planes, abs=1e-3)
    errors, z = (
        pd.DataFrame(table.errors, columns=table.algorithms),
        pd.DataFrame(shipped.project(table.features)),
    )
    assert z[0].corr(errors.LogReg - errors.RandF, "spearman") > 0.5, "The words of z1 no longer hold."
    assert z[1].corr(errors.NB - errors.KNN, "spearman") > 0.5, "The words of z2 no longer hold."


def test_it_is_one_flag_away(isgen):
    found = isgen("measure mine.csv --space winners --json").json
    assert (
        found["z"]
        == list(package.measure("mine.csv", space="winners").z)
        != isgen("measure mine.csv --json").json["z"]
    )
    assert "Forest landmarker" in isgen("measure iris --space winners").out
    assert isgen("footprints --space winners --json").json.keys() == set(ON_THE_MAP)
    assert "built in" in isgen("space remove winners", 2).err
    made = isgen("generate --space winners --target 0 0 --seed 0 --max-evals 20 --out new.csv --json").json
    assert isgen(f"recipe show {made['dataset']} --space winners --json").json["z"] == pytest.approx(
        made["z"]
    )
    figure = package.plot(space="winners", datasets="mine.csv")
    assert figure.layout.coloraxis.colorbar.title.text == "Winning family"
    assert [trace.x for trace in figure.data if trace.uid == "star-unknown"] == [(found["z"][0],)]
    with pytest.raises(package.InputError, match="without landmarkers"):
        package.plot(space="winners", datasets=package.measure("mine.csv"))


def test_a_space_of_the_users_own_may_have_its_name(isgen):
    frame().to_csv("winners.csv", index=False)
    assert isgen("space fit winners.csv --json").json["name"] == "winners"
    assert [each["origin"] for each in isgen("space list --json").json] == ["paper", "file"]
    isgen("space remove winners")
    assert [each["origin"] for each in isgen("space list --json").json] == ["paper", "winners"]


def test_a_fit_keeps_its_options_and_its_export_gives_the_same_space(isgen):
    options = "--select 5 --differences --dimensions 3 --json"
    fitted = isgen(f"space fit --features all {options}").json
    assert fitted["kept"][0]["name"].startswith("lm_")
    assert "Kept lm_" in isgen("space fit --features landmarkers --select 2 --differences").out
    assert sorted(each["features"] for each in isgen("space list --json").json) == [2, 5, 10, 12]
    isgen("space export all.csv --features all --keep-failed")
    assert isgen(f"space fit all.csv {options}").json["r2"] == pytest.approx(fitted["r2"])
    assert isgen("measure iris --space all --json").json["landmarkers"]
    [solid] = package.plot("best", space="database", dimensions=3).data
    assert (solid.type, np.std(solid.z)) == ("scatter3d", pytest.approx(1, abs=0.01))
    assert "Boundary of the known ranges" in [trace.name for trace in package.plot(space="database").data]
    with pytest.raises(package.InputError, match="is a plane"):
        package.plot(dimensions=3)
    assert "brings its own" in isgen("space fit all.csv --features all", 2).err
    assert "its features" in isgen("footprints --metadata all.csv --space winners", 2).err


def test_the_recommendation_follows_the_shape_of_the_data(isgen):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(200, 20))
    flat = package.recommend(X, X.sum(axis=1) + rng.normal(size=200) > 0)
    assert FAMILY_OF[flat.algorithm] == "linear"
    bent = package.recommend(*make_moons(600, noise=0.2, random_state=0))
    assert bent.predicted[bent.algorithm] < bent.predicted["LogReg"] - 0.03
    assert all(0 <= low <= error <= high for _, error, low, high in (*flat.predictions, *bent.predictions))

    found = isgen("recommend mine.csv --json").json
    assert found["predicted"] == package.recommend("mine.csv").predicted
    assert (next(iter(found["predicted"])), len(found["predicted"])) == (found["algorithm"], len(ON_THE_MAP))
    assert min(found["predicted"].values()) > 0.3
    assert found["verdict"] in isgen("recommend mine.csv").out
    assert "RBF_SVM" not in isgen("recommend iris --metric log_loss --json").json["predicted"]
    assert "neither a file nor" in isgen("recommend nothing", 2).err


def test_contrasts_gives_each_family_its_day(isgen):
    assert "contrasts" in isgen("suite export other --out c.zip", 2).err
    isgen("suite export contrasts --out c.zip")
    suite = package.load_suite("c.zip")
    manifest = suite.manifest.set_index("name")
    assert sorted(manifest.index) == sorted(each.name for each in BLUEPRINTS)
    assert len(manifest) >= 40
    assert manifest.sound.all()
    clear = Counter(manifest.favours[manifest.tuned_lead >= 0.05])
    assert all(clear[family] >= 3 for family in ("linear", "kernel", "neighbours", "trees", "network"))
    errors = suite.baselines.pivot(index="dataset", columns="algorithm", values="weighted_error")
    assert (errors.max(axis=1) - errors.min(axis=1)).median() >= 0.2
    assert set(errors) == set(ON_THE_MAP) - {"CatBoost"}

    plain = suite.baselines.set_index(["dataset", "algorithm"]).error
    for member in suite:
        predicted = cross_val_predict(learner_named("LDA").build(), member.X, member.y, cv=member.folds)
        assert np.mean(predicted != member.y) == pytest.approx(plain[member.name, "LDA"], abs=0.005), (
            member.name
        )
    first = Path("c.zip").read_bytes()
    isgen("suite export contrasts --out c.zip")
    assert Path("c.zip").read_bytes() == first


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize(("name", "family"), [("ledges-small", "linear"), ("stripes-small", "trees")])
def test_a_lead_holds_on_a_sample_that_the_suite_never_saw(name, family):
    [blueprint] = (each for each in BLUEPRINTS if each.name == name)
    errors = trial(blueprint.recipe, family, seed=99, algorithms=("LDA", "QDA", "KNN", "CART", "RBF_SVM"))
    own, rest = (
        [min(errors[each]) for each in errors if (FAMILY_OF[each] == family) == side]
        for side in (True, False)
    )
    assert min(own) + 0.05 < min(rest)
