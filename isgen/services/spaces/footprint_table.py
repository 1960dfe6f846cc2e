"""The figures of every algorithm's footprints, as one table."""

import math
from typing import NamedTuple

from isgen.data.write import write_csv
from isgen.space.footprints import Footprint, GoodRule
from isgen.space.study import KINDS, Study


class FootprintMeasures(NamedTuple):
    """An empty footprint has an area of 0 and nothing else."""

    area: float
    density: float | None = None
    purity: float | None = None
    validated_purity: float | None = None


class FootprintRow(NamedTuple):
    algorithm: str
    mean_error: float | None
    failed_runs: int
    measures: list[FootprintMeasures]
    """One for each of ``KINDS``."""
    datasets_in_mean: int
    can_run: bool
    datasets: int
    """Those that it has run on, and that its footprints are drawn from."""


def footprint_table(study: Study, rule: GoodRule) -> list[FootprintRow]:
    found = [(study.footprints(rule, kind), study.validated_purity(rule, kind)) for kind in KINDS]
    runs = zip(study.algorithms, study.mean_errors.tolist(), study.failed.sum(axis=0).tolist(), strict=True)
    return [
        FootprintRow(
            name,
            None if math.isnan(mean) else mean,
            failed,
            [_measures(shapes[name], purities[name]) for shapes, purities in found],
            study.common.counts.get(name, 0),
            name not in study.unavailable,
            study.counts[name],
        )
        for name, mean, failed in runs
    ]


def footprint_table_csv(study: Study, rule: GoodRule, metric: str) -> bytes:
    """``metric`` names the error, in words."""
    measures = [f"{kind}_{name}" for kind in KINDS for name in FootprintMeasures._fields]
    conditions = study.conditions(rule)
    head = ["algorithm", f"mean_{metric.replace(' ', '_')}", "failed_runs", *measures]
    head += ["datasets_in_mean", "can_run", "datasets", *conditions]
    rows = (
        [*row[:3], *(value for each in row.measures for value in each), *row[4:], *conditions.values()]
        for row in footprint_table(study, rule)
    )
    return write_csv([head, *rows])


def _measures(footprint: Footprint, validated: float | None) -> FootprintMeasures:
    if footprint.empty:
        return FootprintMeasures(0.0)
    return FootprintMeasures(footprint.area, footprint.density, footprint.purity, validated)
