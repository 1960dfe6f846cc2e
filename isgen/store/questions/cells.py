"""What an answer needs besides its own rows. None of it is worth the start of a console's process."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from sqlalchemy import Connection, bindparam, func, select, text

from isgen.store.questions.sql import (
    counting_runs,
    datasets_sql,
    other_origins_sql,
    parameter_settings_sql,
    run_states_sql,
    unfinished_sql,
)
from isgen.store.questions.terms import Question, RunState
from isgen.store.schema import data_inst, dataset, evaluation, experiment, metric_value


def unfinished_counts(connection: Connection, q: Question) -> dict[str, int]:
    """By status."""
    return dict(_rows(connection, f"SELECT status, count(*) FROM ({unfinished_sql(q)}) runs GROUP BY status"))


def run_states(connection: Connection, q: Question) -> dict[str, dict[int, RunState]]:
    """By algorithm and dataset id."""
    found: dict[str, dict[int, RunState]] = defaultdict(dict)
    for algorithm, did, state in _rows(connection, run_states_sql(q)):
        found[algorithm][did] = RunState(state)
    return dict(found)


def dataset_names(connection: Connection, q: Question) -> dict[int, str]:
    return dict(_rows(connection, datasets_sql(q)))


def other_origins(connection: Connection, q: Question) -> dict[str, int]:
    return dict(_rows(connection, other_origins_sql(q)))


def parameter_settings(connection: Connection, q: Question) -> pd.DataFrame:
    """By liid, the settings as JSON and the parameter's value."""
    rows = _rows(connection, parameter_settings_sql(q))
    return pd.DataFrame(rows, columns=["liid", "settings", "value"]).set_index("liid")


def _rows(connection: Connection, sql: str) -> list[Any]:
    return list(connection.exec_driver_sql(sql, execution_options={"no_parameters": True}))


def scores_of_settings(connection: Connection, q: Question, liids: Sequence[int]) -> pd.DataFrame:
    """A row for each run, with its liid, did, origin, numbered source and score. NaN did not finish."""
    source = func.coalesce(dataset.c.source, dataset.c.name)
    parts = select(data_inst.c.diid, dataset.c.did, dataset.c.origin, source)
    parts = parts.join(dataset).where(data_inst.c.role.in_(["whole", "sample"]))
    tables = pd.DataFrame(connection.execute(parts).all(), columns=["diid", "did", "origin", "source"])
    tables = tables[tables.did.isin(list(dataset_names(connection, q)))].set_index("diid")

    scored, score = experiment.outerjoin(evaluation), evaluation.c.get(q.measure.key)
    if score is None or q.measure.is_extra:
        its_value = (metric_value.c.eid == experiment.c.eid) & (metric_value.c.metric == q.measure.key)
        scored, score = experiment.outerjoin(metric_value, its_value), metric_value.c.value
    runs = select(experiment.c.data_inst, experiment.c.learner_inst, score).select_from(scored)
    runs = runs.where(
        experiment.c.learner_inst.in_(bindparam("liids", list(liids), literal_execute=True)),
        score.is_not(None) | (experiment.c.status != "ok"),
    )
    runs = runs.where(*(text(each) for each in counting_runs(q, "experiment")))
    runs = runs.where(experiment.c.data_inst.in_(tables.index.tolist())) if q.dataset else runs
    # The driver's own tuples take half the time of SQLAlchemy's rows.
    with connection.execute(runs) as result:
        diids, liid, scores = np.array(result.cursor.fetchall(), dtype=np.float64).reshape(-1, 3).T
    rows = tables.index.get_indexer(pd.Index(diids.astype(np.int64)))
    kept = rows >= 0
    found = tables.assign(source=pd.factorize(tables.source)[0]).iloc[rows[kept]].reset_index(drop=True)
    return found.assign(liid=liid[kept].astype(np.int64), score=scores[kept])
