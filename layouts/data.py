"""The page Your data: a file's preview, and the datasets that have been added."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.text import counted, listed
from isgen.data import SEPARATORS, ColumnReading, Reading
from isgen.data.class_checks import WARNING
from isgen.data.reader.limits import UPLOADED
from isgen.data.reader.options import DECIMAL_MARKS, OVERRIDES
from isgen.layouts.controls import (
    button,
    buttons,
    close_button,
    dataset_link,
    drop_zone,
    in_address,
    same,
    select,
    view_link,
)
from isgen.layouts.downloads import suite_download
from isgen.layouts.parts import (
    badge,
    bar,
    empty_state,
    notice,
    number,
    plain_div,
    section,
    small_print,
    table,
    with_code,
)
from isgen.services.datasets.corrections import CorrectedReading
from isgen.services.datasets.datasets import Neighbour
from isgen.space.footprints import ROUNDING
from isgen.store.experiments.records import DatasetResults
from isgen.store.records import DatasetRecord, JobRecord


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
        detail = wait or (share and bar(share))
        state = [badge("Measuring" if job.state == "running" else "Queued", "busy"), detail]
    else:
        state = [badge(job.state.capitalize(), "bad" if job.error else "quiet"), job.error or ""]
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
        return html.Span([badge("Queued", "busy"), " ", placed.wait])
    if found.pending:
        return badge("Evaluating", "busy")
    errors = {each.algorithm: error for each in found.results if (error := each.error()) is not None}
    if not errors:
        return "Not evaluated"
    lowest = min(errors.values())
    return f"{number(lowest)} by {', '.join(name for name in errors if errors[name] <= lowest + ROUNDING)}"


SHOWN_COLUMNS = 60
_ENCODINGS = (
    *("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "gb18030", "cp949", "cp950", "mac-roman"),
)
_KINDS = {"numeric": "Numbers", "categorical": "Labels", "group": "Groups of rows", "dropped": "Left out"}


def summary(reading: Reading) -> str:
    if reading.dataset is None:
        return "Needs a correction" if reading.columns else "Cannot be read"
    table = reading.dataset
    sizes = counted(table.n_rows, "row"), counted(table.n_attributes, "attribute")
    return ", ".join([*sizes, f"{table.n_classes:,} classes"])


def upload_preview(key: str, corrected: CorrectedReading, twin: DatasetRecord | None) -> list[Component]:
    """``twin`` is a stored dataset with this content. Options are in the address as ``key.NAME``."""
    reading = corrected.reading
    about = " · ".join(filter(None, (reading.format, summary(reading))))
    add = button("Add to the map", "add-tables", key, "primary") if reading.dataset and not twin else None
    head = [
        html.Div([html.H2(reading.name), html.P(about, className="muted")]),
        buttons(button("Discard", "discard", key), add),
    ]
    parts = [plain_div(head, "sheet-head"), plain_div(_settings(key, corrected), "settings")]
    if twin:
        link = dataset_link(twin.name, twin.id)
        parts.append(notice(["This very table is on the map already, as ", link, "."], "info"))
    if reading.problem:
        parts.append(notice(reading.problem, "bad"))
    if corrected.unapplied:
        lacking = f"Read this way, the file has no column {listed(corrected.unapplied)}"
        parts.append(notice(f"{lacking}, so what you chose for it does not apply.", "warn"))
    parts += [notice(note, "warn" if note.startswith(WARNING) else "quiet") for note in reading.notes]
    if reading.columns:
        parts.append(_first_rows(key, corrected))
    if len(reading.columns) > SHOWN_COLUMNS:
        parts.append(small_print(f"The first and last of {len(reading.columns):,} columns."))
    return parts


def _settings(key: str, corrected: CorrectedReading) -> list[Component]:
    reading, references = corrected.reading, corrected.references

    def setting(
        label: str, name: str, choices: Mapping[str, str], found: object, empty: str = "Automatic"
    ) -> Component:
        chosen = getattr(corrected.options, name) if found is None else found
        value = None if chosen is None else str(chosen)
        offered = {**choices, value: value} if value and value not in choices else choices
        return select(label, offered, placeholder=empty, **in_address(f"{key}.{name}", value))

    def named(marks: Mapping[str, str]) -> dict[str, str]:
        return {mark: name.capitalize() for name, mark in marks.items()}

    settings = []
    if reading.columns:
        names = {reference: name for name, reference in references.items()}
        # What was said of NA in one column does not hold for another.
        value, stale = references.get(reading.class_column or ""), [f"{key}.na_class"]
        settings.append(
            select("Class column", names, **in_address(f"{key}.class_column", value, clears=stale))
        )
    if reading.na_words:
        label, meanings = (
            f"{', '.join(reading.na_words[:3])} as the class is",
            {"True": "A class", "False": "Missing"},
        )
        settings.append(setting(label, "na_class", meanings, reading.na_class, "Choose"))
    if len(reading.sheets) > 1:
        settings.append(setting("Sheet", "sheet", same(reading.sheets), reading.sheet))
    if reading.format == "CSV":
        settings.append(setting("Separator", "separator", named(SEPARATORS), reading.separator))
    if reading.format == "CSV" or reading.sheets:
        settings.append(setting("Decimal mark", "decimal", named(DECIMAL_MARKS), reading.decimal))
        settings.append(setting("First row", "header", {"True": "Header", "False": "Data"}, reading.header))
    if reading.encoding:
        picker = setting("Encoding", "encoding", same(_ENCODINGS), reading.encoding)
        settings.append(_with_accented(picker, reading.accented) if reading.accented else picker)
    return settings


def _with_accented(picker: Component, labels: Sequence[str]) -> Component:
    """A few words seldom tell one code page from another, but their owner sees at once if they are wrong."""
    words = html.Div([html.Bdi(label) for label in labels], className="words")
    return plain_div([picker, html.Div([html.Small("Are these spelt right?"), words])], "encoding")


def _shown(reading: Reading) -> dict[int, ColumnReading]:
    """Of many columns, those at both ends, the class, and any that the problem names."""
    last = len(reading.columns) - 10
    return {
        index: column
        for index, column in enumerate(reading.columns)
        if index < SHOWN_COLUMNS - 10
        or index >= last
        or column.role == "class"
        or repr(column.name) in (reading.problem or "")[:200]
    }


def _first_rows(key: str, corrected: CorrectedReading) -> Component:
    reading = corrected.reading
    shown = _shown(reading)
    head = html.Tr([_heading(key, index, column, corrected) for index, column in shown.items()])
    rows = [
        html.Tr([html.Td(row[index][:60], className=column.role) for index, column in shown.items()])
        for row in reading.first_rows
    ]
    return html.Div(
        html.Table([html.Thead(head), html.Tbody(rows)], className="table preview"), className="scroller"
    )


def _heading(key: str, index: int, column: ColumnReading, corrected: CorrectedReading) -> Component:
    if column.role == "class":
        control: Component = html.Div([html.Div(column.name), html.B("Class")])
    else:
        control = _kind_picker(key, index, column, corrected)
    remark = column.reason or (f"{column.missing:,} missing" if column.missing else "\xa0")
    return html.Th([control, html.Small(remark)], scope="col", className=column.role)


def _kind_picker(key: str, index: int, column: ColumnReading, corrected: CorrectedReading) -> Component:
    """It shows what applies, and offers nothing that is known not to."""
    asked = next((kind for kind in OVERRIDES if column.name in getattr(corrected.options, kind)), None)
    kind = column.role if column.role in ("dropped", "group") else asked or column.kind
    choices = {each: label for each, label in _KINDS.items() if each == kind or each != asked}
    # So that even the kind that was found can be chosen, which settles a doubt about the column.
    is_unsettled = not asked and repr(column.name) in (corrected.reading.problem or "")[:60]
    reference = corrected.references[column.name]
    tied = in_address(f"{key}.column.{reference}", None if is_unsettled else kind, name=f"{key}.{index}")
    says_nothing = not asked and column.reason in ("constant", "empty")
    return select(column.name, choices, placeholder=f"{_KINDS[kind]}?", disabled=says_nothing, **tied)


_FORMATS = "CSV, TSV, ARFF, KEEL, LIBSVM, JSON Lines, Excel or Parquet, compressed or not, up to 50 MB each."
_CONTRASTS = "Datasets that are each built for one algorithm to win, with folds, recipes and baselines."
_CLASSIFIER = (
    "A classifier is code, so it cannot be uploaded. Add it from the shell with "
    "`isgen algorithms add NAME module:Class`, or from Python with `isgen.evaluate(estimator)`."
)


class WaitingFile(NamedTuple):
    name: str
    summary: str
    ready: bool


def data_page() -> Component:
    drop = drop_zone("Choose or drop tables", "uploaded-tables", UPLOADED.file_bytes, several=True)
    aside = [
        section("Your data", drop, small_print(_FORMATS), plain_div(None, "listing", id="upload-list")),
        section("Your classifier", small_print(with_code(_CLASSIFIER))),
        section("The suite contrasts", small_print(_CONTRASTS), suite_download("suites", "contrasts")),
    ]
    sheet = [
        plain_div(None, "stack", id=part) for part in ("upload-preview", "upload-jobs", "added-datasets")
    ]
    parts = [
        html.Aside(aside, disable_n_clicks=True),
        plain_div(sheet, "sheet"),
        dcc.Store(id="uploaded-tables"),
    ]
    return html.Main(parts, className="workbench wide", disable_n_clicks=True)


def file_list(files: Mapping[str, WaitingFile], shown: str) -> list[Component]:
    entries = [
        view_link(
            [html.B(each.name), html.Small(each.summary, className="" if each.ready else "bad")],
            "/data",
            "button entry",
            about={"aria-current": str(key == shown).lower()},
            show=key,
        )
        for key, each in files.items()
    ]
    ready = [key for key, each in files.items() if each.ready]
    add_all = button(f"Add {len(ready)} files", "add-tables", " ".join(ready), "primary")
    return [*entries, add_all] if len(ready) > 1 else entries
