"""How a file or a frame writes its columns, so that a look-alike can be written in the same way."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any, Literal, Self

import numpy as np
import pandas as pd
from pydantic import BaseModel, Field

from isgen._support.arrays import Floats, Ints
from isgen.data.names import as_text
from isgen.data.reader.cells import number

SAMPLED_CELLS = 200
MOST_COLUMNS = 2000
"""The numbers of a wider table are taken to be plain."""
_EPOCH, _DAY_MS = datetime(1970, 1, 1), 86_400_000
_WRITTEN_NUMBER = re.compile(r"([^\d.,+-]*)[+-]?([\d.,' ’]*[\d.])([^\deE]*)")
_UTC_OFFSET = re.compile(r":\d\d(?:\.\d+)? ?([+-])(\d\d):?(\d\d)?$")
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd", 21: "st", 22: "nd", 23: "rd", 31: "st"}


class _Frozen(BaseModel, frozen=True, defer_build=True):
    pass


class NumberStyle(_Frozen, frozen=True):
    prefix: str = ""
    suffix: str = ""
    thousands: str = ""
    point: Literal[".", ","] = "."
    decimals: int = Field(default=0, ge=0, le=30)
    """The fewest that are written."""
    width: int = Field(default=0, ge=0, le=30)
    """Zeros fill the whole part to this many digits."""

    @classmethod
    def of(cls, texts: Sequence[str], values: Sequence[float]) -> Self | None:
        """None for plain numbers."""
        parts = [match for text in texts if (match := _WRITTEN_NUMBER.fullmatch(text))]
        if len(parts) < len(texts):
            return None
        point: Literal[".", ","] = "." if list(map(number, texts)) == list(values) else ","
        wholes, _, fractions = zip(*(part[2].partition(point) for part in parts), strict=True)
        style = cls(
            prefix=_commonest([part[1] for part in parts]),
            suffix=_commonest([part[3] for part in parts]),
            thousands=re.sub(r"\d", "", "".join(wholes))[:1],
            point=point,
            decimals=min(*map(len, fractions), 30),
            width=min([len(whole) for whole in wholes if re.fullmatch(r"0\d{1,29}", whole)], default=0),
        )
        return None if style == cls() else style

    def text(self, value: float) -> str:
        value = round(100 * value, 10) if self.suffix.endswith("%") else value
        whole, _, fraction = np.format_float_positional(abs(value), trim="-").partition(".")
        whole = f"{int(whole):,}".replace(",", self.thousands).zfill(self.width)
        fraction = fraction.ljust(self.decimals, "0")
        return f"{self.prefix}{'-' * (value < 0)}{whole}{fraction and self.point}{fraction}{self.suffix}"


class DateStyle(_Frozen, frozen=True):
    pattern: str
    """With the keys of ``_date_fields`` in braces, as in {d}/{m}/{Y}."""
    offset: int = Field(default=0, ge=-6000, le=6000)
    """Minutes ahead of UTC."""

    @classmethod
    def of(cls, texts: Sequence[str], days: Sequence[float]) -> Self:
        """Each run of digits or letters becomes the field that gives it in the most rows, if one does."""
        zones = [_UTC_OFFSET.search(text) for text in texts]
        zone = zones[0]
        offset = int(f"{zone[1]}1") * (60 * int(zone[2]) + int(zone[3] or 0)) if zone else 0
        split = [re.findall(r"\d+|[^\W\d]+|.", text) for text in texts]
        length = Counter(map(len, split)).most_common(1)[0][0]
        rows = [
            (tokens, _date_fields(day, offset))
            for tokens, day, own in zip(split, days, zones, strict=True)
            if len(tokens) == length and (not zone or (own and own.groups() == zone.groups()))
        ] or [(split[0], _date_fields(days[0], offset))]
        pattern, unused = "", list(rows[0][1])
        for place in range(len(rows[0][0])):
            fits = Counter(key for tokens, fields in rows for key in unused if fields[key] == tokens[place])
            key = max(unused, key=fits.__getitem__)
            if fits[key] > len(rows) / 2 and not (zone and re.search(r":\S+ ?[+-][\d:]*$", pattern)):
                pattern += f"{{{key}}}"
                unused = [each for each in unused if each.strip("-^_") != key.strip("-^_")]
            else:
                pattern += _commonest([tokens[place] for tokens, _ in rows])
        return cls(pattern=pattern, offset=offset)

    def text(self, day: float) -> str:
        fields = _date_fields(day, self.offset)
        return re.sub(r"\{(.{1,3}?)\}", lambda key: fields.get(key[1], key[0]), self.pattern)


def _date_fields(day: float, offset: int) -> dict[str, str]:
    """By strftime's letters. As in GNU's, - drops a leading zero and ^ gives capitals. _ gives lower case."""
    moment = _EPOCH + timedelta(milliseconds=round(min(max(day, -7e5), 2.9e6) * _DAY_MS), minutes=offset)
    keys = "YmdHIMSyfbBaAp"
    fields = dict(zip(keys, moment.strftime(" ".join(f"%{key}" for key in keys)).split(" "), strict=True))
    fields |= {f"-{key}": str(int(fields[key])) for key in "mdHI"}
    fields |= {f"^{key}": fields[key].upper() for key in "bBaA"}
    fields |= {f"_{key}": fields[key].lower() for key in "bBaAp"}
    return fields | {"ms": fields["f"][:3], "th": _ORDINAL_ENDINGS.get(moment.day, "th")}


def _commonest(texts: Sequence[str]) -> str:
    return Counter(texts).most_common(1)[0][0] if texts else ""


Element = Literal["string", "boolean", "integer", "floating", "decimal", "date", "datetime"]
_FROM_LABEL: dict[Element, Callable[[str], object]] = {
    "boolean": lambda label: label.casefold() == "true",
    "integer": int,
    "floating": float,
    "decimal": Decimal,
}


class ColumnStyle(_Frozen, frozen=True):
    dtype: str | None = None
    """Of a frame's column. By default float64 for numbers, and a category for labels."""
    element: Element | None = None
    """What the cells are, in the words of pandas' ``infer_dtype``, where the dtype may not say."""
    categories: tuple[str, ...] | None = None
    ordered: bool = False
    number: NumberStyle | None = None
    date: DateStyle | None = None
    gap: str = ""
    """A file's text for a missing value."""

    @classmethod
    def of_cells(cls, texts: Sequence[str], values: Floats) -> Self:
        """Of some cells of a file's numeric column, with the dtype that pandas would read them as."""
        is_known = np.isfinite(values)
        known = [text.strip() for text, each in zip(texts, is_known, strict=True) if each]
        gap = _commonest([text for text, value in zip(texts, values, strict=True) if np.isnan(value)])
        if not known:
            return cls(gap=gap)
        if number(known[0]) is None and number(known[0], ",") is None:
            date = DateStyle.of(known, values[is_known].tolist())
            return cls(dtype="str", element="string", date=date, gap=gap)
        style = NumberStyle.of(known, values[is_known].tolist())
        if style and (style.prefix or style.suffix or style.thousands or style.width):
            return cls(dtype="str", element="string", number=style, gap=gap)
        is_whole = is_known.all() and all(text.lstrip("-").isdigit() for text in known)
        return cls(dtype="int64" if is_whole else None, number=style, gap=gap)

    @classmethod
    def of_labels(cls, labels: Collection[str], gap: str) -> Self:
        """Of a file's column of labels."""
        if {label.casefold() for label in labels} == {"true", "false"}:
            return cls(dtype="bool", element="boolean", gap=gap)
        return cls(gap=gap)

    @classmethod
    def of_series(cls, column: pd.Series, parsed: object = None) -> Self:
        """Of a frame's column. ``parsed`` is what isgen has made of it."""
        dtype = column.dtype
        if isinstance(dtype, pd.CategoricalDtype):
            categories = tuple(map(as_text, dtype.categories.tolist()))
            return cls(element=_element(dtype.categories), categories=categories, ordered=bool(dtype.ordered))
        element = _element(column)
        if element == "string" and getattr(parsed, "dtype", None) == np.float64:
            values = np.asarray(parsed)
            rows = sampled_rows(values)
            written = cls.of_cells(list(map(str, column.iloc[rows].tolist())), values[rows])
            return cls(dtype=str(dtype), element=element, number=written.number, date=written.date)
        return cls(dtype=str(dtype), element=element)

    def texts(self, values: Floats) -> list[str]:
        """A numeric column's cells, with the gap's text for NaN."""
        style = self.date or self.number
        write = style.text if style else lambda value: repr(value).removesuffix(".0")
        return [self.gap if value != value else write(value) for value in values.tolist()]

    def of_numbers(self, values: Floats) -> pd.Series:
        column: pd.Series[Any] = pd.Series(values)
        if self.element == "string":
            column = pd.Series(self.texts(values), dtype=object).mask(column.isna())
        elif self.element == "decimal":
            column = column.map(lambda value: Decimal(repr(value)), na_action="ignore")
        elif (self.dtype or "").startswith(("timedelta", "duration")):
            column = pd.to_timedelta((column * _DAY_MS).round(), unit="ms")
        elif self.element in ("date", "datetime"):
            moments = pd.to_datetime((column * _DAY_MS).round(), unit="ms", utc="," in (self.dtype or ""))
            column = moments.dt.date if self.element == "date" else moments
        elif self.element == "integer" or self.dtype == "int64":
            # Challenges may have added gaps or decimals, which the dtype cannot hold.
            if (column % 1).any() or not column.abs().max() < 2**63:
                return column
            column = column.astype("Int64")
        return self._typed(column)

    def of_categories(self, column: pd.Categorical[str]) -> pd.Series:
        if self.categories is not None and set(column.categories) <= set(self.categories):
            column = column.set_categories(list(dict.fromkeys(self.categories)), ordered=self.ordered)
        with suppress(ValueError, ArithmeticError):  # Neutral codes may have taken the labels' place.
            if self.number or (self.dtype == "int64" and not self.element):
                return self.of_numbers(np.asarray(column.astype(float)))
            if self.element in _FROM_LABEL:
                column = column.rename_categories(_FROM_LABEL[self.element])
        return self._typed(pd.Series(column).astype(object)) if self.dtype else pd.Series(column)

    def _typed(self, column: pd.Series) -> pd.Series:
        dtype: Any = "boolean" if self.dtype == "bool" and column.hasnans else self.dtype or column.dtype
        with suppress(TypeError, ValueError):
            column = column.astype(dtype)
        return column


