"""What is on the map, for the page and for notebooks. Only what is asked for is read."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from isgen.experiments.metrics import Metric
from isgen.plots import COLOURINGS, Colouring, MapPoint, Theme
from isgen.plots.by_performance import METRIC_WORDS, by_performance
from isgen.plots.colourings import ByValue
from isgen.plots.footprints import footprint_colour, outline
from isgen.plots.style import Trace
from isgen.services.services import Services
from isgen.services.spaces.analysis import Population
from isgen.services.spaces.map_points import column_key, stored_points, table_points
from isgen.services.spaces.space_records import SpaceRecord
from isgen.space.footprints.footprint import Footprint
from isgen.space.footprints.goodness import GoodRule
from isgen.space.study import Kind, Study
from isgen.store.experiments.records import ErrorTable

OURS = ("all", "real")


class MapQuestion(NamedTuple):
    space: str
    population: Population
    metric: Metric
    rule: GoodRule

    def study(self, services: Services) -> Study:
        return services.analysis.study(space=self.space, population=self.population, metric=self.metric)


@dataclass(frozen=True)
class MapContent:
    services: Services
    question: MapQuestion

    @cached_property
    def space(self) -> SpaceRecord:
        return self.services.spaces.get(self.question.space)

    @property
    def metric(self) -> Metric:
        """Tables from elsewhere have one kind of error only."""
        return self.question.metric if self.question.population in OURS else "weighted_error"

    @property
    def metric_words(self) -> str:
        return "error" if self.question.population == "table" else METRIC_WORDS[self.metric]

    @cached_property
    def study(self) -> Study:
        """The datasets that count in footprints and recommendations."""
        return self._study(self.question.population)

    @cached_property
    def points(self) -> list[MapPoint]:
        analysis = self.services.analysis
        return analysis.map_points.get(self.question, analysis.version, self._read_points)

    def _read_points(self) -> list[MapPoint]:
        rule, points = self.question.rule, []
        if self.question.population == "table":
            points += table_points(self.study, "imported", f"table:{self.space.name}", rule)
        if not self.space.measurable:
            return points
        if self.services.spaces.has_published():
            published = table_points(self._study("published"), "published", "published", rule)
            comparable = self.metric == "weighted_error"
            points += published if comparable else [point._replace(performance=None) for point in published]
        stored = self.services.datasets.points()
        return points + stored_points(
            stored, self.space.projection.project(stored.features), self._errors, rule
        )

    @property
    def algorithms(self) -> list[str]:
        ours = self._errors.algorithms if self.space.measurable else ()
        return list(dict.fromkeys((*ours, *self.study.algorithms)))

    @property
    def values(self) -> dict[str, ByValue]:
        """The sizes and features that the map can be coloured by."""
        if self.space.measurable:
            return COLOURINGS
        meaning = "A column of the imported table."
        columns = (ByValue(column_key(name), name, "Features", meaning) for name in self.space.feature_names)
        return {column.key: column for column in columns}

    def colouring(self, key: str, pair: tuple[str, str] = ("", "")) -> Colouring:
        """``key`` is one of the values, or error, difference, best or good. The first two read ``pair``."""
        return self.values.get(key) or by_performance(
            key, pair, self.metric_words, self.algorithms, self.points
        )

    def footprint(self, algorithm: str, kind: Kind) -> Footprint | None:
        """None where the datasets that count have no results of this algorithm."""
        return self.study.footprints(self.question.rule, kind).get(algorithm)

    def outline(self, algorithm: str, kind: Kind, theme: Theme) -> list[Trace]:
        found = self.footprint(algorithm, kind)
        whose = ", published" if self.question.population == "published" else ""
        name = f"{algorithm} is {kind}{whose}"
        return outline(found, footprint_colour(kind, theme), name=name) if found else []

    @cached_property
    def _errors(self) -> ErrorTable:
        return self.services.results.table(self.metric)

    def _study(self, population: Population) -> Study:
        return self.services.analysis.study(self.space.name, population, self.metric)
