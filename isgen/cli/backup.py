"""``isgen backup`` and ``isgen restore``."""

from pathlib import Path
from typing import Annotated

import typer

from isgen._support.console import say
from isgen._support.files import check_writable, replacing
from isgen._support.text import counted
from isgen.cli import sources
from isgen.cli.output import JsonFlag, print_json
from isgen.errors import InputError

BackupFile = Annotated[
    Path, typer.Argument(metavar="FILE", help="The backup, a SQLite file.", readable=False)
]


def backup(file: BackupFile, as_json: JsonFlag = False) -> None:
    """Write everything that isgen has stored to one file. isgen may keep running."""
    from isgen.store.backup import back_up

    check_writable(file)
    with sources.services() as services:
        if services.database.is_sqlite and file.exists() and file.samefile(services.database.address):
            raise InputError(f"{file} is the database itself. Name another file.")
        with replacing(file) as draft:
            counts = back_up(services.database, draft)
    _report(counts, f"Wrote {{}} to {file}.", as_json)


def restore(
    file: BackupFile,
    replace: Annotated[
        bool, typer.Option("--replace", help="Discard what the database holds. A damaged one is set aside.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Load a backup into the database that the environment names, SQLite or PostgreSQL."""
    from isgen.settings import Settings
    from isgen.store.backup import restore_home

    counts, aside = restore_home(file, Settings.from_environment(), replace=replace)
    if aside:
        say(f"The database was damaged, and is kept as {aside}.")
    _report(counts, "Restored {}.", as_json)


def _report(counts: dict[str, int], sentence: str, as_json: bool) -> None:
    if as_json:
        print_json(counts)
    held = f"{counted(counts['dataset'], 'dataset')} and {counted(counts['experiment'], 'experiment')}"
    say(sentence.replace("{}", held, 1))
