"""The options that ``isgen generate``, ``jobs submit``, ``series`` and ``gaps`` share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from isgen._support.console import say
from isgen._support.text import typed_number
from isgen.cli import sources
from isgen.cli.measure import measured
from isgen.errors import InputError
from isgen.generator import Request
from isgen.generator.model.challenges import CHALLENGE_NAMES
from isgen.generator.request import aim_at, check_keywords
from isgen.generator.settings import DECLARED, DeclaredSetting

if TYPE_CHECKING:
    from isgen.data import Dataset


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


def with_setting_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer a flag for each of the generator's settings, in place of the parameter ``settings``."""

    @wraps(command)
    def run(**values: Any) -> None:
        settings = {name: values.pop(name) for name in DECLARED}
        command(settings=settings, **values)

    own = inspect.signature(command, eval_str=True).parameters.values()
    parameters = [*(each for each in own if each.name != "settings"), *map(_flag, DECLARED.values())]
    return sources.with_parameters(run, parameters)


def _flag(setting: DeclaredSetting) -> inspect.Parameter:
    option = typer.Option(setting.flag, metavar=setting.help.metavar, help=setting.help.text)
    kind = Annotated[setting.kind, option]  # type: ignore[name-defined]
    return inspect.Parameter(
        setting.name, inspect.Parameter.KEYWORD_ONLY, default=setting.default, annotation=kind
    )


def _as_flag(keyword: str) -> str:
    return "--feature" if keyword == "features" else f"--{keyword.replace('_', '-')}"


@dataclass(frozen=True, kw_only=True)
class AimOptions(sources.ReadFlags):
    target: Annotated[tuple[str, str] | None, _option("Z1 Z2", "The position to reach.")] = None
    feature: Annotated[
        list[str] | None, _option("KEY=VALUE", "A feature to aim at, such as n1=0.3. It may be repeated.")
    ] = None
    like: Annotated[str | None, _option("DATASET", "A file or a stored dataset to match.")] = None
    match: Annotated[
        Literal["position", "features", "table"] | None,
        typer.Option(
            help="What to match of --like: its position (the default), its ten features, or the whole table "
            "with its columns, which --target can then move."
        ),
    ] = None
    harder: Annotated[
        float | None, _option("D", "Raise the best learner's balanced error on a look-alike by about D.")
    ] = None
    favour: Annotated[str | None, _option("A", "Tell two algorithms apart: the one that should win.")] = None
    over: Annotated[list[str] | None, _option("B", "An algorithm that should lose. It may be repeated.")] = (
        None
    )

    @property
    def read_flags(self) -> sources.ReadFlags:
        return sources.ReadFlags(**{name: getattr(self, name) for name in vars(sources.ReadFlags())})

    def request_and_original(self, settings: dict[str, Any]) -> tuple[Request, Dataset | None]:
        aims = (self.target, self.feature, self.like, self.favour, self.over, self.harder)
        if all(each is None for each in (*aims, *(settings[name] for name in CHALLENGE_NAMES))):
            raise InputError(
                "Give either --target Z1 Z2, --feature KEY=VALUE or --like DATASET, "
                "or else --favour A --over B, or a challenge such as --label-noise P."
            )
        keywords, original = self.keywords_and_original(settings)
        return Request.of(**keywords), original

    def check(self, **others: Any) -> None:
        """Refuse flags that do not go together, among these and the others."""
        reading = self.read_flags.words()
        if reading and self.like is None:
            raise InputError(f"{reading[0]} describes the dataset of --like, which is not given.")
        keywords = {name: value for name, value in vars(self).items() if name not in vars(self.read_flags)}
        keywords |= others
        keywords["features"] = keywords.pop("feature")
        check_keywords(keywords, _as_flag)

    def keywords_and_original(self, settings: dict[str, Any]) -> tuple[dict[str, Any], Dataset | None]:
        """The keywords of ``Request.of``, and the table of a look-alike."""
        self.check(**settings)
        settings = settings | {
            "target": self.target and tuple(map(_coordinate, self.target)),
            "features": self.feature and _features(self.feature),
            "favour": self.favour,
            "over": self.over,
        }
        if self.like is None:
            return settings, None
        flags = self.read_flags
        if self.match == "table":
            name = Path(self.like).name if sources.is_file(self.like) else self.like
            return settings | {"original": name, "harder": self.harder}, _original(self.like, flags)
        return settings | self._aim_at(self.like, flags, settings["space"]), None

    def _aim_at(self, dataset: str, flags: sources.ReadFlags, space_name: str) -> dict[str, Any]:
        match, space = self.match or "position", sources.space(space_name)
        if sources.is_file(dataset):
            return aim_at(measured(_original(dataset, flags), space), match)
        with sources.services() as services:
            record = sources.stored(services, dataset, flags)
            return aim_at(services.datasets.get(record.id, space), match)


def assignment(text: str, flag: str, example: str) -> tuple[str, str]:
    name, is_assigned, value = text.partition("=")
    if not is_assigned:
        raise InputError(f"{flag} takes a name, = and a value, such as {example}, not {text!r}.")
    return name.strip(), value


def _features(assignments: list[str]) -> dict[str, object]:
    features: dict[str, object] = {}
    for key, value in (assignment(text, "--feature", "n1=0.3") for text in assignments):
        if key in features:
            raise InputError(f"The feature {key} is given twice. Give it one value.")
        features[key] = typed_number(value)
    return features


def _coordinate(text: str) -> float:
    if not isinstance(number := typed_number(text), int | float):
        raise InputError(f"The target must be two numbers, and {text!r} is not a number.")
    return number


def _original(dataset: str, flags: sources.ReadFlags) -> Dataset:
    table = sources.table(dataset, flags)
    if sources.is_file(dataset):
        for note in (f"The class of {dataset} is the column {table.class_name!r}.", *table.notes):
            say(f"Note: {note}")
    return table
