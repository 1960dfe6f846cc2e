"""What the generator can make, checked in one place for requests and for recipes."""

from typing import Any

from isgen.checks import number_between, whole_number
from isgen.data.tidy import looks_like_ids
from isgen.errors import InputError
from isgen.generator.model.challenges import Challenges, falling_shares
from isgen.generator.model.size import Size
from isgen.text import counted

MAX_CELLS = 10_000_000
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
