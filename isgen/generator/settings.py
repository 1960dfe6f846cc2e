"""The generator's settings and limits. The flags, the keywords and the form all follow from this file."""

from dataclasses import asdict, dataclass, fields
from typing import Annotated, Any, Literal, NamedTuple, Self, get_type_hints

from pydantic import AfterValidator, Field, StrictStr

from isgen._support.text import counted
from isgen._support.validation import Finite, Flag, Whole, parsed, validated
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.generator.model.challenges import CHALLENGE_NAMES, Challenges, falling_counts, falling_shares
from isgen.generator.model.mixture import COMPONENTS_PER_CLASS, Size
from isgen.generator.quality import LEAST_ATTRIBUTES, LEAST_PER_CLASS, LEAST_ROWS, SoundnessRule

FEWEST_ROWS, MAX_ROWS, MAX_CELLS = 4, 100_000, 10_000_000
DEFAULT_LABELS = (2, 6)
_CHALLENGE_ACTS = {
    "imbalance": "set an imbalance",
    "label_noise": "add label noise",
    "irrelevant": "add irrelevant attributes",
    "missing_share": "set a missing share",
    "skew": "add skew",
}


@dataclass(frozen=True)
class Help:
    """What a setting means, and what the shell's help calls its value."""

    text: str
    metavar: str | None = None
    label: str | None = None
    """What the page calls the setting, if not by its name."""
    on_form: bool = True
    """Whether a numeric setting has a field on the page."""


def _in_order(labels: tuple[int, int]) -> tuple[int, int]:
    if labels[0] > labels[1]:
        raise InputError(f"The fewest labels per attribute ({labels[0]}) exceed the most ({labels[1]}).")
    return labels


# A recipe's file is checked against these types too.
Rows = Annotated[Whole, Field(title="Rows", ge=FEWEST_ROWS, le=MAX_ROWS)]
Continuous = Annotated[Whole, Field(title="Continuous attributes", ge=0, le=500)]
Categorical = Annotated[Whole, Field(title="Categorical attributes", ge=0, le=500)]
Classes = Annotated[Whole, Field(title="Classes", ge=2, le=200)]
Components = Annotated[Whole, Field(title="Components", ge=2, le=2_000)]
LabelCount = Annotated[Whole, Field(title="Labels per attribute", ge=2, le=100)]
Seed = Annotated[Whole, Field(title="Seed", ge=0, le=2**32 - 1)]
Imbalance = Annotated[Finite, Field(title="Imbalance", ge=1, le=1_000)]
LabelNoise = Annotated[Finite, Field(title="Label noise", ge=0, le=0.9)]
Irrelevant = Annotated[Whole, Field(title="Irrelevant attributes", ge=0, le=500)]
MissingShare = Annotated[Finite, Field(title="Missing share", ge=0, le=0.9)]
Skew = Annotated[Finite, Field(title="Skew", ge=0, le=1)]
Method = Literal["auto", "paper"]


