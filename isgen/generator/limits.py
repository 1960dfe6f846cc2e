"""What the generator can make, checked in one place for requests and for recipes."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field

from isgen.arrays import Point
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator.model.challenges import Challenges, falling_shares
from isgen.generator.model.size import Size
from isgen.text import chosen, counted
from isgen.validation import Finite, Whole, parsed

FEWEST_ROWS, MAX_ROWS = 4, 100_000
MAX_CELLS, MAX_COORDINATE, MAX_FEATURE = 10_000_000, 100.0, 1_000_000

Rows = Annotated[Whole, Field(title="Rows", ge=FEWEST_ROWS, le=MAX_ROWS)]
Continuous = Annotated[Whole, Field(title="Continuous attributes", ge=0, le=500)]
Categorical = Annotated[Whole, Field(title="Categorical attributes", ge=0, le=500)]
Classes = Annotated[Whole, Field(title="Classes", ge=2, le=200)]
Components = Annotated[Whole, Field(title="Components", ge=2, le=2_000)]
LabelCount = Annotated[Whole, Field(title="Labels per attribute", ge=2, le=100)]
Seed = Annotated[Whole, Field(title="Seed", ge=0, le=2**32 - 1)]
Evaluations = Annotated[Whole, Field(title="The limit on evaluations", ge=1, le=10_000_000)]

Imbalance = Annotated[Finite, Field(title="Imbalance", ge=1, le=1_000)]
LabelNoise = Annotated[Finite, Field(title="Label noise", ge=0, le=0.9)]
Irrelevant = Annotated[Whole, Field(title="Irrelevant attributes", ge=0, le=500)]
MissingShare = Annotated[Finite, Field(title="Missing share", ge=0, le=0.9)]
Skew = Annotated[Finite, Field(title="Skew", ge=0, le=1)]


def _on_the_map(target: Point) -> Point:
    for name, coordinate in zip(("z1", "z2"), target, strict=True):
        if abs(coordinate) > MAX_COORDINATE:
            raise InputError(f"The target's {name} is far off the map. Known datasets lie between -3 and 3.")
    return target


def _in_order(labels: tuple[int, int]) -> tuple[int, int]:
    if labels[0] > labels[1]:
        raise InputError(f"The fewest labels per attribute ({labels[0]}) exceed the most ({labels[1]}).")
    return labels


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
LabelRange = Annotated[
    tuple[LabelCount, LabelCount],
    Field(title="Labels per attribute", description="two numbers, the fewest and the most"),
    AfterValidator(_in_order),
]
WantedFeatures = Annotated[dict[str, float], BeforeValidator(_known_features)]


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


def check_recipe(size: Size, seed: int, challenges: Challenges, *, is_lookalike: bool) -> None:
    """Refuse a recipe beyond the limits. A look-alike may be as wide as its original."""
    parsed(tuple[Rows, Classes, Components, Seed], (size.rows, size.classes, size.components, seed))
    if not is_lookalike:
        parsed(
            tuple[Continuous, Categorical, LabelCount], (size.continuous, size.categorical, size.labels[1])
        )
        check_model(size.components, size.continuous, size.categorical, size.labels[1])
    if not size.attributes:
        raise InputError("A dataset needs at least one attribute, continuous or categorical.")
    labels = size.labels[1] if size.categorical else None
    check_rows(size.rows, size.attributes + challenges.irrelevant, size.classes, labels)
    check_challenges(challenges, size.rows, size.classes, size.continuous > 0)
