"""What the user asks the generator for, checked once for the page, the shell and Python."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Annotated, Any, Literal, Protocol, Self

from pydantic import Field, StrictStr

from isgen.arrays import Point
from isgen.errors import InputError
from isgen.generator import limits
from isgen.generator.model.challenges import CHALLENGE_NAMES, Challenges, falling_counts
from isgen.generator.model.size import COMPONENTS_PER_CLASS
from isgen.generator.quality.rules import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS, SoundnessRule
from isgen.validation import Flag, parsed, shown, validated

Method = Literal["auto", "paper"]
Match = Literal["position", "features", "table"]

REACHED_MSE = 1e-3
DEFAULT_LABELS = (2, 6)
_CHALLENGE_ACTS = {
    "imbalance": "set an imbalance",
    "label_noise": "add label noise",
    "irrelevant": "add irrelevant attributes",
    "missing_share": "set a missing share",
    "skew": "add skew",
}


@validated(kw_only=True)
class Request:
    """What to generate: an aim, and any settings that the search must obey.

    A setting left at None is chosen by the search. A request needs a target, features, two algorithms, an
    original or a challenge.

    Parameters
    ----------
    target : (float, float), optional
        The position to reach.
    features : dict, optional
        Some or all of the features to match, instead of a position.
    favour, over : str, optional
        Two algorithms to tell apart: the first should err far less.
    original : str, optional
        The name of the table that a look-alike is fitted to.
    rows, classes : int, optional
        The table's numbers of rows and of classes.
    continuous, categorical : int, optional
        Its attributes of each kind. If only one kind is given and is not 0, the table has that kind alone.
    labels : (int, int), default (2, 6)
        The fewest and the most labels of a categorical attribute.
    components : int, optional
        Mixture components in all. Three for each class by default.
    balanced : bool, default False
        Give all classes the same share.
    imbalance : float, optional
        A challenge: the rows of the largest class over those of the smallest.
    label_noise : float, optional
        A challenge: the share of rows that get another class.
    irrelevant : int, optional
        A challenge: how many attributes say nothing of the class.
    missing_share : float, optional
        A challenge: the share of values that are blank.
    skew : float, optional
        A challenge: from 0 to 1, where the continuous attributes have a skewness of about 3.
    sound : bool, default False
        Accept only a sound table, even if it misses.
    method : {"auto", "paper"}, default "auto"
        The default method also chooses the class shares and the size.
    seed : int, optional
        The same seed gives the same table.
    max_evals : int, optional
        The most candidate tables to measure.
    space : str, default "paper"
        The name of the space that the target is in.

    Raises
    ------
    InputError
        If a setting is out of range, or contradicts another.

    Examples
    --------
    >>> Request(target=(1, -0.5), rows=200).target
    (1.0, -0.5)
    >>> Request(label_noise=2)
    Traceback (most recent call last):
    isgen.errors.InputError: Label noise must be a number from 0 to 0.9, not 2.
    """

    target: limits.TargetPoint | None = None
    features: limits.WantedFeatures | None = None
    favour: Annotated[StrictStr | None, Field(title="The algorithm to favour")] = None
    over: Annotated[StrictStr | None, Field(title="The algorithm to favour it over")] = None
    original: Annotated[StrictStr | None, Field(title="The original's name")] = None
    rows: limits.Rows | None = None
    continuous: limits.Continuous | None = None
    categorical: limits.Categorical | None = None
    classes: limits.Classes | None = None
    labels: limits.LabelRange = DEFAULT_LABELS
    components: limits.Components | None = None
    balanced: Flag = False
    imbalance: limits.Imbalance | None = None
    label_noise: limits.LabelNoise | None = None
    irrelevant: limits.Irrelevant | None = None
    missing_share: limits.MissingShare | None = None
    skew: limits.Skew | None = None
    sound: Flag = False
    method: Annotated[Method, Field(title="The method")] = "auto"
    seed: limits.Seed | None = None
    max_evals: limits.Evaluations | None = None
    space: Annotated[StrictStr, Field(title="The space's name")] = "paper"

    def __post_init__(self) -> None:
        self._check_aim()
        self._check_method()
        if self.balanced and self.imbalance not in (None, 1):
            raise InputError(f"Balanced classes contradict an imbalance of {self.imbalance:g}. Give one.")
        if self.original is None:  # A look-alike's sizes are checked beside its original's.
            self._check_sizes_together()
            self._check_challenges()
            self._check_soundness()

    @property
    def given_challenges(self) -> dict[str, Any]:
        """The challenges that are set, by name."""
        return {name: getattr(self, name) for name in CHALLENGE_NAMES if getattr(self, name) is not None}

    @property
    def fixed_imbalance(self) -> float | None:
        """The imbalance that the table must have: 1 if balanced, and None if the search may choose."""
        return 1.0 if self.balanced else self.imbalance

    @property
    def challenges(self) -> Challenges:
        """The challenges as a recipe holds them."""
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
        """The classes if they are fixed, or else the fewest that can bear the imbalance and label noise."""
        if self.classes or self.challenges.imbalance is None:
            return self.classes or 2
        return self.challenges.fewest_classes(min(self.components or 40, (self.rows or 400) // 10, 40))

    @property
    def has_aim(self) -> bool:
        """Whether there is a target, features, two algorithms or an original, and not only challenges."""
        return any(aim is not None for aim in (self.target, self.features, self.favour, self.original))

    @property
    def unsound_sizes(self) -> dict[SoundnessRule, str]:
        """The rules of soundness that the fixed sizes break, each with what it would need."""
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
        elif not (self.favour and self.over):
            raise InputError("Name two algorithms: the one to favour, and the one to favour it over.")
        elif self.favour.casefold() == self.over.casefold():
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
        beyond = [_CHALLENGE_ACTS[name] for name in self.given_challenges]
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
        """The settings as a JSON object, which ``from_json`` reads."""
        return asdict(self)

    @classmethod
    def from_json(cls, settings: Mapping[str, Any]) -> Self:
        """The request that a JSON object describes.

        Parameters
        ----------
        settings : mapping
            The keywords of ``Request``. An unknown one raises ``InputError``.

        Examples
        --------
        >>> Request.from_json({"target": [1, 0], "rows": 200}) == Request(target=(1, 0), rows=200)
        True
        """
        return parsed(cls, dict(settings))


class Placed(Protocol):
    """A dataset that has been measured."""

    @property
    def z(self) -> Point: ...

    @property
    def features(self) -> dict[str, float]: ...


def aim_at(model: Placed, match: Match = "position") -> dict[str, Any]:
    """The keywords of a ``Request`` that aim it at another dataset's position or features."""
    if match not in ("position", "features"):
        raise InputError(f"A dataset is matched by 'position', 'features' or 'table', not {shown(match)}.")
    return {"target": model.z} if match == "position" else {"features": model.features}
