"""Read a dataset from a file, whose content, not its name, says which format it has."""

from pathlib import Path

from isgen.data.arff import looks_like_arff, read_arff
from isgen.data.convert import from_frame
from isgen.data.dataset import Dataset
from isgen.data.delimited import read_csv
from isgen.data.raw import RawTable
from isgen.errors import InputError


def read_dataset(path: str | Path, class_column: str | None = None) -> Dataset:
    """Read a CSV, ARFF or KEEL file.

    The class is ``class_column``, else the column that the file declares, else one named class, target or
    label, else the last.
    """
    table = read_table(path)
    chosen = table.class_column if class_column is None else class_column
    return from_frame(table.frame, chosen, notes=table.notes)


def read_table(path: str | Path) -> RawTable:
    text = decoded(file_content(path))
    return read_arff(text) if looks_like_arff(text) else read_csv(text)


def file_content(path: str | Path) -> bytes:
    try:
        return Path(path).read_bytes()
    except OSError as error:
        raise InputError(f"Cannot read {str(path)!r}: {error.strerror}.") from None


def decoded(content: bytes) -> str:
    advice = "Save it as CSV, ARFF or KEEL in UTF-8."
    if b"\0" in content:
        raise InputError(f"The file is not plain text. {advice}")
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise InputError(f"The text on line {line} is not UTF-8. {advice}") from None
