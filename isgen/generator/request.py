"""What the user asks the generator for: an aim and its settings, checked once for page, shell and Python."""

from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any, Literal, Protocol, Self

import numpy as np
from pydantic import AfterValidator, BeforeValidator, Field, StrictStr

from isgen._support.arrays import Point
from isgen._support.text import chosen
from isgen._support.validation import Finite, parsed, shown, validated
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator.model.challenges import Challenges
from isgen.generator.settings import DECLARED, GeneratorSettings

Match = Literal["position", "features", "table"]

REACHED_MSE = 1e-3
MAX_COORDINATE, MAX_FEATURE = 100.0, 1_000_000
_AIM_KEYS = ("target", "features", "favour", "over", "original", "harder")


def _on_the_map(target: Point) -> Point:
    for name, coordinate in zip(("z1", "z2"), target, strict=True):
        if abs(coordinate) > MAX_COORDINATE:
            raise InputError(f"The target's {name} is far off the map. Known datasets lie between -3 and 3.")
    return target


def _feature_type(key: str) -> Any:
    most = MAX_FEATURE if key in ("mi", "sd_v") else 1
    allowed = f"a number between 0 and {most:,}"
    return Annotated[Finite, Field(title=f"The feature {key}", description=allowed, ge=0, le=most)]


_FEATURE_TYPES = {key: _feature_type(key) for key in FEATURE_KEYS}


def _known_features(features: object) -> dict[str, float]:
    """The features under their own keys and in their own order, however the user spelt them."""
    if not isinstance(features, Mapping) or not features:
        raise InputError(
            f"The features to match must be some of {', '.join(FEATURE_KEYS)}, with their values."
        )
    wanted = {}
    for name, value in features.items():
        key = chosen(str(name).strip().replace("-", "_"), FEATURE_KEYS, "feature")
        if key in wanted:
            raise InputError(f"The feature {key} is given twice. Give it one value.")
        wanted[key] = parsed(_FEATURE_TYPES[key], value)
    return {key: wanted[key] for key in FEATURE_KEYS if key in wanted}


TargetPoint = Annotated[
    tuple[
        Annotated[Finite, Field(title="The target's z1")], Annotated[Finite, Field(title="The target's z2")]
    ],
    Field(title="The target", description="two numbers, z1 and z2"),
    AfterValidator(_on_the_map),
]


@validated()
class Position:
    """The aim of landing on a spot of the map."""

    target: TargetPoint


@validated()
class FeatureValues:
    """The aim of having these values of some or all of the ten features."""

    values: Annotated[dict[str, float], BeforeValidator(_known_features)]


@validated()
class Duel:
    """The aim that one algorithm errs far less than the best of its rivals, anywhere or near a position."""

    favour: Annotated[StrictStr, Field(title="The algorithm to favour")]
    over: Annotated[
        tuple[StrictStr, ...],
        Field(title="The algorithms to favour it over", description="one name or more", min_length=1),
        BeforeValidator(lambda names: [names] if isinstance(names, str) else names),
        AfterValidator(lambda names: tuple(dict.fromkeys(names))),
    ]
    place: Position | None = None

    def __post_init__(self) -> None:
        if self.favour.casefold() in map(str.casefold, self.over):
            raise InputError(f"{self.favour} cannot be told apart from itself. Choose two algorithms.")

    @property
    def words(self) -> str:
        return f"{self.favour} over {' and '.join(self.over)}"


Rise = Annotated[
    Finite,
    Field(title="How much harder", description="a number above 0 and below 1, such as 0.1", gt=0, lt=1),
]


@validated()
class Original:
    """The aim of looking like the table of this name, where it lies, moved elsewhere, or made harder."""

    name: Annotated[StrictStr, Field(title="The original's name")]
    place: Position | FeatureValues | None = None
    harder: Rise | None = None
    """By how much the best learner's balanced error is to exceed that on the original."""

    def __post_init__(self) -> None:
        if self.harder and self.place:
            raise InputError("A look-alike can be moved or made harder, but not both at once.")


Aim = Position | FeatureValues | Duel | Original


