"""The question's form, its answer, and what can be picked from that."""

from typing import Any
from uuid import uuid4

from dash import Dash, Input, Output, State, ctx, no_update, set_props
from dash.development.base_component import Component

from isgen._support.text import file_stem
from isgen.callbacks.actions import ADDRESS, hand_over, on_press, tell_ignored
from isgen.callbacks.address import Query, change_view, in_browser
from isgen.callbacks.choices import theme_named
from isgen.callbacks.experiments.answering import (
    QUESTION_KEYS,
    SLOTS,
    answer,
    exported,
    question_in,
    slots_in_use,
    sql_in,
    title_of,
    view_in,
)
from isgen.callbacks.live import follows
from isgen.callbacks.page import THEME, Page
from isgen.errors import InputError
from isgen.layouts.experiments.answers import evidence, highlight_link
from isgen.layouts.experiments.controls import console_form, question_form, schema_section
from isgen.layouts.experiments.page import TOOLS, menu
from isgen.layouts.parts import notice
from isgen.plots import LIGHT
from isgen.plots.answers import for_export
from isgen.services import Services
from isgen.store.questions.terms import NO_RIVALS, ORIGINS

_PNG_SCALE = 3


def register(app: Dash, services: Services, page: Page) -> None:
    questions, asked = services.questions, page.reads(*QUESTION_KEYS)
    changes = follows("names"), follows("runs")

    @app.callback(Output("views", "children"), page.reads("view"))
    def show_menu(text: object) -> list[Component]:
        view = view_in(Query(text))
        return [*menu(view), schema_section()] if view == "console" else menu(view)

    @app.callback(Output("question", "children"), asked, *changes)
    def show_question(text: object, *_versions: object) -> object:
        query = Query(text)
        if (view := view_in(query)) in TOOLS:
            if _only_data_changed():
                return no_update
            return console_form(sql_in(query)) if view == "console" else None
        offer = questions.offer()
        question = question_in(questions, query, offer, with_cuts=False)
        for key, known in (
            ("dataset", offer.datasets),
            ("algorithm", offer.algorithms),
            ("rival", offer.algorithms),
            ("origin", list(ORIGINS)),
        ):
            query.choice(key, known or [""])
        query.ignored += [
            f"rivals={each[:60]}"
            for each in query.every("rivals")
            if each not in (*offer.algorithms, NO_RIVALS)
        ]
        tell_ignored(query)
        taken = slots_in_use(query, question)
        free = next((slot for slot in SLOTS if slot not in taken), None)
        return question_form(question, offer, query.get("cuts") or "", taken, free)

    @app.callback(
        Output("finding", "children"),
        Output("answer-chart", "figure"),
        Output("answer-chart", "style"),
        Output("chart-holder", "hidden"),
        Output("evidence", "children"),
        asked,
        THEME,
        *changes,
    )
    def show_answer(text: object, theme: object, *_versions: object) -> tuple[object, ...]:
        query, no_chart = Query(text), (no_update, no_update, True)
        if not _only_data_changed():
            set_props("picked", {"children": None})
        if view_in(query) == "sweeps":
            return None, *no_chart, None
        try:
            (summary, figure), rows, sql, titles = answer(questions, query, theme_named(theme))
        except InputError as error:
            return notice(error.message, "bad"), *no_chart, None
        if questions.awaits_sweeps():
            summary = [
                notice("The shipped sweeps are still loading, so this may lack runs.", "busy"),
                *summary,
            ]
        table = evidence(rows, sql, titles, has_chart=figure is not None)
        if figure is None:
            return summary, *no_chart, table
        figure["layout"]["uirevision"] = text  # New runs leave the zoom alone.
        return summary, figure, {"height": figure["layout"]["height"]}, False, table

    @on_press(app, "run-sql", State("sql", "value"), ADDRESS)
    def run_sql(_on: object, sql: object, address: object) -> None:
        if not str(sql or "").strip():
            raise InputError("Type a query, such as SELECT name FROM learner.")
        if sql != sql_in(Query(address)):
            change_view(sql=sql, x=None, y=None)

    @on_press(app, "export-answer", ADDRESS)
    def export(form: object, address: object) -> None:
        query, as_latex = Query(address), form == "LaTeX"
        content = exported(questions, query, as_latex=as_latex)
        hand_over(content, _file_name(title_of(questions, query)) + (".tex" if as_latex else ".csv"))

    @on_press(app, "export-chart", ADDRESS)
    def export_chart(form: object, address: object) -> None:
        query = Query(address)
        if (figure := answer(questions, query, LIGHT).finding.figure) is None:
            raise InputError("This answer has no chart.")
        title = title_of(questions, query)
        figure = for_export(figure, title)
        options = {
            "filename": _file_name(title),
            **({"format": "png", "scale": _PNG_SCALE} if form == "PNG" else {"format": "svg"}),
            **{side: figure["layout"][side] for side in ("width", "height")},
        }
        set_props("answer-picture", {"data": {"figure": figure, "options": options, "serial": uuid4().hex}})

    in_browser(app, "saveFigure", Input("answer-picture", "data"), prevent_initial_call=True)

    @app.callback(
        Output("picked", "children"),
        Input("answer-chart", "selectedData"),
        Input("answer-chart", "clickData"),
        prevent_initial_call=True,
    )
    def pick(selected: Any, clicked: Any) -> Component | None:
        """A point's customdata is its run's id and its dataset's, or 0 where it has none."""
        is_click = "answer-chart.clickData" in ctx.triggered_prop_ids
        points = ((clicked if is_click else selected) or {}).get("points", [])
        ids = [point["customdata"] for point in points if point.get("customdata")]
        datasets = sorted({dataset_id for _, dataset_id in ids if dataset_id})
        if is_click and ids and ids[0][0] and not datasets:
            change_view(run=ids[0][0])
        return highlight_link(datasets) if datasets else None


def _file_name(title: str) -> str:
    return file_stem("-".join(title.replace(":", "").lower().split()))


def _only_data_changed() -> bool:
    triggers = ctx.triggered_prop_ids.values()
    return bool(triggers) and all(str(each).endswith("-version") for each in triggers)
