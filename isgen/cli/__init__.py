"""The ``isgen`` command. Each command imports what it needs when it runs, which keeps start-up quick."""

import re
import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from isgen.cli import (
    algorithms,
    backup,
    corpus,
    datasets,
    evaluate,
    experiments,
    footprints,
    gaps,
    generate,
    jobs,
    measure,
    plot,
    recipe,
    recommend,
    report,
    reproduce,
    results,
    series,
    serve,
    space,
    sql,
    suite,
    sweep,
)
from isgen.console import say
from isgen.errors import InputError, IsgenError


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 2 for bad input, and with 1 for any other failure."""
    try:
        status = _create_app()(args=arguments, prog_name="isgen", standalone_mode=False)
    except typer.TyperException as error:
        _fail(_usage_message(error), 2)
    except InputError as error:
        _fail(_with_settings_as_typed(str(error)), 2)
    except (IsgenError, OSError) as error:
        _fail(str(error), 1)
    except MemoryError:
        _fail("Out of memory. Try a smaller table.", 1)
    sys.exit(status or 0)


def _create_app() -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    app.callback(invoke_without_command=True)(_isgen)
    commands = (
        measure.measure,
        generate.generate,
        series.series,
        evaluate.evaluate,
        recommend.recommend,
        footprints.footprints,
        report.report,
        plot.plot,
        sweep.sweep,
        sql.sql,
        backup.backup,
        backup.restore,
        reproduce.reproduce,
    )
    for command in (serve.serve, serve.worker, *commands):
        app.command()(command)
    app.command(context_settings=gaps.CONTEXT)(gaps.gaps)
    app.add_typer(recipe.app, name="recipe")
    app.add_typer(suite.app, name="suite")
    app.add_typer(datasets.app, name="datasets")
    app.add_typer(algorithms.app, name="algorithms")
    app.add_typer(results.app, name="results")
    app.add_typer(experiments.app, name="experiments")
    app.add_typer(space.app, name="space")
    app.add_typer(jobs.app, name="jobs")
    app.add_typer(corpus.app, name="corpus")
    return app


def _isgen(
    context: typer.Context,
    show_version: Annotated[bool, typer.Option("--version", help="Print the version and exit.")] = False,
) -> None:
    """Map classification datasets in an instance space, and generate new ones wherever you click."""
    if show_version:
        from importlib.metadata import version

        print(f"isgen {version('isgen')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        print(context.get_help())


def _usage_message(error: typer.TyperException) -> str:
    context = getattr(error, "ctx", None)
    command = context.command_path if context else "isgen"
    complaint = error.format_message().rstrip(".")
    return f"{complaint}{'' if complaint.endswith(('?', '?)')) else '.'} See `{command} --help`."


def _with_settings_as_typed(message: str) -> str:
    """A setting of two words has a hyphen in the shell, and none on the page."""
    return re.sub(r"(?i)label noise|missing share", lambda words: words[0].lower().replace(" ", "-"), message)


def _fail(message: str, status: int) -> NoReturn:
    say(f"isgen: {message}")
    sys.exit(status)
