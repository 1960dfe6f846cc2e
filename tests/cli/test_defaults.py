"""The defaults of comparisons: which metric, which datasets, and which runs count."""

import html
import math
import re
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import isgen as api
from isgen.data.corpus import catalogue
from isgen.data.latex_writer import write_latex
from isgen.layouts.experiments.answers import finding
from isgen.plots import LIGHT
from isgen.services import open_services
from isgen.settings import Settings

FLAWED = {entry.name for entry in catalogue() if entry.flaw}
SOUND = len(catalogue()) - len(FLAWED)


def import_errors(isgen, name, errors):
    pd.DataFrame({"dataset": errors.index, "algorithm": name, "error": errors}).to_csv("in.csv", index=False)
    isgen("results import in.csv")


def errors_of(algorithm):
    return api.results(algorithm).set_index("dataset").error


def test_a_report_is_in_plain_errors_on_real_datasets_without_flaws(isgen):
    isgen("generate --label-noise 0.1 --rows 120 --seed 0 --out made.csv")
    isgen("evaluate generated-258 --algorithm LDA --algorithm RandF")
    found = isgen("report LDA --rivals RandF --json").json
    assert (found["metric"], found["datasets"], len(FLAWED)) == ("error", SOUND, 8)
    assert set(found["dataset_names"]) == {entry.name for entry in catalogue()} - FLAWED

    sources = pd.Series({entry.name: entry.source for entry in catalogue() if not entry.flaw})
    differences = (errors_of("LDA") - errors_of("RandF"))[sources.index].groupby(sources).mean()
    assert found["rivals"]["RandF"]["mean_difference"] == pytest.approx(differences.mean())
    assert isgen("report LDA --rivals RandF --flawed --generated --json").json["datasets"] == SOUND + 9


def test_a_report_takes_filters_states_its_protocol_and_lists_its_datasets(isgen):
    large = isgen(
        "report LDA --rivals RandF,NB --out large.html --min-rows 2000 --dataset-table d.tex --json"
    ).json
    lines = Path("d.tex").read_text().splitlines()
    assert lines.count(r"\toprule") == math.ceil(large["datasets"] / 42) > 1
    sizes = api.datasets().set_index("name").rows
    assert set(large["dataset_names"]) == set(sizes.index[sizes >= 2000]) - FLAWED
    page = html.unescape(Path("large.html").read_text(encoding="utf-8"))
    assert large["protocol"] in page
    assert f"2 other classifiers on {large['datasets']} datasets" in large["protocol"]
    assert "Holm's correction for 3 pairs" in large["protocol"]
    assert "--min-rows 2000" in page
    assert all(f"<td>{name}</td>" in page for name in large["dataset_names"])

    named = isgen("report LDA --dataset iris --dataset wine --dataset bupa --table t.tex --json").json
    assert set(named["dataset_names"]) == {"iris", "wine", "bupa"}
    latex = Path("t.tex").read_text()
    assert f"LDA & {named['mean_ranks']['LDA']:.2f} &" in latex
    assert "Plain error on 3 datasets from 3 sources" in latex
    assert "No dataset is named 'irs'" in isgen("report LDA --dataset irs", 2).err
    assert "None of the chosen datasets" in isgen("report LDA --min-rows 9999999", 2).err


def test_latex_is_ascii_whatever_the_names():
    latex = write_latex([["Name"], ["σ ≥ 2, é, 木"]]).decode("ascii")
    assert r"{\ensuremath{\sigma}} {\ensuremath{\geq}} 2, {\'e}, U+6728" in latex


