"""Starting a search: by a click on the map, from the form, or from an open dataset."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any
from uuid import uuid4

from dash import Dash, Input, Output, State, ctx, set_props

from isgen._support.arrays import Point
from isgen._support.text import typed_number, typed_numbers
from isgen.callbacks.actions import ADDRESS, ask, clear_on_change, close_dialog, on_press
from isgen.callbacks.address import Query, change_view, in_browser, stored_id
from isgen.callbacks.choices import content_in
from isgen.callbacks.live import HOLD_PULSE, watch_closely
from isgen.callbacks.map.form import FIELDS
from isgen.callbacks.map.orders import TARGET_FIELDS, Form, is_whole, lasso_in, request_settings, target_of
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator import GeneratorSettings, Request, Series
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.layouts.map.aims import AIMS
from isgen.layouts.map.dataset_model import series_form
from isgen.layouts.map.form import TYPED_SETTINGS, settings_in_words
from isgen.layouts.map.lookalikes import harder_form, imitation_question
from isgen.services import Services
from isgen.services.spaces.map_content import MapContent

_TYPED_FIELDS = (
    "gap-count",
    "series-values",
    *(f"setting-{name}" for name in TYPED_SETTINGS),
    *(field for pair in TARGET_FIELDS.values() for field in pair),
)
_FORM = [State(field, "value") for field in FIELDS]


def register(app: Dash, services: Services) -> None:
    @app.callback(
        Input("clicks", "data"),
        ADDRESS,
        State("hint-seen", "data"),
        *_FORM,
        running=[(Output("submitting", "data"), True, False), HOLD_PULSE],
        prevent_initial_call=True,
    )
    def generate_at_clicks(clicks: Any, address: object, hint_seen: object, *values: object) -> None:
        if not clicks:
            return
        query, form = Query(address), dict(zip(FIELDS, values, strict=True))
        with _ordering(services, query) as content:
            if clicks["space"] != content.space.name:
                raise InputError("The map was changing to another space. Click again.")
            for spot in clicks["spots"]:
                _submit(services, content, query, form, target_of(spot))
            for field in TARGET_FIELDS.get(query.choice("aim", AIMS), ()):
                if form[field]:
                    set_props(field, {"value": ""})
            if not hint_seen:
                set_props("hint-seen", {"data": True})
            set_props("clicks-queued", {"data": uuid4().hex})

    presses = [Input(f"{aim}-submit", "n_clicks") for aim in AIMS]
    presses += [Input(field, "n_submit") for field in _TYPED_FIELDS]

    @app.callback(*presses, ADDRESS, *_FORM, prevent_initial_call=True)
    def generate_as_typed(*values: object) -> None:
        if not any(each["value"] for each in ctx.triggered):
            return
        address, *fields = values[len(presses) :]
        query, form = Query(address), dict(zip(FIELDS, fields, strict=True))
        aim = query.choice("aim", AIMS)
        with _ordering(services, query) as content:
            if aim == "gaps":
                _reveal(_fill_gaps(services, content, query, form))
            else:
                target = target_of([form[field] for field in TARGET_FIELDS[aim]])
                _reveal(_submit(services, content, query, form, target))

    _register_imitating(app, services)
    _register_harder(app, services)
    _register_varying(app, services)
    in_browser(app, "sendClicks", Input("submitting", "data"))
    in_browser(app, "showNewestJob", Input("job-ordered", "data"), prevent_initial_call=True)


def _register_imitating(app: Dash, services: Services) -> None:
    def imitate(wanted: object, address: object, form: Form) -> None:
        match, _, key = str(wanted).partition(" ")
        with _ordering(services, Query(address)) as content:
            _imitate(services, content, key, match, request_settings(form))

    on_press(app, "like", ADDRESS)(lambda wanted, address: imitate(wanted, address, {}))

    @on_press(app, "ask-like", *_FORM)
    def show_settings(offered: object, *values: object) -> None:
        matches, _, key = str(offered).partition(" ")
        settings = settings_in_words(dict(zip(FIELDS, values, strict=True)))
        ask("Make one like this", imitation_question(key, matches.split(","), settings))

    @on_press(app, "like-as-set", ADDRESS, *_FORM)
    def imitate_with_settings(wanted: object, address: object, *values: object) -> None:
        close_dialog()
        imitate(wanted, address, dict(zip(FIELDS, values, strict=True)))


def _register_harder(app: Dash, services: Services) -> None:
    @on_press(app, "ask-harder")
    def show_form(dataset_id: object) -> None:
        ask("Make it harder", harder_form(services.datasets.get(stored_id(dataset_id))))

    @on_press(app, "harder", State("harder-rise", "value"))
    def make_harder(dataset_id: object, typed: object) -> None:
        record = services.datasets.get(stored_id(dataset_id))
        try:
            request = Request.of(original=record.name, harder=typed_number(typed) or 0)
            services.generator.submit(request, services.datasets.table(record.id))
        except InputError as error:
            set_props("harder-refusal", {"children": error.message})
        else:
            _show_new_job()

    clear_on_change(app, "harder-refusal", Input("harder-rise", "value"))


def _show_new_job() -> None:
    close_dialog()
    change_view(tab="generate")
    set_props("job-ordered", {"data": uuid4().hex})
    watch_closely()


def _register_varying(app: Dash, services: Services) -> None:
    @on_press(app, "ask-series")
    def show_form(dataset_id: object) -> None:
        ask("Start a series from this model", series_form(services.datasets.get(stored_id(dataset_id))))

    @on_press(app, "model-series", State("model-varied", "value"), State("model-values", "value"))
    def vary_model(dataset_id: object, varied: object, typed: object) -> None:
        try:
            values = typed_numbers(typed, whole=is_whole(str(varied)))
            services.series.submit_from(stored_id(dataset_id), str(varied), values)
        except InputError as error:
            set_props("model-refusal", {"children": error.message})
        else:
            _show_new_job()

    clear_on_change(app, "model-refusal", Input("model-varied", "value"), Input("model-values", "value"))


@contextmanager
def _ordering(services: Services, query: Query) -> Iterator[MapContent]:
    """Brings the new card into sight, or the refusal."""
    if query.get("tab") not in (None, "generate") or query.get("dataset"):
        change_view(tab="generate")
    content = content_in(services, query)
    try:
        yield content
    except InputError as error:
        # In a space for viewing only, the form says so already.
        set_props("refusal", {"children": error.message if content.space.measurable else None})
    else:
        set_props("refusal", {"children": None})
        set_props("job-ordered", {"data": uuid4().hex})
        if query.get("move"):
            change_view(tab="generate", move=None)
    watch_closely()


def _submit(services: Services, content: MapContent, query: Query, form: Form, target: object) -> list[Point]:
    """Queue one job for the chosen aim, and return its target if it has one."""
    aim, settings = query.choice("aim", AIMS), request_settings(form) | {"space": content.space.name}
    settings |= {} if target is None else {"target": target}
    if aim == "series":
        varied = str(form["varied"])
        series = Series.of(varied, typed_numbers(form["series-values"], whole=is_whole(varied)), settings)
        services.series.submit(series)
        return list(filter(None, [series.request.target]))
    if aim == "duel":
        settings |= {"favour": form["favoured"], "over": form["rival"]}
    elif target is None and (query.get("move") or not settings.keys() & CHALLENGE_NAMES):
        raise InputError("Type both z1 and z2, or click a spot on the map.")
    elif moved := query.get("move"):
        return _imitate(services, content, moved, "table", settings)
    request = Request.of(**settings)
    services.generator.submit(request)
    return list(filter(None, [request.target]))


def _imitate(
    services: Services, content: MapContent, key: str, match: str, settings: dict[str, Any]
) -> list[Point]:
    if (model := content.point(key)) is None:
        raise InputError("The dataset to imitate is no longer on this map.")
    features = {feature: value for feature, value in model.values.items() if feature in FEATURE_KEYS}
    aims: dict[str, dict[str, object]] = {
        "table": {"original": model.name},
        "position": {"target": model.z},
        "features": {"features": features},
    }
    request = Request.of(**settings | aims.get(match, {}) | {"space": content.space.name})
    original = services.datasets.table(stored_id(model.id)) if match == "table" else None
    services.generator.submit(request, original)
    return list(filter(None, [request.target]))


def _fill_gaps(services: Services, content: MapContent, query: Query, form: Form) -> Sequence[Point]:
    count: Any = typed_number(form["gap-count"], whole=True)  # The service checks it, and the lasso.
    settings = GeneratorSettings.of(space=content.space.name, **request_settings(form))
    return services.gaps.get(services.gaps.submit(settings, count, lasso_in(query) or None)).waiting


def _reveal(targets: Sequence[Point]) -> None:
    """Widen the view, if need be, to where the work will happen."""
    if targets:
        set_props("reveal", {"data": {"points": targets, "serial": uuid4().hex}})
