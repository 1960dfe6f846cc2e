"""The cards of jobs that make several datasets: a batch and a series."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.generator import COVERAGE_RADIUS
from isgen.layouts.controls import button, buttons, dataset_link
from isgen.layouts.downloads import suite_download
from isgen.layouts.map.aims import VARIED
from isgen.layouts.map.job_card import card, card_version, in_space, search_progress, status
from isgen.layouts.parts import (
    Tone,
    badge,
    bar,
    exact_position,
    explained,
    figures,
    notice,
    plain_div,
    position,
    small_print,
)
from isgen.plots import Theme
from isgen.plots.series import series_figure
from isgen.services.generation.gaps import Batch
from isgen.services.generation.series import SeriesJob
from isgen.services.generation.suites import SuiteStatus


def suite_verdict(state: tuple[str, Tone], suite: SuiteStatus) -> tuple[str, Tone]:
    """A job's badge, which also counts its datasets that are not sound."""
    label, tone = state
    if not suite.unsound:
        return label, "quiet" if tone == "good" and not suite.datasets else tone
    return f"{label}, {suite.unsound} not sound", tone if tone in ("busy", "bad") else "warn"


def suite_offer(folder: str, job_id: int, suite: SuiteStatus, evaluating: int = 0) -> list[Component]:
    """The link to the ZIP, after a warning if it would lack baselines.

    What changes with the evaluations has its own ids, since redrawing the link would close its menu.
    """
    warning = plain_div(baselines_warning(suite), "live", id={"suite-warning": folder, "job": job_id})
    work = plain_div(
        evaluation_state(job_id, suite, evaluating), "live", id={"suite-evaluation": folder, "job": job_id}
    )
    return [warning, buttons(suite_download(folder, job_id), work)]


def baselines_warning(suite: SuiteStatus) -> Component | None:
    if not suite.incomplete:
        return None
    return notice([html.B("The ZIP is not complete. "), suite.missing_baselines], "warn")


def evaluation_state(job_id: int, suite: SuiteStatus, evaluating: int = 0) -> list[Component | None]:
    """``evaluating`` counts the datasets that the card awaits any result of, and not only baselines."""
    evaluating = max(evaluating, suite.evaluating)
    return [
        button("Evaluate", "evaluate-suite", job_id) if suite.stopped else None,
        badge(f"Evaluating {evaluating} of {suite.datasets}", "busy") if evaluating else None,
    ]


_COVERAGE = (
    f"The share of the reachable area, or of its part in the lasso, within {COVERAGE_RADIUS} of a dataset."
)


def batch_version(batch: Batch) -> str:
    """Changes whenever the batch's card would."""
    shown = (
        batch.state,
        batch.waits_for,
        batch.ended,
        batch.made,
        batch.deleted,
        batch.suite.unsound,
        batch.coverage_after,
        *map(card_version, batch.searching),
    )
    return f"{batch.id}:{zlib.crc32(repr(shown).encode())}"


def batch_card(batch: Batch) -> Component:
    numbers = [
        (explained("coverage before", _COVERAGE), f"{batch.coverage_before:.1%}"),
        (explained("so far" if batch.active else "after", _COVERAGE), f"{batch.coverage_after:.1%}"),
        (html.Span("made"), f"{batch.made} of {batch.total}"),
        (html.Span("on target"), f"{batch.reached}"),
    ]
    body = [bar(batch.ended / batch.total)] if batch.active else []
    body.append(figures(numbers))
    if batch.searching and (search := batch.searching[0]).target:
        body += [small_print(f"Searching at {position(search.target)}"), *search_progress(search)]
    if batch.waits_for:
        body.append(small_print(batch.waits_for))
    if batch.deleted:
        body.append(small_print(f"{batch.deleted:,} of them deleted since."))
    if batch.failed:
        body.append(notice(f"{counted(batch.failed, 'search', 'searches')} failed. {batch.error}", "bad"))
    if batch.dataset_ids and not batch.active:
        body += suite_offer("batches", batch.id, batch.suite)
    title = f"Fill {counted(batch.total, 'gap')}{in_space(batch.space)}, from seed {batch.settings.seed}"
    return card(batch.id, suite_verdict(_status(batch), batch.suite), title, body, active=batch.active)


def _status(batch: Batch) -> tuple[str, Tone]:
    if batch.state == "done":
        return ("Failed", "bad") if batch.failed == batch.total else ("Done", "good")
    if batch.state == "running" and batch.waits_for:
        return "Waiting", "quiet"
    return batch.state.capitalize(), "busy" if batch.state == "running" else "quiet"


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
        *([small_print(job.evaluations_wait_for)] if job.evaluations_wait_for else []),
    ]
