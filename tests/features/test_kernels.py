import numpy as np
import pytest

from isgen.data import from_arrays
from isgen.features import FEATURE_KEYS, measure_features
from isgen.features.information import bin_cuts
from tests.features import plain
from tests.features.tables import awkward_tables, random_table

TABLES = {f"seed {seed}": random_table(seed) for seed in range(25)} | awkward_tables()


@pytest.mark.parametrize("name", TABLES)
def test_each_kernel_agrees_with_its_plain_version(name):
    dataset = from_arrays(*TABLES[name])
    measured = dict(zip(FEATURE_KEYS, measure_features(dataset), strict=True))
    for key in FEATURE_KEYS:
        tolerance = 1e-4 if key == "sd_v" else 1e-9
        assert measured[key] == pytest.approx(getattr(plain, key)(dataset), abs=tolerance), key


def test_a_table_larger_than_the_sample_of_n4_agrees_too():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=2100)
    dataset = from_arrays(rng.normal(size=(2100, 2)) + y[:, None], y)
    measured = dict(zip(FEATURE_KEYS, measure_features(dataset), strict=True))
    assert measured["n4"] == pytest.approx(plain.n4(dataset), abs=1e-9)
    assert measured["sd_v"] == pytest.approx(plain.sd_v(dataset), abs=1e-4)


@pytest.mark.parametrize(
    ("rows", "bins"), [(2, 2), (26, 2), (27, 3), (64, 3), (65, 4), (1000, 9), (1001, 10)]
)
def test_perfect_cubes_from_64_round_down(rows, bins):
    assert len(bin_cuts(rows)) == bins


def test_the_plain_generator_is_splitmix64():
    assert plain.splitmix(0) == (0xE220A8397B1DCDAF >> 11) / 2**53
