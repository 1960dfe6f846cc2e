"""The ``isgen`` command. Each command imports what it needs when it runs, which keeps start-up quick."""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

from isgen._support.console import say
from isgen._support.processes import start_quickly
from isgen.errors import InputError, IsgenError
from isgen.evaluation.sandbox.processes import use_fork_server

_SECTIONS = {
    "Open the dashboard": ("serve",),
    "Generate datasets": ("generate", "gaps", "series", "recipe", "suite"),
    "Study a classifier": ("algorithms", "weaknesses", "report", "footprints", "plot", "results"),
    "Study a dataset": ("measure", "evaluate", "recommend", "datasets"),
    "Run and query experiments": ("sweep", "experiments", "sql", "space", "reproduce"),
    "Look after an installation": ("worker", "jobs", "backup", "restore", "corpus"),
}
_GROUPS = ("recipe", "suite", "datasets", "algorithms", "results", "experiments", "space", "jobs", "corpus")
_MODULES = {"worker": "serve", "restore": "backup"}
"""Where a command is not in the module of its own name."""


class _SectionedCommands(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        for title, names in _SECTIONS.items():
            with formatter.section(title):
                formatter.write_dl([(name, self.commands[name].get_short_help_str(200)) for name in names])


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Exit with 2 for bad input, and with 1 for any other failure."""
    start_quickly()
    use_fork_server()
    first, *_ = (sys.argv[1:] if arguments is None else arguments) or [""]
    try:
        status = _create_app(first)(args=arguments, prog_name="isgen", standalone_mode=False)
    except typer.TyperException as error:
        _fail(_usage_message(error), 2)
    except InputError as error:
        _fail(_with_settings_as_typed(str(error)), 2)
    except (IsgenError, OSError) as error:
        _fail(str(error), 1)
    except MemoryError:
        _fail("Out of memory. Try a smaller table.", 1)
    sys.exit(status or 0)


def _create_app(wanted: str) -> typer.Typer:
    """With the wanted command alone, if there is one of that name: setting up all is slow."""
    app = typer.Typer(
        add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None, cls=_SectionedCommands
    )
    app.callback(invoke_without_command=True)(_isgen)
    names = [name for section in _SECTIONS.values() for name in section]
    for name in [wanted] if wanted in names else names:
        module = import_module(f"{__name__}.{_MODULES.get(name, name)}")
        if name in _GROUPS:
            app.add_typer(module.app, name=name)
        else:
            app.command(context_settings=getattr(module, "CONTEXT", None))(getattr(module, name))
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
