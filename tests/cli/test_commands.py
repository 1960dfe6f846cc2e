import os
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest

from isgen.features import FEATURE_KEYS, measure

SMALL = "--rows 60 --continuous 3 --classes 2 --max-evals 40"


def test_version_and_help(isgen):
    assert isgen("--version").out == f"isgen {version('isgen')}\n"
    assert "measure" in isgen("").out
    assert "--max-evals" in isgen("jobs submit --help").out


def test_measure_takes_a_file_or_a_stored_name(isgen):
    measured = isgen("measure mine.csv --json").json
    assert (measured["rows"], measured["attributes"], measured["classes"]) == (50, 2, 2)
    assert tuple(measured["features"]) == FEATURE_KEYS
    assert isgen("measure iris").out.startswith("150 rows, 4 attributes, 3 classes, at (")


def test_only_a_large_table_shows_its_progress(isgen, monkeypatch):
    assert isgen("measure mine.csv --json").err == ""
    monkeypatch.setattr(measure, "THREADED_FROM", 0)
    result = isgen("measure mine.csv --json")
    assert (result.json["rows"], "Measuring" in result.err, "100%" in result.err) == (50, True, True)


def imported_by(arguments):
    code = "import sys, atexit, isgen.cli; atexit.register(lambda: print(*sys.modules)); isgen.cli.main()"
    done = subprocess.run([sys.executable, "-c", code, *arguments.split()], capture_output=True, check=True)
    return set(done.stdout.decode().splitlines()[-1].split())


def test_generating_loads_no_library_that_it_does_without(isgen):
    imported = imported_by("generate --target 0.5 0.5 --max-evals 40 --seed 2 --out new.csv")
    assert {"numba", "sqlalchemy"} <= imported
    assert not imported & {"matplotlib", "scipy.stats", "sklearn", "dash", "celery"}


def test_measuring_a_file_loads_no_server_and_opens_no_database(isgen, monkeypatch):
    monkeypatch.setenv("ISGEN_HOME", "unused")
    imported = imported_by("measure mine.csv")
    assert "numba" in imported
    assert not imported & {"dash", "celery", "sqlalchemy", "cma", "sklearn"}
    assert not Path(os.environ["ISGEN_HOME"]).exists()


def test_generate_writes_and_keeps_a_table_that_measures_as_reported(isgen):
    made = isgen("generate --target -0.5 -0.25 --seed 3 --out new.csv --json").json
    assert (made["target"], made["reached"], made["seed"]) == ([-0.5, -0.25], True, 3)
    assert isgen("measure new.csv --json").json["z"] == pytest.approx(made["z"], abs=1e-9)
    listed = isgen("datasets list --json").json[-1]
    assert (listed["name"], listed["origin"], listed["rows"]) == (made["dataset"], "generated", made["rows"])
    assert isgen(f"datasets export {made['dataset']}").out == Path("new.csv").read_text()


def test_a_miss_is_a_result_and_sizes_are_obeyed(isgen):
    sizes = "--rows 60 --continuous 2 --categorical 1 --labels 3 3 --classes 3 --components 3 --balanced"
    result = isgen(f"generate --target 9 9 {sizes} --max-evals 40 --out new.csv")
    assert result.out.startswith("Missed the target (9.000, 9.000)")
    assert "60 rows, 3 attributes, 3 classes" in result.out


@pytest.mark.parametrize(("model", "match"), [("mine.csv", "position"), ("iris", "features")])
def test_like_aims_at_a_file_or_a_stored_dataset(isgen, model, match):
    made = isgen(f"generate --like {model} --match {match} {SMALL} --out new.csv --json").json
    assert made["target"] == pytest.approx(isgen(f"measure {model} --json").json["z"], abs=0.01)


