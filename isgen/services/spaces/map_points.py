"""Stored datasets and the rows of imported tables, as the points that the map draws."""

from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import compress

import numpy as np

from isgen.arrays import Bools, Floats
from isgen.features.registry import ALL_FEATURES
from isgen.plots import MapPoint, Performance
from isgen.space.footprints import goodness
from isgen.space.footprints.goodness import GoodRule
from isgen.space.rivalry import rounding_of
from isgen.space.study import Study
from isgen.store.experiments.records import ErrorTable
from isgen.store.records import MapPoints


def stored_points(
    stored: MapPoints, results: ErrorTable, rule: GoodRule, usual: Study, unavailable: Collection[str] = ()
) -> list[MapPoint]:
    """As in the ``usual`` study's footprints, an algorithm that ran on few datasets beats no other."""
    rivals = np.isin(results.algorithms, usual.apart, invert=True)
    rounding = rounding_of(results.errors, np.isin(results.algorithms, usual.external))
    performances = _performances(
        results.algorithms,
        results.errors,
        results.failed,
        rule.good(results.errors, results.baselines, results.sizes, rivals),
        goodness.best(results.errors, rivals, rounding),
        final=False,
        unavailable=frozenset(unavailable),
    )
    # By id, as a dataset may have come or gone between the two reads.
    return _points(stored, dict(zip(results.dataset_ids.tolist(), performances, strict=True)))


def awaiting_points(stored: MapPoints) -> list[MapPoint]:
    """With their results still to come."""
    return _points(stored, dict.fromkeys(stored.ids.tolist(), Performance({})))


def table_points(study: Study, origin: str, prefix: str, rule: GoodRule) -> list[MapPoint]:
    """Each row's id is the prefix and its number."""
    rule = GoodRule() if rule.kind == "noise" else rule  # A table does not give its datasets' rows.
    performances = _performances(
        study.algorithms, study.errors, study.failed, study.good(rule), study.best, final=True
    )
    keys = study.feature_set.keys if study.feature_set else tuple(map(column_key, study.feature_names))
    columns = zip(study.names, study.z.tolist(), study.features.tolist(), performances, strict=True)
    return [
        MapPoint(f"{prefix}:{index}", name, origin, (z1, z2), dict(zip(keys, row, strict=True)), False, known)
        for index, (name, (z1, z2), row, known) in enumerate(columns)
    ]


def column_key(feature_name: str) -> str:
    """Keeps a user's column apart from our own colourings, whatever it is called."""
    return f"column:{feature_name}"


def _points(stored: MapPoints, performances: Mapping[int, Performance]) -> list[MapPoint]:
    keys = ALL_FEATURES.keys
    columns = stored.ids.tolist(), stored.names, stored.origins, *stored.z.T.tolist(), stored.profiles
    return [
        MapPoint(
            id_,
            name,
            origin,
            (z1, z2),
            dict(zip(keys, row.tolist(), strict=True)),
            id_ in stored.missed,
            performances.get(id_),
        )
        for id_, name, origin, z1, z2, row in zip(*columns, strict=True)
    ]


def _performances(
    algorithms: Sequence[str],
    errors: Floats,
    failed: Bools,
    good: Bools,
    best: Bools,
    *,
    final: bool,
    unavailable: frozenset[str] = frozenset(),
) -> list[Performance]:
    # Datasets with the same marks share one collection of names, which spares the garbage collector.
    names = cache(lambda marks: tuple(compress(algorithms, marks)))
    name_set = cache(lambda marks: frozenset(names(marks)))
    marks = (map(np.ndarray.tobytes, each) for each in (np.isfinite(errors), failed, good, best))
    return [
        Performance(
            errors=dict(zip(names(known), compress(numbers.tolist(), known), strict=True)),
            failed=name_set(has_failed),
            good=name_set(is_good),
            best=names(is_best),
            final=final,
            unavailable=unavailable,
        )
        for numbers, known, has_failed, is_good, is_best in zip(errors, *marks, strict=True)
    ]
