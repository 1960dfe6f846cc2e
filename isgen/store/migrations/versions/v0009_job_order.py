"""New priorities for the active jobs, and a new start for the evaluations that an outage may have failed."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

_ASKED = 62
_ACTIVE = "state IN ('queued', 'running')"


def upgrade() -> None:
    op.execute(
        f"UPDATE job SET priority = {_ASKED} "
        f"WHERE {_ACTIVE} AND kind IN ('sweep', 'sweep-part', 'gaps', 'gap', 'score')"
    )
    _keep_the_maps_sweeps_in_the_background()
    # An outage used to count as a worker's death, and the rows cannot tell the two apart.
    op.execute(
        "UPDATE job SET state = 'queued', priority = 25, attempts = 0, error = NULL, finished_at = NULL "
        "WHERE state = 'failed' AND error LIKE 'The job''s worker died or froze%' "
        "AND jid IN (SELECT max(jid) FROM job WHERE kind = 'evaluate' AND did IS NOT NULL GROUP BY did)"
    )
    op.execute(
        "UPDATE job SET priority = CASE priority WHEN 60 THEN 30 ELSE 25 END "
        f"WHERE {_ACTIVE} AND kind = 'evaluate' AND priority IN (50, 60)"
    )


def _keep_the_maps_sweeps_in_the_background() -> None:
    """Putting an algorithm on the map queued a sweep of it alone, at its defaults, on all datasets."""
    connection = op.get_bind()
    job = sa.table("job", *map(sa.column, ("jid", "parent", "priority")), sa.column("payload", sa.JSON))
    shown = [[name] for name in connection.scalars(sa.text("SELECT name FROM map_choice WHERE shown"))]
    plan = {"design": "defaults", "repeats": 1, "datasets": []}
    sweeps = sa.select(job.c.jid, job.c.payload).where(sa.text(f"kind = 'sweep' AND {_ACTIVE}"))
    for jid, payload in connection.execute(sweeps).all():
        if payload["algorithms"] in shown and plan.items() <= payload.items():
            connection.execute(
                job.update().where(job.c.jid == jid).values(payload=payload | {"for_map": True})
            )
            connection.execute(
                job.update().where((job.c.jid == jid) | (job.c.parent == jid)).values(priority=5)
            )
