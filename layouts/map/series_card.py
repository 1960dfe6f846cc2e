"""One card for a series, with each algorithm's error along it."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.controls import dataset_link
from isgen.layouts.map.aims import VARIED
from isgen.layouts.map.job_card import card, card_version, in_space, search_progress, status
from isgen.layouts.map.suite_card import suite_offer, suite_verdict
from isgen.layouts.parts import bar, exact_position, page_words, small_print
from isgen.plots import Theme
from isgen.plots.series import series_figure
from isgen.services import SeriesJob

Curves = Mapping[str, Sequence[float | None]]
_CHART_CONFIG: Any = {"displayModeBar": False, "showTips": False}


def series_version(job: SeriesJob, theme: Theme) -> str:
    """Changes whenever the card would. The curves grow a member at a time."""
    shown = (
        card_version(job),
        job.dataset_ids,
        job.evaluating,
        job.evaluations_wait_for,
        job.suite,
        theme.name,
    )
    return f"{job.id}:{zlib.crc32(repr(shown).encode())}"


def series_card(job: SeriesJob, curves: Curves, theme: Theme) -> Component:
    spot = f", the first at {exact_position(job.target)}" if job.target else ""
    source = f" from {job.source_name}" if job.source_name else ""
    title = f"Series of {VARIED[job.setting].lower()}{source}{spot}{in_space(job.request.settings.space)}"
    if job.state == "done":
        body = _members(job, curves, theme)
    else:
        body = [bar(job.share or 0)] if job.source_name and job.state == "running" else search_progress(job)
    return card(job.id, suite_verdict(status(job), job.suite), title, body, active=job.active)


def _members(job: SeriesJob, curves: Curves, theme: Theme) -> list[Component]:
    members = zip(job.values, job.dataset_ids, strict=True)
    links = [dataset_link(f"{value:g}", member) for value, member in members if member is not None]
    if not links:
        return [html.P("Its datasets have been deleted.", className="muted")]
    seed = "" if job.source_name else f"Seed {job.request.settings.seed}. "
    figure = series_figure(VARIED[job.setting], job.values, curves, theme)
    return [
        dcc.Graph(figure=figure, config=_CHART_CONFIG, responsive=True, style={"height": 220}),
        small_print([seed, "Open a member: ", html.Span(links, className="links")]),
        *suite_offer("series", job.id, job.suite, job.evaluating),
        *([small_print(page_words(job.evaluations_wait_for))] if job.evaluations_wait_for else []),
    ]