@validated(kw_only=True)
class GeneratorSettings:
    """What a search must obey, whatever its aim. It chooses each setting that is left at None.

    Raises
    ------
    InputError
        If a setting is out of range.

    Examples
    --------
    >>> GeneratorSettings(label_noise=2)
    Traceback (most recent call last):
    isgen.errors.InputError: Label noise must be a number from 0 to 0.9, not 2.
    """

    rows: Annotated[
        Rows | None, Help("The number of rows. Like every size, chosen by the search if left out.", "N")
    ] = None
    continuous: Annotated[
        Continuous | None, Help("Continuous attributes. Given alone, the table has no other kind.", "G")
    ] = None
    categorical: Annotated[
        Categorical | None, Help("Categorical attributes. Given alone, the table has no other kind.", "Q")
    ] = None
    classes: Annotated[Classes | None, Help("The number of classes.", "K")] = None
    labels: Annotated[
        tuple[LabelCount, LabelCount],
        Field(title="Labels per attribute", description="two numbers, the fewest and the most"),
        AfterValidator(_in_order),
        Help("The fewest and the most labels of a categorical attribute.", "MIN MAX"),
    ] = DEFAULT_LABELS
    components: Annotated[Components | None, Help("Mixture components in all.", "N", on_form=False)] = None
    balanced: Annotated[Flag, Help("Give all classes the same share.", label="Equal classes")] = False
    imbalance: Annotated[
        Imbalance | None, Help("The rows of the largest class over those of the smallest.", "R")
    ] = None
    label_noise: Annotated[
        LabelNoise | None, Help("The share of rows that get another class, such as 0.1.", "P")
    ] = None
    irrelevant: Annotated[
        Irrelevant | None,
        Help("How many of the attributes say nothing of the class.", "N", "Irrelevant attributes"),
    ] = None
    missing_share: Annotated[
        MissingShare | None, Help("The share of values that are blank, such as 0.05.", "P", "Missing values")
    ] = None
    skew: Annotated[
        Skew | None, Help("The skew of all continuous attributes: from 0 to 1, a skewness of about 3.", "S")
    ] = None
    sound: Annotated[
        Flag, Help("Accept only a sound table, even if it misses.", label="Sound tables only")
    ] = False
    method: Annotated[
        Method,
        Field(title="The method"),
        Help("'auto' makes tables like real ones. 'paper' is as published."),
    ] = "auto"
    seed: Annotated[Seed | None, Help("The same seed gives the same table.", "S")] = None
    max_evals: Annotated[
        Annotated[Whole, Field(title="The limit on evaluations", ge=1, le=10_000_000)] | None,
        Help("The most candidate tables to measure.", "N", "Evaluation limit", on_form=False),
    ] = None
    space: Annotated[
        StrictStr, Field(title="The space's name"), Help("The space of positions, such as 'winners'.", "NAME")
    ] = "paper"

    def __post_init__(self) -> None:
        if self.balanced and self.imbalance not in (None, 1):
            raise InputError(f"Balanced classes contradict an imbalance of {self.imbalance:g}. Give one.")

    @classmethod
    def of(cls, **keywords: Any) -> Self:
        """The settings for a user's keywords.

        Parameters
        ----------
        **keywords
            One that is None counts as not given, and an unknown one raises ``InputError``.
        """
        return parsed(cls, {name: value for name, value in keywords.items() if value is not None})

    @property
    def given(self) -> dict[str, Any]:
        """The settings that differ from their defaults, by name."""
        return {name: value for name, value in asdict(self).items() if value != DECLARED[name].default}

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
        if self.balanced and self.label_noise is not None:
            given["imbalance"] = 1.0
        if self.irrelevant and self.continuous and self.categorical:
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

    def check_together(self) -> None:
        """Refuse settings that no table can have at once. A look-alike's are checked beside its original."""
        if self.method == "paper":
            beyond = [_CHALLENGE_ACTS[name] for name in self.given_challenges]
            if beyond := beyond + ["promise a sound table"] * self.sound:
                raise InputError(f"The paper's method cannot {beyond[0]}. Use the default method.")
        self._check_sizes_together()
        self._check_challenges()
        if self.sound and self.unsound_sizes:
            needed = next(iter(self.unsound_sizes.values()))
            raise InputError(f"Only a sound table will do, but a sound table needs {needed}.")

    def _check_sizes_together(self) -> None:
        if self.continuous == 0 and self.categorical == 0:
            raise InputError("A dataset needs at least one attribute, continuous or categorical.")
        if self.components is not None and self.classes is not None and self.components < self.classes:
            raise InputError(
                f"{self.classes} classes need at least {self.classes} components, not {self.components}."
            )
        continuous, categorical = self.continuous or 0, self.categorical or 0
        components = self.components or COMPONENTS_PER_CLASS * (self.classes or 2)
        check_model(components, continuous, categorical, self.labels[1])
        if self.rows is not None:
            labels = self.labels[0] if categorical or self.continuous == 0 else None
            attributes = continuous + categorical or (self.irrelevant or 0) + LEAST_ATTRIBUTES
            check_rows(self.rows, attributes, self.classes, labels)

    def _check_challenges(self) -> None:
        kinds = {kind: getattr(self, kind) for kind in ("continuous", "categorical") if getattr(self, kind)}
        if kinds and (self.irrelevant or 0) > sum(kinds.values()) - len(kinds):
            have = " and ".join(f"{count} {kind}" for kind, count in kinds.items())
            raise InputError(
                f"{self.irrelevant} irrelevant attributes are too many among {have} ones: each kind needs "
                "one that tells of the class."
            )
        has_continuous = bool(self.continuous) or (self.continuous is None and not self.categorical)
        check_challenges(self.challenges, self.rows, self.fewest_classes, has_continuous)


