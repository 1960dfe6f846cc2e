"""Which datasets and algorithms the Experiments page's answers count, and what they say of the rest."""

import json
import re
import sys
from typing import get_args

import numpy as np
import pytest
from sqlalchemy import text

from isgen.dashboard import create_app
from isgen.data import from_arrays
from isgen.evaluation.metrics import extra_metric
from isgen.learners import packages
from isgen.services import open_services
from isgen.store.questions.terms import View
from tests.callbacks.calling import call
from tests.services.test_results import store

pytestmark = pytest.mark.slow


def words(client, query, part="finding"):
    return json.dumps(call(client, part, {"query": query})[part], ensure_ascii=False)


def rows(client, query):
    grid = call(client, "finding", {"query": query})["evidence"]["children"][-1]
    return grid["props"].get("rowData", [])


def add(services, count):
    tables = np.random.default_rng(0).normal(size=(count, 20, 2))
    return services.datasets.add(
        [(f"mine-{number}", from_arrays(X, np.arange(20) % 2)) for number, X in enumerate(tables)]
    )


@pytest.mark.exhaustive
def test_new_datasets_take_no_shipped_answer_away(either_seeded):
    client = create_app(either_seeded).server.test_client()
    before = {view: rows(client, f"view={view}") for view in get_args(View)}
    with open_services(either_seeded) as services:
        *own, generated = add(services, 31)
        for record in (*own, generated):
            for name in ("NB", "LDA"):
                store(services, record.id, name)
        with services.database.write() as connection:
            connection.execute(text(f"UPDATE dataset SET origin = 'generated' WHERE did = {generated.id}"))

    assert len(before["ranking"]) >= 41
    assert {view: rows(client, f"view={view}") for view in before} == before
    said = words(client, "view=ranking")
    assert "choice of datasets: 30 of your own, 1 generated and 8 flawed" in said
    assert re.search(
        r"of the 249 datasets: EBM \(88\), GP \(8.\), GradBoost \(8.\), .*RUSBoost \(21.\)", said
    )

    for origin, count in (
        ("added", 30),
        ("generated", 1),
        ("real", 279),
        ("all", 280),
        ("all&flawed=true", 288),
    ):
        assert {(row[0], row[4]) for row in rows(client, f"view=ranking&origin={origin}")} == {
            ("NB", count),
            ("LDA", count),
        }
    for view in ("pair", "pair-tree", "property", "parameter"):
        assert len(rows(client, f"view={view}&algorithm=LDA&rival=NB&scope=*&origin=added")) == 30
    assert "CatBoost (" in words(client, "view=ranking&origin=all").partition("90% of the 280 datasets: ")[2]
    assert "has not run at default settings on these datasets: AdaBoost, " in words(
        client, "view=ranking&origin=added"
    )
    assert "on 30 datasets from 30" in words(client, "view=rivals&algorithm=LDA&rivals=NB&origin=added")
    assert "needs at least 10 datasets" in words(
        client, "view=pair-tree&algorithm=LDA&rival=NB&origin=generated"
    )
    said = words(client, "view=pair")
    assert "Left out 30 datasets with no result for J48 or OneR" in said
    assert "mine-0, mine-1, mine-10" in said


def test_a_value_tried_only_on_a_new_dataset_leaves_the_corpus_in_the_means(seeded_sqlite):
    with open_services(seeded_sqlite) as services:

        def means(origin):
            asked = {"view": "parameter", "dataset": "", "algorithm": "OneR", "origin": origin}
            return services.questions.parameter_means(services.questions.understand(asked)).means

        before, [record] = means("all"), add(services, 1)
        store(services, record.id, "OneR", min_bucket=5)
        for value in before:
            store(services, record.id, "OneR", min_bucket=int(value))
        assert means("corpus") == before
        assert means("all").keys() == before.keys()
        assert means("added").keys() == {5, *before}


@pytest.fixture(scope="module")
def one_unevaluated(services):
    add(services, 1)
    services.external.import_results(b"dataset,algorithm,error\niris,Theirs,0.25\n")
    record = services.datasets.named("iris")
    store(services, record.id, "CART", min_samples_leaf=3)
    services.runs.score_all(extra_metric("brier"))


@pytest.mark.usefixtures("one_unevaluated")
@pytest.mark.parametrize(
    ("query", "cause"),
    [
        *(
            (f"view={view}&algorithm=L_SVM&measure=log_loss", "L_SVM gives no probabilities")
            for view in get_args(View)
            if view not in ("dataset", "ranking")
        ),
        ("view=pair&rival=RBF_SVM&measure=log_loss", "RBF_SVM gives no probabilities"),
        ("view=rivals&rivals=L_SVM&rivals=RBF_SVM&measure=log_loss", "Each of L_SVM and RBF_SVM gives no"),
        ("view=property&algorithm=Theirs&measure=kappa", "Theirs was imported without kappa"),
        ("view=pair&measure=brier", "has no run for which brier has been computed"),
        ("view=property&where1=nr_classes&value1=9999", "No result of J48 meets the constraints"),
        ("view=ranking&origin=generated", "There are no generated datasets"),
        ("view=ranking&origin=added", "Nothing has run on these datasets yet"),
    ],
)
def test_an_empty_answer_gives_its_cause(client, query, cause):
    said = words(client, query)
    assert cause in said
    assert ("a sweep" in said) == ("Nothing has run" in cause)


@pytest.mark.parametrize("view", ["dataset", "ranking", "rivals&rivals=NB&rivals=poly_SVM"])
def test_an_algorithm_without_the_metric_is_named_with_the_cause(client, view):
    said = words(client, f"view={view}&measure=log_loss")
    assert "poly_SVM" in said.partition("gives no probabilities, and so has no log loss: ")[2].split(".")[0]


def test_an_algorithm_that_cannot_run_is_marked_and_not_preselected(client, monkeypatch):
    def forget():
        packages.is_missing.cache_clear()
        packages.trouble_with.cache_clear()

    monkeypatch.setitem(sys.modules, "lightgbm", None)
    forget()
    try:
        assert words(client, "view=pair", "question").count("LightGBM (cannot run)") == 2
        assert "pip install lightgbm" in words(client, "view=ranking")
        assert {row[0] for row in rows(client, "view=rivals")} == {"RandF", "LogReg", "MLP"}
    finally:
        forget()
