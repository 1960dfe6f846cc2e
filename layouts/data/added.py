"""The user's own datasets, and the uploads that are being measured."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import close_button, dataset_link
from isgen.layouts.parts import badge, bar, empty_state, number, page_words, small_print, table
from isgen.services import DatasetRecord, DatasetResults, JobRecord
from isgen.services.datasets.datasets import Neighbour
from isgen.space.footprints.goodness import ROUNDING


class AddedDataset(NamedTuple):
    record: DatasetRecord
    neighbours: Sequence[Neighbour]
    recommended: str | None
    results: DatasetResults
    wait: str | None
    """What its evaluation waits for, if that is queued."""


def upload_rows(uploads: Sequence[JobRecord], waits: Mapping[int, str | None]) -> list[Component]:
    return [_upload(job, waits.get(job.id)) for job in uploads if job.state != "done"]


def added_datasets(placed: Sequence[AddedDataset], total: int) -> list[Component]:
    if not placed:
        advice = "You see how each file is read, and can correct that, before it goes on the map."
        return [empty_state("upload", "Place your own datasets among the known ones", advice)]
    head = [
        "Dataset",
        "Rows",
        "Attributes",
        "Classes",
        "Nearest known",
        "Recommended",
        "Lowest error",
    ]
    listed = html.Div(table(head, [_row(each) for each in placed], "scores added"), className="scroller")
    more = small_print(f"The latest {len(placed)} of {total:,}. Find the others on the map.")
    return [html.H2("Your datasets"), listed, *[more] * (total > len(placed))]


def _upload(job: JobRecord, wait: str | None) -> Component:
    if job.active:
        share = (job.progress or {}).get("share")
        detail = page_words(wait) if wait else share and bar(share)
        state = [badge("Measuring" if job.state == "running" else "Queued", "busy"), detail]
    else:
        state = [badge(job.state.capitalize(), "bad" if job.error else "quiet"), page_words(job.error or "")]
    withdraw = close_button("Cancel" if job.active else "Dismiss", "withdraw", job.id)
    return html.Div([html.B(job.payload["name"]), *state, withdraw], className="waiting-row", role="status")


def _row(placed: AddedDataset) -> list[str | Component]:
    record = placed.record
    nearest = html.Span(
        [dataset_link(each.name, each.id) for each in placed.neighbours[:3]], className="links"
    )
    sizes = (f"{size:,}" for size in (record.rows, record.attributes, record.classes))
    return [dataset_link(record.name, record.id), *sizes, nearest, placed.recommended or "–", _lowest(placed)]


def _lowest(placed: AddedDataset) -> str | Component:
    found = placed.results
    if placed.wait:
        return html.Span([badge("Queued", "busy"), " ", page_words(placed.wait)])
    if found.pending:
        return badge("Evaluating", "busy")
    errors = {each.algorithm: error for each in found.results if (error := each.error()) is not None}
    if not errors:
        return "Not evaluated"
    lowest = min(errors.values())
    return f"{number(lowest)} by {', '.join(name for name in errors if errors[name] <= lowest + ROUNDING)}"
