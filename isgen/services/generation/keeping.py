"""Storing a generated dataset with its recipe, and queueing its evaluation."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from sqlalchemy import Connection

from isgen.data import pack, table_name
from isgen.generator import Generated
from isgen.services.datasets.figures import figures_of
from isgen.services.jobs.kinds import Priority
from isgen.services.jobs.outages import outlast_outage
from isgen.services.jobs.queue import queue_evaluation
from isgen.store import Database
from isgen.store.datasets import dataset_changes, recipes
from isgen.store.jobs import jobs, uploads
from isgen.store.records import Generation


def keeper(
    generated: Generated,
    *,
    evaluation: Priority,
    name: str | None = None,
    job_id: int | None = None,
    relative: str | None = None,
) -> Callable[[Connection], int]:
    """Pack the table and its recipe now, so that the write lock is held only for the inserts."""
    details = Generation(
        request=generated.request,
        target=generated.target,
        mse=generated.mse,
        evaluations=generated.evaluations,
        seconds=generated.seconds,
        duel=generated.duel,
        quality=generated.quality,
        likeness=generated.likeness,
    )
    if name is None and (original := generated.request.original):
        kind = "harder" if generated.request.harder else "moved" if generated.request.place else "lookalike"
        name = f"{table_name(original.replace('/', '-'))[:80]}-{kind}"
    figures = replace(figures_of(generated.dataset, generated.measurement), notes=generated.notes)
    table, recipe = pack(generated.dataset), recipes.pack(generated.recipe.to_text())

    def keep(connection: Connection) -> int:
        dataset_id = dataset_changes.add_generated(connection, figures, table, details, name, relative)
        recipes.add(connection, dataset_id, recipe)
        queue_evaluation(connection, dataset_id, job_id, evaluation)
        if job_id is not None:
            uploads.remove(connection, job_id)
        return dataset_id

    return keep


def keep_once(database: Database, keepers: Sequence[Callable[[Connection], int]]) -> list[int]:
    """Store datasets that were made outside a job, all or none, waiting out an outage. Gives their ids."""
    ids: list[int] = []

    def store() -> list[int]:
        with database.write() as connection:
            # A commit that was cut off may have taken effect, or be about to. This lock waits for it.
            dataset_changes.begin_change(connection)
            if not (ids and jobs.any_on(connection, ids[0])):
                ids[:] = [keep(connection) for keep in keepers]
        return ids

    return outlast_outage(store)
