"""The map's content under the browser's choices. It lasts for one request."""

from isgen.arrays import Point
from isgen.callbacks.choices import question_of
from isgen.errors import InputError
from isgen.plots import MapPoint
from isgen.services import Services
from isgen.services.spaces.map_content import OURS, MapContent
from isgen.space.selector import Recommendation
from isgen.space.study import Study


class Scene(MapContent):
    @classmethod
    def of(cls, services: Services, choices: object) -> "Scene":
        return cls(services, question_of(services, choices))

    @property
    def refusal(self) -> str | None:
        """Why nothing can be generated here, if so."""
        if self.space.measurable:
            return None
        return (
            f"The space {self.space.name} is for viewing only: it is made of features that isgen cannot "
            "measure, so it could not tell where a new dataset lands. Choose another space to generate."
        )

    def study_of(self, point: MapPoint) -> Study:
        """The population that a point belongs to, since different ones are never pooled."""
        if point.origin == "published":
            return self._study("published")
        is_chosen = point.origin == "imported" or self.question.population in OURS
        return self.study if is_chosen else self._study("all")

    def point(self, key: object) -> MapPoint:
        found = next((point for point in self.points if point.id == key), None)
        if found is None:
            raise InputError("There is no such dataset on this map.")
        return found

    def algorithm(self, name: object, fallback: int = 0) -> str:
        """The algorithm that the browser named if it is known here, or else the one at this index."""
        known = self.algorithms or [""]
        return str(name) if name in known else known[fallback % len(known)]

    def recommendation_at(self, z: Point) -> Recommendation | None:
        return self.study.selector.for_point(z) if self.study.selector else None
