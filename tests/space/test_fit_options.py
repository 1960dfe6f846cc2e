"""Choosing features, fitting to differences and in three dimensions, and the boundary."""

import numpy as np
import pandas as pd
import pytest
import shapely

from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.space.fitting import FitOptions, boundary, fit_space
from tests.space.tables import frame, read


def hard_and_contested(features=40, rows=300):
    """f0 makes a dataset hard for all. f1, f2 and f3 decide who leads, and the others are noise."""
    rng = np.random.default_rng(0)
    values = rng.normal(size=(rows, features))
    leads = (
        values[:, 1:4] * [0.03, 0.025, 0.02] @ [[1, -1, 0, 0, 0, 0], [0, 0, 1, -1, 0, 0], [0, 0, 0, 0, 1, -1]]
    )
    roots = 0.5 + 0.08 * values[:, :1] + leads + rng.normal(0, 0.003, leads.shape)
    columns = [*(f"feature_f{each}" for each in range(features)), *(f"algo_{each}" for each in "ABCDEF")]
    return pd.DataFrame(np.c_[values, roots**2], columns=columns).assign(Instances=range(rows))


def test_selection_finds_the_features_that_matter_for_what_is_fitted():
    table = read(hard_and_contested())
    _, levels = fit_space(table, "a", FitOptions(select=2))
    assert levels.kept[0].name == "f0"
    space, fit = fit_space(table, "a", FitOptions(select=4, differences=True, dimensions=3))
    assert {each.name for each in fit.kept[:3]} == {"f1", "f2", "f3"}
    assert all(each.reason.startswith("It raises the held-out R² by") for each in fit.kept[:3])
    assert fit.kept[2].held_out_r2 > 0.8
    assert fit.kept[3].held_out_r2 < fit.kept[2].held_out_r2 + 0.01
    assert np.count_nonzero(space.matrix.any(axis=1)) == np.count_nonzero(fit.depth) == 4
    assert fit.constant == ()


def test_held_out_fit_is_not_fooled_by_copies():
    noise = hard_and_contested(rows=30).assign(
        **{f"algo_{each}": np.random.default_rng(ord(each)).uniform(size=30) for each in "ABCDEF"}
    )
    copies = noise.loc[noise.index.repeat(8)].assign(Source=lambda rows: rows.Instances, Instances=range(240))
    _, fit = fit_space(read(copies), "a", FitOptions(select=2))
    assert fit.kept[-1].held_out_r2 < 0.15


def test_differences_leave_hardness_out_and_a_third_axis_holds_a_third_contest():
    table = read(hard_and_contested(features=6))
    space, plane = fit_space(table, "a", FitOptions(differences=True))
    _, solid = fit_space(table, "a", FitOptions(differences=True, dimensions=3))
    assert plane.r2["f0"] < 0.05 < 0.5 < fit_space(table, "a")[1].r2["f0"]
    explained = [np.mean([fit.r2[name] for name in "ABCDEF"]) for fit in (plane, solid)]
    assert explained[0] < 2 / 3 + 0.02 < 0.8 < explained[1]
    assert space.project(table.features).std(axis=0, ddof=1) == pytest.approx([1, 1])
    assert (plane.depth, len(solid.depth)) == ((), 6)


def test_a_space_of_a_few_of_the_ten_still_measures_and_bears_failed_runs():
    table = frame(80).assign(algo_D=[np.nan] * 10 + [0.3] * 70)
    table.loc[3, ["algo_A", "algo_B", "algo_C"]] = np.nan
    space, fit = fit_space(read(table), "a", FitOptions(select=2, differences=True))
    assert {each.name for each in fit.kept} == {FEATURE_KEYS[0], FEATURE_KEYS[-1]}
    assert np.isfinite(space.locate(dict.fromkeys(FEATURE_KEYS, 0.5))).all()


@pytest.mark.parametrize(
    ("rows", "options", "cause"),
    [
        (60, {"select": 11}, "Cannot keep 11 features of the 10"),
        (60, {"select": 1}, "number of features to keep must be a whole number from 2 to 30"),
        (60, {"select": 2, "dimensions": 3}, "3 dimensions need 3 features"),
        (60, {"dimensions": 4}, "dimensions must be 2 or 3"),
        (60, {"differences": True, "dimensions": 3}, "needs 4 algorithms"),
        (8, {"select": 2}, "needs 10 unrelated datasets"),
    ],
)
def test_refusals(rows, options, cause):
    with pytest.raises(InputError, match=cause):
        fit_space(read(frame(rows)), "a", FitOptions(**options))


def test_the_boundary_is_the_box_of_free_features_and_narrows_with_their_correlation():
    free = np.random.default_rng(0).uniform(-1, 1, (2000, 2))
    tied = np.c_[free[:, 0], 0.9 * free[:, 0] + 0.1 * free[:, 1]]
    box, band = (shapely.Polygon(boundary(each, np.eye(2))) for each in (free, tied))
    assert box.area == pytest.approx(4, abs=0.02)
    assert band.area < 0.8
    assert shapely.contains_xy(band.buffer(1e-9), *tied.T).all()
    assert not band.contains(shapely.Point(0.5, -0.5))
