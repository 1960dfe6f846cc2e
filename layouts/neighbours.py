"""The known datasets that lie nearest to another."""

from collections.abc import Sequence

from dash import html
from dash.development.base_component import Component

from isgen.layouts.parts import attributes, number, section, table
from isgen.services.datasets.datasets import Neighbour


def map_link(label: str, dataset_id: int, style: str = "") -> Component:
    """Opens a dataset on the map, from any page. assets/links.js follows it."""
    about = attributes(data_dataset_link=dataset_id)
    return html.A(label, href=f"/?dataset={dataset_id}", className=style, disable_n_clicks=True, **about)


def neighbours_section(neighbours: Sequence[Neighbour]) -> Component:
    rows: list[list[str | Component]] = [
        [map_link(each.name, each.id), number(each.distance, 2)] for each in neighbours
    ]
    return section("Nearest known datasets", table(["Dataset", "Distance"], rows, "numbers neighbours"))
