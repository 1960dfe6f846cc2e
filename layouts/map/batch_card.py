"""One card for a whole batch that fills the gaps."""

import zlib

from dash import html
from dash.development.base_component import Component

from isgen.generator import COVERAGE_RADIUS
from isgen.layouts.map.job_card import card, card_version, in_space, search_progress
from isgen.layouts.map.suite_card import suite_offer, suite_verdict
from isgen.layouts.parts import Tone, bar, explained, figures, notice, position, small_print
from isgen.services import Batch
from isgen.text import counted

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
