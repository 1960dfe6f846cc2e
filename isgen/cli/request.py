"""The options that ``isgen generate``, ``jobs submit``, ``series`` and ``gaps`` share."""

from __future__ import annotations

from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from isgen.cli import sources
from isgen.cli.measure import measured
from isgen.console import say
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.data import Dataset
    from isgen.generator import Request


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@dataclass(frozen=True, kw_only=True)
class SearchOptions:
    """How to search, whatever for."""

    rows: Annotated[int | None, _option("N", "Rows. Like every size, chosen by the search if left out.")] = (
        None
    )
    continuous: Annotated[int | None, _option("G", "Continuous attributes.")] = None
    categorical: Annotated[int | None, _option("Q", "Categorical attributes.")] = None
    classes: Annotated[int | None, _option("K", "Classes.")] = None
    labels: Annotated[tuple[int, int] | None, _option("MIN MAX", "Labels per categorical attribute.")] = None
    components: Annotated[int | None, _option("N", "Mixture components in all.")] = None
    balanced: Annotated[bool, typer.Option("--balanced", help="Give all classes the same share.")] = False
    imbalance: Annotated[float | None, _option("R", "The largest class has R times the smallest's rows.")] = (
        None
    )
    label_noise: Annotated[float | None, _option("P", "The share of rows that get another class.")] = None
    irrelevant: Annotated[int | None, _option("N", "Attributes that say nothing of the class.")] = None
    missing_share: Annotated[float | None, _option("P", "The share of values that are blank.")] = None
    skew: Annotated[float | None, _option("S", "From 0 to 1, where the skewness is about 3.")] = None
    sound: Annotated[bool, typer.Option("--sound", help="Accept only a sound table, even if it misses.")] = (
        False
    )
    method: Annotated[
        Literal["auto", "paper"], typer.Option(help="'auto' also chooses class shares and size.")
    ] = "auto"
    seed: Annotated[int | None, _option("S", "The same seed gives the same table.")] = None
    max_evals: Annotated[int | None, _option("N", "The most candidate tables to measure.")] = None
    space: sources.SpaceName = "paper"

    def search_settings(self) -> dict[str, Any]:
        settings = {field.name: getattr(self, field.name) for field in fields(SearchOptions)}
        return {name: value for name, value in settings.items() if value is not None}


@dataclass(frozen=True, kw_only=True)
class _AimOptions:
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
    class_column: sources.ClassColumn = None
    favour: Annotated[str | None, _option("A", "Tell two algorithms apart: the one that should win.")] = None
    over: Annotated[str | None, _option("B", "The algorithm that should lose to --favour.")] = None


@dataclass(frozen=True, kw_only=True)
class RequestOptions(SearchOptions, _AimOptions):
    def request_and_original(self) -> tuple[Request, Dataset | None]:
        from isgen.generator import Request
        from isgen.generator.model.challenges import CHALLENGE_NAMES

        if all(
            getattr(self, name) is None
            for name in ("target", "feature", "like", "favour", "over", *CHALLENGE_NAMES)
        ):
            raise InputError(
                "Give either --target Z1 Z2, --feature KEY=VALUE or --like DATASET, "
                "or else --favour A --over B, or a challenge such as --label-noise P."
            )
        settings, original = self.settings_and_original()
        return Request(**settings), original

    def settings_and_original(self) -> tuple[dict[str, Any], Dataset | None]:
        """The keywords of a ``Request``, and the table of a look-alike."""
        self._check_together()
        settings = self.search_settings() | {
            "target": self.target and tuple(map(_coordinate, self.target)),
            "features": self.feature and _features(self.feature),
            "favour": self.favour,
            "over": self.over,
        }
        if self.like is None:
            return settings, None
        flags = sources.ReadFlags(class_column=self.class_column)
        if self.match == "table":
            name = Path(self.like).name if sources.is_file(self.like) else self.like
            return settings | {"original": name}, _original(self.like, flags)
        return settings | self._aim_at(self.like, flags), None

    def _check_together(self) -> None:
        if (self.favour is None) != (self.over is None):
            raise InputError("--favour A and --over B go together. Give both.")
        if self.like is None and (self.match or self.class_column):
            raise InputError("--match and --class-column describe the dataset of --like, which is not given.")
        aims = [f"--{name}" for name in ("target", "feature") if getattr(self, name)]
        if len(aims) > 1:
            raise InputError("Give either --target or --feature, not both.")
        if aims and self.like is not None and self.match != "table":
            raise InputError(
                f"Give either {aims[0]} or --like, or add --match table to move that table there."
            )

    def _aim_at(self, dataset: str, flags: sources.ReadFlags) -> dict[str, Any]:
        from isgen.generator.request import aim_at

        match, space = self.match or "position", sources.space(self.space)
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


def typed_number(text: str) -> float | str:
    """Other text stays as it is, so that it is refused by the name of its setting."""
    try:
        return float(text)
    except ValueError:
        return text


def _features(assignments: list[str]) -> dict[str, float | str]:
    features: dict[str, float | str] = {}
    for key, value in (assignment(text, "--feature", "n1=0.3") for text in assignments):
        if key in features:
            raise InputError(f"The feature {key} is given twice. Give it one value.")
        features[key] = typed_number(value)
    return features


def _coordinate(text: str) -> float:
    if isinstance(number := typed_number(text), str):
        raise InputError(f"The target must be two numbers, and {text!r} is not a number.")
    return number


def _original(dataset: str, flags: sources.ReadFlags) -> Dataset:
    table = sources.table(dataset, flags)
    if sources.is_file(dataset):
        for note in (f"The class of {dataset} is the column {table.class_name!r}.", *table.notes):
            say(f"Note: {note}")
    return table
