import subprocess
import sys

import numpy as np
import plotly.graph_objects as go
import pytest
from sklearn.datasets import load_iris

import isgen
from isgen.api.figures import plot
from isgen.services import open_services
from isgen.settings import Settings

pytestmark = pytest.mark.usefixtures("seeded_sqlite")


def shades(figure):
    """By the id of each coloured dataset."""
    coloured = [trace for trace in figure.data if trace.marker.coloraxis]
    return {key: shade for t in coloured for key, shade in zip(t.customdata, t.marker.color, strict=True)}


def test_colours_are_the_stored_errors():
    with open_services(Settings.from_environment()) as services:
        table = services.results.table("error")
    j48, knn = (table.errors[:, table.algorithms.index(name)] for name in ("J48", "KNN"))
    for colour, values in (("j48", j48), (("J48", "KNN"), j48 - knn)):
        known = np.isfinite(values)
        expected = dict(zip(table.dataset_ids[known].tolist(), values[known], strict=True))
        assert shades(plot(colour, metric="error")) == pytest.approx(expected)
    figure = plot("best", footprint=("RandF", "good"), dark=True)
    assert isinstance(figure, go.Figure)
    assert figure.data[0].name == "RandF is good"
    assert "RandF" in figure.layout.coloraxis.colorbar.ticktext


def test_own_tables_are_placed_under_their_names():
    iris = load_iris(return_X_y=True)
    measured = isgen.measure(*iris)
    figure = plot("n1", datasets={"<b>mine</b>": iris, "again": measured})
    stars = next(trace for trace in figure.data if trace.uid == "star")
    assert list(zip(stars.x, stars.y, strict=True)) == [pytest.approx(measured.z)] * 2
    assert list(stars.marker.color) == [measured.features["n1"]] * 2
    assert "&lt;b&gt;mine" in stars.text[0]
    assert "150 rows" in stars.text[0]


def test_a_space_of_foreign_features_is_coloured_by_its_columns():
    numbers = np.random.default_rng(0).uniform(size=(30, 5))
    lines = [f"d{row},{','.join(map(str, each))}" for row, each in enumerate(numbers)]
    content = "\n".join(["Instances,feature_a,feature_b,feature_c,algo_X,algo_Y", *lines]).encode()
    with open_services(Settings.from_environment()) as services:
        services.spaces.fit_file(content, "theirs")
    assert list(shades(plot("b", space="theirs")).values()) == pytest.approx(numbers[:, 1])
    with pytest.raises(isgen.InputError, match="can only be viewed"):
        plot(space="theirs", datasets="iris")


def test_a_wrong_name_lists_the_choices():
    for arguments, message in (
        (
            {"colour": "size"},
            "no colour 'size'. Choose from rows, .*n4, lm_linear, .*best, good, family, NB, ",
        ),
        ({"colour": ("J48", "C5")}, "no algorithm 'C5'. Choose from NB, "),
        ({"footprint": ("J48", "bad")}, "Choose from good, best"),
        ({"space": "moon"}, "Choose from paper"),
        ({"metric": "kappa"}, "balanced_error"),
    ):
        with pytest.raises(isgen.InputError, match=message):
            plot(**arguments)


def test_neither_dash_nor_celery_is_loaded():
    code = "import sys, isgen.api.figures; print({'dash', 'celery', 'flask'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
