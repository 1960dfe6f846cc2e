"""Everything about the selected dataset."""

import math
from typing import Any, TypedDict

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.data import Dataset
from isgen.features.catalogue import FEATURES
from isgen.layouts.job_list import generation_notes, mse_text, outcome
from isgen.layouts.parts import (
    action,
    attributes,
    badge,
    download_link,
    explained,
    icon,
    notice,
    number,
    position,
    section,
    table,
)
from isgen.plots import Figure, Theme, preview_figure
from isgen.plots.preview import MOST_POINTS
from isgen.services import DatasetRecord, Generation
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
    advice = html.P("Click a point on the map, or find one by name.", className="muted")
    return html.Div([icon("search"), html.B(why), advice], className="empty")


def dataset_panel(record: DatasetRecord, preview: Preview | str) -> Component:
    """``preview`` is a message where the raw table is not at hand."""
    sections = [_summary(record, downloadable=not isinstance(preview, str))]
    if isinstance(preview, str):
        sections += [section("Preview", notice(preview, "warn")), _features(record)]
    else:
        sections += [_scatter(record, preview["figure"]), _features(record), _first_rows(preview)]
    sections.append(_provenance(record) if record.generation is None else _search(record.generation))
    return html.Div(sections, id=f"dataset-{record.id}")


def _summary(record: DatasetRecord, *, downloadable: bool) -> Component:
    badges = [badge(_ORIGINS[record.origin], "quiet")]
    if record.generation:
        badges.append(badge(*outcome(record.generation.reached)))
    mix = f"{record.attributes - record.categorical} continuous, {record.categorical} categorical"
    figures = [
        (f"{record.rows:,}", explained("rows", counted(record.missing_values, "missing value"))),
        (f"{record.attributes:,}", explained("attributes", mix)),
        (
            f"{record.classes:,}",
            explained("classes", f"The largest holds {record.majority_share:.0%} of the rows"),
        ),
        (number(record.z[0], 2), html.Span("z1")),
        (number(record.z[1], 2), html.Span("z2")),
    ]
    buttons = [download_link(record.id)] if downloadable else []
    buttons.append(_make_one_like(record))
    if record.origin != "corpus":
        buttons.append(
            action(
                icon("bin"),
                "askToDelete",
                "danger",
                data_name=record.name,
                aria_label="Delete",
                title="Delete",
            )
        )
    return html.Section(
        [
            html.Div([html.H2(record.name), *badges], className="title"),
            html.P(record.title, className="muted") if record.origin == "corpus" else None,
            html.Div([html.Div([html.B(value), label]) for value, label in figures], className="figures"),
            *(generation_notes(record) if record.generation else []),
            html.Div(buttons, className="buttons"),
        ],
        className="section",
    )


def _make_one_like(record: DatasetRecord) -> Component:
    options = {"position": "At the same position", "features": "With the same ten features"}
    items = [
        dmc.MenuItem(text, **attributes(data_action="like", data_id=record.id, data_match=match))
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


def _features(record: DatasetRecord) -> Component:
    made = record.generation
    wanted = made.request.features if made else None
    rows: list[list[str | Component]] = [
        [explained(feature.label, feature.meaning), number(record.features[feature.key])]
        for feature in FEATURES
    ]
    if made is None:
        return section("Features", table(["Feature", "Value"], rows, "numbers"))
    for row, feature in zip(rows, FEATURES, strict=True):
        row.append(number(wanted[feature.key]) if wanted else "")
    axes = [[f"Position z{axis + 1}", number(record.z[axis]), number(made.target[axis])] for axis in (0, 1)]
    return section("Features", table(["Feature", "Value", "Target"], [*axes, *rows], "numbers"))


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
    aim = "the target" if made.request.features is None else "ten features near"
    method = "The paper's method" if made.request.method == "paper" else "The automatic method"
    return section(
        "Origin",
        html.P(
            f"{method} aimed at {aim} {position(made.target)} with seed {made.request.seed}. It ended at MSE "
            f"{mse_text(made.mse)} after {counted(made.evaluations, 'evaluation')} and {made.seconds:.2f} s."
        ),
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
