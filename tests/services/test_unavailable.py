"""An algorithm on the map whose package is missing, here or on the workers' machines."""

import json
import os

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import make_moons

import isgen
from isgen.callbacks.choices import map_content
from isgen.cli import main
from isgen.data import from_arrays
from isgen.errors import InputError
from isgen.evaluation.naming import setups_named
from isgen.generator import Request
from isgen.learners.registry import ON_THE_MAP
from isgen.services import open_services
from isgen.services.experiments.sweeps import SweepPlan
from isgen.services.jobs.runner import Runner
from isgen.services.spaces.map_content import MapQuestion
from isgen.services.spaces.spaces import Selection
from isgen.space.footprints import GoodRule
from isgen.workers.app import waker
from tests.needs import starting_without_package, without_package
from tests.processes import running, wait_until

pytestmark = pytest.mark.slow

QUICK = ("NB", "LDA")


@pytest.fixture
def home(seeded_sqlite):
    """Its map has two quick algorithms and CatBoost."""
    with open_services(seeded_sqlite, wake=waker(seeded_sqlite)) as services:
        for name in set(ON_THE_MAP) - {*QUICK, "CatBoost"}:
            services.map_choices.hide(name)
        yield services


@pytest.fixture
def bare(home):
    with without_package("catboost"):
        yield home


def add_datasets(services, count):
    tables = (np.random.default_rng(seed).normal(size=(40, 2)) for seed in range(count))
    return services.datasets.add([(f"mine{n}", from_arrays(X, X.prod(1) > 0)) for n, X in enumerate(tables)])


def evaluated(services, count):
    records, runner = add_datasets(services, count), Runner(services.database, "worker")
    runner.run_queued()
    runner.close()
    return records


def content_of(services):
    return map_content(services, MapQuestion("paper", Selection(), "error", GoodRule()))


def preselected(services):
    return content_of(services).colour_named(None)[1:]


def test_it_is_never_preselected_or_offered_for_a_duel(home):
    assert preselected(home) == ("CatBoost", "NB")
    with without_package("catboost"):
        assert preselected(home) == ("LDA", "NB")
        assert "CatBoost" not in home.algorithms.for_duels()


def test_own_datasets_count_in_the_means_and_the_selector_and_its_shipped_answers_stay(bare):
    before = bare.analysis.study()
    records = evaluated(bare, 3)
    study = bare.analysis.study()
    assert study.selector.feature_score.datasets == len(before.names) + 3
    assert all(study.learns_from(record.id) for record in records)
    assert study.mean_errors[0] != before.mean_errors[0]
    assert study.mean_errors[-1] == pytest.approx(before.mean_errors[-1])
    assert "CatBoost (cannot run) is only over the 249" in study.common.basis
    assert "place 1 of 3" in study.common.basis
    assert set(study.recommend(records[0].values).predicted) == {*QUICK, "CatBoost"}
    assert not study.footprints(GoodRule(), "good")["CatBoost"].empty

    found = bare.results.of_dataset(records[0].id)
    assert [(each.algorithm, each.status) for each in found.results] == [("NB", "ok"), ("LDA", "ok")]
    assert "pip install catboost" in found.notes[-1]
    assert b"\nmine0," in bare.spaces.export().content
    assert b"algo_CatBoost" in bare.spaces.export(keep_failed=True).content
    with pytest.raises(InputError, match="CatBoost cannot run here"):
        bare.algorithms.runnable("CatBoost")

    figure = isgen.plot("CatBoost")
    assert "CatBoost (cannot run)" in figure.layout.coloraxis.colorbar.title.text
    legend = {trace.name for trace in figure.data}
    assert ("Cannot be run" in legend, "No result yet" in legend) == (True, False)


def test_the_selector_does_not_claim_a_dataset_that_waits_for_a_run(home):
    (record,) = add_datasets(home, 1)
    home.evaluator.evaluate(record.id, setups_named(["NB"]))
    study = home.analysis.study()
    assert (record.id in study.ids, study.learns_from(record.id)) == (True, False)


