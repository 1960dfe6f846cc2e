from xml.etree import ElementTree

import numpy as np
import pytest
import shapely

from isgen.plots import LIGHT
from isgen.plots.layers import outline
from isgen.plots.small_maps import Frame, SmallMap, sheet_svg
from isgen.space.footprints import Footprint, footprint


def test_a_hole_winds_against_its_island():
    z = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    (trace,) = outline(footprint(z, np.hypot(*z.T) > 0.5), "#0072b2", name="ring")
    vertices = np.array([trace["x"], trace["y"]], dtype=float).T
    pieces = np.split(vertices, np.flatnonzero(np.isnan(vertices[:, 0])) + 1)[:-1]
    rings = [shapely.LinearRing(piece[:-1]) for piece in pieces]
    around_centre = [ring.is_ccw for ring in rings if shapely.Polygon(ring).contains(shapely.Point(0, 0))]
    assert around_centre == [True, False]
    assert outline(Footprint(), "#0072b2", name="empty") == []


@pytest.mark.parametrize("points", [[], [(1, 1)], [(0, 0), (0, 1)], [(0, 0), (np.nan, 1)]])
def test_the_sheet_holds_any_points_and_names(points):
    z = np.array(points, dtype=float).reshape(-1, 2)
    shown = SmallMap("<b>&\0", "no footprint", [], z[:1], z[:0])
    svg = sheet_svg([shown], Frame.around(z), "good", ["a < b"], "#0072b2", LIGHT)
    assert {"<b>& ", "a < b"} <= set(ElementTree.fromstring(svg).itertext())
    assert "nan" not in svg
