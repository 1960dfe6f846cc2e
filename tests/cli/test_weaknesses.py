"""Weaknesses, and suites of any datasets."""

import json
import re
from pathlib import Path
from zipfile import ZipFile

import mlcroissant
import numpy as np
import pandas as pd
import pytest
import yaml
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

import isgen as api
from isgen.generator import GeneratorSettings
from isgen.generator.duel import fit_predict_named
from isgen.generator.duel.scoring import UnresponsiveError
from isgen.generator.duel.weaknesses import WeaknessSearch

pytestmark = pytest.mark.slow

KNN = fit_predict_named("KNN")


def unscaled(train, test, seed):
    X, X_test = np.nan_to_num(train.values), np.nan_to_num(test.values)
    return train.y[((X**2).sum(axis=1) - 2 * X_test @ X.T).argmin(axis=1)]


def searched(classifier, count=2):
    search = WeaknessSearch(
        "it", ["KNN"], {"it": classifier}, GeneratorSettings(rows=200, seed=0, max_evals=12)
    )
    return list(search.tables(count, lambda share, doing: None)), search.notes


def test_a_planted_flaw_is_named_and_what_was_found_outlasts_a_hang():
    found = []

    def hangs_later(train, test, seed):
        if found:
            raise UnresponsiveError("it hung or crashed 3 times.")
        return unscaled(train, test, seed)

    search = WeaknessSearch(
        "it", ["KNN"], {"it": hangs_later}, GeneratorSettings(rows=200, seed=0, max_evals=12)
    )
    found.extend(search.tables(3, lambda share, doing: None))
    assert [each.duel.cause for each in found] == ["scales"]
    assert search.notes == ["The search stopped early. it hung or crashed 3 times."]


def test_a_classifier_that_loses_nowhere_has_no_weakness_and_one_that_raises_is_told_where():
    def fails_on_gaps(train, test, seed):
        assert not np.isnan(train.values).any(), "a gap"
        return KNN(train, test, seed)

    found, (note,) = searched(fails_on_gaps)
    assert found == []
    assert re.match(r"Missing values could not be tried\. it failed .*a gap", note)
    with pytest.raises(api.IsgenError, match=r"it failed.*ZeroDivisionError"):
        searched(lambda *_: 1 / 0)


@pytest.mark.long
def test_weaknesses_go_to_a_suite_the_map_and_the_report(isgen):
    line = "weaknesses lda --rivals QDA --count 2 --rows 200 --max-evals 12 --seed 0 --author Us --out w.zip"
    found = isgen(f"{line} --json").json["datasets"]
    suite = api.load_suite("w.zip")
    assert suite.manifest.cause.nunique() == 2
    assert set(suite.baselines.algorithm) == {"LDA", "QDA"}
    errors = suite.baselines.pivot(index="dataset", columns="algorithm", values="error")
    assert (errors.LDA - errors.QDA).min() > 0.05
    assert {each["name"] for each in found} <= set(api.datasets().name)
    assert re.search(
        r"real datasets have this trait.*errs more than QDA on \d+ of", found[0]["real"]["words"]
    )
    assert found[0]["explanation"] in isgen(f"recipe show {found[0]['name']}").out

    isgen("report LDA --rivals QDA --out r.html")
    assert found[0]["explanation"] in Path("r.html").read_text()
    assert 'id="weaknesses"' not in api.report("QDA", rivals="LDA").html


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("weaknesses Oracle", "no algorithm named"),
        ("weaknesses LDA --rivals LDA", "its own rival"),
        ("weaknesses LDA --count 0", "The count"),
        ("weaknesses LDA --method paper", "paper's method"),
        ("suite create nowhere", "No dataset is named"),
        ("suite create iris --baselines Oracle", "no algorithm named"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(isgen, line, cause):
    assert cause in isgen(f"{line} --out w.zip", 2).err
    assert not Path("w.zip").exists()


@pytest.fixture
def awkward(isgen):
    """Its labels are those that other programs misread."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame(
        {
            "size": random.normal(size=60).round(2),
            "-kind": random.choice(np.array(["NA", "-x", "a,b", None], dtype=object), 60),
            "class": ["0", "1"] * 30,
        }
    )
    api.add_dataset(frame, name="awkward")
    return frame


def test_the_readmes_pandas_reads_every_label_and_so_does_isgen(isgen, awkward, monkeypatch):
    isgen("suite create awkward --baselines LDA --out s.zip")
    ZipFile("s.zip").extractall("unpacked")
    monkeypatch.chdir("unpacked")
    names = {}
    exec(re.findall(r"```python\n(.*?)```", Path("README.md").read_text(), re.DOTALL)[-1], names)
    (member,) = api.load_suite(".")
    for table in (names["table"], member.X.assign(**{"class": member.y})):
        assert table.astype(object).fillna("gap").equals(awkward.astype(object).fillna("gap"))


@pytest.mark.parametrize("form", ["csv", "arff", "parquet"])
def test_a_mixed_suite_keeps_credits_cites_its_author_and_is_valid_croissant(isgen, form):
    duel = api.generate(favour="QDA", over="NB", rows=120, seed=0, max_evals=3)
    author = 'O\'Neil: "A" & B'
    api.save_suite(["iris", duel], "s.zip", baselines="LDA", author=author, format=form)
    ZipFile("s.zip").extractall("s")

    suite = api.load_suite("s.zip")
    assert set(suite.baselines.algorithm[suite.baselines.status == "ok"]) == {"LDA", "QDA", "NB"}
    iris = suite["iris"]
    accuracy = cross_val_score(LinearDiscriminantAnalysis(), iris.X, iris.y, cv=iris.folds).mean()
    assert suite.baselines.error[0] == pytest.approx(1 - accuracy)

    own_terms, _, public = Path("s/LICENSE").read_text().partition("The generated tables")
    assert "Fisher" in own_terms
    assert ("CC0" in own_terms, "CC0" in public) == (False, True)
    citation = yaml.safe_load(Path("s/CITATION.cff").read_text())
    assert (citation["authors"], "license" in citation) == ([{"name": author}], False)

    described = mlcroissant.Dataset("s/croissant.json")
    assert not described.metadata.issues.errors
    assert "creativecommons" not in json.loads(Path("s/croissant.json").read_text())["license"]
    if form == "csv":
        assert len(list(described.records("table-1"))) == 150