def test_an_algorithms_own_errors_cut_short_and_imported_tie_with_it(isgen):
    alone = isgen("footprints --json").json["RandF"]
    import_errors(isgen, "Again", np.floor(errors_of("RandF") * 1e4) / 1e4)
    found = isgen("report Again --rivals RandF,NB --json").json
    same = found["rivals"]["RandF"]
    assert (same["wins"], same["losses"], same["wilcoxon_p"]) == (0, 0, 1)
    assert [set(group) for group in found["groups"]] == [{"Again", "RandF"}]
    assert isgen("footprints --json").json["RandF"] == alone

    with open_services(Settings.from_environment()) as services:
        asked = {"measure": "error", "algorithm": "Again", "rival": "RandF"}
        ranking, pair = (
            services.questions.understand(asked | {"view": each}) for each in ("ranking", "pair")
        )
        ranks = services.questions.answer(ranking)[1].frame.set_index("algorithm").mean_rank
        # On monk-2 the pair view takes the mean of RandF's three shipped seeds, and the import has one.
        scores = services.questions.answer(pair)[1].frame.query("dataset != 'monk-2'")
        tiles = finding(pair, scores, None, LIGHT).summary[0]
    assert ranks.mean() == pytest.approx((len(ranks) + 1) / 2)
    # Cutting would be worth almost a whole place. Only the import ties with others that are as near.
    assert ranks["Again"] == pytest.approx(ranks["RandF"], abs=0.1)
    assert re.findall(r"'(\d+)'", str(tiles)) == ["0", str(SOUND - 1), "0"]


def test_an_algorithm_that_ran_on_few_datasets_is_compared_on_those_and_moves_no_other(isgen):
    before = isgen("footprints --rule noise --json").json
    import_errors(isgen, "Few", errors_of("RandF").drop(list(FLAWED)).nsmallest(40) / 2)
    after = isgen("footprints --rule noise --json").json
    few = after.pop("Few")["best"]
    assert (few["datasets"], few["comparable"], after) == (40, False, before)
    assert before["LDA"]["good"]["datasets"] == SOUND

    usual, apart = isgen("footprints").out.split("Few ran on only 40 datasets.")
    assert ("Few" in usual, "Few" in apart, "LDA" in apart) == (False, True, True)
    alike = api.footprints(on="few")
    assert (set(alike.datasets), set(alike.comparable)) == ({40}, {True})


def test_near_the_best_tells_algorithms_apart_where_a_threshold_does_not(isgen):
    areas = {
        rule: api.footprints(rule=rule).query("footprint == 'good'").set_index("algorithm").area
        for rule in ("baseline", "noise")
    }
    leads = {rule: area["CatBoost"] / area["CART"] for rule, area in areas.items()}
    assert leads["noise"] > 1.5 * leads["baseline"]


def test_relatives_share_a_source(isgen):
    isgen("series --vary label-noise=0,0.1 --rows 120 --seed 5 --no-baselines --out s.zip")
    isgen("generate --like iris --match table --max-evals 3 --seed 0 --out twin.csv")
    isgen("datasets export wine --out wine.csv")
    wine = pd.read_csv("wine.csv")
    wine.iloc[[3, 50, 120], 2] += 0.5
    edited, part = api.add_dataset(wine, name="edited"), api.add_dataset(wine[::2], name="part")
    other = api.add_dataset(wine.apply(np.random.default_rng(0).permutation), name="other")

    sources = api.sql("SELECT name, source FROM dataset").set_index("name").source
    assert sources["series-5-label-noise-0"] == sources["series-5-label-noise-0.1"] == "series-5"
    assert sources["iris-lookalike"] == sources["iris"]
    assert sources[edited.name] == sources[part.name] == sources["wine"]
    assert pd.isna(sources[other.name])


def test_the_latest_run_counts_in_every_view_and_the_report_cites_each_version(isgen):
    with open_services(Settings.from_environment()) as services:
        with services.database.write() as connection:
            connection.exec_driver_sql("UPDATE learner SET version = 'scikit-learn 0.1' WHERE name = 'LDA'")
            connection.exec_driver_sql(
                "UPDATE evaluation SET error = 0, pred_acc = 1 WHERE eid IN (SELECT eid FROM experiment "
                "JOIN learner_inst ON liid = learner_inst JOIN learner USING (lid) WHERE name = 'LDA')"
            )
        (latest,) = (each for each in isgen("evaluate iris --algorithm LDA --json").json.values() if each)
        assert latest["error"] > 0
        asked = {"measure": "error", "algorithm": "LDA", "rival": "NB", "rivals": ["NB"], "dataset": "iris"}
        for view, query, column in (
            ("pair", "dataset == 'iris'", "score_a"),
            ("rivals", "dataset == 'iris' and algorithm == 'LDA'", "score"),
            ("property", "dataset == 'iris'", "score"),
            ("ranking", "algorithm == 'LDA'", "mean"),
        ):
            _, rows = services.questions.answer(services.questions.understand(asked | {"view": view}))
            assert rows.frame.query(query)[column].tolist() == [pytest.approx(latest["error"])], view

    versions = isgen("report LDA --rivals NB --out r.html --json").json["versions"]["LDA"]
    assert sorted(versions.values()) == [1, SOUND - 1]
    assert f"scikit-learn 0.1 ({SOUND - 1} datasets)" in Path("r.html").read_text(encoding="utf-8")


