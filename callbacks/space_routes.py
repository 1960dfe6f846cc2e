"""The calls that assets/spaces.js makes, and the export. An answer is a message or a refusal."""

import io
from pathlib import PurePath

from flask import Blueprint, Response, abort, jsonify, request, send_file
from werkzeug.exceptions import RequestEntityTooLarge

from isgen.errors import InputError, IsgenError
from isgen.layouts.spaces_page import MOST_UPLOAD_BYTES, TOO_LARGE
from isgen.services import Services
from isgen.services.space_records import SpaceRecord
from isgen.services.spaces import PUBLISHED
from isgen.text import counted


def space_routes(services: Services) -> Blueprint:
    routes = Blueprint("spaces", __name__, url_prefix="/_page/spaces")

    @routes.before_request
    def refuse_forms() -> None:
        # Another site can post a form here, but cannot send this type without our consent.
        if request.method == "POST" and request.mimetype != "application/octet-stream":
            abort(415)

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

    @routes.errorhandler(IsgenError)
    def refuse(error: IsgenError) -> tuple[Response, int]:
        # A refusal is an ordinary answer for the page to show, but must not be saved as the export.
        return jsonify(refusal=str(error)), 200 if request.method == "POST" else 404

    return routes


def _upload() -> bytes:
    request.max_content_length = MOST_UPLOAD_BYTES
    try:
        return request.get_data()
    except RequestEntityTooLarge:
        raise InputError(f"The file {TOO_LARGE}") from None


def _fitted(space: SpaceRecord) -> Response:
    return jsonify(space=space.name, message=f"Fitted {space.name} to {counted(space.instances, 'dataset')}.")
