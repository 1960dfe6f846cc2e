"""Asking the experiment database: in the page's words, or in SQL."""

from __future__ import annotations

import json
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, cast, get_args

import numpy as np
import pandas as pd

from isgen._support.arrays import Floats
from isgen._support.text import counted, one_of, typed_numbers
from isgen.errors import InputError
from isgen.evaluation.folds import FOLDS
from isgen.evaluation.meta_tree import MetaTree, grow_meta_tree, intervals, margins
from isgen.evaluation.metrics import majority_scores
from isgen.services.datasets.datasets import Datasets
from isgen.services.experiments.availability import unavailable
from isgen.services.experiments.omissions import Cause, Coverage
from isgen.services.experiments.shipped_loading import lacks_sweeps
from isgen.space.sources import numbered
from isgen.store import Database
from isgen.store.console import QueryLimits, Rows, run_query
from isgen.store.experiments import algorithms
from isgen.store.questions import cells, terms
from isgen.store.questions.sql import sql_for, unfinished_sql
from isgen.store.questions.terms import (
    NO_RIVALS,
    OPERATORS,
    ORIGINS,
    PROPERTIES,
    Constraint,
    Measure,
    Origin,
    Question,
    View,
)
from isgen.store.schema import COLUMN_OF_SCORE

ENOUGH_MATCHES = 10
"""With so many other settings that were run at every value, the rest are not needed."""


class ParameterMeans(NamedTuple):
    means: dict[object, float]
    """By value."""
    datasets: int
    is_matched: bool
    """Whether runs were left out because their other settings lack a result at some value."""

    def basis(self, values: int, datasets: int) -> str:
        """What the means are over, and what they leave out of so many values and datasets."""
        if not self.means:
            return "There is no mean, since no two values have results that compare."
        sentences = []
        if datasets > 1:
            sentences.append(
                f"The mean is over the {counted(self.datasets, 'dataset')} with a result at every value, "
                "and each source counts once."
            )
        if self.is_matched:
            sentences.append("The mean leaves out other settings that lack a result at some value.")
        if left := values - len(self.means):
            sentences.append(f"No mean for {counted(left, 'value')}, for lack of results that compare.")
        return " ".join(sentences)


def parameter_means(cells: pd.DataFrame) -> ParameterMeans:
    """``cells`` has the columns source, did, others (the other settings), value and score, or NaN for none.

    Where no dataset has all the values, those with the fewest results go without a mean.
    """
    if cells.empty:
        return ParameterMeans({}, 0, False)
    groups = cells.astype({"score": float}).groupby(["did", "others", "value"], sort=False)
    tried = groups.score.mean(skipna=False).fillna(np.inf).unstack()
    grid, is_tried = tried.where(tried != np.inf), tried.notna()
    has_result = grid.notna()
    support = pd.DataFrame(
        {"datasets": has_result.groupby("did").any().sum(), "finished": has_result.sum() / is_tried.sum()}
    ).query("datasets > 0")
    values = list(support.sort_values(["datasets", "finished"], ascending=False).index)
    sources = cells.groupby("did").source.first()
    for count in range(len(values), 1, -1):
        found = _over_common_datasets(grid[values[:count]], is_tried[values[:count]], sources)
        if found.datasets:
            return found
    return ParameterMeans({}, 0, False)


def _over_common_datasets(grid: pd.DataFrame, is_tried: pd.DataFrame, sources: pd.Series) -> ParameterMeans:
    """``grid`` has a row for each dataset and other settings, and a column for each value."""
    has_result, dids = grid.notna(), grid.index.get_level_values("did")
    is_matched = has_result.all(axis=1)
    matches, results = is_matched.groupby("did").sum(), has_result.groupby("did").sum()
    # A random design seldom repeats the other settings, and need not: it is fair if every run finished.
    is_random = (2 * matches < results.min(axis=1)) & (matches < ENOUGH_MATCHES)
    is_fair = is_random & (results == is_tried.groupby("did").sum()).all(axis=1)
    used = is_matched.to_numpy() | is_fair[dids].to_numpy()
    by_dataset = grid[used].groupby("did").mean()
    means = by_dataset.groupby(sources).mean().mean()
    left_out = is_tried[~used & dids.isin(by_dataset.index)]
    return ParameterMeans(dict(means.items()), len(by_dataset), bool(left_out.any(axis=None)))


