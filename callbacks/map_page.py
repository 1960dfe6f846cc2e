"""The map page's callbacks."""

from contextlib import suppress
from typing import Any

from dash import ClientsideFunction, Dash, Input, Output, State
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.inputs import checked_id, colouring_named, theme_named
from isgen.callbacks.patches import list_update
from isgen.errors import InputError, IsgenError
from isgen.layouts.dataset_panel import Preview, dataset_panel, nothing_selected, preview_of
from isgen.layouts.job_list import card_version, job_card, workers_notice
from isgen.layouts.map_data import map_base, searches
from isgen.layouts.map_page import find_options
from isgen.layouts.shell import workers_badge
from isgen.plots import Theme
from isgen.services import DatasetRecord, GenerateJob, NotFoundError, Services

_SCHEME = Input("scheme", "computedColorScheme")
_DATASETS = Input("datasets-version", "data")


def register(app: Dash, services: Services, cache: FigureCache) -> None:
    _register_map(app, services, cache)
    _register_jobs(app, services)
    _register_dataset(app, services, cache)


def _in_browser(app: Dash, function: str, *inputs: Input) -> None:
    """Call a function of the scripts in layouts/assets whenever one of the inputs changes."""
    app.clientside_callback(ClientsideFunction("isgen", function), *inputs)  # type: ignore[no-untyped-call]


def _register_map(app: Dash, services: Services, cache: FigureCache) -> None:
    @app.callback(
        Output("map-base", "data"),
        Output("colouring-meaning", "children"),
        Input("colouring", "value"),
        _SCHEME,
        _DATASETS,
    )
    def draw_map(key: object, scheme: object, seen: object) -> tuple[dict[str, Any], str]:
        if seen is None:
            raise PreventUpdate
        colouring, theme = colouring_named(key), theme_named(scheme)
        base = cache.get(
            ("map", services.datasets.version(), colouring.key, theme.name),
            lambda: map_base(services.datasets.points(), colouring, theme),
        )
        return base, colouring.meaning

    @app.callback(Output("find", "data"), _DATASETS, prevent_initial_call=True)
    def list_names(_seen: object) -> list[dict[str, str]]:
        return cache.get(
            ("names", services.datasets.version()), lambda: find_options(services.datasets.points())
        )

    _in_browser(
        app,
        "showMap",
        Input("map-base", "data"),
        Input("searches", "data"),
        Input("selection", "data"),
    )
    _in_browser(app, "openFound", Input("find", "value"))


def _register_jobs(app: Dash, services: Services) -> None:
    def card(job: GenerateJob) -> Component:
        with suppress(NotFoundError):
            if job.dataset_id is not None:
                return job_card(job, services.datasets.get(job.dataset_id))
        return job_card(job, None)

    @app.callback(
        Output("jobs", "children"),
        Output("card-versions", "data"),
        Output("searches", "data"),
        Output("workers", "children"),
        Output("workers-notice", "children"),
        Input("jobs-version", "data"),
        State("card-versions", "data"),
        prevent_initial_call=True,
    )
    def show_jobs(_seen: object, shown: object) -> tuple[object, ...]:
        jobs, workers = services.generator.jobs(), services.jobs.workers()
        by_version = {card_version(job): job for job in jobs}
        cards = list_update(shown, by_version, card)
        return cards, list(by_version), searches(jobs), workers_badge(workers), workers_notice(workers)

    _in_browser(app, "jobsShown", Input("card-versions", "data"))


def _register_dataset(app: Dash, services: Services, cache: FigureCache) -> None:
    def preview(record: DatasetRecord, theme: Theme) -> Preview | str:
        try:
            key = ("preview", record.id, record.content_hash, theme.name)
            return cache.get(key, lambda: preview_of(services.datasets.table(record.id), theme))
        except IsgenError as error:
            return str(error)

    @app.callback(Output("dataset", "children"), Input("selection", "data"), _SCHEME, _DATASETS)
    def show_dataset(selection: object, scheme: object, _seen: object) -> Component:
        if selection is None:
            return nothing_selected()
        try:
            record = services.datasets.get(checked_id(selection))
        except InputError:
            return nothing_selected("This dataset has been deleted.")
        return dataset_panel(record, preview(record, theme_named(scheme)))

    @app.callback(
        Output("delete-dialog", "opened"),
        Input("delete", "n_clicks"),
        State("selection", "data"),
        prevent_initial_call=True,
    )
    def delete_dataset(clicks: object, selection: object) -> bool:
        if not clicks:
            raise PreventUpdate
        # Already gone, or a corpus table, for which the page offers no such button.
        with suppress(InputError):
            services.datasets.remove(checked_id(selection))
        return False

    _in_browser(app, "refresh", Input("delete-dialog", "opened"))
