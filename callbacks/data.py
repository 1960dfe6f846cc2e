"""The Data page. Its address lists the waiting files, and holds what the user has corrected in each."""

from collections.abc import Container
from contextlib import suppress
from dataclasses import replace

from dash import Dash, Input, Output
from dash.development.base_component import Component

from isgen._support.text import one_of
from isgen.callbacks.actions import ADDRESS, on_press, tell
from isgen.callbacks.address import Query, change_view, stored_id
from isgen.callbacks.figure_cache import FigureCache
from isgen.callbacks.live import follows
from isgen.callbacks.page import Page
from isgen.callbacks.uploads import arrivals
from isgen.data import Reading, ReadOptions, table_name
from isgen.data.reader.limits import UPLOADED
from isgen.errors import InputError, IsgenError, NotFoundError, without_hint
from isgen.layouts.data import (
    AddedDataset,
    WaitingFile,
    added_datasets,
    data_page,
    file_list,
    summary,
    upload_preview,
    upload_rows,
)
from isgen.services import Services
from isgen.services.datasets.corrections import CorrectedReading, Corrections, read_corrected
from isgen.services.datasets.uploads import Staging
from isgen.space.availability import marked

LISTED = 30
_OPTIONS = ("separator", "decimal", "encoding", "sheet")


def register(app: Dash, services: Services, staging: Staging, cache: FigureCache) -> None:
    page = Page("Your data", "/data", data_page)
    _register_preview(app, services, staging, cache, page)
    _register_buttons(app, services, staging)
    _register_added(app, services)


def _corrections(query: Query, key: str) -> Corrections:
    given: dict[str, object] = {name: query.get(f"{key}.{name}") for name in _OPTIONS}
    for flag in ("header", "na_class"):
        given[flag] = {"True": True, "False": False}.get(query.get(f"{key}.{flag}") or "")
    prefix = f"{key}.column."
    kinds = {name.removeprefix(prefix): query.get(name) or "" for name in query if name.startswith(prefix)}
    return Corrections(ReadOptions.from_json(given), query.get(f"{key}.class_column"), kinds)


def _register_preview(
    app: Dash, services: Services, staging: Staging, cache: FigureCache, page: Page
) -> None:
    def read(key: str, corrections: Corrections) -> CorrectedReading:
        name, content = staging.get(key)
        return read_corrected(content, name, corrections)

    def listed(reading: Reading) -> WaitingFile:
        return WaitingFile(reading.name, summary(reading), ready=reading.dataset is not None)

    def waiting(key: str, corrections: Corrections) -> WaitingFile:
        about = ("file", key, repr(corrections))
        return WaitingFile(*cache.get(about, lambda: listed(read(key, corrections).reading)))

    @app.callback(Output("upload-list", "children"), Output("upload-preview", "children"), page.reads())
    def show_files(text: object) -> tuple[list[Component], list[Component]]:
        query = Query(text)
        keys = [key for key in query.every("file") if staging.has(key)]
        if not keys:
            return [], []
        shown = one_of(keys, query.get("show"))
        corrected = read(shown, _corrections(query, shown))
        reading = corrected.reading
        files = {
            key: listed(reading) if key == shown else waiting(key, _corrections(query, key)) for key in keys
        }
        twin = services.datasets.added_as(reading.dataset) if reading.dataset else None
        return file_list(files, shown), upload_preview(shown, corrected, twin)

    @app.callback(Input("uploaded-tables", "data"), ADDRESS, prevent_initial_call=True)
    def take_files(uploaded: object, address: object) -> None:
        keys, refusals = [], []
        for arrival in arrivals(uploaded):
            try:
                keys.append(arrival.staged_key(UPLOADED.file_bytes))
            except InputError as error:
                refusals.append(error.message)
        if refusals:
            tell(" ".join(refusals), "bad")
        if keys:
            change_view(file=[*Query(address).every("file"), *keys], show=keys[0])


def _register_buttons(app: Dash, services: Services, staging: Staging) -> None:
    def forget(query: Query, keys: list[str]) -> None:
        for key in keys:
            staging.discard(key)
        corrections = {name: None for name in query if name.partition(".")[0] in keys}
        change_view(file=[key for key in query.every("file") if staging.has(key)], show=None, **corrections)

    @on_press(app, "add-tables", ADDRESS)
    def add(keys: object, address: object) -> None:
        """A file that cannot be added stays in the list, to be tried again."""
        query, done, remarks = Query(address), [], []
        for key in str(keys).split():
            name, content = staging.get(key)
            try:
                reading = read_corrected(content, name, _corrections(query, key)).reading
                if (table := reading.dataset) is None:
                    raise InputError(reading.problem or "")
                table = replace(table, notes=tuple(map(without_hint, table.notes)))
                if twin := services.datasets.added_as(table):
                    remarks.append(f"{name} is on the map already, as {twin.name}.")
                else:
                    services.uploads.submit(table_name(name), table)
                done.append(key)
            except IsgenError as error:
                remarks.append(f"{name} was not added. {error.message}")
            forget(query, done)
        if remarks:
            tell(" ".join(remarks), "warn")

    on_press(app, "discard", ADDRESS)(lambda key, address: forget(Query(address), [str(key)]))
    on_press(app, "withdraw")(lambda job_id: services.uploads.withdraw(stored_id(job_id)))


def _register_added(app: Dash, services: Services) -> None:
    def placed(dataset_id: int, unavailable: Container[str]) -> AddedDataset:
        record = services.datasets.get(dataset_id)
        neighbours, results = services.datasets.neighbours(record.id), services.results.of_dataset(record.id)
        name = services.analysis.recommended(record.values)
        wait = services.evaluator.waits_for(record.id) if results.pending else None
        return AddedDataset(record, neighbours, name and marked(name, unavailable), results, wait)

    @app.callback(Output("upload-jobs", "children"), follows("jobs"), follows("progress"))
    def show_uploads(*_versions: object) -> list[Component]:
        uploads = services.uploads.recent()
        return upload_rows(
            uploads, {job.id: services.jobs.waits_for(job.id) for job in uploads if job.active}
        )

    @app.callback(
        Output("added-datasets", "children"), follows("results"), follows("evaluations"), follows("jobs")
    )
    def show_added(*_versions: object) -> list[Component]:
        points, shown = services.datasets.points(), []
        ids = [
            did for did, origin in zip(points.ids.tolist(), points.origins, strict=True) if origin == "added"
        ]
        unavailable = services.results.unavailable()
        for dataset_id in reversed(ids[-LISTED:]):
            with suppress(NotFoundError):
                shown.append(placed(dataset_id, unavailable))
        return added_datasets(shown, len(ids))
