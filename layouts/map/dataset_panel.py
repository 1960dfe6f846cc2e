"""Everything about the selected dataset."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.arrays import Point
from isgen._support.text import counted
from isgen.data import Dataset
from isgen.data.class_checks import WARNING
from isgen.data.style import ColumnStyle, TableStyle
from isgen.data.write import R_CAVEAT
from isgen.generator import Request
from isgen.generator.settings import DECLARED
from isgen.layouts.controls import button, buttons, confirmation, dataset_link, view_link
from isgen.layouts.downloads import dataset_download
from isgen.layouts.map.duel_result import duel_result
from isgen.layouts.map.job_card import generation_notes, in_space, miss_text, outcome, table_verdict
from isgen.layouts.map.lookalikes import imitation_menu
from isgen.layouts.parts import (
    badge,
    empty_state,
    exact_position,
    explained,
    figures,
    icon,
    notice,
    number,
    position,
    section,
    small_print,
    table,
)
from isgen.layouts.published import published_credit
from isgen.plots import Figure, MapPoint, Theme, preview_figure
from isgen.plots.preview import MOST_POINTS
from isgen.services.datasets.datasets import Neighbour
from isgen.space import PAPER_SPACE
from isgen.store.records import DatasetRecord, Generation

_SAID_WITH_THE_AIM = ("method", "seed", "space")


def origin_section(record: DatasetRecord) -> Component:
    return section("Origin", *(_search(record.generation) if record.generation else _provenance(record)))


def _provenance(record: DatasetRecord) -> list[Component]:
    lines = [
        record.credit,
        record.variant_of and f"A variant of {record.variant_of}.",
        "Made by a rule, not observed." if record.rule_made else None,
        *record.notes,
    ]
    paragraphs: list[Component] = [html.P(line) for line in lines if line]
    if record.url and record.url.startswith(("https://", "http://")):
        paragraphs.append(html.P(html.A(record.url, href=record.url, target="_blank", rel="noreferrer")))
    return paragraphs or [html.P("Added from a file.")]


def _search(made: Generation) -> list[Component]:
    request = made.request
    miss = "" if made.mse is None else f" {miss_text(made.mse, request)},"
    effort = f"{counted(made.evaluations, 'evaluation')} and {made.seconds:.2f} s"
    challenges = request.settings.given_challenges
    others = {
        name: value
        for name, value in request.settings.given.items()
        if name not in (*challenges, *_SAID_WITH_THE_AIM)
    }
    listed = {"Settings": _in_words(others), "Challenges": _in_words(challenges)}
    searched = f"{_aim(request)} with seed {request.settings.seed}. It ended{miss} after {effort}."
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


_ORIGINS = {"corpus": "Known dataset", "generated": "Generated", "added": "Added"}
_FIRST_ROWS = 5
_FIRST_COLUMNS = 12
_PREVIEW_CONFIG: Any = {"displayModeBar": False, "showTips": False}


class Preview(TypedDict):
    """All that the panel needs of the raw table, in a form that can be cached as JSON."""

    figure: Figure
    head: list[str]
    rows: list[list[str]]


def preview_of(dataset: Dataset, theme: Theme) -> Preview:
    shown, style = dataset.attributes[:_FIRST_COLUMNS], dataset.style or TableStyle(names=())
    gap = ["…"] * (dataset.n_attributes > len(shown))
    rows = [
        [
            *(
                _cell(value, column.labels, style.column(column.name))
                for value, column in zip(row, shown, strict=False)
            ),
            *gap,
            dataset.classes[y],
        ]
        for row, y in zip(dataset.values[:_FIRST_ROWS], dataset.y, strict=False)
    ]
    head = [*(column.name for column in shown), *gap, dataset.class_name]
    return Preview(figure=preview_figure(dataset, theme), head=head, rows=rows)


def _cell(value: float, labels: tuple[str, ...] | None, style: ColumnStyle) -> str:
    if math.isnan(value):
        return "?"
    if labels is None and (written := style.date or style.number):
        return written.text(float(value))
    return f"{value:.6g}" if labels is None else labels[int(value)]


def nothing_selected(why: str = "No dataset is open.") -> Component:
    return empty_state("search", why, "Click a point on the map, or find one by name.")


def not_on_this_map() -> Component:
    link = view_link("Open it on the paper's map", "/", space=PAPER_SPACE.name)
    return empty_state("search", "This space cannot show stored datasets.", link)


def evaluation_wait(dataset_id: int) -> Component:
    """A line that has its own callback, since the queue changes far more often than the panel."""
    return html.P(id={"evaluation-wait": dataset_id}, className="small-print evaluation-wait")


def neighbours_section(neighbours: Sequence[Neighbour]) -> Component:
    rows: list[list[str | Component]] = [
        [dataset_link(each.name, each.id), number(each.distance, 2)] for each in neighbours
    ]
    return section("Nearest known datasets", table(["Dataset", "Distance"], rows, "numbers neighbours"))


def dataset_panel(
    record: DatasetRecord, z: Point, preview: Preview | str, findings: Sequence[Component]
) -> Component:
    """``preview`` is a message where the raw table is not at hand. ``findings`` are further sections."""
    sections = [_summary(record, z, downloadable=not isinstance(preview, str))]
    if record.generation and (duel := record.generation.duel):
        sections.append(section(f"{duel.favour} over {duel.over}", *duel_result(duel)))
    sections += findings
    if isinstance(preview, str):
        sections.append(section("Preview", notice(preview, "warn")))
    else:
        sections += [_scatter(record, preview["figure"]), _first_rows(preview)]
    sections.append(origin_section(record))
    return html.Div(sections, id=f"dataset-{record.id}", disable_n_clicks=True)


def row_panel(point: MapPoint, findings: Sequence[Component], *, can_imitate: bool) -> Component:
    """For a row of the published table or of an imported one, which has no raw data."""
    published = point.origin == "published"
    summary = [
        html.Div([html.H2(point.name), badge(point.origin.capitalize(), "quiet")], className="title"),
        html.P(f"At {position(point.z)}. Only its features and errors are known.", className="muted"),
        buttons(imitation_menu(point.id, has_rows=False)) if can_imitate else None,
    ]
    origin = (
        published_credit() if published else [html.P("A row of the table that this space was fitted to.")]
    )
    return html.Div([html.Section(summary, className="section"), *findings, section("Origin", *origin)])


def _summary(record: DatasetRecord, z: Point, *, downloadable: bool) -> Component:
    badges = [badge(_ORIGINS[record.origin], "quiet")]
    if made := record.generation:
        badges.append(badge(*table_verdict(outcome(made.reached, made.duel, made.request), made)))
    mix = f"{record.attributes - record.categorical} continuous, {record.categorical} categorical"
    sizes = [
        (explained("rows", counted(record.missing_values, "missing value")), f"{record.rows:,}"),
        (explained("attributes", mix), f"{record.attributes:,}"),
        (
            explained("classes", f"The largest holds {record.majority_share:.0%} of the rows"),
            f"{record.classes:,}",
        ),
        (html.Span("z1"), number(z[0], 2)),
        (html.Span("z2"), number(z[1], 2)),
    ]
    move = view_link("Move it to…", "/", "button", move=record.id, aim=None, tab="generate")
    harder = button("Make it harder", "ask-harder", record.id)
    like = imitation_menu(record.id, has_rows=downloadable)
    delete = button(icon("bin"), "ask-delete", record.id, "close", aria_label="Delete", title="Delete")
    return html.Section(
        [
            html.Div(
                [html.H2(record.name), *badges, None if record.origin == "corpus" else delete],
                className="title",
            ),
            html.P(record.title, className="muted") if record.origin == "corpus" else None,
            figures(sizes),
            *(generation_notes(record) if record.generation else []),
            *(notice(note, "warn") for note in record.notes if note.startswith(WARNING)),
            buttons(dataset_download(record.id), like, harder, move) if downloadable else buttons(like),
            small_print(R_CAVEAT) if downloadable and record.categorical and not record.generation else None,
        ],
        className="section",
    )


def _scatter(record: DatasetRecord, figure: Figure) -> Component:
    sampled = f"A sample of about {MOST_POINTS:,} rows." if record.rows > MOST_POINTS else None
    graph = dcc.Graph(
        id="preview", figure=figure, config=_PREVIEW_CONFIG, responsive=True, style={"height": 290}
    )
    return section("Preview by class", graph, html.P(sampled, className="muted") if sampled else None)


def _first_rows(preview: Preview) -> Component:
    rows = table(preview["head"], preview["rows"], "raw")
    return section("First rows", html.Div(rows, className="scroller", tabIndex=0))


def deletion_question(record: DatasetRecord) -> list[Component]:
    confirm = button("Delete for good", "delete", record.id, "danger filled")
    return confirmation(record.name, "will leave the map and the database. This cannot be undone.", confirm)
