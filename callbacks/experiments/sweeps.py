"""Starting and following sweeps and new metrics."""

from dash import Dash, Input, Output, State, set_props
from dash.development.base_component import Component

from isgen._support.text import typed_number
from isgen._support.validation import parsed
from isgen.callbacks.actions import clear_on_change, on_press
from isgen.callbacks.address import Query, stored_id
from isgen.callbacks.experiments.answering import view_in
from isgen.callbacks.live import follows
from isgen.callbacks.page import Page
from isgen.errors import InputError
from isgen.layouts.experiments.sweeps import PLAN_FIELDS, metric_status, sweep_row, sweep_sheet
from isgen.services import Services
from isgen.services.experiments.sweeps import SweepPlan
from isgen.services.jobs.kinds import JobKind

_FIELDS = [f"sweep-{name}" for name in ("algorithms", "datasets", "design", *PLAN_FIELDS)]


def register(app: Dash, services: Services, page: Page) -> None:
    @app.callback(Output("sweeps-holder", "children"), page.reads("view"), follows("names"))
    def show_form(text: object, _version: object) -> Component | None:
        if view_in(Query(text)) != "sweeps":
            return None
        added = services.algorithms.added()
        names = [name for name in services.algorithms.names() if name not in added or added[name].code]
        datasets = sorted(services.datasets.points().names, key=str.casefold)
        return sweep_sheet(names, datasets, services.results.unavailable())

    @app.callback(
        Output("sweep-list", "children"),
        Output("metric-status", "children"),
        follows("jobs"),
        follows("progress"),
    )
    def show_progress(*_versions: object) -> tuple[list[Component], Component | None]:
        metrics = services.run_jobs.recent(JobKind.SCORE)
        status = metric_status(metrics[-1], services.jobs.waits_for(metrics[-1].id)) if metrics else None
        return list(map(sweep_row, services.sweeps.recent())), status

    @on_press(app, "start-sweep", *(State(field, "value") for field in _FIELDS))
    def start(_on: object, algorithms: object, datasets: object, design: object, *typed: object) -> None:
        try:
            numbers = {
                name: typed_number(text, whole=name != "time_limit")
                for name, text in zip(PLAN_FIELDS, typed, strict=True)
            }
            plan = SweepPlan.from_json({"design": design} | numbers)
            services.sweeps.submit(parsed(list[str], algorithms), parsed(list[str], datasets), plan)
        except InputError as error:
            set_props("sweep-refusal", {"children": error.message})
        else:
            set_props("sweep-refusal", {"children": None})

    @on_press(app, "resume")
    def resume(sweep_id: object) -> None:
        services.sweeps.resume(stored_id(sweep_id))

    @on_press(app, "allow-longer")
    def allow_longer(sweep_id: object) -> None:
        sweep = services.sweeps.get(stored_id(sweep_id))
        services.sweeps.resume(sweep.job.id, sweep.longer_limit)

    @on_press(app, "score")
    def score(metric: object) -> None:
        services.run_jobs.score(metric)

    clear_on_change(app, "sweep-refusal", *(Input(field, "value") for field in _FIELDS))
