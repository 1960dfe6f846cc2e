"""Turn what the browser sent into checked values. Nothing from it is trusted."""

from collections.abc import Mapping
from typing import Any

from isgen.arrays import Point
from isgen.errors import InputError
from isgen.generator.request import DEFAULT_LABELS, Request
from isgen.plots import DARK, LIGHT, Theme

LARGEST_ID = 2**31 - 1
_COUNTS = ("rows", "continuous", "categorical", "classes", "seed")


def theme_named(name: object) -> Theme:
    return DARK if name == DARK.name else LIGHT


def checked_id(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or not 0 <= value <= LARGEST_ID:
        raise InputError("There is no such dataset.")
    return value


def typed_number(value: object) -> object:
    """The number in a text field, or None if it is blank. ``Request`` refuses anything else by name."""
    if not isinstance(value, str):
        return value
    text = value.strip().replace("−", "-")
    for kind in (int, float):
        try:
            return kind(text)
        except ValueError:
            continue
    return text[:40] or None


def is_blank(target: object) -> bool:
    return target is None or (isinstance(target, list) and all(typed_number(z) is None for z in target))


def target_of(value: object) -> tuple[object, ...]:
    target = tuple(map(typed_number, value)) if isinstance(value, list) else ()
    if len(target) != 2 or None in target:
        raise InputError("Type both z1 and z2, or click a spot on the map.")
    return target


def point_of(value: object) -> Point | None:
    """A position that could be a target, or None while it is still being typed."""
    try:
        return Request.from_json({"target": target_of(value)}).target
    except InputError:
        return None


def request_settings(form: object) -> dict[str, Any]:
    """The form's fields as keywords of ``Request``, which checks their values."""
    if not isinstance(form, Mapping):
        raise InputError("The settings must be given by name.")
    balance = form.get("balance", "auto")
    if balance not in ("auto", "equal"):
        raise InputError("The class balance must be 'auto' or 'equal'.")
    fewest, most = typed_number(form.get("fewest_labels")), typed_number(form.get("most_labels"))
    return {name: typed_number(form.get(name)) for name in _COUNTS} | {
        "labels": _label_range(fewest, most),
        "balanced": balance == "equal",
        "method": form.get("method", "auto"),
    }


def _label_range(fewest: object, most: object) -> tuple[object, object]:
    """A blank end takes its default, unless that would contradict the end that was given."""
    if most is None:
        most = max(fewest, DEFAULT_LABELS[1]) if isinstance(fewest, int) else DEFAULT_LABELS[1]
    return DEFAULT_LABELS[0] if fewest is None else fewest, most
