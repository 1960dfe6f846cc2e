"""A meta decision tree, drawn from left to right as nested lists."""

from dash import html
from dash.development.base_component import Component

from isgen.experiments.meta_tree import MetaTree
from isgen.layouts.parts import figures, small_print
from isgen.learners.outline import Node
from isgen.plots.style import CLASS_COLOURS
from isgen.text import counted

_SIGNS = {"<=": "≤", "!=": "≠"}


def tree_view(tree: MetaTree, row_is: str, method: str) -> list[Component]:
    numbers: list[tuple[str | Component, str]] = [
        ("cross-validated accuracy", f"{tree.accuracy:.1%}"),
        ("always naming the largest class", f"{tree.baseline:.1%}"),
    ]
    key = [html.Span([_swatch(index), name]) for index, name in enumerate(tree.classes)]
    return [
        figures(numbers, "tiles"),
        small_print(f"J48 on {counted(round(sum(tree.nodes[0].counts)), row_is)}. {method}"),
        html.Div(key, className="tree-key"),
        html.Div(html.Ul(_branch(tree.nodes, 0), className="tree"), className="scroller", tabIndex=0),
    ]


def _branch(nodes: list[Node], at: int) -> Component:
    node, total = nodes[at], sum(nodes[at].counts)
    condition = html.Span(_condition(node.condition), className="condition") if node.condition else None
    if node.attribute is not None:
        children = [_branch(nodes, index) for index, other in enumerate(nodes) if other.parent == at]
        return html.Li([condition, html.B(node.attribute, className="test"), html.Ul(children)])
    mix = html.Span(
        [_swatch(index, count) for index, count in enumerate(node.counts) if count], className="mix"
    )
    leaf = [html.B(node.prediction), html.Small(f"{max(node.counts):.0f} of {total:.0f}"), mix]
    return html.Li([condition, html.Span(leaf, className="leaf")])


def _condition(text: str) -> str:
    sign, _, value = text.partition(" ")
    return (
        f"{_SIGNS.get(sign, sign)} {f'{float(value):.4g}' if sign in ('<=', '>') and '.' in value else value}"
    )


def _swatch(index: int, weight: float = 0) -> Component:
    return html.I(style={"background": CLASS_COLOURS[index], "flexGrow": weight})
