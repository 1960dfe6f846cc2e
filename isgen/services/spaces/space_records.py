"""A space as the database keeps it."""

from dataclasses import asdict, dataclass
from functools import cache
from typing import Literal, Self

import numpy as np

from isgen._support.validation import parsed
from isgen.errors import InputError, NotFoundError
from isgen.features import FEATURE_KEYS
from isgen.features.registry import FeatureSet, set_of
from isgen.space import PAPER_SPACE, Space
from isgen.space.metadata import UNSTATED, StatedScale, feature_key
from isgen.space.regions import Regions
from isgen.space.space import Fit, ForeignSpace, PowerScaling, Projection
from isgen.space.winners import WINNERS, winners
from isgen.store import Database, space_rows
from isgen.store.records import Json

_BUILT_IN_TITLES = {"paper": "The paper's map", "winners": "The map of winners"}


@dataclass(frozen=True, kw_only=True)
class SpaceRecord:
    projection: Projection
    origin: Literal["paper", "winners", "database", "file"]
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
        return _BUILT_IN_TITLES.get(self.origin, self.name)

    @property
    def is_built_in(self) -> bool:
        return self.origin in _BUILT_IN_TITLES

    @property
    def features(self) -> FeatureSet | None:
        """None if isgen cannot measure them."""
        return self.projection.features if isinstance(self.projection, Space) else None

    @property
    def features_used(self) -> int:
        """How many features a position depends on: the fit may have kept only some of the table's."""
        return int(self.projection.matrix.any(axis=1).sum())

    @property
    def regions(self) -> Regions | None:
        return self.projection.regions if isinstance(self.projection, Space) else None

    @property
    def measurable(self) -> bool:
        """Whether isgen can place datasets in this space, and so generate in it."""
        return self.features is not None

    def to_json(self) -> Json:
        """All but the name."""
        projection = self.projection
        if isinstance(projection, Space):
            arrays = {"mean": projection.mean, "deviation": projection.deviation}
        else:
            arrays = vars(projection.standardise)
        return {
            "origin": self.origin,
            "feature_names": self.feature_names,
            "instances": self.instances,
            "fit": asdict(self.fit) if self.fit else None,
            "notes": self.notes,
            "stated": self.stated._asdict(),
            "matrix": projection.matrix.tolist(),
            "scaling": {key: value.tolist() for key, value in arrays.items()},
        }

    @classmethod
    def from_json(cls, name: str, stored: Json) -> Self:
        matrix = np.array(stored["matrix"])
        scaling = {key: np.array(value) for key, value in stored["scaling"].items()}
        features = set_of(map(feature_key, stored["feature_names"]))
        return cls(
            projection=Space(name, scaling["mean"], scaling["deviation"], matrix, features)
            if features and "powers" not in scaling
            else ForeignSpace(name, PowerScaling(**scaling), matrix),
            origin=stored["origin"],
            feature_names=tuple(stored["feature_names"]),
            instances=stored["instances"],
            fit=parsed(Fit, stored["fit"]),
            notes=tuple(stored["notes"]),
            stated=StatedScale(**stored.get("stated", {})),
        )


PAPER_RECORD = SpaceRecord(projection=PAPER_SPACE, origin="paper", feature_names=FEATURE_KEYS, instances=235)


@cache
def winners_record() -> SpaceRecord:
    space, fit, instances = winners()
    return SpaceRecord(
        projection=space, origin="winners", feature_names=space.features.keys, instances=instances, fit=fit
    )


def space_record(database: Database, name: str) -> SpaceRecord:
    """Users could name a space "winners" before that was built in, so a stored one goes first."""
    if name == PAPER_SPACE.name:
        return PAPER_RECORD
    with database.read() as connection:
        stored = space_rows.definition(connection, name)
    if stored is not None:
        return SpaceRecord.from_json(name, stored)
    if name == WINNERS:
        return winners_record()
    raise no_such_space(name)


def measurable_space(database: Database, name: str) -> Space:
    projection = space_record(database, name).projection
    if not isinstance(projection, Space):
        raise InputError(
            f"The space {name!r} is made of features that isgen cannot measure, so it can only be viewed."
        )
    return projection


def no_such_space(name: str) -> NotFoundError:
    return NotFoundError(f"There is no space named {name!r}.", "See `isgen space list`.")
