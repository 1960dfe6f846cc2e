"""What the page's private routes have in common."""

from typing import Any

from flask import Blueprint, Response, abort, jsonify, request
from plotly.io.json import to_json_plotly
from werkzeug.exceptions import RequestEntityTooLarge

from isgen.callbacks.inputs import LARGEST_ID
from isgen.errors import InputError, IsgenError
from isgen.store import StorageError

ID = f"int(max={LARGEST_ID})"
_NEEDING_CONSENT = ("application/json", "application/octet-stream")


def page_blueprint(name: str, prefix: str = "") -> Blueprint:
    routes = Blueprint(name, __name__, url_prefix=f"/_page{prefix}")

    @routes.before_request
    def refuse_forms() -> None:
        # Another site can post a form here, but cannot send these types without our consent.
        if request.method == "POST" and request.mimetype not in _NEEDING_CONSENT:
            abort(415)

    @routes.errorhandler(IsgenError)
    def refuse(error: IsgenError) -> tuple[Response, int]:
        # To a POST, a refusal is an ordinary answer for the page to show. It must not be saved as a download.
        status = 503 if isinstance(error, StorageError) else 404
        return jsonify(refusal=str(error)), 200 if request.method == "POST" else status

    return routes


def json_object() -> dict[str, Any]:
    body = request.get_json()
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def uploaded(most_bytes: int, too_large: str) -> bytes:
    request.max_content_length = most_bytes
    try:
        return request.get_data()
    except RequestEntityTooLarge:
        raise InputError(too_large) from None


def answer(**parts: object) -> Response:
    """As JSON, in which components are the trees that assets/paint.js shows."""
    return Response(to_json_plotly(parts), mimetype="application/json")
