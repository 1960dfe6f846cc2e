"""Messages and progress, on a terminal and in a notebook."""

import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import Protocol

from tqdm import tqdm

_QUIET_SECONDS = 0.5
"""A shorter wait shows no bar."""
_LOG_SECONDS = 2.0
_SUMMARY = """\
<p><b>{{ title }}</b></p><table>
{%- for row in rows %}{% set tag = "th" if loop.first else "td" %}<tr>
{%- for cell in row %}<{{ tag }}>{{ "{:z.3f}".format(cell) if cell is float else cell }}</{{ tag }}>
{%- endfor %}</tr>{% endfor %}</table>
{%- if notes %}<ul>{% for note in notes %}<li>{{ note }}</li>{% endfor %}</ul>{% endif %}"""


def in_notebook() -> bool:
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    return hasattr(shell, "kernel")


def summary_html(title: str, rows: Iterable[Sequence[object]], notes: Iterable[str] = ()) -> str:
    """A headline over a table, whose first row is its header, and notes below."""
    from jinja2 import Template

    return str(Template(_SUMMARY, autoescape=True).render(title=title, rows=rows, notes=list(notes)))


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


class ShowProgress(Protocol):
    def __call__(self, share: float, text: str = "", /) -> None: ...


def _display(description: str, layout: str) -> tqdm:
    """It is disabled where standard error goes to a file or a pipe."""
    is_log = not (sys.stderr.isatty() or in_notebook())
    return tqdm(
        desc=description,
        total=1,
        bar_format=layout,
        delay=_QUIET_SECONDS,
        miniters=0,
        leave=False,
        disable=is_log,
    )


@contextmanager
def share_bar(description: str, *, logged: bool = True) -> Iterator[ShowProgress]:
    """Gives a function to call with the share that is done. A log gets a line for each tenth instead."""
    tenths_logged = 0

    def show(share: float, text: str = "") -> None:
        nonlocal tenths_logged
        bar.set_postfix_str(text, refresh=False)
        bar.update(min(share, 1) - bar.n)
        if bar.disable and logged and int(10 * share) > tenths_logged:
            tenths_logged = int(10 * share)
            say(f"{description}: {share:.0%}")

    with _display(description, "{l_bar}{bar:20}| {elapsed}{postfix}") as bar:
        yield show


@contextmanager
def progress_bar(total: int, description: str = "Running") -> Iterator[Callable[[str], None]]:
    """Gives a function to call after each step, with the text to show from then on."""
    steps = count(1)
    with share_bar(description, logged=total > 10) as show:
        yield lambda text: show((done := next(steps)) / total, f"{done:,} of {total:,}: {text}")


def show_status(lines: Iterable[str]) -> None:
    """Show each line in place of the last, for work of unknown length. A log gets one every two seconds."""
    due, logged = time.monotonic() + _LOG_SECONDS, ""
    with _display("", "{desc}") as status:
        for line in lines:
            status.set_description_str(line, refresh=False)
            status.update(0)
            if status.disable and time.monotonic() > due and line != logged:
                say(line)
                due, logged = time.monotonic() + _LOG_SECONDS, line
