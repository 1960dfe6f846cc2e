"""The Layers tab: a footprint over the map, what counts as good, and the published datasets."""

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.choices import control
from isgen.layouts.figure_row import figures
from isgen.layouts.parts import action, attributes, explained, icon, number, section
from isgen.services.spaces.published import CAVEAT, CREDIT, PAGE_URL
from isgen.space.footprints.footprint import LEAST_PURITY, Footprint


def layers_tab() -> list[Component]:
    kind = dmc.SegmentedControl(
        id="footprint-kind",
        data=[{"value": name.lower(), "label": name} for name in ("None", "Good", "Best")],
        value="none",
        size="xs",
        fullWidth=True,
        persistence=True,
        persistence_type="session",
        **attributes(aria_label="Kind of footprint"),
    )
    chooser = [kind, algorithm_select("footprint", "Algorithm of the footprint")]
    return [
        section("Footprint", html.Div(chooser, className="fields two"), html.Div(id="footprint-figures")),
        section("What is good", *(control(name, "map") for name in ("metric", "rule", "threshold", "share"))),
        section("Datasets that count", control("population", "map"), control("generated", "map")),
        section(
            "The paper's datasets", html.Div(id="published"), html.P(id="published-status", role="status")
        ),
    ]


def algorithm_select(name: str, label: str) -> Component:
    """Its options come from the database."""
    field: Component = dmc.Select(
        id=f"{name}-algorithm",
        allowDeselect=False,
        maxDropdownHeight=560,
        persistence=True,
        persistence_type="session",
        **attributes(aria_label=label),
    )
    return field


def footprint_figures(found: Footprint | None, algorithm: str, kind: str) -> Component:
    """``found`` is None where the datasets that count have no results of this algorithm."""
    if found is None:
        return html.P(f"{algorithm} has no results on these datasets.", className="muted")
    if found.empty:
        where = f"{algorithm} is {kind} on at least {LEAST_PURITY:.0%} of the datasets"
        return html.P(f"Empty: there is no region in which {where}.", className="muted")
    return figures(
        [
            (
                f"{found.area:.0%}",
                explained("area", "Relative to the convex hull of the datasets that count."),
            ),
            (number(found.density, 2), explained("density", "Datasets per area, relative to the hull's.")),
            (f"{found.purity:.0%}", explained("purity", f"The share of those inside on which it is {kind}.")),
            (f"{found.inside:,}", html.Span("datasets inside")),
        ]
    )


def published_credit() -> list[Component]:
    link = html.A("View the table", href=PAGE_URL, target="_blank", rel="noreferrer")
    return [
        html.P([f"By {CREDIT}. ", link], className="small-print"),
        html.P(CAVEAT, className="small-print"),
    ]


def published_offer(present: bool) -> list[Component]:
    if present:
        return published_credit()
    button = action(html.Span([icon("download"), "Fetch the published layer"]), "fetchPublished")
    about = "The authors' own table of features and errors, as a layer of its own. It comes from GitHub."
    return [html.P(about, className="muted"), html.Div(button, className="buttons")]
