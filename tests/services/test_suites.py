"""What a suite's status and README say of a batch or a series that is not whole."""

import io
import re
import shlex
from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from isgen.cli import main
from isgen.evaluation.naming import setups_named
from isgen.generator import GeneratorSettings, Series
from isgen.learners import ALGORITHMS
from isgen.services import open_services
from isgen.services.generation import generator
from isgen.services.jobs.kinds import JobKind
from isgen.services.jobs.runner import HANDLERS, Runner

pytestmark = pytest.mark.slow

SIZES = {"rows": 60, "continuous": 3, "max_evals": 20, "seed": 5}


def work(services, **instead):
    """Evaluations end without a run."""
    idle = {JobKind.EVALUATE: lambda attempt: lambda connection: attempt.claim.dataset_id}
    Runner(services.database, "w", HANDLERS | idle | instead).run_queued()


def opened(archive):
    files = ZipFile(io.BytesIO(archive))
    return files, files.read("README.md").decode()


def tables(files):
    return {Path(name).name: files.read(name) for name in files.namelist() if name.startswith("datasets/")}


@pytest.fixture
def shell(tmp_path, monkeypatch, seeded_sqlite):
    """Runs a README's command in a new folder, and gives the files that are there afterwards."""
    folder = tmp_path / "again"
    folder.mkdir()
    monkeypatch.chdir(folder)

    def run(command):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(command)[1:])
        assert stop.value.code == 0
        return {path.name: path.read_bytes() for path in folder.iterdir()}

    return run


def test_the_commands_of_a_cancelled_batch_make_just_its_tables(seeded_sqlite, shell):
    with open_services(seeded_sqlite) as services:
        batch_id = services.gaps.submit(GeneratorSettings(**SIZES), 6)

        def cancel_the_fourth(attempt):
            if services.gaps.get(batch_id).made == 3:
                services.jobs.cancel(batch_id)
            return generator.run_gap(attempt)

        work(services, **{JobKind.GAP: cancel_the_fourth})
        services.datasets.remove(services.gaps.get(batch_id).dataset_ids[0])
        files, readme = opened(services.gaps.batch_archive(batch_id, "arff"))
    assert "holds 2 of the 6 datasets" in readme
    assert "3 cancelled or not yet made, 1 deleted since" in readme
    *_, made = map(shell, re.findall(r"^    (isgen .*)", readme, re.MULTILINE))
    assert made == tables(files)


@pytest.mark.exhaustive
def test_a_whole_batch_says_how_to_make_a_table_on_a_map_that_has_changed(seeded_sqlite, shell):
    with open_services(seeded_sqlite) as services:
        batch_id = services.gaps.submit(GeneratorSettings(seed=5), 1)
        work(services)
        files, readme = opened(services.gaps.batch_archive(batch_id))
    assert "    isgen gaps --count 1 " in readme
    assert shell(*re.findall(r"`(isgen generate .*)`", readme)) == tables(files)


def test_a_series_that_lost_a_member_says_that_its_command_makes_more(seeded_sqlite, shell):
    with open_services(seeded_sqlite) as services:
        job_id = services.series.submit(Series.of("label_noise", [0, 0.1, 0.2], SIZES))
        work(services)
        services.datasets.remove(services.series.get(job_id).dataset_ids[0])
        files, readme = opened(services.series.archive(job_id))
    assert "holds 2 of the 3 datasets" in readme
    (command,) = re.findall(r"made all 3 with\n\n    (.*)", readme)
    again = tables(opened(shell(f"{command} --no-baselines")["series.zip"])[0])
    assert len(again) == 3
    assert tables(files).items() < again.items()


def test_missing_baselines_are_told_with_their_cause(services):
    job_id = services.series.submit(Series.of("rows", [150, 60], {"continuous": 4, "seed": 0}))
    work(services)
    first, second = services.series.get(job_id).dataset_ids
    services.evaluator.submit(first)
    files, readme = opened(services.series.archive(job_id))
    status = services.series.get(job_id).suite
    assert (status.unsound, status.incomplete, status.evaluating, status.stopped) == (1, 2, 1, (second,))
    assert "baselines.csv" not in files.namelist()
    assert f"there was no `baselines.csv`.** {status.missing_baselines}" in readme

    services.map_choices.hide("NB")
    (result,) = services.evaluator.evaluate(first, setups_named(["NB"])).results
    files, readme = opened(services.series.archive(job_id))
    baselines = pd.read_csv(files.open("baselines.csv"))
    assert baselines.algorithm.tolist() == 2 * list(ALGORITHMS)
    assert baselines.weighted_error[baselines.status == "ok"].tolist() == [pytest.approx(result.error())]
    assert "`baselines.csv` was not complete" in readme
    assert "off the map: NB." in readme
