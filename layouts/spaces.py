"""The Spaces page: the list of spaces, the form that fits one, and a space's details."""

from collections.abc import Sequence
from typing import Any

from dash import dcc, html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.features.registry import ALL_FEATURES
from isgen.layouts.controls import (
    REMEMBERED,
    button,
    buttons,
    confirmation,
    drop_zone,
    same,
    select,
    text_field,
    view_link,
)
from isgen.layouts.parts import (
    badge,
    bar,
    explained,
    figures,
    icon,
    notice,
    number,
    plain_div,
    section,
    small_print,
    table,
    with_code,
)
from isgen.layouts.published import PUBLISHED_TITLE, published_offer
from isgen.plots import Figure
from isgen.services.spaces.published import CAVEAT, CREDIT
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import PUBLISHED
from isgen.space import PAPER_SPACE
from isgen.space.metadata import Export
from isgen.space.space import Fit, KeptFeature
from isgen.space.study import Study

_ORIGINS = {
    "paper": "The projection that Muñoz and Smith-Miles published. It is built in, and stays the same.",
    "winners": "Fitted to the differences between the algorithms on the corpus. It is built in.",
    "database": "Fitted to the datasets and results that were in the database at the time.",
    "file": "Fitted to an imported table.",
}
_LABELS = {feature.key: feature.label for feature in ALL_FEATURES.features}
_LOSS = (
    "The squared error left when every standardised column is predicted from the position. Lower is better."
)
_R2 = "The share of a column's variation that the position on the map explains, from 0 to 1."
_HELD_OUT = "The mean over the algorithms, on sources that the fit had not seen, with the features so far."
_VIEW_ONLY = (
    "View only: isgen cannot measure this table's features, so it cannot place or generate datasets here."
)


def space_detail(space: SpaceRecord, identity: str | None, solid: Figure | None = None) -> list[Component]:
    """``identity`` is None for a space that cannot be removed, and ``solid`` for a plane."""
    population = "table" if space.origin == "file" else None
    links = _links("Use as the map", space.name, population)
    removal = [_remove(space.name, identity)] if identity else []
    numbers: list[tuple[str | Component, str]] = [
        ("Datasets in the fit", f"{space.instances:,}"),
        ("Features", f"{space.features_used:,}"),
    ]
    if space.fit:
        numbers.append((explained("Loss", _LOSS), f"{space.fit.loss:,.2f}"))
        numbers.append((explained("Median R²", _R2), number(space.fit.median_r2, 2)))
    return [
        _heading(space.title, _ORIGINS[space.origin], *links, *removal),
        *([] if space.measurable else [notice(_VIEW_ONLY, "warn")]),
        *(notice(note, "info") for note in space.notes),
        figures(numbers, "tiles"),
        *(_solid(solid) if solid else ()),
        *(_kept(space.fit.kept) if space.fit and space.fit.kept else ()),
        *(_fit(space.fit, space.feature_names) if space.fit else _projection(space.feature_names)),
    ]


def published_detail(study: Study, identity: str) -> list[Component]:
    links = _links("Show on the map", PAPER_SPACE.name, "published")
    counts = {"Datasets": study.names, "Features": study.feature_names, "Algorithms": study.algorithms}
    return [
        _heading(PUBLISHED_TITLE, f"By {CREDIT}.", *links, _remove(PUBLISHED, identity)),
        notice(CAVEAT, "info"),
        figures([(label, f"{len(members):,}") for label, members in counts.items()], "tiles"),
    ]


def export_offer(export: Export | str) -> list[Component]:
    """``export`` is the file, or why there is none."""
    heading = html.H3("Export")
    if isinstance(export, str):
        return [heading, small_print(export)]
    about = f"Features and errors of {counted(export.instances, 'dataset')}, for other tools."
    return [
        heading,
        small_print(" ".join([about, *export.notes])),
        button([icon("download"), "metadata.csv"], "export-metadata"),
    ]


def removal_question(name: str, identity: str) -> list[Component]:
    confirm = button("Remove", "remove-space", f"{identity} {name}", "danger filled")
    title = PUBLISHED_TITLE if name == PUBLISHED else name
    return confirmation(title, "will leave the database. Your own datasets and results stay.", confirm)


def _heading(title: str, about: str, *choices: Component) -> Component:
    words = html.Div([html.H2(title), html.P(about, className="muted")])
    return html.Div([words, buttons(*choices)], className="sheet-head")


def _links(to_map: str, space: str, population: str | None) -> list[Component]:
    return [
        view_link(to_map, "/", "button primary", space=space, population=population),
        view_link("See footprints", "/algorithms", "button", space=space, population=population),
    ]


def _remove(name: str, identity: str) -> Component:
    return button("Remove", "ask-remove-space", f"{identity} {name}", "danger")


def _solid(figure: Figure) -> list[Component]:
    config: Any = {"displayModeBar": False}
    return [
        html.H2("In three dimensions"),
        small_print("Drag to turn it. The map shows it from above, by z1 and z2."),
        dcc.Graph(id="solid-map", figure=figure, config=config, style={"height": 520}),
    ]


