"""Columns that say who somebody is get neutral codes, before anything is fitted to them."""

import re
from dataclasses import replace

import numpy as np

from isgen._support.arrays import Floats
from isgen._support.text import listed
from isgen.data import Attribute, Dataset

_NO_DATE_OR_RANGE = r"(?!\d{4}[-/.]\d\d?[-/.]\d\d?\b|\d\d?[-/.]\d\d?[-/.]\d{4}|\d+ ?[-.] ?\d+$)"
_CONTACT = re.compile(
    r"[^\s@]+@[^\s@]+\.\w\w"  # An e-mail address.
    rf"|^{_NO_DATE_OR_RANGE}\+?(?:[ ().\-/]{{0,2}}\d){{7,}}|^\d{{3}}-\d{{4}}$"  # A telephone or card number.
    r"|^(?:\d{1,3}\.){3}\d{1,3}$|^(?:[0-9a-f]{1,4}:+){4,}"  # An IP or MAC address.
    r"|^(?=.*\d)[0-9a-f-]{16,}$"  # A UUID or a hash.
    r"|^[a-z]{2}\d\d(?: ?[a-z\d]){11,}$|^https?://|^@\w{3}",  # An IBAN, a link or a handle.
    re.IGNORECASE,
)
_SERIAL = re.compile(r"[a-z]{1,6}[-_ #]?\d{4,}[\w-]*", re.IGNORECASE)
_WORDS = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")
_TELLING_WORD = re.compile(
    r"e?mail|(tele)?phone|tel|mobile|fax|msisdn|ssn|iban|passport|addr(ess)?|street|ip|(uu|gu)?id|acc(oun)?t"
    r"|card|licen[cs]e|mrn|login|(sur|first|last|full|user)?name|customer|client|user|patient|employee|contact"
)
FEWEST_IDS = 10
"""A column that only its name marks is a category if it has fewer values."""


def with_neutral_codes(table: Dataset) -> tuple[Dataset, list[str]]:
    """The table, with the same rows sharing a value as before, and a note if anything was replaced."""
    values, attributes, replaced = table.values.copy(), list(table.attributes), []
    for index, (name, labels) in enumerate(table.attributes):
        column = values[:, index]
        if labels and _are_identifiers(name, labels):
            attributes[index] = Attribute(name, _codes(len(labels)))
        elif not labels and _are_identifying_numbers(name, column):
            is_known = ~np.isnan(column)
            column[is_known] = np.unique(column[is_known], return_inverse=True)[1] + 1
        else:
            continue
        replaced.append(name)
    if _are_identifiers(table.class_name, table.classes):
        table = replace(table, classes=_codes(table.n_classes))
        replaced.append(table.class_name)
    style = table.style or table.source_style
    if style:
        names = {table.class_name, *(name for name, _ in attributes)}
        columns = style.only(names - set(replaced)).columns
        style = style.only(names).model_copy(update={"columns": columns})
    notes = [f"It has neutral codes in {listed(replaced)}, whose values could identify somebody."]
    if table.groups:
        notes.append(
            f"It lacks {table.groups.name!r}, since its rows are drawn one by one and form no groups."
        )
    neutral = replace(table, values=values, attributes=tuple(attributes), style=style, groups=None)
    return neutral, notes[not replaced :]


def _codes(count: int) -> tuple[str, ...]:
    return tuple(f"code{number:0{len(str(count))}}" for number in range(1, count + 1))


def _name_words(name: str) -> set[str]:
    return {word.lower() for word in _WORDS.findall(name)}


def _are_identifiers(name: str, labels: tuple[str, ...]) -> bool:
    if any(_CONTACT.search(label[:300]) for label in labels):
        return True
    is_serial = sum(bool(_SERIAL.fullmatch(label[:300])) for label in labels) > len(labels) / 2
    return len(labels) >= FEWEST_IDS and (is_serial or any(map(_TELLING_WORD.fullmatch, _name_words(name))))


def _are_identifying_numbers(name: str, column: Floats) -> bool:
    """Long whole numbers under a name that says so, or of nine digits or more and repeating."""
    distinct = np.unique(column[~np.isnan(column)])
    if (distinct % 1).any() or not 1000 <= np.median(distinct) < 1e20:
        return False
    words, is_long = _name_words(name), np.median(distinct) >= 1e6
    if "id" in words or (is_long and any(map(_TELLING_WORD.fullmatch, words))):
        return len(distinct) >= FEWEST_IDS or bool(is_long)
    is_round = (distinct % 100 == 0).mean() > 0.5
    return bool(distinct[0] >= 1e8 and FEWEST_IDS <= len(distinct) <= len(column) / 2 and not is_round)
