"""A dataset's features, beside those that it was made to have."""

import math
from collections.abc import Mapping, Sequence

from dash import html
from dash.development.base_component import Component

from isgen.features.registry import FEATURES, FURTHER, LANDMARKERS, Feature
from isgen.layouts.parts import explained, number, section, table
from isgen.plots import MapPoint
from isgen.services.spaces.map_content import column_key
from isgen.store.records import DatasetRecord

_Rows = list[list[str | Component]]


def own_features(point: MapPoint) -> Component:
    if all(feature.key in point.values for feature in FEATURES):
        rows = _named(point.values, [each for each in (*FEATURES, *FURTHER) if each.key in point.values])
    else:
        rows = [[key.removeprefix(column_key("")), _value(value)] for key, value in point.values.items()]
    return section("Features", table(["Feature", "Value"], rows, "numbers"))


def landmarkers_section(point: MapPoint) -> Component | None:
    if math.isnan(point.values.get(LANDMARKERS[0].key, math.nan)):
        return None
    return section(
        "Landmarkers", table(["Quick learner", "Error"], _named(point.values, LANDMARKERS), "numbers")
    )


def compared_features(
    record: DatasetRecord, point: MapPoint, space: str, model: MapPoint | None
) -> Component:
    """``model`` is the dataset whose position or features it was aimed at. A target holds in one space."""
    made = record.generation
    if made is None:
        return own_features(point)
    model = model if made.request.settings.space == space else None
    wanted = made.request.features or (model.values if model else {})
    axes: _Rows = [
        [f"Position z{axis + 1}", number(point.z[axis]), number(made.target[axis])]
        for axis in (0, 1)
        if made.target and made.request.settings.space == space
    ]
    if not axes and not wanted:
        return own_features(point)
    features = [
        [*row, number(wanted[feature.key]) if feature.key in wanted else ""]
        for row, feature in zip(_named(point.values), FEATURES, strict=True)
    ]
    if model is None:
        return section("Features", table(["Feature", "Value", "Target"], [*axes, *features], "numbers"))
    aims = "Its position and errors were" if made.request.original else "Only its position was"
    note = f"The model is {model.name}." + f" {aims} aimed at, so the features may differ." * (
        not made.request.features
    )
    compared = table(["Feature", "Value", "Model"], [*axes, *features], "numbers")
    return section("Features", compared, html.P(note, className="small-print"))


def _named(values: Mapping[str, float], features: Sequence[Feature] = FEATURES) -> _Rows:
    return [[explained(feature.label, feature.meaning), number(values[feature.key])] for feature in features]


def _value(value: float) -> str:
    return "?" if math.isnan(value) else f"{value:.4g}".replace("-", "−")