def test_a_report_ranks_on_every_dataset_and_keeps_it_as_a_rival(bare):
    before = isgen.report("LDA", rivals="NB,CatBoost")
    evaluated(bare, 3)
    assert {"NB", "CatBoost"} <= set(isgen.report("LDA").rivals.rival)
    report = isgen.report("LDA", rivals="NB,CatBoost")
    rivals, shipped = report.rivals.set_index("rival"), before.rivals.set_index("rival")
    assert rivals.datasets[["NB", "CatBoost"]].tolist() == [252, 249]
    assert rivals.can_run[["NB", "CatBoost"]].tolist() == [True, False]
    same = rivals.columns.drop("mean_rank")
    pd.testing.assert_series_equal(rivals.loc["CatBoost", same], shipped.loc["CatBoost", same])
    assert all(
        part in report.html for part in ("on 252 datasets", "CatBoost (cannot run)", "of 3 on the 249")
    )
    assert "--rivals NB,CatBoost" in report.html
    assert isgen.report("LDA", rivals="CatBoost").rivals.datasets.tolist() == [249]


def test_datasets_that_wait_for_runs_cost_a_report_no_rival(home):
    for record in add_datasets(home, 30):
        home.evaluator.evaluate(record.id, setups_named(["LDA"]))
    assert {"CatBoost", "NB"} <= set(isgen.report("LDA").rivals.rival)


def test_commands_and_python_mark_it(bare, capsys, compiled, tmp_path, monkeypatch):
    def said(line):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())
        out = capsys.readouterr().out
        return json.loads(out) if "--json" in line else out

    monkeypatch.chdir(tmp_path)
    X, y = make_moons(600, noise=0.2, random_state=0)
    pd.DataFrame(X, columns=["a", "b"]).assign(kind=y).to_csv("moons.csv", index=False)
    advice = said("recommend moons.csv --json")
    assert (advice["algorithm"], list(advice["unavailable"])) == ("CatBoost", ["CatBoost"])
    assert advice["runnable"] in QUICK
    assert not advice["score"]["best_single_can_run"]
    printed = said("recommend moons.csv")
    assert all(
        part in printed for part in ("Try CatBoost (cannot run)", "pip install catboost", "can run, try")
    )
    assert "Try CatBoost (cannot run)" in isgen.recommend("moons.csv")._repr_html_()

    listed = {row["name"]: row["can_run"] for row in said("algorithms list --json")}
    assert (listed["CatBoost"], listed["NB"]) == (False, True)
    assert "CatBoost" in said("algorithms show catboost --json")["unavailable"]
    assert "CatBoost (cannot run)" in said("footprints")
    assert not said("footprints --json")["CatBoost"]["good"]["can_run"]
    assert "CatBoost" in said("report LDA --json")["unavailable"]
    for frame in (isgen.footprints(), isgen.results(datasets="iris")):
        assert "CatBoost" in set(frame.algorithm[~frame.can_run])
        assert frame.can_run[frame.algorithm == "NB"].all()


@pytest.mark.exhaustive
def test_in_a_lab_the_workers_packages_decide(home, seeded_sqlite, tmp_path):
    def statuses():
        return {each.algorithm: each.status for each in home.results.of_dataset(record.id).results}

    (record,) = add_datasets(home, 1)
    assert not home.analysis.study().unavailable
    with (
        starting_without_package("catboost", tmp_path),
        running("worker", "--workers", "1", settings=seeded_sqlite),
    ):
        wait_until(lambda: not home.jobs.running_kinds())
        assert statuses() == {"NB": "ok", "LDA": "ok"}
        assert "restart the workers" in home.analysis.study().unavailable["CatBoost"]
        assert home.analysis.study().learns_from(record.id)
        assert "CatBoost" not in preselected(home)
        with pytest.raises(InputError, match="CatBoost cannot run"):
            home.sweeps.submit(["CatBoost"], ["iris"], SweepPlan())
    wait_until(lambda: not home.jobs.workers().ready)

    # Now the workers have it and the page lacks it. They make the run that was passed over.
    with without_package("catboost"), running("worker", "--workers", "1", settings=seeded_sqlite):
        wait_until(lambda: statuses().get("CatBoost") == "ok")
        assert "CatBoost" in preselected(home)
        assert "CatBoost" in home.algorithms.for_duels()
        home.jobs.cancel(home.sweeps.submit(["CatBoost"], ["iris"], SweepPlan()))
        home.jobs.cancel(home.generator.submit(Request.of(favour="CatBoost", over="NB")))


def test_a_package_that_fails_to_load_on_a_worker_is_marked_too(home, seeded_sqlite, tmp_path, monkeypatch):
    (tmp_path / "catboost.py").write_text("raise OSError('a library is missing')")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    (record,) = add_datasets(home, 1)
    with running("worker", "--workers", "1", settings=seeded_sqlite):
        wait_until(lambda: not home.jobs.running_kinds())
        assert "a library is missing" in home.results.unavailable()["CatBoost"]
        assert home.analysis.study().learns_from(record.id)
