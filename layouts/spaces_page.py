"""The Spaces page: the list of spaces, and the ways to add one. assets/spaces.js works its buttons."""

from collections.abc import Mapping, Sequence

import dash_mantine_components as dmc
from dash import dcc, html
from dash.development.base_component import Component

from isgen.layouts.parts import action, badge, icon, notice, section, small_print, with_code
from isgen.services.spaces.published import PAGE_URL
from isgen.services.spaces.space_records import SpaceRecord
from isgen.services.spaces.spaces import PUBLISHED
from isgen.text import counted

PAGE = "spaces"
MOST_UPLOAD_BYTES = 20 * 10**6
TOO_LARGE = f"is larger than {MOST_UPLOAD_BYTES // 10**6} MB. Fit it from the shell, with `isgen space fit`."
PUBLISHED_TITLE = "The published table"


def spaces_page() -> Component:
    fit = section(
        "Fit a new space",
        _file_button("Choose or drop a metadata.csv", "file", "drop"),
        small_print(
            with_code("Its columns: `Instances`, at least three `feature_*` and at least one `algo_*`.")
        ),
        action(
            "Fit to the datasets in the database", "addSpace", data_route="database", data_doing="Fitting"
        ),
    )
    aside = html.Aside(
        [
            section("Spaces and layers", html.Div(id="space-list", className="space-list")),
            fit,
            html.Section(id="published-offer", className="section"),
            html.Section(id="metadata-export", className="section"),
        ]
    )
    sheet = [html.Div(id="space-outcome", role="status"), html.Div(id="space-detail", className="stack")]
    stores = [
        dcc.Store(id="spaces-wanted"),
        dcc.Store(id="export-wanted"),
        dcc.Store(id="space-answer"),
        dcc.Store(id="space-shown", storage_type="session"),
    ]
    parts = [aside, html.Div(sheet, className="sheet"), _remove_dialog(), *stores]
    return html.Main(parts, className="workbench wide spaces")


def _file_button(label: str, route: str, style: str = "") -> Component:
    return action(
        html.Span([icon("upload"), label], className="labelled"),
        "chooseFile",
        style,
        data_route=route,
        data_most_bytes=MOST_UPLOAD_BYTES,
        data_too_large=TOO_LARGE,
    )


def _remove_dialog() -> Component:
    buttons = [
        action("Keep it", "keepSpace", data_autofocus=True),
        action("Remove", "removeSpace", "danger filled"),
    ]
    body = [
        html.P(
            [html.B(id="remove-space-name"), " will leave the database. Your own datasets and results stay."]
        ),
        html.Div(buttons, className="buttons end"),
    ]
    dialog: Component = dmc.Modal(
        body, id="remove-space-dialog", title="Remove this?", centered=True, withCloseButton=False
    )
    return dialog


def space_list(spaces: Sequence[SpaceRecord], *, published: bool, shown: str, on_map: str) -> list[Component]:
    def entry(name: str, title: str, about: str) -> Component:
        parts = [html.B(title), badge("On the map", "info") if name == on_map else None, html.Small(about)]
        current = {"aria_current": "true"} if name == shown else {}
        return action(
            html.Span(parts, className="labelled"), "showSpace", "space", data_space=name, **current
        )

    entries = [entry(space.name, space.title, _size(space)) for space in spaces]
    if published:
        entries.append(entry(PUBLISHED, PUBLISHED_TITLE, "A layer: the paper's own datasets"))
    return entries


def _size(space: SpaceRecord) -> str:
    size = f"{counted(space.instances, 'dataset')} · {counted(len(space.feature_names), 'feature')}"
    return size if space.measurable else f"{size} · view only"


def published_offer() -> list[Component]:
    fetch = html.Span([icon("download"), "Fetch the published table"], className="labelled")
    source = html.A("their repository", href=PAGE_URL, target="_blank", rel="noreferrer")
    return [
        html.H3("The paper's own datasets"),
        small_print(["Add the authors' features and errors as a layer, from ", source, " on GitHub."]),
        action(
            fetch, "addSpace", "primary", data_route="fetch", data_doing="Downloading the published table"
        ),
    ]


def outcome(answer: Mapping[str, object]) -> list[Component]:
    """What assets/spaces.js has to say of the last thing that the user asked for."""
    if doing := answer.get("doing"):
        return [badge(f"{doing}…", "busy")]
    if message := answer.get("message"):
        return [notice(str(message), "good")]
    if not (refusal := answer.get("refusal")):
        return []
    told = notice(with_code(str(refusal)), "bad")
    return (
        [told, _file_button("Upload the published table by hand", "published")]
        if answer.get("by_hand")
        else [told]
    )
