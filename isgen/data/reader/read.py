"""Read a dataset from a file, whose content, not its name, says which format it has."""

from pathlib import Path
from typing import Any

import pandas as pd

from isgen.data.convert import class_position, from_frame
from isgen.data.dataset import Dataset
from isgen.data.reader import delimited
from isgen.data.reader.arff import looks_like_arff, read_arff
from isgen.data.reader.columns import ColumnParser
from isgen.data.reader.content import ZIP_MARK, file_content, unpacked
from isgen.data.reader.heading import Headed, find_table
from isgen.data.reader.ids import id_reason
from isgen.data.reader.limits import MAX_CLASSES, ON_DISK, UPLOADED, FileLimits, refuse_above
from isgen.data.reader.numbers import evident_decimal
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import FileLayout, RawTable, frame_of
from isgen.data.reader.text import Text
from isgen.errors import InputError
from isgen.text import listed

_PARQUET_MARK = b"PAR1\x15"
_WORKBOOK_MARKS = (ZIP_MARK, b"\xd0\xcf\x11\xe0")


def read_dataset(path: str | Path, class_column: str | None = None, **options: Any) -> Dataset:
    """Read delimited text, ARFF, KEEL, Excel or Parquet. The keywords are those of ``ReadOptions``.

    The class is ``class_column``, else the column that the file declares, else one named class, target or
    label, else the last.
    """
    return read_file(Path(path), ReadOptions.from_json(options | {"class_column": class_column}))


def read_file(source: Path | bytes, options: ReadOptions) -> Dataset:
    """Bytes are an upload, and have its limits."""
    return dataset_of(parse(source, options), options)


def read_table(path: str | Path) -> RawTable:
    return parse(Path(path), ReadOptions())


def dataset_of(table: RawTable, options: ReadOptions) -> Dataset:
    if table.problem:
        raise InputError(table.problem)
    frame = table.frame.drop(columns=list(table.left_out))
    dataset = from_frame(frame, options.class_column or table.class_column, notes=table.notes)
    refuse_above(MAX_CLASSES, dataset.n_classes, "classes")
    return dataset


def parse(source: Path | bytes, options: ReadOptions) -> RawTable:
    limits = UPLOADED if isinstance(source, bytes) else ON_DISK
    content = unpacked(source if isinstance(source, bytes) else file_content(source), limits)
    if content.startswith(_PARQUET_MARK):
        from isgen.data.reader.parquet import read_parquet

        table = _retyped(read_parquet(content, limits), options)
    elif content.startswith(_WORKBOOK_MARKS) or not looks_like_arff(
        text := Text.of(content, options.encoding)
    ):
        table = _typed(*read_cells(content, options, limits, mark_labels=True), options)
    else:
        table = _retyped(read_arff(text, limits), options)
    return _with_columns_left_out(table, options)


def read_cells(
    content: bytes, options: ReadOptions, limits: FileLimits = ON_DISK, *, mark_labels: bool = False
) -> tuple[Headed, FileLayout]:
    """Delimited text or a workbook's sheet, before any column has a type."""
    notes = []
    if content.startswith(_WORKBOOK_MARKS):
        from isgen.data.reader.workbook import read_sheet

        records, layout = read_sheet(content, options.sheet, limits)
        if len(layout.sheets) > 1 and options.sheet is None:
            notes.append(f"Read the largest sheet, {layout.sheet!r}. Choose another with --sheet.")
    else:
        text = Text.of(content, options.encoding)
        separator = options.separator or delimited.separator_of(text)
        records = delimited.records(text, separator, mark_labels=mark_labels)
        layout = FileLayout("CSV", text.encoding, separator)
        if options.encoding is None and not text.encoding.startswith("utf"):
            notes.append(f"Read the text as {text.encoding}. If words look wrong, name its --encoding.")
    headed = find_table(records, options.header, limits)
    return headed._replace(notes=notes + headed.notes), layout._replace(header=headed.has_header)


def _typed(headed: Headed, layout: FileLayout, options: ReadOptions) -> RawTable:
    decimal = options.decimal or evident_decimal(headed.sample)
    if decimal is None and layout.separator == ";" and "." not in "".join(headed.sample):
        decimal = ","  # Which is why spreadsheets turn to semicolons.
    columns = ((index, name, headed.grid.column(index)) for index, name in enumerate(headed.names))
    names = [name or f"column {index + 1}" for index, name in enumerate(headed.names)]
    parser = ColumnParser(options, decimal, class_name(names, options.class_column))
    typed = {
        index: parser.typed(names[index], cells)
        for index, name, cells in columns
        if name or cells.distinct()[0] != [""]
    }
    return RawTable(
        frame_of([names[index] for index in typed], list(typed.values())),
        notes=(*headed.notes, *parser.notes),
        layout=layout._replace(decimal=decimal or "."),
        problem=next(iter(parser.problems), None),
    )


def class_name(names: list[str], wanted: str | None) -> str | None:
    """None if there is no such column."""
    try:
        return names[class_position(names, wanted)]
    except InputError:
        return None


def _retyped(table: RawTable, options: ReadOptions) -> RawTable:
    """For a format that declares its types, which the user may overrule."""
    frame = table.frame
    for name in set(options.numeric) & set(frame.columns):
        frame[name] = pd.to_numeric(frame[name].astype(object), errors="coerce").astype(float)
    for name in set(options.categorical) & set(frame.columns):
        frame[name] = frame[name].astype("category")
    return table


def _with_columns_left_out(table: RawTable, options: ReadOptions) -> RawTable:
    names = list(table.frame.columns)
    if unknown := [name for name in options.named_columns if name not in names]:
        problem = f"There is no column named {listed(unknown)}. The columns are {listed(names, 12)}."
        return table._replace(problem=problem)
    kept = {*options.numeric, *options.categorical, class_name(names, options.class_column or "")}
    left_out = {name: reason for name, reason in table.left_out.items() if name not in kept}
    notes = list(table.notes)
    for index, (name, (_, column)) in enumerate(zip(names, table.frame.items(), strict=True)):
        is_free = len(names) > 2 and name not in kept and name != table.class_column
        if name in options.dropped:
            left_out[name] = "as asked"
        elif is_free and (reason := id_reason(name, column, is_first=index == 0)):
            left_out[name] = reason
            notes.append(f"Left out {name!r} as {reason}. Keep it with --numeric-column.")
    return table._replace(left_out=left_out, notes=tuple(notes))
