"""From the form's text to the keywords of a ``Request``, which checks them."""

import math
from collections.abc import Mapping
from typing import Any

from isgen._support.arrays import Point
from isgen._support.text import typed_number
from isgen.callbacks.address import Query
from isgen.callbacks.choices import map_content
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator.request import Request
from isgen.generator.settings import DECLARED, DEFAULT_LABELS
from isgen.layouts.map.form import BLANK_SETTINGS, TYPED_SETTINGS
from isgen.plots import MapPoint
from isgen.services import Services
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_content import MapQuestion
from isgen.services.spaces.spaces import USUAL_DATASETS
from isgen.space.footprints import GoodRule

Form = Mapping[str, object]
"""The fields' values, by their ids."""
SETTING_FIELDS = tuple(f"setting-{name}" for name in BLANK_SETTINGS)
TARGET_FIELDS = {aim: (f"{aim}-z1", f"{aim}-z2") for aim in ("spot", "duel", "series")}


def is_whole(setting: str) -> bool:
    """The two ends of the labels' range have fields, but are no settings of their own."""
    return setting not in DECLARED or DECLARED[setting].is_whole


def request_settings(form: Form) -> dict[str, Any]:
    """Only those that the user has given."""
    typed = {name: typed_number(form.get(f"setting-{name}"), whole=is_whole(name)) for name in TYPED_SETTINGS}
    labels = _label_range(typed.pop("fewest_labels"), typed.pop("most_labels"))
    return {name: value for name, value in typed.items() if value is not None} | {
        "labels": labels,
        "balanced": form.get("setting-balance") == "equal",
        "method": form.get("setting-method") or "auto",
    }


def _label_range(fewest: object, most: object) -> tuple[object, object]:
    """A blank end takes its default, unless that would contradict the end that was given."""
    if most is None:
        most = max(fewest, DEFAULT_LABELS[1]) if isinstance(fewest, int) else DEFAULT_LABELS[1]
    return DEFAULT_LABELS[0] if fewest is None else fewest, most


def target_of(typed: object) -> tuple[object, ...] | None:
    """None where both fields are blank."""
    target = tuple(map(typed_number, typed)) if isinstance(typed, list | tuple) else (None, None)
    if target == (None, None):
        return None
    if len(target) != 2 or None in target:
        raise InputError("Type both z1 and z2, or click a spot on the map.")
    return target


def point_of(typed: object) -> Point | None:
    """A position that could be a target, or None while it is still being typed."""
    try:
        return Request.of(target=target_of(typed)).target
    except InputError:
        return None


def lasso_in(query: Query) -> list[Point]:
    numbers = query.numbers("lasso")
    return list(zip(numbers[::2], numbers[1::2], strict=False))


def model_of(services: Services, request: Request) -> MapPoint | None:
    """The dataset whose position or features a request has copied, if it is still there."""
    is_typed = request.target is None or all(z == round(z, 8) for z in request.target)
    if is_typed and len(request.features or ()) < len(FEATURE_KEYS):
        return None
    try:
        population: Population = (
            "table" if "table" in services.analysis.populations(request.settings.space) else USUAL_DATASETS
        )
        points = map_content(
            services, MapQuestion(request.settings.space, population, "error", GoodRule())
        ).points
    except InputError:  # Its space has been removed.
        return None
    if request.features:
        return next((point for point in points if request.features.items() <= point.values.items()), None)
    return next((point for point in points if math.dist(point.z, request.target or ()) < 1e-9), None)
