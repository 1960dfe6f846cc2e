"""Against a local server that answers as version 1 of OpenML's API is documented to."""

import hashlib
import json
import time
from collections import defaultdict
from types import SimpleNamespace

import pytest

from isgen.services import open_services
from isgen.services.datasets.openml import ATTEMPTS, URL_VARIABLE
from isgen.settings import Settings
from tests import servers
from tests.cli.test_adding import added

pytestmark = pytest.mark.slow

BUSY_WORDS = "Database connection error. Usually due to high server load."
BUSY = (412, {}, json.dumps({"error": {"code": "107", "message": BUSY_WORDS}}).encode())
BUSY_IN_XML = (412, {}, b"<oml:error><oml:code>107</oml:code><oml:message>Busy</oml:message></oml:error>")
UNKNOWN = (412, {}, b'{"error":{"code":"111","message":"Unknown dataset"}}')
BAD_GATEWAY = (502, {}, b"<html>Bad Gateway</html>")


@pytest.fixture
def openml(monkeypatch):
    """``faults`` holds the answers that a path gives before its own. Waits are noted, and take no time."""
    server = SimpleNamespace(bodies={}, faults=defaultdict(list), asked=[], waits=[])

    def answer(path):
        server.asked.append(path)
        if server.faults[path]:
            return server.faults[path].pop(0)
        return (200, {}, server.bodies[path]) if path in server.bodies else UNKNOWN

    def publish(key, target="{p,q}", labels="pq", rows=20, **changes):
        columns = {"key": "real", "y": target, "leak": "real", "a": "real"}
        lines = ["@relation r", *(f"@attribute {name} {kind}" for name, kind in columns.items()), "@data"]
        lines += [
            f"{{0 {row}.5, 1 {labels[row % len(labels)]}, 2 {row % 2}, 3 {row % (2 * key + 3)}}}"
            for row in range(rows)
        ]
        content = server.bodies[f"/data/{key}.arff"] = "\n".join(lines).encode()
        about = {
            "name": f"plants-{key}",
            "url": f"{url}/data/{key}.arff",
            "md5_checksum": hashlib.md5(content).hexdigest(),
            "default_target_attribute": "y",
            "row_id_attribute": "key",
            "ignore_attribute": ["leak"],
            "creator": "The test suite",
            "licence": "CC0",
            "status": "active",
        }
        description = {"data_set_description": about | changes}
        server.bodies[f"/api/v1/json/data/{key}"] = json.dumps(description).encode()

    with servers.web(answer) as url:
        monkeypatch.setenv(URL_VARIABLE, url)
        monkeypatch.setattr("tenacity.nap.time", SimpleNamespace(sleep=server.waits.append, time=time.time))
        server.publish = publish
        for key in (1, 2, 3, 4):
            publish(key)
        server.bodies["/api/v1/json/study/9"] = b'{"study": {"data": {"data_id": ["1", "2", "3", "4"]}}}'
        yield server


def downloads(openml):
    return [path for path in openml.asked if path.endswith(".arff")]


def test_a_suite_comes_with_its_credit(isgen, openml):
    rows = isgen("datasets add openml-suite:9 --json").json
    assert [(row["name"], row["attributes"], row["classes"], row["class_column"]) for row in rows] == [
        (f"plants-{key}", 1, 2, "y") for key in (1, 2, 3, 4)
    ]
    with open_services(Settings.from_environment()) as services:
        record = services.datasets.named("plants-2")
    assert (record.credit, record.url) == (
        "The test suite; through OpenML, licence: CC0",
        "https://www.openml.org/d/2",
    )
    assert not any(Settings.from_environment().folder("openml").iterdir())


def test_failures_name_their_cause(isgen, openml):
    assert "Unknown dataset" in isgen("datasets add openml:1 openml:7", 2).err
    assert "openml:61" in isgen("datasets add openml:iris", 2).err
    openml.bodies["/data/2.arff"] += b"{}\n"
    assert "damaged" in isgen("datasets add openml:2", 1).err
    openml.publish(3, default_target_attribute="y,a")
    assert "no single class" in isgen("datasets add openml:3", 2).err
    assert (added(isgen), openml.waits) == ([], [])