def test_a_recommendation_gives_the_majoritys_error_and_says_when_none_leads(isgen):
    rng = np.random.default_rng(0)
    chance = pd.DataFrame(rng.normal(size=(400, 6))).add_prefix("x").assign(kind=["a"] * 340 + ["b"] * 60)
    found = api.recommend(chance)
    assert (found.majority_error, found.beats_majority) == (0.15, False)
    assert found.advice.startswith("No algorithm is expected to clearly beat always naming the largest class")

    easy = isgen("recommend wine --json").json
    assert (easy["beats_majority"], easy["tied"][0]) == (True, easy["algorithm"])
    assert easy["advice"].startswith("The leaders are tied")
    assert easy["advice"].endswith("Always naming the largest class errs 0.601.")


@pytest.mark.parametrize("as_label", [False, True])
@pytest.mark.parametrize(("slips", "is_warned"), [(0, True), (3, True), (10, True), (60, False)])
def test_an_attribute_that_all_but_decides_the_class_is_warned_of(as_label, slips, is_warned):
    rng = np.random.default_rng(slips)
    y = rng.integers(3, size=500)
    hint = np.where(np.arange(500) < slips, (y + 1) % 3, y)
    leak = np.array(list("qpr"))[hint] if as_label else np.array([2, 0, 1])[hint] + rng.random(500)
    table = pd.DataFrame({"noise": rng.random(500), "leak": leak, "kind": np.array(list("abc"))[y]})
    notes = api.measure(table.sample(frac=1, random_state=0)).notes
    assert any("'leak' gives the class 'kind' away" in note for note in notes) == is_warned


@pytest.mark.parametrize("leak", ["copies", "groups"])
def test_a_class_that_is_pure_chance_cannot_be_learnt_and_exported_folds_agree(isgen, leak):
    random = np.random.default_rng(0)
    origin = np.arange(300) // 5
    frame = pd.DataFrame(random.normal(size=(60, 4))[origin], columns=list("abcd"))
    if leak == "groups":
        frame = (frame + random.normal(0, 0.05, frame.shape)).assign(ward=origin)
    frame.assign(label=random.permutation(60)[origin] % 2).to_csv("chance.csv", index=False)
    found = isgen(f"evaluate chance.csv --algorithm KNN --json{' --group-column ward' * (leak == 'groups')}")
    assert found.json["KNN"]["error"] > 0.3
    assert found.json["KNN"]["error_sd"] > 0
    isgen("results folds tables --dataset chance")
    (listed,) = pd.read_csv("tables/datasets.csv").itertuples()
    assert "ward" not in pd.read_csv(f"tables/{listed.file}")
    assert pd.read_csv(f"tables/{listed.folds}").fold.groupby(origin).nunique().max() == 1
    parts = "data_inst i JOIN dataset USING (did) WHERE name = 'chance' AND role = 'test'"
    sizes = api.sql(f"SELECT i.nr_examples AS n FROM {parts}")
    assert sizes.n.tolist() == [30] * 10


def test_a_report_has_tuned_rivals_says_so_and_exports_each_datasets_spread(isgen):
    names = " ".join(f"--dataset {name}" for name in ("haberman", "spect", "MASS/shuttle", "yeast-2_vs_4"))
    found = isgen(f"report LDA {names} --dataset-table by.csv --dataset-table by.tex --json").json
    assert {"MLP_tuned", "LightGBM_tuned"} <= set(found["mean_ranks"])
    for words in ("inside each training fold", "up to 2 times on the 2 datasets", "On 2 datasets, copies"):
        assert words in found["protocol"]
    spect = pd.read_csv("by.csv", index_col="dataset").loc["spect"]
    run = api.results("KNN_tuned").set_index("dataset").loc["spect"]
    assert (spect.KNN_tuned, spect.KNN_tuned_sd) == pytest.approx((run.error, run.error_sd))
    assert f"{run.error:.3f} " in Path("by.tex").read_text()
