"""Where a dataset comes from. For a generated one, that is all it takes to make it again."""

from collections.abc import Mapping
from typing import Any

from dash import html
from dash.development.base_component import Component

from isgen.generator import Request
from isgen.generator.settings import DECLARED
from isgen.layouts.map.job_card import in_space, mse_text
from isgen.layouts.parts import exact_position, page_words, section
from isgen.services import DatasetRecord, Generation
from isgen.text import counted

_SAID_WITH_THE_AIM = ("method", "seed", "space")


def origin_section(record: DatasetRecord) -> Component:
    return section("Origin", *(_search(record.generation) if record.generation else _provenance(record)))


def _provenance(record: DatasetRecord) -> list[Component]:
    lines = [
        record.credit,
        record.variant_of and f"A variant of {record.variant_of}.",
        "Made by a rule, not observed." if record.rule_made else None,
        *map(page_words, record.notes),
    ]
    paragraphs: list[Component] = [html.P(line) for line in lines if line]
    if record.url and record.url.startswith(("https://", "http://")):
        paragraphs.append(html.P(html.A(record.url, href=record.url, target="_blank", rel="noreferrer")))
    return paragraphs or [html.P("Added from a file.")]


def _search(made: Generation) -> list[Component]:
    request = made.request
    mse = "" if made.mse is None else f" at MSE {mse_text(made.mse)}"
    effort = f"{counted(made.evaluations, 'evaluation')} and {made.seconds:.2f} s"
    challenges = request.settings.given_challenges
    others = {
        name: value
        for name, value in request.settings.given.items()
        if name not in (*challenges, *_SAID_WITH_THE_AIM)
    }
    listed = {"Settings": _in_words(others), "Challenges": _in_words(challenges)}
    searched = f"{_aim(request)} with seed {request.settings.seed}. It ended{mse} after {effort}."
    is_drawn = not made.evaluations and request.place is None
    return [
        html.P("A member of a series, drawn from its model without a search." if is_drawn else searched),
        *(html.P(f"{title}: {', '.join(each)}.") for title, each in listed.items() if each),
    ]


def _aim(request: Request) -> str:
    place = f" {exact_position(request.target)}{in_space(request.settings.space)}" if request.target else ""
    if duel := request.duel:
        return f"The search favoured {duel.words}{place and ' near'}{place}"
    method = "The paper's method" if request.settings.method == "paper" else "The automatic method"
    method = method if request.original is None else f"The search for a look-alike of {request.original}"
    if request.features is not None:
        return f"{method} aimed at {counted(len(request.features), 'feature')}"
    return f"{method} aimed at the target{place}" if place else f"{method} had no target, and drew it"


def _in_words(settings: Mapping[str, Any]) -> list[str]:
    words = []
    for name, value in settings.items():
        numbers = () if value is True else value if isinstance(value, tuple) else (value,)
        words.append(f"{DECLARED[name].label.lower()} {'–'.join(f'{each:.12g}' for each in numbers)}".strip())
    return words
