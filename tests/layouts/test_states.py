"""The states that a browser test cannot bring about at will."""

import json
import pickle
import shutil
from dataclasses import replace

import pytest
from plotly.io.json import to_json_plotly

from isgen.errors import InputError
from isgen.generator import DuelReport, Progress, Request
from isgen.layouts.map.dataset_panel import dataset_panel
from isgen.layouts.map.job_card import error_curve, job_card, outcome, workers_notice
from isgen.layouts.parts import notice
from isgen.services import open_services
from isgen.settings import Settings
from isgen.store.records import WorkerStatus


@pytest.fixture(scope="module")
def services(sqlite_template, tmp_path_factory):
    opened = open_services(
        Settings(shutil.copytree(sqlite_template, tmp_path_factory.mktemp("layouts") / "home"))
    )
    opened.generator.submit(Request.of(target=(1, -1)))
    yield opened
    opened.close()


def sent(component):
    return json.dumps(json.loads(to_json_plotly(component)), ensure_ascii=False)


def test_the_first_start_says_that_kernels_are_compiling():
    assert "kernels are compiling" in sent(workers_notice(WorkerStatus(ready=0, compiling=2)))
    assert workers_notice(WorkerStatus(ready=1, compiling=1)) is None


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"state": "failed", "error": "The disk is full."}, "The disk is full."),
        ({"state": "running"}, "Starting the search"),
        ({"state": "running", "cancel_requested": True}, "Cancelling"),
    ],
)
def test_a_job_without_a_result_says_why_and_offers_no_download(services, changes, expected):
    card = sent(job_card(replace(services.generator.jobs()[0], **changes), None))
    assert expected in card
    assert ".csv" not in card


def test_a_gap_within_its_noise_is_not_called_a_result():
    duel = DuelReport("NB", "LDA", 0.2, 0.26, gap=0.06, standard_error=0.04, samples=5)
    assert outcome(False, duel) == ("No real gap", "warn")
    assert outcome(False, replace(duel, standard_error=0.01)) == ("Missed", "warn")


def test_the_error_curve_falls_as_the_error_does():
    history = [Progress(10, 1.0, (0, 0)), Progress(20, 0.1, (0, 0)), Progress(40, 0.0, (0, 0))]
    corners = error_curve(history).children[0].style["clipPath"].removeprefix("polygon(").split(", ")[:6:2]
    depths = [float(corner.split()[1].rstrip("%")) for corner in corners]
    assert 0 < depths[0] < depths[1] < depths[2] < 100


def test_a_table_that_is_not_installed_can_be_imitated_but_not_downloaded(services):
    panel = sent(dataset_panel(services.datasets.named("iris"), (0, 0), "Install the corpus extra.", []))
    assert "Install the corpus extra." in panel
    assert "Make one like this" in panel
    assert ".csv" not in panel


def test_only_web_addresses_become_links(services):
    record = replace(services.datasets.named("iris"), url="javascript:void(0)")
    assert "javascript:" not in sent(dataset_panel(record, record.z, "No preview.", []))


def test_a_message_loses_its_hint_for_the_shell_and_keeps_the_users_words():
    kept = "It cannot be read. Column '`a` --b' has a gap. See `this`."
    error = pickle.loads(pickle.dumps(InputError(kept, "Name it with --class-column.")))
    assert str(error) == f"{kept} Name it with --class-column."
    assert notice(error.text, "bad").children == error.message == kept
