"""Everything about the selected dataset."""

import math
from collections.abc import Sequence
from typing import Any, TypedDict

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.arrays import Point
from isgen.data import Dataset
from isgen.layouts.downloads import dataset_download
from isgen.layouts.duel_result import duel_result
from isgen.layouts.figure_row import figures
from isgen.layouts.job_list import generation_notes, mse_text, outcome
from isgen.layouts.map_layers import published_credit
from isgen.layouts.parts import (
    action,
    attributes,
    badge,
    empty_state,
    explained,
    icon,
    notice,
    number,
    position,
    section,
    table,
)
from isgen.plots import Figure, MapPoint, Theme, preview_figure
from isgen.plots.preview import MOST_POINTS
from isgen.services import DatasetRecord, Generation
from isgen.space import PAPER_SPACE
from isgen.text import counted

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
    shown = dataset.attributes[:_FIRST_COLUMNS]
    gap = ["…"] * (dataset.n_attributes > len(shown))
    rows = [
        [
            *(_cell(value, column.labels) for value, column in zip(row, shown, strict=False)),
            *gap,
            dataset.classes[y],
        ]
        for row, y in zip(dataset.values[:_FIRST_ROWS], dataset.y, strict=False)
    ]
    head = [*(column.name for column in shown), *gap, dataset.class_name]
    return Preview(figure=preview_figure(dataset, theme), head=head, rows=rows)


def _cell(value: float, labels: tuple[str, ...] | None) -> str:
    if math.isnan(value):
        return "?"
    return f"{value:.6g}" if labels is None else labels[int(value)]


def nothing_selected(why: str = "No dataset is open.") -> Component:
    return empty_state("search", why, "Click a point on the map, or find one by name.")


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
    sections.append(_provenance(record) if record.generation is None else _search(record.generation))
    return html.Div(sections, id=f"dataset-{record.id}")


def row_panel(point: MapPoint, findings: Sequence[Component], *, can_imitate: bool) -> Component:
    """For a row of the published table or of an imported one, which has no raw data."""
    published = point.origin == "published"
    summary = [
        html.Div([html.H2(point.name), badge(point.origin.capitalize(), "quiet")], className="title"),
        html.P(f"At {position(point.z)}. Only its features and errors are known.", className="muted"),
        html.Div(_make_one_like(point.id, has_rows=False), className="buttons") if can_imitate else None,
    ]
    origin = (
        published_credit() if published else [html.P("A row of the table that this space was fitted to.")]
    )
    return html.Div([html.Section(summary, className="section"), *findings, section("Origin", *origin)])


def _summary(record: DatasetRecord, z: Point, *, downloadable: bool) -> Component:
    badges = [badge(_ORIGINS[record.origin], "quiet")]
    if made := record.generation:
        badges.append(badge(*outcome(made.reached, made.duel, made.request)))
    mix = f"{record.attributes - record.categorical} continuous, {record.categorical} categorical"
    sizes = [
        (f"{record.rows:,}", explained("rows", counted(record.missing_values, "missing value"))),
        (f"{record.attributes:,}", explained("attributes", mix)),
        (
            f"{record.classes:,}",
            explained("classes", f"The largest holds {record.majority_share:.0%} of the rows"),
        ),
        (number(z[0], 2), html.Span("z1")),
        (number(z[1], 2), html.Span("z2")),
    ]
    buttons = [dataset_download(record.id)] if downloadable else []
    buttons.append(_make_one_like(record.id, has_rows=downloadable))
    delete = action(
        icon("bin"), "askToDelete", "close", data_name=record.name, aria_label="Delete", title="Delete"
    )
    return html.Section(
        [
            html.Div(
                [html.H2(record.name), *badges, None if record.origin == "corpus" else delete],
                className="title",
            ),
            html.P(record.title, className="muted") if record.origin == "corpus" else None,
            figures(sizes),
            *(generation_notes(record) if record.generation else []),
            html.Div(buttons, className="buttons"),
        ],
        className="section",
    )


def _make_one_like(key: int | str, *, has_rows: bool) -> Component:
    options = {"table": "A look-alike, with the same columns"} if has_rows else {}
    options |= {"position": "At the same position", "features": "With the same ten features"}
    items = [
        dmc.MenuItem(text, **attributes(data_action="like", data_id=key, data_match=match))
        for match, text in options.items()
    ]
    button = html.Button(["Make one like this", icon("down")], type="button", className="button")
    menu: Component = dmc.Menu([dmc.MenuTarget(button), dmc.MenuDropdown(items)], shadow="md")
    return menu


def _scatter(record: DatasetRecord, figure: Figure) -> Component:
    sampled = f"A sample of about {MOST_POINTS:,} rows." if record.rows > MOST_POINTS else None
    graph = dcc.Graph(
        id="preview", figure=figure, config=_PREVIEW_CONFIG, responsive=True, style={"height": 290}
    )
    return section("Preview by class", graph, html.P(sampled, className="muted") if sampled else None)


def _first_rows(preview: Preview) -> Component:
    rows = table(preview["head"], preview["rows"], "raw")
    return section("First rows", html.Div(rows, className="scroller", tabIndex=0))


def _provenance(record: DatasetRecord) -> Component:
    lines = [
        record.credit,
        record.variant_of and f"A variant of {record.variant_of}.",
        "Made by a rule, not observed." if record.rule_made else None,
        *record.notes,
    ]
    paragraphs = [html.P(line) for line in lines if line]
    if record.url and record.url.startswith(("https://", "http://")):
        paragraphs.append(html.P(html.A(record.url, href=record.url, target="_blank", rel="noreferrer")))
    return section("Origin", *paragraphs or [html.P("Added from a file.")])


def _search(made: Generation) -> Component:
    request = made.request
    space = "" if made.request.space == PAPER_SPACE.name else f" in the space {made.request.space}"
    place = f" {position(made.target)}{space}" if made.target else ""
    if made.duel:
        aim = f"The search favoured {made.duel.favour} over {made.duel.over}{place and ' near'}"
    else:
        method = "The paper's method" if request.method == "paper" else "The automatic method"
        method = method if request.original is None else f"The search for a look-alike of {request.original}"
        if request.features is not None:
            aim = f"{method} aimed at {counted(len(request.features), 'feature')}{place and ' near'}"
        else:
            aim = f"{method} aimed at the target" if place else f"{method} had no target, and drew it"
    mse = "" if made.mse is None else f" at MSE {mse_text(made.mse)}"
    effort = f"{counted(made.evaluations, 'evaluation')} and {made.seconds:.2f} s"
    challenges = [f"{name.replace('_', ' ')} {value:g}" for name, value in request.given_challenges.items()]
    return section(
        "Origin",
        html.P(f"{aim}{place} with seed {request.seed}. It ended{mse} after {effort}."),
        html.P(f"Challenges: {', '.join(challenges)}.") if challenges else None,
    )


def delete_dialog() -> Component:
    buttons = [
        action("Keep it", "keep", data_autofocus=True),
        html.Button("Delete for good", id="delete", type="button", className="button danger filled"),
    ]
    body = [
        html.P([html.B(id="delete-name"), " will leave the map and the database. This cannot be undone."]),
        html.Div(buttons, className="buttons end"),
    ]
    dialog: Component = dmc.Modal(
        body, id="delete-dialog", title="Delete this dataset?", centered=True, withCloseButton=False
    )
    return dialog
