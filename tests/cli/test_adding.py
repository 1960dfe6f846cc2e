import gzip
import hashlib
import json
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from threading import Thread

import pytest

from isgen.services import open_services
from isgen.services.datasets.openml import URL_VARIABLE
from isgen.settings import Settings

HEAD = (
    "@relation r\n@attribute key real\n@attribute y {p,q}\n@attribute leak real\n@attribute a real\n@data\n"
)


def added(isgen):
    return [row["name"] for row in isgen("datasets list --json").json if row["origin"] == "added"]


def test_a_folder_is_added_whole_or_not_at_all(isgen):
    Path("data/inner").mkdir(parents=True)
    Path("data/inner/packed.csv.gz").write_bytes(gzip.compress(Path("mine.csv").read_bytes()))
    Path("data/iris.names").write_text("Not a table.")
    Path("data/other.data").write_text("1 2 x\n3 y\n4 5 y\n")
    assert "other.data: The table has 3 columns, but line 2" in isgen("datasets add data", 2).err
    assert added(isgen) == []

    Path("data/other.data").write_text("1 2 x\n3 3 y\n4 5 y\n")
    done = isgen("datasets add data --json")
    assert added(isgen) == ["packed", "other"]
    assert "iris.names" in done.err
    assert (len(done.json[0]["nearest"]), bool(done.json[0]["recommended"])) == (5, True)


def test_a_preview_stores_nothing_and_follows_the_flags(isgen):
    (reading,) = isgen("datasets add mine.csv --preview --drop-column a --json").json
    assert [column["role"] for column in reading["columns"]] == ["dropped", "attribute", "class"]
    assert "separator ','" in isgen("datasets add mine.csv --preview").out
    assert added(isgen) == []


@pytest.fixture
def openml(monkeypatch):
    """The answers of a local server, by path."""
    answers = {}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path in answers else 412)
            self.end_headers()
            answer = answers.get(self.path, {"error": {"code": "111", "message": "Unknown dataset"}})
            self.wfile.write(answer if isinstance(answer, bytes) else json.dumps(answer).encode())

        def log_message(self, *arguments):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        url = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv(URL_VARIABLE, url)
        for key in (1, 2):
            rows = "".join(
                f"{{0 {row}.5, 1 {'pq'[row % 2]}, 2 {row % 2}, 3 {row % (key + 4)}}}\n" for row in range(20)
            )
            content = answers[f"/data/{key}.arff"] = (HEAD + rows).encode()
            about = {
                "name": f"plants-{key}",
                "url": f"{url}/data/{key}.arff",
                "md5_checksum": hashlib.md5(content).hexdigest(),
                "default_target_attribute": "y",
                "row_id_attribute": "key",
                "ignore_attribute": ["leak"],
                "creator": "The test suite",
                "licence": "CC0",
            }
            answers[f"/api/v1/json/data/{key}"] = {"data_set_description": about}
        answers["/api/v1/json/study/9"] = {"study": {"data": {"data_id": ["1", "2"]}}}
        Thread(target=server.serve_forever, daemon=True).start()
        yield answers
        server.shutdown()


def test_a_suite_comes_with_its_credit(isgen, openml):
    rows = isgen("datasets add openml-suite:9 --json").json
    assert [(row["name"], row["attributes"], row["classes"]) for row in rows] == [
        ("plants-1", 1, 2),
        ("plants-2", 1, 2),
    ]
    with open_services(Settings.from_environment()) as services:
        record = services.datasets.named("plants-2")
    assert (record.credit, record.url) == (
        "The test suite; through OpenML, licence: CC0",
        "https://www.openml.org/d/2",
    )


def test_openml_failures_name_their_cause(isgen, openml):
    assert "Unknown dataset" in isgen("datasets add openml:1 openml:3", 2).err
    assert "openml:61" in isgen("datasets add openml:iris", 2).err
    openml["/data/2.arff"] += b"{}\n"
    assert "damaged" in isgen("datasets add openml:2", 1).err
    assert added(isgen) == []
