"""What is on the map under one set of choices. It lasts for one request, and reads only what is asked for."""

from dataclasses import dataclass
from functools import cached_property

from isgen.arrays import Point
from isgen.callbacks.choices import Question, question_of
from isgen.errors import InputError
from isgen.experiments.metrics import Metric
from isgen.layouts.dataset_ranking import METRIC_WORDS
from isgen.layouts.map_points import column_key, stored_points, table_points
from isgen.plots import COLOURINGS, MapPoint
from isgen.plots.colourings import ByValue
from isgen.services import ErrorTable, Services
from isgen.services.analysis import Population
from isgen.services.space_records import SpaceRecord
from isgen.space.selector import Recommendation
from isgen.space.study import Study

_OURS = ("all", "real")


@dataclass(frozen=True)
class Scene:
    services: Services
    question: Question

    @classmethod
    def of(cls, services: Services, choices: object) -> "Scene":
        return cls(services, question_of(services, choices))

    @cached_property
    def space(self) -> SpaceRecord:
        return self.services.spaces.get(self.question.space)

    @property
    def refusal(self) -> str | None:
        """Why nothing can be generated here, if so."""
        if self.space.measurable:
            return None
        return (
            f"The space {self.space.name} is for viewing only: it is made of features that isgen cannot "
            "measure, so it could not tell where a new dataset lands. Choose another space to generate."
        )

    @property
    def metric(self) -> Metric:
        """Tables from elsewhere have one kind of error only."""
        return self.question.metric if self.question.population in _OURS else "weighted_error"

    @property
    def metric_words(self) -> str:
        return "error" if self.question.population == "table" else METRIC_WORDS[self.metric]

    @cached_property
    def study(self) -> Study:
        """The datasets that count in footprints and recommendations."""
        return self._study(self.question.population)

    def study_of(self, point: MapPoint) -> Study:
        """The population that a point belongs to, since different ones are never pooled."""
        if point.origin == "published":
            return self._study("published")
        is_chosen = point.origin == "imported" or self.question.population in _OURS
        return self.study if is_chosen else self._study("all")

    @cached_property
    def points(self) -> list[MapPoint]:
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

    def point(self, key: object) -> MapPoint:
        found = next((point for point in self.points if point.id == key), None)
        if found is None:
            raise InputError("There is no such dataset on this map.")
        return found

    @property
    def algorithms(self) -> list[str]:
        ours = self._errors.algorithms if self.space.measurable else ()
        return list(dict.fromkeys((*ours, *self.study.algorithms)))

    def algorithm(self, name: object, fallback: int = 0) -> str:
        """The algorithm that the browser named if it is known here, or else the one at this index."""
        known = self.algorithms or [""]
        return str(name) if name in known else known[fallback % len(known)]

    @property
    def values(self) -> dict[str, ByValue]:
        """The sizes and features that the map can be coloured by."""
        if self.space.measurable:
            return COLOURINGS
        meaning = "A column of the imported table."
        columns = (ByValue(column_key(name), name, "Features", meaning) for name in self.space.feature_names)
        return {column.key: column for column in columns}

    def recommendation_at(self, z: Point) -> Recommendation | None:
        return self.study.selector.for_point(z) if self.study.selector else None

    @cached_property
    def _errors(self) -> ErrorTable:
        return self.services.results.table(self.metric)

    def _study(self, population: Population) -> Study:
        return self.services.analysis.study(self.space.name, population, self.metric)
