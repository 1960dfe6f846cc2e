"""Each view's answer, against the same figures worked out from the shipped file with pandas."""

import json
from typing import get_args

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import brier_score_loss, log_loss

from isgen.data.corpus import catalogue, shipped_measurements
from isgen.errors import InputError
from isgen.evaluation.metrics import extra_metric
from isgen.evaluation.outcome import Success
from isgen.evaluation.shipped import shipped_part
from isgen.learners import LEARNERS, learner_named
from isgen.store.console.examples import EXAMPLES
from isgen.store.questions.terms import View

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def runs():
    folds = {each.name: each.folds for each in shipped_measurements()}
    return pd.DataFrame(
        key._asdict()
        | learner_named(key.learner).defaults
        | json.loads(key.params)
        | {"score": run.outcome.scores.accuracy}
        for key, run in shipped_part(0).runs.items()
        if isinstance(run.outcome, Success) and key.folds == folds[key.dataset]
    )


def ask(services, **asked):
    return services.questions.answer(services.questions.understand(asked))[1].frame


def same(found, expected):
    return sorted(found) == pytest.approx(sorted(expected))


@pytest.mark.long
def test_the_views_and_the_papers_queries(services, runs):
    every_j48 = [
        (key.dataset, run.outcome.scores.accuracy)
        for key, run in shipped_part(0).runs.items()
        if key.learner == "J48" and isinstance(run.outcome, Success)
    ]
    runs = runs[~runs.dataset.isin([entry.name for entry in catalogue() if entry.flaw])]
    monk, defaults = runs[runs.dataset == "monk-2"], runs[runs.params == "{}"]
    j48, table = monk[monk.learner == "J48"], defaults.pivot_table("score", "dataset", "learner")
    sizes = {each.name: each for each in shipped_measurements()}
    wide = table.J48.dropna()[lambda scores: [sizes[name].attributes > 5 for name in scores.index]]

    assert same(ask(services, view="dataset").score, monk.score)
    pair = ask(services, view="pair").set_index("dataset")
    assert pair[["score_a", "score_b"]].sort_index().to_numpy() == pytest.approx(
        table[["J48", "OneR"]].dropna().to_numpy()
    )

    sources = dict(services.questions.query("SELECT name, source FROM dataset").rows)
    for best, chosen in [("", defaults), ("best", runs)]:
        means = chosen.groupby(["dataset", "learner", "params"]).score.mean()
        common = means.groupby(["dataset", "learner"]).max().unstack().dropna(axis=1, thresh=225).dropna()
        ranking = ask(services, view="ranking", best=best).set_index("algorithm")
        by_source = common.groupby(sources).mean()
        assert ranking["mean"].to_dict() == pytest.approx(by_source.mean().to_dict())
        assert ranking.variance.to_dict() == pytest.approx(by_source.var().to_dict())
        ranks = common.round(12).rank(axis=1, ascending=False).groupby(sources).mean().mean()
        assert ranking.mean_rank.to_dict() == pytest.approx(ranks.to_dict())

    limits = [
        {"name": "binary_splits", "value": "true"},
        {"name": "confidence", "operator": ">", "value": "0.05"},
    ]
    effect = ask(services, view="parameter", constraints=limits)
    kept = j48[j48.binary_splits.astype(bool) & (j48.confidence > 0.05)]
    assert same(effect.score * effect.value, kept.score * kept.min_leaf)
    for dataset in ("monk-2", ""):
        question = services.questions.understand({"view": "parameter", "dataset": dataset})
        assert len(services.questions.parameter_means(question).means) == j48.min_leaf.nunique()
    for view in get_args(View):
        lacking = services.questions.unfinished(services.questions.understand({"view": view}))
        assert len(services.questions.query(lacking.sql).rows) == lacking.timed_out + lacking.failed
    limit = [{"name": "nr_attributes", "operator": ">", "value": "5"}]
    assert same(ask(services, view="property", constraints=limit).score, wide)

    one, ranked, parameter, constrained, size = (
        services.questions.query(sql).frame for sql in EXAMPLES.values()
    )
    assert same(one.pred_acc, monk.score)
    assert len(ranked) == len(LEARNERS) >= 25
    assert same(parameter.pred_acc * parameter.value, j48.score * j48.min_leaf)
    assert same(constrained.pred_acc, j48[j48.binary_splits.astype(bool)].score)
    assert same(size.pred_acc, [score for name, score in every_j48 if sizes[name].attributes > 5])


def test_the_monks_sweep_shows_what_the_paper_saw(runs):
    monk = runs[runs.dataset == "monk-2"]
    defaults, best = (
        monk[monk.params == "{}"].groupby("learner").score.mean(),
        monk.groupby("learner").score.max(),
    )
    assert defaults.median() == pytest.approx(290 / 432, abs=0.02)
    assert min(best.poly_SVM, best.MLP) > 0.99
    assert monk[monk.hidden_layer_sizes == 1].score.max() < 0.8


def test_the_trees_beat_their_baselines(services):
    for view in ("parameter-tree", "pair-tree"):
        question = services.questions.understand({"view": view})
        rows = services.questions.answer(question)[1]
        tree = services.questions.tree(question, rows)
        assert tree.accuracy > tree.baseline
        assert sum(tree.nodes[0].counts) == len(rows.rows)
    assert {"J48 wins", "draw"} <= set(tree.classes)


def test_names_stay_text_in_the_sql(services):
    name = "x'; DROP TABLE dataset; -- pg_"
    services.external.import_results(f"dataset,algorithm,error\niris,{name},0.25\n".encode())
    assert ask(services, view="pair", algorithm=name, measure="error").score_a.tolist() == [0.25]
    with pytest.raises(InputError, match="needs a number"):
        ask(services, view="property", constraints=[{"name": "n1", "value": "1 OR 1=1"}])


def test_a_rerun_verifies_and_a_new_metric_needs_none(services):
    runs = ask(services, view="dataset")
    eid = int(
        runs[(runs.algorithm == "J48") & runs.settings.str.contains('"binary_splits": true')].eid.iloc[0]
    )
    assert "for 0 more" in services.runs.score_all(extra_metric("brier"))
    assert services.runs.rerun(eid).reproduced
    for name in ("brier", "log_loss"):
        assert "for 1 more" in services.runs.score_all(extra_metric(name))
    rows = services.runs.predictions(eid).frame
    truth, chance = rows.actual == "1", np.array([shares.get("1", 0.0) for shares in rows.probabilities])
    found = ask(services, view="dataset", measure="brier")
    assert (found.eid.tolist(), found.score[0]) == ([eid], pytest.approx(2 * brier_score_loss(truth, chance)))
    expected = log_loss(truth, chance.clip(1e-15, 1 - 1e-15))
    assert services.runs.extra_scores(eid)["log_loss"] == pytest.approx(expected, rel=1e-3)
