import math

import numpy as np
import pytest

from isgen.plots import MapPoint, map_figure
from isgen.plots.layers import directions
from isgen.plots.style import shortened

TITLES = {"up": "height", "left": "<b>west", "noise": "noise", "flat": "flat"}


@pytest.fixture(scope="module")
def points():
    rows = np.random.default_rng(0).normal(size=(300, 3)).tolist()
    return [
        MapPoint(0, "", "corpus", (x, y), {"up": math.exp(y), "left": -x, "noise": noise, "flat": 1})
        for x, y, noise in rows
    ]


def test_an_arrow_points_where_its_feature_grows(points):
    arrows = {each.title: np.array(each.arrow) for each in directions(points, TITLES)}
    assert set(arrows) == {"height", "<b>west", "noise"}
    assert arrows["height"] / np.linalg.norm(arrows["height"]) == pytest.approx([0, 1], abs=0.05)
    assert arrows["<b>west"] / np.linalg.norm(arrows["<b>west"]) == pytest.approx([-1, 0], abs=0.05)
    assert np.linalg.norm(arrows["noise"]) < 0.2 * np.linalg.norm(arrows["height"])


def test_the_axes_name_only_what_goes_with_them(points):
    layout = map_figure(points, features=TITLES)["layout"]
    assert layout["xaxis"]["title"]["text"] == "z1: lower &lt;b&gt;west →"
    assert layout["yaxis"]["title"]["text"] == "z2: higher height →"
    assert map_figure(points[:3], features=TITLES, arrows=True)["layout"]["xaxis"]["title"]["text"] == "z1"


def test_shortened_names_stay_distinct():
    assert shortened(["forest_of_depth_3_trees", "forest_of_depth_6_trees", "NB"], 12) == [
        "fore…h_3_tre…",
        "fore…h_6_tre…",
        "NB",
    ]
    random = np.random.default_rng(0)
    for _ in range(200):
        names = list({"".join(random.choice(["aaaaaa", "b"], random.integers(1, 7))) for _ in range(8)})
        short = shortened(names, 10)
        assert len(set(short)) == len(names)
        assert max(map(len, short)) <= 13
