"""A mark for flawed datasets, one source for related generated ones, and the metric of earlier duels."""

import re

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"


def upgrade() -> None:
    op.add_column("dataset", sa.Column("flawed", sa.Boolean, nullable=False, server_default=sa.false()))
    connection = op.get_bind()
    dataset = sa.table("dataset", *map(sa.column, ("did", "name", "source")))
    generation = sa.table(
        "generation", sa.column("did"), sa.column("request", sa.JSON), sa.column("duel", sa.JSON)
    )
    sources = {row.name: row.source or row.name for row in connection.execute(sa.select(dataset))}
    made = sa.select(generation, dataset.c.name).join_from(
        generation, dataset, dataset.c.did == generation.c.did
    )
    for did, request, duel, name in connection.execute(made.order_by(generation.c.did)).all():
        series = re.match(r"series-\d+", name)
        if relative := request.get("original") or (series and series[0]):
            sources[name] = sources.get(relative, relative)
            connection.execute(dataset.update().where(dataset.c.did == did).values(source=sources[name]))
        if duel:
            weighted = duel | {"metric": "weighted_error"}
            connection.execute(generation.update().where(generation.c.did == did).values(duel=weighted))
