"""Made-up rows that bring a throwaway database to a size. They are labelled as filler, and mean nothing."""

import numpy as np
from sqlalchemy import Connection, select

from isgen.evaluation.folds import PLAIN
from isgen.evaluation.naming import built_in
from isgen.features import FEATURE_KEYS
from isgen.learners import ALGORITHMS
from isgen.services import Services
from isgen.store.datasets import dataset_changes
from isgen.store.experiments import instantiations, run_changes
from isgen.store.schema import COLUMN_OF_SCORE, data_inst, dataset, evaluation, experiment


def add_datasets(services: Services, total: int) -> None:
    """Blends of the corpus's features, each with a run of the ten algorithms."""
    rng, known = np.random.default_rng(0), services.datasets.points().features
    corners = known[rng.integers(len(known), size=(total - len(known), 3))]
    blends = np.einsum("ij,ijk->ik", rng.dirichlet([0.5] * 3, len(corners)), corners).clip(
        0, [1, 1, 9, 1, 9, *[1] * 5]
    )
    with services.database.write() as connection:
        dataset_changes.begin_change(connection)
        run_changes.begin_change(connection)
        model = (
            connection.execute(select(*list(dataset.c)[1:]).where(dataset.c.name == "iris")).one()._asdict()
        )
        rows = [
            model
            | dict(zip(FEATURE_KEYS, blend, strict=True))
            | {"name": f"filler-{index}", "origin": "generated", "source": None, "folds": PLAIN.description}
            for index, blend in enumerate(blends.tolist())
        ]
        connection.execute(dataset.insert(), rows)
        dids = connection.scalars(select(dataset.c.did).where(dataset.c.name.like("filler-%"))).all()
        whole = {"description": "all rows", "role": "whole", "nr_examples": 150}
        diids = connection.scalars(
            data_inst.insert().returning(data_inst.c.diid), [whole | {"did": did} for did in dids]
        ).all()
        liids = [
            instantiations.learner_inst_id(connection, built_in(name).make({}, 0)) for name in ALGORITHMS
        ]
        _add_runs(connection, [(liid, diid) for diid in diids for liid in liids])


def _add_runs(connection: Connection, pairs: list[tuple[int, int]]) -> None:
    shared = {
        "eval_meth": instantiations.method_id(connection, PLAIN.description, 0),
        "seed": 0,
        "origin": "filler",
        "status": "ok",
        "created_at": 0,
    }
    connection.execute(
        experiment.insert(), [shared | {"learner_inst": liid, "data_inst": diid} for liid, diid in pairs]
    )
    eids = connection.scalars(select(experiment.c.eid).where(experiment.c.origin == "filler")).all()
    errors = np.random.default_rng(0).uniform(0, 0.4, len(eids)).tolist()
    matrix = [[true, named, 50] for true in range(3) for named in range(3)]
    rows = [
        dict.fromkeys(COLUMN_OF_SCORE.values(), error)
        | {"eid": eid, "pred_acc": 1 - error, "conf_mat": matrix}
        for eid, error in zip(eids, errors, strict=True)
    ]
    connection.execute(evaluation.insert(), rows)
