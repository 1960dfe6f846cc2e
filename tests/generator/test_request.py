import json
import pickle

import numpy as np
import pytest

from isgen import InputError
from isgen.features import FEATURE_KEYS
from isgen.generator import Request


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"target": None}, "either a target"),
        ({"target": ("left", 0)}, "z1 must be a number"),
        ({"target": (0, float("nan"))}, "z2 must be a number"),
        ({"target": (0, 1e9)}, "far off the map"),
        ({"target": (1, 2, 3)}, "two numbers"),
        ({"target": None, "features": {"h_y": 0.3}}, "no feature 'h_y'"),
        ({"target": None, "features": {}}, "some of h_x"),
        ({"label_noise": 1}, "Label noise must be a number from 0 to 0.9"),
        ({"target": None, "features": dict.fromkeys(FEATURE_KEYS, 2)}, "between 0 and 1"),
        ({"rows": 10, "classes": 20}, "20 classes are too many for 10 rows"),
        ({"rows": 10.5}, "Rows must be a whole number"),
        ({"rows": True}, "Rows must be a whole number"),
        ({"classes": 1}, "Classes must be a whole number from 2"),
        ({"seed": -1}, "Seed must be"),
        ({"continuous": 0, "categorical": 0}, "at least one attribute"),
        ({"classes": 4, "components": 3}, "at least 4 components"),
        ({"labels": (5, 3)}, "exceed the most"),
        ({"rows": 6, "categorical": 1, "labels": (8, 9)}, "8 labels are too many"),
        ({"rows": 100_000, "continuous": 500}, "exceed the limit"),
        ({"continuous": 500, "classes": 200}, "too large a model"),
        ({"method": "magic"}, "'auto' or 'paper'"),
        ({"colour": "red"}, "There is no setting 'colour'"),
        ({"target": ("north", 0)}, r"^The target's z1 must be a number, not 'north'\.$"),
        ({"target": (None, 0)}, "z1 must be a number, not empty"),
        ({"target": (1,)}, "two numbers, z1 and z2, not the list 1"),
        ({"labels": (1, 3)}, "Labels per attribute must be a whole number from 2 to 100, not 1"),
        ({"max_evals": 0}, "The limit on evaluations must be a whole number from 1 to 10,000,000"),
        ({"sound": "yes"}, "Sound must be true or false"),
        ({"method": "paper", "label_noise": 0.1}, "cannot add label noise"),
    ],
)
def test_impossible_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Request.of(**{"target": (0, 0)} | settings)


def test_a_request_survives_json():
    request = Request.of(
        target=(1, -0.5), rows=200, labels=(3, 4), balanced=True, skew=0.5, sound=True, seed=7
    )
    assert Request.of(**json.loads(json.dumps(request.to_json()))) == request


def test_numpys_values_become_pythons():
    request = Request.of(target=np.zeros(2), rows=np.float32(200), labels=np.array([3, 4]), balanced=np.True_)
    plain = Request.of(target=(0.0, 0.0), rows=200, labels=(3, 4), balanced=True)
    assert json.dumps(request.to_json()) == json.dumps(plain.to_json())


def test_a_request_is_pickled_and_its_changed_settings_are_checked():
    request = Request.of(features={"N1": 0.2, "h-x": 0.5}, original="caf\udce9.csv")
    assert pickle.loads(pickle.dumps(request)) == request
    assert list(request.with_settings(rows=50).features) == ["h_x", "n1"]
    with pytest.raises(InputError, match="Rows must be a whole number"):
        request.with_settings(rows=0)
