import io
import socket
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path
from threading import Thread

import pandas as pd
import pytest

from isgen.learners.registry import ON_THE_MAP
from isgen.services.spaces.published import URL_VARIABLE
from tests.needs import reference
from tests.space.tables import frame


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The path of the file that a local server offers as the published table."""
    with HTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{server.server_port}/served.csv")
        yield tmp_path / "served.csv"
        server.shutdown()


def test_the_published_table_is_downloaded_and_has_its_own_footprints(isgen, served):
    served.write_bytes(reference("published_metadata.csv").read_bytes())
    assert "import --published" in isgen("footprints --published", 2).err
    datasets = isgen("datasets list --json").json
    assert isgen("space import --published --json").json["instances"] == 235
    assert isgen("datasets list --json").json == datasets
    layer = isgen("footprints --published --json").json
    assert layer["J48"]["good"]["area"] == pytest.approx(0.731, abs=0.002)
    assert layer == isgen("footprints --metadata served.csv --json").json
    isgen("space remove published")
    isgen("footprints --published", 2)
    served.rename("by-hand.csv")
    isgen("space import --published by-hand.csv")
    assert isgen("footprints --published --json").json == layer


def test_a_failed_download_stores_nothing_and_says_how_to_do_it_by_hand(isgen, served, monkeypatch):
    assert "--published FILE" in isgen("space import --published", 1).err
    served.write_text("Instances\n")
    assert "SHA-256" in isgen("space import --published", 1).err
    assert "SHA-256" in isgen("space import --published served.csv", 2).err
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        monkeypatch.setenv(URL_VARIABLE, f"http://127.0.0.1:{deaf.getsockname()[1]}/")
        assert "--published FILE" in isgen("space import --published", 1).err
    isgen("footprints --published", 2)


def test_a_fitted_space_can_be_measured_and_generated_in(isgen):
    Path("ours.csv").write_text(isgen("space export").out)
    from_file, from_database = isgen("space fit ours.csv --json").json, isgen("space fit --json").json
    assert list(from_file["r2"]) == list(from_database["r2"])
    assert from_file["median_r2"] == pytest.approx(from_database["median_r2"], abs=0.05)
    made = isgen("generate --space ours --target 0.5 0.5 --seed 0 --out new.csv --json").json
    assert made["reached"]
    assert isgen("measure new.csv --space ours --json").json["z"] == pytest.approx(made["z"])
    assert isgen("measure new.csv --json").json["z"] != pytest.approx(made["z"])
    isgen(f"recipe export {made['dataset']} --out new.json")
    isgen("space remove ours")
    shown = isgen("recipe show new.json --json").json
    assert (shown["space"], shown["z"]) == ("ours", pytest.approx(made["z"]))


def test_the_export_has_only_numbers(isgen):
    table = pd.read_csv(io.StringIO(isgen("space export").out))
    assert list(table.columns[:2]) == ["Instances", "Source"]
    assert table.iloc[:, 2:].select_dtypes(float).dropna().shape == (len(table), 10 + len(ON_THE_MAP))


def test_a_space_of_other_features_can_only_be_viewed(isgen):
    frame(features="abc").to_csv("other.csv", index=False, sep=";")
    assert "semicolons" in isgen("space fit other.csv").err
    assert [row["can_generate"] for row in isgen("space list --json").json] == [True, True, False]
    assert (
        isgen("footprints --space other --out outlines.csv").out
        == isgen("footprints --metadata other.csv").out
    )
    assert set(pd.read_csv("outlines.csv").algorithm) == {"A", "B"}
    assert "only be viewed" in isgen("generate --space other --target 0 0 --out new.csv", 2).err
    isgen("space remove other")
    assert "no space named" in isgen("space remove other", 2).err
    assert "built in" in isgen("space remove paper", 2).err


def test_a_space_keeps_what_was_said_of_its_results(isgen):
    inputs = Path(__file__).parents[1] / "data/inputs"
    isgen(f"space fit {inputs}/accuracies-metadata.csv --name mine --better higher")
    found = isgen("footprints --space mine --json").json
    assert (found["strong"]["best"]["area"] > 0.5, found["weak"]["best"]["area"]) == (True, 0)
    timed = isgen(f"footprints --metadata {inputs}/run-times-metadata.csv --json")
    assert (timed.json["quick"]["good"]["area"] > 0.5, timed.json["slow"]["good"]["area"]) == (True, 0)
    assert "costs" in timed.err
    assert "metadata.csv of your own" in isgen("space fit --unit cost", status=2).err
