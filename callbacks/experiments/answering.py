"""From the address to a question, and from that to its answer."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from dash.development.base_component import Component

from isgen.callbacks.address import Query
from isgen.errors import InputError
from isgen.layouts.experiments.answers import (
    Finding,
    caption,
    console_axes,
    finding,
    headings,
    left_out,
    parameter_finding,
    ranking_finding,
    tree_view,
    unavailable_note,
    unfinished_notice,
)
from isgen.layouts.experiments.controls import ALL_DATASETS, CONSTRAINT_KEYS, axis_fields
from isgen.layouts.experiments.page import TOOLS, VIEWS
from isgen.layouts.parts import empty_state
from isgen.plots import Theme
from isgen.plots.answers import any_figure
from isgen.services.experiments.omissions import Coverage, unchosen
from isgen.services.experiments.questions import GAIN_CUTS, IN_THE_PAGE, MOST_CONSTRAINTS, Offer, Questions
from isgen.services.experiments.rivals import RivalResults, latex_table
from isgen.store.console import Rows
from isgen.store.console.examples import EXAMPLES
from isgen.store.questions.sql import sql_for
from isgen.store.questions.terms import PROPERTIES, Question

_NAMING_KEYS = ("dataset", "origin", "measure", "algorithm", "rival", "parameter", "property")
QUESTION_KEYS = (
    "view",
    *_NAMING_KEYS,
    "rivals",
    "scope",
    "best",
    "flawed",
    "cuts",
    *CONSTRAINT_KEYS,
    "sql",
    "x",
    "y",
)
SLOTS = range(1, MOST_CONSTRAINTS + 1)
_TREE_WORDS = {
    "parameter-tree": ("setting", "Ten folds."),
    "pair-tree": (
        "dataset",
        "Ten folds, with the variants of a source held out together. A gain under {draw:g} is a draw.",
    ),
}


class Answer(NamedTuple):
    finding: Finding
    rows: Rows
    sql: str | None
    """None in the console, where the user wrote it."""
    titles: Mapping[str, str]


def view_in(query: Query) -> str:
    return query.choice("view", [*VIEWS, *TOOLS])


def sql_in(query: Query) -> str:
    return query.get("sql") or next(iter(EXAMPLES.values()))


def question_in(questions: Questions, query: Query, offer: Offer, *, with_cuts: bool = True) -> Question:
    asked: dict[str, object] = {key: query.get(key) for key in _NAMING_KEYS}
    asked["rivals"] = query.every("rivals")
    if view_in(query) in ("ranking", "parameter"):
        asked["dataset"] = "" if query.get("scope") == ALL_DATASETS else query.get("scope")
    constraints = [
        {"name": query.get(f"where{slot}"), "operator": query.get(f"is{slot}") or _usual_operator(query)}
        | {"value": query.get(f"value{slot}") or ""}
        for slot in SLOTS
    ]
    asked |= {key: query.flag(key, default=False) for key in ("best", "flawed")}
    asked |= {"view": view_in(query), "constraints": constraints}
    return questions.understand(asked | {"cuts": query.get("cuts") if with_cuts else None}, offer)


def slots_in_use(query: Query, question: Question) -> list[int]:
    names = PROPERTIES if question.view == "property" else question.parameters
    return [slot for slot in SLOTS if query.get(f"where{slot}") in names]


def answer(questions: Questions, query: Query, theme: Theme) -> Answer:
    if view_in(query) == "console":
        rows = questions.query(sql_in(query), IN_THE_PAGE)
        return Answer(_charted(rows, query, theme), rows, None, {})
    offer = questions.offer()
    question = question_in(questions, query, offer)
    # Each is a query of its own, which another core can answer meanwhile.
    with ThreadPoolExecutor() as aside:
        lacking = aside.submit(questions.unfinished, question)
        # A parameter's runs are too many to read again, and its means say what they are over.
        covered = (
            None if question.view.startswith("parameter") else aside.submit(questions.coverage, question)
        )
        means = aside.submit(questions.parameter_means, question) if question.view == "parameter" else None
        sql, rows = questions.answer(question)
    shown, figure = _algorithms_in(question, rows), None
    if not shown:
        summary = [empty_state("search", *questions.why_empty(question, offer))]
        rows = rows._replace(rows=[])
    elif means:
        baseline = questions.baseline(question)
        summary, figure = parameter_finding(question, rows.frame, means.result(), baseline, theme)
    elif question.view == "rivals":
        ranking = _ranking(question, rows, offer)
        (summary, figure), rows = ranking_finding(question, ranking, theme), _table_of(ranking, digits=3)
    else:
        summary, figure = _found(questions, question, rows, theme)
    notes = [
        *(
            _left_out(questions, question, covered.result() if covered else None, shown, offer)
            if shown
            else ()
        ),
        *unavailable_note(shown, offer.unavailable),
        *unfinished_notice(lacking.result()),
    ]
    return Answer(Finding([*summary, *notes], figure), rows, sql, headings(question))


def title_of(questions: Questions, query: Query) -> str:
    if view_in(query) == "console":
        titles = {sql: title for title, sql in EXAMPLES.items()}
        return titles.get(sql_in(query), "SQL query")
    return caption(question_in(questions, query, questions.offer()))


def _algorithms_in(q: Question, rows: Rows) -> list[str]:
    """Those that an answer has scores for. There are none if it is empty."""
    if not rows.rows:
        return []
    if q.view == "rivals":
        scored = set(rows.frame.dropna(subset="score").algorithm)
        rivals = [name for name in q.rivals if name in scored]
        return [q.algorithm, *rivals] if q.algorithm in scored and rivals else []
    if q.view in ("dataset", "ranking"):
        return list(rows.frame.algorithm.unique())
    return [q.algorithm, q.rival] if q.view.startswith("pair") else [q.algorithm]


def _left_out(
    questions: Questions, q: Question, coverage: Coverage | None, shown: Sequence[str], offer: Offer
) -> list[Component]:
    other_origins = unchosen(questions.other_origins(q))
    if coverage is None:
        return left_out(other_origins, [], None)
    wanted = {"dataset": offer.algorithms, "ranking": offer.algorithms, "rivals": q.rivals}.get(q.view, ())
    datasets = coverage.datasets_left_out(shown) if q.spans_datasets else None
    return left_out(other_origins, coverage.algorithms_left_out(wanted, shown), datasets)


def exported(questions: Questions, query: Query, *, as_latex: bool) -> bytes:
    """An answer's table under the page's headings, beyond the rows that the page shows."""
    if view_in(query) == "console":
        rows = _whole(questions.query(sql_in(query)))
    else:
        question = question_in(questions, query, offer := questions.offer())
        rows, titles = _whole(questions.query(sql_for(question))), headings(question)
        if question.view == "rivals":
            ranking = _ranking(question, rows, offer)
            if as_latex:
                return latex_table(ranking, ranking.table(), question.measure.title)
            rows = _table_of(ranking)
        rows = rows._replace(columns=[titles.get(name, name) for name in rows.columns])
    return rows.to_latex() if as_latex else rows.to_csv()


def _whole(rows: Rows) -> Rows:
    if rows.warning:
        raise InputError(rows.warning)
    return rows


def _ranking(question: Question, rows: Rows, offer: Offer) -> RivalResults:
    """An algorithm without the metric has only its failed runs here, which would narrow the datasets."""
    runs = rows.frame[rows.frame.groupby("algorithm").score.transform("count") > 0]
    return RivalResults.of(
        question.algorithm, runs, offer.external, higher_is_better=question.measure.higher_is_better
    )


def _table_of(ranking: RivalResults, digits: int = 17) -> Rows:
    table = ranking.table().map(lambda cell: float(f"{cell:.{digits}g}") if isinstance(cell, float) else cell)
    return Rows(
        list(table.columns), table.astype(object).where(table.notna(), None).to_numpy().tolist(), False
    )


def _usual_operator(query: Query) -> str:
    return ">" if view_in(query) == "property" else "="


def _found(questions: Questions, question: Question, rows: Rows, theme: Theme) -> Finding:
    if question.view in _TREE_WORDS:
        unit, method = _TREE_WORDS[question.view]
        method = method.format(draw=(question.cuts or GAIN_CUTS)[0])
        return Finding(tree_view(questions.tree(question, rows), unit, method))
    return finding(question, rows.frame, questions.baseline(question), theme)


def _charted(rows: Rows, query: Query, theme: Theme) -> Finding:
    if not rows.rows:
        return Finding([])
    frame = rows.frame
    x, y = console_axes(frame, query.get("x"), query.get("y"))
    return Finding([axis_fields(rows.columns, x, y)], any_figure(frame, x, y, theme))
