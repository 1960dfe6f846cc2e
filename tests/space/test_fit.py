import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import yeojohnson, zscore

from isgen.errors import InputError
from isgen.space import PAPER_SPACE, Space
from isgen.space.fitting import fit_space
from isgen.space.metadata import read_metadata
from isgen.space.space import PowerScaling
from tests.needs import reference
from tests.space.tables import frame, read


def test_the_published_table_gives_the_papers_map():
    table = read_metadata(reference("published_metadata.csv").read_bytes())
    space, fit = fit_space(table, "again")
    assert fit.loss <= 1865.74
    assert [fit.r2["KNN"], fit.r2["QDA"], fit.median_r2] == pytest.approx([0.805, 0.367, 0.650], abs=2e-3)
    ours, theirs = space.project(table.features), PAPER_SPACE.project(table.features)
    assert np.median(np.linalg.norm(ours - theirs, axis=1)) < 0.2
    kept = [np.corrcoef(pdist(space.standardise(table.features)), pdist(z))[0, 1] for z in (ours, theirs)]
    assert kept[0] >= kept[1]


def test_the_loss_is_that_of_the_space_and_no_nearby_one_is_lower():
    table = read(frame())
    space, fit = fit_space(table, "mine")
    features = space.standardise(table.features)
    columns = np.c_[features, zscore(np.sqrt(table.errors), ddof=1)]
    nudges = np.random.default_rng(0).normal(0, 0.01, (20, 10, 2))
    own, *others = (
        np.linalg.lstsq(features @ (space.matrix + nudge), columns)[1].sum() for nudge in (0, *nudges)
    )
    assert own == pytest.approx(fit.loss)
    assert own < min(others)


def test_other_features_give_a_view_that_ignores_their_units():
    table = frame(features="Abcd").assign(algo_C=lambda rows: rows.algo_C * 1e4)
    scaled = table.assign(feature_b=table.feature_b * 1e12 - 5e11, feature_e=7)
    (space, fit), (other, _) = fit_space(read(table), "a"), fit_space(read(scaled), "b")
    assert not isinstance(space, Space)
    assert list(fit.r2) == ["feature_A", "b", "c", "d", "algo_A", "B", "C"]
    assert other.project(read(scaled).features) == pytest.approx(
        space.project(read(table).features), abs=1e-3
    )


def test_the_power_transform_is_scipys():
    column = np.random.default_rng(0).lognormal(size=100)
    expected = zscore(yeojohnson((column - np.median(column)) / column.std())[0], ddof=1)
    assert PowerScaling.of(column[:, None])(column[:, None])[:, 0] == pytest.approx(expected, abs=1e-6)


def test_constant_columns_and_failed_runs_leave_a_space_to_generate_in():
    table = frame().assign(feature_f4=1.0, algo_C=0.5)
    table.loc[:9, "algo_A"] = np.nan
    space, fit = fit_space(read(table), "mine")
    assert isinstance(space, Space)
    assert fit.constant == ("f4", "C")
    assert space.matrix[6] == pytest.approx([0, 0])
    assert fit.r2["A"] > 0.8


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        (frame(4), "at least 5"),
        (frame().assign(algo_A=0.1, algo_B=0.1, algo_C=0.2), "nothing to fit"),
        (
            frame(features="abc").assign(feature_a=range(60), feature_b=range(60), feature_c=range(60)),
            "one line",
        ),
    ],
)
def test_what_spans_no_plane_is_refused(table, cause):
    with pytest.raises(InputError, match=cause):
        fit_space(read(table), "mine")
