"""A series: one model and one set of random numbers, with one setting varied."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Self

from isgen.errors import InputError
from isgen.generator import limits
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import Request
from isgen.generator.search.scopes import ordinary_rows
from isgen.text import chosen

SETTINGS = (*CHALLENGE_NAMES, "rows")
MOST_MEMBERS = 100


@dataclass(frozen=True)
class Series:
    request: Request
    """That of the first member, which is searched for. The others are drawn from its model."""
    setting: str
    values: tuple[float, ...]

    @classmethod
    def of(cls, setting: str, values: Iterable[Any], settings: Mapping[str, Any]) -> Self:
        """``settings`` are the keywords of a ``Request``, without the one that varies."""
        spellings = [name.replace("_", "-") for name in SETTINGS]
        spelt = chosen(str(setting).strip().replace("_", "-"), spellings, "setting to vary named")
        setting = spelt.replace("-", "_")
        if settings.get(setting) is not None:
            raise InputError(f"{spelt.capitalize()} is fixed, and is also the setting to vary. Give it once.")
        if settings.get("method") == "paper":
            raise InputError("The paper's method cannot vary a setting in a series. Use the default method.")
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"The values of {spelt} must be a list of numbers, not {values!r}.")
        checked = tuple(limits.checked(setting, value) for value in values)
        if not 2 <= len(set(checked)) == len(checked) <= MOST_MEMBERS:
            raise InputError(f"A series needs 2 to {MOST_MEMBERS} different values of {spelt}.")

        given = {name: value for name, value in settings.items() if value is not None}
        given.setdefault("seed", secrets.randbelow(10**6))
        if setting == "rows":
            given.setdefault("label_noise", 0)  # A request needs an aim or a challenge.
        # Later members add their irrelevant attributes to those of the first.
        requests = [
            Request.from_json(given | {setting: value})
            for value in checked[: 1 if setting == "irrelevant" else None]
        ]
        return cls(_with_room(requests), setting, checked)

    def name(self, value: float) -> str:
        return f"series-{self.request.seed}-{self.setting.replace('_', '-')}-{value:.12g}"

    def later_member(self, first: Recipe, value: Any) -> tuple[Request, Recipe]:
        """It has no aim of its own, and lies where it falls."""
        if self.setting == "rows":
            recipe = replace(first, rows=value)
        elif self.setting == "irrelevant":
            recipe = replace(
                first, challenges=replace(first.challenges, irrelevant=value, irrelevant_categorical=None)
            )
        else:
            recipe = replace(first, challenges=replace(first.challenges, **{self.setting: value}))
        recipe.check()
        unset: dict[str, Any] = dict.fromkeys(
            ("target", "features", "favour", "over", "continuous", "categorical")
        )
        return replace(self.request, **unset, **{self.setting: value}), recipe


def _with_room(requests: list[Request]) -> Request:
    """The first, with sizes that also suit the hardest member where the user has left them open."""
    first = requests[0]
    if first.original is not None:
        return first
    classes = max(request.fewest_classes for request in requests)
    if first.classes is None and classes > 2:
        first = replace(first, classes=classes)
    if first.rows is None and not first.has_aim and len({request.imbalance for request in requests}) > 1:
        first = replace(
            first, rows=max(ordinary_rows(replace(request, classes=classes)) for request in requests)
        )
    if first.categorical is None and first.continuous is None and any(request.skew for request in requests):
        first = replace(first, categorical=0)
    return first
