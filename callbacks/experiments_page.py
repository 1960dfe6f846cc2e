"""The calls that assets/experiments.js makes: questions, SQL and single experiments."""

import json
from contextlib import suppress
from typing import Any

from dash import Dash, Input
from flask import Blueprint, Response, jsonify

from isgen.callbacks.browser import data_version, in_browser, while_open
from isgen.callbacks.downloads import attachment
from isgen.callbacks.exchange import ID, answer, json_object, page_blueprint
from isgen.callbacks.inputs import theme_named
from isgen.callbacks.map_drawing import SCHEME
from isgen.errors import InputError, IsgenError
from isgen.layouts.experiments.answers import Finding, console_axes, evidence, finding, grid
from isgen.layouts.experiments.controls import axis_fields, console_form, question_form, schema_section
from isgen.layouts.experiments.page import PAGE
from isgen.layouts.experiments.record import record_view
from isgen.layouts.experiments.tree import tree_view
from isgen.layouts.parts import empty_state, notice
from isgen.plots import Theme
from isgen.plots.answers import any_figure
from isgen.services import Services
from isgen.services.experiments.questions import IN_THE_PAGE
from isgen.services.experiments.stored_runs import VERIFY
from isgen.space.spreadsheet import to_csv
from isgen.store.console import Rows
from isgen.store.console.examples import EXAMPLES
from isgen.store.questions.terms import Question

EXPERIMENT_JOBS = Input("experiment-jobs", "data")
_TREE_WORDS = {
    "parameter-tree": ("setting", "Ten folds."),
    "pair-tree": ("dataset", "Ten folds, with the variants of a source held out together."),
}


def register(app: Dash, services: Services) -> None:
    routes = page_blueprint("experiments", "/experiments")
    _add_asking(routes, services)
    _add_records(routes, services)
    app.server.register_blueprint(routes)
    in_browser(app, "askAgain", while_open(app, PAGE, "question-wanted", SCHEME, data_version(PAGE)))
    in_browser(app, "reopenRecord", EXPERIMENT_JOBS)
    for function, event in (("pickPoints", "selectedData"), ("openPoint", "clickData")):
        in_browser(app, function, Input("answer-chart", event))


def _add_asking(routes: Blueprint, services: Services) -> None:
    questions = services.questions

    def found(question: Question, rows: Rows, theme: Theme) -> Finding:
        if not rows.rows:
            return Finding(
                [empty_state("search", "No stored run fits this question", "Loosen it, or run a sweep.")]
            )
        if question.view in _TREE_WORDS:
            return Finding(tree_view(questions.tree(question, rows), *_TREE_WORDS[question.view]))
        return finding(question, rows.frame, questions.baseline(question), theme)

    @routes.post("/ask")
    def ask() -> Response:
        asked, offer = json_object(), questions.offer()
        question = questions.understand(asked | {"cuts": None}, offer)
        try:
            question = questions.understand(asked, offer) if asked.get("cuts") else question
            sql, rows = questions.answer(question)
            parts = _parts(found(question, rows, theme_named(asked.get("scheme"))), rows, sql) | {"sql": sql}
        except InputError as error:
            parts = {"finding": notice(str(error), "bad")}
        return answer(
            question=question_form(question, offer),
            constraints=[each._asdict() for each in question.constraints],
            **parts,
        )

    @routes.post("/console")
    def console() -> Response:
        asked = json_object()
        sql = str(asked.get("sql", next(iter(EXAMPLES.values()))))
        try:
            rows = questions.query(sql, IN_THE_PAGE)
            parts = _parts(_charted(rows, asked), rows, None)
        except InputError as error:
            parts = {"finding": notice(str(error), "bad")}
        return answer(question=console_form(sql), schema=schema_section(), sql=sql, **parts)

    @routes.post("/csv")
    def export() -> Response:
        rows = questions.query(json_object().get("sql"))
        if rows.warning:
            raise InputError(rows.warning)
        return attachment(rows.to_csv(), "text/csv", "answer.csv")


def _charted(rows: Rows, asked: dict[str, Any]) -> Finding:
    if not rows.rows:
        return Finding([])
    frame = rows.frame
    x, y = console_axes(frame, asked.get("x"), asked.get("y"))
    return Finding(
        [axis_fields(rows.columns, x, y)], any_figure(frame, x, y, theme_named(asked.get("scheme")))
    )


def _parts(found: Finding, rows: Rows, sql: str | None) -> dict[str, object]:
    return {
        "finding": found.summary,
        "figure": found.figure,
        "evidence": evidence(rows, sql),
        "grid": grid(rows) if rows.rows else None,
    }


def _add_records(routes: Blueprint, services: Services) -> None:
    @routes.post(f"/<{ID}:experiment_id>")
    def record(experiment_id: int) -> Response:
        found, classes = services.runs.get(experiment_id), None
        with suppress(IsgenError):  # The corpus's raw table may not be installed.
            classes = services.datasets.table(found.dataset_id).classes
        checks = [
            job for job in services.run_jobs.recent(VERIFY) if job.payload["experiment"] == experiment_id
        ]
        extra = services.runs.extra_scores(experiment_id)
        return answer(view=record_view(found, extra, classes, checks[-1] if checks else None))

    @routes.post(f"/<{ID}:experiment_id>/verify")
    def verify(experiment_id: int) -> Response:
        return jsonify(id=services.run_jobs.verify(experiment_id))

    @routes.get(f"/<{ID}:experiment_id>/predictions.csv")
    def predictions(experiment_id: int) -> Response:
        if not services.runs.get(experiment_id).has_predictions:
            raise InputError("This experiment has no stored predictions. Rerun it first.")
        frame = services.runs.predictions(experiment_id).frame
        frame["probabilities"] = frame.probabilities.map(json.dumps)
        content = to_csv([list(frame.columns), *frame.to_numpy(object).tolist()])
        return attachment(content, "text/csv", f"predictions-{experiment_id}.csv")
