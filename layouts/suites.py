"""The Suites page: choose datasets and baselines, and download them as a suite."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen._support.text import counted
from isgen.data import FORMATS
from isgen.layouts.controls import (
    REMEMBERED,
    button,
    buttons,
    in_address,
    segments,
    select,
    text_field,
    view_link,
)
from isgen.layouts.parts import badge, icon, notice, plain_div, section, small_print, table
from isgen.services.generation.suites import SuiteStatus
from isgen.store.records import MapPoints

ORIGINS = {"generated": "Generated", "added": "Your own", "corpus": "The corpus"}
MOST_LISTED = 300
_ABOUT = "A ZIP that stands alone, with the tables, their folds and recipes, baselines, and a citation."


def suites_page() -> Component:
    aside = html.Aside(id="suite-form", disable_n_clicks=True)
    parts = [
        plain_div(None, "stack", id="suite-status", role="status"),
        plain_div(None, "stack", id="suite-rows"),
    ]
    return html.Main([aside, plain_div(parts, "sheet")], className="workbench", disable_n_clicks=True)


def suite_form(
    datasets: Sequence[str], chosen: Sequence[str], algorithms: Sequence[str], baselines: Sequence[str]
) -> list[Component]:
    def chooser(field_id: str, label: str, names: Sequence[str], value: Sequence[str]) -> Component:
        field: Component = dmc.MultiSelect(
            id=field_id,
            label=label,
            data=list(names),
            value=list(value),
            searchable=True,
            clearable=True,
            limit=100,
        )
        return field

    formats = {key: each.title for key, each in FORMATS.items()}
    lasso = small_print(
        ["Type names, tick rows, or draw a lasso on ", view_link("the map", "/", aim="gaps"), "."]
    )
    return [
        section(
            "A suite", small_print(_ABOUT), chooser("suite-datasets", "Datasets", datasets, chosen), lasso
        ),
        section(
            "Its files",
            chooser("suite-baselines", "Baselines", algorithms, baselines),
            small_print("A duel's own algorithms are always among them."),
            text_field("suite-author", "Author"),
            select("Format", formats, id="suite-format", value="csv", **REMEMBERED),
            button([icon("download"), "Download ZIP"], "download-suite", style="primary"),
        ),
    ]


def suite_status(status: SuiteStatus, *, is_working: bool) -> list[Component]:
    unsound = f", of which {status.unsound} not sound" if status.unsound else ""
    parts: list[Component] = [html.H2(f"{counted(status.datasets, 'dataset')} chosen{unsound}")]
    if status.incomplete:
        lacking = f"Baselines are missing for {status.incomplete} of them. The ZIP would say so."
        work = (
            badge("Running", "busy") if is_working else button("Run the missing baselines", "run-baselines")
        )
        parts += [notice(lacking, "warn"), buttons(work)]
    return parts


def dataset_rows(points: MapPoints, origin: str, chosen: Sequence[str]) -> list[Component]:
    """The newest datasets of one origin, each with a box to tick."""
    places = [place for place, each in enumerate(points.origins) if each == origin]
    listed = places[:MOST_LISTED] if origin == "corpus" else places[::-1][:MOST_LISTED]
    rows = [
        [
            dmc.Checkbox(value=points.names[place], label=points.names[place], size="xs"),
            *(f"{sizes[place]:,}" for sizes in (points.rows, points.attributes, points.classes)),
        ]
        for place in listed
    ]
    listing = table(["Dataset", "Rows", "Attributes", "Classes"], rows, "scores")
    more = [small_print(f"The newest {MOST_LISTED} of {len(places):,}.")] * (len(places) > MOST_LISTED)
    return [
        segments("Datasets from", ORIGINS, **in_address("origin", origin)),
        dmc.CheckboxGroup(
            listing if rows else small_print("There are none yet."), id="suite-ticks", value=list(chosen)
        ),
        *more,
    ]
