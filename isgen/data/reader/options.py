"""What a user may say about a file, where the reader would otherwise work it out."""

import codecs
from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, StrictStr

from isgen._support.text import listed
from isgen._support.validation import parsed, validated
from isgen.errors import InputError

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
OVERRIDES = ("numeric", "categorical", "dropped")


def _separator(given: str) -> str:
    mark = (SEPARATORS | {r"\t": "\t"}).get(given.lower(), given)
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0.':
        raise InputError(
            f"{given!r} cannot be a separator. Give one punctuation mark, or one of {', '.join(SEPARATORS)}."
        )
    return mark


def _decimal(given: str) -> str:
    if (mark := DECIMAL_MARKS.get(given.lower(), given)) not in (".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {given!r}.")
    return mark


def _encoding(name: str) -> str:
    try:
        "a".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding {name!r}. Try utf-8, utf-16 or cp1252.") from None
    return name


ColumnNames = Annotated[
    tuple[StrictStr, ...],
    Field(description="a list of column names"),
    BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
    AfterValidator(lambda names: tuple(dict.fromkeys(names))),
]


@validated(kw_only=True)
class ReadOptions:
    """How to read a file. An option left at None is worked out by the reader.

    Parameters
    ----------
    separator : str, optional
        One character, or "comma", "semicolon", "tab", "bar" or "space". A space stands for any run of
        spaces and tabs.
    decimal : str, optional
        The decimal mark: "." or ",", or "point" or "comma".
    encoding : str, optional
        The text encoding, such as "cp1252".
    header : bool, optional
        Whether the first row names the columns.
    sheet : str, optional
        The name of a workbook's sheet.
    class_column : str, optional
        The name of the column that holds the class.
    group_column : str, optional
        The name of a column whose rows of one value stay in one fold. It is no attribute. By default an id
        column whose values repeat, unless it is named as numeric, categorical or dropped.
    na_class : bool, optional
        Whether a word such as NA in the class column is a class, or a missing one.
    numeric : str or list of str
        Columns of numbers, in which any other text is a missing value.
    categorical : str or list of str
        Columns of labels, even if they look like numbers.
    dropped : str or list of str
        Columns to leave out.

    Raises
    ------
    InputError
        If an option cannot be used, or a column is given two roles.

    Examples
    --------
    >>> options = ReadOptions(separator="semicolon", decimal="comma", dropped=["id"])
    >>> options.separator, options.decimal, options.dropped
    (';', ',', ('id',))
    """

    separator: Annotated[StrictStr, Field(title="The separator"), AfterValidator(_separator)] | None = None
    decimal: Annotated[StrictStr, Field(title="The decimal mark"), AfterValidator(_decimal)] | None = None
    encoding: Annotated[StrictStr, Field(title="The encoding"), AfterValidator(_encoding)] | None = None
    header: Annotated[StrictBool, Field(title="The header option")] | None = None
    sheet: Annotated[StrictStr, Field(title="The sheet's name")] | None = None
    class_column: Annotated[StrictStr, Field(title="The class column's name")] | None = None
    group_column: Annotated[StrictStr, Field(title="The group column's name")] | None = None
    na_class: Annotated[StrictBool, Field(title="The option for a class named NA")] | None = None
    numeric: Annotated[ColumnNames, Field(title="The numeric columns")] = ()
    categorical: Annotated[ColumnNames, Field(title="The categorical columns")] = ()
    dropped: Annotated[ColumnNames, Field(title="The dropped columns")] = ()

    def __post_init__(self) -> None:
        if twice := sorted({name for name in self.named_columns if self.named_columns.count(name) > 1}):
            raise InputError(f"Choose one of numeric, categorical, dropped and group for {listed(twice)}.")
        if self.group_column and self.group_column == self.class_column:
            raise InputError(f"Column {self.class_column!r} cannot be both the class and the group.")
        if self.class_column in self.dropped:
            raise InputError(f"Column {self.class_column!r} cannot be both the class and dropped.")

    @property
    def named_columns(self) -> tuple[str, ...]:
        """The columns that are named as numeric, categorical, dropped or the group."""
        return (*self.numeric, *self.categorical, *self.dropped, *filter(None, [self.group_column]))

    @classmethod
    def from_json(cls, values: object) -> Self:
        """The options in a JSON object, in which null and empty text leave the choice to the reader."""
        if isinstance(values, Mapping):
            known = {field.name for field in fields(cls)}
            values = {
                name: value for name, value in values.items() if name not in known or value not in (None, "")
            }
        return parsed(cls, values)

    def to_json(self) -> dict[str, Any]:
        """The options as a JSON object, which ``from_json`` reads."""
        return asdict(self) | {name: list(getattr(self, name)) for name in OVERRIDES}
