import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from isgen.data import Attribute, complete, from_arrays, from_frame
from isgen.errors import InputError

X = np.array([[1.0, 5], [2, 6], [3, 5], [4, 7]])
y = ["b", "a", "b", "a"]


@pytest.mark.parametrize("form", [np.asarray, np.ndarray.tolist, pd.DataFrame, sparse.csr_array])
def test_any_form_of_matrix_gives_the_same_table(form):
    dataset = from_arrays(form(X), y)
    np.testing.assert_array_equal(dataset.values, X)
    assert (dataset.y.tolist(), dataset.classes) == ([0, 1, 0, 1], ("b", "a"))


def test_mixed_rows_keep_their_numbers():
    assert from_arrays([[1.5, "u", True], [2.5, "v", False]], [0, 1]).label_counts.tolist() == [0, 2, 2]


@pytest.mark.parametrize(
    ("labels", "ordered"),
    [(["b", "C", "a", "b"], ("a", "b", "C")), (["10", "9", "-1", "9"], ("-1", "9", "10"))],
)
def test_labels_are_coded_in_sorted_order(labels, ordered):
    declared = pd.Categorical(labels, ["unused", *dict.fromkeys(labels)])
    dataset = from_arrays(pd.DataFrame({"a": declared}), y)
    assert dataset.attributes == (Attribute("a", ordered),)
    assert dataset.to_frame()["a"].tolist() == labels


@pytest.mark.parametrize(
    ("second", "asked", "chosen"), [("b", None, "c"), ("Target", None, "Target"), ("b", "A", "a")]
)
def test_the_class_column(second, asked, chosen):
    assert from_frame(pd.DataFrame({"a": y, second: y, "c": y}), asked).class_name == chosen


def test_constants_ids_and_unclassed_rows_go_with_a_note():
    frame = pd.DataFrame({"name": [f"n{i}" for i in range(21)], "same": 1, "empty": np.nan, "a": range(21)})
    dataset = from_arrays(frame, [None, *y * 5])
    assert (dataset.n_rows, dataset.attributes) == (20, (Attribute("a"),))
    assert dataset.notes == (
        "Dropped 1 row with no class.",
        "Left out 2 constant columns: 'same', 'empty'.",
        "Left out 1 column of names or ids: 'name'.",
    )


def test_gaps_get_the_median_or_the_most_frequent_label():
    dataset = from_arrays(pd.DataFrame({"a": [1, 2, 9, None], "b": [None, "v", "u", "v"]}), y)
    assert complete(dataset).values.tolist() == [[1, 1], [2, 1], [9, 0], [2, 1]]
    assert np.isnan(dataset.values).sum() == 2
    assert complete(dataset, "drop").classes == ("a", "b")


@pytest.mark.parametrize(
    ("attributes", "classes", "message"),
    [
        (X, y[:3], "one class for each"),
        (X[:, 0], y, "rows by attributes"),
        (X[:0], [], "no rows"),
        (X, ["a"] * 4, "single value"),
        (X, [None] * 4, "no row with a class"),
        (X, [0.1, 0.2, 0.3, 0.4], "measurement"),
        (X * 0, y, "No attribute is left"),
    ],
)
def test_unusable_tables_are_refused(attributes, classes, message):
    with pytest.raises(InputError, match=message):
        from_arrays(attributes, classes)


def test_dropping_every_row_is_refused():
    dataset = from_arrays([[1, np.nan], [2, np.nan], [np.nan, 1], [np.nan, 2]], y)
    with pytest.raises(InputError, match="Every row"):
        complete(dataset, "drop")
