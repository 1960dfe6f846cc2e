import json

import plotly.graph_objects as go
import pytest

from isgen.plots import DARK, MapPoint, Performance, map_figure
from isgen.plots.by_performance import ByBest, ByDifference, ByError, ByGoodCount
from isgen.plots.colourings import Absence

SIZES = {"rows": 10, "attributes": 2, "classes": 2}
COLOURINGS = [
    ByError("A", "error", 0.5),
    ByDifference("A", "B", "error"),
    ByGoodCount(2),
    ByBest(("A", "B"), True),
]


def point(performance, key=1):
    return MapPoint(key, "a", "corpus", (0, 0), SIZES, performance=performance)


def won_by(*best):
    return point(Performance(dict.fromkeys(best, 0.1), best=best))


@pytest.mark.parametrize("colouring", COLOURINGS, ids=lambda colouring: colouring.label)
def test_only_a_result_has_a_colour(colouring):
    done = Performance({"A": 0.1, "B": 0.3}, good=frozenset("A"), best=("A",))
    points = [
        point(done),
        point(Performance({}), 2),
        point(Performance({}, frozenset("AB")), 3),
        point(None, 4),
    ]
    figure = map_figure(points, colouring, DARK)
    go.Figure(json.loads(json.dumps(figure, allow_nan=False)))
    drawn = {trace["customdata"][0]: trace for trace in figure["data"] if "customdata" in trace}
    assert [key for key, trace in drawn.items() if "coloraxis" in trace["marker"]] == [1]
    assert (drawn[2]["name"], drawn[3]["name"]) == ("No result yet", "Failed")
    go.Figure(map_figure([], colouring))


def test_a_difference_needs_both_and_is_centred_on_zero():
    colouring = ByDifference("A", "B", "error")
    assert colouring.read(point(Performance({"A": 0.1}, frozenset("B")))) is Absence.FAILED
    assert colouring.read(point(Performance({"A": 0.1}, final=True))) is Absence.UNKNOWN
    assert colouring.read(point(Performance({"A": 0.1, "B": 0.3}))).shade == pytest.approx(-0.2)
    axis = colouring.axis([0.01, 0.2], DARK)
    assert axis["cmin"] == -axis["cmax"] < 0


def test_frequent_winners_get_the_colours_and_ties_get_none():
    algorithms = [f"a{index}" for index in range(25)]
    colouring = ByBest.among(algorithms, [won_by("a24")])
    bar = colouring.axis([], DARK)["colorbar"]
    labels = dict(zip(bar["tickvals"], bar["ticktext"], strict=True))
    shown = [labels[colouring.read(won_by(*best)).shade] for best in (["a24"], ["a23"], ["a0", "a24"])]
    assert shown == ["a24", "Tie, other", "Tie, other"]
