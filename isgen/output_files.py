"""Writing the user's output file whole, or not at all."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from isgen.atomic import draft_beside, replacement_for
from isgen.errors import InputError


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
