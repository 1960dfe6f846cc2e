import json

import numpy as np
import plotly.graph_objects as go

from isgen.data import Attribute, Dataset
from isgen.plots import preview_figure
from isgen.plots.preview import MOST_POINTS


def preview(y, classes="ab", labels=None, **columns):
    attributes = tuple(Attribute(name, labels) for name in columns)
    figure = preview_figure(
        Dataset(np.column_stack([*columns.values()]) * 1.0, attributes, y, tuple(classes))
    )
    return go.Figure(json.loads(json.dumps(figure, allow_nan=False)))


def test_the_axes_tell_the_classes_apart_without_repeating_each_other():
    noise = np.random.default_rng(0).normal(size=(3, 400))
    y = np.arange(400) % 2
    strong = 5 * y + noise[0]
    figure = preview(y, noise=noise[1], constant=y * 0, strong=strong, copy=2 * strong, weak=y + noise[2])
    assert (figure.layout.xaxis.title.text, figure.layout.yaxis.title.text) == ("strong", "weak")


def test_one_categorical_attribute_is_jittered_against_the_class():
    y = np.arange(40) % 2
    figure = preview(y, classes=("<i>a", "b"), labels=("<b>", "z"), only=y)
    assert len(set(figure.data[0].x)) == 20
    assert figure.layout.xaxis.ticktext == ("&lt;b&gt;", "z")
    assert figure.data[0].name == "&lt;i&gt;a"
    assert figure.layout.yaxis.title.text == "class"


def test_a_large_table_is_sampled_and_keeps_its_rare_class():
    y = (np.arange(50_000) == 777).astype(np.int64)
    figure = preview(y, one=np.arange(50_000), two=y)
    assert len(figure.data[0].x) <= MOST_POINTS
    assert len(figure.data[1].x) == 1


def test_small_classes_share_a_colour_and_missing_values_are_left_out():
    y = np.arange(100) % 10
    figure = preview(y, classes="abcdefghij", one=np.where(np.arange(100) == 0, np.nan, y), two=y % 3)
    assert figure.data[-1].name == "4 others"
    assert sum(len(trace.x) for trace in figure.data) == 99
