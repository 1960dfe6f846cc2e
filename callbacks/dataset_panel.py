"""The open dataset, and the recommendation for a typed target."""

import math
from contextlib import suppress

import numpy as np
from dash import Dash, Input, Output, State, html
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen.callbacks.browser import data_version, in_browser, while_open
from isgen.callbacks.choices import CHOICES
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.inputs import checked_id, point_of, theme_named
from isgen.callbacks.map_drawing import SCHEME
from isgen.callbacks.map_scene import Scene
from isgen.errors import InputError, IsgenError
from isgen.features import FEATURE_KEYS
from isgen.layouts.dataset_features import compared_features, own_features
from isgen.layouts.dataset_model import model_sections
from isgen.layouts.dataset_panel import Preview, dataset_panel, nothing_selected, preview_of, row_panel
from isgen.layouts.dataset_ranking import results_section, row_results_section
from isgen.layouts.map_data import fresh_samples
from isgen.layouts.neighbours import neighbours_section
from isgen.layouts.parts import position, section
from isgen.layouts.recommendation import advice
from isgen.plots import MapPoint, Theme
from isgen.services import DatasetRecord, Services
from isgen.services.spaces.space_records import measurable_space

_CHANGES = data_version("map"), Input("evaluating", "data")
_Shown = tuple[Component, dict[str, object] | None]
"""The panel, and the fresh samples to draw on the map."""


def register(app: Dash, services: Services, cache: FigureCache) -> None:
    _register_panel(app, services, cache)
    _register_target_advice(app, services)
    _register_deleting(app, services)


def _register_panel(app: Dash, services: Services, cache: FigureCache) -> None:
    def preview(record: DatasetRecord, theme: Theme) -> Preview | str:
        try:
            key = ("preview", record.id, record.content_hash, theme.name)
            return cache.get(key, lambda: preview_of(services.datasets.table(record.id), theme))
        except IsgenError as error:
            return str(error)

    def panel(scene: Scene, point: MapPoint, theme: Theme) -> _Shown:
        if isinstance(point.id, str):
            findings = [row_results_section(point), recommended(scene, point), own_features(point)]
            return row_panel(point, findings, can_imitate=scene.space.measurable), None
        space = measurable_space(services.database, scene.space.name)
        record = services.datasets.get(point.id, space)
        results = services.results.of_dataset(record.id)
        good = point.performance.good if point.performance else ()
        findings = [
            results_section(results, scene.metric, good),
            *model_sections(record, results),
            recommended(scene, point),
            neighbours_section(services.datasets.neighbours(record.id, space)),
            compared_features(record, point, scene.space.name, _model(scene, record)),
        ]
        return dataset_panel(record, point.z, preview(record, theme), findings), fresh_samples(
            record, scene.space.name
        )

    @app.callback(
        Output("dataset", "children"),
        Output("fresh", "data"),
        while_open(app, "map", "dataset-wanted", Input("selection", "data"), CHOICES, SCHEME, *_CHANGES),
        prevent_initial_call=True,
    )
    def show_dataset(wanted: list[object]) -> _Shown:
        selection, choices, scheme, *_seen = wanted
        if selection is None:
            return nothing_selected(), None
        scene = Scene.of(services, choices)
        try:
            return panel(scene, scene.point(selection), theme_named(scheme))
        except InputError:
            deleted = isinstance(selection, int) and scene.space.measurable
            why = "has been deleted" if deleted else "is not on this map"
            return nothing_selected(f"This dataset {why}."), None


def recommended(scene: Scene, point: MapPoint) -> Component:
    study = scene.study_of(point)
    values = [point.values[key] for key in FEATURE_KEYS] if study.measurable else list(point.values.values())
    found = study.selector.for_features(np.array(values)) if study.selector else None
    basis = "From the datasets with the nearest features"
    learnt_from = study.ids is None or point.id in study.ids
    return section(
        "Recommendation", advice(found, f"{basis}, this one included." if learnt_from else f"{basis}.")
    )


def _model(scene: Scene, record: DatasetRecord) -> MapPoint | None:
    """The dataset that this one was made like: no click or typed number hits a position so exactly."""
    made = record.generation
    if made is None or made.target is None or made.request.space != scene.space.name:
        return None
    others = (point for point in scene.points if point.id != record.id)
    return next((point for point in others if math.dist(point.z, made.target) < 1e-9), None)


def _register_target_advice(app: Dash, services: Services) -> None:
    typed = Input("target-z1", "value"), Input("target-z2", "value")

    @app.callback(
        Output("target-advice", "children"),
        while_open(app, "map", "advice-wanted", CHOICES, *typed),
        prevent_initial_call=True,
    )
    def advise(wanted: list[object]) -> list[Component] | None:
        choices, *target = wanted
        if (z := point_of(target)) is None:
            return None
        found = Scene.of(services, choices).recommendation_at(z)
        return [
            html.H3(f"Recommended at {position(z)}"),
            advice(found, "From the nearest datasets on the map."),
        ]


def _register_deleting(app: Dash, services: Services) -> None:
    @app.callback(
        Output("delete-dialog", "opened"),
        Input("delete", "n_clicks"),
        State("selection", "data"),
        prevent_initial_call=True,
    )
    def delete_dataset(clicks: object, selection: object) -> bool:
        if not clicks:
            raise PreventUpdate
        # Already gone, or a corpus table, for which the page offers no such button.
        with suppress(InputError):
            services.datasets.remove(checked_id(selection))
        return False

    in_browser(app, "refresh", Input("delete-dialog", "opened"))
