import pytest

from isgen._support.text import typed_number, typed_numbers
from isgen.errors import InputError


@pytest.mark.parametrize(
    "text", ["1000", "1,000", "1.000", "1 000", "1\N{NARROW NO-BREAK SPACE}000", "1'000", " 1e3 "]
)
def test_a_count_may_have_its_thousands_marked(text):
    assert typed_number(text, whole=True) == 1000


@pytest.mark.parametrize(
    ("text", "number"),
    [
        ("0,05", 0.05),
        (",5", 0.5),
        ("0,125", 0.125),
        ("1.250", 1.25),
        ("−1,5", -1.5),
        ("7 %", 0.07),
        ("1,000.5", 1000.5),
        (" ", None),
        ("1,2,3", "1,2,3"),
    ],
)
def test_a_fraction_may_have_a_decimal_comma(text, number):
    assert typed_number(text) == number


def test_what_could_be_either_is_refused():
    with pytest.raises(InputError, match=r"could mean 1\.250 or 1250"):
        typed_number("1,250")


@pytest.mark.parametrize("text", ["0.05, 0.2", "0.05,0.2", "0,05 0,2", "0,05; 0,2", "0,05, 0,2", "5% 20%"])
def test_lists(text):
    assert typed_numbers(text) == [0.05, 0.2]


def test_a_list_of_counts():
    assert typed_numbers("100,200,400", whole=True) == [100, 200, 400]
    assert typed_numbers("500, 1,000", whole=True) == [500, 1000]
