"""Plain HTTP: the health check, downloads, and the small calls that assets/server.js makes.

Those calls are not Dash callbacks because Dash merges a callback's rapid triggers, and no click may be lost.
"""

import io
import re
import zlib
from typing import Any

from flask import Blueprint, Response, jsonify, request, send_file

from isgen.callbacks.inputs import LARGEST_ID, point_of, request_settings, target_of
from isgen.callbacks.map_scene import Scene
from isgen.data import to_csv
from isgen.errors import InputError, IsgenError
from isgen.features import FEATURE_KEYS
from isgen.generator import Request
from isgen.layouts.job_list import card_version
from isgen.layouts.recommendation import prediction_text
from isgen.services import NotFoundError, Services

_ID = f"int(max={LARGEST_ID})"


def public_routes(services: Services) -> Blueprint:
    routes = Blueprint("public", __name__)

    @routes.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @routes.get("/datasets/<dataset_id>.csv")
    def download(dataset_id: str) -> Response:
        if not re.fullmatch("[0-9]{1,9}", dataset_id):
            raise NotFoundError("There is no such dataset.")
        record = services.datasets.get(int(dataset_id))
        content = io.BytesIO(to_csv(services.datasets.table(record.id)))
        return send_file(content, "text/csv", as_attachment=True, download_name=file_name(record.name))

    @routes.errorhandler(IsgenError)
    def unavailable(error: IsgenError) -> Response:
        return Response(f"{error}\n", 404, {"X-Content-Type-Options": "nosniff"}, mimetype="text/plain")

    return routes


def file_name(dataset_name: str) -> str:
    stem = re.sub(r"[^\w.-]+", "_", dataset_name)[:100].strip("._-")
    return f"{stem or 'dataset'}.csv"


def page_routes(services: Services) -> Blueprint:
    """Private to the page. Each POST must be JSON, which another site cannot send without our consent."""
    routes = Blueprint("page", __name__, url_prefix="/_page")

    @routes.get("/pulse")
    def pulse() -> Response:
        jobs = services.generator.jobs()
        workers = services.jobs.workers()
        return jsonify(
            datasets=services.analysis.version(),
            jobs=zlib.crc32(repr((workers, *map(card_version, jobs))).encode()),
            busy=workers.ready > 0 and any(job.active for job in jobs),
        )

    @routes.post("/jobs")
    def submit() -> Response:
        order = _json_object()
        scene = Scene.of(services, order.get("choices"))
        if scene.refusal:
            raise InputError(scene.refusal)
        settings = request_settings(order.get("settings", {}))
        wanted = Request(**_aim(scene, order), **settings, space=scene.space.name)
        return jsonify(id=services.generator.submit(wanted))

    @routes.post(f"/datasets/<{_ID}:dataset_id>/evaluate")
    def evaluate(dataset_id: int) -> Response:
        _json_object()
        return jsonify(id=services.evaluator.submit(dataset_id))

    @routes.post("/published")
    def fetch_published() -> Response:
        _json_object()
        return jsonify(rows=services.spaces.import_published())

    @routes.post("/recommendation")
    def recommend() -> Response:
        asked = _json_object()
        z = point_of(asked.get("target"))
        found = Scene.of(services, asked.get("choices")).recommendation_at(z) if z else None
        return jsonify(advice=found and f"Try {found.algorithm}: {prediction_text(found.predictions[0])}")

    @routes.post(f"/jobs/<{_ID}:job_id>/<any(cancel, dismiss):change>")
    def change_job(job_id: int, change: str) -> Response:
        _json_object()
        (services.jobs.cancel if change == "cancel" else services.jobs.dismiss)(job_id)
        return jsonify(id=job_id)

    @routes.errorhandler(IsgenError)
    def refuse(error: IsgenError) -> Response:
        # A refusal is an ordinary answer for the form to show. A 400 would also log an error in the browser.
        return jsonify(refusal=str(error))

    return routes


def _json_object() -> dict[str, Any]:
    body = request.get_json()
    if not isinstance(body, dict):
        raise InputError("The request must be a JSON object.")
    return body


def _aim(scene: Scene, order: dict[str, Any]) -> dict[str, Any]:
    if "like" not in order:
        return {"target": target_of(order.get("target"))}
    if order.get("match") not in ("position", "features"):
        raise InputError("A dataset can be matched by 'position' or by 'features'.")
    model = scene.point(order["like"])
    if order["match"] == "position":
        return {"target": model.z}
    return {"features": {key: model.values[key] for key in FEATURE_KEYS}}
