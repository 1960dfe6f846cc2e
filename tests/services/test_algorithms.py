import io
import math

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import BaggingClassifier
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import isgen
from isgen.data import FORMATS, from_arrays
from isgen.errors import InputError, IsgenError
from isgen.evaluation.foreign import class_setup, estimator_setup
from isgen.evaluation.versions import version_of
from isgen.generator import Request
from isgen.reporting import Findings, report_of
from isgen.services import open_services
from isgen.services.jobs.runner import Runner
from isgen.space.footprints import GoodRule
from tests.evaluation.classifiers import AWKWARD, Moody

FEW = ["iris", "wine", "glass", "zoo", "hepatitis"]


@pytest.fixture
def home(seeded_sqlite):
    with open_services(seeded_sqlite) as services:
        yield services


def run(services, name, source, datasets, **params):
    setup, code = class_setup(name, source, params, takes_frame=False)
    return services.evaluator.add_and_run(setup, code, datasets, processes=1, time_limit=300, retry=False)


def findings(services, name):
    return Findings(services, name)


def test_an_estimator_gets_the_folds_of_the_built_in_ones(home):
    class Local(KNeighborsClassifier):
        pass

    errors = isgen.evaluate(
        make_pipeline(StandardScaler(), KNeighborsClassifier(3)), "Mine", datasets=["wine"]
    )
    results = {
        each.algorithm: each for each in home.results.of_dataset(home.datasets.named("wine").id).results
    }
    assert results["Mine"].scores.confusion == results["KNN"].scores.confusion
    assert errors.error.to_dict() == {"wine": results["KNN"].error()}
    assert home.runs.rerun(results["Mine"].experiment_id).reproduced
    home.algorithms.add(
        *estimator_setup(BaggingClassifier(max_samples=0.5, estimator=Local()), "Mine", takes_frame=False)
    )
    with pytest.raises(InputError, match="Pass the estimator itself"):
        home.algorithms.runnable("mine")


def test_faults_on_some_datasets_are_stored_and_nothing_runs_twice(home, tmp_path):
    faults = {"4": "raise", "13": "segfault", "9": "sleep"}
    estimator = Moody(faults, diary=str(tmp_path / "diary"))
    quick = [name for name in FEW if name != "glass"]
    sleeping = isgen.evaluate(estimator, datasets=["glass"], time_limit=1)
    first = pd.concat([sleeping, isgen.evaluate(estimator, datasets=quick[:3])])
    assert first.status.to_dict() == {"glass": "timeout", "iris": "failed", "wine": "crashed", "zoo": "ok"}
    assert first.weighted_error.isna().tolist() == [True, True, True, False]
    fits = len((tmp_path / "diary").read_text().split())
    assert len(isgen.evaluate(estimator, datasets=quick)) == 4
    isgen.evaluate(estimator, datasets=["glass"], time_limit=1)
    assert len((tmp_path / "diary").read_text().split()) == fits + 2 * 10  # The fourth table has two repeats.


