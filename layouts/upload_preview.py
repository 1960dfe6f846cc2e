"""How a file was read, with a control for each thing that the user can correct."""

import re
from collections.abc import Mapping

from dash import html
from dash.development.base_component import Component

from isgen.data import SEPARATORS, ColumnReading, Reading, ReadOptions
from isgen.data.reader.options import DECIMAL_MARKS, OVERRIDES
from isgen.layouts.parts import action, native_select, notice, small_print
from isgen.text import counted

SHOWN_COLUMNS = 60
_ENCODINGS = ("utf-8", "utf-16", "cp1252", "cp1250", "cp1251", "cp932", "gb18030", "cp949")
_KINDS = {"numeric": "Numbers", "categorical": "Labels", "dropped": "Left out"}
_ADVICE_FOR_THE_SHELL = re.compile(r"(?<=\. )[^.]* --[a-z].*?(\.$|\. )")


def summary(reading: Reading) -> str:
    if reading.dataset is None:
        return "Needs a correction" if reading.columns else "Cannot be read"
    table = reading.dataset
    sizes = counted(table.n_rows, "row"), counted(table.n_attributes, "attribute")
    return ", ".join([*sizes, f"{table.n_classes:,} classes"])


def upload_preview(reading: Reading, options: ReadOptions) -> list[Component]:
    about = " · ".join(filter(None, (reading.format, summary(reading))))
    add = action("Add to the map", "addTable", "primary") if reading.dataset else None
    head = [
        html.Div([html.H2(reading.name), html.P(about, className="muted")]),
        html.Div([action("Discard", "discardTable"), add], className="buttons"),
    ]
    parts: list[Component] = [
        html.Div(head, className="sheet-head"),
        html.Div(_settings(reading, options), className="settings"),
    ]
    if reading.problem:
        parts.append(notice(_for_the_page(reading.problem), "bad"))
    parts += [notice(_for_the_page(note), "quiet") for note in reading.notes]
    if reading.columns:
        parts.append(_first_rows(reading, options))
    if len(reading.columns) > SHOWN_COLUMNS:
        parts.append(small_print(f"The first and last of {len(reading.columns):,} columns."))
    return parts


def _for_the_page(message: str) -> str:
    """The controls stand in for the flags that a message names."""
    return _ADVICE_FOR_THE_SHELL.sub("You can change that here. ", message).replace("`", "").strip()


def _settings(reading: Reading, options: ReadOptions) -> list[Component]:
    def setting(label: str, name: str, choices: Mapping[str, str], found: object) -> Component:
        chosen = getattr(options, name) if found is None else found
        blank = (
            {"": "Automatic"}
            if chosen is None
            else {}
            if str(chosen) in choices
            else {str(chosen): str(chosen)}
        )
        return native_select(label, {**blank, **choices}, str(chosen), data_read_option=name)

    def named(marks: Mapping[str, str]) -> dict[str, str]:
        return {mark: name.capitalize() for name, mark in marks.items()}

    settings, is_text = [], reading.format in ("CSV", None)
    if reading.columns:
        names = [column.name for column in _shown(reading).values()]
        settings.append(
            setting("Class column", "class_column", {name: name for name in names}, reading.class_column)
        )
    if len(reading.sheets) > 1:
        settings.append(setting("Sheet", "sheet", {name: name for name in reading.sheets}, reading.sheet))
    if is_text:
        settings.append(setting("Separator", "separator", named(SEPARATORS), reading.separator))
    if is_text or reading.sheet:
        settings.append(setting("Decimal mark", "decimal", named(DECIMAL_MARKS), reading.decimal))
        settings.append(setting("First row", "header", {"True": "Header", "False": "Data"}, reading.header))
    if is_text or reading.encoding:
        settings.append(
            setting("Encoding", "encoding", {name: name for name in _ENCODINGS}, reading.encoding)
        )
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


def _first_rows(reading: Reading, options: ReadOptions) -> Component:
    shown = _shown(reading)
    head = html.Tr(
        [
            _heading(column, options, repr(column.name) in (reading.problem or "")[:60])
            for column in shown.values()
        ]
    )
    rows = [
        html.Tr([html.Td(row[index][:60], className=column.role) for index, column in shown.items()])
        for row in reading.first_rows
    ]
    return html.Div(
        html.Table([html.Thead(head), html.Tbody(rows)], className="table preview"), className="scroller"
    )


def _heading(column: ColumnReading, options: ReadOptions, unsettled: bool) -> Component:
    if column.role == "class":
        control: Component = html.Label([column.name, html.B("Class")], className="native")
    else:
        asked = next((kind for kind in OVERRIDES if column.name in getattr(options, kind)), None)
        kind = asked or ("dropped" if column.role == "dropped" else column.kind)
        # So that even the kind that was found can be chosen, which settles a doubt about the column.
        choices = {"": f"{_KINDS[kind]}?", **_KINDS} if unsettled and not asked else _KINDS
        control = native_select(
            column.name, choices, "" if "" in choices else kind, data_read_column=column.name
        )
    remark = column.reason or (f"{column.missing:,} missing" if column.missing else "\xa0")
    return html.Th([control, html.Small(remark)], scope="col", className=column.role)
