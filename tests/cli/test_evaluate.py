from pathlib import Path

import pytest

from isgen.evaluation.shipped import read_results, shipped_part
from isgen.learners.registry import ON_THE_MAP
from tests.needs import RUNNABLE

OWN_CLASSIFIER = """
from sklearn.dummy import DummyClassifier
print("imported")

class Mine(DummyClassifier):
    pass
"""


def test_a_corpus_table_is_answered_for_all_on_the_map(isgen):
    results = isgen("evaluate iris --processes 1 --json").json
    assert tuple(results) == RUNNABLE
    for result in results.values():
        assert (result["status"], result["class_column"]) == ("ok", "species")
        assert result["weighted_error"] == pytest.approx(result["error"] * 2 / 3)
    flawed = isgen("evaluate bupa --algorithm NB")
    assert "(majority)" in flawed.out
    assert "this table is flawed" in flawed.err
    assert "The class is the column 'Selector'" in flawed.err


def test_a_file_is_stored_with_the_results_of_built_in_and_own_classifiers(isgen):
    Path("own_classifier.py").write_text(OWN_CLASSIFIER)
    line = "evaluate mine.csv --algorithm knn --algorithm own_classifier:Mine --param n_neighbors=99 --json"
    results = isgen(line).json
    assert results["own_classifier:Mine"]["status"] == "ok"
    assert (results["KNN"]["status"], results["KNN"]["error"]) == ("failed", None)
    assert "n_neighbors" in results["KNN"]["reason"]
    assert isgen(line.replace("mine.csv", "mine")).json == results


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--algorithm Oracle", "Oracle"),
        ("--param C", "K=V"),
        ("--param colour=red", "colour"),
        ("--seed -1", "seed"),
        ("--time-limit 0", "--time-limit"),
        ("--class-column nothing", "nothing"),
    ],
)
def test_bad_input_is_named_and_stores_nothing(isgen, options, cause):
    assert cause in isgen(f"evaluate mine.csv {options}", 2).err
    assert isgen("jobs list --json").json == []


@pytest.mark.parametrize("file", ["results.parquet", "results.json.gz"])
def test_evaluating_the_corpus_resumes_and_reproduces_the_shipped_runs(isgen, file):
    line = f"corpus evaluate iris --out {file} --json --algorithm NB"
    assert isgen(line).json == {"made": 1, "runs": 1, "succeeded": 1}
    assert isgen(f"{line} --algorithm LDA").json == {"made": 1, "runs": 2, "succeeded": 2}
    shipped = shipped_part(0).runs
    for key, run in read_results(Path(file)).runs.items():
        assert run.outcome.scores.confusion == shipped[key].outcome.scores.confusion


def test_another_file_is_not_overwritten_with_results(isgen):
    before = Path("mine.csv").read_bytes()
    assert "not a file of corpus results" in isgen("corpus evaluate iris --out mine.csv", 2).err
    assert Path("mine.csv").read_bytes() == before


def test_show_and_hide_choose_what_is_evaluated(isgen):
    assert isgen("algorithms hide qda --json").json == {"hidden": "QDA"}
    assert isgen("algorithms show OneR --json").json == {"shown": "OneR", "sweep": None}
    on_map = {row["name"] for row in isgen("algorithms list --json").json if row["on_map"]}
    assert on_map == set(ON_THE_MAP) ^ {"QDA", "OneR"}
    assert set(isgen("evaluate iris --json").json) == set(RUNNABLE) ^ {"QDA", "OneR"}
    assert "L_SVM" not in isgen("footprints --metric log_loss --json").json
