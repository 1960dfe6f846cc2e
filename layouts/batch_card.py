"""One card for a whole batch that fills the gaps."""

import zlib

from dash import html
from dash.development.base_component import Component

from isgen.generator import COVERAGE_RADIUS
from isgen.layouts.downloads import batch_download
from isgen.layouts.figure_row import figures
from isgen.layouts.job_list import card, in_space
from isgen.layouts.parts import Tone, bar, explained, notice
from isgen.services import Batch
from isgen.text import counted

_COVERAGE = (
    f"The share of the reachable area, or of its part in the lasso, within {COVERAGE_RADIUS} of a dataset."
)


def batch_version(batch: Batch) -> str:
    """Changes whenever the batch's card would."""
    shown = (batch.state, batch.ended, batch.made, batch.coverage_after)
    return f"{batch.id}:{zlib.crc32(repr(shown).encode())}"


def batch_card(batch: Batch) -> Component:
    numbers = [
        (f"{batch.coverage_before:.1%}", explained("coverage before", _COVERAGE)),
        (f"{batch.coverage_after:.1%}", explained("so far" if batch.active else "after", _COVERAGE)),
        (f"{batch.made} of {batch.total}", html.Span("made")),
        (f"{batch.reached}", html.Span("on target")),
    ]
    body = [bar(batch.ended / batch.total)] if batch.active else []
    body.append(figures(numbers))
    if batch.failed:
        body.append(notice(f"{counted(batch.failed, 'search', 'searches')} failed. {batch.error}", "bad"))
    if batch.made and not batch.active:
        body.append(html.Div(batch_download(batch.id), className="buttons"))
    title = f"Fill {counted(batch.total, 'gap')}{in_space(batch.space)}"
    return card(batch.id, _status(batch), title, body, active=batch.active)


def _status(batch: Batch) -> tuple[str, Tone]:
    if batch.state == "done":
        return ("Failed", "bad") if batch.failed == batch.total else ("Done", "good")
    return batch.state.capitalize(), "busy" if batch.state == "running" else "quiet"