def test_jobs_wait_for_a_worker_and_can_be_cancelled(isgen):
    submitted = isgen("jobs submit --target -1 0.5 --json")
    assert submitted.json == {"id": 1}
    assert "No worker is running" in submitted.err
    expected = {"id": 1, "kind": "generate", "state": "queued", "attempts": 0, "dataset": None, "error": None}
    assert isgen("jobs list --json").json == [expected]
    assert isgen("jobs cancel 1 --json").json == expected | {"state": "cancelled"}
    assert "cancelled" in isgen("jobs list").out


def test_add_export_and_remove(isgen):
    Path("empty.csv").touch()
    assert "empty.csv" in isgen("datasets add mine.csv empty.csv", status=2).err
    assert "mine" not in [row["name"] for row in isgen("datasets list --json").json]
    (added,) = isgen("datasets add mine.csv --json").json
    assert (added["name"], added["z"]) == ("mine", isgen("measure mine.csv --json").json["z"])
    isgen("datasets export mine --out copy.csv")
    assert Path("copy.csv").read_text() == Path("mine.csv").read_text()
    assert isgen("datasets remove mine --json").json == {"removed": ["mine"]}
    isgen("measure mine", status=2)


def test_output_goes_through_a_link_and_into_a_pipe(isgen):
    Path("link.csv").symlink_to("mine.csv")
    isgen("datasets export iris --out link.csv")
    assert len(Path("mine.csv").read_text().splitlines()) == 151
    os.mkfifo("pipe")
    with os.fdopen(os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)) as pipe:
        isgen("datasets export iris --out pipe")
        assert pipe.read() == Path("mine.csv").read_text()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("frobnicate", "frobnicate"),
        ("measure", "DATASET"),
        ("measure nothing.csv --json", "neither a file nor a stored dataset"),
        ("measure mine.csv --class-column colour", "colour"),
        ("measure mine.csv --missing guess", "guess"),
        ("measure iris --class-column a", "apply to files"),
        ("generate --target 0 0", "--out"),
        ("generate --out new.csv", "--target"),
        ("generate --target 0 0 --like iris --out new.csv", "either"),
        ("generate --target 0 0 --match features --out new.csv", "--like"),
        ("generate --target east 0 --out new.csv", "east"),
        ("generate --target nan 0 --out new.csv", "must be a number"),
        ("generate --target 0 0 --rows 10 --classes 20 --out mine.csv", "too many"),
        ("generate --target 0 0 --out nowhere/new.csv", "folder does not exist"),
        ("generate --target 0 0 --out .", "is a folder"),
        ("generate --target 0 0 --out new.csv --recipe new.csv", "same file"),
        ("generate --favour KNN --out new.csv", "--over"),
        ("jobs submit --favour KNN --over Oracle", "Oracle"),
        ("recipe export iris", "no recipe"),
        ("recipe rebuild mine.csv --out new.csv", "mine.csv"),
        ("gaps --count 201 --out new.zip", "1 to 200"),
        ("gaps --count 2 --within 0,0 -1,1 --out new.zip", "three corners"),
        ("gaps --count 2 --within 0,0 east --out new.zip", "east"),
        ("gaps --count 2 --within 50,50 51,50 50,51 --out new.zip", "within reach"),
        ("gaps --count 2 --colour red --out new.zip", "--colour"),
        ("jobs submit --target 0 0 --rows -5", "Rows"),
        ("jobs cancel 99999999999999999999", "no job"),
        ("jobs", "command"),
        ("datasets add nothing.csv", "nothing.csv"),
        ("datasets remove iris", "built-in corpus"),
        ("datasets export nothing", "No dataset is named"),
        ("serve --port 70000", "--port"),
    ],
)
def test_bad_input_gets_one_line_and_changes_no_file(isgen, line, cause):
    before = Path("mine.csv").read_bytes()
    result = isgen(line, status=2)
    assert cause in result.err
    assert (result.out, result.err.count("\n")) == ("", 1)
    assert {path.name for path in Path().iterdir()} <= {"mine.csv", "home"}
    assert Path("mine.csv").read_bytes() == before
