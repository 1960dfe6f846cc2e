"""The algorithms that users have put on the map, and results that were made elsewhere."""

import json
from collections.abc import Mapping
from dataclasses import asdict
from typing import NamedTuple

from sqlalchemy import Connection, func, select

from isgen.evaluation.folds import STANDARD_SEED
from isgen.evaluation.foreign import Code
from isgen.evaluation.metrics import Metric
from isgen.evaluation.setups import Instantiation, LearnerInfo
from isgen.learners.registry import LEARNERS, ON_THE_MAP
from isgen.store import stamps
from isgen.store.clock import Now
from isgen.store.experiments import instantiations, on_the_map, run_changes
from isgen.store.schema import dataset, evaluation, experiment, learner, learner_inst

FIRST_POSITION = 100
"""On the map, they follow the built-in ones."""
_ADDED = learner.c.origin != "built-in"
_SET_ASIDE = " (built-in)"


class AddedAlgorithm(NamedTuple):
    learner: LearnerInfo
    code: Code | None
    """None for an external algorithm, and for an estimator that only its Python session could build."""


def added(connection: Connection) -> list[AddedAlgorithm]:
    query = select(learner, learner_inst.c.settings).join_from(learner, learner_inst)
    query = query.where(_ADDED, learner.c.map_position.is_not(None), learner_inst.c.default)
    fields = ("name", "version", "title", "origin", "randomised")
    return [
        AddedAlgorithm(
            LearnerInfo(
                **{name: row[name] for name in fields}, defaults=json.loads(row["settings"]), suggested={}
            ),
            row["code"] and Code(**row["code"]),
        )
        for row in connection.execute(query.order_by(learner.c.map_position)).mappings()
    ]


def external(connection: Connection) -> tuple[str, ...]:
    return tuple(connection.scalars(select(learner.c.name).where(learner.c.origin == "external")))


def put(connection: Connection, defaults: Instantiation, code: Code | None) -> int:
    """Put it on the map in place of any other version, whose runs stay in the database. Gives its liid."""
    run_changes.begin_change(connection)
    info, last = defaults.learner, select(func.max(learner.c.map_position))
    _set_aside_built_in(connection, info.name)
    on_the_map.choose(connection, info.name, shown=None)
    same_name = learner.c.name == info.name
    position = connection.scalar(last.where(same_name)) or max(
        FIRST_POSITION, (connection.scalar(last) or 0) + 1
    )
    liid = instantiations.learner_inst_id(connection, defaults)
    connection.execute(learner.update().where(same_name).values(map_position=None))
    versions = learner_inst.c.lid.in_(select(learner.c.lid).where(same_name))
    connection.execute(learner_inst.update().where(versions).values(default=learner_inst.c.liid == liid))
    this = learner.update().where(same_name, learner.c.version == info.version)
    connection.execute(this.values(map_position=position, code=code and asdict(code)))
    return liid


def remove(connection: Connection, name: str) -> None:
    """Every version, with its experiments."""
    run_changes.begin_change(connection)
    connection.execute(learner.delete().where(_ADDED, learner.c.name == name))
    on_the_map.choose(connection, name, shown=None)
    for usual in (each.name for each in LEARNERS if each.name.casefold() == name.casefold()):
        set_aside = learner.update().where(~_ADDED, learner.c.name == usual + _SET_ASIDE)
        position = ON_THE_MAP.index(usual) if usual in ON_THE_MAP else None
        connection.execute(set_aside.values(name=usual, map_position=position))
        stamps.write(connection, "shipped_results", "")  # Its shipped runs are stored at the next opening.


def _set_aside_built_in(connection: Connection, name: str) -> None:
    """So that its runs do not count as those of the user's algorithm of that name."""
    namesake = learner.update().where(~_ADDED, func.lower(learner.c.name) == name.lower())
    connection.execute(namesake.values(name=learner.c.name + _SET_ASIDE, map_position=None))


def put_external(
    connection: Connection, defaults: Instantiation, errors: Mapping[int, dict[Metric, float]]
) -> None:
    """Replace an algorithm's results on these datasets. No error at all is a failed run."""
    liid = put(connection, defaults, None)
    query = select(*dataset.c["did", "class_counts", "folds"]).where(dataset.c.did.in_(errors))
    tables = [instantiations.FoldedDataset(*row) for row in connection.execute(query)]
    diids = instantiations.data_inst_ids(connection, tables, STANDARD_SEED)
    insert = experiment.insert().returning(experiment.c.eid)
    insert = insert.values(seed=STANDARD_SEED, origin="external", created_at=Now())
    for did, _, folds, _ in tables:
        emiid = instantiations.method_id(connection, folds, STANDARD_SEED)
        key = {"learner_inst": liid, "data_inst": diids[did], "eval_meth": emiid}
        connection.execute(experiment.delete().filter_by(learner_inst=liid, data_inst=diids[did]))
        given = errors[did]
        ending = {"status": "ok"} if given else {"status": "failed", "reason": "No error was reported."}
        eid = connection.execute(insert, key | ending).scalar_one()
        if given:
            accuracy = 1 - given["error"] if "error" in given else None
            connection.execute(evaluation.insert().values(eid=eid, pred_acc=accuracy, **given))
