import io
import re
import shlex
from dataclasses import replace
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from isgen.cli import main
from isgen.data import to_csv
from isgen.data.corpus import load_table
from isgen.errors import InputError, NotFoundError
from isgen.evaluation.naming import setups_named
from isgen.generator import Request, Series, search_for
from isgen.generator.search import HOPELESS
from isgen.services.generation import generator, series
from isgen.services.jobs import attempt as attempts
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import Runner
from isgen.store.datasets import recipes

pytestmark = pytest.mark.slow

SETTINGS = {"target": (0, 0), "rows": 60, "continuous": 3, "classes": 2, "max_evals": 20, "seed": 4}
NOISE = Series.of("label_noise", [0.2, 0, 0.1], SETTINGS)


def run_one(services, handler=series.run_job):
    """Run the first job and any that it gives way to, and leave the rest queued."""
    runner = Runner(services.database, "w", {JobKind.SERIES: handler, JobKind.GENERATE: generator.run_job})
    claim = runner._claim_next()
    while claim:
        claim = runner._run(claim)


def made_here(wanted, original=None):
    search = search_for(wanted.request, original=original)
    return [to_csv(member.dataset) for member in wanted.members(search, search.run())]


def test_a_job_makes_the_same_members_and_gives_their_errors_and_suite(services):
    job_id = services.series.submit(NOISE)
    (queued,) = services.series.recent()
    assert (queued.request, queued.values, queued.dataset_ids) == (NOISE.request, NOISE.values, ())
    assert services.series.errors(job_id)["NB"] == [None] * 3
    with pytest.raises(InputError, match="has not been made"):
        services.series.archive(job_id)

    run_one(services)
    (job,) = services.series.recent()
    first, second, third = job.dataset_ids
    assert [to_csv(services.datasets.table(each)) for each in job.dataset_ids] == made_here(NOISE)
    assert (job.state, job.evaluating, job.best.z) == ("done", 3, services.datasets.get(first).z)
    assert services.generator.jobs() == []

    bayes = [setup for setup in setups_named() if setup.learner.name == "NB"]
    (result,) = services.evaluator.evaluate(third, bayes).results
    services.datasets.remove(second)
    (job,) = services.series.recent()
    errors = services.series.errors(job_id)
    assert (job.dataset_ids, job.evaluating) == ((first, None, third), 2)
    assert (tuple(errors), errors["NB"]) == (services.results.algorithms(), [None, None, result.error()])

    files = ZipFile(io.BytesIO(services.series.archive(job_id)))
    manifest = pd.read_csv(files.open("manifest.csv"))
    assert manifest.name.tolist() == ["series-4-label-noise-0.2", "series-4-label-noise-0.1"]
    assert set(manifest.class_column) == {services.datasets.table(first).class_name}
    assert b"--vary label-noise=0.2,0,0.1" in files.read("README.md")
    assert "baselines.csv" in files.namelist()
    services.jobs.dismiss(job_id)
    assert services.series.recent() == []


def test_a_lookalike_can_be_varied_in_its_rows(services):
    wanted, iris = Series.of("rows", [60, 90], {"original": "iris", "max_evals": 3}), load_table("iris")
    job_id = services.series.submit(wanted, iris)
    run_one(services)
    members = services.series.get(job_id).dataset_ids
    assert [to_csv(services.datasets.table(each)) for each in members] == made_here(wanted, iris)
    files = ZipFile(io.BytesIO(services.series.archive(job_id)))
    manifest = pd.read_csv(files.open("manifest.csv"))
    assert set(manifest.class_column) == {iris.class_name}


@pytest.mark.parametrize(("event", "state", "clicks"), [("cancel", "cancelled", 0), ("click", "queued", 1)])
def test_a_series_stops_between_its_members_and_keeps_none(services, monkeypatch, event, state, clicks):
    job_id, before, later_members = services.series.submit(NOISE), services.datasets.count(), Series.members

    def interrupted(*arguments):
        if event == "cancel":
            services.jobs.cancel(job_id)
        else:
            services.generator.submit(Request.of(**SETTINGS))
        return later_members(*arguments)

    monkeypatch.setattr(attempts, "REPORT_SECONDS", 0)
    monkeypatch.setattr(Series, "members", interrupted)
    run_one(services)
    job = services.series.get(job_id)
    assert (job.state, job.dataset_ids, services.datasets.count()) == (state, (), before + clicks)


def test_a_failure_while_storing_the_last_member_stores_none(services, monkeypatch):
    job_id, before, add, added = services.series.submit(NOISE), services.datasets.count(), recipes.add, []

    def failing(*arguments):
        added.append(add(*arguments))
        if len(added) == len(NOISE.values):
            raise InputError("No room.")

    monkeypatch.setattr(recipes, "add", failing)
    run_one(services)
    assert (services.series.get(job_id).error, services.datasets.count()) == ("No room.", before)


def test_another_job_is_not_a_series(services):
    with pytest.raises(NotFoundError, match="not a series"):
        services.series.errors(services.generator.submit(NOISE.request))


@pytest.mark.parametrize("deleted", [(), (2,), (0, 2)])
def test_a_series_of_a_stored_model_is_made_again_by_its_readme(services, tmp_path, monkeypatch, deleted):
    request = Request.of(original="iris", seed=0, max_evals=3)
    made = search_for(request, original=load_table("iris")).run()
    source = services.generator.keep(replace(made, recipe=replace(made.recipe, redrawn={3: 1, 120: 2})))
    job_id = services.series.submit_from(source, "rows", [60, 150, 200])
    run_one(services)
    members = services.series.get(job_id).dataset_ids
    assert to_csv(services.datasets.table(members[1])) == to_csv(services.recipes.get(source).rebuild())
    for each in (source, *(members[place] for place in deleted)):
        services.datasets.remove(each)

    ZipFile(io.BytesIO(services.series.archive(job_id))).extractall(tmp_path / "suite")
    monkeypatch.chdir(tmp_path / "suite")
    readme = Path("README.md").read_text("utf-8")
    assert "not anonymous" in readme
    (command,) = re.findall(r"^    isgen (.*)$", readme, re.MULTILINE)
    with pytest.raises(SystemExit, match="0"):
        main(shlex.split(command) + ["--no-baselines"] * command.startswith("series"))
    tables = {f"datasets/{path.name}": path.read_bytes() for path in Path("datasets").iterdir()}
    assert len(tables) == 3 - len(deleted)
    if len(tables) == 1:
        assert [Path("table.csv").read_bytes()] == list(tables.values())
    else:
        again = ZipFile("series.zip")
        assert {name: again.read(name) for name in again.namelist() if name.startswith("datasets/")} == tables


def test_a_series_says_if_its_model_is_gone_or_never_was(services):
    with pytest.raises(InputError, match="no recipe"):
        services.series.submit_from(services.datasets.named("iris").id, "skew", [0, 1])
    source = services.generator.keep(search_for(NOISE.request).run())
    job_id = services.series.submit_from(source, "skew", [0, 1])
    services.datasets.remove(source)
    run_one(services)
    assert "was deleted before" in services.series.get(job_id).error


def test_a_queued_job_has_its_warning(services):
    far = SETTINGS | {"target": (30, 30)}
    services.series.submit(Series.of("skew", [0, 1], far))
    services.generator.submit(Request.of(**far))
    (one,), (other,) = services.series.recent(), services.generator.jobs()
    assert (one.state, one.warning, other.state, other.warning) == ("queued", HOPELESS) * 2
