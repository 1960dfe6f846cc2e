"""Agreement with the table that the paper's authors published."""

import numpy as np
import pandas as pd
import pytest

import isgen
from isgen.features import FEATURE_KEYS
from isgen.space import PAPER_SPACE
from tests.needs import reference

# Datasets, of 25, that a plain numpy version of the definitions gets within each distance.
PLAIN_AGREEMENT = {
    0.001: [25, 25, 25, 2, 24, 23, 18, 23, 19, 3],
    0.02: [25, 25, 25, 13, 24, 24, 24, 25, 24, 25],
}


@pytest.fixture(scope="module")
def published():
    return pd.read_csv(reference("published_metadata.csv"), index_col=0)


@pytest.fixture(scope="module")
def ours_and_theirs(published):
    matches = pd.read_csv(reference("matches.csv"))
    ours = [isgen.measure(reference(f"datasets/{name}"), missing="drop").vector for name in matches.file]
    return np.array(ours), published.loc[matches.published_name].iloc[:, :10].to_numpy()


@pytest.mark.parametrize("distance", PLAIN_AGREEMENT)
def test_features_agree(ours_and_theirs, distance):
    ours, theirs = ours_and_theirs
    counts = (np.abs(ours - theirs) <= distance).sum(axis=0)
    for key, count, plain in zip(FEATURE_KEYS, counts, PLAIN_AGREEMENT[distance], strict=True):
        assert count >= plain - (4 if key == "n4" else 2), key


def test_positions_agree(ours_and_theirs):
    ours, theirs = map(PAPER_SPACE.project, ours_and_theirs)
    assert np.median(np.linalg.norm(ours - theirs, axis=1)) <= 0.09


def test_the_projection_gives_the_papers_fit(published):
    features = published.iloc[:, :10].to_numpy()
    columns = np.c_[PAPER_SPACE.standardise(features), np.sqrt(published.iloc[:, 10:])]
    columns -= columns.mean(axis=0)
    residuals = np.linalg.lstsq(PAPER_SPACE.project(features), columns)[1]
    r2 = pd.Series(1 - residuals / (columns**2).sum(axis=0), published.columns)
    assert [r2["algo_KNN"], r2["algo_QDA"], r2.median()] == pytest.approx([0.805, 0.367, 0.650], abs=5e-4)


def test_published_iris_lands_where_the_paper_has_it(published):
    assert PAPER_SPACE.position(published.loc["iris"].to_numpy()[:10]) == pytest.approx(
        (-1.028, 0.598), abs=1e-3
    )
