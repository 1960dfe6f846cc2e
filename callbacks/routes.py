"""The small calls that assets/server.js makes.

They are not Dash callbacks because Dash merges a callback's rapid triggers, and no click may be lost.
"""

import secrets
import zlib
from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, jsonify

from isgen.callbacks.downloads import table_file
from isgen.callbacks.exchange import ID, json_object, page_blueprint
from isgen.callbacks.inputs import checked_id, is_blank, point_of, request_settings, target_of, typed_number
from isgen.callbacks.map_scene import Scene
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator import Request
from isgen.layouts.batch_card import batch_version
from isgen.layouts.job_list import card_version
from isgen.layouts.map_data import reach_rings
from isgen.layouts.recommendation import prediction_text
from isgen.services import Services
from isgen.services.experiments.stored_runs import SCORE, VERIFY

QUICK_TO_DRAW, REDRAW_MS_PER_DATASET = 2000, 0.4
"""A larger map is redrawn less often, or a run of changes would never let it finish."""


def page_routes(services: Services) -> Blueprint:
    routes = page_blueprint("page")
    _add_generating(routes, services)

    @routes.get("/pulse")
    def pulse() -> Response:
        jobs, batches = services.generator.jobs(), services.gaps.batches()
        workers = services.jobs.workers()
        others = [*services.run_jobs.recent(VERIFY), *services.run_jobs.recent(SCORE)]
        catalogue = _digest(services.spaces.version(), services.algorithms.added())
        return jsonify(
            datasets=services.analysis.version(),
            jobs=_digest(workers, *map(card_version, jobs), *map(batch_version, batches)),
            pace=max(services.datasets.count() - QUICK_TO_DRAW, 0) * REDRAW_MS_PER_DATASET,
            stores={
                "catalogue-version": catalogue,
                "names-version": _digest(catalogue, services.datasets.version()),
                "evaluating": _digest(services.evaluator.version(), services.uploads.recent()),
                "experiment-jobs": _digest(services.sweeps.recent(), others),
            },
            busy=workers.ready > 0
            and (any(job.active for job in jobs) or any(batch.active for batch in batches)),
        )

    @routes.post(f"/datasets/<{ID}:dataset_id>/evaluate")
    def evaluate(dataset_id: int) -> Response:
        return jsonify(id=services.evaluator.submit(dataset_id))

    @routes.post("/published")
    def fetch_published() -> Response:
        return jsonify(rows=services.spaces.import_published())

    @routes.post("/recommendation")
    def recommend() -> Response:
        asked = json_object()
        z = point_of(asked.get("target"))
        found = Scene.of(services, asked.get("choices")).recommendation_at(z) if z else None
        return jsonify(advice=found and f"Try {found.algorithm}: {prediction_text(found.predictions[0])}")

    @routes.post(f"/jobs/<{ID}:job_id>/<any(cancel, dismiss):change>")
    def change_job(job_id: int, change: str) -> Response:
        (services.jobs.cancel if change == "cancel" else services.jobs.dismiss)(job_id)
        return jsonify(id=job_id)

    return routes


def _add_generating(routes: Blueprint, services: Services) -> None:
    def wanted(order: dict[str, Any], aim: Callable[[Scene, dict[str, Any]], dict[str, Any]]) -> Request:
        scene = Scene.of(services, order.get("choices"))
        if scene.refusal:
            raise InputError(scene.refusal)
        settings = request_settings(order.get("settings", {}))
        return Request(**aim(scene, order), **settings, space=scene.space.name)

    @routes.post("/jobs")
    def submit() -> Response:
        order = json_object()
        request = wanted(order, _aim)
        original = None if request.original is None else services.datasets.table(checked_id(order["like"]))
        return jsonify(id=services.generator.submit(request, original))

    @routes.post("/batches")
    def fill_gaps() -> Response:
        order = json_object()
        count: Any = typed_number(order.get("gaps"))  # The service checks it, and the lasso.
        return jsonify(id=services.gaps.submit(wanted(order, _anywhere), count, order.get("within")))

    @routes.post("/reach")
    def reach() -> Response:
        return jsonify(reach_rings(services.generator.reach(wanted(json_object(), _anywhere))))

    @routes.post(f"/datasets/<{ID}:dataset_id>/sample")
    def sample(dataset_id: int) -> Response:
        order = json_object()
        given: dict[str, Any] = {name: typed_number(order.get(name)) for name in ("rows", "seed")}
        seed = secrets.randbits(32) if given["seed"] is None else given["seed"]
        table = services.recipes.sample(dataset_id, given["rows"], seed)
        name = f"{services.datasets.get(dataset_id).name}-seed-{seed}"
        return table_file(table, name, str(order.get("format", "csv")))


def _digest(*things: object) -> int:
    return zlib.crc32(repr(things).encode())


def _anywhere(_scene: Scene, _order: dict[str, Any]) -> dict[str, Any]:
    """For a question about the settings alone."""
    return {"target": (0, 0)}


def _aim(scene: Scene, order: dict[str, Any]) -> dict[str, Any]:
    if "favour" in order:
        near = None if is_blank(order.get("target")) else target_of(order["target"])
        return {"favour": order["favour"], "over": order.get("over"), "target": near}
    if "like" not in order:
        return {"target": target_of(order.get("target"))}
    if order.get("match") not in ("table", "position", "features"):
        raise InputError("A dataset can be matched by 'table', 'position' or 'features'.")
    model = scene.point(order["like"])
    if order["match"] == "table":
        return {"original": model.name}
    if order["match"] == "position":
        return {"target": model.z}
    return {"features": {key: model.values[key] for key in FEATURE_KEYS}}
