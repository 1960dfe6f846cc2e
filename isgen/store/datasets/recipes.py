"""The models of generated datasets, and what has been worked out from them."""

import zlib
from uuid import uuid4

from sqlalchemy import Connection, select

from isgen._support.arrays import Floats
from isgen.errors import IsgenError
from isgen.store import stamps
from isgen.store.schema import generation, has_id, recipe


def pack(text: str) -> bytes:
    return zlib.compress(text.encode(), level=3)


def add(connection: Connection, dataset_id: int, packed: bytes) -> None:
    connection.execute(recipe.insert().values(did=dataset_id, packed=packed))


def text(connection: Connection, dataset_id: int) -> str | None:
    packed = connection.scalar(select(recipe.c.packed).where(has_id(recipe.c.did, dataset_id)))
    try:
        return None if packed is None else zlib.decompress(packed).decode()
    except zlib.error as error:
        raise IsgenError(f"The stored recipe is damaged ({error}).") from None


def put_study(
    connection: Connection, dataset_id: int, bayes_error: float | None, fresh_features: Floats
) -> None:
    """It counts as a result, so the map's points need not be drawn again."""
    stamps.write(connection, "results", uuid4().hex)
    values = {"bayes_error": bayes_error, "fresh_features": fresh_features.tolist()}
    connection.execute(generation.update().where(generation.c.did == dataset_id).values(values))