@dataclass(frozen=True)
class Request:
    """What to generate. Without an aim it needs a challenge, and gives an ordinary table that has it.

    Attributes
    ----------
    aim : Position, FeatureValues, Duel, Original or None
        What the search is for.
    settings : GeneratorSettings
        What it must obey.

    Raises
    ------
    InputError
        If the settings contradict each other or the aim.

    Examples
    --------
    >>> request = Request.of(target=(1, -0.5), rows=200)
    >>> request.aim, request.settings.rows
    (Position(target=(1.0, -0.5)), 200)
    """

    aim: Aim | None
    settings: GeneratorSettings = field(default_factory=GeneratorSettings)

    def __post_init__(self) -> None:
        if self.aim is None and not self.settings.given_challenges:
            raise InputError("Give either a target position or the features to match, or a challenge.")
        if self.settings.method == "paper" and isinstance(self.aim, Duel | Original):
            act = "tell algorithms apart" if isinstance(self.aim, Duel) else "match a table"
            raise InputError(f"The paper's method cannot {act}. Use the default method.")
        if not isinstance(self.aim, Original):
            self.settings.check_together()

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """The request for the keywords of ``isgen.generate``, with ``original`` for a look-alike's name.

        Parameters
        ----------
        **keywords
            ``target``, ``features``, ``favour``, ``over``, ``original`` and ``harder`` give the aim. The
            others are settings. One that is None counts as not given, and an unknown one is refused.
        """
        aim = _aim_of(*(keywords.pop(key, None) for key in _AIM_KEYS))
        return cls(aim, GeneratorSettings.of(**keywords))

    def to_json(self) -> dict[str, Any]:
        """The keywords from which ``of`` makes this request. The database stores them."""
        duel = self.duel
        over = duel and (duel.over if len(duel.over) > 1 else duel.over[0])
        aim = self.target, self.features, duel and duel.favour, over, self.original, self.harder
        return dict(zip(_AIM_KEYS, aim, strict=True)) | asdict(self.settings)

    def with_settings(self, **changes: Any) -> Self:
        """The same aim with some settings changed.

        Parameters
        ----------
        **changes
            Keywords of ``GeneratorSettings``.
        """
        return replace(self, settings=replace(self.settings, **changes))

    @property
    def place(self) -> Position | FeatureValues | None:
        """Where the table is to lie, whatever else is aimed at."""
        return self.aim.place if isinstance(self.aim, Duel | Original) else self.aim

    @property
    def target(self) -> Point | None:
        """The place, if it is a position."""
        return self.place.target if isinstance(self.place, Position) else None

    @property
    def features(self) -> dict[str, float] | None:
        """The place, if it is given by features."""
        return self.place.values if isinstance(self.place, FeatureValues) else None

    @property
    def duel(self) -> Duel | None:
        """The aim, if it is a duel."""
        return self.aim if isinstance(self.aim, Duel) else None

    @property
    def original(self) -> str | None:
        """The name of the table that a look-alike is fitted to."""
        return self.aim.name if isinstance(self.aim, Original) else None

    @property
    def harder(self) -> float | None:
        """The rise in balanced error that a look-alike aims at."""
        return self.aim.harder if isinstance(self.aim, Original) else None

    @property
    def challenges(self) -> Challenges:
        """The challenges as the recipe holds them. A look-alike's shares and columns are its original's."""
        if not isinstance(self.aim, Original):
            return self.settings.challenges
        return replace(Challenges(**self.settings.given_challenges), imbalance=self.settings.fixed_imbalance)


def _aim_of(target: Any, features: Any, favour: Any, over: Any, original: Any, harder: Any) -> Aim | None:
    if harder is not None and original is None:
        raise InputError("Only a look-alike can be made harder. Name the table that it is to match.")
    if target is not None and features is not None:
        raise InputError("Give either a target position or the features to match, not both.")
    position = None if target is None else Position(target)
    place = position if features is None else FeatureValues(features)
    if favour is None and over is None:
        return place if original is None else Original(original, place, harder)
    if not (favour and over):
        raise InputError("Name two algorithms: the one to favour, and the one to favour it over.")
    if features is not None:
        raise InputError("One algorithm can be favoured near a position, but not at given features.")
    if original is not None:
        raise InputError("One algorithm can be favoured near a table's position, but not in its look-alike.")
    return Duel(favour, over, position)


def check_keywords(keywords: Mapping[str, Any], spelt: Callable[[str], str]) -> None:
    """Refuse keywords of ``generate`` or ``series`` that do not go together, before any table is read.

    ``spelt`` gives a keyword as the user writes it, which in the shell is a flag.
    """
    given = [
        name
        for name, value in keywords.items()
        if value is not None and not (name in DECLARED and np.array_equal(value, DECLARED[name].default))
    ]
    if "recipe" in given and (others := [name for name in given if name != "recipe"]):
        raise InputError(
            f"With {spelt('recipe')} there is no search, and the recipe fixes all but the setting that "
            f"varies. Leave out {spelt(others[0])}."
        )
    if ("favour" in given) != ("over" in given):
        raise InputError(f"{spelt('favour')} and {spelt('over')} go together. Give both.")
    if "like" not in given and (about := [name for name in ("match", "class_column") if name in given]):
        raise InputError(f"{spelt(about[0])} describes the dataset of {spelt('like')}, which is not given.")
    if "harder" in given and ("like" not in given or keywords.get("match") != "table"):
        raise InputError(
            f"{spelt('harder')} needs a look-alike. Give {spelt('like')}, with {spelt('match')} 'table'."
        )
    places = [spelt(name) for name in ("target", "features") if name in given]
    if len(places) > 1:
        raise InputError(f"Give either {places[0]} or {places[1]}, not both.")
    if places and "like" in given and keywords.get("match") != "table":
        raise InputError(
            f"Give either {places[0]} or {spelt('like')}, or set {spelt('match')} to 'table' to move that "
            "table there."
        )


class Placed(Protocol):
    """A dataset that has been measured."""

    @property
    def z(self) -> Point: ...

    @property
    def features(self) -> dict[str, float]: ...


def aim_at(model: Placed, match: Match = "position") -> dict[str, Any]:
    """The keywords of ``Request.of`` that aim it at another dataset's position or features."""
    if match not in ("position", "features"):
        raise InputError(f"A dataset is matched by 'position', 'features' or 'table', not {shown(match)}.")
    return {"target": model.z} if match == "position" else {"features": model.features}