IN_THE_PAGE = QueryLimits(rows=20_000)
_ALL_CELLS = QueryLimits(rows=2_000_000, size=2**29)
MOST_CONSTRAINTS = 6
GAIN_CUTS = (0.04, 0.2)
"""The paper's bounds of a draw and of a large win."""
HIGH_ACCURACY = 0.85
"""Where the paper's tree of parameters parts the best runs from the rest."""
_FIRST = {"dataset": "monk-2", "algorithm": "J48", "rival": "OneR", "parameter": "min_leaf"}
"""The paper's own examples."""
_USUAL_RIVALS = ("RandF", "LightGBM", "LogReg", "MLP")
_FOR_ALL_DATASETS = ("ranking", "parameter")
_USUAL_ORIGINS: dict[View, Origin] = {"ranking": "corpus"}
"""A new dataset gets only the map's algorithms, so it would push the others out of a ranking."""


class Offer(NamedTuple):
    measures: Sequence[Measure]
    algorithms: Sequence[str]
    datasets: Sequence[str]
    external: Sequence[str]
    unavailable: Mapping[str, str]
    """Why some of the algorithms cannot run, by name."""


class Unfinished(NamedTuple):
    """The runs that an answer lacks."""

    timed_out: int
    failed: int
    sql: str


@dataclass(frozen=True)
class Questions:
    database: Database
    datasets: Datasets

    def query(self, sql: object, limits: QueryLimits | None = None) -> Rows:
        return run_query(self.database, sql, limits or QueryLimits())

    def awaits_sweeps(self) -> bool:
        return lacks_sweeps(self.database)

    def offer(self) -> Offer:
        with self.database.read() as connection:
            return Offer(
                terms.measures(connection),
                terms.algorithms(connection),
                terms.datasets(connection),
                algorithms.external(connection),
                unavailable(connection),
            )

    def understand(self, asked: Mapping[str, Any], offered: Offer | None = None) -> Question:
        """Whatever is not on offer gives way to a default."""
        offered = offered or self.offer()
        view: View = one_of(get_args(View), asked.get("view"))

        def choice(name: str, options: Collection[str]) -> str:
            usual = "" if (name, view) == ("dataset", "ranking") else _FIRST.get(name)
            return one_of([one_of(options or [""], usual), *options], asked.get(name))

        algorithm = choice("algorithm", offered.algorithms)
        by_key = {measure.key: measure for measure in offered.measures}
        measure = by_key[one_of(by_key, asked.get("measure"))]
        with self.database.read() as connection:
            parameters, has_versions = terms.parameters(connection, algorithm), terms.has_versions(connection)
            has_ties = offered.external and view in ("ranking", "pair")
            rounding = terms.rounding(connection, measure) if has_ties else {}
        others = [name for name in offered.algorithms if name != algorithm]
        usual_rivals = [name for name in _USUAL_RIVALS if name not in offered.unavailable]
        if _among([NO_RIVALS], asked.get("rivals")):
            usual_rivals = []
        return Question(
            view=view,
            measure=measure,
            dataset=choice("dataset", [*[""] * (view in _FOR_ALL_DATASETS), *offered.datasets]),
            origin=one_of([_USUAL_ORIGINS.get(view, "real"), *ORIGINS], asked.get("origin")),
            flawed=asked.get("flawed") is True,
            has_versions=has_versions,
            has_imports=bool(offered.external),
            rounding=rounding,
            algorithm=algorithm,
            rival=choice("rival", others),
            rivals=_among(others, asked.get("rivals")) or _among(others, usual_rivals),
            parameter=choice("parameter", parameters),
            parameters=parameters,
            property=choice("property", PROPERTIES),
            best=asked.get("best") in (True, "best"),
            constraints=_constraints(
                asked.get("constraints"), PROPERTIES if view == "property" else parameters
            ),
            cuts=_cuts(asked.get("cuts")),
        )

    def answer(self, question: Question) -> tuple[str, Rows]:
        if question.view.startswith("parameter") and not question.parameters:
            raise InputError(f"{question.algorithm} has no parameters.")
        if question.view == "rivals" and not question.rivals:
            raise InputError(f"Choose one or more rivals for {question.algorithm}.")
        sql, limits = sql_for(question), _ALL_CELLS if question.view == "rivals" else IN_THE_PAGE
        is_wide = question.view == "parameter" and not question.dataset
        return sql, run_query(self.database, sql, limits, reads_most_runs=is_wide)

    def unfinished(self, question: Question) -> Unfinished:
        with self.database.read() as connection:
            counts = cells.unfinished_counts(connection, question)
        return Unfinished(counts.pop("timeout", 0), sum(counts.values()), unfinished_sql(question))

    def other_origins(self, question: Question) -> dict[str, int]:
        """By origin, how many datasets the question's choice of origin leaves out."""
        with self.database.read() as connection:
            return cells.other_origins(connection, question)

    def coverage(self, question: Question) -> Coverage:
        with self.database.snapshot() as connection:
            return Coverage(
                question,
                cells.run_states(connection, question),
                cells.dataset_names(connection, question),
            )

    def why_empty(self, question: Question, offered: Offer) -> Cause:
        is_constrained = question.view in ("parameter", "property") and any(
            each.value for each in question.constraints
        )
        coverage = self.coverage(question._replace(constraints=()))
        return coverage.why_empty(offered.unavailable, is_constrained=is_constrained)

    def parameter_means(self, question: Question) -> ParameterMeans:
        with self.database.read() as connection:
            settings = cells.parameter_settings(connection, question)
            runs = cells.scores_of_settings(connection, question, settings.index.tolist())
        others = [json.dumps(json.loads(text) | {question.parameter: None}) for text in settings.settings]
        rows, (codes, values) = settings.index.get_indexer(pd.Index(runs.liid)), pd.factorize(settings.value)
        runs = runs.assign(others=numbered(others)[rows], value=codes[rows])
        # A value that was tried only on a user's datasets would take the whole corpus out of the means.
        on_corpus = runs.value[runs.origin == "corpus"].unique()
        found = parameter_means(runs[runs.value.isin(on_corpus)] if len(on_corpus) > 1 else runs)
        return found._replace(means={values[cast("int", code)]: mean for code, mean in found.means.items()})

    def baseline(self, question: Question) -> float | None:
        """What always naming the largest class scores on the question's dataset."""
        fields = {column: field for field, column in COLUMN_OF_SCORE.items()}
        if not question.dataset or question.measure.is_extra or question.measure.key not in fields:
            return None
        scores = majority_scores(self.datasets.named(question.dataset).class_counts)
        return cast("float | None", getattr(scores, fields[question.measure.key]))

    def tree(self, question: Question, rows: Rows) -> MetaTree:
        frame = rows.frame
        if question.view == "pair-tree":
            if len(frame) < FOLDS:
                raise InputError(
                    f"A tree needs at least {FOLDS} datasets, and {question.algorithm} and {question.rival} "
                    f"both have a result on {counted(len(frame), 'dataset')} of those chosen."
                )
            gains = (frame.score_a - frame.score_b).to_numpy(float) * (
                1 if question.measure.higher_is_better else -1
            )
            classes = margins(gains, question.cuts or GAIN_CUTS, question.algorithm, question.rival)
            source_ids = numbered(frame.source.fillna(frame.dataset))
            return grow_meta_tree(frame[list(PROPERTIES)].rename(columns=PROPERTIES), *classes, source_ids)
        scores = frame.score.to_numpy(float)
        return grow_meta_tree(
            frame.iloc[:, 2:], *intervals(scores, question.cuts or self._cuts(question, scores))
        )

    def _cuts(self, question: Question, scores: Floats) -> list[float]:
        """As in the paper, the baseline and 85%, where they part the runs. Otherwise thirds."""
        if question.measure.key == "pred_acc" and (baseline := self.baseline(question)) is not None:
            usual = sorted({baseline, max(baseline, HIGH_ACCURACY)})
            if len(set(intervals(scores, usual)[0])) > 1:
                return usual
        return sorted(set(np.quantile(scores, [1 / 3, 2 / 3]).tolist())) if len(scores) else [0.0]


def _among(offered: Collection[str], asked: object) -> tuple[str, ...]:
    return (
        tuple(dict.fromkeys(each for each in asked if each in offered))
        if isinstance(asked, list | tuple)
        else ()
    )


def _constraints(asked: object, names: Collection[str]) -> tuple[Constraint, ...]:
    given = [each for each in asked if isinstance(each, Mapping)] if isinstance(asked, list) else []
    return tuple(
        Constraint(
            each["name"], one_of(OPERATORS, each.get("operator")), str(each.get("value", ""))[:100].strip()
        )
        for each in given[:MOST_CONSTRAINTS]
        if each.get("name") in list(names)
    )


def _cuts(asked: object) -> tuple[float, ...]:
    cuts = typed_numbers(asked)
    numbers = sorted({float(cut) for cut in cuts if isinstance(cut, int | float) and math.isfinite(cut)})
    if len(cuts) > 2 or len(numbers) < len(set(cuts)):
        raise InputError(f"Give one or two numbers to part the classes at. {str(asked)[:40]!r} is not that.")
    return tuple(numbers)
