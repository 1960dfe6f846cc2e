"""The Algorithms page's callbacks and downloads."""

import io
import json
from typing import Any

from dash import Dash, Input, Output, State, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from flask import Blueprint, Response, request, send_file

from isgen.callbacks.browser import data_version, in_browser, while_open
from isgen.callbacks.choices import CHOICES, question_of
from isgen.callbacks.inputs import theme_named
from isgen.layouts.algorithm_scores import footprint_rows, selector_summary
from isgen.layouts.algorithms_page import PAGE, footprint_maps, meaning, nothing_to_draw
from isgen.layouts.choices import METRIC_NAMES
from isgen.plots import LIGHT
from isgen.plots.footprints import footprint_colour, small_maps
from isgen.plots.small_maps import Frame, sheet_svg
from isgen.services import Services
from isgen.services.spaces.map_content import MapQuestion
from isgen.services.spaces.published import CAVEAT, CREDIT
from isgen.space.study import KINDS, Kind, Study
from isgen.text import counted, one_of


def register(app: Dash, services: Services) -> None:
    app.server.register_blueprint(_downloads(services))
    kind, scheme = Input("small-map-kind", "value"), Input("scheme", "computedColorScheme")
    wanted = while_open(app, PAGE, "footprints-wanted", CHOICES, kind, scheme, data_version(PAGE))

    @app.callback(
        Output("maps-to-paint", "data"),
        Output("footprints-drawn", "data"),
        wanted,
        prevent_initial_call=True,
    )
    def draw_maps(values: list[Any]) -> tuple[list[Component], dict[str, object]]:
        choices, kind, scheme, seen = values
        if seen is None:
            raise PreventUpdate
        question = question_of(services, choices)
        study, drawn = question.study(services), {"choices": choices}
        if not study.names:
            return [nothing_to_draw()], drawn
        notes = _provenance(services, question, study)
        shown = one_of(KINDS, kind)
        return footprint_maps(
            study, question.rule, shown, theme_named(scheme), notes=notes, choices=choices
        ), drawn

    # Cross-validation takes several times as long as the maps, so it follows them rather than competes.
    @app.callback(
        Output("rows-to-paint", "data"),
        Output("selector-summary", "children"),
        Output("selector-shown", "data"),
        Input("footprints-drawn", "data"),
        State("selector-shown", "data"),
        prevent_initial_call=True,
    )
    def show_scores(drawn: dict[str, object], shown: object) -> tuple[object, ...]:
        question = question_of(services, drawn.get("choices"))
        study = question.study(services)
        rows = footprint_rows(study, question.rule) if study.names else []
        selector = study.selector
        scores = repr(selector and (selector.feature_score, selector.point_score))
        return (rows, no_update, no_update) if scores == shown else (rows, selector_summary(selector), scores)

    in_browser(app, "showSmallMaps", Input("maps-to-paint", "data"))
    in_browser(app, "showFootprintRows", Input("rows-to-paint", "data"))


def _provenance(services: Services, question: MapQuestion, study: Study) -> list[str]:
    title = services.spaces.get(question.space).title
    where = f"Space: {title}. {counted(len(study.names), 'dataset')}"
    if question.population == "published":
        return [f"{where} of the published table.", f"By {CREDIT}.", CAVEAT]
    if question.population == "table":
        return [f"{where} of the imported table, with its own errors."]
    generated = "with" if question.population == "all" else "without"
    notes = [f"{where}, {generated} generated ones. Metric: {METRIC_NAMES[question.metric].lower()}."]
    added = services.algorithms.added()
    if external := [name for name, each in added.items() if each.learner.origin == "external"]:
        notes.append(f"External, run elsewhere and imported: {', '.join(external)}.")
    return notes


def _downloads(services: Services) -> Blueprint:
    routes = Blueprint("footprints", __name__, url_prefix="/_page")

    def asked() -> MapQuestion:
        return question_of(services, request.args.get("choices", type=json.loads))

    @routes.get("/footprints.csv")
    def outlines() -> Response:
        question = asked()
        content = io.BytesIO(question.study(services).footprints_csv(question.rule))
        return send_file(content, "text/csv", as_attachment=True, download_name="footprints.csv")

    @routes.get("/footprints-<any(good, best):kind>.svg")
    def picture(kind: Kind) -> Response:
        question = asked()
        study = question.study(services)
        notes = [meaning(study, question.rule, kind), *_provenance(services, question, study)]
        maps = small_maps(study, question.rule, kind)
        svg = sheet_svg(maps, Frame.around(study.z), kind, notes, footprint_colour(kind, LIGHT), LIGHT)
        content = io.BytesIO(svg.encode())
        return send_file(content, "image/svg+xml", as_attachment=True, download_name=f"footprints-{kind}.svg")

    return routes
