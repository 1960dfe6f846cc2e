import re
import shlex
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_predict

from isgen import InputError, Recipe, load_suite
from isgen.learners import ALGORITHMS

pytestmark = pytest.mark.slow

FIRST_COLUMNS = (
    "name,file,recipe,space,target_z1,target_z2,z1,z2,mse,reached,"
    "rows,continuous,categorical,classes,seed,h_x"
)
SERIES = "series --vary label-noise=0,0.2 --rows 120 --seed 3"


def test_a_series_stands_alone_and_its_baselines_can_be_repeated(isgen):
    written = isgen(f"{SERIES} --out series.zip --json").json
    files = ZipFile("series.zip")
    assert {name.partition("/")[0] for name in files.namelist()} == {
        *("README.md", "LICENSE", "manifest.csv", "baselines.csv", "datasets", "folds", "recipes"),
        *("CITATION.cff", "croissant.json", "columns.csv"),
    }
    assert files.read("manifest.csv").decode().startswith(FIRST_COLUMNS)
    assert [entry["quality"]["sound"] for entry in written["datasets"]] == [True, True]

    suite = load_suite("series.zip")
    assert [member.name for member in suite] == ["series-3-label-noise-0", "series-3-label-noise-0.2"]
    assert suite.baselines.algorithm.tolist() == 2 * list(ALGORITHMS)
    errors = suite.baselines.set_index(["dataset", "algorithm"]).error
    for member, entry in zip(suite, suite.manifest.itertuples(), strict=True):
        wrong = [
            cross_val_predict(LinearDiscriminantAnalysis(), member.X, member.y, cv=member.folds[at : at + 10])
            != member.y
            for at in range(0, len(member.folds), 10)
        ]
        assert np.mean(wrong) == pytest.approx(errors[member.name, "LDA"])
        assert entry.bayes_error == Recipe.from_text(files.read(entry.recipe)).bayes_error()
    assert suite.manifest.label_noise.tolist() == [0, 0.2]


@pytest.mark.parametrize(
    "line",
    [
        "gaps --count 2 --within -1,-1 1,-1 0,1.5 --rows 150 --skew 0.5 --format arff",
        "series --vary imbalance=1,3 --feature n1=0.3 --rows 120",
        "series --vary skew=0,1 --like mine.csv --match table --max-evals 3 --format parquet",
    ],
)
@pytest.mark.long
def test_the_readmes_command_gives_the_same_suite_in_a_new_home(isgen, line, monkeypatch, tmp_path):
    isgen("generate --target 0 0 --rows 200 --seed 0 --out other.csv" if "series" in line else "jobs list")
    isgen(f"{line} --no-baselines --out first.zip")
    (command,) = re.findall(r"^    isgen (.*)", ZipFile("first.zip").read("README.md").decode(), re.MULTILINE)
    monkeypatch.setenv("ISGEN_HOME", str(tmp_path / "new"))
    isgen(f"{command} --no-baselines")
    assert Path(shlex.split(command)[-1]).read_bytes() == Path("first.zip").read_bytes()
    suite = load_suite("first.zip")
    assert (len(suite), suite.baselines) == (2, None)


@pytest.mark.exhaustive
def test_gaps_are_sound_and_spread_over_the_map(isgen):
    filled = isgen("gaps --count 6 --seed 0 --no-baselines --out gaps.zip --json").json["datasets"]
    assert [entry["quality"]["warnings"] for entry in filled] == [[]] * 6
    assert {(entry["z1"] > 0, entry["z2"] > 0) for entry in filled} >= {
        (True, True),
        (False, True),
        (False, False),
    }
    assert max(member.X.duplicated().mean() for member in load_suite("gaps.zip")) <= 0.05


def test_an_unsound_member_is_named_in_the_shell_the_manifest_and_the_readme(isgen):
    said = isgen("series --vary rows=150,60 --seed 0 --no-baselines --out series.zip").err
    files = ZipFile("series.zip")
    manifest = pd.read_csv(files.open("manifest.csv"))
    assert manifest.sound.tolist() == [True, False]
    for text in (said, manifest.warnings[1], files.read("README.md").decode()):
        assert "only 60 rows" in text


def test_a_suite_is_read_unpacked_or_as_the_first_release_wrote_it_and_damage_is_named(isgen):
    isgen(f"{SERIES} --no-baselines --out series.zip")
    ZipFile("series.zip").extractall("unpacked/series")
    whole, path = load_suite("series.zip")[0], Path("unpacked/series/manifest.csv")
    manifest = pd.read_csv(path)
    manifest.loc[:, :"n4"].to_csv(path, index=False)
    older = load_suite("unpacked")[whole.name]
    assert older.X.equals(whole.X)
    assert [test.tolist() for _, test in older.folds] == [test.tolist() for _, test in whole.folds[:10]]

    manifest.assign(file="../../mine.csv").to_csv(path, index=False)
    for source, cause in [
        ("unpacked", "lacks ../../mine.csv"),
        ("mine.csv", "not a zip"),
        ("no.zip", "Cannot read"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_suite(source)


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("generate --imbalance 5 --balanced", ["imbalance", "balanced"]),
        ("generate --irrelevant 4 --continuous 4", ["irrelevant", "continuous"]),
        ("generate --skew 1 --categorical 5", ["skew", "categorical"]),
        ("generate --imbalance 500 --rows 100", ["imbalance", "rows"]),
        ("generate --imbalance 30 --label-noise 0.2 --classes 2", ["imbalance", "label-noise"]),
        ("generate --target 0 0 --sound --rows 50", ["sound", "rows"]),
        ("generate --target 0 0 --sound --method paper", ["sound", "paper"]),
        ("generate --label-noise 0.1 --method paper", ["label-noise", "paper"]),
        ("generate --target 0 0 --feature n1=0.3", ["--target", "--feature"]),
        ("generate --feature n1=0.3 --feature N1=0.4", ["n1", "twice"]),
        ("generate --feature n9=0.3", ["n9", "n1"]),
        ("generate --feature n1", ["--feature", "n1=0.3"]),
        ("generate --like iris --match table --classes 2", ["classes", "iris"]),
        ("series --vary skew=0,1 --vary rows=100,200", ["skew", "rows"]),
        ("series --vary label-noise=0,ten", ["label-noise", "ten"]),
    ],
)
def test_contradictions_get_one_message_that_names_both(isgen, line, names):
    (message,) = isgen(f"{line} --out new.zip", status=2).err.lower().splitlines()
    assert all(name in message for name in names)
    assert not Path("new.zip").exists()


def test_the_verdict_on_an_unsound_table_says_so(isgen):
    verdict = isgen("generate --target 0 0 --rows 90 --seed 0 --out small.csv").out.splitlines()[0]
    assert re.fullmatch("Reached .*, but the table is not sound.", verdict)
    said = isgen("gaps --count 1 --rows 60 --max-evals 5 --seed 0 --no-baselines --out gaps.zip").out
    assert "of 1, with 1 not sound." in said
    assert b"`--no-baselines` was given" in ZipFile("gaps.zip").read("README.md")
