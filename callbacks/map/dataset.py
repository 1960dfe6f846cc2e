"""The open dataset's panel, and its buttons."""

import secrets
from typing import Any, cast

from dash import MATCH, Dash, Input, Output, State, ctx, set_props
from dash.development.base_component import Component
from dash.exceptions import PreventUpdate

from isgen._support.text import file_stem, typed_number
from isgen.callbacks.actions import ask, clear_on_change, close_dialog, hand_over, on_press
from isgen.callbacks.address import Query, stored_id
from isgen.callbacks.choices import CHOICE_KEYS, content_in, theme_named
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.live import follows
from isgen.callbacks.map.orders import model_of
from isgen.callbacks.page import THEME, Page
from isgen.data import format_named
from isgen.errors import InputError, IsgenError, NotFoundError
from isgen.evaluation.metrics import Metric
from isgen.layouts.map.dataset_features import compared_features, landmarkers_section, own_features
from isgen.layouts.map.dataset_model import explanation_text, model_sections, sample_form
from isgen.layouts.map.dataset_panel import (
    Preview,
    dataset_panel,
    deletion_question,
    evaluation_wait,
    neighbours_section,
    not_on_this_map,
    nothing_selected,
    preview_of,
    row_panel,
)
from isgen.layouts.map.dataset_ranking import advice, errors_by_name, results_section, row_results_section
from isgen.layouts.map.lookalikes import likeness_section, lookalikes_section
from isgen.layouts.map.marks import Marks
from isgen.layouts.parts import section
from isgen.plots import MapPoint, Theme
from isgen.services import Services
from isgen.services.spaces.analysis import for_classes
from isgen.services.spaces.map_content import MapContent
from isgen.store.records import DatasetRecord

_GONE = "This dataset is not here. It may have been deleted."


def register(app: Dash, services: Services, page: Page, cache: FigureCache) -> None:
    def preview(record: DatasetRecord, theme: Theme) -> Preview | str:
        try:
            key = ("preview", record.id, record.content_hash, theme.name)
            return cache.get(key, lambda: preview_of(services.datasets.table(record.id), theme))
        except IsgenError as error:
            return error.message

    def stored_panel(
        content: MapContent, point: MapPoint, theme: Theme, explained: Any
    ) -> tuple[Component, Marks]:
        space = services.spaces.measurable(content.space.name)
        record = services.datasets.get(stored_id(point.id), space)
        made, results = record.generation, services.results.of_dataset(record.id)
        findings = [
            *_relatives(services, record),
            results_section(results, content.metric, point.performance.good if point.performance else ()),
            *([evaluation_wait(record.id)] if results.pending else []),
            *model_sections(record, results, (explained or {}).get(str(record.id))),
            _recommended(content, point),
            neighbours_section(services.datasets.neighbours(record.id, space)),
            compared_features(record, point, space.name, model_of(services, made.request) if made else None),
            *filter(None, [landmarkers_section(point)]),
        ]
        marks = {"selection": [point.z], "fresh": made.study.fresh if made and made.study else ()}
        return dataset_panel(record, point.z, preview(record, theme), findings), {space.name: marks}

    @app.callback(
        Output("dataset", "children"),
        Output("selection-marks", "data"),
        page.reads(*CHOICE_KEYS, "dataset"),
        THEME,
        follows("results"),
        follows("evaluations"),
        State("explanations", "data"),
    )
    def show_dataset(text: object, theme: object, *values: object) -> tuple[Component, Marks]:
        query = Query(text)
        if (key := query.get("dataset")) is None:
            if str(ctx.triggered_id).endswith("-version"):
                raise PreventUpdate
            return nothing_selected(), {}
        content = content_in(services, query)
        if (point := content.point(key)) is None:
            return nothing_selected(_GONE) if content.space.measurable else not_on_this_map(), {}
        if isinstance(point.id, str):
            ranking = row_results_section(point, content.study_of(point).scale.noun)
            findings = [ranking, _recommended(content, point), own_features(point)]
            panel = row_panel(point, findings, can_imitate=content.space.measurable)
            return panel, {content.space.name: {"selection": [point.z]}}
        try:
            return stored_panel(content, point, theme_named(theme), values[-1])
        except NotFoundError:
            return nothing_selected(_GONE), {}

    line = {"evaluation-wait": MATCH}

    @app.callback(Output(line, "children"), Input(line, "id"), follows("jobs"))
    def show_wait(line_id: dict[str, object], _version: object) -> str:
        return services.evaluator.waits_for(stored_id(line_id["evaluation-wait"])) or ""

    _register_explaining(app, services, page, cache)
    _register_buttons(app, services)


