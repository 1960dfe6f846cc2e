from pathlib import Path
from zipfile import ZipFile

import pandas as pd
import pytest

from isgen import Recipe

SMALL = "--rows 60 --continuous 2 --categorical 1 --max-evals 40 --seed 1"


@pytest.fixture
def made(isgen):
    return isgen(f"generate --target 0 0 {SMALL} --out new.csv --recipe new.json --json").json


def test_a_recipe_rebuilds_its_table_in_every_format(isgen, made):
    assert isgen(f"recipe export {made['dataset']}").out == Path("new.json").read_text()
    for source, out in [("new.json", "a.csv"), (made["dataset"], "a.arff"), ("new.json", "a.parquet")]:
        isgen(f"recipe rebuild {source} --out {out}")
        assert isgen(f"measure {out} --json").json["features"] == made["features"]
    assert Path("a.csv").read_bytes() == Path("new.csv").read_bytes()
    assert Path("a.arff").read_text().startswith("@relation")
    assert len(pd.read_parquet("a.parquet")) == 60


def test_a_sample_says_where_it_landed(isgen, made):
    sample = isgen("recipe sample new.json --rows 200 --seed 4 --out more.csv --json").json
    assert (sample["rows"], sample["original_z"]) == (200, made["z"])
    assert sample["z"] == isgen("measure more.csv --json").json["z"]
    assert "depends on its size" in isgen("recipe sample new.json --out more.csv").out


def test_the_bayes_error_is_shown_with_the_model_and_beside_the_errors(isgen, made):
    shown, stored = (isgen(f"recipe show {source} --json").json for source in ("new.json", made["dataset"]))
    assert (stored["bayes_error"], stored["drift"]) == pytest.approx((shown["bayes_error"], shown["drift"]))
    error = f"{shown['bayes_error']:.4f}"
    assert error in isgen("recipe show new.json").out
    lines = isgen(f"evaluate {made['dataset']} --algorithm NB").out.splitlines()
    assert lines[1].split()[:3] == ["(Bayes)", error, "-"]


def test_challenges_need_no_target_and_an_unsound_table_says_so(isgen):
    line = "generate --irrelevant 2 --skew 0.5 --rows 60 --continuous 5 --out a.csv --recipe a.json"
    said = isgen(line).out
    assert "not sound. It has only 60 rows" in said
    shown = isgen("recipe show a.json --json").json
    assert (shown["continuous"], shown["irrelevant_attributes"]) == (5, ["x4", "x5"])
    assert shown["challenges"] == {"irrelevant": 2, "skew": 0.5}


def test_a_duel_reports_its_gap(isgen):
    result = isgen("generate --favour knn --over LDA --rows 60 --max-evals 10 --out new.csv --json")
    assert (result.json["target"], result.json["mse"]) == (None, None)
    assert result.json["gap"] == result.json["duel"]["gap"]
    assert "KNN over LDA" in result.err


def test_gaps_are_filled_inside_a_polygon_and_kept(isgen):
    line = f"gaps --count 2 --within -1,-0.5 1,-0.5 1,1.5 -1,1.5 {SMALL} --format arff --out new.zip"
    line += " --no-baselines"
    filled = isgen(f"{line} --json").json
    assert filled["coverage_after"] >= filled["coverage_before"] > 0
    kept = [row["name"] for row in isgen("datasets list --json").json]
    assert [entry["name"] for entry in filled["datasets"]] == kept[-2:]
    for entry in filled["datasets"]:
        assert max(abs(entry["target_z1"]), abs(entry["target_z2"] - 0.5)) <= 1
        measured = isgen(f"measure {ZipFile('new.zip').extract(entry['file'])} --json").json
        assert measured["z"] == pytest.approx([entry["z1"], entry["z2"]])
    assert "Coverage went from" in isgen(line).out


def test_a_recipe_explains_its_table(isgen, made):
    sentences = Recipe.from_text(Path("new.json").read_text()).explanation()
    assert isgen(f"recipe show {made['dataset']} --json").json["explanation"] == sentences
    assert "\n".join(sentences) in isgen("recipe show new.json").out


def test_a_series_varies_a_datasets_own_model(isgen, made):
    line = f"series --recipe {made['dataset']} --vary label-noise=0.2,0 --no-baselines --out s.zip"
    _, same = isgen(f"{line} --json").json["datasets"]
    assert ZipFile("s.zip").read(same["file"]) == Path("new.csv").read_bytes()
    assert "Leave out --rows" in isgen(f"{line} --rows 50", status=2).err


def test_a_submitted_job_is_warned_of_at_once(isgen):
    assert "No dataset can lie there" in isgen("jobs submit --target 30 30").err
