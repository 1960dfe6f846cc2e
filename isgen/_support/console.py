"""Messages and progress, on a terminal and in a notebook."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from html import escape
from itertools import count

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


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


@contextmanager
def progress_bar(total: int, description: str = "") -> Iterator[Callable[[str], None]]:
    """Gives a function to call after each step, with the text to show from then on."""
    steps = count(1)
    if in_notebook():
        with notebook_progress() as show:
            yield lambda text: show(f"{(done := next(steps)):,} of {total:,}: {text}", done / total)
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    text = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), MofNCompleteColumn(), TimeElapsedColumn(), text)
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task(description, total=total)

        def advance(description: str) -> None:
            progress.update(task, advance=1, description=description)
            done = next(steps)
            if (
                not progress.console.is_terminal
                and total > 10
                and 10 * done // total > 10 * (done - 1) // total
            ):
                say(f"{done:,} of {total:,} done")

        yield advance


@contextmanager
def share_bar(description: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the share that is done. The first call starts it. A log gets lines."""
    if in_notebook():
        with notebook_progress() as draw:
            yield lambda share: draw(description, share)
        return
    stack, tenths_logged = ExitStack(), 0

    @cache
    def bar() -> Callable[..., None] | None:
        from rich.console import Console
        from rich.progress import Progress

        progress = Progress(console=Console(stderr=True), transient=True)
        task = progress.add_task(description, total=1)
        return partial(stack.enter_context(progress).update, task) if progress.console.is_terminal else None

    def show(share: float) -> None:
        nonlocal tenths_logged
        if update := bar():
            update(completed=share)
        elif int(10 * share) > tenths_logged:
            tenths_logged = int(10 * share)
            say(f"{description}: {share:.0%}")

    with stack:
        yield show
