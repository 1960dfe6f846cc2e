import json
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from isgen import sql
from isgen.learners import ALGORITHMS
from isgen.reproduce import Reproduction, ReproductionPlan, plan, summary
from isgen.reproduce.published import HYPERCUBE_CORNERS, TRIALS

pytestmark = pytest.mark.slow

TINY = "reproduce --out run --repeats 1 --max-evals 20"


def test_trials_match_what_evaluate_and_measure_give(isgen, monkeypatch):
    for module in (plan, summary):  # Cross-validation is the slow part, so two trials stand for the seven.
        monkeypatch.setattr(module, "TRIALS", (TRIALS[0], TRIALS[-1]))
    monkeypatch.setattr(plan, "setups_named", partial(plan.setups_named, params={"n_estimators": 3}))
    result = isgen(f"{TINY} --only trials --json").json
    iris_trial, iris, heart_trial, heart = result["trials"]["table"]
    assert (result["run"], result["made"], result["hypercube"]) == ("custom", 2, None)

    for trial, target in ((iris_trial, iris["isgen"]), (heart_trial, heart["paper"])):
        errors = [list(entry["errors"].values()) for entry in (trial["isgen"], target)]
        assert trial["isgen"]["rho"] == pytest.approx(np.corrcoef(errors)[0, 1])

    kept = "run/repeats/heart-position-mixed-repeat-1.csv"
    measured = isgen(f"measure {kept} --json").json
    assert (measured["rows"], measured["attributes"], measured["classes"]) == (43, 11, 5)
    miss = np.subtract(measured["z"], plan.position(plan.template_features(TRIALS[-1].template)))
    assert heart_trial["isgen"]["mse"] == pytest.approx(np.mean(miss**2))
    for name, run in isgen(f"evaluate {kept} --algorithm NB --algorithm KNN --json").json.items():
        assert heart_trial["isgen"]["errors"][name] == pytest.approx(run["weighted_error"])

    table = pd.read_csv("run/table1.csv")
    assert table["source"].tolist() == ["isgen", "paper"] * 3 + ["paper"]
    assert table.loc[0, list(ALGORITHMS)].to_dict() == pytest.approx(iris_trial["isgen"]["errors"])
    assert table.loc[0, ["run", "method", "repeats", "max_evals"]].tolist() == ["custom", "paper", 1, 20]
    assert table.loc[1, ["mse", "rho"]].tolist() == [0.1668, 0.640]
    assert result["description"] in Path("run/report.html").read_text(encoding="utf-8")


def test_an_interrupted_run_carries_on_to_the_same_result(isgen):
    saved = []

    def stop_at_the_third(name):
        saved.append(name)
        if len(saved) == 3:
            raise KeyboardInterrupt

    stopped = Reproduction(Path("run"), ReproductionPlan.of(repeats=1, max_evals=20), "hypercube")
    with pytest.raises(KeyboardInterrupt):
        stopped.run(1, stop_at_the_third)
    assert stopped.summary().hypercube == []
    Path(f"run/repeats/{saved[0]}.json").write_text('{"name"')

    resumed = isgen(f"{TINY} --only hypercube --json").json
    unbroken = isgen(f"{TINY} --only hypercube --out other --processes 2")
    assert resumed["made"] == 18
    assert Path("run/hypercube.csv").read_bytes() == Path("other/hypercube.csv").read_bytes()
    assert "Table 1: not run. Latin hypercube: 1 repeat of at most 20 evaluations." in unbroken.out
    assert "Figure 4" in Path("run/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("", "run: quick, not full"),
        ("--quick --method auto", "method: paper"),
        ("--quick --seed 1", "seed: 0"),
    ],
)
def test_other_settings_are_not_mixed_in(isgen, flags, cause):
    Reproduction(Path("run"), ReproductionPlan.of(quick=True))
    assert cause in isgen(f"reproduce --out run {flags}", status=2).err
    assert json.loads(Path("run/reproduction.json").read_text())["run"] == "quick"


def test_the_users_files_are_left_alone(isgen):
    Path("report.html").write_text("mine")
    assert "report.html is not from a reproduction" in isgen("reproduce --out .", status=2).err
    assert "Cannot use mine.csv as the folder" in isgen("reproduce --out mine.csv", status=2).err
    assert Path("report.html").read_text() == "mine"


def test_the_full_plan_is_the_papers():
    full = ReproductionPlan.of()
    repeats = full.repeats()
    assert [each.part for each in repeats] == ["trials"] * 70 + ["hypercube"] * 200
    assert len({each.request.settings.seed for each in repeats}) == 270
    assert {each.request.settings.max_evals for each in repeats} == {100_000}
    low, high = np.array(HYPERCUBE_CORNERS)
    tenths = np.sort((np.array(full.targets()) - low) / (high - low) // 0.1, axis=0)
    assert tenths.T.tolist() == [list(range(10))] * 2


@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial.name)
def test_the_papers_errors_give_the_papers_rho(trial):
    found = summary.rho(summary.printed_errors(trial.template), summary.printed_errors(trial))
    assert found == pytest.approx(trial.rho, abs=0.015)  # Its errors are printed to a tenth of a per cent.


def test_the_second_papers_questions_agree_with_the_database(isgen):
    replies = {
        each["key"]: each for each in isgen("reproduce --only questions --out run --json").json["questions"]
    }
    tally = """SELECT sum(a > b) AS wins, sum(a < b) AS losses FROM (
        SELECT max(iif(l.name = 'J48', pred_acc, NULL)) a, max(iif(l.name = 'OneR', pred_acc, NULL)) b
        FROM experiment JOIN evaluation USING (eid) JOIN learner_inst ON liid = learner_inst
        JOIN learner l USING (lid) JOIN data_inst ON diid = data_inst
        JOIN dataset d USING (did) JOIN eval_meth_inst m ON emiid = eval_meth
        WHERE "default" AND seed = 0 AND NOT flawed AND m.folds = d.folds GROUP BY did)"""
    assert replies["j48_against_oner"]["figures"].items() >= sql(tally).iloc[0].to_dict().items()
    ranking = [row["mean absolute error"] for row in replies["ranking"]["table"]]
    assert (ranking, len(ranking) >= 35) == (sorted(ranking), True)
    assert replies["parameter_tree"]["figures"]["accuracy"] > replies["parameter_tree"]["figures"]["baseline"]
    assert "min_leaf" in replies["parameter_tree"]["tree"]
    assert pd.read_csv("run/questions.csv").differences.notna().sum() == len(replies) == 7
    assert replies["pair_tree"]["question"] in Path("run/report.html").read_text(encoding="utf-8")
