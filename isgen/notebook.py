"""Showing results and progress in a notebook."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from html import escape

_QUIET_SECONDS, _REFRESH_SECONDS = 0.5, 0.2


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


@contextmanager
def notebook_progress() -> Iterator[Callable[[str, float | None], None]]:
    """Gives a function that takes a text and the share that is done, if known. A short wait shows nothing."""
    from IPython.display import HTML, DisplayHandle

    line, due = DisplayHandle(), time.monotonic() + _QUIET_SECONDS  # type: ignore[no-untyped-call]
    draw: Callable[[object], None] = line.display

    def show(text: str, share: float | None) -> None:
        nonlocal draw, due
        if time.monotonic() > due:
            value = "" if share is None else f' value="{share:.3f}"'
            draw(HTML(f"<progress{value}></progress> {escape(text)}"))  # type: ignore[no-untyped-call]
            draw, due = line.update, time.monotonic() + _REFRESH_SECONDS

    try:
        yield show
    finally:
        line.update(HTML(""))  # type: ignore[no-untyped-call]


def summary_html(title: str, rows: Iterable[Sequence[object]], notes: Iterable[str] = ()) -> str:
    """A headline over a table, whose first row is its header, and notes below."""
    lines = (
        "".join(f"<{tag}>{_text(cell)}</{tag}>" for cell in row)
        for number, row in enumerate(rows)
        for tag in ["td" if number else "th"]
    )
    table = "".join(f"<tr>{line}</tr>" for line in lines)
    remarks = "".join(f"<li>{escape(note)}</li>" for note in notes)
    return f"<p><b>{escape(title)}</b></p><table>{table}</table>" + (remarks and f"<ul>{remarks}</ul>")


def _text(cell: object) -> str:
    return f"{cell:z.3f}" if isinstance(cell, float) else escape(str(cell))
