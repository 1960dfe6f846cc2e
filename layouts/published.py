"""The offer of the paper's own table, and its credit."""

from dash import html
from dash.development.base_component import Component

from isgen.layouts.controls import button
from isgen.layouts.parts import icon, small_print
from isgen.services.spaces.published import CAVEAT, CREDIT, PAGE_URL

PUBLISHED_TITLE = "The published table"


def published_credit() -> list[Component]:
    return [small_print([f"By {CREDIT}. ", _source("View the table")]), small_print(CAVEAT)]


def published_offer(by_hand: str | Component) -> list[Component]:
    """``by_hand`` names the place where a saved copy can be dropped."""
    about = "The authors' features and errors, as a layer of its own. Without a connection, save "
    return [
        small_print([about, _source("their file"), " elsewhere and drop it ", by_hand, "."]),
        button([icon("download"), "Fetch the published table"], "fetch-published"),
    ]


def _source(label: str) -> Component:
    return html.A(label, href=PAGE_URL, target="_blank", rel="noreferrer")
