"""A series: one model and one set of random numbers, with one setting varied."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from isgen.errors import InputError
from isgen.generator import limits
from isgen.generator.model.recipe import Recipe
from isgen.generator.request import Request
from isgen.generator.search.scopes import ordinary_rows
from isgen.text import chosen
from isgen.validation import parsed, validated

SETTINGS = {
    "imbalance": limits.Imbalance,
    "label_noise": limits.LabelNoise,
    "irrelevant": limits.Irrelevant,
    "missing_share": limits.MissingShare,
    "skew": limits.Skew,
    "rows": limits.Rows,
}
"""The settings that can vary, each with the type of its values."""
MOST_MEMBERS = 100


def _in_words(setting: str) -> str:
    return setting.strip().replace("_", " ").replace("-", " ")


def _known_setting(given: str) -> str:
    return chosen(_in_words(given), list(map(_in_words, SETTINGS)), "setting to vary named").replace(" ", "_")


@validated()
class _VariedSetting:
    setting: Annotated[str, Field(title="The setting to vary"), AfterValidator(_known_setting)]
    values: Annotated[tuple[Any, ...], Field(title="The values of a series", description="a list of numbers")]

    @field_validator("values")
    @classmethod
    def _within_limits(cls, given: tuple[Any, ...], info: ValidationInfo) -> tuple[Any, ...]:
        if "setting" not in info.data:  # It was refused.
            return given
        setting = info.data["setting"]
        values: tuple[float, ...] = tuple(parsed(SETTINGS[setting], value) for value in given)
        if not 2 <= len(set(values)) == len(values) <= MOST_MEMBERS:
            raise InputError(f"A series needs 2 to {MOST_MEMBERS} different values of {_in_words(setting)}.")
        return values


@dataclass(frozen=True)
class Series:
    """The plan of a series: tables from one model and one set of random numbers, with one setting varied.

    Make one with ``Series.of``, which checks it, and generate it with ``Search.series``.

    Attributes
    ----------
    request : Request
        The request of the first member, which is searched for. The others are drawn from its model.
    setting : str
        The setting that varies.
    values : tuple of float
        Its value in each member.

    Examples
    --------
    >>> from isgen.generator import Search, Series
    >>> series = Series.of("rows", [100, 200], {"continuous": 4, "seed": 0, "max_evals": 5})
    >>> search = Search(series.request)
    >>> [len(member.frame) for member in search.series(series, search.run())]
    [100, 200]
    """

    request: Request
    setting: str
    values: tuple[float, ...]

    @classmethod
    def of(cls, setting: str, values: Iterable[Any], settings: Mapping[str, Any]) -> Self:
        """Check and plan a series.

        Parameters
        ----------
        setting : {"imbalance", "label_noise", "irrelevant", "missing_share", "skew", "rows"}
            The setting to vary.
        values : iterable of float
            From 2 to 100 different values of it.
        settings : mapping
            The keywords of a ``Request``, without the one that varies.
        """
        varied = parsed(_VariedSetting, {"setting": setting, "values": values})
        setting, checked = varied.setting, varied.values
        if settings.get(setting) is not None:
            fixed = _in_words(setting).capitalize()
            raise InputError(f"{fixed} is fixed, and is also the setting to vary. Give it once.")
        if settings.get("method") == "paper":
            raise InputError("The paper's method cannot vary a setting in a series. Use the default method.")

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
        """The name of the member that has this value, such as ``series-7-label-noise-0.1``."""
        return f"series-{self.request.seed}-{self.setting.replace('_', '-')}-{value:.12g}"

    def later_member(self, first: Recipe, value: Any) -> tuple[Request, Recipe]:
        """The request and the recipe of a member after the first. It has no aim, and lies where it falls.

        Parameters
        ----------
        first : Recipe
            The first member's recipe.
        value : float
            This member's value of the setting.
        """
        if self.setting == "rows":
            recipe = replace(
                first, rows=value, redrawn={row: turn for row, turn in first.redrawn.items() if row < value}
            )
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
    """The first request, with any open sizes chosen to suit the hardest member too."""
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
