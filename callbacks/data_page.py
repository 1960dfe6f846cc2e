"""The Data page's list, and the calls that assets/data.js makes.

The browser keeps a file until it is added, and sends it with each correction, so previews store nothing.
"""

import json
from contextlib import suppress

from dash import Dash, Input, Output
from dash.development.base_component import Component
from flask import Blueprint, Response, jsonify, request

from isgen.callbacks.browser import data_version, while_open
from isgen.callbacks.exchange import ID, answer, page_blueprint, uploaded
from isgen.data import ReadOptions, inspect, read_file, table_name
from isgen.data.reader.limits import UPLOADED
from isgen.layouts.data_page import PAGE, Placed, added_datasets
from isgen.layouts.upload_preview import summary, upload_preview
from isgen.services import NotFoundError, Services

LISTED = 30


def register(app: Dash, services: Services) -> None:
    app.server.register_blueprint(_routes(services))
    changed = while_open(app, PAGE, "added-wanted", data_version(PAGE), Input("evaluating", "data"))

    def placed(dataset_id: int) -> Placed:
        record = services.datasets.get(dataset_id)
        recommended = services.analysis.recommended(record.features)
        return Placed(
            record,
            services.datasets.neighbours(record.id),
            recommended,
            services.results.of_dataset(record.id),
        )

    @app.callback(Output("added-datasets", "children"), changed, prevent_initial_call=True)
    def show_added(_seen: object) -> list[Component]:
        points, shown = services.datasets.points(), []
        ids = [
            did for did, origin in zip(points.ids.tolist(), points.origins, strict=True) if origin == "added"
        ]
        for dataset_id in reversed(ids[-LISTED:]):
            with suppress(NotFoundError):
                shown.append(placed(dataset_id))
        return added_datasets(services.uploads.recent(), shown, len(ids))


def _routes(services: Services) -> Blueprint:
    routes = page_blueprint("tables", "/tables")

    def sent() -> tuple[bytes, str, ReadOptions]:
        options = ReadOptions.from_json(request.args.get("options", {}, type=json.loads))
        return uploaded(UPLOADED.file_bytes, UPLOADED.too_large), request.args.get("name", "")[:200], options

    @routes.post("/preview")
    def preview() -> Response:
        content, name, options = sent()
        reading = inspect(content, name, options)
        return answer(
            view=upload_preview(reading, options), summary=summary(reading), ready=not reading.problem
        )

    @routes.post("/add")
    def add() -> Response:
        content, name, options = sent()
        return jsonify(id=services.uploads.submit(table_name(name), read_file(content, options)))

    @routes.post(f"/<{ID}:job_id>/withdraw")
    def withdraw(job_id: int) -> Response:
        services.uploads.withdraw(job_id)
        return jsonify(id=job_id)

    return routes
