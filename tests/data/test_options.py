import pickle
from dataclasses import replace

import pytest

from isgen import InputError
from isgen.data import ReadOptions


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ([], "must be a set of names and values"),
        ({"colour": None}, "no setting 'colour'"),
        ({"class_column": 3}, "The class column's name must be text, not 3"),
        ({"header": "no"}, "true or false, not 'no'"),
        ({"numeric": 3}, "The numeric columns must be a list of column names"),
        ({"separator": "x"}, "cannot be a separator"),
        ({"encoding": "rot13"}, "no text encoding"),
        ({"numeric": "a", "dropped": ["a"]}, "Choose one of"),
    ],
)
def test_bad_options_name_their_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        ReadOptions.from_json(given)


def test_options_survive_json_pickling_and_replacing():
    options = ReadOptions.from_json({"separator": "tab", "sheet": "", "numeric": None, "dropped": ["a", "a"]})
    assert options == ReadOptions(separator="\t", dropped=("a",)) == replace(options)
    assert ReadOptions.from_json(options.to_json()) == pickle.loads(pickle.dumps(options)) == options
