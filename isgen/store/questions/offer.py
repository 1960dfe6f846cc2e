"""What the database has runs for, and so what can be asked."""

from collections import defaultdict

from sqlalchemy import Connection, exists, func, select

from isgen.store.questions.terms import MEASURES, Measure, SweptParameter
from isgen.store.schema.datasets import dataset
from isgen.store.schema.experiments import (
    data_inst,
    experiment,
    learner,
    learner_inst,
    learner_parameter,
    learner_parval,
    metric,
)


def measures(connection: Connection) -> list[Measure]:
    extra = connection.execute(select(metric).where(metric.c.name != "log_loss").order_by(metric.c.name))
    return [*MEASURES, *(Measure(name, name, higher, is_extra=True) for name, higher in extra)]


def algorithms(connection: Connection) -> list[str]:
    has_run = exists().where(experiment.c.learner_inst == learner_inst.c.liid)
    query = select(learner.c.name).where(exists().where(learner_inst.c.lid == learner.c.lid, has_run))
    return sorted(set(connection.scalars(query)), key=str.casefold)


def datasets(connection: Connection) -> list[str]:
    query = select(dataset.c.name).where(exists().where(data_inst.c.did == dataset.c.did))
    return sorted(connection.scalars(query), key=str.casefold)


def parameters(connection: Connection, algorithm: str) -> dict[str, SweptParameter]:
    query = select(learner_parameter.c.name, learner_parval.c.value, learner_parval.c.text_value).distinct()
    query = query.select_from(learner_parval.join(learner_parameter).join(learner)).where(
        learner.c.name == algorithm
    )
    found: dict[str, list[tuple[bool, float, str]]] = defaultdict(list)
    for name, value, text in connection.execute(query):
        found[name].append((value is None or text in ("true", "false"), value or 0.0, text))
    return {
        name: SweptParameter(
            tuple(text for *_, text in sorted(values)), not any(is_text for is_text, *_ in values)
        )
        for name, values in sorted(found.items())
    }


def has_versions(connection: Connection) -> bool:
    return bool(connection.scalar(select(func.count() > func.count(learner.c.name.distinct()))))
