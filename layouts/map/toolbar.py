"""The row above the map: what it is coloured by, and in which space."""

from collections.abc import Sequence

import dash_mantine_components as dmc
from dash import html
from dash.development.base_component import Component

from isgen.layouts.choices import Choices, evidence_controls, rule_controls, space_select
from isgen.layouts.controls import grouped, in_address, select, switch, view_link
from isgen.layouts.parts import attributes, explained, figures, number, plain_div, section, small_print
from isgen.layouts.published import published_credit, published_offer
from isgen.plots import MapPoint
from isgen.services.spaces.map_content import Colour, MapContent, Outlined
from isgen.space.footprints import LEAST_PURITY, Footprint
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


_BY_PERFORMANCE = {
    "error": ("An algorithm's error", "All algorithms share one scale."),
    "best": ("Best algorithm", "The one with the lowest error."),
    "family": ("Winning family", "The family of the algorithm with the lowest error."),
    "good": ("Good algorithms", "How many are good. The Layers tab has the rule."),
    "difference": ("Difference of two", ""),
}
_NOT_OURS = ("published", "imported")


def toolbar(content: MapContent, colour: Colour, choices: Choices, *, highlighted: bool) -> list[Component]:
    values = content.values
    meaning = values[colour.key].meaning if colour.key in values else _BY_PERFORMANCE[colour.key][1]
    troubles = [content.unavailable[name] for name in colour.algorithms if name in content.unavailable]
    meaning = " ".join(troubles) or meaning
    parts = [_colour_select(content, colour), *_algorithm_selects(content, colour)]
    parts.append(html.Span(html.Span(meaning), className="meaning"))
    if highlighted:
        parts.append(view_link("Clear the highlight", "/", "button small", highlight=None))
    return [*parts, plain_div(space_select(choices), "inline-field", id="space-picker")]


def _colour_select(content: MapContent, colour: Colour) -> Component:
    labels = {key: label for key, (label, _) in _BY_PERFORMANCE.items()} if content.algorithms else {}
    groups = {"Algorithms": {content.spelt(colour._replace(key=key)): label for key, label in labels.items()}}
    for key, each in content.values.items():
        groups.setdefault(each.group, {})[content.spelt(Colour(key))] = each.label
    field = select("Colour by", grouped(groups), **in_address("colour", content.spelt(colour)))
    return plain_div(field, "inline-field", id="colouring")


def _algorithm_selects(content: MapContent, colour: Colour) -> list[Component]:
    def operand(part: str, label: str, *before: str) -> Component:
        choices = {
            content.spelt(colour._replace(**{part: name})): content.label(name) for name in content.algorithms
        }
        tied = in_address("colour", content.spelt(colour), name=part)
        chosen = getattr(colour, part)
        field = select(None, choices, **tied, **attributes(aria_label=label))
        return plain_div(
            [*before, field], "operand", id=f"{part}-algorithm", title=content.unavailable.get(chosen, chosen)
        )

    operands = [operand("first", "Algorithm to colour by"), operand("second", "Algorithm to subtract", "−")]
    return operands[: {"error": 1, "difference": 2}.get(colour.key, 0)]


def find_options(points: Sequence[MapPoint]) -> list[dict[str, str]]:
    labels = {str(each.id): each.name + f" ({each.origin})" * (each.origin in _NOT_OURS) for each in points}
    return [
        {"value": key, "label": labels[key]} for key in sorted(labels, key=lambda k: labels[k].casefold())
    ]
