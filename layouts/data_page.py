"""The Data page: upload tables, and see where they landed. assets/data.js works it."""

from collections.abc import Sequence
from typing import NamedTuple

from dash import dcc, html
from dash.development.base_component import Component

from isgen.data.reader.limits import UPLOADED
from isgen.layouts.neighbours import map_link
from isgen.layouts.parts import (
    action,
    attributes,
    badge,
    bar,
    close_button,
    empty_state,
    icon,
    number,
    section,
    small_print,
    table,
    with_code,
)
from isgen.services import DatasetRecord, DatasetResults, JobRecord
from isgen.services.datasets.datasets import Neighbour

PAGE = "data"
_FORMATS = "CSV, TSV, UCI .data, ARFF, KEEL, Excel or Parquet, compressed or not, of up to 50 MB each."
_CLASSIFIER = (
    "Add it from the shell with `isgen algorithms add NAME module:Class`, or from Python with "
    "`isgen.evaluate(estimator)`. It then shows on every page."
)


class Placed(NamedTuple):
    record: DatasetRecord
    neighbours: Sequence[Neighbour]
    recommended: str | None
    results: DatasetResults


def data_page() -> Component:
    drop = action(
        html.Span([icon("upload"), "Choose or drop tables"], className="labelled"),
        "chooseTables",
        "drop",
        data_most_bytes=UPLOADED.file_bytes,
        data_too_large=UPLOADED.too_large.replace("`", ""),
    )
    files = html.Div(id="upload-list", className="space-list")
    aside = html.Aside(
        [
            section("Your data", drop, small_print(_FORMATS), files),
            section("Your classifier", small_print(with_code(_CLASSIFIER))),
        ]
    )
    sheet = [
        html.Div(id="upload-preview", className="stack"),
        html.Div(id="added-datasets", className="stack"),
    ]
    parts = [aside, html.Div(sheet, className="sheet"), dcc.Store(id="added-wanted")]
    return html.Main(parts, className="workbench wide")


def added_datasets(uploads: Sequence[JobRecord], placed: Sequence[Placed], total: int) -> list[Component]:
    unfinished = [_upload(job) for job in uploads if job.state != "done"]
    if not placed and not unfinished:
        advice = "You see how each file is read, and can correct that, before it goes on the map."
        return [empty_state("upload", "Place your own datasets among the known ones", advice)]
    head = ["Dataset", "Rows", "Attributes", "Classes", "Nearest known", "Recommended", "Lowest error"]
    listed = html.Div(table(head, [_row(each) for each in placed], "scores added"), className="scroller")
    more = small_print(f"The latest {len(placed)} of {total:,}. Find the others on the map.")
    return [html.H2("Your datasets"), *unfinished, *[listed] * bool(placed), *[more] * (total > len(placed))]


def _upload(job: JobRecord) -> Component:
    if job.active:
        share = (job.progress or {}).get("share")
        state = [badge("Measuring" if job.state == "running" else "Queued", "busy"), share and bar(share)]
    else:
        state = [badge(job.state.capitalize(), "bad" if job.error else "quiet"), job.error]
    withdraw = close_button("Cancel" if job.active else "Dismiss", "withdrawUpload", data_id=job.id)
    return html.Div(
        [html.B(job.payload["name"]), *state, withdraw], className="waiting-row", **attributes(role="status")
    )


def _row(placed: Placed) -> list[str | Component]:
    record, found = placed.record, placed.results
    nearest = html.Span([map_link(each.name, each.id) for each in placed.neighbours[:3]], className="links")
    best = found.ranked()[0]
    outcome: str | Component = "Not evaluated"
    if found.pending:
        outcome = badge("Evaluating", "busy")
    elif (error := best.error()) is not None:
        outcome = f"{best.algorithm} {number(error)}"
    sizes = (f"{size:,}" for size in (record.rows, record.attributes, record.classes))
    return [map_link(record.name, record.id), *sizes, nearest, placed.recommended or "–", outcome]
