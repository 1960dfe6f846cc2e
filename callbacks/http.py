"""The Flask routes: the downloads, and the upload that assets/uploads.js streams."""

import io

from flask import Blueprint, Response, abort, jsonify, request, send_file

from isgen._support.text import file_stem
from isgen.callbacks.address import stored_id
from isgen.data import format_named
from isgen.data.reader.limits import UPLOADED
from isgen.errors import IsgenError
from isgen.services import Services
from isgen.services.datasets.uploads import Staging
from isgen.store import StorageError
from isgen.suites.contrasts.packing import CONTRASTS, pack_contrasts


def routes(services: Services, staging: Staging) -> Blueprint:
    blueprint = Blueprint("isgen", __name__)

    @blueprint.get("/datasets/<dataset_id>.<ending>")
    def download(dataset_id: str, ending: str) -> Response:
        record = services.datasets.get(stored_id(dataset_id))
        if ending == "json":
            recipe = services.recipes.text(record.id).encode()
            return _attachment(recipe, "application/json", f"{file_stem(record.name)}.json")
        chosen = format_named(ending)
        content = chosen.write(services.datasets.table(record.id))
        return _attachment(content, chosen.media_type, file_stem(record.name) + chosen.suffix)

    @blueprint.get("/batches/<batch_id>.zip")
    def download_batch(batch_id: str) -> Response:
        archive = services.gaps.batch_archive(stored_id(batch_id), request.args.get("format", "csv"))
        return _attachment(archive, "application/zip", f"gaps-{stored_id(batch_id)}.zip")

    @blueprint.get("/series/<job_id>.zip")
    def download_series(job_id: str) -> Response:
        archive = services.series.archive(stored_id(job_id), request.args.get("format", "csv"))
        return _attachment(archive, "application/zip", f"series-{stored_id(job_id)}.zip")

    @blueprint.get(f"/suites/{CONTRASTS}.zip")
    def download_contrasts() -> Response:
        archive = pack_contrasts(format_named(request.args.get("format", "csv"))).archive
        return _attachment(archive, "application/zip", f"{CONTRASTS}.zip")

    @blueprint.post("/_page/upload")
    def upload() -> Response:
        # Another site can post a form here, but cannot send this type without our consent.
        if request.mimetype != "application/octet-stream":
            abort(415)
        request.max_content_length = UPLOADED.file_bytes
        return jsonify(key=staging.put(request.args.get("name", ""), request.get_data()))

    @blueprint.errorhandler(IsgenError)
    def unavailable(error: IsgenError) -> Response:
        return Response(f"{error}\n", 503 if isinstance(error, StorageError) else 404, mimetype="text/plain")

    return blueprint


def _attachment(content: bytes, media_type: str, name: str) -> Response:
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)
