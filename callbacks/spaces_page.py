"""The Spaces page's callbacks."""

from typing import Any

from dash import Dash, Input, Output
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen.callbacks.browser import data_version, while_open
from isgen.callbacks.choices import CHOICES, question_of
from isgen.callbacks.space_routes import space_routes
from isgen.errors import IsgenError
from isgen.layouts.space_detail import export_offer, published_detail, space_detail
from isgen.layouts.spaces_page import PAGE, outcome, published_offer, space_list
from isgen.services import Services
from isgen.services.spaces.spaces import PUBLISHED
from isgen.text import one_of


def register(app: Dash, services: Services) -> None:
    app.server.register_blueprint(space_routes(services))
    wanted = while_open(app, PAGE, "spaces-wanted", CHOICES, Input("space-shown", "data"), data_version(PAGE))

    @app.callback(
        Output("space-list", "children"),
        Output("space-detail", "children"),
        Output("published-offer", "children"),
        wanted,
        prevent_initial_call=True,
    )
    def show_spaces(values: list[Any]) -> tuple[list[Component], ...]:
        choices, picked, seen = values
        if seen is None:
            raise PreventUpdate
        spaces, published = (
            {space.name: space for space in services.spaces.list()},
            services.spaces.has_published(),
        )
        on_map = question_of(services, choices).space
        shown = one_of([on_map, *spaces, *([PUBLISHED] if published else [])], picked)
        if shown == PUBLISHED:
            detail = published_detail(services.analysis.study(population="published"))
        else:
            detail = space_detail(spaces[shown])
        listed = space_list(list(spaces.values()), published=published, shown=shown, on_map=on_map)
        return listed, detail, [] if published else published_offer()

    changed = while_open(app, PAGE, "export-wanted", data_version(PAGE))

    @app.callback(Output("metadata-export", "children"), changed, prevent_initial_call=True)
    def offer_export(_seen: object) -> list[Component]:
        try:
            return export_offer(services.spaces.export())
        except IsgenError as error:
            return export_offer(str(error))

    @app.callback(
        Output("space-outcome", "children"), Input("space-answer", "data"), prevent_initial_call=True
    )
    def show_outcome(answer: dict[str, object]) -> list[Component]:
        return outcome(answer)