class DeclaredSetting(NamedTuple):
    """What the shell, Python and the page need to offer a setting."""

    name: str
    kind: Any
    """Its type without the limits, such as ``int | None``."""
    default: Any
    help: Help

    @property
    def label(self) -> str:
        return self.help.label or self.name.replace("_", " ").capitalize()

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')}"

    @property
    def is_whole(self) -> bool:
        return self.kind in (int, int | None)

    @property
    def is_number(self) -> bool:
        return self.is_whole or self.kind in (float, float | None)


def _declared() -> dict[str, DeclaredSetting]:
    kinds, hints = get_type_hints(GeneratorSettings), get_type_hints(GeneratorSettings, include_extras=True)
    return {
        each.name: DeclaredSetting(
            each.name, kinds[each.name], each.default, hints[each.name].__metadata__[-1]
        )
        for each in fields(GeneratorSettings)
    }


DECLARED = _declared()
"""Every setting by name. The last annotation of each field must be its ``Help``."""


def check_model(components: int, continuous: int, categorical: int, most_labels: int) -> None:
    if components * (continuous**2 + categorical * most_labels) > MAX_CELLS:
        raise InputError("That is too large a model. Use fewer attributes, classes or components.")


def check_rows(rows: int, attributes: int, classes: int | None, labels: int | None) -> None:
    """Refuse a table that is too large, or whose classes or labels would be read back as ids."""
    have = counted(rows, "row")
    if classes is not None and (classes >= rows or looks_like_ids(classes, rows)):
        raise InputError(f"{classes} classes are too many for {have}. Use more rows or fewer classes.")
    if labels is not None and (labels > rows or looks_like_ids(labels, rows)):
        raise InputError(f"{labels} labels are too many for {have}. Use more rows or fewer labels.")
    if rows * attributes > MAX_CELLS:
        raise InputError(f"{have} by {attributes:,} attributes exceed the limit of {MAX_CELLS:,} values.")


def check_challenges(challenges: Challenges, rows: int | None, classes: int, has_continuous: bool) -> None:
    if challenges.skew and not has_continuous:
        raise InputError(
            "Skew needs continuous attributes, and this table has only categorical ones or few-valued ones."
        )
    if challenges.imbalance is None:
        return
    imbalance = f"An imbalance of {challenges.imbalance:g}"
    if challenges.worst_noise(classes) > 1:
        raise InputError(
            f"{imbalance} and label noise of {challenges.label_noise:g} cannot both hold with {classes} "
            "classes: the smallest has too few rows to trade. Lower either, or use more classes."
        )
    fewest = round(1 / falling_shares(challenges.imbalance, classes)[-1])
    if fewest > (rows or MAX_ROWS):
        raise InputError(
            f"{imbalance} among {classes} classes needs at least {fewest:,} rows, not {rows or MAX_ROWS:,}."
        )


def check_recipe(
    size: Size, seed: int, challenges: Challenges, *, is_lookalike: bool, has_rules: bool
) -> None:
    """Refuse a recipe beyond the limits. A look-alike may be as wide as its original."""
    parsed(tuple[Rows, Classes, Components, Seed], (size.rows, size.classes, size.components, seed))
    if not is_lookalike:
        parsed(
            tuple[Continuous, Categorical, LabelCount], (size.continuous, size.categorical, size.labels[1])
        )
    if not (is_lookalike or has_rules):  # Their factors are few, and not one for each attribute.
        check_model(size.components, size.continuous, size.categorical, size.labels[1])
    if not size.attributes:
        raise InputError("A dataset needs at least one attribute, continuous or categorical.")
    labels = size.labels[1] if size.categorical else None
    check_rows(size.rows, size.attributes + challenges.irrelevant, size.classes, labels)
    check_challenges(challenges, size.rows, size.classes, size.continuous > 0)
