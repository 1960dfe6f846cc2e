"""The Suites page. Its address has the listed datasets' ``origin``, and each ``dataset`` to begin with."""

from dash import Dash, Input, Output, State
from dash.development.base_component import Component

from isgen._support.validation import parsed
from isgen.callbacks.actions import hand_over, on_press
from isgen.callbacks.address import Query, in_browser
from isgen.callbacks.live import follows
from isgen.callbacks.page import Page
from isgen.data import format_named
from isgen.layouts.suites import ORIGINS, dataset_rows, suite_form, suite_status, suites_page
from isgen.learners import ALGORITHMS
from isgen.services import Services
from isgen.services.jobs.kinds import JobKind
from isgen.suites.writing import Provenance, check_author

_CHOICE = ("suite-datasets", "suite-baselines")


def register(app: Dash, services: Services) -> None:
    page = Page("Suites", "/suites", suites_page)
    chosen = [State(field, "value", allow_optional=True) for field in _CHOICE]

    def named(datasets: object, baselines: object) -> tuple[list[int], list[str]]:
        ids = [services.datasets.named(name).id for name in parsed(list[str], datasets or [])]
        return ids, services.algorithms.listed(parsed(list[str], baselines or []))

    @app.callback(Output("suite-form", "children"), page.reads("dataset"))
    def show_form(text: object) -> list[Component]:
        names = services.datasets.points().names
        given = [name for name in dict.fromkeys(Query(text).every("dataset")) if name in names]
        return suite_form(names, given, services.algorithms.names(), ALGORITHMS)

    @app.callback(
        Output("suite-rows", "children"),
        Output("suite-datasets", "data"),
        page.reads("origin"),
        follows("names"),
        Input("suite-form", "children"),
        chosen[0],
    )
    def show_rows(
        text: object, _version: object, _form: object, ticked: object
    ) -> tuple[list[Component], list[str]]:
        points = services.datasets.points()
        usual = next(origin for origin in ORIGINS if origin in points.origins or origin == "corpus")
        origin = Query(text).choice("origin", [usual, *ORIGINS])
        return dataset_rows(points, origin, parsed(list[str], ticked or [])), list(points.names)

    both = (Input(field, "value", allow_optional=True) for field in ("suite-datasets", "suite-ticks"))
    in_browser(app, "keepAlike", *both)

    @app.callback(
        Output("suite-status", "children"),
        *(Input(field, "value", allow_optional=True) for field in _CHOICE),
        follows("jobs"),
    )
    def show_status(datasets: object, baselines: object, _version: object) -> list[Component]:
        status = services.suites.status(*named(datasets, baselines))
        return suite_status(status, is_working=JobKind.SWEEP in services.jobs.running_kinds())

    @on_press(app, "run-baselines", *chosen)
    def run_baselines(_on: object, datasets: object, baselines: object) -> None:
        services.suites.queue_baselines(*named(datasets, baselines))

    @on_press(app, "download-suite", *chosen, State("suite-author", "value"), State("suite-format", "value"))
    def download(_on: object, datasets: object, baselines: object, author: object, form: object) -> None:
        ids, algorithms = named(datasets, baselines)
        origin = Provenance(None, author=check_author(str(author or "")), about="")
        packed = services.suites.pack(services.suites.names(ids), origin, format_named(str(form)), algorithms)
        hand_over(packed.archive, "suite.zip")
