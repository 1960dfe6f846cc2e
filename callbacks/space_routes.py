"""The calls that assets/spaces.js makes, and the export. An answer is a message or a refusal."""

import io
from pathlib import PurePath

from flask import Blueprint, Response, jsonify, request, send_file

from isgen.callbacks.exchange import page_blueprint, uploaded
from isgen.errors import IsgenError
from isgen.layouts.spaces_page import MOST_UPLOAD_BYTES, TOO_LARGE
from isgen.services import Services
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import PUBLISHED
from isgen.text import counted


def space_routes(services: Services) -> Blueprint:
    routes = page_blueprint("spaces", "/spaces")

    @routes.post("/file")
    def fit_file() -> Response:
        return _fitted(services.spaces.fit_file(_upload(), PurePath(request.args.get("name", "")).stem))

    @routes.post("/database")
    def fit_database() -> Response:
        return _fitted(services.spaces.fit_database())

    @routes.post("/<any(fetch, published):source>")
    def add_published(source: str) -> Response:
        try:
            count = services.spaces.import_published(None if source == "fetch" else _upload())
        except IsgenError as error:
            return jsonify(refusal=str(error), by_hand=True)
        return jsonify(space=PUBLISHED, message=f"Added the paper's {counted(count, 'dataset')} as a layer.")

    @routes.post("/remove")
    def remove() -> Response:
        services.spaces.remove(request.args.get("space", ""))
        return jsonify(message="Removed.")

    @routes.get("/metadata.csv")
    def export() -> Response:
        content = io.BytesIO(services.spaces.export().content)
        return send_file(content, "text/csv", as_attachment=True, download_name="metadata.csv")

    return routes


def _upload() -> bytes:
    return uploaded(MOST_UPLOAD_BYTES, f"The file {TOO_LARGE}")


def _fitted(space: SpaceRecord) -> Response:
    return jsonify(space=space.name, message=f"Fitted {space.name} to {counted(space.instances, 'dataset')}.")
