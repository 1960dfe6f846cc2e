"""Drawing the map, and filling the controls around it."""

from typing import Any, NamedTuple

from dash import Dash, Input, Output, State, no_update
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen.callbacks.browser import NAMES, data_version, in_browser, while_open
from isgen.callbacks.choices import CHOICES
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.inputs import theme_named
from isgen.callbacks.map_scene import Scene
from isgen.layouts.map_colours import colour_options, colouring_options
from isgen.layouts.map_data import map_base
from isgen.layouts.map_layers import footprint_figures, published_offer
from isgen.layouts.map_page import find_options
from isgen.plots import Theme, map_figure
from isgen.services import Services
from isgen.space.study import KINDS, Kind

SCHEME = Input("scheme", "computedColorScheme")

_ALGORITHM_FIELDS = {"first-algorithm": -1, "second-algorithm": 0, "footprint-algorithm": -1}
"""Each with the index of the algorithm that it starts at."""
_CONTROLS = ("colouring", *_ALGORITHM_FIELDS)


class _View(NamedTuple):
    """The controls' values, each replaced by its default if it has no meaning in the scene."""

    colouring: str
    first: str
    second: str
    outlined: str

    @classmethod
    def of(cls, scene: Scene, colouring: object, *names: object) -> "_View":
        key = str(colouring) if str(colouring) in colour_options(scene.values) else next(iter(scene.values))
        return cls(key, *map(scene.algorithm, names, _ALGORITHM_FIELDS.values()))


def register(app: Dash, services: Services, cache: FigureCache) -> None:
    _register_map(app, services, cache)
    _register_lists(app, services)
    shown = (Input(store, "data") for store in ("map-base", "searches", "selection", "fresh"))
    in_browser(app, "showMap", *shown)
    in_browser(app, "openFound", Input("find", "value"))


def _register_map(app: Dash, services: Services, cache: FigureCache) -> None:
    controls = (Input(name, "value") for name in ("footprint-kind", *_CONTROLS))

    @app.callback(
        Output("map-base", "data"),
        Output("toolbar", "className"),
        Output("colouring-meaning", "children"),
        Output("footprint-figures", "children"),
        while_open(app, "map", "map-wanted", data_version("map"), CHOICES, SCHEME, *controls),
        prevent_initial_call=True,
    )
    def draw_map(wanted: list[object]) -> tuple[dict[str, Any], str, str, Component | None]:
        seen, choices, scheme, overlay, *chosen = wanted
        if seen is None:
            raise PreventUpdate
        scene, theme = Scene.of(services, choices), theme_named(scheme)
        view, kind = _View.of(scene, *chosen), next((kind for kind in KINDS if kind == overlay), None)
        key = ("map", services.analysis.version(), repr((scene.question, view, kind)), theme.name)
        base = cache.get(key, lambda: _base(scene, view, kind, theme))
        return (
            base | {"choices": choices},
            f"toolbar by-{view.colouring}" if view.colouring not in scene.values else "toolbar",
            colour_options(scene.values)[view.colouring].meaning,
            footprint_figures(scene.footprint(view.outlined, kind), view.outlined, kind) if kind else None,
        )


def _base(scene: Scene, view: _View, kind: Kind | None, theme: Theme) -> dict[str, Any]:
    colouring = scene.colouring(view.colouring, (view.first, view.second))
    beneath = scene.outline(view.outlined, kind, theme) if kind else []
    figure = map_figure(scene.points, colouring, theme, beneath)
    return map_base(figure, theme, scene.space.name, view_only=not scene.space.measurable)


def _register_lists(app: Dash, services: Services) -> None:
    @app.callback(
        *(Output(name, part) for part in ("data", "value") for name in _CONTROLS),
        Output("find", "data"),
        Output("space-picker", "hidden"),
        Output("view-only", "children"),
        Output("published", "children"),
        while_open(app, "map", "lists-wanted", NAMES, CHOICES),
        *(State(name, "value") for name in _CONTROLS),
        prevent_initial_call=True,
    )
    def fill_lists(wanted: list[object], *chosen: object) -> tuple[object, ...]:
        seen, choices = wanted
        if seen is None:
            raise PreventUpdate
        scene = Scene.of(services, choices)
        view = _View.of(scene, *chosen)
        return (
            colouring_options(scene.values),
            *(scene.algorithms for _ in _ALGORITHM_FIELDS),
            *(no_update if value == had else value for value, had in zip(view, chosen, strict=True)),
            find_options(scene.points),
            len(services.spaces.list()) < 2,
            scene.refusal,
            published_offer(services.spaces.has_published()),
        )
