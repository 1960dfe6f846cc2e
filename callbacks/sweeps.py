"""Starting and following sweeps and new metrics, on the Experiments page."""

from dash import Dash, Input, Output, State
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate
from flask import Response, jsonify

from isgen.callbacks.browser import data_version, in_browser, while_open
from isgen.callbacks.exchange import ID, json_object, page_blueprint
from isgen.callbacks.experiments_page import EXPERIMENT_JOBS
from isgen.callbacks.inputs import typed_number
from isgen.errors import InputError, IsgenError
from isgen.layouts.experiments.page import PAGE
from isgen.layouts.experiments.sweeps import PLAN_FIELDS, metric_status, sweep_row
from isgen.services import Services
from isgen.services.experiments.algorithms import BUILT_IN
from isgen.services.experiments.stored_runs import SCORE
from isgen.services.experiments.sweeps import SweepPlan


def register(app: Dash, services: Services) -> None:
    _register_routes(app, services)

    @app.callback(
        Output("sweep-algorithms", "data"),
        Output("sweep-datasets", "data"),
        while_open(app, PAGE, "sweep-offer-wanted", data_version(PAGE)),
        prevent_initial_call=True,
    )
    def offer(_seen: object) -> tuple[list[str], list[str]]:
        added = [setup.learner.name for setup in services.algorithms.added_setups()]
        return [*BUILT_IN, *added], sorted(services.datasets.points().names, key=str.casefold)

    @app.callback(
        Output("sweep-refusal", "children"),
        Input("start-sweep", "n_clicks"),
        *(State(f"sweep-{name}", "value") for name in ("algorithms", "datasets", "design", *PLAN_FIELDS)),
        prevent_initial_call=True,
    )
    def start(clicks: object, algorithms: object, datasets: object, design: object, *numbers: object) -> str:
        if not clicks:
            raise PreventUpdate
        try:
            plan = SweepPlan.from_json(
                {"design": design} | dict(zip(PLAN_FIELDS, map(typed_number, numbers), strict=True))
            )
            services.sweeps.submit(_names(algorithms), _names(datasets), plan)
        except IsgenError as error:
            return str(error)
        return ""

    @app.callback(
        Output("sweep-list", "children"),
        Output("metric-status", "children"),
        while_open(app, PAGE, "sweeps-wanted", EXPERIMENT_JOBS),
        prevent_initial_call=True,
    )
    def follow(_seen: object) -> tuple[list[Component], Component | None]:
        return list(map(sweep_row, services.sweeps.recent())), metric_status(services.run_jobs.recent(SCORE))

    in_browser(app, "refresh", Input("sweep-refusal", "children"))


def _register_routes(app: Dash, services: Services) -> None:
    routes = page_blueprint("sweeps")

    @routes.post(f"/sweeps/<{ID}:sweep_id>/resume")
    def resume(sweep_id: int) -> Response:
        return jsonify(id=services.sweeps.resume(sweep_id))

    @routes.post("/metrics")
    def score() -> Response:
        return jsonify(id=services.run_jobs.score(json_object().get("metric")))

    app.server.register_blueprint(routes)


def _names(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise InputError("Algorithms and datasets must be given by name.")
    return value
