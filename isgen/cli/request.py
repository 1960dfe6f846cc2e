"""The options that ``isgen generate`` and ``isgen jobs submit`` share."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from isgen.cli import sources
from isgen.errors import InputError

if TYPE_CHECKING:
    from isgen.generator import Request


def _option(metavar: str, text: str) -> Any:
    return typer.Option(metavar=metavar, help=text)


@dataclass(frozen=True, kw_only=True)
class RequestOptions:
    target: Annotated[tuple[str, str] | None, _option("Z1 Z2", "The position to reach.")] = None
    like: Annotated[str | None, _option("DATASET", "Aim at a file or a stored dataset instead.")] = None
    match: Annotated[
        Literal["position", "features"] | None,
        typer.Option(help="What to match of --like: its position (the default) or all ten features."),
    ] = None
    class_column: sources.ClassColumn = None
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

    def to_request(self) -> Request:
        if (self.target is None) == (self.like is None):
            raise InputError("Give either --target Z1 Z2 or --like DATASET.")
        if self.like is None and (self.match or self.class_column):
            raise InputError("--match and --class-column describe the dataset of --like, which is not given.")
        from isgen.generator import Request

        given = {name: value for name, value in asdict(self).items() if value is not None}
        settings = {name: given[name] for name in given.keys() - {"target", "like", "match", "class_column"}}
        return Request(**settings, **self._aim())

    def _aim(self) -> dict[str, Any]:
        if self.like is None:
            return {"target": tuple(map(_coordinate, self.target or ()))}
        from isgen.generator.request import aim_at
        from isgen.space import measure_dataset

        match, space = self.match or "position", sources.space(self.space)
        if sources.is_file(self.like):
            return aim_at(measure_dataset(sources.table(self.like, self.class_column), space=space), match)
        with sources.services() as services:
            record = sources.stored(services, self.like, self.class_column)
            return aim_at(services.datasets.get(record.id, space), match)


def _coordinate(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"The target must be two numbers, and {text!r} is not a number.") from None


def with_request_options(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of ``RequestOptions`` as options, in place of the command's first parameter."""
    shared = inspect.signature(RequestOptions, eval_str=True).parameters
    _, *own = inspect.signature(command).parameters.values()

    @wraps(command)
    def run(**values: Any) -> None:
        options = RequestOptions(**{name: values.pop(name) for name in shared})
        command(options, **values)

    parameters = [*shared.values(), *own]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run