def test_workers_run_an_added_class_until_its_file_changes(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name = f"mine_{tmp_path.name[-12:]}"
    module = tmp_path / f"{name}.py"
    module.write_text("from sklearn.naive_bayes import GaussianNB\nclass Mine(GaussianNB): pass\n")
    run(home, "Mine", f"{name}:Mine", ["iris"], var_smoothing=0.01)
    for other in set(home.results.algorithms()) - {"NB", "Mine"}:
        home.map_choices.hide(other)
    rng, runner = np.random.default_rng(0), Runner(home.database, "worker")

    def status_on_a_new_dataset():
        (record,) = home.datasets.add([("new", from_arrays(rng.normal(size=(20, 2)), [0, 1] * 10))])
        runner.run_queued()
        return home.results.of_dataset(record.id).results[-1].status

    assert status_on_a_new_dataset() == "ok"
    module.write_text(module.read_text() + "# edited\n")
    assert status_on_a_new_dataset() == "missing"
    runner.close()
    assert {job.state for job in home.jobs.every()} == {"done"}


def test_other_parameters_replace_it_on_the_map_and_removing_takes_all(services):
    source = "sklearn.neighbors:KNeighborsClassifier"
    run(services, "Mine", source, ["iris", "wine"], n_neighbors=1)
    second = run(services, "Mine", source, ["wine"], n_neighbors=25)
    table = services.results.table()
    assert table.errors[:, -1][np.isfinite(table.errors[:, -1])].tolist() == second.error.tolist()
    for name, message in [
        ("knn", "taken by the built-in"),
        ("MINE", "taken by the user"),
        ("a:b", "cannot name"),
    ]:
        with pytest.raises(InputError, match=message):
            run(services, name, source, ["iris"])
    services.algorithms.remove("mine")
    assert services.results.algorithms() == table.algorithms[:-1]


def test_a_name_from_a_browser_imports_nothing(home):
    with pytest.raises(InputError, match="no algorithm named"):
        home.generator.submit(Request.of(favour=AWKWARD, over="LDA"))


def test_a_duel_outlives_a_classifier_that_crashes(home):
    run(home, "Fragile", AWKWARD, ["iris"], fault="segfault")
    with pytest.raises(IsgenError, match=r"Fragile failed.*died"):
        isgen.generate(favour="fragile", over="LDA", max_evals=5, seed=0)


def test_an_estimator_is_seeded_and_left_unfitted():
    estimator = BaggingClassifier()
    setup, code = estimator_setup(estimator, None, takes_frame=False)
    assert (setup.settings["random_state"], estimator.random_state) == (0, None)
    assert code.source.endswith(":BaggingClassifier")


def test_a_notebooks_class_changes_version_with_the_code_that_it_calls():
    def version(helper):
        cell = {"__name__": "__main__"}
        exec(f"def helper(): return {helper}\nclass Mine:\n def fit(self): return helper()", cell)
        return version_of(cell["Mine"])

    assert version("1") == version("1") != version("2")


def results_file(rows):
    return pd.DataFrame(rows, columns=["Dataset", "Algorithm", "Error"]).to_csv(index=False).encode()


def test_exported_folds_reproduce_a_result(home):
    record = home.datasets.named("wine")
    files = dict(home.external.files([record], FORMATS["csv"]))
    (listed,) = pd.read_csv(io.BytesIO(files["datasets.csv"])).itertuples()
    table, folds = (pd.read_csv(io.BytesIO(files[name])) for name in (listed.file, listed.folds))
    X, y, mistakes = table.iloc[folds.row - 1, :-1], table.iloc[folds.row - 1, -1], 0
    for test in (folds.fold == fold for fold in range(1, 11)):
        model = make_pipeline(StandardScaler(), KNeighborsClassifier(3)).fit(X[~test], y[~test])
        mistakes += (model.predict(X[test]) != y[test]).sum()
    knn = next(each for each in home.results.of_dataset(record.id).results if each.algorithm == "KNN")
    assert mistakes / len(y) == pytest.approx(knn.error("error"))


def test_imported_results_get_footprints_and_a_report(services):
    study = services.analysis.study()
    rows = zip(study.names, ["J48"] * 249, study.errors[:, study.algorithms.index("J48")], strict=True)
    odd = [(name, "<b>=R</b>", 0.1) for name in FEW]
    imported = services.external.import_results(results_file([*rows, *odd]))
    assert imported.results == {"J48 (external)": 249, "<b>=R</b>": 5}
    footprints = services.analysis.study().footprints(GoodRule(), "good")
    assert footprints["J48 (external)"].area == footprints["J48"].area > 0

    found = findings(services, "J48 (external)")
    assert found.ranking.records["J48"][:3] == (0, found.comparison.sources, 0)
    assert found.comparison.sources == len(set(study.sources)) < 249
    page = report_of(found).html
    assert "&lt;b&gt;=R" in page
    assert not any(mark in page for mark in ("<b>=R", "<script", 'src="http', 'href="http'))
    assert "<b>=R" not in report_of(findings(services, "<b>=R</b>")).html
    with pytest.raises(InputError, match="external"):
        services.generator.submit(Request.of(favour="J48 (external)", over="LDA"))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("nowhere", "R", 0.1), "line 3.*not a stored"),
        (("iris", "R", 0.2), "second"),
        (("wine", "R", 12), "percentage"),
    ],
)
def test_a_bad_row_imports_nothing(home, row, message):
    with pytest.raises(InputError, match=message):
        home.external.import_results(results_file([("iris", "R", 0.1), row]))
    assert not home.algorithms.added()


def test_a_plain_error_stands_for_the_weighted_one_only_with_two_classes(home):
    home.external.import_results(
        results_file([("iris", "R", 0.1), ("hepatitis", "R", 0.2), ("wine", "R", math.nan)])
    )
    iris, hepatitis, wine = (
        home.results.of_dataset(home.datasets.named(name).id).results[-1]
        for name in ("iris", "hepatitis", "wine")
    )
    weighted = [each.error("weighted_error") for each in (iris, hepatitis)]
    assert (iris.error(), *weighted, wine.status) == (0.1, None, 0.2, "failed")
