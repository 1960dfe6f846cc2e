"""Messages and progress bars, on standard error. A log gets a line for each tenth instead of a bar."""

import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache, partial
from itertools import count

from isgen.notebook import in_notebook, notebook_progress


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
