from dataclasses import replace

import pytest

from isgen.data.corpus import entry_named, read_measurements, shipped_measurements, write_measurements
from isgen.services import open_services
from isgen.services.datasets.corpus import differences_from_shipped, rebuild


@pytest.fixture
def datasets(seeded_sqlite):
    with open_services(seeded_sqlite) as services:
        yield services.datasets


@pytest.fixture
def altered_iris():
    iris = next(figures for figures in shipped_measurements() if figures.name == "iris")
    return replace(iris, features=iris.features | {"n1": 0.5})


def test_a_sample_measures_as_shipped(datasets, tmp_path):
    small = [each.name for each in shipped_measurements() if each.rows * each.attributes < 50_000]
    sample = [name for name in small[::6] if entry_named(name).available]
    measured = list(rebuild(datasets, sample, tmp_path / "checkpoint"))
    assert len(measured) >= 15
    assert differences_from_shipped(measured) == []


def test_an_interrupted_build_resumes(datasets, tmp_path, altered_iris):
    checkpoint = tmp_path / "checkpoint"
    next(rebuild(datasets, ["iris", "wine"], checkpoint))
    assert [figures.name for figures in read_measurements(checkpoint)] == ["iris"]

    write_measurements([altered_iris], checkpoint)
    iris, wine = rebuild(datasets, ["iris", "wine"], checkpoint)
    assert (iris, wine.rows) == (altered_iris, 178)
    assert datasets.named("iris").features["n1"] == 0.5
    assert not checkpoint.exists()


@pytest.mark.parametrize("stale", [{"content_hash": "other"}, {"features_version": 0}])
def test_a_stale_checkpoint_is_not_trusted(datasets, tmp_path, altered_iris, stale):
    write_measurements([replace(altered_iris, **stale)], tmp_path / "checkpoint")
    assert differences_from_shipped(list(rebuild(datasets, ["iris"], tmp_path / "checkpoint"))) == []


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, "n1 is 0.5000, not 0.06"),
        ({"content_hash": "other"}, "rows"),
        ({"features_version": 0}, "definitions"),
        ({"name": "new"}, "no figures"),
    ],
)
def test_a_difference_is_explained(altered_iris, change, reason):
    (difference,) = differences_from_shipped([replace(altered_iris, **change)])
    assert reason in difference.reason
