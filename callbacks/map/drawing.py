"""Drawing the map, and the controls that say what it shows."""

from typing import Any

from dash import Dash, Input, Output, State, no_update
from dash.development.base_component import Component

from isgen.callbacks.actions import ADDRESS, tell_ignored
from isgen.callbacks.address import Query, change_view, in_browser
from isgen.callbacks.choices import CHOICE_KEYS, choices_in, content_in, map_content, theme_named
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.live import follows
from isgen.callbacks.map.arrivals import await_arrivals
from isgen.callbacks.map.orders import point_of
from isgen.callbacks.page import THEME, Page
from isgen.layouts.map.dataset_ranking import prediction_text
from isgen.layouts.map.marks import is_large, map_base
from isgen.layouts.map.page import MARKS
from isgen.layouts.map.toolbar import find_options, layers_tab, toolbar
from isgen.services import Services
from isgen.services.spaces.map_content import Colour, MapContent, Outlined


def register(app: Dash, services: Services, page: Page, cache: FigureCache) -> None:
    view = page.reads(*CHOICE_KEYS, "colour", "footprint", "arrows", "highlight")

    @app.callback(Output("map-base", "data"), view, THEME, follows("results"))
    def draw_map(text: object, scheme: object, _version: object) -> dict[str, Any]:
        query, theme = Query(text), theme_named(scheme)
        content = content_in(services, query)
        colour, outlined = _colour(content, query), _outlined(content, query)
        arrows, picked = query.flag("arrows", default=False), set(query.numbers("highlight"))
        key = (
            "map",
            services.analysis.version(),
            repr((content.question, colour, outlined, arrows)),
            theme.name,
        )
        figure = cache.get(
            key, lambda: content.figure(content.points, colour, outlined, theme, arrows=arrows)
        )
        highlighted = [point.z for point in content.points if point.id in picked] if picked else []
        if is_large(figure):
            await_arrivals(figure, content.space.name, colour.key, theme)
        return map_base(figure, theme, content.space.name, highlighted)

    @app.callback(Output("toolbar", "children"), view, follows("catalogue"))
    def show_toolbar(text: object, _version: object) -> list[Component]:
        query = Query(text)
        choices = choices_in(services, query)
        content = map_content(services, choices.question)
        colour = _colour(content, query)
        services.evaluator.watch(colour.algorithms)
        parts = toolbar(content, colour, choices, highlighted=bool(query.numbers("highlight")))
        _outlined(content, query)
        tell_ignored(query)
        return parts

    @app.callback(
        Output("layers", "children"),
        page.reads(*CHOICE_KEYS, "footprint", "arrows", "tab"),
        follows("results"),
    )
    def show_layers(text: object, _version: object) -> object:
        query = Query(text)
        if query.get("tab") != "layers":
            return no_update
        choices = choices_in(services, query)
        content = map_content(services, choices.question)
        arrows, has_published = query.flag("arrows", default=False), services.spaces.has_published()
        return layers_tab(
            content, choices, _outlined(content, query), arrows=arrows, has_published=has_published
        )

    in_browser(
        app,
        "mapFigure",
        Output("instance-map", "figure"),
        Input("map-base", "data"),
        Input("map-held", "data"),
        page.reads("zoom"),
        *(Input(f"{name}-marks", "data") for name in MARKS),
        State("instance-map", "figure"),
    )
    in_browser(app, "keepZoom", Input("instance-map", "relayoutData"), prevent_initial_call=True)
    in_browser(app, "keepLasso", Input("instance-map", "selectedData"), prevent_initial_call=True)
    in_browser(app, "reveal", Input("reveal", "data"), prevent_initial_call=True)
    _register_finding(app, services, page)


def _register_finding(app: Dash, services: Services, page: Page) -> None:
    @app.callback(Output("find", "data"), page.reads(*CHOICE_KEYS), follows("names"))
    def offer_names(text: object, _version: object) -> list[dict[str, str]]:
        return find_options(content_in(services, Query(text)).points)

    @app.callback(Output("find", "value"), Input("find", "value"), prevent_initial_call=True)
    def open_found(key: object) -> object:
        if not key:
            return no_update
        change_view(dataset=key, tab=None)
        return None

    @app.callback(
        Output("pointer-advice", "children"), Input("pointer", "data"), ADDRESS, prevent_initial_call=True
    )
    def advise_at_pointer(spot: object, address: object) -> str | None:
        z = point_of(spot)
        content = content_in(services, Query(address))
        if z is None or content.study.selector is None:
            return None
        found = content.study.selector.for_point(z)
        return f"Try {found.label}: {content.metric_words} {prediction_text(found.predictions[0])}"


def _colour(content: MapContent, query: Query) -> Colour:
    """Two algorithms may also be given as two keys."""
    wanted, usual = ":".join(query.every("colour")), content.colour_named(None)
    return query.parsed("colour", wanted, content.colour_named, usual) if wanted else usual


def _outlined(content: MapContent, query: Query) -> list[Outlined]:
    named = (
        query.parsed("footprint", text, content.footprint_named, None) for text in query.every("footprint")
    )
    return list(dict.fromkeys(filter(None, named)))
