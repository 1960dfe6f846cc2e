"""The Layers tab: footprints and arrows over the map, what counts as good, and the published datasets."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.choices import Choices, evidence_controls, rule_controls
from isgen.layouts.controls import grouped, in_address, switch, view_link
from isgen.layouts.parts import attributes, explained, figures, number, plain_div, section, small_print
from isgen.layouts.published import published_credit, published_offer
from isgen.services.spaces.map_content import MapContent, Outlined
from isgen.space.footprints.footprint import LEAST_PURITY, Footprint
from isgen.space.study import KINDS, Kind

_ARROWS = (
    "Each arrow points the way in which a feature grows. The longer it is, the better the map shows that."
)


def layers_tab(
    content: MapContent, choices: Choices, outlined: Sequence[Outlined], *, arrows: bool, has_published: bool
) -> list[Component]:
    offered = {
        f"Where {kind}": {
            Outlined(name, kind).spelt: f"{content.label(name)} is {kind}" for name in content.algorithms
        }
        for kind in KINDS
    }
    chooser = dmc.MultiSelect(
        data=grouped(offered),
        placeholder="Choose an algorithm",
        searchable=True,
        maxDropdownHeight=400,
        comboboxProps={"keepMounted": False},
        **in_address("footprint", [each.spelt for each in outlined]),
        **attributes(aria_label="Footprints"),
    )
    measures = [
        part
        for each in outlined
        for part in _measures(content.label(each.algorithm), each.kind, content.footprint(*each))
    ]
    by_hand = view_link("under Spaces", "/spaces")
    return [
        section("Footprints", chooser, plain_div(measures, "stack", id="footprint-figures")),
        section("Features", switch("Show the features' directions", "arrows", arrows), small_print(_ARROWS)),
        section("What is good", *rule_controls(choices)),
        section("Datasets that count", *evidence_controls(choices)),
        section("The paper's datasets", *(published_credit() if has_published else published_offer(by_hand))),
    ]


def _measures(algorithm: str, kind: Kind, found: Footprint | None) -> list[Component]:
    """``found`` is None where the datasets that count have no results of this algorithm."""
    if found is None:
        return [html.P(f"{algorithm} has no results on these datasets.", className="muted")]
    if found.empty:
        where = f"{algorithm} is {kind} on at least {LEAST_PURITY:.0%} of the datasets"
        return [html.P(f"Empty: there is no region in which {where}.", className="muted")]
    numbers: list[tuple[str | Component, str]] = [
        (explained("area", "Relative to the convex hull of the datasets that count."), f"{found.area:.0%}"),
        (explained("density", "Datasets per area, relative to the hull's."), number(found.density, 2)),
        (explained("purity", f"The share of those inside on which it is {kind}."), f"{found.purity:.0%}"),
        ("datasets inside", f"{found.inside:,}"),
    ]
    return [html.B(f"Where {algorithm} is {kind}"), figures(numbers)]
