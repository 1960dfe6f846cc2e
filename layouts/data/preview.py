"""How a file was read, with a control for each thing that the user can correct."""

from collections.abc import Mapping

from dash import html
from dash.development.base_component import Component

from isgen.data import SEPARATORS, ColumnReading, Reading, ReadOptions
from isgen.data.class_checks import WARNING
from isgen.data.reader.options import DECIMAL_MARKS, OVERRIDES
from isgen.layouts.controls import button, buttons, dataset_link, in_address, same, select
from isgen.layouts.parts import notice, plain_div, small_print
from isgen.services import DatasetRecord
from isgen.text import counted

SHOWN_COLUMNS = 60
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")
_KINDS = {"numeric": "Numbers", "categorical": "Labels", "dropped": "Left out"}
_RENAMING = ("separator", "header", "sheet", "encoding")
"""These change the columns' names, so what was said of the old ones no longer holds."""


def summary(reading: Reading) -> str:
    if reading.dataset is None:
        return "Needs a correction" if reading.columns else "Cannot be read"
    table = reading.dataset
    sizes = counted(table.n_rows, "row"), counted(table.n_attributes, "attribute")
    return ", ".join([*sizes, f"{table.n_classes:,} classes"])


def upload_preview(
    key: str, reading: Reading, options: ReadOptions, twin: DatasetRecord | None
) -> list[Component]:
    """``twin`` is a stored dataset with this content. Options are in the address as ``key.NAME``."""
    about = " · ".join(filter(None, (reading.format, summary(reading))))
    add = button("Add to the map", "add-tables", key, "primary") if reading.dataset and not twin else None
    head = [
        html.Div([html.H2(reading.name), html.P(about, className="muted")]),
        buttons(button("Discard", "discard", key), add),
    ]
    parts = [plain_div(head, "sheet-head"), plain_div(_settings(key, reading, options), "settings")]
    if twin:
        link = dataset_link(twin.name, twin.id)
        parts.append(notice(["This very table is on the map already, as ", link, "."], "info"))
    if reading.problem:
        parts.append(notice(reading.problem, "bad"))
    parts += [notice(note, "warn" if note.startswith(WARNING) else "quiet") for note in reading.notes]
    if reading.columns:
        parts.append(_first_rows(key, reading, options))
    if len(reading.columns) > SHOWN_COLUMNS:
        parts.append(small_print(f"The first and last of {len(reading.columns):,} columns."))
    return parts


def _settings(key: str, reading: Reading, options: ReadOptions) -> list[Component]:
    def setting(label: str, name: str, choices: Mapping[str, str], found: object) -> Component:
        chosen = getattr(options, name) if found is None else found
        value = None if chosen is None else str(chosen)
        offered = {**choices, value: value} if value and value not in choices else choices
        stale = [f"{key}.class_column", f"{key}.column"] if name in _RENAMING else []
        return select(
            label, offered, placeholder="Automatic", **in_address(f"{key}.{name}", value, clears=stale)
        )

    def named(marks: Mapping[str, str]) -> dict[str, str]:
        return {mark: name.capitalize() for name, mark in marks.items()}

    settings, is_text = [], reading.format in ("CSV", None)
    if reading.columns:
        names = same(column.name for column in reading.columns)
        settings.append(setting("Class column", "class_column", names, reading.class_column))
    if reading.na_class is not None:
        meanings = {"True": "A class", "False": "Missing"}
        settings.append(setting("NA as the class is", "na_class", meanings, reading.na_class))
    if len(reading.sheets) > 1:
        settings.append(setting("Sheet", "sheet", same(reading.sheets), reading.sheet))
    if is_text:
        settings.append(setting("Separator", "separator", named(SEPARATORS), reading.separator))
    if is_text or reading.sheets:
        settings.append(setting("Decimal mark", "decimal", named(DECIMAL_MARKS), reading.decimal))
        settings.append(setting("First row", "header", {"True": "Header", "False": "Data"}, reading.header))
    if is_text or reading.encoding:
        settings.append(setting("Encoding", "encoding", same(_ENCODINGS), reading.encoding))
    return settings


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


def _first_rows(key: str, reading: Reading, options: ReadOptions) -> Component:
    shown, problem = _shown(reading), (reading.problem or "")[:60]
    head = html.Tr(
        [
            _heading(key, index, column, options, repr(column.name) in problem)
            for index, column in shown.items()
        ]
    )
    rows = [
        html.Tr([html.Td(row[index][:60], className=column.role) for index, column in shown.items()])
        for row in reading.first_rows
    ]
    return html.Div(
        html.Table([html.Thead(head), html.Tbody(rows)], className="table preview"), className="scroller"
    )


def _heading(key: str, index: int, column: ColumnReading, options: ReadOptions, unsettled: bool) -> Component:
    if column.role == "class":
        control: Component = html.Div([html.Div(column.name), html.B("Class")])
    else:
        asked = next((kind for kind in OVERRIDES if column.name in getattr(options, kind)), None)
        kind = asked or ("dropped" if column.role == "dropped" else column.kind)
        # So that even the kind that was found can be chosen, which settles a doubt about the column.
        value = None if unsettled and not asked else kind
        tied = in_address(f"{key}.column.{column.name}", value, name=f"{key}.{index}")
        control = select(column.name, _KINDS, placeholder=f"{_KINDS[kind]}?", **tied)
    remark = column.reason or (f"{column.missing:,} missing" if column.missing else "\xa0")
    return html.Th([control, html.Small(remark)], scope="col", className=column.role)
