"""Read a dataset from a file, whose content, not its name, says which format it has."""

from pathlib import Path

from isgen.data.arff import looks_like_arff, read_arff
from isgen.data.convert import from_frame
from isgen.data.dataset import Dataset
from isgen.data.delimited import read_csv
from isgen.data.raw import RawTable
from isgen.errors import InputError

PARQUET_MARK = b"PAR1"


def read_dataset(path: str | Path, class_column: str | None = None) -> Dataset:
    """Read a CSV, ARFF, KEEL or Parquet file.

    The class is ``class_column``, else the column that the file declares, else one named class, target or
    label, else the last.
    """
    table = read_table(path)
    chosen = table.class_column if class_column is None else class_column
    return from_frame(table.frame, chosen, notes=table.notes)


def read_table(path: str | Path) -> RawTable:
    content = file_content(path)
    if content.startswith(PARQUET_MARK) and b"\0" in content:
        return _read_parquet(content)
    text = decoded(content)
    return read_arff(text) if looks_like_arff(text) else read_csv(text)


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
