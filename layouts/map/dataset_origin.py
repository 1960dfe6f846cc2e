"""Where a dataset comes from. For a generated one, that is all it takes to make it again."""

from dash import html
from dash.development.base_component import Component

from isgen.generator import Request
from isgen.generator.request import DEFAULT_LABELS
from isgen.layouts.map.aims import VARIED
from isgen.layouts.map.job_card import in_space, mse_text
from isgen.layouts.parts import exact_position, page_words, section
from isgen.services import DatasetRecord, Generation
from isgen.text import counted

_SIZES = ("rows", "classes", "continuous", "categorical", "components")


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
    challenges = [f"{VARIED[name].lower()} {value:.12g}" for name, value in request.given_challenges.items()]
    listed = {"Settings": _fixed_settings(request), "Challenges": challenges}
    return [
        html.P(f"{_aim(request)} with seed {request.seed}. It ended{mse} after {effort}."),
        *(html.P(f"{title}: {', '.join(each)}.") for title, each in listed.items() if each),
    ]


def _aim(request: Request) -> str:
    place = f" {exact_position(request.target)}{in_space(request.space)}" if request.target else ""
    if request.favour:
        return f"The search favoured {request.favour} over {request.over}{place and ' near'}{place}"
    method = "The paper's method" if request.method == "paper" else "The automatic method"
    method = method if request.original is None else f"The search for a look-alike of {request.original}"
    if request.features is not None:
        return f"{method} aimed at {counted(len(request.features), 'feature')}"
    return f"{method} aimed at the target{place}" if place else f"{method} had no target, and drew it"


def _fixed_settings(request: Request) -> list[str]:
    fixed = [f"{name} {value}" for name in _SIZES if (value := getattr(request, name)) is not None]
    others = {
        "labels {}–{}".format(*request.labels): request.labels != DEFAULT_LABELS,
        "equal classes": request.balanced,
        "sound tables only": request.sound,
        f"at most {request.max_evals} evaluations": request.max_evals is not None,
    }
    return fixed + [words for words, holds in others.items() if holds]
