"""The map page's callbacks."""

from contextlib import suppress

from dash import Dash, Input, Output, State
from dash.development.base_component import Component

from isgen.callbacks import dataset_panel, map_drawing
from isgen.callbacks.browser import CATALOGUE, in_browser
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.patches import list_update
from isgen.layouts.batch_card import batch_card, batch_version
from isgen.layouts.generate_form import REACH_SETTINGS
from isgen.layouts.job_list import card_version, job_card, unlisted_notice, workers_notice
from isgen.layouts.map_data import searches
from isgen.layouts.shell import workers_badge
from isgen.learners import ALGORITHMS
from isgen.services import Batch, GenerateJob, NotFoundError, Services


def register(app: Dash, services: Services, cache: FigureCache) -> None:
    map_drawing.register(app, services, cache)
    dataset_panel.register(app, services, cache)
    _register_jobs(app, services)
    _register_form(app, services)


def _register_form(app: Dash, services: Services) -> None:
    @app.callback(
        Output("favoured-algorithm", "data"),
        Output("rival-algorithm", "data"),
        CATALOGUE,
        prevent_initial_call=True,
    )
    def offer_contestants(_seen: object) -> tuple[list[str], list[str]]:
        names = [*ALGORITHMS, *(setup.learner.name for setup in services.algorithms.added_setups())]
        return names, names

    drawn = Input("map-base", "data")
    in_browser(app, "showAim", Input("aim", "value"), Input("lasso", "data"), drawn)
    in_browser(app, "followSettings", drawn, *(Input(f"setting-{name}", "value") for name in REACH_SETTINGS))


def _register_jobs(app: Dash, services: Services) -> None:
    def card(job: GenerateJob | Batch) -> Component:
        if isinstance(job, Batch):
            return batch_card(job)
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
        batches = services.gaps.batches()
        listed: dict[str, GenerateJob | Batch] = {card_version(job): job for job in jobs}
        listed |= {batch_version(batch): batch for batch in batches}
        by_version = dict(sorted(listed.items(), key=lambda entry: -entry[1].id))
        cards = list_update(shown, by_version, card)
        return (
            cards,
            list(by_version),
            searches(jobs, batches),
            workers_badge(workers),
            [workers_notice(workers), unlisted_notice(services.generator.unlisted())],
        )

    in_browser(app, "jobsShown", Input("card-versions", "data"))
