import numpy as np
import pytest
import shapely

from isgen import InputError
from isgen.generator import COVERAGE_RADIUS, GeneratorSettings, Reach, coverage, plan_gaps, reach

SQUARE = shapely.box(-2.15, -2.15, 2.15, 2.15)
EVERYWHERE = Reach(SQUARE, SQUARE)


def test_the_reach_holds_the_known_datasets_and_shrinks_as_sizes_are_fixed():
    free = reach(GeneratorSettings())
    fixed = reach(GeneratorSettings(rows=150, classes=3, balanced=True))
    assert shapely.contains_xy(free.usual, [0, -1.5, 1.5, -1], [0, -1, -0.5, 1]).all()
    assert not shapely.contains_xy(free.any, 6, 6)
    assert not shapely.contains_xy(free.usual, [-0.7, -1.4, 0.4], [2.6, 2.3, 2.7]).any()
    assert fixed.any.area < free.usual.area < free.any.area
    assert fixed.usual.area < free.usual.area / 3
    assert fixed.any.area < free.any.area / 3
    assert not shapely.contains_xy(fixed.any, 0, -1.8)


def test_the_first_target_is_the_middle_of_the_only_hole():
    grid = np.stack(np.meshgrid(*[np.linspace(-2, 2, 21)] * 2), axis=-1).reshape(-1, 2)
    known = grid[np.linalg.norm(grid - (1, -0.6), axis=1) > 0.7]
    assert plan_gaps(known, EVERYWHERE, 1).targets[0] == pytest.approx((1, -0.6), abs=0.05)


def test_targets_keep_apart_stay_in_a_crossed_lasso_and_raise_its_coverage():
    plan = plan_gaps([(0, 0)], EVERYWHERE, 6, within=[(0, 0), (2, 2), (2, 0), (0, 2)])
    targets = np.array(plan.targets)
    assert shapely.contains_xy(plan.region, *targets.T).all()
    assert min(np.linalg.norm(a - b) for i, a in enumerate(targets) for b in targets[:i]) > 0.5
    assert coverage([(0, 0), *targets], plan.region) > coverage([(0, 0)], plan.region) + 0.1


def test_coverage_is_the_share_of_the_region_near_a_dataset():
    unit = shapely.box(0, 0, 1, 1)
    assert coverage([(0.5, 0.5)], unit) == pytest.approx(np.pi * COVERAGE_RADIUS**2, abs=0.005)
    assert coverage([], unit) == 0


@pytest.mark.parametrize(
    ("within", "cause"),
    [
        ([(8, 8), (9, 8), (9, 9)], "within reach"),
        ([(0, 0), (1, 1), (2, 2)], "within reach"),
        ([(0, 0), (1, 1)], "three corners"),
        ([(0, 0), (1, "x"), (1, 1)], "three corners"),
    ],
)
def test_a_useless_selection_is_refused(within, cause):
    with pytest.raises(InputError, match=cause):
        plan_gaps([], EVERYWHERE, 3, within)
