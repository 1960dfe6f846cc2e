"""The Spaces page. Its key ``show`` names the space that it describes, and ``space`` the one on the map."""

from pathlib import PurePath
from typing import get_args

from dash import Dash, Input, Output, State
from dash.development.base_component import Component

from isgen._support.text import counted, one_of, typed_number
from isgen._support.validation import parsed
from isgen.callbacks.actions import ADDRESS, ask, close_dialog, hand_over, on_press, refresh, tell
from isgen.callbacks.address import Query, change_view
from isgen.callbacks.choices import map_content, theme_named
from isgen.callbacks.live import follows
from isgen.callbacks.page import THEME, Page
from isgen.callbacks.uploads import arrivals
from isgen.data.reader.limits import UPLOADED
from isgen.errors import IsgenError
from isgen.features.registry import FEATURE_SETS
from isgen.layouts.spaces import (
    MOST_UPLOAD_BYTES,
    export_offer,
    published_detail,
    published_section,
    removal_question,
    space_detail,
    space_list,
    spaces_page,
)
from isgen.plots import Figure, Theme
from isgen.services import Services
from isgen.services.datasets.uploads import Staging
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_content import Colour, MapQuestion
from isgen.services.spaces.published import is_published
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import PUBLISHED, USUAL_DATASETS
from isgen.space.fitting import FitOptions
from isgen.space.footprints import GoodRule
from isgen.space.metadata import Better, StatedScale, Unit

_FITTING = [(Output("fitting", "hidden"), False, True)]
_OPTIONS = [State(f"fit-{name}", "value") for name in ("targets", "dimensions", "select")]
_LIMITS = UPLOADED._replace(cells=5_000_000, hint="Use `isgen space fit`.")


def register(app: Dash, services: Services, staging: Staging) -> None:
    page = Page("Spaces", "/spaces", spaces_page)

    @app.callback(
        Output("space-list", "children"),
        Output("space-detail", "children"),
        Output("published-offer", "children"),
        page.reads("space", "show"),
        THEME,
        follows("catalogue"),
    )
    def show_spaces(text: object, scheme: object, _version: object) -> tuple[list[Component], ...]:
        query, published = Query(text), services.spaces.has_published()
        spaces = {space.name: space for space in services.spaces.list()}
        on_map = query.choice("space", spaces)
        shown = one_of([on_map, *spaces, *[PUBLISHED] * published], query.get("show"))
        if shown == PUBLISHED:
            study = services.analysis.study(population="published")
            detail = published_detail(study, services.spaces.identity(shown))
        else:
            space = spaces[shown]
            identity = None if space.is_built_in else services.spaces.identity(shown)
            detail = space_detail(space, identity, _solid_view(services, space, theme_named(scheme)))
        listed = space_list(list(spaces.values()), published=published, shown=shown, on_map=on_map)
        return listed, detail, [] if published else published_section()

    @app.callback(Output("metadata-export", "children"), follows("results"))
    def offer_export(_version: object) -> list[Component]:
        try:
            return export_offer(services.spaces.export())
        except IsgenError as error:
            return export_offer(error.message)

    on_press(app, "export-metadata")(lambda _on: hand_over(services.spaces.export().content, "metadata.csv"))
    _register_adding(app, services, staging)
    _register_removing(app, services)


def _solid_view(services: Services, space: SpaceRecord, theme: Theme) -> Figure | None:
    if not (space.fit and space.fit.depth):
        return None
    population: Population = "table" if space.origin == "file" else USUAL_DATASETS
    content = map_content(services, MapQuestion(space.name, population, "error", GoodRule()))
    return content.solid_figure(content.points, Colour("best"), theme)


def _options(targets: object, dimensions: object, select: object) -> FitOptions:
    given = {"select": typed_number(select, whole=True), "dimensions": typed_number(dimensions, whole=True)}
    return parsed(FitOptions, given | {"differences": targets == "differences"})


def _register_adding(app: Dash, services: Services, staging: Staging) -> None:
    def announce(space: SpaceRecord) -> None:
        tell(f"Fitted {space.name} to {counted(space.instances, 'dataset')}.")
        change_view(show=space.name)

    def add_published(content: bytes | None = None) -> None:
        tell(f"Added the paper's {counted(services.spaces.import_published(content), 'dataset')} as a layer.")

    @app.callback(
        Input("uploaded-metadata", "data"),
        State("metadata-unit", "value"),
        State("metadata-better", "value"),
        *_OPTIONS,
        running=_FITTING,
        prevent_initial_call=True,
    )
    def take_file(uploaded: object, unit: object, better: object, *options: object) -> None:
        stated = StatedScale(one_of([None, *get_args(Unit)], unit), one_of([None, *get_args(Better)], better))
        for arrival in arrivals(uploaded):
            key = arrival.staged_key(MOST_UPLOAD_BYTES)
            name, content = staging.get(key)
            staging.discard(key)
            if is_published(content):
                add_published(content)
                change_view(show=PUBLISHED)
            else:
                announce(
                    services.spaces.fit_file(
                        content, PurePath(name).stem, stated, _LIMITS, _options(*options), hints=False
                    )
                )
            refresh()

    @on_press(app, "fit-database", State("fit-features", "value"), *_OPTIONS, running=_FITTING)
    def fit_database(_on: object, features: object, *options: object) -> None:
        chosen = FEATURE_SETS[one_of(list(FEATURE_SETS), features)]
        announce(services.spaces.fit_database(features=chosen, options=_options(*options)))

    on_press(app, "fetch-published")(lambda _on: add_published())


def _register_removing(app: Dash, services: Services) -> None:
    @on_press(app, "ask-remove-space")
    def ask_to_remove(named: object) -> None:
        identity, _, name = str(named).partition(" ")
        ask("Remove this?", removal_question(name, identity))

    @on_press(app, "remove-space", ADDRESS)
    def remove(named: object, address: object) -> None:
        identity, _, name = str(named).partition(" ")
        close_dialog()
        services.spaces.remove(name, identity)
        query = Query(address)
        gone = [key for key in ("show", "space", "population") if query.get(key) == name]
        change_view(**dict.fromkeys([*gone, "population"] if "space" in gone else gone))
        tell(f"Removed {name}.")
