"""The public routes: the health check and the downloads."""

import io
import re

from flask import Blueprint, Response, request, send_file

from isgen.data import Dataset, format_named
from isgen.errors import IsgenError
from isgen.services import NotFoundError, Services
from isgen.store import StorageError
from isgen.text import file_stem


def public_routes(services: Services) -> Blueprint:
    routes = Blueprint("public", __name__)

    @routes.get("/healthz")
    def health() -> Response:
        return Response("ok\n", mimetype="text/plain")

    @routes.get("/datasets/<dataset_id>.<ending>")
    def download(dataset_id: str, ending: str) -> Response:
        record = services.datasets.get(_id(dataset_id, "dataset"))
        if ending == "json":
            recipe = services.recipes.text(record.id).encode()
            return attachment(recipe, "application/json", f"{file_stem(record.name)}.json")
        return table_file(services.datasets.table(record.id), record.name, ending)

    @routes.get("/batches/<batch_id>.zip")
    def download_batch(batch_id: str) -> Response:
        number = _id(batch_id, "batch")
        archive = services.gaps.batch_archive(number, request.args.get("format", "csv"))
        return attachment(archive, "application/zip", f"gaps-{number}.zip")

    @routes.errorhandler(IsgenError)
    def unavailable(error: IsgenError) -> Response:
        return Response(f"{error}\n", 503 if isinstance(error, StorageError) else 404, mimetype="text/plain")

    return routes


def table_file(table: Dataset, name: str, format_name: str) -> Response:
    chosen = format_named(format_name)
    return attachment(chosen.write(table), chosen.media_type, file_stem(name) + chosen.suffix)


def attachment(content: bytes, media_type: str, name: str) -> Response:
    return send_file(io.BytesIO(content), media_type, as_attachment=True, download_name=name)


def _id(text: str, kind: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text):
        raise NotFoundError(f"There is no such {kind}.")
    return int(text)
