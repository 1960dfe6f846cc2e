import json

import plotly.graph_objects as go
import pytest

from isgen.plots import COLOURINGS, DARK, MapPoint, map_figure
from isgen.plots.colourings import log_ticks
from isgen.plots.instance_map import WEBGL_FROM


def point(name="a", origin="corpus", z=(0.0, 0.0), missed=False, rows=100):
    return MapPoint(1, name, origin, z, dict.fromkeys(COLOURINGS, 2) | {"rows": rows}, missed)


def layers(figure):
    return [trace for trace in figure["data"] if "customdata" in trace]


@pytest.mark.parametrize("colouring", COLOURINGS.values(), ids=COLOURINGS)
@pytest.mark.parametrize("count", [0, 1])
def test_every_colouring_is_valid_plotly_and_json(colouring, count):
    figure = map_figure([point()] * count, colouring, DARK)
    assert json.loads(json.dumps(figure, allow_nan=False)) == figure
    assert go.Figure(figure).layout.coloraxis.colorbar.title.text == colouring.label


def test_a_log_scale_is_labelled_in_real_counts():
    figure = map_figure([point(rows=10), point(rows=10_000)])
    bar = figure["layout"]["coloraxis"]["colorbar"]
    assert layers(figure)[0]["marker"]["color"] == [1, 4]
    assert dict(zip(bar["ticktext"], bar["tickvals"], strict=True))["1,000"] == 3


@pytest.mark.parametrize(("least", "most"), [(2, 3), (11, 13), (2, 100), (8, 1_000_000)])
def test_there_are_a_few_ticks_within_any_range(least, most):
    ticks = log_ticks(least, most)
    assert 2 <= len(ticks) <= 9
    assert least <= min(ticks) <= max(ticks) <= most


def test_each_kind_of_dataset_has_its_own_shape():
    points = [
        point(),
        point(origin="added"),
        point(origin="generated"),
        point(origin="generated", missed=True),
    ]
    assert len({trace["marker"]["symbol"] for trace in layers(map_figure(points))}) == 4


def test_a_generated_dataset_does_not_move_the_view():
    before, after = map_figure([point()]), map_figure([point(), point(origin="generated", z=(8, 8))])
    assert all(before["layout"][axis] == after["layout"][axis] for axis in ("xaxis", "yaxis"))


def test_a_name_stays_text():
    [text] = layers(map_figure([point("<a href='x'>%{x}</a>")]))[0]["text"]
    assert "&lt;a href='x'&gt;&#37;{x}&lt;/a&gt;" in text


def test_webgl_is_only_for_many_points():
    assert layers(map_figure([point()] * (WEBGL_FROM - 1)))[0]["type"] == "scatter"
    assert layers(map_figure([point()] * WEBGL_FROM))[0]["type"] == "scattergl"


def test_an_outlier_does_not_use_up_the_colours_and_the_bar_says_so():
    points = [
        point()._replace(values=point().values | {"sd_v": value}) for value in [1] * 50 + [2] * 50 + [90]
    ]
    colours = map_figure(points, COLOURINGS["sd_v"])["layout"]["coloraxis"]
    assert (colours["cmin"], colours["cmax"]) == (1, 2)
    assert colours["colorbar"]["title"]["text"].endswith("capped at 2")
