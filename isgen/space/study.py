"""One population of datasets in one space, with what its results say about the algorithms."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, fields
from functools import cached_property, lru_cache
from itertools import compress
from typing import Literal, get_args

import numpy as np

from isgen._support.arrays import Bools, Floats, Ints
from isgen.data.write import write_csv
from isgen.features.registry import ALL_FEATURES, PAPER_FEATURES
from isgen.space import footprints
from isgen.space.footprints import Footprint, GoodRule, RuleKind, footprint, validated_purity
from isgen.space.means import CommonResults
from isgen.space.metadata import Metadata
from isgen.space.selector import FEWEST_SOURCES, Recommendation, Selector
from isgen.space.space import Projection

Kind = Literal["good", "best"]
KINDS: tuple[Kind, ...] = get_args(Kind)
REMEMBERED_FOOTPRINTS = 512


@dataclass(frozen=True, eq=False, kw_only=True)
class Study(Metadata):
    projection: Projection

    @classmethod
    def of(cls, table: Metadata, projection: Projection) -> "Study":
        given = {field.name: getattr(table, field.name) for field in fields(Metadata)}
        return cls(**given, projection=projection)

    @cached_property
    def z(self) -> Floats:
        return self.projection.project(self.features)

    def good(self, rule: GoodRule) -> Bools:
        return rule.good(self.errors, self.baselines, self.sizes, self.comparable)

    @cached_property
    def best(self) -> Bools:
        return footprints.best(self.errors, self.comparable, self.rounding)

    @cached_property
    def weak(self) -> Bools:
        """A failed run is weak too. Only a study that has sizes can tell."""
        assert self.sizes is not None
        return footprints.weak(self.errors, self.sizes, self.comparable) | self.failed

    def weak_footprint(self, algorithm: str) -> Footprint:
        column = self.algorithms.index(algorithm)
        return self._footprint(column, self.weak[:, column].tobytes())

    @cached_property
    def counts(self) -> dict[str, int]:
        """How many of the datasets each algorithm has run on."""
        return dict(zip(self.algorithms, self.tried.sum(axis=0).tolist(), strict=True))

    @property
    def apart(self) -> list[str]:
        """The algorithms that ran on too few datasets to stand beside the others."""
        return list(compress(self.algorithms, ~self.comparable))

    @cached_property
    def common(self) -> CommonResults:
        return CommonResults.of(self)

    @property
    def mean_errors(self) -> Floats:
        """Each algorithm's mean, as the selector's is taken."""
        return self.common.means

    @property
    def usual_rule(self) -> RuleKind:
        """No fixed threshold suits costs, which may be of any size."""
        return "baseline" if self.scale.is_error else "relative"

    def footprints(self, rule: GoodRule, kind: Kind) -> dict[str, Footprint]:
        return {name: self._footprint(column, labels) for name, column, labels in self._labels(rule, kind)}

    def validated_purity(self, rule: GoodRule, kind: Kind) -> dict[str, float | None]:
        """Cross-validate a footprint's purity. None if it is empty, or no held-out dataset fell inside."""
        return {
            name: None if self._footprint(column, labels).empty else self._purity(column, labels)
            for name, column, labels in self._labels(rule, kind)
        }

    def conditions(self, rule: GoodRule) -> dict[str, str | float]:
        """What the footprints depend on, which every row of an export repeats."""
        return {
            "rule": rule.kind,
            "threshold": rule.threshold,
            "space": self.projection.name,
            "metric": self.metric or self.scale.noun,
            "population": self.population,
        }

    def footprints_csv(self, rule: GoodRule) -> bytes:
        """Write the footprints' closed rings as CSV, a row for each vertex. Hole 0 is the outer ring."""
        conditions = self.conditions(rule)
        rows = (
            (algorithm, kind, island, hole, z1, z2, algorithm not in self.unavailable, *conditions.values())
            for kind in KINDS
            for algorithm, found in self.footprints(rule, kind).items()
            for island, polygon in enumerate(found.polygons, 1)
            for hole, ring in enumerate((polygon.shell, *polygon.holes))
            for z1, z2 in ring.tolist()
        )
        return write_csv(
            [("algorithm", "footprint", "island", "hole", "z1", "z2", "can_run", *conditions), *rows]
        )

    @cached_property
    def selector(self) -> Selector | None:
        """Fit a selector among the algorithms run on most datasets. None if too few have them all."""
        rows = self.common.rows
        if len(np.unique(self.relatives[rows])) < FEWEST_SOURCES:
            return None
        known = self._telling(self.features if self.profiles is None else self.profiles)
        spare = 0 if self.profiles is None else len(PAPER_FEATURES.keys)
        common = self.common
        return Selector(
            common.algorithms, common.evidence, self.z[rows], known[rows], spare, self.unavailable
        )

    def learns_from(self, key: int | str) -> bool:
        """Whether the selector learns from a stored dataset, or from a table's row with this map id."""
        if self.ids is not None:
            return key in self.ids[self.common.rows].tolist()
        return isinstance(key, str) and int(key.rpartition(":")[2]) in self.common.rows

    def recommend(self, values: Mapping[str, float]) -> Recommendation | None:
        """From a dataset's features by key, or from a foreign table's row in the order of its columns."""
        measured = self.feature_set if self.profiles is None else ALL_FEATURES
        features = measured.vector(values) if measured else np.array(list(values.values()))
        return self.selector.for_features(self._telling(features)) if self.selector else None

    def _telling(self, features: Floats) -> Floats:
        """Our own datasets are told apart by all their features, whichever the space is made of."""
        return (
            self.projection.standardise(features)
            if self.profiles is None
            else ALL_FEATURES.transform(features)
        )

    def _labels(self, rule: GoodRule, kind: Kind) -> Iterator[tuple[str, int, bytes]]:
        """Work is remembered by its labels, which a small move of the threshold often leaves as they are."""
        labels = self.good(rule) if kind == "good" else self.best
        for column, name in enumerate(self.algorithms):
            yield name, column, labels[:, column].tobytes()

    def _judged(self, column: int, labels: bytes) -> tuple[Floats, Bools, Ints, Bools]:
        return self.z, np.frombuffer(labels, dtype=bool), self.source_ids, self.tried[:, column]

    @cached_property
    def _footprint(self) -> Callable[[int, bytes], Footprint]:
        return lru_cache(REMEMBERED_FOOTPRINTS)(lambda *key: footprint(*self._judged(*key)))

    @cached_property
    def _purity(self) -> Callable[[int, bytes], float | None]:
        return lru_cache(REMEMBERED_FOOTPRINTS)(
            lambda *key: validated_purity(*self._judged(*key), kept_together=self.relatives)
        )
