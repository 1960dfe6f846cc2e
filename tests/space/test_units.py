"""All results of a file share one unit, so no reading may change which algorithm wins."""

from pathlib import Path

import numpy as np
import pytest

from isgen.errors import InputError
from isgen.features import FEATURE_KEYS
from isgen.space.fitting import fit_space
from isgen.space.footprints import GoodRule
from isgen.space.metadata import StatedScale, read_metadata
from isgen.space.study import Study
from tests.space.tables import content, frame, read

INPUTS = Path(__file__).parents[1] / "data/inputs"
RESULTS = ["algo_A", "algo_B", "algo_C"]


def study_of(name, **stated):
    table = read_metadata((INPUTS / name).read_bytes(), StatedScale(**stated))
    return Study.of(table, fit_space(table, name)[0])


def test_run_times_are_costs_with_the_relative_rule():
    study = study_of("run-times-metadata.csv")
    assert study.best.all(axis=0).tolist() == [True, False]
    assert "costs, where lower is better" in study.notes[-1]
    found = study.footprints(GoodRule(study.usual_rule), "good")
    assert (found["quick"].area > 0.5, found["slow"].empty) == (True, True)


@pytest.mark.parametrize("unit", [None, "error", "cost"])
def test_higher_can_be_better(unit):
    assert study_of("accuracies-metadata.csv", better="higher", unit=unit).best.all(axis=0).tolist() == [
        True,
        False,
    ]
    assert "lower is better" in study_of("accuracies-metadata.csv", unit=unit).notes[-1]


@pytest.mark.parametrize("features", ["abc", FEATURE_KEYS])
@pytest.mark.parametrize("seed", range(20))
def test_no_guess_changes_the_order(features, seed):
    table = frame(features=features)
    table[RESULTS] = (table[RESULTS] + 0.1) * np.random.default_rng(seed).choice([0.01, 1, 20, 100, 1e4], 3)
    assert (read(table).errors.argsort() == table[RESULTS].to_numpy().argsort()).all()


def test_a_stated_unit_is_obeyed_or_refused():
    table = frame(features="abc")
    in_percent = content(table.assign(**(table[RESULTS] * 100)))
    stated = read_metadata(in_percent, StatedScale("percent", "lower"))
    assert (stated.errors, stated.notes) == (pytest.approx(table[RESULTS].to_numpy()), ())
    with pytest.raises(InputError, match=r"row 'd0'.*not a rate from 0 to 1\."):
        read_metadata(in_percent, StatedScale("error"))
