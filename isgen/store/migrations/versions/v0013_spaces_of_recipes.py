"""A recipe that was made in a fitted space holds that space, which only its request used to name."""

import json
import zlib
from dataclasses import replace

import numpy as np
import sqlalchemy as sa
from alembic import op

from isgen.errors import IsgenError
from isgen.generator import Recipe
from isgen.space import Space

revision = "0013"
down_revision = "0012"

_generation = sa.table("generation", sa.column("did"), sa.column("request", sa.JSON))
_recipe = sa.table("recipe", sa.column("did"), sa.column("packed", sa.LargeBinary))
_space = sa.table("space", sa.column("name"), sa.column("definition", sa.JSON))


def upgrade() -> None:
    connection = op.get_bind()
    definitions = {row.name: row.definition for row in connection.execute(sa.select(_space))}
    for did, request in connection.execute(sa.select(_generation)).all():
        stored = definitions.get(request.get("space"))
        if stored is None or "powers" in stored["scaling"]:
            continue
        packed = connection.scalar(sa.select(_recipe.c.packed).where(_recipe.c.did == did))
        try:
            text = zlib.decompress(packed or b"").decode()
            recipe = Recipe.from_text(text)
        except (zlib.error, IsgenError):  # One damaged recipe must not keep the database from opening.
            continue
        arrays = map(np.array, (stored["scaling"]["mean"], stored["scaling"]["deviation"], stored["matrix"]))
        mean, deviation, matrix = arrays
        # Such recipes are older than the landmarkers, so a space of those is a later one of the same name.
        if "projection" not in json.loads(text) and len(mean) == len(recipe.space.mean):
            text = replace(recipe, space=Space(request["space"], mean, deviation, matrix)).to_text()
            update = _recipe.update().where(_recipe.c.did == did)
            connection.execute(update.values(packed=zlib.compress(text.encode())))
