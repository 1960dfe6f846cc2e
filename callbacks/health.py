"""The health check, for a proxy or a container's runtime."""

from flask import Flask, Response

from isgen.store import Database, StorageError


def register(server: Flask, database: Database) -> None:
    @server.get("/healthz")
    def health() -> Response:
        try:
            database.ping()
        except StorageError:
            # This route needs no token, so it does not give the error, which names the database.
            return Response("isgen cannot use its database.\n", 503, mimetype="text/plain")
        return Response("ok\n", mimetype="text/plain")
