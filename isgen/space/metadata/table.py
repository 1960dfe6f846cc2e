"""A table of datasets with their features and the algorithms' errors: the field's metadata.csv."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from isgen.arrays import Bools, Floats, Ints
from isgen.data.csv_writer import write_csv
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.features.registry import FeatureSet, set_of
from isgen.space.families import guessed_from, numbered
from isgen.space.metadata.scale import ERROR_RATES, ResultScale
from isgen.space.rivalry import rounding_of
from isgen.text import counted, listed

COMPARABLE_SHARE = 0.9
PUBLISHED_NAMES = (
    "Max_Normalized_Entropy_attributes",
    "Normalized_Entropy_Class_Attribute",
    "Mean_Mutual_Information_Attribute_Class",
    "ErrorRate_Decision_Node",
    "WeightedDist_StdDev",
    "Max_Feature_Efficiency_F3",
    "Collective_Feature_Efficiency_F4",
    "Training_Error_Linear_Classifier_L2",
    "Fraction_Points_Class_Boundary_N1",
    "Nonlinearity_Nearest_Neighbor_Classifier_N4",
)
"""What the paper's authors call the ten features, in the order of ``FEATURE_KEYS``."""


def feature_key(name: str) -> str:
    """Our key for one of the paper's features, under either name. Other names only lose their case."""
    keys = dict(zip(map(str.casefold, PUBLISHED_NAMES), FEATURE_KEYS, strict=True))
    return keys.get(name.casefold(), name.casefold())


class Export(NamedTuple):
    content: bytes
    instances: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False, kw_only=True)
class Metadata:
    names: tuple[str, ...]
    feature_names: tuple[str, ...]
    features: Floats
    algorithms: tuple[str, ...]
    errors: Floats
    """Datasets by algorithms. NaN where a run failed or has not happened."""
    failed: Bools
    scale: ResultScale = ERROR_RATES
    sources: tuple[str, ...] | None = None
    ids: Ints | None = None
    """Only the database's own datasets have ids, baselines and sizes."""
    baselines: Floats | None = None
    sizes: Floats | None = None
    """The rows that decide how far chance moves an error."""
    profiles: Floats | None = None
    """The values of ``ALL_FEATURES``, which only the database's own datasets have."""
    notes: tuple[str, ...] = ()
    population: str = "imported"
    """Which datasets these are, for an export to say."""
    metric: str | None = None
    """None where a file brought the results."""
    in_corpus: Bools | None = None
    unavailable: Mapping[str, str] = field(default_factory=dict)
    """Why some algorithms cannot run, so that the runs which they lack will not come."""
    added: tuple[str, ...] = ()
    """The user's algorithms and the external ones, which workers may be unable to run on a new dataset."""
    external: tuple[str, ...] = ()
    """Those whose errors were imported, and may have been rounded."""

    @property
    def feature_set(self) -> FeatureSet | None:
        """None if isgen cannot measure its features."""
        return set_of(map(feature_key, self.feature_names))

    @property
    def measurable(self) -> bool:
        return self.feature_set is not None

    @property
    def tried(self) -> Bools:
        return self.failed | np.isfinite(self.errors)

    @cached_property
    def families(self) -> Ints:
        """Number the datasets by family. Those with the same number share a weight of one."""
        return np.arange(len(self.names)) if self.sources is None else numbered(self.sources)

    @cached_property
    def relatives(self) -> Ints:
        """Number the datasets that must stay in one fold, by a guess if their families are unknown."""
        return guessed_from(self.names) if self.sources is None else self.families

    @cached_property
    def rounding(self) -> Floats:
        return rounding_of(self.errors, np.isin(self.algorithms, self.external))

    @cached_property
    def comparable(self) -> Bools:
        """Mark the algorithms that ran on nearly all datasets. Only their figures may stand side by side."""
        usual = self.tried_on(COMPARABLE_SHARE, np.ones(len(self.names), dtype=bool))
        return usual if usual.any() else ~usual

    def on_datasets_of(self, algorithm: str) -> Self:
        """With only the datasets that this algorithm has run on, where the others can be compared with it."""
        rows = np.flatnonzero(self.tried[:, self.algorithms.index(algorithm)])
        arrays = ("features", "errors", "failed", "ids", "baselines", "sizes", "profiles", "in_corpus")
        return replace(
            self,
            names=tuple(self.names[row] for row in rows),
            sources=self.sources and tuple(self.sources[row] for row in rows),
            population=f"{self.population}, where {algorithm} has run",
            **{name: values[rows] for name in arrays if (values := getattr(self, name)) is not None},
        )

    def without_rare_algorithms(self) -> Self:
        """Leave out algorithms that were tried on few datasets, which would cost the others their rows."""
        usual = self.tried_on(0.5, np.ones(len(self.names), dtype=bool))
        return self._with_only(usual, "as run on under half of the datasets")

    def tried_on(self, share: float, rows: Bools) -> Bools:
        """Mark the algorithms that were tried on this share of these datasets, or of the corpus's among them.

        So no number of new datasets makes an algorithm with shipped runs a rare one.
        """
        enough = self.tried[rows].sum(axis=0) >= share * rows.sum()
        if self.in_corpus is not None and (shipped := rows & self.in_corpus).any():
            enough |= self.tried[shipped].sum(axis=0) >= share * shipped.sum()
        return np.asarray(enough)

    @property
    def excused(self) -> Bools:
        """Mark the missing runs that no dataset waits for, datasets by algorithms."""
        own = np.zeros(len(self.names), dtype=bool) if self.in_corpus is None else ~self.in_corpus
        of_added = np.outer(own, np.isin(self.algorithms, self.added))
        return np.asarray(~self.tried & (np.isin(self.algorithms, list(self.unavailable)) | of_added))

    def without_stalled_algorithms(self) -> Self:
        """For a result that can have no gaps, and must have every dataset."""
        stalled = np.isin(self.algorithms, list(self.unavailable)) & ~self.tried.all(axis=0)
        return self._with_only(~stalled, "as not installed, and not run on every dataset")

    def _with_only(self, kept: Bools, reason: str) -> Self:
        if kept.all():
            return self
        others = [self.algorithms[column] for column in np.flatnonzero(~kept)]
        return replace(
            self,
            algorithms=tuple(name for name in self.algorithms if name not in others),
            errors=self.errors[:, kept],
            failed=self.failed[:, kept],
            notes=(*self.notes, f"Left out {listed(others)}, {reason}."),
        )

    def export(self, *, keep_failed: bool = False) -> Export:
        """Write a metadata.csv. A row with a missing result is left out, or else the result is NaN."""
        known = np.isfinite(self.errors)
        kept = known.any(axis=1) if keep_failed else known.all(axis=1)
        if not known[kept].any():
            raise InputError("No dataset has a result for every algorithm yet. See `isgen evaluate`.")
        header = [f"feature_{name}" for name in self.feature_names]
        header += [f"algo_{name}" for name in self.algorithms]
        numbers, sources = np.c_[self.features, self.errors].tolist(), self.sources or self.names
        rows = [(self.names[row], sources[row], *numbers[row]) for row in np.flatnonzero(kept)]
        notes = list(self.notes)
        if left := [self.names[row] for row in np.flatnonzero(~kept)]:
            notes.append(
                f"Left out {counted(len(left), 'dataset')} with a failed or missing run: {listed(left)}."
            )
        if gaps := int((~known[kept]).sum()):
            notes.append(f"Wrote NaN for {counted(gaps, 'failed or missing run')}.")
        return Export(write_csv([("Instances", "Source", *header), *rows]), len(rows), tuple(notes))
