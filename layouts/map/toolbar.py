"""The row above the map: what it is coloured by, and in which space."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.layouts.choices import Choices, space_select
from isgen.layouts.controls import grouped, in_address, select, view_link
from isgen.layouts.parts import attributes, plain_div
from isgen.plots import MapPoint
from isgen.services.spaces.map_content import Colour, MapContent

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
