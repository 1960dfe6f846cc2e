"""Finding or adding what an experiment refers to: learners, settings, parts of datasets and methods.

Call these after ``run_changes.begin_change``, which makes writers take turns.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, Table, select

from isgen.evaluation.folds import FOLDS, GROUPING, PLAIN, STANDARD_SEED, Folding, fold_sizes, used_counts
from isgen.evaluation.machine import Machine, this_description, this_machine
from isgen.evaluation.setups import Instantiation, LearnerInfo, Params
from isgen.store import schema as tables
from isgen.store.records import Json
from isgen.store.schema import dataset


def on_its_folds(seed: int = STANDARD_SEED) -> ColumnElement[bool]:
    """Whether a run counts on its dataset's folds. The query must join the run, its method and its dataset.

    An imported result cannot be made again, so it outlasts new repeats, though not a leak that was closed.
    """
    is_same = tables.eval_meth_inst.c.description == dataset.c.folds + f", seed {seed}"
    return is_same | (tables.experiment.c.origin == "external") & ~dataset.c.folds.contains(GROUPING)


def method_id(connection: Connection, folds: str, seed: int) -> int:
    key, rest = {"description": f"{folds}, seed {seed}"}, {"method": "cross-validation", "folds": folds}
    emiid, is_new = _find_or_add(connection, tables.eval_meth_inst, key, rest)
    if is_new:
        parameters = {"nr_folds": FOLDS, "stratified": True, "seed": seed}
        parameters |= Folding.described_as(folds)._asdict()
        rows = [{"emiid": emiid, "param": name} | _value(value) for name, value in parameters.items()]
        connection.execute(tables.eval_meth_parval.insert(), rows)
    return emiid


def machine_id(connection: Connection, machine: Machine) -> int:
    key = {"description": machine.description}
    return _find_or_add(connection, tables.machine, key, {"speed_factor": machine.speed_factor})[0]


def this_machine_id(connection: Connection) -> int:
    """Its speed is measured only if the database does not know it yet."""
    known = select(tables.machine.c.mach_id).where(tables.machine.c.description == this_description())
    return connection.scalar(known) or machine_id(connection, this_machine())


def learner_inst_id(connection: Connection, instantiation: Instantiation) -> int:
    return learner_inst_ids(connection, [instantiation])[0]


def learner_inst_ids(connection: Connection, wanted: Sequence[Instantiation]) -> list[int]:
    """For several settings of one learner."""
    info, table = wanted[0].learner, tables.learner_inst
    properties = ("title", "origin", "family", "url", "randomised", "map_position")
    key = {"name": info.name, "version": info.version}
    lid, _ = _find_or_add(connection, tables.learner, key, {name: getattr(info, name) for name in properties})
    by_text = {each.settings_text: each for each in wanted}
    query = select(table.c.settings, table.c.liid).where(table.c.lid == lid, table.c.settings.in_(by_text))
    liids = {row.settings: row.liid for row in connection.execute(query)}
    if new := [text for text in by_text if text not in liids]:
        connection.execute(table.insert(), [{"lid": lid, "default": False, "settings": text} for text in new])
        liids = {row.settings: row.liid for row in connection.execute(query)}
        _add_values(connection, info, lid, {liids[text]: by_text[text].settings for text in new})
    for liid in (liids[text] for text, each in by_text.items() if each.is_default):
        previous_or_this = (table.c.lid == lid) & (table.c.default | (table.c.liid == liid))
        connection.execute(table.update().where(previous_or_this).values(default=table.c.liid == liid))
    return [liids[each.settings_text] for each in wanted]


def _add_values(connection: Connection, info: LearnerInfo, lid: int, settings: Mapping[int, Params]) -> None:
    @cache
    def pid(name: str) -> int:
        described = {
            "default_value": info.defaults.get(name),
            "suggested_values": info.suggested.get(name, []),
        }
        return _find_or_add(connection, tables.learner_parameter, {"lid": lid, "name": name}, described)[0]

    rows = [
        {"liid": liid, "pid": pid(name)} | _value(value)
        for liid, values in settings.items()
        for name, value in values.items()
    ]
    if rows:
        connection.execute(tables.learner_parval.insert(), rows)


class FoldedDataset(NamedTuple):
    did: int
    class_counts: Sequence[int]
    folds: str
    fold_sizes: Sequence[int] = ()
    """Those of grouped folds, which only a run that succeeded can tell."""


def data_inst_ids(connection: Connection, wanted: Sequence[FoldedDataset], seed: int) -> dict[int, int]:
    """For each dataset's id, the instantiation that is cross-validated. Adds its train/test pairs too."""
    parts, dids = [(each, _parts(each, seed)) for each in wanted], [each.did for each in wanted]
    known = _described_ids(connection, dids)
    rows = {(each.did, part["description"]): {"did": each.did} | part for each, its in parts for part in its}
    if new := [row for key, row in rows.items() if key not in known]:
        connection.execute(tables.data_inst.insert(), new)
    stored = _described_ids(connection, dids) if new else known
    emiids = {folds: method_id(connection, folds, seed) for folds in {each.folds for each in wanted}}
    pairs = []
    for each, its in parts:
        used, *halves = (stored[each.did, part["description"]] for part in its)
        if halves and (each.did, its[1]["description"]) not in known:
            shared = {"data_inst": used, "eval_meth": emiids[each.folds]}
            for fold, (train, test) in enumerate(zip(halves[::2], halves[1::2], strict=True)):
                pairs.append(shared | {"trainset": train, "testset": test, "fold": fold})
    if pairs:
        connection.execute(tables.testset_of.insert(), pairs)
    return {each.did: stored[each.did, its[0]["description"]] for each, its in parts}


def _parts(table: FoldedDataset, seed: int) -> list[Json]:
    """The rows that are used, and then each fold's training set and test set, repeat after repeat."""
    used, folding = sum(used_counts(table.class_counts)), Folding.described_as(table.folds)
    parts = [("all rows", "whole", used)]
    if used < sum(table.class_counts):
        parts = [(f"stratified sample of {used} rows, seed {seed}", "sample", used)]
    of_method = "" if folding == PLAIN else f" of {table.folds}"
    for fold, size in enumerate(table.fold_sizes if folding.grouped else fold_sizes(used) * folding.repeats):
        parts.append((f"all but fold {fold}{of_method}, seed {seed}", "train", used - size))
        parts.append((f"fold {fold}{of_method}, seed {seed}", "test", size))
    return [{"description": text, "role": role, "nr_examples": rows} for text, role, rows in parts]


def _described_ids(connection: Connection, dataset_ids: list[int]) -> dict[tuple[int, str], int]:
    table = tables.data_inst
    query = select(table.c.did, table.c.description, table.c.diid).where(table.c.did.in_(dataset_ids))
    return {(did, description): diid for did, description, diid in connection.execute(query)}


def _find_or_add(connection: Connection, table: Table, key: Json, rest: Json) -> tuple[int, bool]:
    """A row's id, and whether it is new."""
    (id_column,) = table.primary_key
    if (found := connection.scalar(select(id_column).filter_by(**key))) is not None:
        return found, False
    return connection.execute(table.insert().returning(id_column), key | rest).scalar_one(), True


def _value(value: object) -> Json:
    """Numbers, with true as 1 and false as 0, compare in ``value``. Everything is also there as text."""
    number = float(value) if isinstance(value, int | float) and abs(value) <= sys.float_info.max else None
    is_text = isinstance(value, str) and value.isprintable()
    return {"value": number, "text_value": value if is_text else json.dumps(value)}
