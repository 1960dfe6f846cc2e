"""What a user may say about a file, where the reader would otherwise work it out."""

import codecs
from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Self

from isgen.errors import InputError
from isgen.text import listed

SEPARATORS = {"comma": ",", "semicolon": ";", "tab": "\t", "bar": "|", "space": " "}
DECIMAL_MARKS = {"point": ".", "comma": ","}
OVERRIDES = ("numeric", "categorical", "dropped")


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """None leaves a choice to the reader."""

    separator: str | None = None
    """One character, or its name in ``SEPARATORS``. A space stands for any run of spaces and tabs."""
    decimal: str | None = None
    encoding: str | None = None
    header: bool | None = None
    sheet: str | None = None
    class_column: str | None = None
    numeric: tuple[str, ...] = ()
    """Columns of numbers, in which any other text is a missing value."""
    categorical: tuple[str, ...] = ()
    dropped: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        for name in ("separator", "decimal", "encoding", "sheet", "class_column"):
            if not isinstance(getattr(self, name), str | None):
                raise InputError(f"The option {name} must be text.")
        if not isinstance(self.header, bool | None):
            raise InputError("The option header must be true or false.")
        tidied: dict[str, object] = {name: _names(name, getattr(self, name)) for name in OVERRIDES}
        tidied |= {"separator": _separator(self.separator), "decimal": _decimal(self.decimal)}
        for name, value in tidied.items():
            object.__setattr__(self, name, value)
        _check_encoding(self.encoding)
        if twice := sorted({name for name in self.named_columns if self.named_columns.count(name) > 1}):
            raise InputError(f"Choose one of numeric, categorical and dropped for {listed(twice)}.")
        if self.class_column in self.dropped:
            raise InputError(f"Column {self.class_column!r} cannot be both the class and dropped.")

    @property
    def named_columns(self) -> tuple[str, ...]:
        return self.numeric + self.categorical + self.dropped

    @classmethod
    def from_json(cls, values: object) -> Self:
        """The options in a JSON object, in which null and empty text leave the choice to the reader."""
        if not isinstance(values, Mapping):
            raise InputError("The reading options must be an object of names and values.")
        known = [field.name for field in fields(cls)]
        if unknown := [str(name) for name in values if name not in known]:
            raise InputError(f"There is no option {listed(unknown)}. Choose from {', '.join(known)}.")
        return cls(**{name: value for name, value in values.items() if value not in (None, "")})

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {name: list(getattr(self, name)) for name in OVERRIDES}


def _names(option: str, names: object) -> tuple[str, ...]:
    names = [names] if isinstance(names, str) else names
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        raise InputError(f"The option {option} must be a list of column names.")
    return tuple(dict.fromkeys(names))


def _separator(given: str | None) -> str | None:
    if given is None:
        return None
    mark = (SEPARATORS | {r"\t": "\t"}).get(given.lower(), given)
    if len(mark) != 1 or not mark.isascii() or mark.isalnum() or mark in '"\r\n\0.':
        raise InputError(
            f"{given!r} cannot be a separator. Give one punctuation mark, or one of {', '.join(SEPARATORS)}."
        )
    return mark


def _decimal(given: str | None) -> str | None:
    if given is not None and (given := DECIMAL_MARKS.get(given.lower(), given)) not in (".", ","):
        raise InputError(f"The decimal mark must be a point or a comma, not {given!r}.")
    return given


def _check_encoding(name: str | None) -> None:
    try:
        if name is not None:
            "a".encode(codecs.lookup(name).name)
    except (LookupError, ValueError):
        raise InputError(f"There is no text encoding {name!r}. Try utf-8, utf-16 or cp1252.") from None
