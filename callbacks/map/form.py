"""The side panel's tabs and form: which aim it shows, and what it says while the user types."""

from dash import Dash, Input, Output, State, html, set_props
from dash.development.base_component import Component

from isgen.callbacks.actions import clear_on_change, on_press
from isgen.callbacks.address import Query, in_browser, stored_id
from isgen.callbacks.choices import CHOICE_KEYS, content_in
from isgen.callbacks.live import follows
from isgen.callbacks.map.orders import SETTING_FIELDS, TARGET_FIELDS, lasso_in, point_of, request_settings
from isgen.callbacks.page import Page
from isgen.errors import IsgenError
from isgen.generator import GeneratorSettings
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.layouts.controls import tie
from isgen.layouts.map.aims import AIMS, lasso_suite, moving_notice, region_choice
from isgen.layouts.map.dataset_ranking import advice
from isgen.layouts.map.form import BLANK_SETTINGS, settings_in_words
from isgen.layouts.map.marks import Marks, reach_marks
from isgen.layouts.map.page import TABS
from isgen.layouts.parts import position
from isgen.services import Services
from isgen.services.spaces.space_records import SpaceRecord

AIM_FIELDS = ("favoured", "rival", "gap-count", "varied", "series-values")
FIELDS = (*SETTING_FIELDS, *AIM_FIELDS, *(field for pair in TARGET_FIELDS.values() for field in pair))


def _view_only_reason(space: SpaceRecord) -> str | None:
    if space.measurable:
        return None
    return (
        f"The space {space.name} is for viewing only: it is made of features that isgen cannot "
        "measure, so it could not tell where a new dataset lands. Choose another space to generate."
    )


def register(app: Dash, services: Services, page: Page) -> None:
    _register_view(app, services, page)
    _register_typing(app, services, page)

    @app.callback(Output("favoured", "data"), Output("rival", "data"), follows("catalogue"))
    def offer_algorithms(_version: object) -> tuple[list[str], list[str]]:
        names = services.algorithms.for_duels()
        return names, names

    @on_press(app, "swap", State("favoured", "value"), State("rival", "value"))
    def swap(_on: object, favoured: object, rival: object) -> None:
        set_props("favoured", {"value": rival})
        set_props("rival", {"value": favoured})

    @on_press(app, "reset")
    def reset(_on: object) -> None:
        for name, blank in BLANK_SETTINGS.items():
            set_props(f"setting-{name}", {"value": blank})

    on_press(app, "hide-hint")(lambda _on: set_props("hint-seen", {"data": True}))
    in_browser(app, "startLasso", Input("draw-lasso", "n_clicks"), prevent_initial_call=True)


def _register_view(app: Dash, services: Services, page: Page) -> None:
    def control(key: str) -> tuple[Output, Output]:
        return Output({"control": key}, "value"), Output({"control": key}, "data-query")

    @app.callback(*control("tab"), page.reads("tab", "dataset"))
    def show_tab(text: object) -> tuple[str, object]:
        query = Query(text)
        tab = query.choice("tab", ["dataset" if query.get("dataset") else TABS[0], *TABS])
        return tab, tie("tab", tab)

    @app.callback(
        *control("aim"),
        Output("generate", "className"),
        Output("moving", "children"),
        Output("where", "children"),
        Output("lasso-suite", "children"),
        Output("lasso-marks", "data"),
        Output("view-only", "children"),
        Output("hint", "hidden"),
        page.reads("space", "aim", "move", "lasso"),
        Input("hint-seen", "data"),
        follows("catalogue"),
    )
    def show_aim(text: object, hint_seen: object, _version: object) -> tuple[object, ...]:
        query = Query(text)
        content, aim, lasso = content_in(services, query), query.choice("aim", AIMS), lasso_in(query)
        moved = content.point(key) if (key := query.get("move")) else None
        return (
            aim,
            tie("aim", aim, ["move"]),
            f"section aim-{aim}",
            moved and moving_notice(moved.name),
            region_choice(has_lasso=bool(lasso)),
            lasso_suite(content.stored_within(lasso)),
            {content.space.name: {"lasso": lasso + lasso[:1] if aim == "gaps" else []}},
            _view_only_reason(content.space),
            bool(hint_seen or moved) or not content.space.measurable,
        )


def _register_typing(app: Dash, services: Services, page: Page) -> None:
    sizes = [field for field in SETTING_FIELDS if field != "setting-seed"]

    @app.callback(
        Output("reach-marks", "data"),
        Output("challenges-set", "children"),
        page.reads("space", "move"),
        *(Input(field, "value") for field in sizes),
    )
    def shade_reach(text: object, *values: object) -> tuple[Marks, str]:
        form, space = dict(zip(sizes, values, strict=True)), content_in(services, Query(text)).space.name
        given = {f"setting-{name}": form[f"setting-{name}"] for name in CHALLENGE_NAMES}
        challenges = ", ".join(settings_in_words(given))
        try:
            settings = GeneratorSettings.of(space=space, **request_settings(form))
            if moved := Query(text).get("move"):
                reach = services.generator.reach_of_moves(stored_id(moved), settings)
            else:
                reach = services.generator.reach(settings)
        except IsgenError:
            return {}, challenges
        return reach_marks(reach, space), challenges

    @app.callback(
        Output("target-advice", "children"),
        page.reads(*CHOICE_KEYS),
        *(Input(field, "value") for field in TARGET_FIELDS["spot"]),
    )
    def advise(text: object, *target: object) -> list[Component] | None:
        if (z := point_of(target)) is None:
            return None
        content = content_in(services, Query(text))
        found = content.study.selector.for_point(z) if content.study.selector else None
        basis = "Learnt from the positions of the known datasets."
        return [html.H3(f"Recommended at {position(z)}"), advice(found, content.metric_words, basis)]

    clear_on_change(
        app,
        "refusal",
        page.reads("space", "aim", "move", "lasso"),
        *(Input(field, "value") for field in FIELDS),
    )