def test_a_busy_server_is_waited_for(isgen, openml):
    openml.faults["/api/v1/json/data/1"] = [BUSY, BUSY_IN_XML, BAD_GATEWAY]
    broken_off = (200, {"Content-Length": 999}, b"@relation")
    openml.faults["/data/1.arff"] = [
        broken_off,
        (429, {"Retry-After": 7}, b""),
        (503, {"Retry-After": 9999}, b""),
    ]
    assert "busy" in isgen("datasets add openml:1").err
    assert (added(isgen), openml.waits) == (["plants-1"], [1, 2, 4, 1, 7, 60])


def test_a_suite_keeps_what_it_has_and_goes_on_later(isgen, openml):
    for key in (2, 3):
        openml.faults[f"/api/v1/json/data/{key}"] = [BUSY] * ATTEMPTS
    err = isgen("datasets add openml-suite:9", 1).err
    assert "Left out openml:2: OpenML is still busy" in err
    assert "Added 1 of the suite's 4 datasets" in err
    assert added(isgen) == ["plants-1"]

    isgen("datasets add openml-suite:9")
    assert added(isgen) == ["plants-1", "plants-2", "plants-3", "plants-4"]
    assert len(downloads(openml)) == 4


def test_a_suite_passes_over_a_member_that_cannot_be_used(isgen, openml):
    openml.publish(2, "numeric", range(5))
    done = isgen("datasets add openml-suite:9 --json", 2)
    assert [row["name"] for row in done.json] == added(isgen) == ["plants-1", "plants-3", "plants-4"]
    assert "Left out openml:2: Its target 'y' is numeric" in done.err


@pytest.mark.parametrize("values", [range(104), [each / 7 for each in range(416)]])
def test_a_regression_target_is_refused(isgen, openml, values):
    openml.publish(1, "numeric", values, rows=416)
    assert "regression" in isgen("datasets add openml:1", 2).err
    assert "regression" in isgen("datasets add openml:1 --preview").out
    assert added(isgen) == []


def test_numbers_can_be_classes(isgen, openml):
    openml.publish(1, "{1,2,3}", "123")
    openml.publish(2, "numeric", "01")
    openml.publish(3, "numeric", "3456")
    assert [row["classes"] for row in isgen("datasets add openml:1 openml:2 --json").json] == [3, 2]
    assert isgen("datasets add openml:3 --categorical-column y --json").json[0]["classes"] == 4


def test_a_deactivated_dataset_keeps_a_note(isgen, openml):
    openml.publish(1, status="deactivated")
    assert "deactivated" in isgen("datasets add openml:1 --preview").out
    assert "deactivated" in isgen("datasets add openml:1").err
    assert "deactivated" in isgen("measure plants-1").out
    assert "deactivated" not in isgen("datasets add openml:2").err


def test_a_preview_stores_nothing_and_spares_the_next_download(isgen, openml):
    *members, unknown = isgen("datasets add openml-suite:9 openml:7 --preview --json").json
    assert [column["role"] for column in members[3]["columns"]] == [
        "dropped",
        "class",
        "dropped",
        "attribute",
    ]
    assert (members[3]["name"], "Unknown dataset" in unknown["problem"]) == ("plants-4", True)
    assert added(isgen) == []
    openml.publish(2, rows=30)
    assert [row["rows"] for row in isgen("datasets add openml:1 openml:2 --json").json] == [20, 30]
    assert downloads(openml)[4:] == ["/data/2.arff"]


def test_an_ignored_column_that_the_file_lacks_is_only_noted(isgen, openml):
    openml.publish(1, ignore_attribute=["gone", "leak"])
    done = isgen("datasets add openml:1 --json")
    assert done.json[0]["attributes"] == 1
    assert "ignore 'gone', which the file does not have" in done.err
    assert "no column named 'typo'" in isgen("datasets add openml:1 --drop-column typo", 2).err


@pytest.mark.parametrize("fault", [(200, {}, b"@relation other"), (404, {}, b"")], ids=["checksum", "gone"])
def test_two_bad_files_in_a_row_do_not_end_a_suite(isgen, openml, fault):
    for key in (1, 2):
        openml.faults[f"/data/{key}.arff"] = [fault]
    err = isgen("datasets add openml-suite:9", 1).err
    assert "Left out openml:2" in err
    assert added(isgen) == ["plants-3", "plants-4"]
