"""What the user asks the generator for, checked once for the page, the shell and Python."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Protocol, Self

from isgen.arrays import Point
from isgen.checks import is_number, whole_number
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator.model.size import COMPONENTS_PER_CLASS
from isgen.text import counted, listed

Method = Literal["auto", "paper"]
Match = Literal["position", "features"]

REACHED_MSE = 1e-3
DEFAULT_LABELS = (2, 6)
MAX_COORDINATE = 100.0
MAX_CELLS = 10_000_000
LIMITS = {
    "rows": (4, 100_000),
    "continuous": (0, 500),
    "categorical": (0, 500),
    "classes": (2, 200),
    "components": (2, 2_000),
    "seed": (0, 2**32 - 1),
    "max_evals": (1, 10_000_000),
}
LABEL_LIMITS = (2, 100)


@dataclass(frozen=True, kw_only=True)
class Request:
    """A setting left at None is chosen by the search. Any other is obeyed exactly."""

    target: Point | None = None
    features: dict[str, float] | None = None
    """All ten features to match, instead of a position."""
    favour: str | None = None
    over: str | None = None
    """Two algorithms to tell apart: the first should err far less. A target is then optional."""
    rows: int | None = None
    continuous: int | None = None
    categorical: int | None = None
    """Where only one of the two kinds of attribute is given and is not 0, the table has that kind alone."""
    classes: int | None = None
    labels: tuple[int, int] = DEFAULT_LABELS
    """The fewest and the most labels of a categorical attribute."""
    components: int | None = None
    """Mixture components in all. Three for each class by default."""
    balanced: bool = False
    method: Method = "auto"
    seed: int | None = None
    max_evals: int | None = None
    space: str = "paper"

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"labels": _label_range(self.labels)}
        self._check_aim()
        if self.target is not None:
            checked["target"] = _point(self.target)
        if self.features is not None:
            checked["features"] = _feature_values(self.features)
        for name, (least, most) in LIMITS.items():
            if getattr(self, name) is not None:
                checked[name] = whole_number(name.replace("_", "-"), getattr(self, name), least, most)
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.method not in ("auto", "paper"):
            raise InputError(f"The method must be 'auto' or 'paper', not {self.method!r}.")
        if self.balanced not in (True, False):
            raise InputError(f"balanced must be true or false, not {self.balanced!r}.")
        self._check_sizes_together()

    def _check_aim(self) -> None:
        if self.favour is None and self.over is None:
            if (self.target is None) == (self.features is None):
                raise InputError("Give either a target position or the features to match.")
        elif not all(isinstance(name, str) and name for name in (self.favour, self.over)):
            raise InputError("Name two algorithms: the one to favour, and the one to favour it over.")
        elif str(self.favour).casefold() == str(self.over).casefold():
            raise InputError(f"{self.favour} cannot be told apart from itself. Choose two algorithms.")
        elif self.features is not None:
            raise InputError("Two algorithms can be told apart near a position, but not at ten features.")
        elif self.method == "paper":
            raise InputError("The paper's method cannot tell algorithms apart. Use the default method.")

    def _check_sizes_together(self) -> None:
        if self.continuous == 0 and self.categorical == 0:
            raise InputError("A dataset needs at least one attribute, continuous or categorical.")
        if self.components is not None and self.classes is not None and self.components < self.classes:
            raise InputError(
                f"{self.classes} classes need at least {self.classes} components, not {self.components}."
            )
        components = self.components or COMPONENTS_PER_CLASS * (self.classes or 2)
        per_component = (self.continuous or 0) ** 2 + (self.categorical or 0) * self.labels[1]
        if components * per_component > MAX_CELLS:
            raise InputError("That is too large a model. Use fewer attributes, classes or components.")
        if self.rows is None:
            return
        rows = counted(self.rows, "row")
        if self.classes is not None and (
            self.classes >= self.rows or looks_like_ids(self.classes, self.rows)
        ):
            raise InputError(
                f"{self.classes} classes are too many for {rows}. Use more rows or fewer classes."
            )
        fewest = self.labels[0]
        if (self.categorical or self.continuous == 0) and (
            fewest > self.rows or looks_like_ids(fewest, self.rows)
        ):
            raise InputError(f"{fewest} labels are too many for {rows}. Use more rows or fewer labels.")
        attributes = (self.continuous or 0) + (self.categorical or 0)
        if self.rows * attributes > MAX_CELLS:
            raise InputError(f"{rows} by {attributes} attributes exceed the limit of {MAX_CELLS:,} values.")

    def to_json(self) -> dict[str, Any]:
        return asdict(self)

    @classmethod
    def from_json(cls, settings: Mapping[str, Any]) -> Self:
        unknown = sorted(set(settings) - {field.name for field in fields(cls)})
        if unknown:
            raise InputError(f"Unknown generator settings: {listed(unknown)}.")
        return cls(**settings)


class Placed(Protocol):
    @property
    def z(self) -> Point: ...

    @property
    def features(self) -> dict[str, float]: ...


def aim_at(model: Placed, match: Match = "position") -> dict[str, Any]:
    """The keywords of a ``Request`` that aim it at another dataset."""
    if match not in ("position", "features"):
        raise InputError(f"A dataset is matched by 'position' or 'features', not {match!r}.")
    return {"target": model.z} if match == "position" else {"features": model.features}


def _pair(value: Any, complaint: str) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise InputError(f"{complaint}, not {value!r}.") from None
    return first, second


def _point(value: object) -> Point:
    z1, z2 = _pair(value, "The target must be two numbers, z1 and z2")
    for name, coordinate in (("z1", z1), ("z2", z2)):
        if not is_number(coordinate):
            raise InputError(f"The target's {name} must be a number, not {coordinate!r}.")
        if abs(coordinate) > MAX_COORDINATE:
            raise InputError(f"The target's {name} is far off the map. Known datasets lie between -3 and 3.")
    return float(z1), float(z2)


def _feature_values(features: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(features, Mapping) or set(features) != set(FEATURE_KEYS):
        raise InputError(f"The features to match must be exactly {', '.join(FEATURE_KEYS)}.")
    for key, value in features.items():
        unbounded = key in ("mi", "sd_v")
        if not is_number(value) or value < 0 or (value > 1 and not unbounded):
            allowed = "0 or more" if unbounded else "between 0 and 1"
            raise InputError(f"The feature {key} must be a number, {allowed}, not {value!r}.")
    return {key: float(features[key]) for key in FEATURE_KEYS}


def _label_range(labels: object) -> tuple[int, int]:
    ends = _pair(labels, "Labels per attribute must be two numbers, the fewest and the most")
    fewest, most = (whole_number("labels per attribute", end, *LABEL_LIMITS) for end in ends)
    if fewest > most:
        raise InputError(f"The fewest labels per attribute ({fewest}) exceed the most ({most}).")
    return fewest, most
