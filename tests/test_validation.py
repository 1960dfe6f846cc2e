import pickle
from dataclasses import asdict, replace
from typing import Annotated, Literal

import numpy as np
import pytest
from pydantic import BaseModel, Field

from isgen._support.validation import Finite, Flag, Whole, parsed, validated
from isgen.errors import InputError


@validated()
class Order:
    count: Annotated[Whole, Field(title="The number of seeds", ge=1, le=5000)]
    time_limit: Annotated[Finite, Field(gt=0)] | None = None
    design: Literal["grid", "random"] = "grid"
    quick: Flag = False
    names: tuple[str, ...] = ()

    def __post_init__(self):
        if self.quick and self.count > 10:
            raise InputError("So many cannot be quick.")


class Payload(BaseModel):
    order: Order


COUNT = "The number of seeds must be a whole number from 1 to 5,000, not"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"count": 0}, f"{COUNT} 0."),
        ({"count": True}, f"{COUNT} true."),
        ({"count": "5"}, f"{COUNT} '5'."),
        ({"count": None}, f"{COUNT} empty."),
        ({"count": np.float32(2.5)}, f"{COUNT} 2.5."),
        ({"count": (1, 2)}, f"{COUNT} the list 1, 2."),
        ({"count": 10**400}, f"{COUNT} 1{'0' * 59}…."),
        ({"time_limit": np.inf}, "Time limit must be a number above 0, not inf."),
        ({"time_limit": np.True_}, "Time limit must be a number above 0, not true."),
        ({"design": "best"}, "Design must be 'grid' or 'random', not 'best'."),
        ({"quick": "yes"}, "Quick must be true or false, not 'yes'."),
        ({"names": ["a", 1]}, "Each of names must be text, not 1."),
        ({"count": 11, "quick": True}, "So many cannot be quick."),
    ],
)
def test_a_refusal_is_the_same_sentence_however_the_value_arrives(given, message):
    for attempt in (
        lambda: Order(**{"count": 1} | given),
        lambda: replace(Order(1), **given),
        lambda: parsed(Payload, {"order": {"count": 1} | given}),
    ):
        with pytest.raises(InputError) as caught:
            attempt()
        assert str(caught.value) == message


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "The number of seeds must be given."),
        ({"count": 1, "cont": 2}, "There is no setting 'cont'. Choose from `count`, `time_limit`,"),
        (3, "The settings must be a set of names and values, not 3."),
    ],
)
def test_json_of_the_wrong_form_is_refused(given, message):
    with pytest.raises(InputError, match=message):
        parsed(Order, given)


def test_a_validated_class_behaves_as_a_dataclass():
    order = Order(np.float64(3), np.int8(2), quick=np.True_)
    assert [type(value) for value in asdict(order).values()] == [int, float, str, bool, tuple]
    assert pickle.loads(pickle.dumps(order)) == order == Order(3, 2.0, "grid", True)
    with pytest.raises(InputError, match=COUNT):
        Order(0)
    with pytest.raises(TypeError, match="cont"):
        Order(1, cont=2)
