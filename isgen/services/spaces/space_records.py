"""A space as the database keeps it."""

from dataclasses import asdict, dataclass
from typing import Literal, Self

import numpy as np

from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.services.errors import NotFoundError
from isgen.space import PAPER_SPACE, Space
from isgen.space.metadata.scale import UNSTATED, StatedScale
from isgen.space.projection import Fit, ForeignSpace, PowerScaling, Projection
from isgen.store import Database, space_rows
from isgen.store.records import Json


@dataclass(frozen=True, kw_only=True)
class SpaceRecord:
    projection: Projection
    origin: Literal["paper", "database", "file"]
    feature_names: tuple[str, ...]
    instances: int
    """How many datasets it was fitted to."""
    fit: Fit | None = None
    notes: tuple[str, ...] = ()
    stated: StatedScale = UNSTATED

    @property
    def name(self) -> str:
        return self.projection.name

    @property
    def title(self) -> str:
        return "The paper's map" if self.origin == "paper" else self.name

    @property
    def measurable(self) -> bool:
        """Whether isgen can place datasets in this space, and so generate in it."""
        return isinstance(self.projection, Space)

    def to_json(self) -> Json:
        """All but the name."""
        projection = self.projection
        arrays = vars(projection if isinstance(projection, Space) else projection.standardise)
        return {
            "origin": self.origin,
            "feature_names": self.feature_names,
            "instances": self.instances,
            "fit": asdict(self.fit) if self.fit else None,
            "notes": self.notes,
            "stated": self.stated._asdict(),
            "matrix": projection.matrix.tolist(),
            "scaling": {
                key: value.tolist() for key, value in arrays.items() if key not in ("name", "matrix")
            },
        }

    @classmethod
    def from_json(cls, name: str, stored: Json) -> Self:
        matrix = np.array(stored["matrix"])
        scaling = {key: np.array(value) for key, value in stored["scaling"].items()}
        return cls(
            projection=ForeignSpace(name, PowerScaling(**scaling), matrix)
            if "powers" in scaling
            else Space(name, matrix=matrix, **scaling),
            origin=stored["origin"],
            feature_names=tuple(stored["feature_names"]),
            instances=stored["instances"],
            fit=Fit(stored["fit"]["loss"], stored["fit"]["r2"], tuple(stored["fit"]["constant"])),
            notes=tuple(stored["notes"]),
            stated=StatedScale(**stored.get("stated", {})),
        )


PAPER_RECORD = SpaceRecord(projection=PAPER_SPACE, origin="paper", feature_names=FEATURE_KEYS, instances=235)


def space_record(database: Database, name: str) -> SpaceRecord:
    if name == PAPER_SPACE.name:
        return PAPER_RECORD
    with database.read() as connection:
        stored = space_rows.definition(connection, name)
    if stored is None:
        raise no_such_space(name)
    return SpaceRecord.from_json(name, stored)


def measurable_space(database: Database, name: str) -> Space:
    projection = space_record(database, name).projection
    if not isinstance(projection, Space):
        raise InputError(
            f"The space {name!r} is made of features that isgen cannot measure, so it can only be viewed."
        )
    return projection


def no_such_space(name: str) -> NotFoundError:
    return NotFoundError(f"There is no space named {name!r}. See `isgen space list`.")
