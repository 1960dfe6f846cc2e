"""Footprints and the selector for any population in any space, kept until the data change."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Literal

from isgen.errors import InputError
from isgen.evaluation.folds import used_counts
from isgen.evaluation.metrics import ALL_METRICS, Metric, effective_rows, majority_errors
from isgen.features.registry import PAPER_FEATURES
from isgen.plots import MapPoint
from isgen.services.memory import Memory
from isgen.services.spaces.spaces import USUAL_DATASETS, Selection, Spaces

if TYPE_CHECKING:
    from isgen.space.footprints import RuleKind
    from isgen.space.selector import Recommendation
    from isgen.space.study import Study

Population = Selection | Literal["published", "table"]
"""Some of our datasets, the published layer, or the space's own file."""
REMEMBERED_STUDIES = 8


class Analysis:
    def __init__(self, spaces: Spaces) -> None:
        self._spaces = spaces
        self._studies: Memory[Study] = Memory(REMEMBERED_STUDIES)
        self.map_points: Memory[list[MapPoint]] = Memory()

    def version(self) -> str:
        spaces = self._spaces
        unavailable = zlib.crc32(repr(spaces.results.unavailable()).encode())
        return f"{spaces.datasets.version()}-{spaces.results.version()}-{spaces.version()}-{unavailable:x}"

    def populations(self, space: str = "paper", ours: Selection = USUAL_DATASETS) -> dict[str, Population]:
        """Those that a space has, by name."""
        record = self._spaces.get(space)
        present: dict[str, Population] = {"ours": ours} if record.measurable else {}
        if record.features == PAPER_FEATURES and self._spaces.has_published():
            present["published"] = "published"
        if record.origin == "file":
            present["table"] = "table"
        return present

    def study(
        self, space: str = "paper", population: Population = USUAL_DATASETS, metric: Metric = "error"
    ) -> Study:
        """A file has one kind of error, whatever the metric."""
        if metric not in ALL_METRICS:
            raise InputError(f"The metric must be one of {', '.join(ALL_METRICS)}, not {metric!r}.")
        is_file = not isinstance(population, Selection)
        key = (space, population, "error" if is_file else metric)
        version = self._spaces.version if is_file else self.version
        return self._studies.get(key, version, partial(self._new_study, *key))

    def study_of(self, algorithms: tuple[str, ...], metric: Metric, selection: Selection) -> Study:
        """Our datasets on the paper's map, with these algorithms in place of the map's."""
        from isgen.space.study import Study

        table = self._spaces.own_table(selection, metric=metric, algorithms=algorithms)
        return Study.of(table, self._spaces.measurable("paper"))

    def usual_rule(self, space: str, population: Population) -> RuleKind:
        return self.study(space, population).usual_rule if population == "table" else "baseline"

    def recommended(self, features: Mapping[str, float]) -> str | None:
        """The selector's choice, from the datasets that usually count."""
        found = self.study().recommend(features)
        return found.algorithm if found else None

    def recommend(
        self, values: Mapping[str, float], class_counts: Sequence[int], metric: Metric = "error"
    ) -> Recommendation:
        """For a dataset with these features by key, from the datasets that usually count."""
        if (found := self.study(metric=metric).recommend(values)) is None:
            raise InputError(
                "Too few datasets have results to recommend an algorithm.", "See `isgen evaluate`."
            )
        return for_classes(found, class_counts, metric)

    def _new_study(self, space: str, population: Population, metric: Metric) -> Study:
        from isgen.space.study import Study  # It loads shapely and much of scipy.

        spaces = self._spaces
        projection = spaces.get(space).projection if population == "table" else spaces.measurable(space)
        match population:
            case Selection():
                features = spaces.measurable(space).features
                return Study.of(spaces.own_table(population, metric=metric, features=features), projection)
            case "published":
                if spaces.get(space).features != PAPER_FEATURES:
                    raise InputError(
                        f"The published table has no landmarkers, so it has no place in {space!r}."
                    )
                return Study.of(spaces.published_table(), projection)
            case "table":
                return Study.of(spaces.file_table(space), projection)


def for_classes(found: Recommendation, class_counts: Sequence[int], metric: Metric) -> Recommendation:
    """Add what a dataset's class sizes say: the majority's error, and how far chance moves an error."""
    rows = effective_rows(used_counts(class_counts), metric)
    return replace(found, majority_error=majority_errors(class_counts)[metric], rows=rows)
