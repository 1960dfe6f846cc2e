"""The options that ``isgen generate``, ``isgen jobs submit`` and ``isgen gaps`` share."""

from __future__ import annotations

from dataclasses import dataclass, fields
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from isgen.cli import sources
from isgen.cli.measure import measured
from isgen.errors import InputError

if TYPE_CHECKING:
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
    method: Annotated[
        Literal["auto", "paper"], typer.Option(help="'auto' also chooses class shares and size.")
    ] = "auto"
    seed: Annotated[int | None, _option("S", "The same seed gives the same table.")] = None
    max_evals: Annotated[int | None, _option("N", "The most candidate tables to measure.")] = None
    space: sources.SpaceName = "paper"

    def request_for(self, **aim: Any) -> Request:
        from isgen.generator import Request

        settings = {field.name: getattr(self, field.name) for field in fields(SearchOptions)}
        return Request(**{name: value for name, value in settings.items() if value is not None}, **aim)


@dataclass(frozen=True, kw_only=True)
class _AimOptions:
    target: Annotated[tuple[str, str] | None, _option("Z1 Z2", "The position to reach.")] = None
    like: Annotated[str | None, _option("DATASET", "Aim at a file or a stored dataset instead.")] = None
    match: Annotated[
        Literal["position", "features"] | None,
        typer.Option(help="What to match of --like: its position (the default) or all ten features."),
    ] = None
    class_column: sources.ClassColumn = None
    favour: Annotated[str | None, _option("A", "Tell two algorithms apart: the one that should win.")] = None
    over: Annotated[str | None, _option("B", "The algorithm that should lose to --favour.")] = None


@dataclass(frozen=True, kw_only=True)
class RequestOptions(SearchOptions, _AimOptions):
    def to_request(self) -> Request:
        if (self.favour is None) != (self.over is None):
            raise InputError("--favour A and --over B go together. Give both.")
        aims = (self.target is not None) + (self.like is not None)
        if aims > 1 or (aims == 0 and self.favour is None):
            raise InputError("Give either --target Z1 Z2 or --like DATASET, or else --favour A --over B.")
        if self.like is None and (self.match or self.class_column):
            raise InputError("--match and --class-column describe the dataset of --like, which is not given.")
        return self.request_for(favour=self.favour, over=self.over, **self._aim())

    def _aim(self) -> dict[str, Any]:
        if self.like is None:
            return {"target": self.target and tuple(map(_coordinate, self.target))}
        from isgen.generator.request import aim_at

        match, space = self.match or "position", sources.space(self.space)
        flags = sources.ReadFlags(class_column=self.class_column)
        if sources.is_file(self.like):
            return aim_at(measured(sources.table(self.like, flags), space), match)
        with sources.services() as services:
            record = sources.stored(services, self.like, flags)
            return aim_at(services.datasets.get(record.id, space), match)


def _coordinate(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"The target must be two numbers, and {text!r} is not a number.") from None
