import json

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
        ({"label_noise": 1}, "Label-noise must be a number from 0 to 0.9"),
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
        ({"colour": "red"}, "Unknown generator settings: 'colour'"),
    ],
)
def test_impossible_settings_name_their_cause(settings, cause):
    with pytest.raises(InputError, match=cause):
        Request.from_json({"target": (0, 0)} | settings)


def test_a_request_survives_json():
    request = Request(target=(1, -0.5), rows=200, labels=(3, 4), balanced=True, skew=0.5, sound=True, seed=7)
    assert Request.from_json(json.loads(json.dumps(request.to_json()))) == request
