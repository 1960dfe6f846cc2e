import io
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import shapely
from scipy.sparse.csgraph import connected_components

from isgen.errors import InputError
from isgen.space import PAPER_SPACE
from isgen.space.footprints import GoodRule, Mesh, best, footprint, validated_purity
from isgen.space.metadata import read_metadata
from isgen.space.study import Study
from tests.needs import reference
from tests.space.tables import frame, read

GRID = np.mgrid[:21, :21].reshape(2, -1).T.astype(float)
DISTANCE = np.abs(GRID - 10).max(axis=1)
RING_AND_ISLAND = (DISTANCE >= 8) | (DISTANCE <= 3)


def region(found):
    return shapely.MultiPolygon([shapely.Polygon(*polygon) for polygon in found.polygons])


def test_good_footprints_agree_with_the_authors_toolkit():
    study = Study.of(read_metadata(reference("published_metadata.csv").read_bytes()), PAPER_SPACE)
    peer = pd.read_csv(reference("peer_footprints.csv"), index_col=0)
    theirs = peer[["Area_Good_Normalized", "Density_Good_Normalized", "Purity_Good"]]
    for name, found in study.footprints(GoodRule(), "good").items():
        assert [found.area, found.density, found.purity] == pytest.approx(list(theirs.loc[name]), abs=0.005)


def test_the_rules():
    errors = np.array([[0.2, 0.1, np.nan], [0.16, 0.15, 0.15], [np.nan] * 3])
    baselines = np.array([0.5, 0.2, 0.5])
    assert GoodRule().good(errors, baselines).tolist() == [[1, 1, 0], [0, 1, 1], [0, 0, 0]]
    assert GoodRule().good(errors, None).tolist() == [[1, 1, 0], [1, 1, 1], [0, 0, 0]]
    assert GoodRule("threshold").good(errors, baselines).tolist() == [[1, 1, 0], [1, 1, 1], [0, 0, 0]]
    assert GoodRule("relative", 0.1).good(errors, baselines).tolist() == [[0, 1, 0], [1, 1, 1], [0, 0, 0]]
    assert best(errors).tolist() == [[0, 1, 0], [0, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("arguments", [("other", 0.2), ("threshold", -1), ("threshold", np.nan)])
def test_a_bad_rule_is_refused(arguments):
    with pytest.raises(InputError):
        GoodRule(*arguments)


def test_islands_and_holes_survive_the_export():
    study = Study.of(replace(read(frame(len(GRID))), algorithms=("=A", "B", "C")), PAPER_SPACE)
    study = replace(study, errors=np.where(RING_AND_ISLAND[:, None], [0.1, 0.9, 0.9], 0.5))
    vars(study)["z"] = GRID
    rows = pd.read_csv(io.BytesIO(study.footprints_csv(GoodRule()))).query("footprint == 'good'")
    rings = {key: shapely.Polygon(ring[["z1", "z2"]]).area for key, ring in rows.groupby(["island", "hole"])}
    assert rings == {(1, 0): 400, (1, 1): 254, (2, 0): 36}
    assert set(rows.algorithm) == {" =A"}
    assert study.footprints(GoodRule(), "good")["=A"].area == pytest.approx((400 - 254 + 36) / 400)


def test_a_source_has_one_vote_and_an_impure_footprint_is_empty():
    z = np.r_[GRID, np.repeat(GRID, 2, axis=0)]
    good = np.arange(len(z)) < len(GRID)
    assert footprint(z, good).empty
    one_bad_source = footprint(z, good, np.minimum(np.arange(len(z)), len(GRID)))
    assert one_bad_source.purity == pytest.approx(441 / 442)
    assert (one_bad_source.area, one_bad_source.density) == pytest.approx((1, 1))


def test_validation_exposes_a_footprint_drawn_around_luck():
    random = np.random.default_rng(1)
    z, alone = random.uniform(size=(400, 2)), np.arange(400)
    lucky = random.random(400) < 0.4
    assert footprint(z, lucky).purity >= 0.6
    assert validated_purity(z, lucky, alone, kept_together=alone) < 0.5
    assert validated_purity(z, z[:, 0] < 0.4, alone, kept_together=alone) > 0.95


def test_a_run_that_is_still_to_come_does_not_count_against_an_algorithm():
    table = read(frame())
    errors = np.where(np.arange(60)[:, None] % 2, 0.1, [np.nan, np.nan, 0.1])
    study = Study.of(
        replace(table, errors=errors, failed=np.isnan(errors) & [True, False, False]), PAPER_SPACE
    )
    found = study.footprints(GoodRule(), "good")
    assert found["A"].purity < found["B"].purity == 1


def awkward_points(random):
    count = random.choice([0, 1, 2, 4, 5, 6, 12, 60])
    z = random.normal(size=(count, 2))
    match random.integers(6):
        case 0:
            z = z.round()
        case 1:
            z[:, 1] = 0.3 * z[:, 0] + random.choice([0, 1e-15, 1e-9]) * z[:, 1]
        case 2:
            z = z.round() + 1e-14 * z
        case 3:
            z = np.c_[np.cos(z[:, 0]), np.sin(z[:, 0])]
        case 4:
            z[random.random(z.shape) < 0.2] = random.choice([np.nan, np.inf])
    return z * random.choice([1, 1e-9, 1e9]) + random.choice([0, 1000])


def test_no_points_crash_it_and_the_outline_matches_the_figures():
    random, drawn = np.random.default_rng(0), 0
    for _ in range(600):
        z = awkward_points(random)
        good, alone = random.random(len(z)) < random.choice([0.5, 0.8, 1]), np.arange(len(z))
        found = footprint(z, good)
        assert 0 <= (validated_purity(z, good, alone, kept_together=alone) or 0) <= 1
        if not found.empty:
            drawn += 1
            inside = shapely.intersects_xy(region(found), z)
            assert region(found).is_valid
            assert 0.01 <= found.area <= 1.001
            assert found.purity == pytest.approx(good[inside].mean())
            assert found.purity >= 0.6
    assert drawn > 50


def test_points_touch_the_triangles_that_shapely_says_they_do():
    random, compared = np.random.default_rng(0), 0
    for z in [GRID, GRID / 10, *(awkward_points(random) for _ in range(300))]:
        z = z[np.isfinite(z).all(axis=1)]
        if mesh := Mesh.of(z[random.random(len(z)) < 0.6]):
            on_sides = (mesh.triangles[:, 0] + mesh.triangles[:, 1]) / 2
            points = np.r_[z, on_sides, np.nextafter(on_sides, np.inf)]
            expected = shapely.intersects(shapely.points(points)[:, None], shapely.polygons(mesh.triangles))
            np.testing.assert_array_equal(mesh.touching(points).toarray(), expected)
            compared += 1
    assert compared > 50


def test_the_pieces_of_many_shapes_are_those_of_each_alone():
    mesh = Mesh.of(np.random.default_rng(0).normal(size=(150, 2)))
    shapes = mesh.radii <= np.quantile(mesh.radii, np.linspace(0.9, 0.3, 12))[:, None]
    adjacent = np.zeros((len(mesh.areas),) * 2, dtype=bool)
    adjacent[tuple(mesh.joints)] = True
    for shape, areas in zip(shapes, mesh.piece_areas(shapes), strict=True):
        _, piece = connected_components(adjacent & shape & shape[:, None], directed=False)
        np.testing.assert_array_equal(areas, np.bincount(piece, shape * mesh.areas)[piece])