def _relatives(services: Services, record: DatasetRecord) -> list[Component]:
    """A look-alike beside its original, and the dataset's own look-alikes."""
    sections = [lookalikes_section(services.datasets.lookalikes_of(record))]
    if (made := record.generation) and made.likeness:
        original, errors = services.datasets.original_of(record), {}
        if original:
            own, drawn = (
                errors_by_name(services.results.of_dataset(each.id), "error") for each in (original, record)
            )
            errors = {name: (own[name], error) for name, error in drawn.items() if name in own}
        sections.insert(0, likeness_section(made.likeness, str(made.request.original), original, errors))
    return [each for each in sections if each is not None]


def _register_explaining(app: Dash, services: Services, page: Page, cache: FigureCache) -> None:
    """A huge model takes seconds to explain, so the panel neither waits for that nor repeats it."""

    @app.callback(Output("explanations", "data"), page.reads(*CHOICE_KEYS, "dataset"))
    def explain(text: object) -> dict[str, list[str]]:
        query = Query(text)
        point = content_in(services, query).point(key) if (key := query.get("dataset")) else None
        if point is None or point.origin != "generated":
            raise PreventUpdate
        try:
            record = services.datasets.get(stored_id(point.id))
            cache_key = ("explanation", record.id, record.content_hash)
            return {str(point.id): cache.get(cache_key, lambda: services.recipes.explanation(record.id))}
        except InputError as error:
            return {str(point.id): [error.message]}

    line = {"explanation": MATCH}

    @app.callback(Output(line, "children"), Input(line, "id"), Input("explanations", "data"))
    def show_explanation(line_id: dict[str, object], explained: Any) -> str:
        return explanation_text((explained or {}).get(str(line_id["explanation"])))


def _recommended(content: MapContent, point: MapPoint) -> Component:
    study = content.study_of(point)
    learnt_from = study.learns_from(point.id)
    basis = f"Learnt from the features of the known datasets{', this one included' * learnt_from}."
    metric = content.metric_words if study is content.study else "weighted error"
    found = study.recommend(point.values)
    if found and study.metric and isinstance(point.id, int):
        found = for_classes(found, content.datasets.get(point.id).class_counts, cast("Metric", study.metric))
    return section("Recommendation", advice(found, metric, basis))


def _register_buttons(app: Dash, services: Services) -> None:
    def record(dataset_id: object) -> DatasetRecord:
        return services.datasets.get(stored_id(dataset_id))

    @on_press(app, "evaluate")
    def evaluate(dataset_id: object) -> None:
        services.evaluator.submit(stored_id(dataset_id))

    @on_press(app, "delete")
    def delete(dataset_id: object) -> None:
        close_dialog()
        services.datasets.remove(stored_id(dataset_id))

    @on_press(app, "sample", *(State(f"sample-{name}", "value") for name in ("rows", "seed", "format")))
    def download_sample(dataset_id: object, *typed: object) -> None:
        try:
            rows, seed = (typed_number(each, whole=True) for each in typed[:2])
            given: dict[str, Any] = {"rows": rows, "seed": secrets.randbits(32) if seed is None else seed}
            table, chosen = (
                services.recipes.sample(stored_id(dataset_id), **given),
                format_named(str(typed[2])),
            )
        except InputError as error:
            set_props("sample-refusal", {"children": error.message})
            return
        name = file_stem(f"{record(dataset_id).name}-seed-{given['seed']}")
        hand_over(chosen.write(table), name + chosen.suffix)
        close_dialog()

    on_press(app, "ask-delete")(lambda on: ask("Delete this dataset?", deletion_question(record(on))))
    on_press(app, "ask-sample")(lambda on: ask("Draw a fresh sample", sample_form(record(on))))
    clear_on_change(app, "sample-refusal", Input("sample-rows", "value"), Input("sample-seed", "value"))
