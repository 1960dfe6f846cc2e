"""What is stored of a suite's datasets together: their baselines, their soundness and their jobs."""

from collections.abc import Sequence

from sqlalchemy import Connection, bindparam, select

from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.metrics import METRICS
from isgen.generator import Request
from isgen.store.experiments.instantiations import on_its_folds
from isgen.store.experiments.run_queries import RUNS
from isgen.store.records import ACTIVE_STATES, Json
from isgen.store.schema import (
    data_inst,
    evaluation,
    experiment,
    generation,
    job,
    learner,
    learner_inst,
)

BASELINE_COLUMNS = (*METRICS, "status")
# These are built once, since every card of a batch or a series asks them at each look at the jobs.
_IDS = bindparam("ids", expanding=True, type_=data_inst.c.did.type)
_BASELINES = (
    select(data_inst.c.did, learner.c.name, *evaluation.c[METRICS], experiment.c.status)
    .select_from(RUNS)
    .where(
        data_inst.c.did.in_(_IDS),
        learner.c.name.in_(bindparam("names", expanding=True, type_=learner.c.name.type)),
        learner_inst.c.default,
        on_its_folds(),
        experiment.c.seed == STANDARD_SEED,
    )
    .order_by(experiment.c.eid)
)
_QUALITIES = select(generation.c.quality).where(generation.c.did.in_(_IDS))
_REQUESTS = select(generation.c.request).where(generation.c.did.in_(_IDS)).order_by(generation.c.did)
_WORKED_ON = select(job.c.did).where(
    job.c.did.in_(_IDS),
    job.c.kind == bindparam("kind"),
    job.c.state.in_(ACTIVE_STATES),
    ~job.c.cancel_requested,
)


def baselines(
    connection: Connection, dataset_ids: Sequence[int], algorithms: Sequence[str]
) -> dict[tuple[int, str], Json]:
    """The latest run of each of these algorithms, on the map or not, by dataset and algorithm."""
    return {
        (dataset_id, name): dict(zip(BASELINE_COLUMNS, values, strict=True))
        for dataset_id, name, *values in connection.execute(
            _BASELINES, {"ids": dataset_ids, "names": algorithms}
        )
    }


def duelling_algorithms(connection: Connection, dataset_ids: Sequence[int]) -> list[str]:
    """The algorithms that any of these datasets was made to tell apart."""
    duels = (
        Request.of(**each).duel
        for each in connection.scalars(_REQUESTS, {"ids": dataset_ids})
        if each.get("favour")
    )
    return [name for duel in duels if duel for name in (duel.favour, *duel.over)]


def count_unsound(connection: Connection, dataset_ids: Sequence[int]) -> int:
    qualities = connection.scalars(_QUALITIES, {"ids": dataset_ids})
    return sum(not quality["sound"] for quality in qualities if quality)


def being_worked_on(connection: Connection, kind: str, dataset_ids: Sequence[int]) -> set[int]:
    """Those of these datasets that have a job of this kind queued or running."""
    return set(connection.scalars(_WORKED_ON, {"ids": dataset_ids, "kind": kind}))
