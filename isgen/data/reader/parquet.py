"""Read Parquet, whose columns come with their types."""

import pandas as pd
import pyarrow as pa
from pyarrow.parquet import ParquetFile

from isgen.data.frames import cleaned_column
from isgen.data.names import distinct_names
from isgen.data.reader.limits import FileLimits
from isgen.data.reader.raw import RawTable, frame_of
from isgen.data.reader.reading import ReadingSoFar
from isgen.data.style import TableStyle
from isgen.errors import InputError


def read_parquet(content: bytes, limits: FileLimits, found: ReadingSoFar) -> RawTable:
    found.add(format="Parquet")
    try:
        about = ParquetFile(pa.BufferReader(content)).metadata
        limits.check_table(0, about.num_columns)
        schema = about.schema.to_arrow_schema()
        found.add_columns((column.name, _is_numeric(column.type)) for column in schema)
        limits.check_table(about.num_rows, about.num_columns)
        limits.check_unpacked(sum(about.row_group(i).total_byte_size for i in range(about.num_row_groups)))
        for column in schema:
            if pa.types.is_nested(column.type):
                raise InputError(f"Column {column.name!r} holds lists or records, not numbers or labels.")
        # Stored once and spelt out for every row, one long text could fill the memory.
        table = ParquetFile(pa.BufferReader(content), read_dictionary=schema.names).read()
        decimals = [
            column.with_type(pa.float64()) if pa.types.is_decimal(column.type) else column
            for column in table.schema
        ]
        frame: pd.DataFrame = table.cast(pa.schema(decimals, table.schema.metadata)).to_pandas()
    except (pa.ArrowException, OSError):
        raise InputError("The Parquet file is damaged or incomplete.") from None
    names, notes = distinct_names(frame.columns)
    kinds = {column.name: column.type for column in schema}
    columns = [
        column.array if _is_settled(kinds.get(str(given))) else cleaned_column(name, column, notes)
        for name, (given, column) in zip(names, frame.items(), strict=True)
    ]
    parsed = frame_of(names, columns)
    style = TableStyle.of_frame(frame.set_axis(names, axis="columns"), parsed)
    return RawTable(parsed, notes=tuple(notes), style=style)


def _is_settled(kind: pa.DataType | None) -> bool:
    return kind is None or _is_numeric(kind) or pa.types.is_dictionary(kind) or pa.types.is_boolean(kind)


def _is_numeric(kind: pa.DataType) -> bool:
    return bool(pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_decimal(kind))
