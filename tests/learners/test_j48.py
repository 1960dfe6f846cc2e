import shutil

import numpy as np
import pandas as pd
import pytest

from benchmarks.j48 import SETTINGS, WEKA_JAR, ask_weka, attributes_and_class, summary
from isgen.errors import InputError
from isgen.learners import J48
from tests.needs import reference

COLOURS = ["red"] * 6 + ["blue"] * 3
CLASSES = ["stop"] * 6 + ["go"] * 3


def test_the_recorded_weka_results():
    rows = pd.read_csv(reference("weka_results.csv")).fillna({"options": "", "leaves": 0, "nodes": 0})
    tables = {file: attributes_and_class(reference(f"datasets/{file}")) for file in set(rows.file)}
    found = [summary(SETTINGS[row.learner, row.options], *tables[row.file]) for row in rows.itertuples()]
    assert found == list(zip(rows.leaves, rows.nodes, rows.training_errors, strict=True))


def test_a_noisy_table_with_gaps_beside_weka(tmp_path):
    if not (WEKA_JAR.exists() and shutil.which("javac")):
        pytest.skip("Weka or the JDK is not installed")
    rng = np.random.default_rng(0)
    cells = np.column_stack([rng.normal(size=(400, 3)).round(2), rng.integers(4, size=(400, 2))])
    y = np.digitize(cells[:, 0] + cells[:, 3] % 2 + rng.normal(size=400), [0, 1])
    frame = pd.DataFrame(np.where(rng.random(cells.shape) < 0.1, np.nan, cells)).assign(y=y)
    kinds = ["numeric"] * 3 + ["{3,2,1,0,9}"] * 2 + ["{2,0,1}"]
    header = "".join(f"@attribute a{j} {kind}\n" for j, kind in enumerate(kinds))
    rows = frame.to_csv(header=False, index=False, na_rep="?", float_format="%g")
    path = tmp_path / "noisy.arff"
    path.write_text(f"@relation noisy\n{header}@data\n{rows}")
    answers = ask_weka([(path, *setting, 0) for setting in SETTINGS])
    found = [summary(model, *attributes_and_class(path)) for model in SETTINGS.values()]
    assert found == [answer[:3] for answer in answers]


def test_every_declared_label_gets_a_branch():
    X = pd.DataFrame({"light": pd.Categorical(COLOURS, ["red", "amber", "blue"])})
    model = J48().fit(X, CLASSES)
    assert model.to_text() == "light = red: stop (6)\nlight = amber: stop (0)\nlight = blue: go (3)"
    assert [node.parent for node in model.nodes()] == [None, 0, 0, 0]
    odd = pd.DataFrame({"light": ["amber", None, "green"]})
    assert model.predict_proba(odd) == pytest.approx(np.tile([1 / 3, 2 / 3], (3, 1)))


@pytest.mark.parametrize(
    "X",
    [
        pd.DataFrame({"c": COLOURS}),
        pd.DataFrame({"c": COLOURS}, dtype=object),
        pd.DataFrame({"c": [colour == "red" for colour in COLOURS]}),
        pd.DataFrame({"c": [1] * 5 + [None] + [2] * 3}, dtype="Int64"),
        np.array(COLOURS)[:, None],
    ],
)
def test_other_kinds_of_column(X):
    assert list(J48().fit(X, CLASSES).predict(X)) == CLASSES


def test_a_very_deep_tree():
    X, y = np.arange(33_000.0)[:, None], np.arange(33_000) // 30 % 2
    model = J48(subtree_raising=False).fit(X, y)
    assert max(node.depth for node in model.nodes()) > 1000
    assert model.score(X, y) == 1


def test_reduced_error_pruning_drops_noise_and_keeps_the_signal():
    rng = np.random.default_rng(0)
    X = pd.DataFrame(rng.integers(3, size=(900, 6))).astype("category")
    truth = (X[0] == 0) | (X[1] == 0)
    y = truth ^ (rng.random(900) < 0.15)
    model = J48(reduced_error_pruning=True).fit(X, y)
    assert model.tree_.counts[0].sum() == 600
    assert model.n_leaves_ < J48(unpruned=True).fit(X, y).n_leaves_ / 2
    assert model.score(X, truth) > 0.9


def test_contradictory_pruning_is_refused():
    with pytest.raises(InputError, match="both unpruned and"):
        J48(unpruned=True, reduced_error_pruning=True).fit([[0], [1]], [0, 1])
