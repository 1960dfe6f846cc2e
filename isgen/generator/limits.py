"""What the generator can make, checked in one place for requests and for recipes."""

from collections.abc import Mapping
from typing import Any

from isgen.arrays import Point
from isgen.checks import is_number, number_between, whole_number
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator.model.challenges import Challenges, falling_shares
from isgen.generator.model.size import Size
from isgen.text import chosen, counted

MAX_CELLS, MAX_COORDINATE, MAX_FEATURE = 10_000_000, 100.0, 1_000_000
COUNT_LIMITS = {
    "rows": (4, 100_000),
    "continuous": (0, 500),
    "categorical": (0, 500),
    "classes": (2, 200),
    "components": (2, 2_000),
    "irrelevant": (0, 500),
    "seed": (0, 2**32 - 1),
    "max_evals": (1, 10_000_000),
}
NUMBER_LIMITS = {"imbalance": (1, 1_000), "label_noise": (0, 0.9), "missing_share": (0, 0.9), "skew": (0, 1)}
LABEL_LIMITS = (2, 100)


def checked(name: str, value: Any) -> int | float:
    """A setting's value, if it is within that setting's limits."""
    spelt = name.replace("_", "-")
    if name in COUNT_LIMITS:
        return whole_number(spelt, value, *COUNT_LIMITS[name])
    return number_between(spelt, value, *NUMBER_LIMITS[name])


def _pair(value: Any, complaint: str) -> tuple[Any, Any]:
    try:
        first, second = value
    except (TypeError, ValueError):
        raise InputError(f"{complaint}, not {value!r}.") from None
    return first, second


def checked_point(value: object) -> Point:
    z1, z2 = _pair(value, "The target must be two numbers, z1 and z2")
    for name, coordinate in (("z1", z1), ("z2", z2)):
        if not is_number(coordinate):
            raise InputError(f"The target's {name} must be a number, not {coordinate!r}.")
        if abs(coordinate) > MAX_COORDINATE:
            raise InputError(f"The target's {name} is far off the map. Known datasets lie between -3 and 3.")
    return float(z1), float(z2)


def checked_features(features: Mapping[str, Any]) -> dict[str, float]:
    if not isinstance(features, Mapping) or not features:
        raise InputError(
            f"The features to match must be some of {', '.join(FEATURE_KEYS)}, with their values."
        )
    wanted = {}
    for name, value in features.items():
        key = chosen(str(name).strip().replace("-", "_"), FEATURE_KEYS, "feature")
        unbounded = key in ("mi", "sd_v")
        if key in wanted:
            raise InputError(f"The feature {key} is given twice. Give it one value.")
        if not is_number(value) or not 0 <= value <= (MAX_FEATURE if unbounded else 1):
            allowed = f"between 0 and {MAX_FEATURE:,}" if unbounded else "between 0 and 1"
            raise InputError(f"The feature {key} must be a number, {allowed}, not {value!r}.")
        wanted[key] = float(value)
    return {key: wanted[key] for key in FEATURE_KEYS if key in wanted}


def checked_labels(labels: object) -> tuple[int, int]:
    ends = _pair(labels, "Labels per attribute must be two numbers, the fewest and the most")
    fewest, most = (whole_number("labels per attribute", end, *LABEL_LIMITS) for end in ends)
    if fewest > most:
        raise InputError(f"The fewest labels per attribute ({fewest}) exceed the most ({most}).")
    return fewest, most


def check_model(components: int, continuous: int, categorical: int, most_labels: int) -> None:
    if components * (continuous**2 + categorical * most_labels) > MAX_CELLS:
        raise InputError("That is too large a model. Use fewer attributes, classes or components.")


def check_rows(rows: int, attributes: int, classes: int | None, labels: int | None) -> None:
    """So many classes, or labels of one attribute, must not be read back as ids."""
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
            f"{imbalance} and label-noise of {challenges.label_noise:g} cannot both hold with {classes} "
            "classes: the smallest has too few rows to trade. Lower either, or use more classes."
        )
    fewest = round(1 / falling_shares(challenges.imbalance, classes)[-1])
    if fewest > (rows or COUNT_LIMITS["rows"][1]):
        raise InputError(
            f"{imbalance} among {classes} classes needs at least {fewest:,} rows, not {rows or 100_000:,}."
        )


def check_recipe(size: Size, seed: int, challenges: Challenges, *, is_lookalike: bool) -> None:
    """A look-alike is as wide as its original, so only its number of values is limited."""
    counts = {"rows": size.rows, "classes": size.classes, "components": size.components, "seed": seed}
    if not is_lookalike:
        counts |= {"continuous": size.continuous, "categorical": size.categorical}
        whole_number("labels per attribute", size.labels[1], *LABEL_LIMITS)
        check_model(size.components, size.continuous, size.categorical, size.labels[1])
    for name, value in counts.items():
        checked(name, value)
    if not size.attributes:
        raise InputError("A dataset needs at least one attribute, continuous or categorical.")
    labels = size.labels[1] if size.categorical else None
    check_rows(size.rows, size.attributes + challenges.irrelevant, size.classes, labels)
    check_challenges(challenges, size.rows, size.classes, size.continuous > 0)
