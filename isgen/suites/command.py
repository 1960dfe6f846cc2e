"""The command that makes a suite again. It follows from the request, so it holds no path of the user's."""

import shlex
from collections.abc import Sequence

from isgen._support.arrays import Point
from isgen.generator import GeneratorSettings, Request, Series
from isgen.generator.settings import DECLARED


def gaps_command(
    settings: GeneratorSettings, count: int, within: Sequence[Point] | None, file_format: str
) -> str:
    corners = ["--within", *(f"{z1},{z2}" for z1, z2 in within)] if within else []
    return _line("gaps", ["--count", str(count), *_setting_flags(settings), *corners], file_format)


def generate_command(request: Request, file_name: str) -> str:
    """For one table. Unlike the command of a batch, it gives the same whatever is on the map."""
    return _joined(["generate", *_aim_flags(request), *_setting_flags(request.settings), "--out", file_name])


def series_command(series: Series, read_flags: Sequence[str], file_format: str) -> str:
    reading = read_flags if series.request.original else ()
    flags = [*_aim_flags(series.request), *_setting_flags(series.request.settings, series.setting), *reading]
    return _line("series", [*_vary_flag(series), *flags], file_format)


def recipe_series_command(series: Series, file_format: str) -> str:
    """For the unpacked suite. Every recipe has the model, but only the longest has all redrawn rows."""
    recipe = f"recipes/{series.name(max(series.values))}.json"
    if len(series.values) == 1:
        return _joined(["recipe", "rebuild", recipe, "--out", f"table.{file_format}"])
    return _line("series", [*_vary_flag(series), "--recipe", recipe], file_format)


def export_command(name: str, file_format: str) -> str:
    return _line("suite", ["export", name], file_format, out=name)


def _line(command: str, words: list[str], file_format: str, out: str | None = None) -> str:
    words += ["--format", file_format] if file_format != "csv" else []
    return _joined([command, *words, "--out", f"{out or command}.zip"])


def _joined(words: list[str]) -> str:
    return shlex.join(["isgen", *("".join(filter(str.isprintable, word)) for word in words)])


def _vary_flag(series: Series) -> list[str]:
    return ["--vary", f"{series.setting.replace('_', '-')}={','.join(map(_word, series.values))}"]


def _aim_flags(request: Request) -> list[str]:
    words = ["--target", *map(_word, request.target)] if request.target else []
    for key, value in (request.features or {}).items():
        words += ["--feature", f"{key}={value!r}"]
    if duel := request.duel:
        words += ["--favour", duel.favour, *(word for name in duel.over for word in ("--over", name))]
    words += ["--harder", _word(request.harder)] if request.harder else []
    return words + ([] if request.original is None else ["--like", request.original, "--match", "table"])


def _setting_flags(settings: GeneratorSettings, omitted: str = "") -> list[str]:
    words = []
    for name, value in settings.given.items():
        if name != omitted:
            values = () if value is True else value if isinstance(value, tuple) else (value,)
            words += [DECLARED[name].flag, *map(_word, values)]
    return words


def _word(value: object) -> str:
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
