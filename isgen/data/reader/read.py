"""Read a dataset from a file, whose content, not its name, says which format it has."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import pandas as pd

from isgen._support.text import listed
from isgen.data.convert import from_typed_frame, with_source_style
from isgen.data.dataset import Dataset
from isgen.data.names import class_position, distinct_names
from isgen.data.reader import delimited, json_lines
from isgen.data.reader.arff import looks_like_arff, read_arff
from isgen.data.reader.cells import evident_decimal
from isgen.data.reader.columns import ColumnParser, style_of
from isgen.data.reader.content import (
    ZIP_MARK,
    Text,
    file_content,
    is_prose,
    markup_kind,
    not_a_table,
    unpacked,
)
from isgen.data.reader.heading import Headed, find_table, shown_names
from isgen.data.reader.ids import id_reason, repeating_id
from isgen.data.reader.libsvm import looks_like_libsvm, read_libsvm
from isgen.data.reader.limits import MAX_CLASSES, ON_DISK, UPLOADED, FileLimits, refuse_above
from isgen.data.reader.options import ReadOptions
from isgen.data.reader.raw import RawTable, frame_of
from isgen.data.reader.reading import Reading, ReadingSoFar
from isgen.data.style import MOST_COLUMNS, PLAIN, TableStyle
from isgen.errors import Hinted, InputError

_PARQUET_MARK = b"PAR1\x15"
_WORKBOOK_MARKS = (ZIP_MARK, b"\xd0\xcf\x11\xe0")


def read_dataset(path: str | Path, class_column: str | None = None, **options: Any) -> Dataset:
    r"""Read a dataset from a file of text, ARFF, KEEL, LIBSVM, Excel or Parquet, compressed or not.

    Parameters
    ----------
    path : str or Path
        The file. Its content decides the format, not its name.
    class_column : str, optional
        The class. By default the column that the file declares, else one named class, target or label,
        else the last.
    **options
        The other fields of ``ReadOptions``, such as ``separator``, ``sheet`` or ``dropped``.

    Examples
    --------
    >>> from pathlib import Path
    >>> import isgen
    >>> _ = Path("pets.csv").write_text("kind;kg\ncat;4,5\ndog;20\n")
    >>> isgen.read_dataset("pets.csv", class_column="kind").values.tolist()
    [[4.5], [20.0]]
    """
    return read_file(Path(path), ReadOptions.from_json(options | {"class_column": class_column}))


def read_file(source: Path | bytes, options: ReadOptions) -> Dataset:
    r"""Read a dataset from a file or from bytes, with the options in one object.

    Parameters
    ----------
    source : Path or bytes
        A file, or an upload's content, which has lower limits on its size.
    options : ReadOptions
        What to take as given. The reader works out the rest.

    Examples
    --------
    >>> from isgen.data import ReadOptions, read_file
    >>> read_file(b"kind,kg\ncat,4\ndog,20\n", ReadOptions(class_column="kind")).classes
    ('cat', 'dog')
    """
    return dataset_of(parse(source, options, ReadingSoFar()), options)


def read_table(path: str | Path) -> RawTable:
    return parse(Path(path), ReadOptions(), ReadingSoFar())


def dataset_of(table: RawTable, options: ReadOptions) -> Dataset:
    if table.problem:
        raise InputError(table.problem)
    frame = table.frame.drop(columns=list(table.left_out))
    class_column = options.class_column or table.class_column
    if table.group_column and table.group_column == class_name(list(frame.columns), class_column):
        raise InputError(f"Column {table.group_column!r} cannot be both the class and the group.")
    dataset = from_typed_frame(
        frame, class_column, table.notes, table.lines, options.categorical, table.group_column
    )
    refuse_above(MAX_CLASSES, dataset.n_classes, "classes")
    return with_source_style(dataset, table.style or TableStyle(names=tuple(frame.columns)))


def parse(source: Path | bytes, options: ReadOptions, found: ReadingSoFar) -> RawTable:
    limits = UPLOADED if isinstance(source, bytes) else ON_DISK
    content = unpacked(source if isinstance(source, bytes) else file_content(source), limits)
    if table := _self_describing(content, options, limits, found):
        table = _retyped(table, options)
    else:
        table = _typed(read_cells(content, options, found, limits, mark_labels=True), options, found)
    return _with_columns_left_out(table, options)


def _self_describing(
    content: bytes, options: ReadOptions, limits: FileLimits, found: ReadingSoFar
) -> RawTable | None:
    """Read a file whose format gives each column's type. None for any other."""
    if content.startswith(_PARQUET_MARK):
        from isgen.data.reader.parquet import read_parquet

        return read_parquet(content, limits, found)
    if content.startswith(_WORKBOOK_MARKS):
        return None
    if looks_like_arff(text := _text(content, options, found)):
        return read_arff(text, limits, found)
    return read_libsvm(text, limits, found) if not options.separator and looks_like_libsvm(text) else None