def _element(values: pd.Series | pd.Index) -> Element | None:
    kinds: dict[str, Element] = {"datetime64": "datetime", "mixed-integer-float": "floating"}
    kinds |= {kind: kind for kind in (*_FROM_LABEL, "string", "date", "datetime")}
    return kinds.get(pd.api.types.infer_dtype(values))


def sampled_rows(values: Floats) -> Ints:
    """Evenly spread rows, with a gap, and with the extremes, which show leading zeros and thousands."""
    spread = np.linspace(0, len(values) - 1, min(len(values), SAMPLED_CELLS)).astype(np.int64)
    sizes = np.abs(values)
    return np.unique([*spread, np.argsort(sizes)[0], np.argsort(-sizes)[0], np.isnan(values).argmax()])


PLAIN = ColumnStyle.model_construct()


class TableStyle(_Frozen, frozen=True):
    names: tuple[str, ...]
    """All the columns in their order, with the class."""
    columns: dict[str, ColumnStyle] = {}
    separator: str = Field(default=",", min_length=1, max_length=1)
    header: bool = True

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, parsed: pd.DataFrame) -> Self:
        names = [name for name, dtype in frame.dtypes.items() if dtype != np.float64]
        styles = {str(name): ColumnStyle.of_series(frame[name], parsed.get(name)) for name in names}
        return cls(names=tuple(frame.columns), columns=styles)

    def only(self, names: Collection[str]) -> Self:
        """Without a trace of the columns that have been left out."""
        columns = {name: style for name, style in self.columns.items() if name in names}
        return self.model_copy(
            update={"names": tuple(name for name in self.names if name in names), "columns": columns}
        )

    def ordered(self, names: Sequence[str]) -> list[str]:
        """These columns, whose last is the class. Any that are new follow the known attributes."""
        places = {name: float(place) for place, name in enumerate(self.names)}
        new = len(places) - 1.5 if self.names[-1:] == (names[-1],) else len(places)
        return sorted(names, key=lambda name: places.get(name, new))

    def column(self, name: str) -> ColumnStyle:
        return self.columns.get(name, PLAIN)
