"""Replace a file in one step, so that neither a reader nor an interruption ever finds half of it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from uuid import uuid4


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
