"""Write a file whole or not at all, and say plainly why one cannot be written."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4

from isgen.errors import InputError


def write_atomically(path: Path, content: bytes) -> None:
    with replacement_for(path) as draft:
        draft.write_bytes(content)


@contextmanager
def replacement_for(path: Path) -> Iterator[Path]:
    """Give a new path, whose file takes this one's place and permissions if the block succeeds."""
    with draft_beside(path) as draft:
        yield draft
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)


@contextmanager
def draft_beside(path: Path) -> Iterator[Path]:
    """Give an unused path in the same folder, and remove whatever is left there after the block."""
    draft = path.with_name(f".isgen-{uuid4().hex}.part")
    try:
        yield draft
    finally:
        for leftover in draft.parent.glob(f"{draft.name}*"):  # SQLite puts its journal beside a file.
            leftover.unlink(missing_ok=True)


def check_writable(path: Path) -> None:
    """Fail now rather than after the work, and leave nothing behind."""
    with _reporting(path):
        if path.is_dir():
            raise InputError(f"Cannot write {path}: it is a folder. Give a file name.")
        if path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"Cannot write {path}: it is read-only.")
        if not _is_stream(path):
            with draft_beside(_behind_links(path)) as draft:
                draft.touch()


def write_whole(path: Path, content: bytes) -> None:
    if _is_stream(path):
        with _reporting(path):
            path.write_bytes(content)
    else:
        with replacing(path) as draft:
            draft.write_bytes(content)


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """As ``replacement_for``, but through a link, and with any failure as a message."""
    if _is_stream(path):
        raise InputError(f"Cannot write {path}: it must be an ordinary file.")
    with _reporting(path), replacement_for(_behind_links(path)) as draft:
        yield draft


def _is_stream(path: Path) -> bool:
    """A pipe or a device must be written to, never replaced."""
    return path.exists() and not path.is_file()


def _behind_links(path: Path) -> Path:
    return Path(os.path.realpath(path))  # Path.resolve raises RuntimeError on a loop of links.


@contextmanager
def _reporting(path: Path) -> Iterator[None]:
    try:
        yield
    except FileNotFoundError:
        raise InputError(f"Cannot write {path}: its folder does not exist.") from None
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
