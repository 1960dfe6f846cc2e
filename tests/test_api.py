import pkgutil
import subprocess
import sys

import numpy as np
import pytest
from sklearn.datasets import load_iris

import isgen


def test_measuring_and_generating_load_no_server_or_database():
    program = (
        "import sys, isgen; isgen.measure(isgen.generate((0, 0), max_evals=5).frame);"
        "print(*{'celery', 'dash', 'flask', 'sqlalchemy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == ""


@pytest.mark.usefixtures("seeded_sqlite")
def test_every_form_of_a_table_measures_alike(tmp_path):
    iris = load_iris(as_frame=True)
    iris.frame.to_csv(tmp_path / "iris.csv", index=False)
    expected = isgen.measure(iris.data.to_numpy(), iris.target.to_numpy()).features
    assert isgen.measure(iris.data, iris.target).features == expected
    assert isgen.measure(iris.data.to_numpy().tolist(), list(iris.target)).features == expected
    for table in (iris.frame, tmp_path / "iris.csv", str(tmp_path / "iris.csv"), "iris"):
        assert isgen.measure(table).features == expected


def test_attributes_without_classes_are_refused():
    with pytest.raises(isgen.InputError, match="Give the classes too"):
        isgen.measure(np.eye(4))


@pytest.mark.usefixtures("seeded_sqlite")
def test_filling_gaps_raises_the_coverage_of_a_region():
    filled = isgen.fill_gaps(2, within=[(-1, 0.9), (0.5, 0.9), (0.5, 1.4), (-1, 1.4)], rows=120, seed=0)
    assert [each.dataset.n_rows for each in filled.generated] == [120, 120]
    assert filled.coverage_after > filled.coverage_before


def test_every_public_name_loads_and_no_package_takes_its_place():
    assert not {module.name for module in pkgutil.iter_modules(isgen.__path__)} & set(isgen.__all__)
    assert all(callable(getattr(isgen, name)) for name in isgen.__all__)
