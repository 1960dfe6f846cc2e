"""The database from Python: pandas in, pandas out."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
import sklearn
from scipy import stats
from sklearn.naive_bayes import GaussianNB

import isgen
from isgen.api.sources import own_services
from isgen.cli import main
from isgen.evaluation.shipped import shipped_part
from isgen.learners import LEARNERS
from isgen.store.questions.sql import sql_for


@pytest.fixture(autouse=True)
def _home(seeded_sqlite, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def frame(seed=0):
    y = np.arange(60) % 2
    values = np.random.default_rng(seed).normal(size=(60, 2)) + 3 * y[:, None]
    return pd.DataFrame({"kind": np.array(["a", "b"])[y], "x": values[:, 0], "z": values[:, 1]})


def test_datasets_lie_where_measure_puts_them():
    for space in ("paper", "winners"):
        iris = isgen.datasets(space=space).set_index("name").loc["iris"]
        measured = isgen.measure("iris", space=space)
        assert (iris.z1, iris.z2, iris.n1) == pytest.approx((*measured.z, measured.features["n1"]))
        assert (iris.rows, iris.attributes, iris.classes) == (150, 4, 3)


def test_results_are_the_shipped_runs(either_seeded, monkeypatch):
    for name, value in either_seeded.to_environment().items():
        monkeypatch.setenv(name, value)
    runs, shipped = isgen.results(datasets="wine").set_index("algorithm"), shipped_part(0).defaults()
    assert set(runs.index) == {learner.name for learner in LEARNERS}
    for name in ("J48", "RBF_SVM", "AODE"):
        scores = shipped["wine", name].outcome.scores
        assert (runs.weighted_error[name], runs.auc[name]) == (scores.weighted_error, scores.auc)
    assert np.isnan(runs.log_loss["RBF_SVM"])
    swept = isgen.results("j48", "monk-2", sweeps=True)
    assert len(swept) == swept.settings.nunique() > 500
    assert swept.default.sum() == 1


def test_a_table_is_added_once_under_its_name():
    frame().to_csv("mine.csv", index=False)
    added = isgen.add_dataset("mine.csv", class_column="kind")
    assert (added.name, added.origin, added.rows) == ("mine", "added", 60)
    assert isgen.add_dataset("mine.csv", name="again", class_column="kind").name == "mine"
    other = isgen.add_dataset(frame(1)[["x", "z"]], frame(1).kind, name="mine")
    assert isgen.sql("SELECT name FROM dataset WHERE origin = 'added'").name.tolist() == ["mine", other.name]
    assert other.name != "mine"


def test_evaluate_takes_frames_files_pairs_and_names():
    def names(datasets, **keywords):
        errors = isgen.evaluate(GaussianNB(), datasets=datasets, processes=1, **keywords)
        assert (errors.error < 0.1).all()
        return errors.index.tolist()

    frame(1).to_csv("file.csv", index=False)
    given = {"ours": frame(), "pair": (frame(2)[["x"]], frame(2).kind), "ignored": "iris", "file": "file.csv"}
    assert names(given, class_column="kind") == ["file", "iris", "ours", "pair"]
    assert names(frame(), class_column="kind") == ["ours"]
    assert names(("iris", "wine")) == ["iris", "wine"]


def test_a_bad_table_among_good_ones_stores_nothing():
    before = len(isgen.datasets())
    with pytest.raises(isgen.InputError, match="class"):
        isgen.evaluate(GaussianNB(), datasets=[frame(), frame().assign(kind="a")], class_column="kind")
    with pytest.raises(isgen.InputError, match="taken"):
        isgen.evaluate(GaussianNB(), "J48", datasets=frame(), class_column="kind")
    assert len(isgen.datasets()) == before


def test_a_report_has_scipys_figures_for_the_chosen_rivals():
    report = isgen.report("LDA", rivals=["Ridge", "knn,NB"], out="lda.html")
    rivals = report.rivals.set_index("rival")
    errors = isgen.results(["LDA", *rivals.index]).pivot(index="dataset", columns="algorithm", values="error")
    sources = isgen.sql("SELECT name, source FROM dataset WHERE NOT flawed").set_index("name").source
    gaps = {
        pair: (errors[pair[0]] - errors[pair[1]]).round(12).groupby(sources).mean().round(12).dropna()
        for pair in combinations(["LDA", *rivals.index], 2)
    }
    raw = pd.Series({pair: stats.wilcoxon(each).pvalue for pair, each in gaps.items()}).sort_values()
    holm = (raw * np.arange(6, 0, -1)).cummax().clip(upper=1)
    assert rivals.wilcoxon_p.to_dict() == pytest.approx(holm["LDA"].to_dict())
    assert rivals.mean_difference.to_dict() == pytest.approx(
        {name: gaps["LDA", name].mean() for name in rivals.index}
    )
    interval = stats.ttest_1samp(gaps["LDA", "NB"], 0).confidence_interval()
    assert (rivals.low["NB"], rivals.high["NB"]) == pytest.approx(interval)
    assert rivals.verdict["NB"] == "better"
    assert "isgen report LDA --rivals " in report.html.rpartition("<h2>")[2]

    report.save_table("rivals.csv")
    pd.testing.assert_frame_equal(pd.read_csv("rivals.csv"), report.rivals)


def test_copies_of_stored_tables_do_not_count_again(capsys):
    def on_the_shell(line):
        with pytest.raises(SystemExit, match="0"):
            main(line.split())

    before = isgen.report("LDA")
    on_the_shell("datasets export wine --out copy.csv")
    on_the_shell("generate --target 0.5 0.5 --max-evals 5 --seed 0 --out made.csv")
    for file in ("copy.csv", "made.csv"):
        on_the_shell(f"evaluate {file} --algorithm LDA --algorithm NB")
    notes = capsys.readouterr().err
    assert "copy of wine, and counts as the same source" in notes
    assert "counts as generated too" in notes
    assert "on 249 datasets from 168 sources" in before.html
    assert "on 250 datasets from 168 sources" in isgen.report("LDA", rivals=["NB"]).html
    assert "on 251 datasets from 169 sources" in isgen.report("LDA", rivals=["NB"], generated=True).html
    with own_services() as services:
        question = services.questions.understand({"view": "rivals", "algorithm": "LDA", "rivals": ["NB"]})
    compared = isgen.sql(sql_for(question))
    assert (compared.dataset.nunique(), compared.source.nunique()) == (250, 168)


def test_a_users_version_is_readable_in_the_report():
    small = isgen.datasets().nsmallest(8, "rows").name
    isgen.evaluate(GaussianNB(), "Mine", datasets=small, processes=1)
    version = isgen.report("Mine", rivals="NB").html.partition("Version: ")[2].partition("</p>")[0]
    assert version == f"GaussianNB from scikit-learn {sklearn.__version__}."


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: isgen.results("nobody"), "no algorithm named 'nobody'"),
        (lambda: isgen.results(datasets="nothing"), "No dataset is named"),
        (lambda: isgen.datasets(space="nowhere"), "no space 'nowhere'"),
        (lambda: isgen.footprints(rule="kind"), "rule"),
        (lambda: isgen.sql("DELETE FROM dataset"), "read-only"),
        (lambda: isgen.report("NB", rivals="NB"), "other than NB"),
        (lambda: isgen.report("NB", rivals="L_SVM", metric="log_loss"), "L_SVM gives no probabilities"),
        (lambda: isgen.report("NB", out="nowhere/nb.html"), "folder does not exist"),
        (lambda: isgen.add_dataset(frame(), "mine"), "name='mine'"),
    ],
)
def test_bad_input_is_named(call, cause):
    with pytest.raises(isgen.IsgenError, match=cause):
        call()


def test_results_show_as_escaped_html():
    made = isgen.generate(label_noise=0.1, rows=120, seed=0, max_evals=5)
    assert "seed 0: 120 rows" in made._repr_html_()
    shown = isgen.measure(frame().assign(**{"<b>": 1}), class_column="kind")._repr_html_()
    assert "&lt;b&gt;" in shown
    assert "Boundary length" in shown


def test_python_has_the_names_that_users_guess(seeded_sqlite):
    assert isgen.load_dataset("wine").n_rows == 178
    assert isgen.algorithms().set_index("name").on_map[["LDA", "OneR"]].tolist() == [True, False]
    usual, other = (isgen.evaluate("knn", datasets=["glass"], seed=seed, processes=1) for seed in (0, 1))
    assert usual.error.item() == isgen.results("KNN", "glass").error.item() != other.error.item()
    with pytest.raises(isgen.InputError, match=r"not the estimator.*isgen.evaluate"):
        isgen.report(GaussianNB())
    with pytest.raises(isgen.InputError, match="seed"):
        isgen.evaluate("LDA", seed=0.5)
    with pytest.raises(isgen.InputError, match="taken by the built-in algorithm LightGBM"):
        isgen.evaluate(GaussianNB(), "lightgbm", datasets=["iris"])
    made = isgen.generate((0, 0), seed=0, max_evals=3)
    assert max(len(repr(each)) for each in (made, made.recipe, made.dataset, isgen.recommend("iris"))) < 600
