"""From the address to a question, and from that to its answer."""

from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from isgen.callbacks.address import Query
from isgen.errors import InputError
from isgen.layouts.experiments.answers import (
    Finding,
    console_axes,
    contest_finding,
    finding,
    headings,
    parameter_finding,
    unfinished_notice,
)
from isgen.layouts.experiments.controls import ALL_DATASETS, CONSTRAINT_KEYS, axis_fields
from isgen.layouts.experiments.page import TOOLS, VIEWS
from isgen.layouts.experiments.tree import tree_view
from isgen.layouts.parts import empty_state
from isgen.plots import Theme
from isgen.plots.answers import any_figure
from isgen.services.experiments.questions import GAIN_CUTS, IN_THE_PAGE, MOST_CONSTRAINTS, Offer, Questions
from isgen.services.experiments.rivals import Contest
from isgen.store.console import Rows
from isgen.store.console.examples import EXAMPLES
from isgen.store.questions.sql import sql_for
from isgen.store.questions.terms import PROPERTIES, Question

_NAMING_KEYS = ("dataset", "measure", "algorithm", "rival", "parameter", "property")
QUESTION_KEYS = ("view", *_NAMING_KEYS, "rivals", "scope", "best", "cuts", *CONSTRAINT_KEYS, "sql", "x", "y")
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
    asked |= {"view": view_in(query), "best": query.flag("best", default=False), "constraints": constraints}
    return questions.understand(asked | {"cuts": query.get("cuts") if with_cuts else None}, offer)


def slots_in_use(query: Query, question: Question) -> list[int]:
    names = PROPERTIES if question.view == "property" else question.parameters
    return [slot for slot in SLOTS if query.get(f"where{slot}") in names]


def answer(questions: Questions, query: Query, theme: Theme) -> Answer:
    if view_in(query) == "console":
        rows = questions.query(sql_in(query), IN_THE_PAGE)
        return Answer(_charted(rows, query, theme), rows, None, {})
    question = question_in(questions, query, questions.offer())
    # Each is a query of its own, which another core can answer meanwhile.
    with ThreadPoolExecutor() as aside:
        lacking = aside.submit(questions.unfinished, question)
        means = aside.submit(questions.parameter_means, question) if question.view == "parameter" else None
        sql, rows = questions.answer(question)
    if means and rows.rows:
        baseline = questions.baseline(question)
        summary, figure = parameter_finding(question, rows.frame, means.result(), baseline, theme)
    elif question.view == "rivals":
        contest = _contest(question, rows)
        (summary, figure), rows = contest_finding(question, contest, theme), _table_of(contest, digits=3)
    else:
        summary, figure = _found(questions, question, rows, theme)
    found = Finding([*summary, *unfinished_notice(lacking.result())], figure)
    return Answer(found, rows, sql, headings(question))


def exported(questions: Questions, query: Query, *, as_latex: bool) -> bytes:
    """An answer's table under the page's headings, beyond the rows that the page shows."""
    if view_in(query) == "console":
        rows = _whole(questions.query(sql_in(query)))
    else:
        question = question_in(questions, query, questions.offer())
        rows, titles = _whole(questions.query(sql_for(question))), headings(question)
        if question.view == "rivals":
            contest = _contest(question, rows)
            if as_latex:
                return contest.latex()
            rows = _table_of(contest)
        rows = rows._replace(columns=[titles.get(name, name) for name in rows.columns])
    return rows.to_latex() if as_latex else rows.to_csv()


def _whole(rows: Rows) -> Rows:
    if rows.warning:
        raise InputError(rows.warning)
    return rows


def _contest(question: Question, rows: Rows) -> Contest:
    return Contest.of(question.algorithm, rows.frame, higher_is_better=question.measure.higher_is_better)


def _table_of(contest: Contest, digits: int = 17) -> Rows:
    table = contest.table().map(lambda cell: float(f"{cell:.{digits}g}") if isinstance(cell, float) else cell)
    return Rows(
        list(table.columns), table.astype(object).where(table.notna(), None).to_numpy().tolist(), False
    )


def _usual_operator(query: Query) -> str:
    return ">" if view_in(query) == "property" else "="


def _found(questions: Questions, question: Question, rows: Rows, theme: Theme) -> Finding:
    if not rows.rows:
        return Finding(
            [empty_state("search", "No stored run fits this question", "Loosen it, or run a sweep.")]
        )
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
