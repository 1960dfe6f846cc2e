from dataclasses import replace

import numpy as np
import pytest
from sqlalchemy import text

from isgen.data import content_hash, from_arrays
from isgen.data.corpus import shipped_measurements
from isgen.errors import InputError, NotFoundError
from isgen.features import FEATURES_VERSION
from isgen.services import open_services
from isgen.space import measure_dataset


def table(seed):
    return from_arrays(np.random.default_rng(seed).normal(size=(40, 3)), np.arange(40) % 4 == 0)


def query(services, sql):
    with services.database.read() as connection:
        return connection.execute(text(sql)).all()


def test_a_new_home_holds_the_corpus(services):
    points = services.datasets.points()
    assert set(points.names) == {figures.name for figures in shipped_measurements()}
    iris = services.datasets.named("iris")
    assert (iris.origin, iris.rows, iris.class_counts) == ("corpus", 150, (50, 50, 50))
    assert iris.credit
    assert points.z[points.names.index("iris")] == pytest.approx(iris.z)
    assert content_hash(services.datasets.table(iris.id)) == iris.content_hash


def test_sql_sees_the_papers_columns_and_plain_features(services):
    columns = "did, origin, class_index, nr_examples, nr_attributes, nr_classes, n1, features_version"
    iris = services.datasets.named("iris")
    assert query(services, f"SELECT {columns} FROM dataset d WHERE d.name = 'iris'") == [
        (iris.id, "corpus", 4, 150, 4, 3, iris.features["n1"], FEATURES_VERSION)
    ]


def test_a_home_keeps_its_own_figures_until_other_ones_are_shipped(services, either_seeded, monkeypatch):
    shipped = {figures.name: figures for figures in shipped_measurements()}
    before = services.datasets.named("iris")
    services.datasets.update_corpus("iris", replace(shipped["iris"], notes=("measured here",)))
    version = services.datasets.version()
    open_services(either_seeded).close()
    assert services.datasets.version() == version
    assert services.datasets.named("iris").notes == ("measured here",)

    shipped["iris"] = replace(shipped["iris"], rows=151)
    monkeypatch.setattr(
        "isgen.services.datasets.datasets.shipped_measurements", lambda: list(shipped.values())
    )
    open_services(either_seeded).close()
    assert services.datasets.version() != version
    assert services.datasets.named("iris") == replace(before, rows=151)


def test_an_added_table_comes_back_as_it_went_in(services):
    name = "100% <b>'größe'</b>; --"
    (record,) = services.datasets.add([(name, table(0))])
    assert services.datasets.named(name) == record
    measurement = measure_dataset(table(0))
    assert (record.features, record.z) == (measurement.features, measurement.z)
    assert (record.origin, record.majority_share, record.generation) == ("added", 0.75, None)
    assert services.datasets.table(record.id).to_frame().equals(table(0).to_frame())


def test_names_stay_unique_and_a_table_is_added_once(services):
    tables = [("iris", table(0)), ("iris", table(1)), ("again", table(0)), ("a\0b\udcff", table(2))]
    assert [record.name for record in services.datasets.add(tables)] == ["iris-2", "iris-3", "iris-2", "a_b_"]


def test_removing_frees_the_bytes_but_never_the_id(services):
    (first,) = services.datasets.add([("mine", table(0))])
    version = services.datasets.version()
    services.datasets.remove(first.id)
    assert services.datasets.version() != version
    assert query(services, "SELECT count(*) FROM content") == [(0,)]
    with pytest.raises(NotFoundError):
        services.datasets.table(first.id)
    assert services.datasets.add([("mine", table(0))])[0].id > first.id


def test_the_corpus_cannot_be_removed_and_nothing_goes_with_it(services):
    (mine,) = services.datasets.add([("mine", table(0))])
    with pytest.raises(InputError, match="built-in corpus"):
        services.datasets.remove(mine.id, services.datasets.named("iris").id)
    assert services.datasets.get(mine.id) == mine
