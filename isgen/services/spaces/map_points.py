"""Stored datasets and the rows of imported tables, as the points that the map draws."""

from collections.abc import Sequence
from itertools import compress

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.features.registry import ALL_FEATURES
from isgen.plots import MapPoint, Performance
from isgen.space.footprints import goodness
from isgen.space.footprints.goodness import GoodRule
from isgen.space.study import Study
from isgen.store.experiments.records import ErrorTable
from isgen.store.records import MapPoints


def stored_points(stored: MapPoints, results: ErrorTable, rule: GoodRule) -> list[MapPoint]:
    good = rule.good(results.errors, results.baselines)
    performances = _performances(results.algorithms, results.errors, results.failed, good, final=False)
    # By id, as a dataset may have come or gone between the two reads.
    by_id = dict(zip(results.dataset_ids.tolist(), performances, strict=True))
    keys, values = ALL_FEATURES.keys, stored.profiles.tolist()
    columns = zip(stored.ids.tolist(), stored.names, stored.origins, stored.z.tolist(), values, strict=True)
    return [
        MapPoint(
            id_,
            name,
            origin,
            (z1, z2),
            dict(zip(keys, row, strict=True)),
            id_ in stored.missed,
            by_id.get(id_),
        )
        for id_, name, origin, (z1, z2), row in columns
    ]


def table_points(study: Study, origin: str, prefix: str, rule: GoodRule) -> list[MapPoint]:
    """Each row's id is the prefix and its number."""
    performances = _performances(study.algorithms, study.errors, study.failed, study.good(rule), final=True)
    keys = study.feature_set.keys if study.feature_set else tuple(map(column_key, study.feature_names))
    columns = zip(study.names, study.z.tolist(), study.features.tolist(), performances, strict=True)
    return [
        MapPoint(f"{prefix}:{index}", name, origin, (z1, z2), dict(zip(keys, row, strict=True)), False, known)
        for index, (name, (z1, z2), row, known) in enumerate(columns)
    ]


def column_key(feature_name: str) -> str:
    """Keeps a user's column apart from our own colourings, whatever it is called."""
    return f"column:{feature_name}"


def _performances(
    algorithms: Sequence[str], errors: Floats, failed: Bools, good: Bools, *, final: bool
) -> list[Performance]:
    rows = (table.tolist() for table in (errors, np.isfinite(errors), failed, good, goodness.best(errors)))
    return [
        Performance(
            errors=dict(compress(zip(algorithms, numbers, strict=True), known)),
            failed=frozenset(compress(algorithms, has_failed)),
            good=frozenset(compress(algorithms, is_good)),
            best=tuple(compress(algorithms, is_best)),
            final=final,
        )
        for numbers, known, has_failed, is_good, is_best in zip(*rows, strict=True)
    ]
