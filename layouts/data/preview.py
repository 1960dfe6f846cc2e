"""How a file was read, with a control for each thing that the user can correct."""

from collections.abc import Mapping, Sequence

from dash import html
from dash.development.base_component import Component

from isgen.data import SEPARATORS, ColumnReading, Reading
from isgen.data.class_checks import WARNING
from isgen.data.reader.options import DECIMAL_MARKS, OVERRIDES
from isgen.layouts.controls import button, buttons, dataset_link, in_address, same, select
from isgen.layouts.parts import notice, plain_div, small_print
from isgen.services import DatasetRecord
from isgen.services.datasets.corrections import CorrectedReading
from isgen.text import counted, listed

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