def read_cells(
    content: bytes,
    options: ReadOptions,
    found: ReadingSoFar,
    limits: FileLimits = ON_DISK,
    *,
    mark_labels: bool = False,
) -> Headed:
    """Read delimited text, JSON Lines or a workbook's sheet, without giving any column a type."""
    found.add(header=options.header, decimal=options.decimal)
    if content.startswith(_WORKBOOK_MARKS):
        from isgen.data.reader.workbook import read_sheet

        records = read_sheet(content, options.sheet, limits, found)
    elif json_lines.looks_like_json(text := _text(content, options, found)):
        found.add(format="JSON Lines", header=True)
        records = json_lines.records(text, limits)
    else:
        return _delimited_table(text, options, found, limits, mark_labels=mark_labels)
    return find_table(records, found.reading.header, limits, found)


def _delimited_table(
    text: Text, options: ReadOptions, found: ReadingSoFar, limits: FileLimits, *, mark_labels: bool
) -> Headed:
    if not options.separator and (kind := markup_kind(text)):
        _refuse_document(kind, options, found)
    found.add(format="CSV")
    separator = options.separator or delimited.separator_of(text)
    found.add(separator=separator)
    if options.encoding is None and not text.encoding.startswith("utf") and not text.content.isascii():
        found.note(Hinted(f"Read the text as {text.encoding}.", "If words look wrong, name its --encoding."))
    records = delimited.records(text, separator, mark_labels=mark_labels)
    check_size = partial(delimited.check_size, text, separator, limits)
    try:
        return find_table(records, options.header, limits, found, check_size)
    except InputError:
        if not options.separator and is_prose(text):
            _refuse_document("running text", options, found)
        raise


def _refuse_document(kind: str, options: ReadOptions, found: ReadingSoFar) -> NoReturn:
    """Drop what was found so far, since a document has no separator or columns to correct."""
    found.reading = Reading(name=found.reading.name, encoding=options.encoding)
    raise InputError(not_a_table(kind)) from None


def _text(content: bytes, options: ReadOptions, found: ReadingSoFar) -> Text:
    if options.encoding:
        found.add(encoding=options.encoding)  # A wrong one must stay in view, to be taken back.
    text = Text.of(content, found.reading.encoding)
    found.add(encoding=text.encoding)
    return text


def _typed(headed: Headed, options: ReadOptions, found: ReadingSoFar) -> RawTable:
    decimal = options.decimal or evident_decimal(headed.sample)
    if decimal is None and found.reading.separator == ";" and "." not in "".join(headed.sample):
        decimal = ","  # Which is why spreadsheets turn to semicolons.
    found.add(decimal=decimal or ".")
    columns = ((index, name, headed.grid.column(index)) for index, name in enumerate(headed.names))
    (names, renaming), declared = distinct_names(shown_names(headed.names)), headed.declared
    declared_class = None if declared.class_column is None else names[declared.class_column]
    class_column = class_name(names, options.class_column or declared_class)
    parser = ColumnParser(options, decimal, headed.grid, class_column)
    labelled = declared.categorical | declared.left_out
    typed = {
        index: parser.typed(names[index], cells, declared_labels=index in labelled)
        for index, name, cells in columns
        if name or cells.distinct()[0] != [""]
    }
    found.add(na_words=parser.na_words, na_class=parser.na_class)
    left_out = [name for index, name in enumerate(names) if index in declared.left_out and index in typed]
    leaving = [f"Left out what the file marks as no attribute: {listed(left_out)}."] if left_out else []
    styles = {
        names[index]: style_of(headed.grid.column(index), column)
        for index, column in typed.items()
        if len(typed) <= MOST_COLUMNS
    }
    style = TableStyle(
        names=tuple(names),
        columns={name: each for name, each in styles.items() if each != PLAIN},
        separator=found.reading.separator or ",",
        header=found.reading.header is not False,
    )
    return RawTable(
        frame_of([names[index] for index in typed], list(typed.values())),
        declared_class,
        notes=(*found.reading.notes, *renaming, *leaving, *parser.notes),
        left_out=dict.fromkeys(left_out, "not an attribute"),
        lines=headed.grid.lines,
        problem=next(iter(parser.problems), None),
        style=style,
    )


def class_name(names: list[str], wanted: str | None) -> str | None:
    """Find the class column's name, or None if there is no such column."""
    try:
        return names[class_position(names, wanted)]
    except InputError:
        return None


def _retyped(table: RawTable, options: ReadOptions) -> RawTable:
    """Apply the user's column types over those that the format declares."""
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
    present = [name for name in names if name not in options.dropped]
    spoken_for = {*options.named_columns, class_name(present, options.class_column or table.class_column)}
    group_column, notes = options.group_column or repeating_id(table.frame, spoken_for), list(table.notes)
    if group_column and not options.group_column:
        notes.append(
            Hinted(
                f"The ids in {group_column!r} repeat.", "Make them an attribute with --categorical-column."
            )
        )
    kept = {
        *options.numeric,
        *options.categorical,
        class_name(names, options.class_column or ""),
        group_column,
    }
    left_out = {name: reason for name, reason in table.left_out.items() if name not in kept}
    for index, name in enumerate(names):
        is_free = len(names) > 2 and name not in kept and name != table.class_column
        if name in options.dropped:
            left_out[name] = "as asked"
        elif is_free and (reason := id_reason(table.frame, index)):
            left_out[name] = reason
            notes.append(Hinted(f"Left out {name!r} as {reason}.", "Keep it with --numeric-column."))
    return table._replace(left_out=left_out, notes=tuple(notes), group_column=group_column)