def _kept(kept: Sequence[KeptFeature]) -> list[Component]:
    rows: list[list[str | Component]] = [
        [_LABELS.get(each.name, each.name), number(each.held_out_r2, 2), each.reason] for each in kept
    ]
    return [
        html.H2("The features that were kept"),
        table(["Feature", explained("Held-out R²", _HELD_OUT), "Why"], rows, "scores kept"),
    ]


def _fit(fit: Fit, features: Sequence[str]) -> list[Component]:
    def listing(title: str, columns: list[str]) -> Component:
        rows: list[list[str | Component]] = [
            [_LABELS.get(name, name), html.Span([bar(fit.r2[name]), number(fit.r2[name], 2)])]
            for name in columns
        ]
        return table([title, explained("R²", _R2)], rows, "scores")

    tables = [
        listing("Feature", [name for name in fit.r2 if name in features]),
        listing(
            "Lead of" if fit.differences else "Algorithm", [name for name in fit.r2 if name not in features]
        ),
    ]
    return [html.H2("What the map explains"), html.Div(tables, className="fit")]


def _projection(features: Sequence[str]) -> list[Component]:
    rows = [
        [_LABELS[name], *map(number, weights)]
        for name, weights in zip(features, PAPER_SPACE.matrix.tolist(), strict=True)
    ]
    return [
        html.H2("From features to a position"),
        small_print(
            "Each feature is transformed and standardised, then adds to z1 and z2 with these weights."
        ),
        html.Div(table(["Feature", "z1", "z2"], rows, "scores"), className="fit"),
    ]


MOST_UPLOAD_BYTES = 20 * 2**20
_COLUMNS = (
    "It has a row for each dataset. Its columns are `Instances`, three or more `feature_*`, and `algo_*`."
)
_UNSTATED = "unstated"
_UNITS = {
    _UNSTATED: "As the numbers suggest",
    "error": "Rates from 0 to 1",
    "percent": "Rates in percent",
    "cost": "Other numbers, such as seconds",
}
_TARGETS = {"errors": "Errors: how hard a dataset is", "differences": "Differences: who wins on it"}
_FEATURE_SETS = {
    "paper": "Ten features",
    "landmarkers": "Landmarkers and sizes",
    "all": "Features of all kinds",
}
_BETTER = {_UNSTATED: "Lower, as for errors and costs", "higher": "Higher, as for accuracies"}


def spaces_page() -> Component:
    fit = section(
        "Fit a new space",
        select("Fit it to", _TARGETS, id="fit-targets", value="errors", **REMEMBERED),
        plain_div(
            [
                select("Dimensions", same("23"), id="fit-dimensions", value="2", **REMEMBERED),
                text_field("fit-select", "Features to keep", placeholder="All"),
            ],
            "fields two",
        ),
        select("A file's results are", _UNITS, id="metadata-unit", value=_UNSTATED, **REMEMBERED),
        select("The better ones are", _BETTER, id="metadata-better", value=_UNSTATED, **REMEMBERED),
        drop_zone("Choose or drop a metadata.csv", "uploaded-metadata", MOST_UPLOAD_BYTES, several=False),
        small_print(with_code(_COLUMNS)),
        select("Or use the database's", _FEATURE_SETS, id="fit-features", value="paper", **REMEMBERED),
        button("Fit to the datasets in the database", "fit-database"),
    )
    aside = [
        section("Spaces and layers", plain_div(None, "listing", id="space-list")),
        fit,
        html.Section(id="published-offer", className="section", disable_n_clicks=True),
        html.Section(id="metadata-export", className="section", disable_n_clicks=True),
    ]
    sheet = [
        html.Div(badge("Fitting…", "busy"), id="fitting", hidden=True),
        plain_div(None, "stack", id="space-detail"),
    ]
    parts = [
        html.Aside(aside, disable_n_clicks=True),
        plain_div(sheet, "sheet"),
        dcc.Store(id="uploaded-metadata"),
    ]
    return html.Main(parts, className="workbench wide spaces", disable_n_clicks=True)


def space_list(spaces: Sequence[SpaceRecord], *, published: bool, shown: str, on_map: str) -> list[Component]:
    def entry(name: str, title: str, about: str) -> Component:
        parts = [html.B(title), badge("On the map", "info") if name == on_map else None, html.Small(about)]
        return view_link(
            parts, "/spaces", "button entry", about={"aria-current": str(name == shown).lower()}, show=name
        )

    entries = [entry(space.name, space.title, _size(space)) for space in spaces]
    if published:
        entries.append(entry(PUBLISHED, PUBLISHED_TITLE, "A layer: the paper's own datasets"))
    return entries


def published_section() -> list[Component]:
    return [html.H3("The paper's own datasets"), *published_offer("above")]


def _size(space: SpaceRecord) -> str:
    size = f"{counted(space.instances, 'dataset')} · {counted(space.features_used, 'feature')}"
    return size if space.measurable else f"{size} · view only"
