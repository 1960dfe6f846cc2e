"""A series: one model and one set of random numbers, with one setting varied."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator

from isgen._support.text import chosen
from isgen._support.validation import parsed, validated
from isgen.errors import InputError
from isgen.generator import settings as limits
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.model.recipe import Recipe
from isgen.generator.position import ordinary_rows
from isgen.generator.request import Original, Request
from isgen.generator.result import Generated, Outcome
from isgen.generator.search import Objective, Search, delivered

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

    Make one with ``Series.of``, which checks it, and generate it with ``members``. For a model that exists
    already, make it with ``Series.of_recipe`` and generate each member with ``drawn_from``.

    Attributes
    ----------
    request : Request
        The request of the first member, on whose model the others are based.
    setting : str
        The setting that varies.
    values : tuple of float
        Its value in each member.

    Examples
    --------
    >>> from isgen.generator import Series, search_for
    >>> series = Series.of("rows", [100, 200], {"continuous": 4, "seed": 0, "max_evals": 5})
    >>> search = search_for(series.request)
    >>> [len(member.frame) for member in series.members(search, search.run())]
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
            The keywords of ``Request.of``, without the one that varies.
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
            Request.of(**given | {setting: value})
            for value in checked[: 1 if setting == "irrelevant" else None]
        ]
        return cls(_with_room(requests), setting, checked)

    @classmethod
    def of_recipe(cls, setting: str, values: Iterable[Any], recipe: Recipe) -> Self:
        """Check and plan a series that needs no search: each member is this recipe with one setting changed.

        Parameters
        ----------
        setting, values
            As ``of`` takes them.
        recipe : Recipe
            The model and the random numbers.
        """
        varied = parsed(_VariedSetting, {"setting": setting, "values": values})
        requests = [
            _describing(_changed(recipe, varied.setting, each), varied.setting) for each in varied.values
        ]
        return cls(requests[0], varied.setting, varied.values)

    def drawn_from(self, recipe: Recipe, value: float) -> Generated:
        """One member of a series that ``of_recipe`` has planned.

        Parameters
        ----------
        recipe : Recipe
            The one that the series was planned for.
        value : float
            This member's value of the setting.
        """
        member = _changed(recipe, self.setting, value)
        request, space = _describing(member, self.setting), recipe.space
        return delivered(request, Outcome(member, None, ()), space, Objective.of(request, space))

    def name(self, value: float) -> str:
        """The name of the member that has this value, such as ``series-7-label-noise-0.1``."""
        return f"series-{self.request.settings.seed}-{self.setting.replace('_', '-')}-{value:.12g}"

    def members(self, search: Search, first: Generated) -> tuple[Generated, ...]:
        """All the members, drawn from the model that a search found.

        Parameters
        ----------
        search : Search
            The search for this series' request.
        first : Generated
            Its result, which is the first member.
        """
        members = [first]
        for value in self.values[1:]:
            request, recipe = self.later_member(first.recipe, value)
            outcome = Outcome(search.varied(recipe), None, ())
            made = delivered(request, outcome, search.space, Objective.of(request, search.space))
            members.append(search.described(made))
        return tuple(members)

    def later_member(self, first: Recipe, value: Any) -> tuple[Request, Recipe]:
        """The request and the recipe of a member after the first. It has no aim, and lies where it falls.

        Parameters
        ----------
        first : Recipe
            The first member's recipe.
        value : float
            This member's value of the setting.
        """
        recipe = _changed(first, self.setting, value)
        changes: dict[str, Any] = {"continuous": None, "categorical": None, self.setting: value}
        if self.setting == "rows":
            changes["label_noise"] = self.request.settings.label_noise or 0  # It must have a challenge.
        original = None if self.request.original is None else Original(self.request.original)
        return Request(original, replace(self.request.settings, **changes)), recipe


def _changed(recipe: Recipe, setting: str, value: Any) -> Recipe:
    if setting == "rows":
        redrawn = {row: turn for row, turn in recipe.redrawn.items() if row < value}
        recipe = replace(recipe, rows=value, redrawn=redrawn)
    else:
        changes = {setting: value}
        if setting == "irrelevant":
            changes["irrelevant_categorical"] = None
        recipe = replace(recipe, challenges=replace(recipe.challenges, **changes))
    recipe.check()
    return recipe


def _describing(recipe: Recipe, varied: str) -> Request:
    """What is stored as the request of a table that was drawn without a search."""
    named = "label_noise" if varied == "rows" else varied  # A request without an aim names a challenge.
    every = {name: getattr(recipe.challenges, name) for name in CHALLENGE_NAMES}
    challenges = {name: value for name, value in every.items() if value or name == named}
    return Request.of(
        rows=recipe.rows, classes=recipe.size.classes, seed=recipe.seed, space=recipe.space.name, **challenges
    )


def _with_room(requests: list[Request]) -> Request:
    """The first request, with any open sizes chosen to suit the hardest member too."""
    first, every = requests[0], [request.settings for request in requests]
    if first.original is not None:
        return first
    own, classes = first.settings, max(settings.fewest_classes for settings in every)
    if own.classes is None and classes > 2:
        first = first.with_settings(classes=classes)
    if own.rows is None and first.aim is None and len({settings.imbalance for settings in every}) > 1:
        first = first.with_settings(rows=max(ordinary_rows(replace(each, classes=classes)) for each in every))
    if own.categorical is None and own.continuous is None and any(settings.skew for settings in every):
        first = first.with_settings(categorical=0)
    return first
