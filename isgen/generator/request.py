"""What the user asks the generator for, checked once for the page, the shell and Python."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, fields
from typing import Any, Literal, Protocol, Self

from isgen.arrays import Point
from isgen.errors import InputError
from isgen.generator import limits
from isgen.generator.model.challenges import CHALLENGE_NAMES, Challenges, falling_counts
from isgen.generator.model.size import COMPONENTS_PER_CLASS
from isgen.generator.quality.rules import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS, SoundnessRule
from isgen.text import listed

Method = Literal["auto", "paper"]
Match = Literal["position", "features", "table"]

REACHED_MSE = 1e-3
DEFAULT_LABELS = (2, 6)


@dataclass(frozen=True, kw_only=True)
class Request:
    """A setting left at None is chosen by the search. Any other is obeyed exactly."""

    target: Point | None = None
    features: dict[str, float] | None = None
    """Some or all of the features to match, instead of a position."""
    favour: str | None = None
    over: str | None = None
    """Two algorithms to tell apart: the first should err far less. A target is then optional."""
    original: str | None = None
    """The name of the table that a look-alike is fitted to. A target is then optional."""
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
    imbalance: float | None = None
    label_noise: float | None = None
    irrelevant: int | None = None
    missing_share: float | None = None
    skew: float | None = None
    """These five are the challenges. With any of them a target is optional."""
    sound: bool = False
    """Whether only a sound table will do."""
    method: Method = "auto"
    seed: int | None = None
    max_evals: int | None = None
    space: str = "paper"

    def __post_init__(self) -> None:
        checked: dict[str, Any] = {"labels": limits.checked_labels(self.labels)}
        self._check_aim()
        if self.target is not None:
            checked["target"] = limits.checked_point(self.target)
        if self.features is not None:
            checked["features"] = limits.checked_features(self.features)
        for name in (*limits.COUNT_LIMITS, *limits.NUMBER_LIMITS):
            if getattr(self, name) is not None:
                checked[name] = limits.checked(name, getattr(self, name))
        for name, value in checked.items():
            object.__setattr__(self, name, value)
        if self.method not in ("auto", "paper"):
            raise InputError(f"The method must be 'auto' or 'paper', not {self.method!r}.")
        for name in ("balanced", "sound"):
            if getattr(self, name) not in (True, False):
                raise InputError(f"{name} must be true or false, not {getattr(self, name)!r}.")
        self._check_method()
        if self.balanced and self.imbalance not in (None, 1):
            raise InputError(f"Balanced classes contradict an imbalance of {self.imbalance:g}. Give one.")
        if self.original is None:  # A look-alike's sizes are checked beside its original's.
            self._check_sizes_together()
            self._check_challenges()
            self._check_soundness()

    @property
    def given_challenges(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in CHALLENGE_NAMES if getattr(self, name) is not None}

    @property
    def fixed_imbalance(self) -> float | None:
        return 1.0 if self.balanced else self.imbalance

    @property
    def challenges(self) -> Challenges:
        given = self.given_challenges
        if self.balanced and (self.label_noise is not None or self.original):
            given["imbalance"] = 1.0
        if self.irrelevant and self.continuous and self.categorical and not self.original:
            share = self.categorical / (self.continuous + self.categorical)
            fewest, most = self.irrelevant - self.continuous + 1, self.categorical - 1
            given["irrelevant_categorical"] = min(max(round(share * self.irrelevant), fewest), most)
        return Challenges(**given)

    @property
    def fewest_classes(self) -> int:
        if self.classes or self.challenges.imbalance is None:
            return self.classes or 2
        return self.challenges.fewest_classes(min(self.components or 40, (self.rows or 400) // 10, 40))

    @property
    def has_aim(self) -> bool:
        return any(aim is not None for aim in (self.target, self.features, self.favour, self.original))

    @property
    def unsound_sizes(self) -> dict[SoundnessRule, str]:
        """The rules that no table of the fixed sizes can keep, each with the settings that break it."""
        attributes = (self.continuous or 0) + (self.categorical or 0)
        broken: dict[SoundnessRule, str] = {}
        if self.rows and self.rows < LEAST_ROWS:
            broken["rows"] = f"{LEAST_ROWS} rows, not {self.rows}"
        if 0 < attributes < LEAST_ATTRIBUTES:
            broken["attributes"] = (
                f"{LEAST_ATTRIBUTES} continuous or categorical attributes, not {attributes}"
            )
        classes = self.fewest_classes
        if self.rows and falling_counts(self.imbalance or 1, classes, self.rows)[-1] < LEAST_PER_CLASS:
            uneven = f" at an imbalance of {self.imbalance:g}" if self.imbalance else ""
            broken["classes"] = (
                f"{LEAST_PER_CLASS} rows in each class, which {self.rows} rows in {classes} classes"
                f"{uneven} do not give"
            )
        only_labels = self.categorical and not self.continuous and not self.missing_share
        if only_labels and self.labels[1] ** attributes < 5 * (self.rows or LEAST_ROWS):
            broken["repeats"] = (
                f"more different rows than {self.categorical} categorical attributes of up to "
                f"{self.labels[1]} labels give"
            )
        return broken

    def _check_soundness(self) -> None:
        if self.sound and self.unsound_sizes:
            needed = next(iter(self.unsound_sizes.values()))
            raise InputError(f"Only a sound table will do, but a sound table needs {needed}.")

    def _check_aim(self) -> None:
        if self.target is not None and self.features is not None:
            raise InputError("Give either a target position or the features to match, not both.")
        if self.favour is None and self.over is None:
            if not (self.has_aim or self.given_challenges):
                raise InputError("Give either a target position or the features to match, or a challenge.")
        elif not all(isinstance(name, str) and name for name in (self.favour, self.over)):
            raise InputError("Name two algorithms: the one to favour, and the one to favour it over.")
        elif str(self.favour).casefold() == str(self.over).casefold():
            raise InputError(f"{self.favour} cannot be told apart from itself. Choose two algorithms.")
        elif self.features is not None:
            raise InputError("One algorithm can be favoured near a position, but not at given features.")
        elif self.original is not None:
            raise InputError(
                "One algorithm can be favoured near a table's position, but not in its look-alike."
            )

    def _check_method(self) -> None:
        if self.method != "paper":
            return
        beyond = [f"set {name.replace('_', '-')}" for name in self.given_challenges]
        beyond += ["tell algorithms apart"] * bool(self.favour) + ["match a table"] * bool(self.original)
        beyond += ["promise a sound table"] * self.sound
        if beyond:
            raise InputError(f"The paper's method cannot {beyond[0]}. Use the default method.")

    def _check_sizes_together(self) -> None:
        if self.continuous == 0 and self.categorical == 0:
            raise InputError("A dataset needs at least one attribute, continuous or categorical.")
        if self.components is not None and self.classes is not None and self.components < self.classes:
            raise InputError(
                f"{self.classes} classes need at least {self.classes} components, not {self.components}."
            )
        continuous, categorical = self.continuous or 0, self.categorical or 0
        components = self.components or COMPONENTS_PER_CLASS * (self.classes or 2)
        limits.check_model(components, continuous, categorical, self.labels[1])
        if self.rows is not None:
            labels = self.labels[0] if categorical or self.continuous == 0 else None
            attributes = continuous + categorical or (self.irrelevant or 0) + LEAST_ATTRIBUTES
            limits.check_rows(self.rows, attributes, self.classes, labels)

    def _check_challenges(self) -> None:
        kinds = {kind: getattr(self, kind) for kind in ("continuous", "categorical") if getattr(self, kind)}
        if kinds and (self.irrelevant or 0) > sum(kinds.values()) - len(kinds):
            have = " and ".join(f"{count} {kind}" for kind, count in kinds.items())
            raise InputError(
                f"{self.irrelevant} irrelevant attributes are too many among {have} ones: each kind needs "
                "one that tells of the class."
            )
        has_continuous = bool(self.continuous) or (self.continuous is None and not self.categorical)
        limits.check_challenges(self.challenges, self.rows, self.fewest_classes, has_continuous)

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
    """The keywords of a ``Request`` that aim it at another dataset's position or features."""
    if match not in ("position", "features"):
        raise InputError(f"A dataset is matched by 'position', 'features' or 'table', not {match!r}.")
    return {"target": model.z} if match == "position" else {"features": model.features}
