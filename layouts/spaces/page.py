"""The Spaces page's frame and list."""

from collections.abc import Sequence

from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.controls import REMEMBERED, button, drop_zone, same, select, text_field, view_link
from isgen.layouts.parts import badge, plain_div, section, small_print, with_code
from isgen.layouts.published import PUBLISHED_TITLE, published_offer
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import PUBLISHED
from isgen.text import counted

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
