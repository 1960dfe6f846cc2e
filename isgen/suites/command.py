"""The command that makes a suite again. It follows from the request, so it holds no path of the user's."""

import shlex
from collections.abc import Sequence
from dataclasses import fields

from isgen.arrays import Point
from isgen.generator import Request, Series


def gaps_command(request: Request, count: int, within: Sequence[Point] | None, file_format: str) -> str:
    corners = ["--within", *(f"{z1},{z2}" for z1, z2 in within)] if within else []
    return _line("gaps", ["--count", str(count), *_flags(request, "target"), *corners], file_format)


def generate_command(request: Request, file_name: str) -> str:
    """For one table. Unlike the command of a batch, it gives the same whatever is on the map."""
    return _joined(["generate", *_flags(request, ""), "--out", file_name])


def series_command(series: Series, class_column: str | None, file_format: str) -> str:
    values = ",".join(map(_word, series.values))
    varied = ["--vary", f"{series.setting.replace('_', '-')}={values}"]
    column = ["--class-column", class_column] if class_column and series.request.original else []
    return _line("series", [*varied, *_flags(series.request, series.setting), *column], file_format)


def export_command(name: str, file_format: str) -> str:
    return _line("suite", ["export", name], file_format, out=name)


def _line(command: str, words: list[str], file_format: str, out: str | None = None) -> str:
    words += ["--format", file_format] if file_format != "csv" else []
    return _joined([command, *words, "--out", f"{out or command}.zip"])


def _joined(words: list[str]) -> str:
    return shlex.join(["isgen", *("".join(filter(str.isprintable, word)) for word in words)])


def _flags(request: Request, omitted: str) -> list[str]:
    words = []
    for field in fields(request):
        value, flag = getattr(request, field.name), f"--{field.name.replace('_', '-')}"
        if field.name == omitted or value == field.default:
            continue
        if field.name == "features":
            words += [word for key in value for word in ("--feature", f"{key}={value[key]!r}")]
        elif field.name == "original":
            words += ["--like", value, "--match", "table"]
        elif isinstance(value, tuple):
            words += [flag, *map(_word, value)]
        else:
            words += [flag] if value is True else [flag, _word(value)]
    return words


def _word(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
