"""The values of metrics that were computed from stored predictions."""

from collections.abc import Mapping

from sqlalchemy import Connection, exists, func, select

from isgen.store.experiments import run_changes
from isgen.store.schema import evaluation, experiment, metric, metric_value, prediction

_PREDICTED = exists().where(prediction.c.eid == evaluation.c.eid)


def unscored(connection: Connection, name: str) -> list[int]:
    """The experiments that have predictions, and no value yet."""
    scored = exists().where(metric_value.c.eid == evaluation.c.eid, metric_value.c.metric == name)
    return list(connection.scalars(select(evaluation.c.eid).where(_PREDICTED, ~scored)))


def without_predictions(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(evaluation).where(~_PREDICTED)).scalar_one()


def put(
    connection: Connection, name: str, higher_is_better: bool, values: Mapping[int, float | None]
) -> None:
    run_changes.begin_change(connection, to_the_map=False)
    if not connection.execute(
        metric.update().where(metric.c.name == name).values(higher_is_better=higher_is_better)
    ).rowcount:
        connection.execute(metric.insert().values(name=name, higher_is_better=higher_is_better))
    connection.execute(
        metric_value.delete().where(metric_value.c.metric == name, metric_value.c.eid.in_(values))
    )
    if present := list(connection.scalars(select(experiment.c.eid).where(experiment.c.eid.in_(values)))):
        connection.execute(
            metric_value.insert().values(metric=name), [{"eid": eid, "value": values[eid]} for eid in present]
        )


def remove(connection: Connection, name: str) -> None:
    run_changes.begin_change(connection, to_the_map=False)
    connection.execute(metric.delete().where(metric.c.name == name))


def of_experiment(connection: Connection, experiment_id: int) -> dict[str, float | None]:
    query = select(metric_value.c.metric, metric_value.c.value).where(metric_value.c.eid == experiment_id)
    return {row.metric: row.value for row in connection.execute(query)}
