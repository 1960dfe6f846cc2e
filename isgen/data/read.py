"""Read a dataset from a file, whose content, not its name, says which format it has."""

from pathlib import Path
from typing import Any

from isgen.data.arff import looks_like_arff, read_arff
from isgen.data.convert import from_frame
from isgen.data.dataset import Dataset
from isgen.data.delimited import read_csv
from isgen.data.options import ReadOptions
from isgen.data.raw import Layout, RawTable
from isgen.errors import InputError

PARQUET_MARK = b"PAR1"


def read_dataset(path: str | Path, class_column: str | None = None, **options: Any) -> Dataset:
    """Read a CSV, ARFF, KEEL or Parquet file. The keywords are those of ``ReadOptions``.

    The class is ``class_column``, else the column that the file declares, else one named class, target or
    label, else the last.
    """
    return read_file(Path(path), ReadOptions.from_json(options | {"class_column": class_column}))


def read_file(source: Path | bytes, options: ReadOptions) -> Dataset:
    return dataset_of(parse(source, options), options)


def dataset_of(table: RawTable, options: ReadOptions) -> Dataset:
    frame = table.frame.drop(columns=list(table.left_out))
    return from_frame(frame, options.class_column or table.class_column, notes=table.notes)


def read_table(path: str | Path) -> RawTable:
    return parse(Path(path), ReadOptions())


def parse(source: Path | bytes, options: ReadOptions) -> RawTable:
    content = source if isinstance(source, bytes) else file_content(source)
    if content.startswith(PARQUET_MARK) and b"\0" in content:
        table, layout = _read_parquet(content), Layout("Parquet")
    elif looks_like_arff(text := decoded(content)):
        table, layout = read_arff(text), Layout("ARFF", "utf-8")
    else:
        table, layout = read_csv(text), Layout("CSV", "utf-8", ",", ".", True)
    first_rows = tuple(tuple(map(str, row)) for row in table.frame.head(10).to_numpy())
    left_out = dict.fromkeys(options.dropped, "as asked")
    return table._replace(layout=layout, first_rows=first_rows, left_out=left_out)


def _read_parquet(content: bytes) -> RawTable:
    import pyarrow as pa
    from pyarrow.parquet import ParquetFile

    try:
        table = ParquetFile(pa.BufferReader(content)).read()
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or incomplete.") from None
    for column in table.schema:
        if pa.types.is_nested(column.type):
            raise InputError(f"Column {column.name!r} holds lists or records, not numbers or labels.")
    return RawTable(table.to_pandas())


def file_content(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def decoded(content: bytes) -> str:
    advice = "Save it as Parquet, or as CSV, ARFF or KEEL in UTF-8."
    if b"\0" in content:
        raise InputError(f"The file is not plain text. {advice}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"The text on line {line} is not UTF-8. {advice}") from None
