"""The cards of searches, batches and series, and their marks on the map."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TypeVar

from dash import ALL, Dash, Input, Output, Patch, State, ctx, no_update
from dash.development.base_component import Component

from isgen.callbacks.actions import on_press
from isgen.callbacks.address import stored_id
from isgen.callbacks.choices import theme_named
from isgen.callbacks.live import HOLD_PULSE, follows
from isgen.callbacks.map.orders import model_of
from isgen.callbacks.page import THEME
from isgen.errors import NotFoundError
from isgen.layouts.map.job_card import card_version, job_card, unlisted_notice, workers_notice
from isgen.layouts.map.marks import search_marks
from isgen.layouts.map.suite_cards import (
    baselines_warning,
    batch_card,
    batch_version,
    evaluation_state,
    series_card,
    series_version,
)
from isgen.plots import Theme
from isgen.services import Services
from isgen.services.generation.searches import GenerateJob
from isgen.services.generation.series import SeriesJob
from isgen.services.jobs.kinds import JobKind

_QUICK_SEARCH_SECONDS = 0.3
"""Most clicks' searches end within this, and drawing their progress would only hold up their link."""


def register(app: Dash, services: Services) -> None:
    def draw_search(job: GenerateJob) -> Component:
        result, model = None, model_of(services, job.request)
        with suppress(NotFoundError):
            result = None if job.dataset_id is None else services.datasets.get(job.dataset_id)
        return job_card(job, result, model.name if model else None)

    def draw_series(job: SeriesJob, theme: Theme) -> Component:
        return series_card(job, services.series.errors(job.id), theme)

    @app.callback(
        Output("jobs", "children"),
        Output("card-versions", "data"),
        Output("searches-marks", "data"),
        Output("workers-notice", "children"),
        THEME,
        follows("jobs"),
        follows("progress"),
        follows("names"),
        follows("results"),
        Input("clicks-queued", "data"),
        State("card-versions", "data"),
        running=[HOLD_PULSE],
    )
    def show_jobs(scheme: object, *values: object) -> tuple[object, ...]:
        shown = values[-1]
        if "clicks-queued.data" in ctx.triggered_prop_ids:
            services.jobs.wait_for_searches(_QUICK_SEARCH_SECONDS)
        searches, batches, series = (
            services.generator.jobs(),
            services.gaps.batches(),
            services.series.recent(),
        )
        theme = theme_named(scheme)
        listed: list[tuple[int, str, Callable[[], Component]]] = [
            *((job.id, card_version(job), partial(draw_search, job)) for job in searches),
            *((batch.id, batch_version(batch), partial(batch_card, batch)) for batch in batches),
            *((job.id, series_version(job, theme), partial(draw_series, job, theme)) for job in series),
        ]
        cards = {version: draw for _, version, draw in sorted(listed, key=lambda each: -each[0])}
        notices = [workers_notice(services.jobs.workers()), unlisted_notice(services.generator.unlisted())]
        if list(cards) == shown:
            return no_update, no_update, no_update, notices
        patch = list_update(shown, cards, lambda draw: draw())
        return patch, list(cards), search_marks([*searches, *series], batches), notices

    @app.callback(
        Output({"suite-warning": "batches", "job": ALL}, "children"),
        Output({"suite-evaluation": "batches", "job": ALL}, "children"),
        Input({"suite-warning": "batches", "job": ALL}, "id"),
        follows("jobs"),
        follows("results"),
        follows("names"),
    )
    def show_baselines(shown: list[dict[str, object]], *_versions: object) -> tuple[object, object]:
        batches = [services.gaps.get(stored_id(each["job"])) for each in shown]
        return (
            [baselines_warning(batch.suite) for batch in batches],
            [evaluation_state(batch.id, batch.suite) for batch in batches],
        )

    @on_press(app, "evaluate-suite")
    def evaluate_suite(job_id: object) -> None:
        job = services.jobs.get(stored_id(job_id))
        made = services.series.get(job.id) if job.kind == JobKind.SERIES else services.gaps.get(job.id)
        for dataset_id in made.suite.stopped:
            services.evaluator.submit(dataset_id)

    on_press(app, "cancel")(lambda job_id: services.jobs.cancel(stored_id(job_id)))
    on_press(app, "dismiss")(lambda job_id: services.jobs.dismiss(stored_id(job_id)))


Item = TypeVar("Item")


def list_update(
    shown: object, wanted: Mapping[str, Item], draw: Callable[[Item], Component]
) -> Patch | list[Component]:
    """``shown`` lists the keys that the page has, and ``wanted`` those it should have, in the same order."""
    if not isinstance(shown, list) or not all(isinstance(key, str) for key in shown):
        return [draw(item) for item in wanted.values()]
    patch = Patch()
    for index, key in reversed(list(enumerate(shown))):
        if key not in wanted:
            del patch[index]
    for index, (key, item) in enumerate(wanted.items()):
        if key not in shown:
            patch.insert(index, draw(item))
    return patch
